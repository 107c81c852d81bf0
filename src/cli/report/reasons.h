/* Why a plan got its verdict, in the words that all formats share. */
#ifndef CLI_REPORT_REASONS_H
#define CLI_REPORT_REASONS_H

#include "cli/report/report.h"

/* Whether there is anything to say: the plan did not simply pass. */
bool is_notable(const plangate_verdict *verdict);

/* Whether a rule explains the verdict: it is true, or it is unknown and could make things worse. */
static inline bool rule_matters(const struct entry *entry, uint32_t position)
{
    return rule_explains(entry->verdict, entry->subject, position);
}

/* Whether the condition is about one of the plan's estimates, be that a figure or a flag. */
static inline bool tests_estimate(const plangate_condition *condition)
{
    return condition->test == PLANGATE_TEST_ESTIMATE || condition->test == PLANGATE_TEST_FLAG;
}

/* For a plan that no connection rule leads to any rules. */
#define NAME_THE_CLIENT \
    "name the client with --login, --appl, --dsn or --session, or choose a --service"

/* Whether the condition asks how the plan compares with its baseline. */
static inline bool tests_diff(const plangate_condition *condition)
{
    return (condition->test == PLANGATE_TEST_REGRESSED ||
            condition->test == PLANGATE_TEST_WASTEFUL) &&
           !condition->negated;
}

/* The first thing that an undecided plan lacks, and its remedy, on one line. */
void add_why_undecided(struct buffer *out, const struct entry *entry);

/* "hold, at worst reject, warning medium". */
void add_verdict(struct buffer *out, const plangate_verdict *verdict);

/* "EST_USED_ROWS is 33,500 rows (rule: > 25,000)". */
void add_comparison(struct buffer *out, const struct entry *entry,
                    const plangate_condition *condition);

/* Adds the whole explanation to `page->words`: a line for each rule, condition and operator to
 * blame, after `indent`. */
void add_reasons(struct page *page, const struct entry *entry, const char *indent);

/* The same for one of the service's rules. */
void add_reasons_of_rule(struct page *page, const struct entry *entry, uint32_t position);

#endif
