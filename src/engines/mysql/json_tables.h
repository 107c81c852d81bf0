/* The tables of one query block in version 1 of FORMAT=JSON. */
#ifndef ENGINES_MYSQL_JSON_TABLES_H
#define ENGINES_MYSQL_JSON_TABLES_H

#include "engines/mysql/accesses.h"
#include "engines/mysql/json.h"

/* What a table's object says beyond its access. */
struct json_table {
    const struct json_value *object;
    const struct json_value *source; /* The subquery that fills it; may be NULL. */
    plangate_kind write;             /* OTHER if it is only read. */
    plangate_text name;
};

/* All zeros is an empty one. */
struct json_tables {
    const struct json_value *block;
    LIST_OF(struct json_table) tables;
    LIST_OF(struct access) accesses; /* One for each table. Without a name, its line is 0. */
};

/* Lists the block's tables in the order of the text, which is that of their joins. */
bool mysql_list_tables(struct builder *builder, struct json_tables *list,
                       const struct json_value *block);

#endif
