/* A server's tables, and the sizes that they are to be planned for. */
#ifndef CAPTURE_TABLES_H
#define CAPTURE_TABLES_H

#include <plangate.h>

#include "capture/name_index.h"

struct table {
    const char *name; /* "schema.table", where there are schemas. */
    plangate_text bare_name;
    const char *id;  /* The server's own. */
    const char *sql; /* Its name as SQL has it. */
    uint32_t parent; /* The position of the table that it is a partition of, or PLANGATE_NONE. */
    bool has_partitions; /* So it has no rows of its own. */
    double pages;
    double rows;   /* As the planner takes them to be. NAN if it has no statistics. */
    double wanted; /* As listed. NAN if that does not say. */
    /* Columns and their numbers of values or nulls: "id 500 state 4 state=null 90". May be NULL. */
    const char *column_counts;
    bool is_planned; /* Some dump has it. */
    bool is_resized;
    const char *failure; /* Why it could not be resized. */
};

/* All zeros is an empty one. A partition comes after its table. */
struct tables {
    LIST_OF(struct table) all;
    struct name_index by_name; /* Under each name that a plan may have for them. */
    struct arena arena;
};

/* The table's strings must be in the arena. */
void tables_add(struct tables *tables, struct table table);
void tables_free(struct tables *tables);

/* Gives each partitioned table the rows of its partitions. */
void tables_add_up_partitions(struct tables *tables);

/* Sets what each is `wanted` to have. Partitions that are not listed share what those that are
 * leave of their table. Returns how many tables have such a size. */
uint32_t tables_take_sizes(struct tables *tables, const plangate_catalog *catalog);

/* The number that the list gives under a column's name; NAN if it gives none. */
double table_column_count(const struct table *table, plangate_text column,
                          const plangate_catalog *catalog);

/* Whether most of the listed rows are really there, as in the database that the list is of. */
bool tables_are_full_size(const struct tables *tables);

static inline bool is_far_smaller(double rows, double wanted)
{
    const double factor = 10;
    return rows * factor < wanted;
}

/* As CSV, for --table-sizes. */
void tables_list(const struct tables *tables, struct buffer *out);

#endif
