/* What a host relies on: lifetimes, cancellations that fail, pacing, listings and new scripts. */
#include "../unit/stage.h"

#define SECONDS(count) ((count) / 60.0)
#define CLOSED PLANGATE_NDCS_CONNECTION_CLOSED

static int set_up(void **state)
{
    static struct stage stage;
    *state = &stage;
    return 0;
}

static int tear_down(void **state)
{
    stage_close(*state);
    return 0;
}

static void change_script(struct stage *stage, const char *script)
{
    plangate_rules *rules = rules_of(script);
    assert_int_equal(plangate_governor_set_rules(stage->governor, rules), PLANGATE_OK);
    plangate_rules_free(stage->rules);
    stage->rules = rules;
}

static void a_forced_query_lives_until_the_host_frees_it(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "", NULL);
    plangate_query *query = stage_run(stage->connection, 0);
    stage->reply = PLANGATE_CANCEL_STARTED;
    assert_int_equal(plangate_force(stage->connection, NULL), PLANGATE_OK);
    assert_record(query, "EXECUTING/CANCEL_IN_PROGRESS");
    assert_int_equal(plangate_query_complete(query, NULL), PLANGATE_OK);
    assert_record(query, "COMPLETED/WMS_QUERY_CANCELLED 8007");
    assert_true(plangate_query_record(query)->forced);
    assert_int_equal(plangate_query_execute(query), PLANGATE_REFUSED);
    assert_int_equal(plangate_disconnect(stage->connection, CLOSED), PLANGATE_OK);
}

static void a_disconnect_cancels_and_waits(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "", NULL);
    plangate_query *query = stage_run(stage->connection, 0);
    stage->reply = PLANGATE_CANCEL_STARTED;
    assert_int_equal(plangate_disconnect(stage->connection, CLOSED), PLANGATE_REFUSED);
    assert_int_equal(plangate_query_close(query, CLOSED), PLANGATE_REFUSED);
    assert_int_equal(stage->cancels, 1);
    assert_int_equal(plangate_connection_activity(stage->connection), PLANGATE_ACTIVITY_CLOSING);
    plangate_query_complete(query, NULL);
    assert_record(query, "COMPLETED/WMS_CLIENT_DISAPPEARED");
    assert_int_equal(plangate_disconnect(stage->connection, CLOSED), PLANGATE_OK);
    assert_null(plangate_governor_next_connection(stage->governor, NULL));
}

static void a_refused_cancel_is_tried_again(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ALTER WMS EXEC_TIMEOUT 1;", NULL);
    plangate_query *query = stage_run(stage->connection, 0);
    stage->reply = PLANGATE_CANCEL_REFUSED;
    stage_wait(stage, 1);
    stage_wait(stage, SECONDS(9));
    assert_int_equal(stage->cancels, 1);
    stage_wait(stage, 60); /* A late tick makes one attempt. */
    assert_int_equal(stage->cancels, 2);
    assert_record(query, "EXECUTING/CANCEL_FAILED");
    stage->reply = PLANGATE_CANCEL_DONE;
    stage_wait(stage, SECONDS(10));
    assert_record(query, "COMPLETED/WMS_EXEC_TIMEOUT 8007");
    assert_int_equal(plangate_query_record(query)->cancel_attempts, 3);
}

static void a_cancel_in_progress_has_a_deadline(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "", NULL);
    plangate_query *query = stage_run(stage->connection, 0);
    stage->reply = PLANGATE_CANCEL_STARTED;
    plangate_query_cancel(query, NULL);
    assert_int_equal(plangate_governor_tick(stage->governor), NOON + 10 * PLANGATE_SECOND);
    assert_false(plangate_query_record(query)->cancel_failed);
    stage_wait(stage, SECONDS(10));
    assert_true(plangate_query_record(query)->cancel_failed);
    assert_int_equal(stage->cancels, 2);
}

static unsigned count_executing(struct stage *stage)
{
    unsigned count = 0;
    for (plangate_query *query = NULL;
         (query = plangate_connection_next_query(stage->connection, query));)
        count += plangate_query_record(query)->state == PLANGATE_EXECUTING;
    return count;
}

