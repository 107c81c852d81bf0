/* docs/diff.md gives these rules in words, and docs/catch-rates.md how well they do. */
#include "compare/weighing.h"

#include "compare/tolerance.h"
#include "compare/work.h"

/* What any execution takes, so that a trifle that triples is not multiplied into a regression. */
#define BASE_MS 0.2
#define BASE_PAGES 30
#define BASE_ROWS 1000

/* A measured time leaves out sending the rows to the client. */
#define MS_TO_SEND_ROW 0.0005

/* The floor for cost suits a lost index. Where work rose for a more innocent reason, it takes this
 * many floors, which is about 20 ms. */
#define LENIENCY 2.5

/* What a cold cache may add. */
#define MS_TO_READ_PAGE 0.02

struct scales {
    const plangate_plan *before; /* NULL for a new statement. */
    const plangate_plan *after;
    const plangate_tolerance *tolerance;
    struct circumstances circumstances;
    double runs;  /* The executions over which a rise adds up to its floor. */
    double batch; /* How many old executions each new one stands for. */
    struct weighing result;
};

static double value_of(const plangate_plan *plan, plangate_operand operand)
{
    return plan ? plan->estimates[operand].value : 0;
}

/* The operand of a folded plan is its slowest run, which says more of the machine. */
static double usual_ms(const plangate_plan *plan)
{
    return plan && !isnan(plan->elapsed_ms) ? plan->elapsed_ms
                                            : value_of(plan, PLANGATE_ACTUAL_TIME);
}

bool is_slow_outside_plan(const plangate_plan *plan)
{
    return plan->nodes[0]->op.actual_ms < usual_ms(plan) / 2;
}

static struct margin margin_for(const struct scales *scales, plangate_operand operand)
{
    return (struct margin){scales->tolerance->ratio,
                           floor_of(scales->tolerance, scales->after, operand)};
}

static struct margin widened(struct margin margin, double ratio, double floor)
{
    return (struct margin){margin.ratio * ratio, margin.floor * floor};
}

/* For a figure of each execution. */
static bool has_risen(const struct scales *scales, double was, double now, double base,
                      struct margin margin)
{
    base = scales->runs > 1 || scales->batch > 1 ? base : 0;
    return exceeds((was + base) * scales->batch * scales->runs, (now + base) * scales->runs,
                   margin);
}

static bool note(struct scales *scales, unsigned figure, double was, double now, bool is_material)
{
    scales->result.rises[figure] = (struct rise){is_material, was, now};
    return is_material;
}

/* The first call that finds the plan worse names the decisive figure. */
static void decide(struct scales *scales, unsigned figure, bool is_worse)
{
    if (is_worse && !scales->result.is_worse) {
        scales->result.is_worse = true;
        scales->result.decisive = figure;
    }
}

static bool is_material(const struct scales *scales, unsigned figure)
{
    return scales->result.rises[figure].is_material;
}

static bool weigh_operand(struct scales *scales, plangate_operand operand, double base,
                          struct margin margin)
{
    double was = value_of(scales->before, operand);
    double now = value_of(scales->after, operand);
    scales->result.is_compared |= !isnan(was + now);
    return note(scales, operand, was, now, has_risen(scales, was, now, base, margin));
}

/* Fixtures insert in loops, so only the count of an INSERT tells. */
static bool gained_loop(const struct scales *scales, const struct traffic *traffic)
{
    return scales->after->nodes[0]->op.kind != PLANGATE_KIND_INSERT &&
           exceeds(traffic->old_loop, traffic->loop, margin_for(scales, PLANGATE_EXECUTIONS));
}

