/* The columns of a table from the EXPLAIN function, which the user chose, named and ordered. */
#ifndef ENGINES_NEOVIEW_COLUMNS_H
#define ENGINES_NEOVIEW_COLUMNS_H

#include "engines/column_table.h"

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

struct columns {
    struct span spans[COLUMN_COUNT];
};

extern const struct name_table column_headings;

/* COLUMN_COUNT for a heading that is none of ours. */
enum column column_named(plangate_text name);

void columns_read(struct columns *columns, plangate_text heading, plangate_text ruler);

#endif