static void waiting_queries_are_launched_as_room_allows(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ALTER WMS MAX_CPU_BUSY 80;", NULL);
    stage->load.cpu_busy = 95;
    for (int i = 0; i < 200; i++)
        stage_run(stage->connection, 0);
    stage->load.cpu_busy = 79;
    stage_wait(stage, 0);
    stage_wait(stage, SECONDS(4));
    assert_record(stage_run(stage->connection, 0), "WAITING/WMS_MAX_CPU_BUSY");
    assert_int_equal(count_executing(stage), 1);
    stage_wait(stage, SECONDS(1));
    assert_int_equal(count_executing(stage), 2);
    stage->load.cpu_busy = 0;
    for (int sample = 0; sample < 3; sample++)
        stage_wait(stage, SECONDS(5));
    assert_int_equal(count_executing(stage), 201);
}

static void an_estimate_that_is_not_set_is_unknown(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ADD RULE COMP J (NUM_JOINS > 3, REJECT);", NULL);
    plangate_query *query = stage_run(stage->connection, 5);
    assert_record(query, "HOLDING/WMS_COMP_RULE");
    assert_true(plangate_query_record(query)->undecided);
    plangate_estimates given = {0};
    plangate_estimates_set(&given, PLANGATE_NUM_JOINS, 0, PLANGATE_EXACT);
    query = plangate_prepare(stage->connection, &(plangate_statement){.given = &given});
    plangate_query_execute(query);
    assert_record(query, "EXECUTING");
}

static void an_unrouted_client_gets_the_default_service(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ADD SERVICE A; ADD SERVICE B;", NULL);
    assert_string_equal(plangate_connection_route(stage->connection)->service->name,
                        "HP_DEFAULT_SERVICE");
    plangate_connection *connection;
    assert_int_equal(
        plangate_connect(stage->governor, &(plangate_client){.service = "C"}, &connection, NULL),
        PLANGATE_REFUSED);
}

static void a_passthru_statement_has_one_remote_segment(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "", NULL);
    plangate_connection_set_passthru(stage->connection, "EAST", PLANGATE_CANCELLABLE);
    plangate_query *query = stage_run(stage->connection, 0);
    assert_string_equal(plangate_activity_name(plangate_connection_activity(stage->connection)),
                        "federated request pending");
    assert_int_equal(plangate_query_interrupt(query, NULL), PLANGATE_OK);
    assert_int_equal(stage->segment_cancels, 1);
    plangate_connection_set_passthru(stage->connection, "WEST", PLANGATE_NOT_CANCELLABLE);
    query = stage_run(stage->connection, 0);
    assert_int_equal(plangate_query_interrupt(query, NULL), PLANGATE_REFUSED);
    plangate_connection_set_passthru(stage->connection, NULL, PLANGATE_NOT_REMOTE);
    assert_false(plangate_query_record(stage_run(stage->connection, 0))->remote_pending);
}

#define SUMS                                                                                   \
    "ADD SERVICE S; ADD RULE CONN C (APPL a, AGGREGATE (QUERY_TYPE (INSERT), WMS_INTERVAL 2, " \
    "REPOS_INTERVAL 5)); ALTER WMS CONN (C S);"

static plangate_query *start_cycle(struct stage *stage)
{
    stage_open(stage, SUMS, &(plangate_client){.attributes[PLANGATE_APPL] = "a"});
    return plangate_prepare(stage->connection, &(plangate_statement){.type = PLANGATE_INSERT});
}

static void running_totals_come_at_the_wms_interval(void **state)
{
    struct stage *stage = *state;
    plangate_query *query = start_cycle(stage);
    for (int minute = 0; minute < 5; minute++) {
        plangate_query_execute(query);
        plangate_query_complete(query, NULL);
        stage_wait(stage, 1);
    }
    assert_text(buffer_text(&stage->totals), "x2 x4 ");
    assert_text(buffer_text(&stage->log), "COMPLETED/NDCS_REPOS_INTERVAL_MULTI x5\n");
}

static void a_new_script_ends_a_cycle_and_routes_again(void **state)
{
    struct stage *stage = *state;
    plangate_query *query = start_cycle(stage);
    plangate_query_execute(query);
    plangate_query_complete(query, NULL);
    change_script(stage, "ADD SERVICE T; ADD RULE CONN D (APPL a); ALTER WMS CONN (D T);");
    assert_record(query, "COMPLETED/NDCS_CONN_RULE_CHANGED");
    plangate_query_execute(query);
    assert_string_equal(plangate_query_record(query)->route.service->name, "T");
    assert_false(plangate_query_record(query)->aggregated);
}

