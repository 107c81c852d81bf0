/* Finds rules that can have no effect. */
#include "base/error.h"
#include "rules/logic.h"
#include "rules/script.h"

#include <math.h>

/* A conjunction of conditions: all of an AND rule's, or one of an OR rule's. */
struct terms {
    const plangate_condition *items;
    uint32_t count;
};

static bool has_constant(const plangate_condition *condition)
{
    return condition->test == PLANGATE_TEST_ESTIMATE || condition->test == PLANGATE_TEST_COUNTER;
}

static bool same_quantity(const plangate_condition *a, const plangate_condition *b)
{
    return a->test == b->test && a->operand == b->operand && a->counter == b->counter &&
           a->attribute == b->attribute;
}

static long double constant_of(const plangate_condition *condition)
{
    return constant_in(condition) * condition->percent / 100;
}

static bool holds_at(const plangate_condition *condition, long double value)
{
    return condition->comparison & order_of(value, constant_of(condition));
}

static bool all_hold_at(struct terms terms, const plangate_condition *quantity, long double value)
{
    for (uint32_t i = 0; i < terms.count; i++)
        if (same_quantity(&terms.items[i], quantity) && !holds_at(&terms.items[i], value))
            return false;
    return value >= 0;
}

/* Whether some value of `probe`'s quantity satisfies the terms and makes `probe` come out as
 * `truth`. Truth changes only at the constants, so it is enough to try each, and a value to either
 * side. */
static bool is_possible(struct terms terms, const plangate_condition *probe, bool truth)
{
    bool is_whole = probe->test == PLANGATE_TEST_ESTIMATE &&
                    strcmp(plangate_operand_describe(probe->operand)->unit, "count") == 0;
    for (uint32_t i = 0; i <= terms.count; i++) {
        long double constant = constant_of(i < terms.count ? &terms.items[i] : probe);
        for (int side = -1; side <= 1; side++) {
            long double value =
                is_whole ? floorl(constant) + side : nextafterl(constant, constant + side);
            if (all_hold_at(terms, probe, value) && holds_at(probe, value) == truth)
                return true;
        }
    }
    return false;
}

static bool same_value(const plangate_condition *a, const plangate_condition *b, bool any_case)
{
    if (!a->value)
        return a->comparison == b->comparison && a->percent == b->percent;
    return any_case ? text_is_nocase(text_of_string(a->value), b->value)
                    : strcmp(a->value, b->value) == 0;
}

static bool contradict(const plangate_condition *a, const plangate_condition *b)
{
    if (!same_quantity(a, b))
        return false;
    if (a->test == PLANGATE_TEST_CLIENT)
        return a->attribute != PLANGATE_FILE && !same_value(a, b, a->any_case || b->any_case);
    return a->negated != b->negated && a->certain == b->certain && same_value(a, b, true);
}

static bool can_be_true(struct terms terms)
{
    for (uint32_t i = 0; i < terms.count; i++) {
        if (has_constant(&terms.items[i]) && !is_possible(terms, &terms.items[i], true))
            return false;
        for (uint32_t j = 0; j < i; j++)
            if (contradict(&terms.items[i], &terms.items[j]))
                return false;
    }
    return true;
}

static bool terms_imply(struct terms terms, const plangate_condition *goal)
{
    if (has_constant(goal))
        return !is_possible(terms, goal, false);
    for (uint32_t i = 0; i < terms.count; i++) {
        const plangate_condition *term = &terms.items[i];
        if (!same_quantity(term, goal) || term->negated != goal->negated)
            continue;
        if (goal->test == PLANGATE_TEST_COUNTER_ESTIMATE && goal->comparison == PLANGATE_ABOVE
                ? term->comparison == PLANGATE_ABOVE && term->percent >= goal->percent
                : same_value(term, goal, goal->any_case) && (goal->any_case || !term->any_case))
            return true;
    }
    return false;
}

static uint32_t alternatives_in(const plangate_rule *rule)
{
    return rule->any ? rule->condition_count : 1;
}