/* A new loop counts even for a statement that is so common that its count hardly moves. */
static void weigh_executions(struct scales *scales)
{
    const struct traffic *traffic = &scales->circumstances.traffic;
    double was = value_of(scales->before, PLANGATE_EXECUTIONS);
    double now = value_of(scales->after, PLANGATE_EXECUTIONS);
    double expected = was * traffic->usual_growth;
    struct margin margin = margin_for(scales, PLANGATE_EXECUTIONS);
    bool rose = exceeds(fmax(was, expected), now, margin) ||
                (gained_loop(scales, traffic) && now - fmax(was, expected) >= margin.floor);
    decide(scales, PLANGATE_EXECUTIONS,
           note(scales, PLANGATE_EXECUTIONS, was, now, rose && traffic->is_counted));
    scales->runs =
        fmin((double)scales->before->summary.executions, (double)scales->after->summary.executions);
    if (exceeds(now, fmin(was, expected), margin))
        scales->batch = was / now;
}

/* Returns the figure that shows a rise in the work, or FIGURE_COUNT. */
static unsigned weigh_work(struct scales *scales, struct margin margin)
{
    const struct prices *prices = scales->after->engine->prices;
    double base = prices ? prices->statement : 0;
    double was = scales->before ? work_of_plan(scales->before) : 0;
    double now = work_of_plan(scales->after);
    double at_worst = now + scales->circumstances.gambled;
    bool cost_rose = weigh_operand(scales, PLANGATE_EST_COST, base, margin);
    /* Two plans that cost the planner much the same swap places with any new statistics. */
    struct margin alone = {margin.ratio, LENIENCY * margin_for(scales, PLANGATE_EST_COST).floor};
    bool work_rose = has_risen(scales, was, now, base, cost_rose ? margin : alone);
    scales->result.rises[PLANGATE_EST_COST].is_material &= work_rose;
    note(scales, FIGURE_WORK, was, now, work_rose && !cost_rose);
    if (work_rose)
        return cost_rose ? PLANGATE_EST_COST : FIGURE_WORK;
    return note(scales, FIGURE_GAMBLE, was, at_worst,
                at_worst > now && has_risen(scales, was, at_worst, base, margin))
               ? FIGURE_GAMBLE
               : FIGURE_COUNT;
}

/* More rows out of a scan that read them all before are hardly more work. */
static bool is_dwarfed(const struct scales *scales, plangate_operand operand, double ratio)
{
    const struct prices *prices = scales->after->engine->prices;
    double more_rows = value_of(scales->after, operand) - value_of(scales->before, operand);
    return prices && operand != PLANGATE_EST_TOTAL_MEMORY &&
           more_rows * prices->scanned_row < scales->result.rises[FIGURE_WORK].was * (ratio - 1);
}

/* A scan for want of an index only gets worse as its table grows, while other literals are mostly
 * another sample of the same traffic, and one more join is work that somebody asked for. */
static double leniency_in(const struct circumstances *circumstances)
{
    if (circumstances->edit == EDIT_LITERALS)
        return circumstances->lost_index ? 1 : LENIENCY;
    if (circumstances->lost_index)
        return 0.5;
    return circumstances->gained_join ? LENIENCY : 1;
}

/* Returns the estimate that shows a rise best, or FIGURE_COUNT. */
static unsigned weigh_estimates(struct scales *scales)
{
    plangate_tolerance tolerance = *scales->tolerance;
    if (scales->circumstances.is_growth)
        tolerance.ratio = fmax(tolerance.ratio, tolerance.growth_ratio);
    double floor = floor_of(&tolerance, scales->after, PLANGATE_EST_COST) *
                   leniency_in(&scales->circumstances);
    unsigned best = weigh_work(scales, (struct margin){tolerance.ratio, floor});
    tolerance.ratio *= scales->batch;
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++) {
        plangate_operand operand = plangate_watched_operand(i);
        if (operand == PLANGATE_EST_COST)
            continue;
        enum trend trend = trend_of(scales->before, scales->after, operand, &tolerance);
        double was = value_of(scales->before, operand);
        double now = value_of(scales->after, operand);
        /* That neither plan exchanges any rows says nothing of their size. */
        scales->result.is_compared |= trend != TREND_UNKNOWN && was + now > 0;
        bool rose = trend == TREND_UP && !is_dwarfed(scales, operand, tolerance.ratio);
        if (note(scales, operand, was, now, rose) && best == FIGURE_COUNT)
            best = operand;
    }
    return best;
}

