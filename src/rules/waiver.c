/* The WAIVE command. */
#include "base/calendar.h"
#include "rules/script.h"
#include "rules/waiver_index.h"

bool waiver_add(struct script *script, plangate_text name, plangate_text glob, plangate_text date,
                plangate_text comment)
{
    plangate_rules *rules = script->run->rules;
    struct rule *rule = rule_named(script, name);
    if (!rule)
        return false;
    if (rule->view.type != PLANGATE_RULE_COMP)
        return script_fail(script, name, "only a COMP rule can be waived");
    if (!date.size)
        return script_fail(script, name,
                           "a waiver must say when it ends\nadd UNTIL and its last day, such as "
                           "2027-06-30, after the pattern");
    int64_t last_day;
    if (!timestamp_take(&(plangate_text){date.data, date.size}, &last_day))
        return script_fail(script, date,
                           "there is no such day\nwrite the year, the month and the day");
    if (!text_trim(text_unquote(comment)).size)
        return script_fail(
            script, comment.size ? comment : name,
            "a waiver must say why it is given\nput COMMENT \"the reason\" after the date");
    plangate_waiver *waiver = ARENA_ARRAY(&rules->arena, plangate_waiver, 1);
    const plangate_waiver **slot = LIST_ADD(&rules->arena, rules->waivers);
    if (!waiver || !slot)
        return script_no_memory(script->run);
    *waiver = (plangate_waiver){.rule = &rule->view,
                                .glob = script_string(script, glob, LONGEST_GLOB, "this pattern"),
                                .until = script_keep(script, date),
                                .expires = last_day + DAY,
                                .comment = script_comment(script, comment),
                                .file = script->path,
                                .line = script_line(script, name)};
    *slot = waiver;
    return script->run->status == PLANGATE_OK;
}

bool waivers_publish(plangate_rules *rules)
{
    const plangate_waiver **kept = rules->waivers.items;
    rules->view.waivers = kept;
    for (uint32_t i = 0; i < rules->waivers.count; i++) {
        plangate_waiver *waiver = (plangate_waiver *)rules->waivers.items[i];
        struct rule *rule = (struct rule *)waiver->rule;
        if (rule->is_deleted)
            continue;
        waiver->position = rules->view.waiver_count++;
        kept[waiver->position] = waiver;
        if (!waiver_index_add(&rule->waivers, waiver, &rules->arena))
            return false;
    }
    return true;
}
