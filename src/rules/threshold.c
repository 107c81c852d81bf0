/* Db2's thresholds and work actions, each as one rule. */
#include "base/buffer.h"
#include "base/number.h"
#include "rules/script.h"

enum {
    USUAL_CHECK_SECONDS = 60, /* Db2's own default for CHECKING EVERY. */
    TIME_CHECK_SECONDS = 10,
    LONGEST_CHECK_SECONDS = 86400,
};

/* `text` is consumed. */
static bool add_condition(struct script *script, plangate_condition condition, struct buffer *text)
{
    struct rule_draft *draft = &script->draft;
    condition.text = text->failed ? NULL : script_keep(script, buffer_text(text));
    buffer_free(text);
    condition.percent = 100;
    condition.number = condition.threshold < 0x1p63 ? (uint64_t)condition.threshold : 0;
    draft->conditions[draft->view.condition_count++] = condition;
    return condition.text || script_no_memory(script->run);
}

static bool add_estimate(struct script *script, plangate_operand operand, unsigned comparison,
                         const char *sign, double limit)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s %s %s", plangate_operand_describe(operand)->name, sign,
                  number_format(limit).text);
    return add_condition(script,
                         (plangate_condition){.test = PLANGATE_TEST_ESTIMATE,
                                              .operand = operand,
                                              .comparison = comparison,
                                              .threshold = limit},
                         &text);
}

/* The class's test covers its range too. That is spelt out so that a report gives the figure. */
static bool add_class(struct script *script, const struct plangate_work_class *work_class)
{
    if (work_class->has_range && work_class->from > 0 &&
        script->draft.view.type == PLANGATE_RULE_COMP &&
        !add_estimate(script, work_class->operand, PLANGATE_ABOVE | PLANGATE_EQUAL,
                      ">=", work_class->from))
        return false;
    struct buffer text = {0};
    buffer_printf(&text, "WORK CLASS %s.%s", work_class->set->name, work_class->name);
    const char *value = script_keep(script, buffer_text(&text));
    return add_condition(script,
                         (plangate_condition){.test = PLANGATE_TEST_WORK_CLASS,
                                              .value = value,
                                              .work_class = work_class},
                         &text) &&
           value;
}

static bool add_counter(struct script *script, const struct ddl_control *control)
{
    static const plangate_counter counters[] = {[MEASURE_ROWS_READ] = PLANGATE_ACCESSED_ROWS,
                                                [MEASURE_ROWS_RETURNED] = PLANGATE_ROWS_RETURNED,
                                                [MEASURE_CPU_TIME] = PLANGATE_CPU_TIME,
                                                [MEASURE_TOTAL_TIME] = PLANGATE_ELAPSED_TIME};
    plangate_condition condition = {.test = PLANGATE_TEST_COUNTER,
                                    .counter = counters[control->measure],
                                    .comparison = PLANGATE_ABOVE,
                                    .threshold = control->limit};
    double check_seconds =
        control->check_seconds >= 1 ? control->check_seconds : USUAL_CHECK_SECONDS;
    if (control->unit_seconds)
        condition.threshold *= (double)control->unit_seconds;
    /* A query that still runs when its time is up has exceeded it. */
    if (control->measure == MEASURE_TOTAL_TIME) {
        condition.threshold /= 60;
        condition.comparison |= PLANGATE_EQUAL;
        check_seconds = TIME_CHECK_SECONDS;
    }
    if (control->measure != MEASURE_ROWS_RETURNED)
        script->draft.view.check_seconds = (unsigned)fmin(check_seconds, LONGEST_CHECK_SECONDS);
    struct buffer text = {0};
    for (plangate_text words = control->predicate; words.size;) {
        buffer_add(&text, text.size ? " " : "");
        buffer_add_text(&text, text_take_word(&words));
    }
    return add_condition(script, condition, &text);
}

static bool check_unit(struct script *script, const struct ddl_control *control)
{
    bool is_time = control->measure == MEASURE_CPU_TIME || control->measure == MEASURE_TOTAL_TIME;
    return is_time == (control->unit_seconds > 0) ||
           script_fail(script, control->predicate,
                       is_time ? "a time needs its unit\nadd SECONDS, MINUTES or HOURS"
                               : "this figure is no time, and takes no unit");
}

