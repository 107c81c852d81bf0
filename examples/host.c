/* The least that a host of the governor does, on a clock that jumps to whatever is due next.
 *
 *     cc host.c -o host $(pkg-config --cflags --libs plangate) */
#include <plangate.h>

#include <stdio.h>

static const char script[] = "ADD RULE COMP TOO_BIG (EST_USED_ROWS > 1000000, REJECT);"
                             "ADD RULE EXEC TOO_LONG (ELAPSED_TIME > 5, CANCEL);";

static plangate_time now(void *clock)
{
    return *(plangate_time *)clock;
}

static plangate_cancel_reply cancel(void *clock, const plangate_cancellation *request)
{
    printf("minute %d: stopping %s\n", (int)(now(clock) / PLANGATE_MINUTE),
           (const char *)request->query->user);
    return PLANGATE_CANCEL_DONE;
}

static void changed(void *clock, const plangate_record *query)
{
    printf("minute %d: %s is %s\n", (int)(now(clock) / PLANGATE_MINUTE), (const char *)query->user,
           plangate_state_name(query->state));
}

static bool submit(plangate_connection *connection, void *name, double rows)
{
    plangate_estimates estimates = {0};
    plangate_estimates_set(&estimates, PLANGATE_EST_USED_ROWS, rows, PLANGATE_EXACT);
    plangate_statement statement = {.user = name, .given = &estimates};
    plangate_query *query = plangate_prepare(connection, &statement);
    return query && plangate_query_execute(query) == PLANGATE_OK;
}

int main(void)
{
    plangate_rules *rules;
    if (plangate_rules_parse(script, sizeof script - 1, NULL, &rules, NULL) != PLANGATE_OK)
        return 2;
    plangate_time clock = 0;
    plangate_host host = {.context = &clock, .now = now, .cancel = cancel, .changed = changed};
    plangate_governor *governor = plangate_governor_new(rules, &host);
    plangate_connection *connection;
    bool works = governor && plangate_connect(governor, NULL, &connection, NULL) == PLANGATE_OK &&
                 submit(connection, "report", 5000) && submit(connection, "export", 9000000);
    while (works && clock != PLANGATE_NEVER)
        clock = plangate_governor_tick(governor);
    plangate_governor_free(governor);
    plangate_rules_free(rules);
    return works ? 0 : 2;
}