static void a_new_script_reaches_what_runs_and_what_is_prepared(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ADD RULE COMP BIG (EST_USED_ROWS > 10, WARN-LOW);", NULL);
    plangate_query *query = stage_run(stage->connection, 50);
    stage_wait(stage, 30);
    change_script(stage, "ADD RULE COMP BIG (EST_USED_ROWS > 10, WARN-LOW, REJECT);"
                         "ADD RULE EXEC LONG (ELAPSED_TIME > 20, WARN-HIGH, CANCEL);");
    assert_record(query, "EXECUTING low");
    assert_string_equal(plangate_query_record(query)->rulings[0].reason, "EST_USED_ROWS > 10");
    stage_wait(stage, 0);
    assert_record(query, "COMPLETED/WMS_EXEC_RULE high 8007");
    plangate_query_execute(query);
    assert_record(query, "REJECTED/WMS_COMP_RULE low");
}

static void rows_returned_are_checked_at_each_fetch(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ADD RULE EXEC MANY (ROWS_RETURNED > 100, WARN-HIGH, CANCEL);", NULL);
    plangate_query *query = stage_run(stage->connection, 0);
    assert_int_equal(plangate_query_fetch(query, 100), 100);
    assert_int_equal(plangate_query_fetch(query, 1), 0);
    assert_record(query, "COMPLETED/WMS_EXEC_RULE high 8007");
    assert_int_equal(plangate_query_record(query)->rows_fetched, 100);
}

static void a_lowered_row_limit_ends_the_fetching(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ALTER WMS MAX_ROWS_FETCHED 1000;", NULL);
    plangate_query *query = stage_run(stage->connection, 0);
    assert_int_equal(plangate_query_fetch(query, 100), 100);
    change_script(stage, "ALTER WMS MAX_ROWS_FETCHED 10;");
    assert_int_equal(plangate_query_fetch(query, 1), 0);
    assert_true(plangate_query_record(query)->rows_limited);
}

static void a_counter_that_is_left_zero_decides_nothing(void **state)
{
    struct stage *stage = *state;
    stage_open(stage, "ADD RULE EXEC IDLE (CPU_TIME < 1, WARN-HIGH, CANCEL);", NULL);
    plangate_query *zeroed = stage_run(stage->connection, 0);
    plangate_query *measured = stage_run(stage->connection, 0);
    plangate_query_update(zeroed, &(plangate_counters){.values[PLANGATE_USED_ROWS] = 5});
    plangate_counters counters = plangate_unknown_counters();
    counters.values[PLANGATE_CPU_TIME] = 0;
    plangate_query_update(measured, &counters);
    stage_wait(stage, 6);
    assert_int_equal(plangate_query_record(zeroed)->state, PLANGATE_EXECUTING);
    assert_true(plangate_query_record(zeroed)->undecided);
    assert_record(measured, "COMPLETED/WMS_EXEC_RULE high 8007");
}

static void a_silent_first_execution_hides_no_later_one(void **state)
{
    plangate_query *query = start_cycle(*state);
    plangate_counters counters = plangate_unknown_counters();
    counters.values[PLANGATE_USED_ROWS] = 7;
    plangate_query_execute(query);
    plangate_query_complete(query, NULL);
    plangate_query_execute(query);
    plangate_query_complete(query, &counters);
    const plangate_counters *total = &plangate_query_record(query)->counters;
    assert_int_equal(total->values[PLANGATE_USED_ROWS], 7);
    assert_int_equal(total->lower_bounds, 1U << PLANGATE_USED_ROWS);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_forced_query_lives_until_the_host_frees_it),
        TEST(a_disconnect_cancels_and_waits),
        TEST(a_refused_cancel_is_tried_again),
        TEST(a_cancel_in_progress_has_a_deadline),
        TEST(waiting_queries_are_launched_as_room_allows),
        TEST(an_estimate_that_is_not_set_is_unknown),
        TEST(an_unrouted_client_gets_the_default_service),
        TEST(a_passthru_statement_has_one_remote_segment),
        TEST(running_totals_come_at_the_wms_interval),
        TEST(a_new_script_ends_a_cycle_and_routes_again),
        TEST(a_new_script_reaches_what_runs_and_what_is_prepared),
        TEST(rows_returned_are_checked_at_each_fetch),
        TEST(a_lowered_row_limit_ends_the_fetching),
        TEST(a_counter_that_is_left_zero_decides_nothing),
        TEST(a_silent_first_execution_hides_no_later_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
