/* What changed between two plans of one statement. Include <plangate.h>. */
#ifndef PLANGATE_COMPARE_H
#define PLANGATE_COMPARE_H

#include "plan.h"

/* A figure has changed materially when one value is over `ratio` times the other, and they also
 * differ by the operand's floor or more. Start from plangate_default_tolerance. */
typedef struct plangate_tolerance {
    double ratio;
    double floors[PLANGATE_MAX_OPERANDS]; /* NAN for EST_COST means one that suits the engine. */
    double growth_ratio; /* Where only the data has grown, if this is above `ratio`. */
    PLANGATE_RESERVED(8);
} plangate_tolerance;

PLANGATE_API plangate_tolerance plangate_default_tolerance(void);

/* The estimates on which a plan that did not run can regress. */
enum {
    PLANGATE_WATCHED_COUNT = 5
};
PLANGATE_API plangate_operand plangate_watched_operand(size_t position);

/* A fingerprint of the tree: its operators, tables, indexes and access paths. Literals, estimates,
 * operator numbers, generated aliases and the choice of partitions do not count. */
PLANGATE_API plangate_status plangate_plan_shape(const plangate_plan *plan, uint64_t *shape);

/* Whether the plans may have a table in common. Partitions of one table count as one, and a plan
 * that does not name its tables may use any. Fails only with PLANGATE_NO_MEMORY. */
PLANGATE_API plangate_status plangate_plan_overlap(const plangate_plan *before,
                                                   const plangate_plan *after, bool *overlap);

typedef enum plangate_drift {
    PLANGATE_DRIFT_SAME,
    PLANGATE_DRIFT_CHANGED, /* Another shape, with much the same estimates. */
    PLANGATE_DRIFT_IMPROVED,
    PLANGATE_DRIFT_REGRESSED,
    PLANGATE_DRIFT_ADDED,
    PLANGATE_DRIFT_MISSING,
    PLANGATE_DRIFT_UNDECIDED, /* The plans have no figure in common. */
    PLANGATE_DRIFT_COUNT,
} plangate_drift;

typedef enum plangate_change_kind {
    PLANGATE_CHANGE_LOST_INDEX,
    PLANGATE_CHANGE_FULL_SCAN,
    PLANGATE_CHANGE_ACCESS_PATH,
    PLANGATE_CHANGE_TABLE,
    PLANGATE_CHANGE_CROSS_PRODUCT,
    PLANGATE_CHANGE_JOIN_METHOD,
    PLANGATE_CHANGE_JOIN_ORDER,
    PLANGATE_CHANGE_SORT,
    PLANGATE_CHANGE_BROADCAST,
    PLANGATE_CHANGE_PARALLELISM,
    PLANGATE_CHANGE_FRAGMENTS,
    PLANGATE_CHANGE_OPERATORS,
    PLANGATE_CHANGE_WORSE, /* These two concern a figure. */
    PLANGATE_CHANGE_BETTER,
    PLANGATE_CHANGE_PARTITIONS,
    PLANGATE_CHANGE_WASTEFUL, /* Why a new statement is. */
} plangate_change_kind;

typedef struct plangate_change {
    plangate_change_kind kind;
    uint32_t before; /* Positions of the operator in each plan, or PLANGATE_NONE. */
    uint32_t after;
    plangate_operand operand; /* For a change in an estimate. */
    const char *cause;        /* Completes "41 plans ...", and is alike for like changes. */
    const char *message;      /* With this pair's details. Names, but never a literal. */
    PLANGATE_RESERVED(2);
} plangate_change;

typedef struct plangate_diff {
    plangate_drift drift;
    uint32_t change_count;
    const plangate_change *changes; /* The most telling first, and figures last. */
    /* For each position in either plan: true if the other has no such operator in that place. NULL
     * where the shapes are the same, or a plan is absent. */
    const bool *differs_before;
    const bool *differs_after;
    bool is_wasteful;       /* The statement is new, and does much work or runs in a loop. */
    const char *sql_change; /* "SQL: email → lower(email)", without literals; or NULL. */
    /* For a regression or a wasteful statement, one line with what changed and the figure that
     * decided. For an undecided pair whose table has shrunk, one that says so. Else NULL. */
    const char *summary;
} plangate_diff;

/* One of the plans may be NULL, and so may `tolerance`. On PLANGATE_OK the caller owns *diff, which
 * depends on none of them. Takes O(n log n) time. */
PLANGATE_API plangate_status plangate_plan_compare(const plangate_plan *before,
                                                   const plangate_plan *after,
                                                   const plangate_tolerance *tolerance,
                                                   plangate_diff **diff);

PLANGATE_API void plangate_diff_free(plangate_diff *diff);

PLANGATE_API const char *plangate_drift_name(plangate_drift drift);
PLANGATE_API const char *plangate_change_kind_name(plangate_change_kind kind);

#endif
