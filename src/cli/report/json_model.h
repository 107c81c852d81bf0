/* The library's objects as JSON values. docs/json.md describes them. */
#ifndef CLI_REPORT_JSON_MODEL_H
#define CLI_REPORT_JSON_MODEL_H

#include "cli/report/json_values.h"

/* Writes straight to `page->out`. */
void json_write_entry(struct page *page, const struct entry *entry);

/* `whole` adds the operators to a plan that was checked; a plan that was not always has them. */
json_t *json_entry(struct page *page, const struct entry *entry, bool whole);
json_t *json_heading(struct page *page, const struct entry *entry);
json_t *json_operator_id(const plangate_plan *plan, uint32_t position);
json_t *json_measure(const plangate_plan *plan, plangate_operand operand,
                     plangate_estimate estimate);
json_t *json_keyed_diff(struct page *page, uint64_t key, const plangate_diff *diff,
                        const plangate_plan *plan);
json_t *json_pair(struct page *page, const struct pair *pair);
json_t *json_causes(const struct causes *causes);
json_t *json_group(struct page *page, const struct group *group);
json_t *json_workload(json_t *summary, const struct workload *workload);
json_t *json_fault(const char *file, const plangate_error *error);
json_t *json_outcome(struct page *page, const struct outcome *outcome);
json_t *json_phases(const struct outcome *outcome);
json_t *json_replay_totals(const struct replay_totals *replayed);
json_t *json_totals(const struct page *page, const struct totals *totals);
json_t *json_rules(const plangate_rules *rules);

#endif
