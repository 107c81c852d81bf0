/* `check --summary`: verdicts by service, and results by rule. */
#ifndef CLI_CHECK_RULE_COUNTS_H
#define CLI_CHECK_RULE_COUNTS_H

#include "cli/report/json_values.h"

struct rule_counts;

/* NULL when memory runs out; `free` frees it. */
struct rule_counts *rule_counts_new(const plangate_script *script);

/* On any thread. */
void rule_counts_add(struct rule_counts *counts, const plangate_verdict *verdict);

void text_rule_counts(struct page *page, const struct rule_counts *counts);
json_t *json_rule_counts(const struct rule_counts *counts);

#endif
