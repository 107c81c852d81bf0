/* A workload's records. There is one for each distinct statement, so they are kept small. */
#ifndef WORKLOAD_WORKLOAD_H
#define WORKLOAD_WORKLOAD_H

#include <plangate/workload.h>

#include "base/hash.h"
#include "plan/model.h"
#include "workload/figures.h"
#include "workload/store.h"

/* What every record in a table starts with. */
struct record {
    uint64_t id;
    UT_hash_handle hh;
};

/* In one file or, if the workload is ranked, in one layout. Names are hashes; 0 stands for none. */
struct statement {
    uint64_t identity; /* Its SQL without literals; failing that, its tables and predicates. */
    uint64_t name;
    uint64_t path;
    uint64_t executions;
    uint64_t longest_loop; /* The most executions that have followed each other closely. */
    struct group *first;
    struct group *groups; /* The latest first. */
    uint32_t position;    /* Among the workload's statements. */
    uint32_t shapes : 30;
    bool has_sql : 1;
    bool has_own_name : 1; /* Its author named it, and no client. */
};

struct group {
    plangate_group view;
    const plangate_workload *workload;
    struct statement *statement;
    struct group *sibling;        /* The statement's next. */
    struct group *other_literals; /* The next in this shape. */
    struct kept_piece kept;       /* Nothing once it has been folded into another. */
    /* NULL for a group of one plan, which has them itself, unless the workload is ranked. */
    struct figures *figures;
    uint64_t literals;
    double weight;
};

/* Leads to a statement's first group in one shape. */
struct shape_record {
    struct record record;
    struct group *group;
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
    struct record *statement_table; /* Until it is finished. */
    /* Most statements have one shape, so only a ranked workload lists a statement's first. */
    struct record *shape_table;
    struct record *tables; /* If it is not ranked, bare records of them, as in a name_set. */
    LIST_OF(struct statement *) statements;
    LIST_OF(struct group *) groups;
    const char *file; /* The latest. */
    size_t file_count;
    const struct engine *engine; /* The latest. */
    bool lacks_times;            /* Some plan does. */
    bool costs_differ;           /* Some plan has none, or one in another unit. */
    plangate_estimate unknown[PLANGATE_OPERAND_COUNT]; /* What groups show unless it is ranked. */
    struct arena arena;
    struct arena adding; /* For `statement_table` and the lists, until it is finished. */
};

struct record *record_find(struct record *table, uint64_t id);

/* Finds the record, or adds one of `size` bytes of zeros. NULL when memory runs out. */
struct record *record_for(struct arena *arena, struct record **table, uint64_t id, size_t size);

/* The statement's first group in that shape, or NULL. The workload is not ranked. */
struct group *group_in_shape(const struct statement *statement, uint64_t shape);

static inline plangate_estimate executions_of(const struct group *group)
{
    uint64_t count =
        group->workload->is_ranked ? group->view.executions : group->statement->executions;
    return estimate_of((double)count, PLANGATE_EXACT);
}

/* census.c. Returns false when memory runs out. */
bool count_tables(plangate_workload *workload, const plangate_plan *plan);

#endif
