/* Judges the plan on standard input by the bundled policy.
 *
 *     cc gate.c $(pkg-config --cflags --libs plangate) */
#include <plangate.h>

#include <stdio.h>

int main(void)
{
    static char dump[1 << 20];
    size_t size = fread(dump, 1, sizeof dump, stdin);
    plangate_text policy = plangate_bundled_policy();

    plangate_rules *rules = NULL;
    plangate_plan *plan = NULL;
    plangate_route route;
    plangate_error error;
    int status = 2;
    if (!feof(stdin)) {
        puts("the dump is too large, or cannot be read");
    } else if (plangate_rules_parse(policy.data, policy.size, NULL, &rules, &error) !=
                   PLANGATE_OK ||
               plangate_rules_route(rules, NULL, PLANGATE_RULE_COMP, &route, &error) !=
                   PLANGATE_OK ||
               plangate_plan_read(dump, size, &plan, &error) != PLANGATE_OK) {
        printf("line %llu: %s\n", (unsigned long long)error.line, error.message);
    } else {
        plangate_case subject = {.plan = plan};
        plangate_verdict verdict;
        plangate_judge(&route, &subject, &verdict);
        plangate_estimate peak = plangate_plan_summary(plan)->estimates[PLANGATE_EST_PEAK_ROWS];
        printf("%s: %.0f rows (%s) out of one operator\n", plangate_outcome_name(verdict.outcome),
               peak.value, plangate_quality_name(peak.quality));
        status = verdict.outcome != PLANGATE_ADMIT;
    }
    plangate_plan_free(plan);
    plangate_rules_free(rules);
    return status;
}
