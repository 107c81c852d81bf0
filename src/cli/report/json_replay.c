/* A replay as JSON. */
#include "base/calendar.h"
#include "cli/report/json_model.h"
#include "cli/report/outcome.h"

static json_t *json_time(plangate_time time)
{
    struct buffer text = {0};
    if (time != PLANGATE_NEVER)
        add_timestamp(&text, time, 'T');
    return json_take(&text);
}

static json_t *json_seconds(plangate_time time)
{
    return json_figure((double)time / PLANGATE_SECOND);
}

static json_t *json_counters(plangate_counters counters)
{
    json_t *object = json_object();
    json_t *bounds = NULL;
    for (plangate_counter i = 0; i < PLANGATE_COUNTER_COUNT; i++) {
        JSON_ADD(object, {counter_fields[i], json_figure(counters.values[i])});
        if (counters.lower_bounds & 1U << i && counters.values[i] >= 0)
            json_push(bounds = bounds ? bounds : json_array(), json_cstring(counter_fields[i]));
    }
    return JSON_ADD(object, {"lower_bounds", bounds});
}

static json_t *json_ruling(const plangate_record *record, const plangate_ruling *ruling)
{
    const plangate_rule *rule = ruling->rule;
    json_t *object = JSON_OBJECT({"name", json_cstring(rule->name)},
                                 {"type", json_cstring(plangate_rule_type_name(rule->type))},
                                 {"result", json_cstring(plangate_result_name(ruling->result))});
    if (!ruling->reason)
        return object;
    return JSON_ADD(
        object, {"too_early", json_boolean(ruling->too_early)},
        {"reason", json_cstring(ruling->reason)}, {"time", json_time(ruling->time)},
        {"after_seconds", json_seconds(ruling->time - record->requested_at)},
        {"counters", rule->type == PLANGATE_RULE_EXEC ? json_counters(ruling->counters) : NULL});
}

static void push_phase(json_t *phases, struct phase phase)
{
    static const char *const names[] = {"prepared",  "waiting",  "executing", "holding",
                                        "suspended", "rejected", "completed"};
    if (phase.time != PLANGATE_NEVER)
        json_push(phases,
                  JSON_OBJECT({"state", json_cstring(phase.is_cancelling ? "cancelling"
                                                                         : names[phase.state])},
                              {"time", json_time(phase.time)}));
}

json_t *json_phases(const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    json_t *phases = json_array();
    for (size_t i = 0; i < outcome->phase_count; i++)
        push_phase(phases, outcome->phases[i]);
    if (outcome->phase_count || !record->state)
        return phases;
    if (record->held || record->waited)
        push_phase(phases,
                   (struct phase){record->requested_at,
                                  record->held ? PLANGATE_HOLDING : PLANGATE_WAITING, false});
    push_phase(phases, (struct phase){record->started_at, PLANGATE_EXECUTING, false});
    push_phase(phases, (struct phase){record->ended_at, record->state, false});
    return phases;
}

json_t *json_outcome(struct page *page, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    plangate_counters counters = record->counters;
    counters.values[PLANGATE_ROWS_RETURNED] = (double)record->rows_fetched;
    json_t *rules = json_array();
    for (uint32_t i = 0; i < record->ruling_count; i++)
        json_push(rules, json_ruling(record, &record->rulings[i]));
    return JSON_OBJECT(
        {"id", json_any_text(outcome->id)}, {"file", json_cstring(outcome->file)},
        {"line", json_count(outcome->line)},
        {"statement", json_sql(page, NULL, outcome->statement)},
        {"service", json_cstring(record->route.service->name)},
        {"connection_rule", json_cstring(record->route.rule ? record->route.rule->name : NULL)},
        {"managed", json_boolean(record->managed)},
        {"aggregated", json_boolean(record->aggregated)},
        {"executions", json_count(record->executions)},
        {"state", json_cstring(plangate_state_name(record->state))},
        {"substate", json_cstring(plangate_substate_name(record->substate))},
        {"warning", json_cstring(plangate_level_name(record->warning))},
        {"error", record->error ? json_figure(record->error) : json_null()},
        {"fails", json_boolean(outcome->fails)}, {"undecided", json_boolean(record->undecided)},
        {"was_held", json_boolean(record->was_held)},
        {"cancel_failed", json_boolean(record->cancel_failed)},
        {"cancel_uncertain", json_boolean(record->cancel_uncertain)},
        {"passthru", json_boolean(record->passthru)},
        {"remote_pending", json_boolean(record->remote_pending)},
        {"segments_cancelled", json_count(outcome->segments_cancelled)},
        {"connections_closed", json_boolean(record->forced)},
        {"rows_limited", json_boolean(record->rows_limited)},
        {"requested", json_time(record->state ? record->requested_at : PLANGATE_NEVER)},
        {"started", json_time(record->started_at)}, {"ended", json_time(record->ended_at)},
        {"seconds",
         JSON_OBJECT({"held", json_seconds(record->held)}, {"waited", json_seconds(record->waited)},
                     {"executed", json_seconds(record->executed)},
                     {"suspended", json_seconds(record->suspended)})},
        {"counters", json_counters(counters)}, {"phases", json_phases(outcome)},
        {"interpolated", json_boolean(outcome->grew_evenly)},
        {"stuck_behind", outcome->never_asked ? json_count(outcome->never_asked) : NULL},
        {"rules", rules});
}

static json_t *json_tallies(const char *name, const char *const *names, const uint64_t *counts,
                            size_t count)
{
    json_t *object = JSON_OBJECT({"name", json_cstring(name)});
    for (size_t i = 0; i < count; i++)
        JSON_ADD(object, {names[i], json_count(counts[i])});
    return object;
}

json_t *json_replay_totals(const struct replay_totals *replayed)
{
    const plangate_script *script = replayed->script;
    json_t *summary = json_object();
    for (enum service_tally tally = 0; tally < TALLY_COUNT; tally++)
        JSON_ADD(summary, {service_tally_names[tally], json_count(replay_total(replayed, tally))});
    json_t *services = json_array();
    for (uint32_t i = 0; i < script->service_count; i++)
        if (replayed->services[i][TALLY_QUERIES])
            json_push(services, json_tallies(script->services[i]->name, service_tally_names,
                                             replayed->services[i], TALLY_COUNT));
    json_t *rules = json_array();
    for (uint32_t i = 0; i < script->rules.count; i++)
        json_push(rules, json_tallies(script->rules.items[i]->name, rule_tally_names,
                                      replayed->rules[i], RULE_TALLY_COUNT));
    return JSON_ADD(summary, {"services", services}, {"rules", rules},
                    {"records_saved",
                     json_count(replayed->aggregated_executions - replayed->aggregated_records)},
                    {"running_totals", json_count(replayed->totals_sent)},
                    {"note", replayed->grew_evenly ? json_cstring(even_growth_note) : NULL});
}
