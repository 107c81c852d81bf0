/* From a request to execute, through the compilation rules and the queues, to a launch. */
#include "governor/governor.h"
#include "rules/judge.h"

#include <math.h>

static void follow_route(plangate_query *query)
{
    const plangate_route *route = &query->connection->route;
    plangate_record *record = &query->record;
    query->aggregation = route->rule ? route->rule->aggregation : (plangate_aggregation){0};
    query->queue = &query->governor->queues[route->service->position];
    query->is_stale = false;
    query->next_check = 0;
    unsigned types = query->aggregation.query_types;
    record->route = *route;
    record->managed = query->type != PLANGATE_OTHER_STATEMENT && (!query->unique || types);
    record->aggregated =
        (types & 1U << query->type) && (query->type != PLANGATE_SELECT || query->unique);
}

void admission_judge(plangate_query *query)
{
    const plangate_connection *connection = query->connection;
    const plangate_case *subject = &query->subject;
    follow_route(query);
    const plangate_rule_list *rules = &connection->route.service->compilation;
    bool skips = !query->record.managed || query->aggregation.query_types;
    plangate_verdict verdict;
    query->outcome = PLANGATE_ADMIT;
    query->compile_warning = PLANGATE_WARN_NONE;
    query->compile_rule = NULL;
    /* The default service of a running system needs no rules: it is where the rest goes. */
    if (!skips && rules->count) {
        plangate_judge(&connection->route, subject, &verdict);
        query->outcome = verdict.outcome;
        query->compile_warning = verdict.warning;
        query->compile_rule = verdict.stopped_by;
    }
    for (uint32_t i = 0; i < rules->count; i++) {
        plangate_ruling *ruling = &query->rulings[i];
        *ruling = (plangate_ruling){.rule = rules->items[i],
                                    .result = skips ? PLANGATE_RESULT_SKIPPED : verdict.results[i],
                                    .time = query->governor->now,
                                    .counters = plangate_unknown_counters()};
        if (ruling->result == PLANGATE_RESULT_TRUE)
            ruling->reason = case_reason(ruling->rule, subject);
    }
}

static bool is_in_window(const plangate_service *service, plangate_time now)
{
    plangate_time minute = now / PLANGATE_MINUTE % (INT64_C(24) * 60);
    return minute >= service->active_from && minute <= service->active_to;
}

static plangate_substate reason_to_refuse(const plangate_query *query)
{
    const plangate_governor *governor = query->governor;
    if (governor->state != PLANGATE_SERVICE_ACTIVE)
        return PLANGATE_WMS_ON_HOLD;
    if (governor->executing + governor->waiting >= governor->host.max_queries)
        return PLANGATE_WMS_MAXIMUM_QUERIES_REACHED;
    if (query->queue->state != PLANGATE_SERVICE_ACTIVE)
        return PLANGATE_WMS_SERVICE_ON_HOLD;
    return is_in_window(query->queue->service, governor->now) ? PLANGATE_NO_SUBSTATE
                                                              : PLANGATE_WMS_SERVICE_NOT_ACTIVE;
}

static plangate_load read_load(const plangate_governor *governor)
{
    return governor->host.load ? governor->host.load(governor->host.context)
                               : (plangate_load){0, 0};
}

static plangate_load expected_load(const plangate_governor *governor, plangate_load reading)
{
    plangate_load unseen = governor->waiting ? governor->unseen_load : (plangate_load){0, 0};
    return (plangate_load){reading.cpu_busy + unseen.cpu_busy,
                           reading.memory_used + unseen.memory_used};
}

static plangate_substate reason_to_wait(const plangate_service *service, plangate_load load)
{
    double max_cpu = (double)service->thresholds[PLANGATE_MAX_CPU_BUSY];
    double max_memory = (double)service->thresholds[PLANGATE_MAX_MEM_USAGE];
    if (max_cpu > 0 && load.cpu_busy > max_cpu)
        return PLANGATE_WMS_MAX_CPU_BUSY;
    return max_memory > 0 && load.memory_used > max_memory ? PLANGATE_WMS_MAX_MEM_USAGE
                                                           : PLANGATE_NO_SUBSTATE;
}