static bool omit_from_response(struct script *script, const char *name)
{
    const struct ddl_control *control = &script->ddl.control;
    return (!control->collection.size || text_ends_nocase(control->collection, "NONE") ||
            ddl_omit(script, control->collection,
                     "%s collects nothing: COLLECT ACTIVITY DATA has no counterpart", name)) &&
           (control->response != RESPONSE_FORCE ||
            ddl_omit(script, control->response_text,
                     "%s stops only the statement: FORCE APPLICATION has no counterpart in a rule",
                     name)) &&
           (control->response != RESPONSE_REMAP ||
            ddl_omit(script, control->response_text,
                     "%s only warns: REMAP ACTIVITY has no counterpart", name));
}

static void set_response(plangate_rule *rule, enum ddl_response response)
{
    bool stops = response <= RESPONSE_FORCE;
    plangate_action stop =
        rule->type == PLANGATE_RULE_COMP ? PLANGATE_ACTION_REJECT : PLANGATE_ACTION_CANCEL;
    rule->level = stops ? PLANGATE_WARN_HIGH : PLANGATE_WARN_MEDIUM;
    rule->action = stops ? stop : PLANGATE_ACTION_NONE;
}

/* Names what keeps it from being a rule, or leaves `*is_applied` true. */
static bool check_counterpart(struct script *script, const char *name, plangate_text place,
                              const struct plangate_work_class *work_class, bool *is_applied)
{
    const struct ddl_control *control = &script->ddl.control;
    plangate_text predicate = control->predicate;
    plangate_text lacking = NO_TEXT;
    if (control->measure == MEASURE_OTHER)
        lacking = text_take_identifier(&predicate);
    else if (control->response == RESPONSE_OTHER)
        lacking = control->response_text;
    else if (script->ddl.scope->is_statement)
        lacking = TEXT("a threshold for one statement");
    else if (work_class && !work_class->types)
        lacking = TEXT("a work class of CALL, DDL or LOAD");
    else if (work_class && work_class->is_opaque)
        lacking = TEXT("a work class by data tag or schema");
    *is_applied = !lacking.size;
    if (lacking.size)
        return ddl_omit(script, place, "%s is left out: %.*s has no counterpart", name,
                        TEXT_ARGS(lacking));
    return omit_from_response(script, name);
}

/* Adds the rule for the draft's control, or replaces that of the same name. */
static bool define(struct script *script, const char *name, plangate_text place,
                   const struct plangate_work_class *work_class, bool is_enabled)
{
    const struct ddl_control *control = &script->ddl.control;
    plangate_rules *rules = script->run->rules;
    bool is_applied;
    if (!check_counterpart(script, name, place, work_class, &is_applied))
        return false;
    if (!is_applied)
        return true;
    if (rules->view.rules.count == PLANGATE_MAX_RULES && !rule_find(rules, name))
        return script_fail(script, place, "a script can have at most %d rules", PLANGATE_MAX_RULES);
    bool is_predictive = control->measure <= MEASURE_COST;
    script->draft = (struct rule_draft){
        .view = {.name = name,
                 .type = is_predictive ? PLANGATE_RULE_COMP : PLANGATE_RULE_EXEC,
                 .file = script->path,
                 .line = script_line(script, place)},
        .name = place};
    set_response(&script->draft.view, control->response);
    if (!check_unit(script, control) || (!is_predictive && !add_counter(script, control)) ||
        (control->measure == MEASURE_COST &&
         !add_estimate(script, PLANGATE_EST_COST, PLANGATE_ABOVE, ">", control->limit)) ||
        (work_class && !add_class(script, work_class)) || !rule_end(script, NO_TEXT))
        return false;
    struct rule *rule = rule_find(rules, name);
    rule->scope = script->ddl.scope;
    rule->is_disabled = !is_enabled;
    return true;
}

