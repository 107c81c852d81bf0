/* A query's life. Cases named V1 to V7 are worked through in the WMS Guide. */
#include "stage.h"

#define V3                                                                                      \
    "ADD RULE EXEC X1 (USED_ROWS >= 10000, WARN-HIGH, CANCEL); ADD RULE EXEC X2 (USED_ROWS >= " \
    "1000, WARN-MEDIUM);"                                                                       \
    "ADD RULE EXEC X3 (USED_ROWS > EST_USED_ROWS, WARN-LOW); ALTER SERVICE S EXEC (X1, X2, X3);"
#define LATE "ADD RULE EXEC X (AND, ACCESSED_ROWS > 500, ELAPSED_TIME > 15, NO-WARN, CANCEL);"
#define BAND                                                                        \
    "ADD RULE EXEC X (ELAPSED_TIME > 5, ELAPSED_TIME <= 15, TOTAL_MEM_ALLOC > 32, " \
    "TOTAL_MEM_ALLOC < 64, WARN-HIGH);"
#define EITHER "ADD RULE EXEC X (OR, USED_ROWS > 20000, ACCESSED_ROWS > 20000, WARN-HIGH, CANCEL);"
#define DOUBLE "ADD RULE EXEC X (USED_ROWS 200% EST_USED_ROWS);"

/* The counters are used rows, accessed rows, KB and CPU seconds. */
static const struct check {
    const char *name;
    const char *script;
    double estimate;
    double counters[PLANGATE_ELAPSED_TIME];
    double minutes;
    const char *record;
    const char *rulings;
} checks[] = {
    {"V3", V3, 1567, {1567}, 5, "EXECUTING medium", "false true(USED_ROWS >= 1000) false"},
    {"nothing before the delay", V3, 1, {20000}, 4.99, "EXECUTING", "skipped skipped skipped"},
    {"at the limit",
     V3,
     1,
     {10000},
     5,
     "COMPLETED/WMS_EXEC_RULE high 8007",
     "true(USED_ROWS >= 10000) skipped skipped"},
    {"16 minutes",
     LATE,
     0,
     {0, 501},
     16,
     "COMPLETED/WMS_EXEC_RULE 8007",
     "true(ALL EXPRESSIONS = TRUE)"},
    {"15 minutes", LATE, 0, {0, 501}, 15, "EXECUTING", "false"},
    {"48 KB", BAND, 0, {0, 0, 48}, 10, "EXECUTING high", "true(ALL EXPRESSIONS = TRUE)"},
    {"64 KB", BAND, 0, {0, 0, 64}, 10, "EXECUTING", "false"},
    {"a warning outlives its cause",
     BAND,
     0,
     {0, 0, 48},
     30,
     "EXECUTING high",
     "true(ALL EXPRESSIONS = TRUE)"},
    {"OR names the first true one",
     EITHER,
     0,
     {10, 20001},
     5,
     "COMPLETED/WMS_EXEC_RULE high 8007",
     "true(ACCESSED_ROWS > 20000)"},
    {"exactly double", DOUBLE, 1000, {2000}, 5, "EXECUTING", "false"},
    {"more than double",
     DOUBLE,
     1000,
     {2001},
     5,
     "EXECUTING low",
     "true(USED_ROWS 200 % EST_USED_ROWS)"},
    {"any rows beat an estimate of none",
     DOUBLE,
     0,
     {1},
     5,
     "EXECUTING low",
     "true(USED_ROWS 200 % EST_USED_ROWS)"},
    {"no estimate", DOUBLE, NAN, {1}, 5, "EXECUTING", "unknown"},
    {"no counter", EITHER, 0, {1, NAN}, 5, "EXECUTING", "unknown"},
    {"a shorter delay",
     "ALTER WMS RULE_INTERVAL_QUERY_EXEC_TIME 1; ADD RULE EXEC X (CPU_TIME > 9);",
     0,
     {0, 0, 0, 10},
     1,
     "EXECUTING low",
     "true(CPU_TIME > 9)"},
    {"a longer interval",
     "ALTER WMS RULE_INTERVAL 600; ADD RULE EXEC X (ELAPSED_TIME > 6);",
     0,
     {0},
     14,
     "EXECUTING",
     "false"},
    {"the time-out wins a tie",
     V3 "ALTER SERVICE S EXEC_TIMEOUT 5;",
     0,
     {10000},
     5,
     "COMPLETED/WMS_EXEC_TIMEOUT 8007",
     "skipped skipped skipped"},
};

