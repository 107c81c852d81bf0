/* Many plans as one workload: repeats folded into groups, and groups paired with those of a
 * baseline. Include <plangate.h>.
 *
 * The library allocates these structures and only ever adds fields at their end. */
#ifndef PLANGATE_WORKLOAD_H
#define PLANGATE_WORKLOAD_H

#include "compare.h"
#include "read.h"

/* A transcript may print one PREPARE in several layouts. This queue takes the pieces of one finder,
 * and gives them back in order, with only the richest rendering of each PREPARE. */
typedef struct plangate_renderings plangate_renderings;

/* NULL when memory runs out. */
PLANGATE_API plangate_renderings *plangate_renderings_new(void);

/* Takes over the piece, even on failure. PLANGATE_REFUSED says that the queue is full: take from it
 * until it gives NULL before adding more. */
PLANGATE_API plangate_status plangate_renderings_add(plangate_renderings *queue,
                                                     plangate_piece *piece);

/* The next piece, which the caller then owns; NULL if a richer one may yet come for it, or if there
 * is none. Once `has_ended` has emptied the queue, it can serve another finder. */
PLANGATE_API plangate_piece *plangate_renderings_take(plangate_renderings *queue, bool has_ended);

PLANGATE_API void plangate_renderings_free(plangate_renderings *queue);

/* For each group, it keeps a record and the text of the heaviest plan. */
typedef struct plangate_workload plangate_workload;

/* The plans that one statement has in one shape. */
typedef struct plangate_group {
    const char *file; /* Of its heaviest plan. */
    uint64_t key;
    uint64_t shape;
    uint64_t executions;
    uint64_t shapes; /* Of its statement. Above 1, the statement flips. */
    bool is_logged;  /* It comes from a server's log, and was not dumped on purpose. */
    /* One for each operand. A total is the largest value unless the operand adds up. All are
     * unknown unless the workload is ranked; plangate_group_read gives the largest. */
    const plangate_estimate *totals;
    const plangate_estimate *largest;
    /* In a ranked workload, how many groups are heavier. Costs in different units do not compare,
     * so each unit has a list of its own, and the next starts at 0 again. */
    size_t rank;
} plangate_group;

typedef struct plangate_scanned_table {
    const char *name;
    uint64_t scans;
    uint64_t full_scans;
    plangate_estimate rows;
    uint64_t unknown_scans; /* Those of which the plan does not tell whether they are full. */
} plangate_scanned_table;

typedef struct plangate_census {
    plangate_operand by; /* What a ranked workload is ranked by. */
    uint64_t executions;
    size_t statement_count;
    size_t flipping_count; /* Of statements. */
    size_t group_count;
    const plangate_group *const *groups; /* Heaviest first if ranked, else in input order. */
    size_t table_count;
    const plangate_scanned_table *const *tables; /* Most read first; none unless ranked. */
} plangate_census;

/* Both borrow `catalog`, which may be NULL, and return NULL when memory runs out.
 *
 * The first is for judging and pairing: each file's statements stay apart, and so do a few dumps of
 * one statement with different literals. The second is for ranking, and folds across files; with
 * PLANGATE_OPERAND_COUNT, it ranks by the best figure that all plans have. */
PLANGATE_API plangate_workload *plangate_workload_new(const plangate_catalog *catalog);
PLANGATE_API plangate_workload *plangate_workload_new_ranked(const plangate_catalog *catalog,
                                                             plangate_operand by);

/* Keeps `size` bytes, and says where. Returning false leaves them in the workload's memory. */
typedef bool plangate_store_write_fn(void *context, const void *bytes, size_t size,
                                     uint64_t *address);

/* Gives back the very bytes that were kept, on any thread that reads a group or a pair. Returning
 * false makes that PLANGATE_READ_FAILED. */
typedef bool plangate_store_read_fn(void *context, uint64_t address, void *bytes, size_t size);

/* Lets the workload keep the texts of plans elsewhere, such as in a temporary file, so that it
 * holds only a record for each group. They have their literals, and are of use to this workload
 * alone. Call it before adding a plan. */
PLANGATE_API void plangate_workload_use_store(plangate_workload *workload,
                                              plangate_store_write_fn *write,
                                              plangate_store_read_fn *read, void *context);

/* Adds `plan`, which was read from `piece`, and takes over the piece even on failure. `path` is the
 * part of `file` below the folder that holds the workload, and may be NULL. Add a file's plans in
 * their order. Folding repeats may read from the store, and so give PLANGATE_READ_FAILED. After a
 * failure, the workload can only be freed. */
PLANGATE_API plangate_status plangate_workload_add(plangate_workload *workload, const char *file,
                                                   const char *path, plangate_piece *piece,
                                                   const plangate_plan *plan);

/* Ends the adding. The census belongs to the workload; it is NULL when memory runs out. */
PLANGATE_API const plangate_census *plangate_workload_finish(plangate_workload *workload);

PLANGATE_API void plangate_workload_free(plangate_workload *workload);

/* Whether a sum over plans means anything. It does not for a peak, a flag or a count of parts. */
PLANGATE_API bool plangate_operand_adds_up(plangate_operand operand);

/* Reads the plan that stands for a group: its heaviest, with the group's largest estimates and its
 * statement's EXECUTIONS. On PLANGATE_OK the caller owns *plan. */
PLANGATE_API plangate_status plangate_group_read(const plangate_group *group, plangate_plan **plan);

/* Each group of a workload with its counterpart in a baseline, in order; then the statements that
 * only the baseline has. It never changes, so threads may share it. */
typedef struct plangate_pairing plangate_pairing;

/* What is absent is NULL. */
typedef struct plangate_pair {
    const plangate_group *before;
    const plangate_group *after;
    const plangate_plan *before_plan;
    const plangate_plan *after_plan;
    /* These two are for a plangate_case. The baseline is `before_plan`, unless the statement now
     * has another filter, and so inherits no exemption. */
    const plangate_plan *baseline;
    const plangate_diff *diff;
} plangate_pair;

/* Borrows two finished workloads, and is PLANGATE_REFUSED for ranked or unfinished ones. On
 * PLANGATE_OK the caller owns *pairing. */
PLANGATE_API plangate_status plangate_pairing_new(const plangate_workload *before,
                                                  const plangate_workload *after,
                                                  plangate_pairing **pairing);

/* Reads and compares a pair, which the caller then owns; PLANGATE_END past the last. `tolerance`
 * may be NULL. */
PLANGATE_API plangate_status plangate_pairing_read(const plangate_pairing *pairing, size_t position,
                                                   const plangate_tolerance *tolerance,
                                                   plangate_pair **pair);

PLANGATE_API void plangate_pair_free(plangate_pair *pair);
PLANGATE_API void plangate_pairing_free(plangate_pairing *pairing);

#endif
