/* Times the library's calls on one plan: library FILE. */
#include <plangate.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct subject {
    char text[1 << 16];
    size_t size;
    plangate_plan *plan;
    plangate_route route;
};

static void require(bool succeeded)
{
    if (!succeeded)
        abort();
}

static void read_plan(const struct subject *subject)
{
    plangate_plan *plan;
    require(plangate_plan_read(subject->text, subject->size, &plan, NULL) == PLANGATE_OK);
    plangate_plan_free(plan);
}

static void parse_policy(const struct subject *subject)
{
    (void)subject;
    plangate_text policy = plangate_bundled_policy();
    plangate_rules *rules;
    require(plangate_rules_parse(policy.data, policy.size, NULL, &rules, NULL) == PLANGATE_OK);
    plangate_rules_free(rules);
}

static void judge(const struct subject *subject)
{
    plangate_verdict verdict;
    plangate_judge(&subject->route, &(plangate_case){.plan = subject->plan}, &verdict);
    require(!verdict.stopped_by);
}

static void list_findings(const struct subject *subject)
{
    for (plangate_finding finding = {0}; plangate_plan_next_finding(subject->plan, &finding);)
        continue;
}

static void compare(const struct subject *subject)
{
    plangate_diff *diff;
    require(plangate_plan_compare(subject->plan, subject->plan, NULL, &diff) == PLANGATE_OK);
    plangate_diff_free(diff);
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void report(const char *name, void (*call)(const struct subject *),
                   const struct subject *subject)
{
    const int calls = 2000;
    double best = 1e9;
    for (int round = 0; round < 10; round++) {
        double start = seconds_now();
        for (int i = 0; i < calls; i++)
            call(subject);
        double taken = seconds_now() - start;
        best = taken < best ? taken : best;
    }
    printf("%-40s%8.2f microseconds\n", name, best / calls * 1e6);
}

static plangate_rules *rules_of(int count, plangate_route *route)
{
    char script[8192] = "";
    for (int i = 0; i < count; i++)
        (void)snprintf(script + strlen(script), sizeof script - strlen(script),
                       "ADD RULE COMP R%d (EST_PEAK_ROWS > 9000000000, HOLD);\n", i);
    plangate_rules *rules;
    require(plangate_rules_parse(script, strlen(script), NULL, &rules, NULL) == PLANGATE_OK &&
            plangate_rules_route(rules, NULL, PLANGATE_RULE_COMP, route, NULL) == PLANGATE_OK);
    return rules;
}

int main(int count, char **arguments)
{
    static struct subject subject;
    FILE *file = count == 2 ? fopen(arguments[1], "r") : NULL;
    require(file);
    subject.size = fread(subject.text, 1, sizeof subject.text, file);
    require(fclose(file) == 0 &&
            plangate_plan_read(subject.text, subject.size, &subject.plan, NULL) == PLANGATE_OK);
    printf("A plan of %u operators, in %zu bytes\n",
           plangate_plan_summary(subject.plan)->operator_count, subject.size);
    report("plangate_plan_read", read_plan, &subject);
    report("plangate_plan_next_finding, for all", list_findings, &subject);
    report("plangate_plan_compare", compare, &subject);
    report("plangate_rules_parse, bundled policy", parse_policy, &subject);
    for (int rules = 10; rules <= 100; rules *= 10) {
        plangate_rules *script = rules_of(rules, &subject.route);
        report(rules == 10 ? "plangate_judge, 10 rules" : "plangate_judge, 100 rules", judge,
               &subject);
        plangate_rules_free(script);
    }
    plangate_plan_free(subject.plan);
    return 0;
}