static const struct {
    plangate_operand operand;
    double base;
} stable_measures[] = {{PLANGATE_ACTUAL_ROWS_READ, BASE_ROWS}, {PLANGATE_ACTUAL_PAGES, BASE_PAGES}};

static bool weigh_stable_measures(struct scales *scales)
{
    bool rose = false;
    for (size_t i = 0; i < COUNT_OF(stable_measures); i++)
        rose |= weigh_operand(scales, stable_measures[i].operand, stable_measures[i].base,
                              margin_for(scales, stable_measures[i].operand));
    return rose;
}

/* For a rise in time that nothing else explains. */
static struct margin widest_time_margin(const struct scales *scales)
{
    struct margin margin = widened(margin_for(scales, PLANGATE_ACTUAL_TIME), 2.5, 2);
    margin.floor += fmax(0, value_of(scales->after, PLANGATE_ACTUAL_PAGES)) * MS_TO_READ_PAGE;
    return margin;
}

/* Time is noisy, so the less there is to explain a rise, the larger that must be. */
static struct margin time_margin(const struct scales *scales, bool is_borne_out)
{
    struct margin margin = margin_for(scales, PLANGATE_ACTUAL_TIME);
    const struct circumstances *circumstances = &scales->circumstances;
    if (is_borne_out && !circumstances->is_growth)
        return margin;
    double pages = value_of(scales->after, PLANGATE_ACTUAL_PAGES);
    bool is_explained = is_borne_out || is_slow_outside_plan(scales->after) ||
                        circumstances->edit == EDIT_OTHER ||
                        (circumstances->has_other_shape && isnan(pages));
    return is_explained ? widened(margin, 1.5, 4.0 / 3) : widest_time_margin(scales);
}

/* The baseline may come from a slower machine or a cold cache, so a steep rise in pages or rows
 * counts whatever the old time was, unless the plan traded one for the other. */
static void weigh_steep_rises(struct scales *scales)
{
    bool is_slow =
        usual_ms(scales->after) * scales->runs >= margin_for(scales, PLANGATE_ACTUAL_TIME).floor;
    double ratio = scales->circumstances.is_growth
                       ? scales->tolerance->growth_ratio / scales->tolerance->ratio
                       : scales->tolerance->ratio;
    for (size_t i = 0; i < COUNT_OF(stable_measures); i++) {
        plangate_operand operand = stable_measures[i].operand;
        const struct rise *rise = &scales->result.rises[operand];
        const struct rise *other = &scales->result.rises[stable_measures[1 - i].operand];
        struct margin margin = widened(margin_for(scales, operand), fmax(1, ratio),
                                       is_slow || leniency_in(&scales->circumstances) < 1 ? 1 : 10);
        decide(scales, operand,
               !(other->now < other->was) &&
                   has_risen(scales, rise->was, rise->now, stable_measures[i].base, margin));
    }
}

static void weigh_returned_rows(struct scales *scales)
{
    double was = scales->before->nodes[0]->op.actual_rows;
    double now = scales->after->nodes[0]->op.actual_rows;
    double ms = usual_ms(scales->before);
    decide(scales, FIGURE_RETURNED,
           note(scales, FIGURE_RETURNED, was, now,
                has_risen(scales, ms + was * MS_TO_SEND_ROW, ms + now * MS_TO_SEND_ROW, BASE_MS,
                          margin_for(scales, PLANGATE_ACTUAL_TIME))));
}

/* What happened outranks what was expected, except where the run may have been lucky. */
static void weigh_runs(struct scales *scales, unsigned estimate, bool stable_rose)
{
    double was = usual_ms(scales->before);
    double now = usual_ms(scales->after);
    struct margin margin = time_margin(scales, stable_rose || estimate != FIGURE_COUNT);
    scales->result.is_compared = true;
    decide(
        scales, PLANGATE_ACTUAL_TIME,
        note(scales, PLANGATE_ACTUAL_TIME, was, now, has_risen(scales, was, now, BASE_MS, margin)));
    weigh_steep_rises(scales);
    weigh_returned_rows(scales);
    decide(scales, FIGURE_GAMBLE, estimate == FIGURE_GAMBLE);
}

