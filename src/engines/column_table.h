/* A table whose columns are marked by a ruler of dashes under its heading. */
#ifndef ENGINES_COLUMN_TABLE_H
#define ENGINES_COLUMN_TABLE_H

#include "base/text.h"

/* In bytes. A column that the table lacks has no width. */
struct span {
    uint32_t start;
    uint32_t width;
    bool is_last; /* Its cells run to the end of the line, whatever the ruler says. */
};

/* Only dashes and blanks. */
bool is_ruler(plangate_text line);

/* Moves `span`, which starts as zeros, on to the ruler's next column. False after the last. */
bool column_next(struct span *span, plangate_text ruler);

plangate_text column_cell(struct span span, plangate_text line);

/* Whether no word of the line crosses an edge of the column. */
bool column_lines_up(struct span span, plangate_text line);

#endif
