/* Looks a line up in the tables of all clients. */
#ifndef INPUT_CLIENT_LINES_H
#define INPUT_CLIENT_LINES_H

#include "engines/engine.h"

/* For each byte, a bit for each engine whose table has a line that starts with it. */
struct first_bytes {
    uint16_t engines[UINT8_MAX + 1];
};

/* It starts as zeros. */
void first_bytes_fill(struct first_bytes *first_bytes);

/* `line` has no blanks around it. */
void read_client_line(const struct first_bytes *first_bytes, plangate_text line,
                      struct client_line *said);

/* The heading of a plan that the text starts with, as its client spells it; otherwise empty. */
plangate_text heading_at_start(plangate_text text);

#endif