static void checks_execution_rules(void **state)
{
    const struct check *c = *state;
    struct stage stage;
    stage_open(&stage, c->script, NULL);
    plangate_query *query = stage_run(stage.connection, c->estimate);
    plangate_counters counters = plangate_unknown_counters();
    memcpy(counters.values, c->counters, sizeof c->counters);
    assert_int_equal(plangate_query_update(query, &counters), PLANGATE_OK);
    stage_wait(&stage, c->minutes);
    assert_record(query, c->record);
    const plangate_record *record = plangate_query_record(query);
    struct buffer said = {0};
    for (const plangate_ruling *ruling = record->rulings;
         ruling < record->rulings + record->ruling_count; ruling++) {
        buffer_printf(&said, "%s%s", said.size ? " " : "", plangate_result_name(ruling->result));
        if (ruling->reason)
            buffer_printf(&said, "(%s)", ruling->reason);
    }
    assert_text(buffer_text(&said), c->rulings);
    assert_int_equal(stage.cancels, record->error != 0);
    buffer_free(&said);
    stage_close(&stage);
}

#define TIMEOUTS                                                                          \
    "ADD RULE COMP H (EST_USED_ROWS > 5, NO-WARN, HOLD); ADD SERVICE S MAX_CPU_BUSY 50, " \
    "EXEC_TIMEOUT 3, WAIT_TIMEOUT 3, HOLD_TIMEOUT 3;"

/* The Guide's table of commands on queries. NULL stands for a refusal. */
static const struct row {
    const char *name;
    plangate_state state;
    const char *after[4]; /* HOLD, RELEASE, CANCEL and a time-out. */
} table[] = {
    {"WAITING",
     PLANGATE_WAITING,
     {"HOLDING/WMS_ADMIN", NULL, "REJECTED/WMS_ADMIN", "REJECTED/WMS_WAIT_TIMEOUT"}},
    {"HOLDING",
     PLANGATE_HOLDING,
     {NULL, "EXECUTING/WMS_QUERY_RELEASED_BY_ADMIN", "REJECTED/WMS_ADMIN",
      "REJECTED/WMS_HOLD_TIMEOUT"}},
    {"EXECUTING",
     PLANGATE_EXECUTING,
     {"SUSPENDED/WMS_ADMIN", NULL, "COMPLETED/WMS_QUERY_CANCELLED 8007",
      "COMPLETED/WMS_EXEC_TIMEOUT 8007"}},
    {"SUSPENDED",
     PLANGATE_SUSPENDED,
     {NULL, "EXECUTING", "SUSPENDED/WMS_QUERY_CANCELED_BY_ADMIN 8007",
      "SUSPENDED/WMS_QUERY_CANCELED_BY_TIMEOUT 8007"}},
};

static void obeys_commands(void **state)
{
    static plangate_status (*const commands[])(plangate_query *, plangate_error *) = {
        plangate_query_hold, plangate_query_release, plangate_query_cancel};
    const struct row *row = *state;
    for (size_t cell = 0; cell < COUNT_OF(row->after); cell++) {
        struct stage stage;
        stage_open(&stage, TIMEOUTS, NULL);
        stage.load.cpu_busy = row->state == PLANGATE_WAITING ? 51 : 50;
        plangate_query *query = stage_run(stage.connection, row->state == PLANGATE_HOLDING ? 6 : 5);
        if (row->state == PLANGATE_SUSPENDED)
            plangate_query_hold(query, NULL);
        stage_wait(&stage, 2.9);
        assert_int_equal(plangate_query_record(query)->state, row->state);
        if (cell < COUNT_OF(commands))
            assert_int_equal(commands[cell](query, NULL),
                             row->after[cell] ? PLANGATE_OK : PLANGATE_REFUSED);
        else
            stage_wait(&stage, 0.1);
        if (row->after[cell])
            assert_record(query, row->after[cell]);
        else
            assert_int_equal(plangate_query_record(query)->state, row->state);
        stage_close(&stage);
    }
}

