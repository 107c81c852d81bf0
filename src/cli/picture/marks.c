#include "cli/picture/marks.h"

#include "cli/report/diff_status.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum measure {
    BY_TIME,
    BY_COST,
    BY_ROWS,
    MEASURE_COUNT,
};

static double weight_of(const plangate_operator *op, enum measure measure)
{
    if (measure != BY_ROWS)
        return fmax(0, measure == BY_TIME ? op->own_ms : op->own_cost);
    /* An exchange only passes on the rows from below, and would outshine their source. */
    return op->kind == PLANGATE_KIND_EXCHANGE
               ? 0
               : fmax(0, fmax(op->total_rows.value, op->accessed.value));
}

static void mark_heat(struct marks *marks, const plangate_plan *plan)
{
    static const char *const names[] = {"own time", "own cost", "rows"};
    const plangate_operator *op;
    for (enum measure measure = 0; measure < MEASURE_COUNT && !marks->measure; measure++) {
        double sum = 0;
        FOR_EACH_OPERATOR (op, position, plan)
            sum += weight_of(op, measure);
        if (!(sum > 0) || isinf(sum))
            continue;
        marks->measure = names[measure];
        marks->worst = 0;
        FOR_EACH_OPERATOR (op, position, plan) {
            marks->items[position].heat = weight_of(op, measure) / sum;
            if (marks->items[position].heat >= marks->items[marks->worst].heat)
                marks->worst = position;
        }
    }
}

static size_t blame(const struct entry *entry, const plangate_condition *condition,
                    uint32_t positions[MAX_BLAMED])
{
    const plangate_diff *diff = entry->subject->diff;
    if (plangate_condition_test(condition, entry->subject) != PLANGATE_RESULT_TRUE)
        return 0;
    if (!tests_diff(condition) || !diff)
        return plangate_condition_blame(condition, entry->plan, positions, MAX_BLAMED);
    positions[0] = changed_most(diff, entry->plan, SIDE_NEW);
    return positions[0] != PLANGATE_NONE;
}

/* Returns the first operator that it marks, or PLANGATE_NONE. */
static uint32_t mark_rule(struct marks *marks, const struct entry *entry, const plangate_rule *rule)
{
    uint32_t first = PLANGATE_NONE;
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        uint32_t positions[MAX_BLAMED];
        size_t count = blame(entry, &rule->conditions[i], positions);
        for (size_t j = 0; j < count && j < MAX_BLAMED; j++)
            marks->items[positions[j]].breaks_rule = true;
        first = count && first == PLANGATE_NONE ? positions[0] : first;
    }
    return first;
}

static void mark_rules(struct marks *marks, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    int gravest = -1;
    for (uint32_t i = 0; i < verdict->route.service->compilation.count; i++) {
        const plangate_rule *rule = verdict->route.service->compilation.items[i];
        if (verdict->results[i] != PLANGATE_RESULT_TRUE)
            continue;
        uint32_t first = mark_rule(marks, entry, rule);
        int gravity = rule == verdict->stopped_by ? INT_MAX : (int)rule->level;
        if (first != PLANGATE_NONE && gravity > gravest) {
            gravest = gravity;
            marks->cause = first;
        }
    }
}

bool mark_blamed(struct marks *marks, const struct entry *entry)
{
    *marks = (struct marks){
        calloc(plangate_plan_summary(entry->plan)->operator_count, sizeof(struct mark)), NULL,
        PLANGATE_NONE, PLANGATE_NONE};
    if (marks->items && entry->verdict)
        mark_rules(marks, entry);
    return marks->items;
}

bool mark_operators(struct marks *marks, const struct entry *entry)
{
    if (!mark_blamed(marks, entry))
        return false;
    mark_heat(marks, entry->plan);
    for (plangate_finding finding = {0}; plangate_plan_next_finding(entry->plan, &finding);)
        marks->items[finding.position].findings++;
    return true;
}

unsigned heat_step(const struct marks *marks, uint32_t position)
{
    double heat = marks->items[position].heat;
    return position == marks->worst ? HEAT_STEPS - 1 : (unsigned)(heat >= 0.05) + (heat >= 0.2);
}

unsigned fragment_hue(const plangate_plan *plan, uint32_t position)
{
    const plangate_fragment *fragment = plangate_plan_fragment(plan, position);
    if (fragment->type == PLANGATE_FRAGMENT_MASTER || fragment->type == PLANGATE_FRAGMENT_DAM)
        return fragment->type == PLANGATE_FRAGMENT_DAM;
    /* The others take turns by depth. A longer chain may repeat a hue, but has its labels. */
    const unsigned deepest = 64;
    unsigned depth = 0;
    for (; fragment->parent && depth < deepest; depth++)
        fragment = plangate_plan_fragment(plan, fragment->parent);
    return 2 + (depth < deepest ? depth : position) % (FRAGMENT_HUES - 2);
}

void add_short_figure(struct buffer *out, double value)
{
    static const char *const prefixes[] = {"", "K", "M", "B", "T"};
    size_t prefix = 0;
    double scaled = value;
    for (; scaled >= 999.5 && prefix + 1 < COUNT_OF(prefixes); prefix++)
        scaled /= 1000;
    if (scaled < 999.5)
        buffer_printf(out, "%.3g%s", scaled, prefixes[prefix]);
    else
        buffer_printf(out, "%.2g", value);
}

double rows_drawn(const plangate_operator *op)
{
    return isnan(op->actual_rows) ? op->total_rows.value : op->actual_rows;
}

double edge_width(const plangate_operator *op)
{
    return 1 + fmin(10, log10(fmax(1, rows_drawn(op))));
}
