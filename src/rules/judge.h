/* What the governor needs of a compilation verdict beyond the public one. */
#ifndef RULES_JUDGE_H
#define RULES_JUDGE_H

#include <plangate/verdict.h>

/* Unknown for PLANGATE_OPERAND_COUNT. */
plangate_estimate case_estimate(const plangate_case *subject, plangate_operand operand);

/* WMS's words for why a true rule is true. */
const char *case_reason(const plangate_rule *rule, const plangate_case *subject);

/* A running system refuses no client for want of a choice: the default service takes it. */
plangate_route route_or_default(const plangate_rules *rules, const plangate_client *client);

#endif
