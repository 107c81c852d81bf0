/* ADD, ALTER and DELETE RULE. */
#include "rules/keywords.h"
#include "rules/script.h"

/* NULL when memory runs out. */
static struct rule *enter_rule(plangate_rules *rules, const char *name, bool predefined)
{
    struct rule *rule = arena_copy(
        &rules->arena, &(struct rule){.view.name = name, .predefined = predefined}, sizeof *rule);
    if (!rule)
        return NULL;
    HASH_ADD_KEYPTR(hh, rules->rules, name, strlen(name), rule);
    rules->view.rules.count += rule->hh.tbl && !predefined;
    return rule->hh.tbl ? rule : NULL;
}

/* Scripts name them in ALTER WMS CONN. They are taken to match no ordinary client. */
bool rules_predefine(plangate_rules *rules)
{
    static const char *const names[] = {
        "HPS_TRANSPORTER1",   "HPS_MANAGEABILITY1", "HPS_MANAGEABILITY2",  "HPS_MANAGEABILITY3",
        "HPS_MANAGEABILITY4", "HPS_MANAGEABILITY5", "HPS_MANAGEABILITY6",  "HPS_MANAGEABILITY7",
        "HPS_MANAGEABILITY8", "HPS_MANAGEABILITY9", "HPS_MANAGEABILITY10", "HPS_MANAGEABILITY11"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!enter_rule(rules, names[i], true))
            return false;
    return true;
}

struct rule *rule_find(const plangate_rules *rules, const char *name)
{
    struct rule *rule;
    HASH_FIND_STR(rules->rules, name, rule);
    return rule;
}

struct rule *rule_named(struct script *script, plangate_text name)
{
    const char *folded = script_name(script, text_unquote(name));
    struct rule *rule = folded ? rule_find(script->run->rules, folded) : NULL;
    if (rule || !folded)
        return rule;
    struct nearest nearest = nearest_to(name);
    for (const struct rule *other = script->run->rules->rules; other; other = other->hh.next)
        nearest_offer(&nearest, other->view.name);
    if (nearest.word)
        script_fail(script, name, "there is no rule %s\ndid you mean %s?", folded, nearest.word);
    else
        script_fail(script, name, "there is no rule %s\nadd it with ADD RULE before this command",
                    folded);
    return NULL;
}

static bool refuse_reserved(struct script *script, plangate_text name)
{
    return !text_starts_nocase(text_unquote(name), "HPS_") ||
           script_fail(script, name,
                       "names that start with HPS_ are reserved for the system's rules");
}

bool rule_begin(struct script *script, bool replaces, plangate_rule_type type, plangate_text name)
{
    struct rule_draft *draft = &script->draft;
    *draft = (struct rule_draft){
        .view = {.name = script_name(script, text_unquote(name)),
                 .type = type,
                 .level = type == PLANGATE_RULE_CONN ? PLANGATE_WARN_NONE : PLANGATE_WARN_LOW,
                 .file = script->path,
                 .line = script_line(script, name)},
        .name = name,
        .replaces = replaces,
    };
    if (!draft->view.name || !refuse_reserved(script, name))
        return false;
    const plangate_rules *rules = script->run->rules;
    const struct rule *old =
        replaces ? rule_named(script, name) : rule_find(rules, draft->view.name);
    if (replaces)
        return old &&
               (old->view.type == type ||
                script_fail(script, name, "%s is a %s rule, and ALTER RULE cannot change that",
                            old->view.name, plangate_rule_type_name(old->view.type)));
    if (old)
        return script_fail(script, name,
                           "rule %s was already added at line %llu\nuse ALTER RULE to replace it",
                           old->view.name, (unsigned long long)old->view.line);
    return rules->view.rules.count < PLANGATE_MAX_RULES ||
           script_fail(script, name, "a script can have at most %d rules", PLANGATE_MAX_RULES);
}

bool rule_enter(struct script *script, enum rule_stage stage, plangate_text place)
{
    struct rule_draft *draft = &script->draft;
    if (stage < draft->stage && script->run->options.strict)
        return script_fail(
            script, place,
            "a real WMS wants the conditions first, then the level, then the action");
    draft->stage = stage;
    return true;
}

static bool enter_once(struct script *script, enum rule_stage stage, plangate_text place,
                       bool *seen, const char *what)
{
    if (*seen)
        return script_fail(script, place, "a rule can have only one %s", what);
    *seen = true;
    return rule_enter(script, stage, place);
}

static bool refuse_in_type(struct script *script, plangate_text word, const char *hint)
{
    return script_fail(script, word, "%.*s is not allowed in %s rules\n%s", TEXT_ARGS(word),
                       plangate_rule_type_name(script->draft.view.type), hint);
}

bool rule_logic(struct script *script, struct word logic)
{
    struct rule_draft *draft = &script->draft;
    if (draft->view.type == PLANGATE_RULE_CONN)
        return refuse_in_type(script, logic.text,
                              "all the conditions of a connection rule must match");
    if (draft->stage != STAGE_LOGIC)
        return script_fail(script, logic.text,
                           "AND or OR stands once, before the conditions\n"
                           "write (%.*s, first condition, second condition, ...)",
                           TEXT_ARGS(logic.text));
    draft->view.any = logic.value;
    draft->stage = STAGE_CONDITIONS;
    return true;
}

