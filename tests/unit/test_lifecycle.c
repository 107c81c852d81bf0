/* A seeded property: no sequence of events reaches a state that WMS does not have, or loses a
 * query. Under AddressSanitizer it also shows that nothing is freed before the host says so. */
#include "stage.h"

#define SCRIPT                                                                                  \
    "ALTER WMS RULE_INTERVAL_QUERY_EXEC_TIME 1, MAX_CPU_BUSY 60;"                               \
    "ADD SERVICE A PRIORITY HIGH, EXEC_TIMEOUT 4, WAIT_TIMEOUT 3, HOLD_TIMEOUT 5, "             \
    "MAX_ROWS_FETCHED 9, ACTIVE 00:30 TO 23:00; ADD SERVICE B;"                                 \
    "ADD RULE CONN PLAIN (APPL a); ADD RULE CONN SUMS (APPL b, AGGREGATE (QUERY_TYPE (INSERT, " \
    "SELECT))); ALTER WMS CONN (PLAIN A, SUMS B);"                                              \
    "ADD RULE COMP R (EST_USED_ROWS > 90, REJECT); ADD RULE COMP H (EST_USED_ROWS > 60, "       \
    "WARN-MEDIUM, HOLD); ALTER SERVICE A COMP (R, H);"                                          \
    "ADD RULE EXEC W (USED_ROWS > 20); ADD RULE EXEC X (USED_ROWS > 80, WARN-HIGH, CANCEL); "   \
    "ALTER SERVICE A EXEC (W, X); ALTER SERVICE B EXEC (W, X);"

/* From the Guide's list of states. */
static const char *const substates[] = {
    [PLANGATE_WAITING] = " WMS_MAX_CPU_BUSY WMS_MAX_MEM_USAGE WMS_QUERY_RELEASED_BY_ADMIN ",
    [PLANGATE_EXECUTING] = " none WMS_QUERY_RELEASED_BY_ADMIN CANCEL_IN_PROGRESS CANCEL_FAILED ",
    [PLANGATE_HOLDING] = " WMS_COMP_RULE WMS_ADMIN ",
    [PLANGATE_SUSPENDED] = " WMS_ADMIN WMS_QUERY_CANCELED_BY_ADMIN WMS_QUERY_CANCELED_BY_TIMEOUT ",
    [PLANGATE_REJECTED] =
        " WMS_COMP_RULE WMS_ADMIN WMS_ON_HOLD WMS_SERVICE_ON_HOLD WMS_SERVICE_NOT_ACTIVE "
        "WMS_WAIT_TIMEOUT WMS_HOLD_TIMEOUT WMS_CLIENT_DISAPPEARED ",
    [PLANGATE_COMPLETED] =
        " none WMS_EXEC_TIMEOUT WMS_QUERY_CANCELLED WMS_EXEC_RULE CLIENT_QUERY_CANCELLED "
        "WMS_CLIENT_DISAPPEARED NDCS_REPOS_INTERVAL_SINGLE "
        "NDCS_REPOS_INTERVAL_MULTI NDCS_REPOS_INTERVAL_PARTIAL NDCS_EXEC_INTERVAL_SINGLE "
        "NDCS_QUERY_CANCELED NDCS_CONNECTION_CLOSED NDCS_DIALOGUE_TERMINATED "
        "NDCS_DIALOGUE_BREAK NDCS_CONN_RULE_CHANGED ",
};

/* The states that each may be followed by, by their initials; R is rejected and C completed. */
static const char *const successors[] = {
    [PLANGATE_PREPARED] = "WEHR", [PLANGATE_WAITING] = "EHR",   [PLANGATE_EXECUTING] = "ESC",
    [PLANGATE_HOLDING] = "WR",    [PLANGATE_SUSPENDED] = "ESC",
};

struct slot {
    plangate_query *query;
    plangate_connection **connection;
    plangate_state state;
    plangate_level warning;
};

static struct slot slots[8];
static plangate_connection *connections[2];
static uint64_t deferred_ends; /* Closes and disconnects that had to wait. */
static uint64_t requests;
static uint64_t accounted_for;
static unsigned char seen[PLANGATE_COMPLETED + 1][PLANGATE_SUBSTATE_COUNT];

static void watch(struct stage *stage, const plangate_record *record)
{
    (void)stage;
    struct slot *slot = record->user;
    char word[64];
    (void)snprintf(word, sizeof word, " %s ",
                   record->substate ? plangate_substate_name(record->substate) : "none");
    assert_mentions(substates[record->state], word);
    assert_non_null(strchr(successors[slot->state], plangate_state_name(record->state)[0]));
    assert_true(record->warning >= slot->warning);
    assert_int_equal(record->state == PLANGATE_REJECTED, record->is_final && !record->executions);
    assert_true(!record->error || (record->is_final && record->executions));
    assert_true(record->waited >= 0 && record->held >= 0 && record->executed >= 0 &&
                record->suspended >= 0);
    seen[record->state][record->substate] = 1;
    accounted_for += record->is_final ? record->executions + !record->executions : 0;
    bool goes_on = !record->is_final || record->substate == PLANGATE_NDCS_REPOS_INTERVAL_PARTIAL;
    slot->state =
        record->is_final ? (goes_on ? PLANGATE_EXECUTING : PLANGATE_PREPARED) : record->state;
    slot->warning = record->is_final ? PLANGATE_WARN_NONE : record->warning;
}

