/* The OPTIONS 'n' listing and its relatives: lexer/neoview_n.l and parser/neoview_n.y. */
#ifndef ENGINES_NEOVIEW_LISTING_H
#define ENGINES_NEOVIEW_LISTING_H

#include "engines/neoview/reader.h"

struct listing_reader {
    union {
        struct neoview_reader common;
        struct scan scan; /* The first member of `common`, by the name that scanners use. */
    };
    const char *line_start;
    size_t margin; /* The indentation of the latest heading. */
    plangate_text must_match;
    bool has_rows; /* The operator being read has a line for them. */
    bool root_has_rows;
};

struct key_line {
    plangate_text key;
    plangate_text value;
};

bool neoview_n_run(struct listing_reader *reader);

/* Where "==== SEQ_NO" ends, if the part of a line after its first word starts so; else NULL. */
const char *listing_heading_numbers(plangate_text rest);

/* Reads the value that starts at `rest`, the part of a line after its key, and joins its wrapped
 * lines in place. Returns where the next key line starts. */
const char *listing_value(struct listing_reader *reader, plangate_text rest, plangate_text *value);

void listing_summary_field(struct listing_reader *reader, struct key_line field);
bool listing_begin_operator(struct listing_reader *reader, plangate_text heading);
bool listing_field(struct listing_reader *reader, struct key_line field);
bool listing_end_operator(struct listing_reader *reader);

#endif
