/* Tables from the EXPLAIN function: lexer/neoview_function.l and parser/neoview_function.y. */
#ifndef ENGINES_NEOVIEW_FUNCTION_H
#define ENGINES_NEOVIEW_FUNCTION_H

#include "engines/neoview/columns.h"
#include "engines/neoview/reader.h"

struct function_reader {
    union {
        struct neoview_reader common;
        struct scan scan; /* The first member of `common`, by the name that scanners use. */
    };
    struct columns columns;
    plangate_text row;
    plangate_text description; /* The part of the row's that the scanner has still to go through. */
};

bool neoview_function_run(struct function_reader *reader);

bool function_heading(struct function_reader *reader, plangate_text heading, plangate_text ruler);

/* Makes `row` the current one, and finds its first token. */
void function_select_row(struct function_reader *reader, plangate_text row);

/* Takes the value that follows a key, and leaves `description` at the next key. */
plangate_text function_take_value(struct function_reader *reader, const char *start);

bool function_begin_operator(struct function_reader *reader);
bool function_end_operator(struct function_reader *reader);

#endif