static const struct admission {
    const char *name;
    const char *script;
    plangate_load load;
    double estimate;
    const char *record;
} admissions[] = {
    {"V5, calm", "ADD SERVICE S;", {50, 60}, 0, "EXECUTING"},
    {"V5, busy", "ADD SERVICE S;", {90, 86}, 0, "WAITING/WMS_MAX_MEM_USAGE"},
    {"equal passes", "ADD SERVICE S MAX_CPU_BUSY 90;", {90, 85}, 0, "EXECUTING"},
    {"CPU is tested first",
     "ADD SERVICE S MAX_CPU_BUSY 80;",
     {90, 86},
     0,
     "WAITING/WMS_MAX_CPU_BUSY"},
    {"0 turns a check off", "ADD SERVICE S MAX_MEM_USAGE 0;", {90, 99}, 0, "EXECUTING"},
    {"WMS on hold", "HOLD WMS; HOLD SERVICE S;", {0, 0}, 0, "REJECTED/WMS_ON_HOLD"},
    {"service on hold", "HOLD SERVICE S;", {0, 0}, 0, "REJECTED/WMS_SERVICE_ON_HOLD"},
    {"service started again", "STOP SERVICE S; START SERVICE S;", {0, 0}, 0, "EXECUTING"},
    {"outside the window",
     "ADD SERVICE S ACTIVE 12:01 TO 13:00;",
     {0, 0},
     0,
     "REJECTED/WMS_SERVICE_NOT_ACTIVE"},
    {"its ends are included", "ADD SERVICE S ACTIVE 11:00 TO 12:00;", {0, 0}, 0, "EXECUTING"},
    {"a rule rejects",
     "ADD RULE COMP R (EST_USED_ROWS > 1, REJECT);",
     {0, 99},
     2,
     "REJECTED/WMS_COMP_RULE low"},
    {"undecided is held",
     "ADD RULE COMP R (EST_USED_ROWS > 1, REJECT);",
     {0, 0},
     NAN,
     "HOLDING/WMS_COMP_RULE"},
};

static void admits(void **state)
{
    const struct admission *c = *state;
    struct stage stage;
    stage_open(&stage, c->script, NULL);
    stage.load = c->load;
    assert_record(stage_run(stage.connection, c->estimate), c->record);
    stage_close(&stage);
}

/* For services of priority HIGH, MEDIUM and LOW. */
static const struct balance {
    const char *name;
    int executing[3];
    int waiting[3];
    int room;
    int launched[3];
} balances[] = {
    {"V6", {65, 20, 30}, {20, 10, 10}, 15, {7, 8, 0}},
    {"V7", {0, 0, 10}, {60, 30, 10}, 80, {50, 30, 0}},
};

static void launches_by_shares(void **state)
{
    const struct balance *c = *state;
    static const char *const names[] = {"H", "M", "L"};
    static const double shares[] = {5.0 / 9, 3.0 / 9, 1.0 / 9}; /* V4 */
    struct stage stage;
    stage_open(&stage, "ADD SERVICE H PRIORITY HIGH; ADD SERVICE M; ADD SERVICE L PRIORITY LOW;",
               &(plangate_client){.service = "H"});
    plangate_query *waiting[3][60] = {{0}};
    for (size_t i = 0; i < 3; i++) {
        plangate_connection *connection;
        plangate_connect(stage.governor, &(plangate_client){.service = names[i]}, &connection,
                         NULL);
        for (int n = -c->executing[i]; n < c->waiting[i]; n++) {
            stage.load.memory_used = n < 0 ? 0 : 99;
            waiting[i][n < 0 ? 0 : n] = stage_run(connection, 0);
        }
    }
    stage.load = (plangate_load){101 - c->room, 0};
    stage.cpu_per_launch = 1;
    for (int sample = 0; sample < 100; sample++)
        stage_wait(&stage, 5 / 60.0);
    for (size_t i = 0; i < 3; i++) {
        assert_near(
            plangate_governor_share(stage.governor, plangate_rules_service(stage.rules, names[i])),
            shares[i]);
        for (int n = 0; n < c->waiting[i]; n++)
            assert_int_equal(plangate_query_record(waiting[i][n])->state,
                             n < c->launched[i] ? PLANGATE_EXECUTING : PLANGATE_WAITING);
    }
    stage_close(&stage);
}

static void a_short_query_escapes_and_that_is_noted(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage, V3, NULL);
    plangate_query *query = stage_run(stage.connection, 30000);
    stage_wait(&stage, 4);
    plangate_query_complete(query, &(plangate_counters){.values = {20000}});
    assert_record(query, "COMPLETED");
    assert_true(plangate_query_record(query)->rulings[0].too_early);
    assert_false(plangate_query_record(query)->rulings[2].too_early);
    stage_close(&stage);
}

