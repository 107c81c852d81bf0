/* A workload's records. */
#ifndef WORKLOAD_WORKLOAD_H
#define WORKLOAD_WORKLOAD_H

#include <plangate/workload.h>

#include "base/hash.h"
#include "plan/model.h"
#include "workload/store.h"

/* What every record in a table starts with. */
struct record {
    uint64_t id;
    UT_hash_handle hh;
};

/* In one file or, if the workload is ranked, in one layout. Names are hashes; 0 stands for none. */
struct statement {
    struct record record;
    uint64_t identity; /* Its SQL without literals; failing that, its tables and predicates. */
    uint64_t name;
    uint64_t path;
    uint64_t executions;
    uint64_t last_seen; /* The workload's executions at that time. */
    uint64_t loop;      /* Executions that have followed each other closely up to then. */
    uint64_t longest_loop;
    struct group *groups;
    uint32_t position; /* Among the workload's statements. */
    uint32_t shapes;
    bool has_sql;
    bool has_own_name; /* Its author named it, and no client. */
};

struct group {
    struct record record; /* Only a shape's first group is in the table. */
    plangate_group view;
    const plangate_workload *workload;
    struct statement *statement;
    struct group *sibling;        /* The statement's next. */
    struct group *other_literals; /* The next in this shape. */
    struct kept_piece kept;       /* Nothing once it has been folded into another. */
    const char *cost_unit;
    uint64_t literals;
    double weight;
    plangate_estimate *totals; /* The same array as `largest` until there is something to add. */
    plangate_estimate *largest;
};

struct scanned_table {
    struct record record;
    plangate_scanned_table view;
};

struct plangate_workload {
    plangate_census census; /* Its `groups` are NULL until it is finished. */
    const plangate_catalog *catalog;
    struct store store;
    bool is_ranked;
    struct record *statement_table;
    struct record *group_table;
    struct record *tables; /* If it is not ranked, bare records of what table_at gives. */
    LIST_OF(struct statement *) statements;
    LIST_OF(struct group *) groups;
    const char *file; /* The latest. */
    size_t file_count;
    const struct engine *engine; /* The latest. */
    bool lacks_times;            /* Some plan does. */
    bool costs_differ;           /* Some plan has none, or one in another unit. */
    struct arena arena;
};

struct record *record_find(struct record *table, uint64_t id);

/* Finds the record, or adds one of `size` bytes of zeros. NULL when memory runs out. */
struct record *record_for(plangate_workload *workload, struct record **table, uint64_t id,
                          size_t size);

/* Folds a part into a sum or a maximum. An unknown part leaves a lower bound. */
void fold_estimate(plangate_estimate *whole, plangate_estimate part, bool is_sum);

/* census.c. Returns false when memory runs out. */
bool count_tables(plangate_workload *workload, const plangate_plan *plan);

#endif
