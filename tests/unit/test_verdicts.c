/* Compilation and connection rules. Cases named V1 to V7 are worked through in the WMS Guide. */
#include "support.h"

#define C1 "ADD RULE COMP C1 (EST_USED_ROWS > 50000, WARN-HIGH, REJECT);"
#define C2 "ADD RULE COMP C2 (EST_USED_ROWS > 25000, WARN-MEDIUM, HOLD);"
#define C3 "ADD RULE COMP C3 (EST_USED_ROWS > 1000, WARN-LOW);"
#define V2 C1 C2 C3 "ALTER SERVICE S COMP (C1, C2, C3);"
#define RANGE                                                                                      \
    "ADD RULE COMP R (AND, EST_TOTAL_TIME >= 10, EST_TOTAL_TIME <= 20, NUM_JOINS > 4, WARN-HIGH, " \
    "HOLD);"
#define ANY                                                                        \
    "ADD RULE COMP R (OR, EST_TOTAL_MEMORY > 320000, EST_CARDINALITY >= 1000000, " \
    "EST_ACCESSED_ROWS > 20000, "                                                  \
    "EST_USED_ROWS > 20000, SCAN_SIZE > 10000, CROSS_PRODUCT, NO-WARN, REJECT);"
#define HOLD_IF(conditions) "ADD RULE COMP R (" conditions ", HOLD);"
#define USED(value)                        \
    {                                      \
        [PLANGATE_EST_USED_ROWS] = (value) \
    }

/* Estimates that are not given are 0. `verdict` is the outcome, the worst, the level and the
 * results. */
static const struct walk {
    const char *name;
    const char *script;
    const char *estimates[PLANGATE_OPERAND_COUNT];
    const char *verdict;
    plangate_case gate;
} walks[] = {
    {"V2", V2, USED("33500"), "hold hold medium: false true skipped", {0}},
    {"above the first", V2, USED("50001"), "reject reject high: true skipped skipped", {0}},
    {"at the first", V2, USED("50000"), "hold hold medium: false true skipped", {0}},
    {"at the second", V2, USED("25000"), "admit admit low: false false true", {0}},
    {"at the third", V2, USED("1000"), "admit admit none: false false false", {0}},
    {"an early hold hides a reject",
     C1 C2 C3 "ALTER SERVICE S COMP (C3, C2, C1);",
     USED("60000"),
     "hold hold medium: true true skipped",
     {0}},
    {"in range",
     RANGE,
     {[PLANGATE_EST_TOTAL_TIME] = "15", [PLANGATE_NUM_JOINS] = "5"},
     "hold hold high: true",
     {0}},
    {"too quick",
     RANGE,
     {[PLANGATE_EST_TOTAL_TIME] = "0.25", [PLANGATE_NUM_JOINS] = "5"},
     "admit admit none: false",
     {0}},
    {"too few joins",
     RANGE,
     {[PLANGATE_EST_TOTAL_TIME] = "15", [PLANGATE_NUM_JOINS] = "4"},
     "admit admit none: false",
     {0}},
    {"only a cross product",
     ANY,
     {[PLANGATE_CROSS_PRODUCT] = "1"},
     "reject reject none: true",
     {0}},
    {"313 MB", ANY, {[PLANGATE_EST_TOTAL_MEMORY] = "320512"}, "reject reject none: true", {0}},
    {"312 MB", ANY, {[PLANGATE_EST_TOTAL_MEMORY] = "319488"}, "admit admit none: false", {0}},
    {"missing statistics",
     "ADD RULE COMP R (UPDATE_STATS_WARNING, WARN-MEDIUM);",
     {[PLANGATE_UPDATE_STATS_WARNING] = "1"},
     "admit admit medium: true",
     {0}},
    {"SQL_CMD ends the walk",
     "ADD RULE COMP R (EST_USED_ROWS > 1, SQL_CMD \"SET SCHEMA x;\");" C1,
     USED("60000"),
     "admit admit low: true skipped",
     {0}},
    {"beyond 64 bits",
     HOLD_IF("EST_USED_ROWS > 9223372036854775807"),
     USED("1e32"),
     "hold hold low: true",
     {0}},

    {"unknown is not false", V2, USED("?"), "undecided reject none: unknown unknown unknown", {0}},
    {"a certain failure stands",
     V2,
     USED(">=33500"),
     "hold reject medium: unknown true skipped",
     {0}},
    {"unless only reject fails",
     V2,
     USED(">=33500"),
     "undecided reject medium: unknown true skipped",
     {.fail_on = PLANGATE_FAIL_ON_REJECT}},
    {"a trusted bound",
     V2,
     USED(">=2000"),
     "admit admit low: false false true",
     {.trust_bounds = true}},
    {"approximate compares as it is", V2, USED("~2000"), "admit admit low: false false true", {0}},
    {"an unknown warning passes", C3, USED("?"), "admit admit none: unknown", {0}},
    {"unless warnings fail",
     C3,
     USED("?"),
     "undecided admit none: unknown",
     {.fail_on = PLANGATE_FAIL_ON_LOW}},
    {"a bound settles <",
     HOLD_IF("EST_USED_ROWS < 5"),
     USED(">=5"),
     "admit admit none: false",
     {0}},
    {"a bound leaves <= open",
     HOLD_IF("EST_USED_ROWS <= 5"),
     USED(">=5"),
     "undecided hold none: unknown",
     {0}},
    {"a bound settles >=", HOLD_IF("EST_USED_ROWS >= 5"), USED(">=5"), "hold hold low: true", {0}},
    {"a bound settles <>", HOLD_IF("EST_USED_ROWS < > 4"), USED(">=5"), "hold hold low: true", {0}},
    {"a bound leaves = open",
     HOLD_IF("EST_USED_ROWS = 9"),
     USED(">=5"),
     "undecided hold none: unknown",
     {0}},
    {"unknown AND false",
     HOLD_IF("EST_USED_ROWS > 1, NUM_JOINS > 1"),
     USED("?"),
     "admit admit none: false",
     {0}},
    {"unknown OR true",
     HOLD_IF("OR, EST_USED_ROWS > 1, NUM_JOINS = 0"),
     USED("?"),
     "hold hold low: true",
     {0}},
    {"KNOWN guards",
     HOLD_IF("KNOWN EST_USED_ROWS, EST_USED_ROWS > 1"),
     USED("?"),
     "admit admit none: false",
     {0}},
    {"KNOWN guards only its own estimate",
     HOLD_IF("KNOWN NUM_JOINS, EST_USED_ROWS > 1"),
     USED("?"),
     "undecided hold none: unknown",
     {0}},
    {"NOT REGRESSED without a baseline",
     HOLD_IF("NOT REGRESSED"),
     USED("0"),
     "hold hold low: true",
     {0}},
    {"NOT KNOWN", HOLD_IF("NOT KNOWN EST_USED_ROWS"), USED("?"), "hold hold low: true", {0}},
    {"a flag needs a plan", HOLD_IF("TABLE \"*\""), USED("0"), "undecided hold none: unknown", {0}},
};

