/* The columns of a table from the EXPLAIN function, which the user chose, named and ordered. */
#ifndef ENGINES_NEOVIEW_COLUMNS_H
#define ENGINES_NEOVIEW_COLUMNS_H

#include "base/text.h"

enum column {
    COLUMN_NUMBER,
    COLUMN_OPERATOR,
    COLUMN_LEFT,
    COLUMN_RIGHT,
    COLUMN_TABLE,
    COLUMN_ROWS,
    COLUMN_OWN_COST,
    COLUMN_COST,
    COLUMN_DETAIL_COST,
    COLUMN_DESCRIPTION,
    COLUMN_STATEMENT,
    COLUMN_PLAN_ID,
    COLUMN_COUNT,
};

/* In bytes. A column that was not selected has no width. */
struct span {
    uint32_t start;
    uint32_t width;
    bool is_last; /* Its cells run to the end of the line, whatever the ruler says. */
};

struct columns {
    struct span spans[COLUMN_COUNT];
};

extern const struct name_table column_headings;

/* COLUMN_COUNT for a heading that is none of ours. */
enum column column_named(plangate_text name);

/* Only dashes and blanks. */
bool is_ruler(plangate_text line);

void columns_read(struct columns *columns, plangate_text heading, plangate_text ruler);

plangate_text column_cell(struct span span, plangate_text line);

/* Whether no word of the line crosses an edge of the column. */
bool column_lines_up(struct span span, plangate_text line);

#endif
