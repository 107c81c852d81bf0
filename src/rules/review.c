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

static bool is_count(const plangate_condition *condition)
{
    return condition->test == PLANGATE_TEST_ESTIMATE &&
           strcmp(plangate_operand_describe(condition->operand)->unit, "count") == 0;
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
    bool is_whole = is_count(probe);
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

/* Past the last alternative if none can be true. */
static uint32_t first_possible(const plangate_rule *rule)
{
    uint32_t position = 0;
    while (position < alternatives_in(rule) && !can_be_true(alternative(rule, position)))
        position++;
    return position;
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

/* An interval on each axis. */
struct extent {
    double low[AXIS_COUNT];
    double high[AXIS_COUNT];
};

static struct extent extent_between(double low, double high)
{
    struct extent extent;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        extent.low[axis] = low;
        extent.high[axis] = high;
    }
    return extent;
}

/* On each axis, values that the rule's first possible alternative takes in. An earlier rule cannot
 * hide it unless it covers them. False if the rule can never be true. */
static bool find_extent(const plangate_rule *rule, struct extent *extent)
{
    uint32_t first = first_possible(rule);
    if (first == alternatives_in(rule))
        return false;
    *extent = extent_between(0, INFINITY);
    struct terms terms = alternative(rule, first);
    for (uint32_t i = 0; i < terms.count; i++) {
        struct interval interval = ((const struct rule *)rule)->intervals[first + i];
        /* Each term can rule out one more whole number at an end. */
        double margin = is_count(&terms.items[i]) ? terms.count : 0;
        extent->low[interval.axis] = fmax(extent->low[interval.axis], interval.low + margin);
        extent->high[interval.axis] = fmin(extent->high[interval.axis], interval.high - margin);
    }
    return true;
}

static bool covers(const struct rule *rule, const struct extent *extent)
{
    for (uint32_t i = 0; i < rule->view.condition_count; i++) {
        const struct interval *interval = &rule->intervals[i];
        bool is_inside = interval->low <= extent->low[interval->axis] &&
                         extent->high[interval->axis] <= interval->high;
        if (is_inside == rule->view.any)
            return is_inside;
    }
    return !rule->view.any;
}

/* The walk goes on past a waived rule. */
static bool ends_walk(const struct rule *rule)
{
    return !rule->waivers &&
           (rule->view.type == PLANGATE_RULE_CONN || rule->view.action != PLANGATE_ACTION_NONE);
}

static void warn_if_hidden(const struct review *review, plangate_rule_list list, uint32_t position,
                           const struct extent *extent, const char *name)
{
    const plangate_rule *rule = list.items[position];
    for (uint32_t i = 0; i < position; i++) {
        const struct rule *earlier = (const struct rule *)list.items[i];
        if (covers(earlier, extent) && ends_walk(earlier) && rule_implies(rule, &earlier->view)) {
            warn(review, rule,
                 "rule %s is hidden by %s in %s: whenever it is true, that earlier rule has ended "
                 "the walk\nlist %s first",
                 rule->name, earlier->view.name, name, rule->name);
            return;
        }
    }
}

static bool is_within_any(const struct extent *inner, const struct extent *outer)
{
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (outer->low[axis] <= inner->low[axis] && inner->high[axis] <= outer->high[axis])
            return true;
    return false;
}

/* Rules mostly go from strict to lenient. Each then reaches past all before it, and is compared
 * with none. */
static void review_list(const struct review *review, plangate_rule_list list, const char *name)
{
    struct extent reached = extent_between(INFINITY, 0);
    for (uint32_t i = 0; i < list.count; i++) {
        const struct rule *rule = (const struct rule *)list.items[i];
        struct extent extent;
        if (find_extent(&rule->view, &extent) && is_within_any(&extent, &reached))
            warn_if_hidden(review, list, i, &extent, name);
        for (uint32_t j = 0; j < rule->view.condition_count; j++) {
            struct interval interval = rule->intervals[j];
            reached.low[interval.axis] = fmin(reached.low[interval.axis], interval.low);
            reached.high[interval.axis] = fmax(reached.high[interval.axis], interval.high);
        }
    }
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
        if (first_possible(rule) == alternatives_in(rule))
            warn(&review, rule, "rule %s can never be true\nno value satisfies its conditions",
                 rule->name);
    }
    for (uint32_t i = 0; i < (script->in_file_order ? 1 : script->service_count); i++) {
        const char *name = script->in_file_order ? "file order" : script->services[i]->name;
        review_list(&review, script->services[i]->compilation, name);
        review_list(&review, script->services[i]->execution, name);
    }
    const plangate_rule *connections[PLANGATE_MAX_RULES];
    for (uint32_t i = 0; i < script->association_count; i++)
        connections[i] = script->associations[i].rule;
    review_list(&review, (plangate_rule_list){script->association_count, connections},
                "ALTER WMS CONN");
}
