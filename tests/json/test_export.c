/* What only a host can ask of plangate/json.h. test_command.py compares the rest with the
 * command. */
#include "support.h"

static void literals_are_masked_on_request(void **state)
{
    (void)state;
    plangate_plan *plan = plan_of(
        "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)\n  Filter: (a = 'secret'::text)\n");
    for (unsigned options = 0; options <= PLANGATE_JSON_MASK_LITERALS; options++) {
        char *json;
        assert_int_equal(plangate_plan_json(plan, NULL, options, &json), PLANGATE_OK);
        assert_mentions(json, "{\"file\":null,");
        assert_int_equal(strstr(json, "secret") != NULL, !options);
        plangate_json_free(json);
    }
    plangate_plan_free(plan);
}

static void a_verdict_needs_no_plan(void **state)
{
    (void)state;
    plangate_rules *rules = rules_of("ADD RULE COMP big (EST_COST > 10, WARN-HIGH, REJECT); ADD "
                                     "SERVICE s; ALTER SERVICE s COMP (big);");
    plangate_route route;
    assert_int_equal(plangate_rules_route(rules, NULL, PLANGATE_RULE_COMP, &route, NULL),
                     PLANGATE_OK);
    plangate_estimates estimates = {0};
    plangate_estimates_set(&estimates, PLANGATE_EST_COST, 12.5, PLANGATE_EXACT);
    plangate_case subject = {.given = &estimates};
    plangate_verdict verdict;
    plangate_judge(&route, &subject, &verdict);
    char *json;
    assert_int_equal(plangate_verdict_json(&verdict, &subject, 0, &json), PLANGATE_OK);
    assert_mentions(json, "{\"outcome\":\"reject\",");
    assert_mentions(json, "\"value\":12.5,\"threshold\":10,\"operators\":[]");
    plangate_json_free(json);
    plangate_rules_free(rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(literals_are_masked_on_request),
        cmocka_unit_test(a_verdict_needs_no_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
