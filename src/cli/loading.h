/* Reads plans on all threads into the library's workloads, for the commands that fold or pair. */
#ifndef CLI_LOADING_H
#define CLI_LOADING_H

#include "cli/report_writer.h"

/* Fills and finishes `workload`, which is NULL if memory ran out. Returns NULL once the writer is
 * broken. */
const plangate_census *load_workload(struct report_writer *writer, plangate_workload *workload,
                                     char *const *paths, size_t path_count);

/* Whether a rule tests EXECUTIONS, which only a workload can count. */
bool counts_executions(const plangate_script *script);

/* What the rules are applied to. `pair` is NULL without a baseline. */
static inline plangate_case case_of(const struct options *options, const struct entry *entry,
                                    const plangate_pair *pair)
{
    plangate_case subject = options->gate;
    subject.plan = entry->plan;
    subject.file = entry->file;
    subject.baseline = pair ? pair->baseline : NULL;
    subject.diff = pair ? pair->diff : NULL;
    subject.tolerance = &options->tolerance;
    return subject;
}

typedef void group_visitor(void *context, struct report_batch *batch, const plangate_group *group,
                           const plangate_plan *plan);

/* Reads the plans of the groups that rank below `limit`, one at a time. */
void for_each_group(struct report_writer *writer, const plangate_census *census, size_t limit,
                    group_visitor *visit, void *context);

/* Folds the repeats under `paths`, and visits every group. */
void for_each_folded(struct report_writer *writer, char *const *paths, size_t path_count,
                     group_visitor *visit, void *context);

typedef void pair_visitor(void *context, struct report_batch *batch, const plangate_pair *pair);

/* Pairs the plans under `paths` with those under `baseline`. */
void for_each_pair(struct report_writer *writer, char *baseline, char *const *paths,
                   size_t path_count, pair_visitor *visit, void *context);

#endif
