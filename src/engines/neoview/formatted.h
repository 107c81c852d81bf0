/* The OPTIONS 'f' table: lexer/neoview_f.l and parser/neoview_f.y. */
#ifndef ENGINES_NEOVIEW_FORMATTED_H
#define ENGINES_NEOVIEW_FORMATTED_H

#include "engines/neoview/reader.h"

bool neoview_f_run(struct neoview_reader *reader);

struct operator_cells {
    plangate_text name;
    plangate_text details; /* OPT and DESCRIPTION, which no blank need part. */
    plangate_text rows;
};

bool formatted_row(struct neoview_reader *reader, struct links links,
                   const struct operator_cells *cells);

/* Records a fault at the latest token, and returns false. */
bool formatted_fail(struct neoview_reader *reader, const char *message);

/* Tests for the finder, on a line without blanks around it. */
bool is_formatted_heading(plangate_text line);
bool is_formatted_row(plangate_text line);

/* Whether one starts early in the text, behind whatever else. */
bool neoview_has_formatted_row(plangate_text text);

#endif
