/* Prints the JSON of a plan under testdata/, and of its verdict, as a host gets them.
 * Its arguments are the plan, a script and the options as a number. */
#include "support.h"

int main(int count, char **arguments)
{
    assert_int_equal(count, 4);
    plangate_plan *plan = plan_in(arguments[1]);
    plangate_rules *rules = rules_of(arguments[2]);
    unsigned options = (unsigned)strtoul(arguments[3], NULL, 10);
    plangate_route route;
    assert_int_equal(plangate_rules_route(rules, NULL, PLANGATE_RULE_COMP, &route, NULL),
                     PLANGATE_OK);
    plangate_case subject = {.plan = plan};
    plangate_verdict verdict;
    plangate_judge(&route, &subject, &verdict);
    char *json[2];
    assert_int_equal(plangate_plan_json(plan, arguments[1], options, &json[0]), PLANGATE_OK);
    assert_int_equal(plangate_verdict_json(&verdict, &subject, options, &json[1]), PLANGATE_OK);
    printf("%s\n%s\n", json[0], json[1]);
    plangate_json_free(json[0]);
    plangate_json_free(json[1]);
    plangate_rules_free(rules);
    plangate_plan_free(plan);
    return 0;
}