static unsigned roll(unsigned sides)
{
    static uint64_t state = 2027;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)(state >> 33) % sides;
}

static void prepare(struct slot *slot)
{
    plangate_estimates estimates = {0};
    plangate_estimates_set(&estimates, PLANGATE_EST_USED_ROWS, roll(100), roll(4));
    plangate_statement statement = {
        .user = slot, .type = roll(5), .unique = !roll(4), .given = &estimates};
    slot->query = plangate_prepare(*slot->connection, &statement);
    slot->state = PLANGATE_PREPARED;
    slot->warning = PLANGATE_WARN_NONE;
}

static void open_connection(struct stage *stage, plangate_connection **connection)
{
    plangate_client client = {.attributes[PLANGATE_APPL] = connection == connections ? "a" : "b"};
    assert_int_equal(plangate_connect(stage->governor, &client, connection, NULL), PLANGATE_OK);
    for (struct slot *slot = slots; slot < slots + COUNT_OF(slots); slot++)
        if (slot->connection == connection)
            prepare(slot);
}

static void change_script(struct stage *stage)
{
    plangate_rules *rules = rules_of(roll(4) ? SCRIPT : SCRIPT "DELETE SERVICE A;");
    assert_int_equal(plangate_governor_set_rules(stage->governor, rules), PLANGATE_OK);
    plangate_rules_free(stage->rules);
    stage->rules = rules;
}

/* These are rarer, so that queries also live long enough to time out. */
static void disrupt(struct stage *stage, plangate_connection **connection)
{
    plangate_activity activity = plangate_connection_activity(*connection);
    switch (roll(16)) {
    case 0:
        plangate_force(*connection, NULL);
        break;
    case 1:
        change_script(stage);
        break;
    case 2:
        plangate_connection_set_passthru(*connection, roll(3) ? NULL : "EAST", roll(4));
        break;
    default:
        if (activity != PLANGATE_ACTIVITY_CLOSING && roll(13))
            break;
        if (plangate_disconnect(*connection, PLANGATE_NDCS_DIALOGUE_TERMINATED) == PLANGATE_OK)
            open_connection(stage, connection);
        else
            deferred_ends++;
    }
}

static void act(struct stage *stage, struct slot *slot)
{
    plangate_connection *connection = *slot->connection;
    plangate_counters counters = {.values = {roll(100)}};
    switch (roll(18)) {
    case 0:
        plangate_query_hold(slot->query, NULL);
        break;
    case 1:
        plangate_query_release(slot->query, NULL);
        break;
    case 2:
        stage->reply = roll(3);
        plangate_query_cancel(slot->query, NULL);
        break;
    case 3:
        plangate_query_update(slot->query, &counters);
        break;
    case 4:
    case 5:
        plangate_query_complete(slot->query, &counters);
        break;
    case 6:
        plangate_query_fetch(slot->query, roll(9));
        break;
    case 7:
        if (plangate_query_close(slot->query, PLANGATE_NDCS_CONNECTION_CLOSED) == PLANGATE_OK)
            prepare(slot);
        else
            deferred_ends++;
        break;
    case 8:
        stage->load = (plangate_load){roll(100), roll(100)};
        break;
    case 9:
        plangate_governor_set_state(stage->governor,
                                    roll(2) ? plangate_connection_route(connection)->service : NULL,
                                    roll(20) ? PLANGATE_SERVICE_ACTIVE : 1 + roll(3), roll(2));
        break;
    case 10:
        stage_wait(stage, roll(40) / 60.0);
        break;
    case 11:
        stage->now += roll(30) * PLANGATE_SECOND; /* A host that ticks late. */
        break;
    case 12:
        if (!roll(3))
            disrupt(stage, slot->connection);
        break;
    case 13:
        plangate_query_set_remote_pending(slot->query, roll(2));
        break;
    default:
        requests += plangate_query_execute(slot->query) == PLANGATE_OK;
    }
}

static void no_state_is_forbidden_and_no_query_lost(void **state)
{
    (void)state;
    struct stage stage;
    stage_open(&stage, SCRIPT, NULL);
    stage.watch = watch;
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        slots[i].connection = &connections[i % 2];
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        open_connection(&stage, &connections[i]);
    for (int step = 0; step < 500000; step++)
        act(&stage, &slots[roll(COUNT_OF(slots))]);
    stage.reply = PLANGATE_CANCEL_DONE;
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        plangate_query_complete(slots[i].query, NULL);
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        assert_int_equal(plangate_disconnect(connections[i], PLANGATE_NDCS_DIALOGUE_TERMINATED),
                         PLANGATE_OK);
    assert_true(deferred_ends > 100);
    assert_int_equal(accounted_for, requests);
    assert_int_equal(plangate_governor_tick(stage.governor), PLANGATE_NEVER);
    /* The walk is wide enough to mean something. */
    assert_true(text_count((plangate_text){(const char *)seen, sizeof seen}, 1) >= 30);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_state_is_forbidden_and_no_query_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