static bool check_name(struct script *script, const char *name, plangate_text place)
{
    const struct rule *old = name ? rule_find(script->run->rules, name) : NULL;
    return name && (!old || script_fail(script, place, "%s was already defined at line %llu", name,
                                        (unsigned long long)old->view.line));
}

bool threshold_create(struct script *script, plangate_text name, bool is_enabled)
{
    const char *folded = script_name(script, name);
    return check_name(script, folded, name) && define(script, folded, name, NULL, is_enabled);
}

/* NULL with no failure for one that was left out, or that only the server has. */
static struct rule *threshold_named(struct script *script, plangate_text name)
{
    const char *folded = script_name(script, name);
    struct rule *rule = folded ? rule_find(script->run->rules, folded) : NULL;
    if (rule && rule->scope && !rule->scope->classes)
        return rule;
    if (folded)
        ddl_omit(script, name, "this statement is left out: no threshold %s is applied", folded);
    return NULL;
}

bool threshold_alter(struct script *script)
{
    plangate_text name = script->ddl.threshold;
    struct rule *rule = threshold_named(script, name);
    struct ddl_control *control = &script->ddl.control;
    if (!rule)
        return script->run->status == PLANGATE_OK;
    if (control->measure == MEASURE_OTHER ||
        (control->measure == MEASURE_COST) != (rule->view.type == PLANGATE_RULE_COMP))
        return script_fail(script, control->predicate, "a threshold cannot change its kind");
    if (!control->response_text.size)
        control->response = rule->view.action ? RESPONSE_STOP : RESPONSE_CONTINUE;
    script->ddl.scope = rule->scope;
    return define(script, rule->view.name, name, NULL, !rule->is_disabled);
}

bool threshold_alter_response(struct script *script)
{
    struct rule *rule = threshold_named(script, script->ddl.threshold);
    if (!rule)
        return script->run->status == PLANGATE_OK;
    if (script->ddl.control.response_text.size)
        set_response(&rule->view, script->ddl.control.response);
    return omit_from_response(script, rule->view.name);
}

bool threshold_enable(struct script *script, bool is_enabled)
{
    struct rule *rule = threshold_named(script, script->ddl.threshold);
    if (rule)
        rule->is_disabled = !is_enabled;
    return script->run->status == PLANGATE_OK;
}

bool threshold_drop(struct script *script, plangate_text name)
{
    struct rule *rule = threshold_named(script, name);
    return rule ? rule_remove(script, rule, name) : script->run->status == PLANGATE_OK;
}

bool action_set_create(struct script *script, plangate_text name, plangate_text class_set)
{
    struct ddl_objects *objects = &script->run->rules->ddl;
    struct ddl_scope *set = script->ddl.scope;
    if (!(set->name = script_name(script, name)) || !class_set_select(script, class_set))
        return false;
    set->classes = script->ddl.class_set;
    set->next = objects->action_sets;
    objects->action_sets = set;
    return true;
}

bool action_set_select(struct script *script, plangate_text name)
{
    const char *folded = script_name(script, name);
    struct ddl_scope *set = folded ? script->run->rules->ddl.action_sets : NULL;
    while (set && strcmp(set->name, folded) != 0)
        set = set->next;
    script->ddl.scope = set;
    return set || script_fail(script, name,
                              "there is no such work action set\ncreate it before this statement");
}

/* Its name is unique only within its set, so one that is taken gets the set's before it. */
static const char *action_name(struct script *script, plangate_text name)
{
    const char *own = script_name(script, name);
    return own && rule_find(script->run->rules, own)
               ? script_qualified_name(script, script->ddl.scope->name, own)
               : own;
}

bool work_action_add(struct script *script, plangate_text name, plangate_text work_class,
                     bool is_enabled)
{
    const struct plangate_work_class *found =
        work_class_named(script, script->ddl.scope->classes, work_class);
    const char *folded = found ? action_name(script, name) : NULL;
    bool is_defined =
        check_name(script, folded, name) && define(script, folded, name, found, is_enabled);
    script->ddl.control = (struct ddl_control){0};
    return is_defined;
}