bool rule_level(struct script *script, struct word level)
{
    struct rule_draft *draft = &script->draft;
    draft->view.level = (plangate_level)level.value;
    if (draft->view.type == PLANGATE_RULE_CONN && draft->view.level > PLANGATE_WARN_LOW)
        return refuse_in_type(script, level.text, "use WARN-LOW or NO-WARN");
    return enter_once(script, STAGE_LEVEL, level.text, &draft->has_level, "warning level");
}

bool rule_action(struct script *script, struct word action, plangate_text sql)
{
    static const struct {
        unsigned actions;
        const char *hint;
    } allowed[] = {
        [PLANGATE_RULE_CONN] = {1U << PLANGATE_ACTION_SQL,
                                "their actions are SQL_CMD and AGGREGATE"},
        [PLANGATE_RULE_COMP] = {1U << PLANGATE_ACTION_SQL | 1U << PLANGATE_ACTION_HOLD |
                                    1U << PLANGATE_ACTION_REJECT,
                                "their actions are REJECT, HOLD and SQL_CMD"},
        [PLANGATE_RULE_EXEC] = {1U << PLANGATE_ACTION_CANCEL, "their only action is CANCEL"},
    };
    plangate_rule *rule = &script->draft.view;
    rule->action = (plangate_action)action.value;
    if (rule->action != PLANGATE_ACTION_NONE && !(allowed[rule->type].actions & 1U << rule->action))
        return refuse_in_type(script, action.text, allowed[rule->type].hint);
    if (sql.size && !(rule->sql = script_sql(script, sql)))
        return false;
    return enter_once(script, STAGE_ACTION, action.text, &script->draft.has_action, "action");
}

static unsigned *minutes_of(plangate_aggregation *aggregation, enum cycle_interval interval)
{
    unsigned *fields[] = {[CYCLE_WMS] = &aggregation->wms_minutes,
                          [CYCLE_REPOSITORY] = &aggregation->repository_minutes,
                          [CYCLE_EXECUTION] = &aggregation->execution_minutes};
    return fields[interval];
}

bool rule_aggregate(struct script *script, plangate_text place, bool is_on)
{
    struct rule_draft *draft = &script->draft;
    plangate_aggregation *aggregation = &draft->view.aggregation;
    if (draft->view.type != PLANGATE_RULE_CONN)
        return refuse_in_type(script, place, "aggregation is set by a connection rule");
    if (is_on && !aggregation->query_types)
        return script_fail(script, place,
                           "AGGREGATE names no statements\nadd QUERY_TYPE (INSERT, ...)");
    for (enum cycle_interval i = 0; is_on && i < CYCLE_INTERVAL_COUNT; i++)
        if (!*minutes_of(aggregation, i))
            *minutes_of(aggregation, i) = 1;
    return enter_once(script, STAGE_AGGREGATION, place, &draft->has_aggregation, "AGGREGATE");
}

bool rule_aggregate_interval(struct script *script, struct word interval, struct word minutes)
{
    const uint64_t longest = 5;
    *minutes_of(&script->draft.view.aggregation, (enum cycle_interval)interval.value) =
        (unsigned)minutes.value;
    return script_in_range(script, minutes, interval.text, 1, longest);
}

bool rule_end(struct script *script, plangate_text comment)
{
    struct rule_draft *draft = &script->draft;
    plangate_rule *view = &draft->view;
    plangate_rules *rules = script->run->rules;
    if (!view->condition_count)
        return script_fail(script, draft->name, "rule %s has no condition", view->name);
    if (view->type != PLANGATE_RULE_CONN && !view->level && !view->action)
        return script_fail(script, draft->name,
                           "rule %s has NO-WARN and no action, so it would do nothing\n"
                           "give it a warning level or an action",
                           view->name);
    if (comment.size && !(view->comment = script_comment(script, comment)))
        return false;
    plangate_condition *conditions =
        ARENA_ARRAY(&rules->arena, plangate_condition, view->condition_count);
    struct interval *intervals = ARENA_ARRAY(&rules->arena, struct interval, view->condition_count);
    /* An altered rule is replaced in place, so that its associations survive. */
    struct rule *rule = rule_find(rules, view->name);
    if (!conditions || !intervals || (!rule && !(rule = enter_rule(rules, view->name, false))))
        return script_no_memory(script->run);
    for (uint32_t i = 0; i < view->condition_count; i++) {
        conditions[i] = draft->conditions[i];
        intervals[i] = interval_of(&conditions[i]);
    }
    view->conditions = conditions;
    rule->view = *view;
    rule->trigger = trigger_of(view);
    rule->intervals = intervals;
    return true;
}

bool rule_delete(struct script *script, plangate_text name)
{
    struct rule *rule = refuse_reserved(script, name) ? rule_named(script, name) : NULL;
    return rule && rule_remove(script, rule, name);
}

bool rule_remove(struct script *script, struct rule *rule, plangate_text place)
{
    plangate_rules *rules = script->run->rules;
    if (rule->uses)
        return script_fail(script, place,
                           "rule %s is still associated with a service\n"
                           "first give that service a list without it, or RESET the list",
                           rule->view.name);
    HASH_DEL(rules->rules, rule);
    rule->is_deleted = true;
    rules->view.rules.count--;
    return true;
}
