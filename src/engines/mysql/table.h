/* The classic table, in rows or in vertical records: lexer/mysql_table.l, parser/mysql_table.y. */
#ifndef ENGINES_MYSQL_TABLE_H
#define ENGINES_MYSQL_TABLE_H

#include "engines/mysql/accesses.h"
#include "plan/syntax.h"

enum column {
    COLUMN_OTHER,
    COLUMN_ID,
    COLUMN_SELECT_TYPE,
    COLUMN_TABLE,
    COLUMN_PARTITIONS,
    COLUMN_TYPE,
    COLUMN_POSSIBLE_KEYS,
    COLUMN_KEY,
    COLUMN_REF,
    COLUMN_ROWS,
    COLUMN_R_ROWS,
    COLUMN_FILTERED,
    COLUMN_R_FILTERED,
    COLUMN_EXTRA,
    COLUMN_COUNT,
};

enum {
    MAX_COLUMNS = 24
};

/* What a row says beyond its access. */
struct table_row {
    uint32_t id; /* PLANGATE_NONE for NULL. */
    plangate_text select_type;
};

struct table_reader {
    struct scan scan;
    struct builder *builder;
    char separator;
    bool has_left_bar;
    bool is_padded; /* A blank stands before each bar that parts two cells. */

    uint8_t columns[MAX_COLUMNS];
    uint32_t column_count;

    /* The row that is being read. */
    plangate_text cells[COLUMN_COUNT];
    unsigned seen_columns; /* A bit for each. */
    uint32_t line;

    LIST_OF(struct access) accesses;
    LIST_OF(struct table_row) rows; /* One for each access. */
};

bool mysql_table_run(struct table_reader *reader);

/* Each is about the latest token. */
bool table_heading(struct table_reader *reader);
bool table_row(struct table_reader *reader);
void table_field(struct table_reader *reader);
bool table_end_record(struct table_reader *reader);

/* table_blocks.c: makes a tree of the rows. */
bool table_add_blocks(struct table_reader *reader);

#endif
