/* The tables that a statement names, for engines whose plans print a table or its alias but not
 * both. */
#ifndef ENGINES_ALIASES_H
#define ENGINES_ALIASES_H

#include "plan/model.h"

enum {
    MAX_REFERENCES = 128 /* Any further ones are left out. */
};

struct reference {
    plangate_text table; /* Without its schema and its quotes. */
    plangate_text alias; /* The table's own name, if it has no other. */
};

struct references {
    uint32_t count;
    struct reference items[MAX_REFERENCES];
};

void find_references(struct references *list, const plangate_plan *plan);

/* Both are empty if the statement has no such name, or gives more than one answer. */
plangate_text table_called(const struct references *list, plangate_text name);
plangate_text alias_for(const struct references *list, plangate_text table);

/* The next token that is no blank and no comment; an empty one at the end. */
struct sql_token take_word_of_sql(const struct sql_dialect *dialect, plangate_text *sql);

/* Without its schema; empty if no name comes next. */
plangate_text take_table(const struct sql_dialect *dialect, plangate_text *sql);

enum list_edge {
    NO_EDGE,
    STARTS_TABLES, /* As FROM, JOIN and INTO do. */
    ENDS_TABLES,
};

enum list_edge table_list_edge(plangate_text word);

static inline plangate_text without_backticks(plangate_text name)
{
    return name.size > 1 && name.data[0] == '`' ? (plangate_text){name.data + 1, name.size - 2}
                                                : name;
}

#endif
