/* WMS scripts: parsing, reviewing, routing and judging. */
#include "target.h"

static const char plan_text[] = "Nested Loop  (cost=0.00..900.00 rows=60000 width=8)\n"
                                "  ->  Seq Scan on a  (cost=0.00..5.00 rows=300 width=4)\n"
                                "  ->  Seq Scan on b  (cost=0.00..3.00 rows=200 width=4)\n";

static void note_warning(void *context, const plangate_rule *rule, const plangate_error *warning)
{
    (void)context;
    (void)rule;
    REQUIRE(warning->message[0]);
}

static void judge_with(const plangate_rules *rules)
{
    plangate_client client = {
        .attributes = {[PLANGATE_LOGIN] = "ROLE.USER", [PLANGATE_FILE] = "a/b"}};
    plangate_route route;
    plangate_error error;
    plangate_status status =
        plangate_rules_route(rules, &client, PLANGATE_RULE_COMP, &route, &error);
    if (status != PLANGATE_OK) {
        require_explained(status, &error);
        return;
    }
    plangate_plan *plan;
    REQUIRE(plangate_plan_read(plan_text, sizeof plan_text - 1, &plan, NULL) == PLANGATE_OK);
    plangate_verdict verdict;
    plangate_judge(&route, &(plangate_case){.plan = plan}, &verdict);
    REQUIRE(verdict.outcome != PLANGATE_REJECT || verdict.fails);
    plangate_plan_free(plan);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    plangate_rules *rules;
    plangate_error error;
    plangate_rules_options options = {.strict = size % 4 == 0};
    plangate_status status = plangate_rules_parse(data, size, &options, &rules, &error);
    if (status != PLANGATE_OK) {
        require_explained(status, &error);
        return 0;
    }
    plangate_rules_review(rules, note_warning, NULL);
    judge_with(rules);
    plangate_rules_free(rules);
    return 0;
}