static void the_connection_outlives_a_cancellation(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage, "ALTER WMS EXEC_TIMEOUT 1;", NULL);
    plangate_query *query = stage_run(stage.connection, 0);
    stage.reply = PLANGATE_CANCEL_STARTED;
    stage_wait(&stage, 3);
    assert_record(query, "EXECUTING/CANCEL_IN_PROGRESS");
    plangate_query_complete(query, NULL);
    assert_record(query, "COMPLETED/WMS_EXEC_TIMEOUT 8007");
    stage.reply = PLANGATE_CANCEL_REFUSED;
    plangate_query_execute(query);
    stage_wait(&stage, 9);
    assert_record(query, "EXECUTING/CANCEL_FAILED");
    plangate_query_complete(query, NULL);
    assert_record(query, "COMPLETED");
    assert_int_equal(stage.cancels, 2);
    stage_close(&stage);
}

static void elapsed_time_counts_every_state_and_the_delay_only_executing(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage,
               "ADD RULE COMP H (EST_USED_ROWS > 1, WARN-HIGH, HOLD); ADD RULE EXEC X "
               "(ELAPSED_TIME = 45, CANCEL);",
               NULL);
    plangate_query *query = stage_run(stage.connection, 2);
    stage_wait(&stage, 10);
    plangate_query_release(query, NULL);
    stage_wait(&stage, 2);
    stage.suspend_refusal = 8671;
    plangate_error error;
    assert_int_equal(plangate_query_hold(query, &error), PLANGATE_REFUSED);
    assert_mentions(error.message, "8671");
    stage.suspend_refusal = 0;
    plangate_query_hold(query, NULL);
    stage_wait(&stage, 30);
    plangate_query_release(query, NULL);
    stage_wait(&stage, 60);
    assert_record(query, "COMPLETED/WMS_EXEC_RULE high 8007");
    assert_int_equal(plangate_query_record(query)->executed, 5 * PLANGATE_MINUTE);
    stage_close(&stage);
}

static void stopping_a_service(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage, TIMEOUTS, NULL);
    const plangate_service *service = plangate_connection_route(stage.connection)->service;
    plangate_query *running = stage_run(stage.connection, 0);
    plangate_query *held = stage_run(stage.connection, 9);
    plangate_governor_set_state(stage.governor, service, PLANGATE_SERVICE_STOPPED, false);
    assert_record(held, "REJECTED/WMS_SERVICE_ON_HOLD");
    assert_record(running, "EXECUTING");
    assert_int_equal(plangate_governor_state(stage.governor, service), PLANGATE_SERVICE_STOPPING);
    plangate_governor_set_state(stage.governor, service, PLANGATE_SERVICE_STOPPED, true);
    assert_record(running, "COMPLETED/WMS_QUERY_CANCELLED 8007");
    assert_int_equal(plangate_governor_state(stage.governor, service), PLANGATE_SERVICE_STOPPED);
    stage_close(&stage);
}

static void limits_on_rows_and_on_queries(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage, "ADD SERVICE S MAX_ROWS_FETCHED 150;", NULL);
    plangate_query *query = stage_run(stage.connection, 0);
    assert_int_equal(plangate_query_fetch(query, 100), 100);
    assert_int_equal(plangate_query_fetch(query, 100), 50);
    assert_record(query, "EXECUTING");
    assert_int_equal(plangate_query_fetch(query, 100), 0);
    assert_true(plangate_query_record(query)->rows_limited);
    for (int i = 0; i < 1000; i++)
        assert_record(stage_run(stage.connection, 0), "EXECUTING");
    assert_record(stage_run(stage.connection, 0), "REJECTED/WMS_MAXIMUM_QUERIES_REACHED");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_query_escapes_and_that_is_noted),
        cmocka_unit_test(the_connection_outlives_a_cancellation),
        cmocka_unit_test(elapsed_time_counts_every_state_and_the_delay_only_executing),
        cmocka_unit_test(stopping_a_service),
        cmocka_unit_test(limits_on_rows_and_on_queries),
    };
    return RUN_TABLE(checks, checks_execution_rules) + RUN_TABLE(table, obeys_commands) +
           RUN_TABLE(admissions, admits) + RUN_TABLE(balances, launches_by_shares) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