static void walks_the_rules(void **state)
{
    const struct walk *c = *state;
    plangate_estimates estimates = {0};
    for (plangate_operand i = 0; i < PLANGATE_OPERAND_COUNT; i++) {
        plangate_estimate estimate = estimate_written(c->estimates[i] ? c->estimates[i] : "0");
        plangate_estimates_set(&estimates, i, estimate.value, estimate.quality);
    }
    plangate_rules *rules = rules_of(c->script);
    plangate_route route;
    assert_int_equal(plangate_rules_route(rules, NULL, PLANGATE_RULE_COMP, &route, NULL),
                     PLANGATE_OK);
    plangate_case subject = c->gate;
    subject.given = &estimates;
    plangate_verdict verdict;
    plangate_judge(&route, &subject, &verdict);
    struct buffer said = {0};
    buffer_printf(&said, "%s %s %s:", plangate_outcome_name(verdict.outcome),
                  plangate_outcome_name(verdict.worst), plangate_level_name(verdict.warning));
    for (uint32_t i = 0; i < route.service->compilation.count; i++)
        buffer_printf(&said, " %s", plangate_result_name(verdict.results[i]));
    assert_text(buffer_text(&said), c->verdict);
    buffer_free(&said);
    plangate_rules_free(rules);
}

#define F "neoview/neoview_f.txt"
#define N "neoview/neoview_n.txt"

static const struct flag_case {
    const char *condition;
    const char *file;
    const char *result;
} flags[] = {
    {"OPERATOR \"MERGE_*_JOIN\"", F, "true"},
    {"OPERATOR \"nested*\"", F, "false"},
    {"NOT OPERATOR \"nested*\"", F, "true"},
    {"TABLE \"claim\"", N, "true"},
    {"TABLE \"freight.cl*\"", N, "true"},
    {"TABLE \"NEO.OTHER.CLAIM\"", N, "false"},
    {"TABLE \"NEO.FREIGHT.CLAIM\"", F, "true"},
    {"TABLE \"PAYROLL.*\"", F, "unknown"},
    {"TABLE \"GATE_EVENT\"", F, "unknown"}, /* Only its index is named. */
    {"TABLE \"GATE_EVENT\" ", N, "true"},
    {"FULL_SCAN \"SHIPMENT\"", N, "true"},
    {"FULL_SCAN \"GATE_EVENT\"", N, "false"},
    {"FULL_SCAN \"SHIPMENT\" ", F, "unknown"},
    {"DIALECT \"neo*\"", F, "true"},
    {"DIALECT \"db2\"", F, "false"},
};

