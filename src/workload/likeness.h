/* How alike two statements are whose SQL differs, or is absent. */
#ifndef WORKLOAD_LIKENESS_H
#define WORKLOAD_LIKENESS_H

#include "workload/workload.h"

/* Hashes of names, sorted, each once. Half of a hash will do, as a clash only adds some
 * likeness. */
typedef LIST_OF(uint32_t) name_set;

struct features {
    const plangate_workload *workload;
    name_set tables;
    name_set columns; /* In its predicates. */
    name_set words;   /* In its SQL. */
    bool hides_tables;
    plangate_kind write;
    uint64_t verb;     /* 0 if it is not known. */
    uint64_t source;   /* The table after its first FROM; 0 if that is not known. */
    uint64_t skeleton; /* Its SQL, or else its predicates, without names and literals. */
    uint64_t literals;
    uint64_t outline; /* Its operators without names. */
    double cost;
    double rows;
};

struct likeness {
    double score; /* 0 for unrelated statements, and at most 1. */
    bool keeps_filter;
    bool shares_table; /* And does the same to it: reads, inserts, updates or deletes. */
};

/* A hash of the plan's tables, and of the columns in its predicates. */
uint64_t identity_without_sql(const plangate_plan *plan);

/* Returns false when memory runs out. */
bool features_take(struct features *features, const struct group *group, struct arena *arena);

/* `share_place` says that they stand in the same file. */
struct likeness likeness_of(const struct features *before, const struct features *after,
                            bool share_place);

#endif