static struct terms alternative(const plangate_rule *rule, uint32_t position)
{
    return (struct terms){&rule->conditions[position], rule->any ? 1 : rule->condition_count};
}

static bool rule_can_be_true(const plangate_rule *rule)
{
    for (uint32_t i = 0; i < alternatives_in(rule); i++)
        if (can_be_true(alternative(rule, i)))
            return true;
    return false;
}

static bool rule_implies(const plangate_rule *rule, const plangate_rule *goal)
{
    for (uint32_t i = 0; i < alternatives_in(rule); i++) {
        uint32_t implied = 0;
        for (uint32_t j = 0; j < goal->condition_count; j++)
            implied += terms_imply(alternative(rule, i), &goal->conditions[j]);
        if (implied < (goal->any ? 1 : goal->condition_count))
            return false;
    }
    return true;
}

struct review {
    void (*report)(void *context, const plangate_rule *rule, const plangate_error *warning);
    void *context;
};

__attribute__((format(printf, 3, 4))) static void
warn(const struct review *review, const plangate_rule *rule, const char *format, ...)
{
    plangate_error warning;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&warning, PLANGATE_OK, rule->line, format, arguments);
    va_end(arguments);
    error_name_file(&warning, rule->file);
    review->report(review->context, rule, &warning);
}

static bool warn_if_hidden(const struct review *review, const plangate_rule *rule,
                           const plangate_rule *earlier, const char *list)
{
    bool stops = earlier->type == PLANGATE_RULE_CONN || earlier->action != PLANGATE_ACTION_NONE;
    /* The walk goes on past a waived rule. */
    if (!stops || ((const struct rule *)earlier)->waivers || !rule_implies(rule, earlier) ||
        !rule_can_be_true(rule))
        return false;
    warn(
        review, rule,
        "rule %s is hidden by %s in %s: whenever it is true, that earlier rule has ended the walk\n"
        "list %s first",
        rule->name, earlier->name, list, rule->name);
    return true;
}

static void review_list(const struct review *review, plangate_rule_list list, const char *name)
{
    for (uint32_t i = 0; i < list.count; i++)
        for (uint32_t j = 0; j < i && !warn_if_hidden(review, list.items[i], list.items[j], name);
             j++)
            continue;
}

void plangate_rules_review(const plangate_rules *rules,
                           void (*report)(void *context, const plangate_rule *rule,
                                          const plangate_error *warning),
                           void *context)
{
    const struct review review = {report, context};
    const plangate_script *script = &rules->view;
    for (uint32_t i = 0; i < script->rules.count; i++) {
        const plangate_rule *rule = script->rules.items[i];
        const struct rule *own = (const struct rule *)rule;
        bool is_connection = rule->type == PLANGATE_RULE_CONN;
        if (!own->uses && !own->scope && (is_connection || rules->associates))
            warn(&review, rule,
                 "rule %s is never associated, so it does nothing\nlist it in %s %s (...)",
                 rule->name, is_connection ? "ALTER WMS" : "ALTER SERVICE name",
                 plangate_rule_type_name(rule->type));
        if (own->scope && (own->is_disabled || own->scope->is_disabled))
            warn(&review, rule, "%s is disabled, so it does nothing", rule->name);
        if (!rule_can_be_true(rule))
            warn(&review, rule, "rule %s can never be true\nno value satisfies its conditions",
                 rule->name);
    }
    for (uint32_t i = 0; i < (script->in_file_order ? 1 : script->service_count); i++) {
        const char *name = script->in_file_order ? "file order" : script->services[i]->name;
        review_list(&review, script->services[i]->compilation, name);
        review_list(&review, script->services[i]->execution, name);
    }
    const plangate_association *links = script->associations;
    for (uint32_t i = 0; i < script->association_count; i++)
        for (uint32_t j = 0;
             j < i && !warn_if_hidden(&review, links[i].rule, links[j].rule, "ALTER WMS CONN"); j++)
            continue;
}
