/* Looks a line up in the tables of all clients. */
#ifndef INPUT_CLIENT_LINES_H
#define INPUT_CLIENT_LINES_H

#include "engines/engine.h"

enum {
    MAX_FORMS = UINT8_MAX
};

/* The rows of all tables, chained by their first byte in the order of the engines. */
struct form_index {
    uint8_t first[UINT8_MAX + 1]; /* 0 ends a chain. */
    bool starts_heading[UINT8_MAX + 1];
    struct indexed_form {
        uint8_t engine;
        uint8_t row;
        uint8_t next;
        /* The byte after the pattern's first item, in lower case; % if it may be any. */
        char second;
    } forms[MAX_FORMS + 1];
    unsigned line_readers; /* A bit for each engine whose client has a `read_line`. */
};

/* It starts as zeros. */
void form_index_fill(struct form_index *index);

/* `line` has no blanks around it. */
void read_client_line(const struct form_index *index, plangate_text line, struct client_line *said);

/* The heading of a plan that the text starts with, as its client spells it; otherwise empty. */
plangate_text heading_at_start(const struct form_index *index, plangate_text text);

#endif
