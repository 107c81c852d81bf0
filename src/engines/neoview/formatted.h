/* The OPTIONS 'f' table: lexer/neoview_f.l and parser/neoview_f.y. */
#ifndef ENGINES_NEOVIEW_FORMATTED_H
#define ENGINES_NEOVIEW_FORMATTED_H

#include "engines/neoview/reader.h"

bool neoview_f_run(struct neoview_reader *reader);

/* Reads the latest token. */
bool formatted_row(struct neoview_reader *reader);

/* Tests for the finder, on a line without blanks around it. */
bool is_formatted_heading(plangate_text line);
bool is_formatted_row(plangate_text line);

#endif
