/* Query statistics aggregation. */
#include "stage.h"

#define AGGREGATING                                                                                \
    "ADD SERVICE S; ADD RULE CONN N (APPL a, AGGREGATE (QUERY_TYPE (INSERT, SELECT))); ALTER WMS " \
    "CONN (N S);"
#define REJECT_ALL "ADD RULE COMP R (EST_USED_ROWS > 50000, REJECT); ALTER SERVICE S COMP (R);"

static const plangate_client client = {.attributes = {[PLANGATE_APPL] = "a"}};

static plangate_query *prepare(struct stage *stage, plangate_query_type type, bool unique)
{
    plangate_estimates estimates = {0};
    plangate_estimates_set(&estimates, PLANGATE_EST_USED_ROWS, 60000, PLANGATE_EXACT);
    return plangate_prepare(
        stage->connection,
        &(plangate_statement){.type = type, .unique = unique, .given = &estimates});
}

static void execute(struct stage *stage, plangate_query *query, double seconds)
{
    assert_int_equal(plangate_query_execute(query), PLANGATE_OK);
    stage->now += llround(seconds * PLANGATE_SECOND);
    plangate_query_complete(query, &(plangate_counters){.values = {1, 2, 3, 0}});
}

/* Executions of these lengths in seconds, back to back; a negative one is a pause. */
static const struct series {
    const char *name;
    double seconds[6];
    const char *records;
} series[] = {
    {"one", {1, -60}, "COMPLETED/NDCS_REPOS_INTERVAL_SINGLE x1\n"},
    {"several",
     {1, 1, -58, 1},
     "COMPLETED/NDCS_REPOS_INTERVAL_MULTI x2\nCOMPLETED/NDCS_CONNECTION_CLOSED x1\n"},
    {"a long one",
     {61, 1},
     "COMPLETED/NDCS_EXEC_INTERVAL_SINGLE x1\nCOMPLETED/NDCS_CONNECTION_CLOSED x1\n"},
    {"exactly the interval", {1, 60, -1}, "COMPLETED/NDCS_REPOS_INTERVAL_MULTI x2\n"},
    {"a long one after short ones",
     {1, 1, 200},
     "COMPLETED/NDCS_REPOS_INTERVAL_PARTIAL x2\nCOMPLETED/NDCS_EXEC_INTERVAL_SINGLE x1\n"},
};

static void ends_cycles(void **state)
{
    const struct series *c = *state;
    struct stage stage;
    stage_open(&stage, AGGREGATING, &client);
    plangate_query *query = prepare(&stage, PLANGATE_INSERT, true);
    for (const double *seconds = c->seconds; *seconds != 0; seconds++)
        if (*seconds < 0)
            stage_wait(&stage, -*seconds / 60);
        else
            execute(&stage, query, *seconds);
    plangate_query_close(query, PLANGATE_NDCS_CONNECTION_CLOSED);
    assert_text(buffer_text(&stage.log), c->records);
    stage_close(&stage);
}

static const struct kind {
    const char *name;
    const char *script;
    plangate_query_type type;
    bool unique;
    bool managed;
    bool aggregated;
} kinds[] = {
    {"unique queries bypass WMS", "ADD SERVICE S; HOLD WMS;" REJECT_ALL, PLANGATE_SELECT, true,
     false, false},
    {"so do SET and CONTROL", AGGREGATING, PLANGATE_OTHER_STATEMENT, false, false, false},
    {"a unique SELECT is aggregated", AGGREGATING REJECT_ALL, PLANGATE_SELECT, true, true, true},
    {"any other only skips the rules", AGGREGATING REJECT_ALL, PLANGATE_SELECT, false, true, false},
    {"any INSERT is aggregated", AGGREGATING REJECT_ALL, PLANGATE_INSERT, false, true, true},
    {"a type that is not listed", AGGREGATING REJECT_ALL, PLANGATE_UPDATE, true, true, false},
};

static void runs_without_compilation_rules(void **state)
{
    const struct kind *c = *state;
    struct stage stage;
    stage_open(&stage, c->script, &client);
    plangate_query *query = prepare(&stage, c->type, c->unique);
    plangate_query_execute(query);
    assert_record(query, "EXECUTING");
    assert_int_equal(plangate_query_record(query)->managed, c->managed);
    assert_int_equal(plangate_query_record(query)->aggregated, c->aggregated);
    assert_int_equal(plangate_query_hold(query, NULL), PLANGATE_REFUSED);
    stage_close(&stage);
}

static void execution_rules_see_the_totals(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage,
               AGGREGATING "ADD RULE EXEC X (USED_ROWS > 50, CANCEL); ALTER SERVICE S EXEC (X);",
               &client);
    plangate_query *query = prepare(&stage, PLANGATE_INSERT, true);
    for (int i = 0; i < 300; i++)
        execute(&stage, query, 1);
    stage_wait(&stage, 0);
    assert_record(query, "COMPLETED/NDCS_QUERY_CANCELED low 8007");
    assert_near(plangate_query_record(query)->rulings[0].counters.values[PLANGATE_USED_ROWS], 60);
    assert_near(plangate_query_record(query)->estimates[PLANGATE_USED_ROWS].value, 60 * 60000);
    stage_close(&stage);
}

static struct {
    double executions, accessed, memory;
    int records;
} sums;

static void add_up(struct stage *stage, const plangate_record *record)
{
    (void)stage;
    if (!record->is_final)
        return;
    sums.records++;
    sums.executions += (double)record->executions;
    sums.accessed += record->counters.values[PLANGATE_ACCESSED_ROWS];
    sums.memory += record->counters.values[PLANGATE_TOTAL_MEM_ALLOC];
}

static void a_million_inserts_give_a_handful_of_records(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage, AGGREGATING, &client);
    stage.watch = add_up;
    plangate_query *query = prepare(&stage, PLANGATE_INSERT, true);
    for (int i = 0; i < 1000000; i++)
        execute(&stage, query, 0.00025);
    plangate_disconnect(stage.connection, PLANGATE_NDCS_DIALOGUE_TERMINATED);
    assert_int_equal(sums.records, 5); /* 250 seconds. */
    assert_true(sums.executions == 1e6 && sums.accessed == 2e6 && sums.memory == 3e6);
    assert_mentions(buffer_string(&stage.log), "NDCS_DIALOGUE_TERMINATED x40000");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(execution_rules_see_the_totals),
        cmocka_unit_test(a_million_inserts_give_a_handful_of_records),
    };
    return RUN_TABLE(series, ends_cycles) + RUN_TABLE(kinds, runs_without_compilation_rules) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
