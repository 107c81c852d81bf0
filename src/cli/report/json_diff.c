/* A diff as JSON. */
#include "cli/report/diff_status.h"
#include "cli/report/json_model.h"

static json_t *json_side(struct page *page, const struct entry *entry, uint64_t shape)
{
    if (!entry->plan)
        return json_null();
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    json_t *watched = json_object();
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++) {
        plangate_operand operand = plangate_watched_operand(i);
        JSON_ADD(watched, {plangate_operand_describe(operand)->name,
                           json_measure(entry->plan, operand, summary->estimates[operand])});
    }
    for (plangate_operand operand = PLANGATE_ACTUAL_TIME; operand <= PLANGATE_EXECUTIONS; operand++)
        JSON_ADD(watched, {plangate_operand_describe(operand)->name,
                           json_measure(entry->plan, operand, summary->estimates[operand])});
    return JSON_ADD(json_heading(page, entry), {"shape", json_key(shape)}, {"estimates", watched});
}

json_t *json_pair(struct page *page, const struct pair *pair)
{
    json_t *changes = json_array();
    for (uint32_t i = 0; i < pair->diff->change_count; i++) {
        const plangate_change *change = &pair->diff->changes[i];
        const plangate_operand_info *operand = plangate_operand_describe(change->operand);
        json_push(changes,
                  JSON_OBJECT({"kind", json_cstring(plangate_change_kind_name(change->kind))},
                              {"cause", json_cstring(change->cause)},
                              {"message", json_cstring(change->message)},
                              {"old_operator", json_operator_id(pair->before.plan, change->before)},
                              {"new_operator", json_operator_id(pair->after.plan, change->after)},
                              {"operand", operand ? json_cstring(operand->name) : NULL}));
    }
    return JSON_ADD(json_keyed_diff(page, pair->key, pair->diff, pair->after.plan),
                    {"fails", json_boolean(pair->fails)},
                    {"old", json_side(page, &pair->before, pair->before_shape)},
                    {"new", json_side(page, &pair->after, pair->after_shape)},
                    {"changes", changes});
}

json_t *json_causes(const struct causes *causes)
{
    json_t *list = json_array();
    for (const struct cause *cause = causes->first; cause; cause = cause->hh.next)
        json_push(list, JSON_OBJECT({"cause", json_cstring(cause->words)},
                                    {"plans", json_count(cause->plans)},
                                    {"regressed", json_count(cause->regressed)}));
    return list;
}