struct weighing weigh(const plangate_plan *before, const plangate_plan *after,
                      const plangate_tolerance *tolerance,
                      const struct circumstances *circumstances)
{
    struct scales scales = {before, after, tolerance_or_default(tolerance), .batch = 1};
    scales.circumstances =
        circumstances ? *circumstances : (struct circumstances){.traffic = traffic_of(after)};
    if (before->engine != after->engine)
        return scales.result;
    weigh_executions(&scales);
    unsigned estimate = weigh_estimates(&scales);
    bool stable_rose = weigh_stable_measures(&scales);
    if (!isnan(usual_ms(before) + usual_ms(after))) {
        weigh_runs(&scales, estimate, stable_rose);
    } else {
        decide(&scales, estimate, estimate != FIGURE_COUNT);
        for (size_t i = 0; i < COUNT_OF(stable_measures); i++)
            decide(&scales, stable_measures[i].operand,
                   is_material(&scales, stable_measures[i].operand));
    }
    return scales.result;
}

/* Without prices, a cost does not tell waste from a warehouse's daily work, but a finding does.
 * One about the whole plan, such as missing statistics, is no sign of it. */
static void look_for_warning(struct scales *scales)
{
    for (plangate_finding finding = {0};
         !scales->result.is_worse && plangate_plan_next_finding(scales->after, &finding);)
        if (finding.check->severity == PLANGATE_WARNING && finding.position) {
            scales->result.finding = finding.check;
            decide(scales, PLANGATE_EST_COST, true);
        }
}

/* A scan that drops nearly all it reads is wasteful sooner than other work. */
static unsigned weigh_new_work(struct scales *scales)
{
    const plangate_plan *plan = scales->after;
    bool drops_rows = false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        bool has_key = op->access == PLANGATE_ACCESS_RANGE || op->access == PLANGATE_ACCESS_UNIQUE;
        if (op->kind == PLANGATE_KIND_SCAN && !has_key && keeps_few_rows(plan, op)) {
            drops_rows = true;
            scales->circumstances.gambled += cost_gambled(plan, plan->nodes[i]);
        }
    }
    struct margin margin = margin_for(scales, PLANGATE_EST_COST);
    return weigh_work(scales, widened(margin, margin.ratio, drops_rows ? 1 : LENIENCY));
}

struct weighing weigh_new(const plangate_plan *plan, const plangate_tolerance *tolerance,
                          struct traffic traffic)
{
    struct scales scales = {NULL, plan, tolerance_or_default(tolerance),
                            .runs = (double)plan->summary.executions, .batch = 1};
    traffic.old_loop = 0;
    bool is_loop = traffic.is_counted && gained_loop(&scales, &traffic);
    decide(&scales, PLANGATE_EXECUTIONS,
           note(&scales, PLANGATE_EXECUTIONS, 0, value_of(plan, PLANGATE_EXECUTIONS), is_loop));
    if (!plan->engine->prices) {
        look_for_warning(&scales);
        return scales.result;
    }
    unsigned estimate = weigh_new_work(&scales);
    double ms = usual_ms(plan);
    if (isnan(ms)) {
        decide(&scales, estimate, estimate != FIGURE_COUNT);
        return scales.result;
    }
    bool is_borne_out = weigh_stable_measures(&scales) || estimate != FIGURE_COUNT;
    double total_ms = ms + fmax(0, plan->nodes[0]->op.actual_rows) * MS_TO_SEND_ROW;
    struct margin margin = margin_for(&scales, PLANGATE_ACTUAL_TIME);
    decide(&scales, PLANGATE_ACTUAL_TIME,
           note(&scales, PLANGATE_ACTUAL_TIME, 0, ms,
                is_borne_out
                    ? has_risen(&scales, 0, total_ms, BASE_MS, widened(margin, margin.ratio, 1))
                    : total_ms >= widest_time_margin(&scales).floor));
    return scales.result;
}
