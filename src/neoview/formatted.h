/* The OPTIONS 'f' table: lexer/neoview_f.l and parser/neoview_f.y. */
#ifndef NEOVIEW_FORMATTED_H
#define NEOVIEW_FORMATTED_H

#include "neoview/reader.h"

bool neoview_f_run(struct neoview_reader *reader);

/* Reads "LC RC OP". */
struct links formatted_links(plangate_text numbers);

/* `rest` is the row from its operator's name on. */
bool formatted_row(struct neoview_reader *reader, struct links links, plangate_text rest);

/* Tests for the finder, on a line without blanks around it. */
bool is_formatted_heading(plangate_text line);
bool is_formatted_row(plangate_text line);

#endif