static void apply_verdict(plangate_query *query)
{
    plangate_record *record = &query->record;
    const plangate_governor *governor = query->governor;
    record->stopped_by = query->compile_rule;
    record->undecided = query->outcome == PLANGATE_UNDECIDED;
    record->warning =
        query->compile_warning > record->warning ? query->compile_warning : record->warning;
    for (uint32_t i = 0; i < query->queue->service->compilation.count; i++)
        query->rulings[i].time = governor->now;
    plangate_substate wait;
    if (query->outcome == PLANGATE_REJECT)
        query_end(query, PLANGATE_REJECTED, PLANGATE_WMS_COMP_RULE);
    else if (query->outcome == PLANGATE_HOLD ||
             (record->undecided && !governor->host.admit_undecided))
        query_announce(query, PLANGATE_HOLDING, PLANGATE_WMS_COMP_RULE);
    else if ((wait = reason_to_wait(query->queue->service,
                                    expected_load(governor, read_load(governor)))))
        query_announce(query, PLANGATE_WAITING, wait);
    else
        execution_start(query);
}

void admission_request(plangate_query *query)
{
    query_reset_record(query);
    query->record.in_progress = true;
    plangate_substate refusal = reason_to_refuse(query);
    if (!query->record.managed) {
        execution_start(query);
    } else if (refusal) {
        query->record.rulings = NULL; /* It never reached the rules. */
        query->record.ruling_count = 0;
        query_end(query, PLANGATE_REJECTED, refusal);
    } else {
        apply_verdict(query);
    }
}

static unsigned total_weight(const plangate_governor *governor)
{
    unsigned weight = 0;
    for (uint32_t i = 0; i < governor->script->service_count; i++)
        if (governor->queues[i].executing || governor->queues[i].waiting)
            weight += governor->queues[i].service->priority;
    return weight;
}

double plangate_governor_share(const plangate_governor *governor, const plangate_service *service)
{
    const struct service_queue *queue = &governor->queues[service->position];
    return queue->executing || queue->waiting ? (double)service->priority / total_weight(governor)
                                              : 0;
}

/* Among the services that are within their shares and their thresholds, the highest priority. */
static struct service_queue *next_to_launch(plangate_governor *governor, plangate_load load)
{
    uint64_t weight = total_weight(governor);
    struct service_queue *best = NULL;
    for (uint32_t i = 0; i < governor->script->service_count; i++) {
        struct service_queue *queue = &governor->queues[i];
        unsigned priority = queue->service->priority;
        if (queue->waiting && !reason_to_wait(queue->service, load) &&
            queue->executing * weight <= (uint64_t)priority * governor->executing &&
            (!best || priority > best->service->priority))
            best = queue;
    }
    return best;
}

/* A query is taken to need what those that execute need on average, and a percent at least. */
static double need_of_one(const plangate_governor *governor, double percent)
{
    return fmax(1, percent / fmax(1, governor->executing));
}

static void launch(plangate_query *query, plangate_load reading)
{
    plangate_governor *governor = query->governor;
    if (governor->host.load && !governor->unseen_until)
        governor->unseen_until =
            governor->now + governor->script->statistics_seconds * PLANGATE_SECOND;
    if (governor->host.load) {
        governor->unseen_load.cpu_busy += need_of_one(governor, reading.cpu_busy);
        governor->unseen_load.memory_used += need_of_one(governor, reading.memory_used);
    }
    execution_start(query);
}

void admission_launch_waiting(plangate_governor *governor)
{
    if (governor->unseen_until <= governor->now) {
        governor->unseen_until = 0;
        governor->unseen_load = (plangate_load){0, 0};
    }
    while (governor->waiting) {
        plangate_load reading = read_load(governor);
        struct service_queue *queue = next_to_launch(governor, expected_load(governor, reading));
        if (!queue)
            return;
        if (is_in_window(queue->service, governor->now))
            launch(queue->waiting, reading);
        else
            query_end(queue->waiting, PLANGATE_REJECTED, PLANGATE_WMS_SERVICE_NOT_ACTIVE);
    }
}
