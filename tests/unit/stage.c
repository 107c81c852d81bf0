#include "stage.h"

static plangate_time now(void *stage)
{
    return ((struct stage *)stage)->now;
}

static plangate_load load(void *stage)
{
    return ((struct stage *)stage)->load;
}

static plangate_cancel_reply cancel(void *context, const plangate_cancellation *request)
{
    struct stage *stage = context;
    assert_true(request->query->in_progress);
    stage->cancels++;
    stage->segment_cancels += request->segment != NULL;
    return stage->reply;
}

static int may_suspend(void *stage, const plangate_record *record)
{
    (void)record;
    return ((struct stage *)stage)->suspend_refusal;
}

static void totals(void *stage, const plangate_record *record)
{
    buffer_printf(&((struct stage *)stage)->totals, "x%llu ",
                  (unsigned long long)record->executions);
}

static void add_state(struct buffer *out, const plangate_record *record)
{
    buffer_add(out, plangate_state_name(record->state));
    if (record->substate)
        buffer_printf(out, "/%s", plangate_substate_name(record->substate));
}

static void changed(void *context, const plangate_record *record)
{
    struct stage *stage = context;
    if (record->state == PLANGATE_EXECUTING)
        stage->load.cpu_busy += stage->cpu_per_launch;
    if (record->is_final && stage->log.size < 4096) {
        add_state(&stage->log, record);
        buffer_printf(&stage->log, " x%llu\n", (unsigned long long)record->executions);
    }
    if (stage->watch)
        stage->watch(stage, record);
}

void stage_open(struct stage *stage, const char *script, const plangate_client *client)
{
    *stage = (struct stage){.rules = rules_of(script), .now = NOON};
    plangate_host host = {.context = stage,
                          .now = now,
                          .cancel = cancel,
                          .load = load,
                          .changed = changed,
                          .totals = totals,
                          .may_suspend = may_suspend};
    stage->governor = plangate_governor_new(stage->rules, &host);
    assert_int_equal(plangate_connect(stage->governor, client, &stage->connection, NULL),
                     PLANGATE_OK);
}

void stage_close(struct stage *stage)
{
    plangate_governor_free(stage->governor);
    plangate_rules_free(stage->rules);
    buffer_free(&stage->log);
    buffer_free(&stage->totals);
}

void stage_wait(struct stage *stage, double minutes)
{
    stage->now += llround(minutes * PLANGATE_MINUTE);
    assert_true(plangate_governor_tick(stage->governor) > stage->now);
}

plangate_query *stage_run(plangate_connection *connection, double used_rows)
{
    plangate_estimates estimates = {0};
    plangate_estimates_set(&estimates, PLANGATE_EST_USED_ROWS, used_rows, PLANGATE_EXACT);
    plangate_query *query =
        plangate_prepare(connection, &(plangate_statement){.given = &estimates});
    assert_int_equal(plangate_query_execute(query), PLANGATE_OK);
    return query;
}

void assert_record(const plangate_query *query, const char *expected)
{
    const plangate_record *record = plangate_query_record(query);
    struct buffer said = {0};
    add_state(&said, record);
    if (record->warning)
        buffer_printf(&said, " %s", plangate_level_name(record->warning));
    if (record->error)
        buffer_printf(&said, " %d", record->error);
    assert_text(buffer_text(&said), expected);
    buffer_free(&said);
}