static void tests_flag(void **state)
{
    const struct flag_case *c = *state;
    char *script = replaced(strdup(HOLD_IF("@")), "@", c->condition);
    plangate_rules *rules = rules_of(script);
    plangate_plan *plan = plan_in(c->file);
    const plangate_condition *condition = plangate_rules_script(rules)->rules.items[0]->conditions;
    assert_string_equal(
        plangate_result_name(plangate_condition_test(condition, &(plangate_case){.plan = plan})),
        c->result);
    plangate_plan_free(plan);
    plangate_rules_free(rules);
    free(script);
}

#define V1                                                                                        \
    C1 "ADD SERVICE S1; ADD SERVICE S2; ALTER SERVICE S2 COMP (C1);"                              \
       "ADD RULE CONN N1 (SESSION JOB2468, LOGIN ROLE.USR1); ADD RULE CONN N2 (SESSION JOB2468, " \
       "LOGIN ROLE.USR2);"                                                                        \
       "ADD RULE CONN N3 (APPL YTDReport, WARN-LOW); ADD RULE CONN N4 (FILE \"etl/*\");"          \
       "ALTER WMS CONN (HPS_TRANSPORTER1 HPS_TRANSPORTER, (N1, N2) S1, N3 S2, N4 S2);"
#define QUARTERLY                                                                                \
    C1 "ALTER SERVICE S COMP (C1); ADD RULE CONN N (SESSION JOB2510, APPL QtrReport.exe, LOGIN " \
       "ROLE.USR3, DSN ICASE(DSN1));"                                                            \
       "ALTER WMS CONN (N S);"
#define TWO C1 C2 "ALTER SERVICE A COMP (C1); ALTER SERVICE B COMP (C2);"

/* `route` is the service and the level, or part of the error. */
static const struct route_case {
    const char *name;
    const char *script;
    plangate_client client;
    const char *route;
} routes[] = {
    {"V1", V1, {.attributes = {"JOB2468", "ROLE.USR2", "YTDReport", "DS1"}}, "S1 none"},
    {"a later rule", V1, {.attributes = {"JOB1", "ROLE.USR2", "YTDReport"}}, "S2 low"},
    {"by file", V1, {.attributes = {[PLANGATE_FILE] = "plans/etl/x/q.txt"}}, "S2 none"},
    {"ICASE",
     QUARTERLY,
     {.attributes = {"JOB2510", "ROLE.USR3", "QtrReport.exe", "dsn1"}},
     "S none"},
    {"case counts otherwise",
     QUARTERLY,
     {.attributes = {"JOB2510", "ROLE.USR3", "qtrreport.exe", "DSN1"}},
     "HP_DEFAULT_SERVICE low"},
    {"the only service with rules", "ADD SERVICE X;" V2, {0}, "S none"},
    {"by name", TWO, {.service = "b"}, "B none"},
    {"several services", TWO, {0}, "several services: A, B"},
    {"no such service", TWO, {.service = "C"}, "no service C"},
    {"a named service without rules",
     TWO "ADD SERVICE C;",
     {.service = "C"},
     "no compilation rules"},
    {"no compilation rules", "ADD SERVICE S;", {0}, "no service a compilation rule"},
    {"a list that was reset",
     V2 "ALTER SERVICE S COMP RESET;",
     {0},
     "no service a compilation rule"},
};

static void chooses_the_service(void **state)
{
    const struct route_case *c = *state;
    plangate_rules *rules = rules_of(c->script);
    plangate_route route;
    plangate_error error;
    struct buffer said = {0};
    if (plangate_rules_route(rules, &c->client, PLANGATE_RULE_COMP, &route, &error) ==
        PLANGATE_OK) {
        buffer_printf(&said, "%s %s", route.service->name, plangate_level_name(route.warning));
        assert_text(buffer_text(&said), c->route);
    } else {
        assert_mentions(error.message, c->route);
    }
    buffer_free(&said);
    plangate_rules_free(rules);
}

int main(void)
{
    return RUN_TABLE(walks, walks_the_rules) + RUN_TABLE(flags, tests_flag) +
           RUN_TABLE(routes, chooses_the_service);
}
