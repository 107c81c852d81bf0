#include "cli/tune/distribution.h"

#include "base/number.h"

/* A step is two digits, from 10 to 99, times a power of ten. */
static int digits_of(size_t step)
{
    return 10 + (int)((step - 1) % STEPS_A_DECADE);
}

static int exponent_of(size_t step)
{
    return (int)((step - 1) / STEPS_A_DECADE) - FRACTION_DECADES - 1;
}

static double value_of(size_t step)
{
    if (!step)
        return 0;
    int exponent = exponent_of(step);
    return exponent < 0 ? digits_of(step) / powers_of_ten[-exponent]
                        : digits_of(step) * powers_of_ten[exponent];
}

/* The least step that is not below the value. The logarithm comes within a step or two of it. */
static size_t step_for(double value)
{
    if (value <= value_of(1))
        return value > 0;
    if (value > value_of(STEP_COUNT - 1))
        return STEP_COUNT;
    size_t decade = (size_t)fmax(0, log10(value) + FRACTION_DECADES);
    size_t step = 1 + decade * STEPS_A_DECADE;
    step += (size_t)fmax(0, value / value_of(step) * 10 - 10);
    while (value_of(step - 1) >= value)
        step--;
    while (value_of(step) < value)
        step++;
    return step;
}

void distribution_add(struct distribution *distribution, plangate_estimate estimate)
{
    if (estimate.quality == PLANGATE_UNKNOWN || isnan(estimate.value))
        return;
    distribution->counts[step_for(estimate.value)]++;
    distribution->known++;
    distribution->bounds += estimate.quality == PLANGATE_AT_LEAST;
}

double distribution_quantile(const struct distribution *distribution, double share)
{
    uint64_t below = 0;
    size_t step = 0;
    for (; step < STEP_COUNT; step++) {
        below += distribution->counts[step];
        if (below && (double)below >= share * (double)distribution->known)
            break;
    }
    return value_of(step);
}

struct threshold distribution_cut(const struct distribution *distribution, double wanted,
                                  bool is_whole)
{
    struct threshold best = {0};
    double least_miss = INFINITY;
    uint64_t above = distribution->known;
    for (size_t step = 0; step < STEP_COUNT; step++) {
        above -= distribution->counts[step];
        double value = value_of(step);
        double miss = fabs((double)above - wanted);
        /* Of equally good ones, that which stops fewer plans, and then the roundest. */
        bool is_rounder = above == best.above && step && best.step && digits_of(best.step) % 5 &&
                          digits_of(step) % 5 == 0;
        if ((is_whole && value > floor(value)) || miss > least_miss ||
            (miss >= least_miss && above == best.above && !is_rounder))
            continue;
        best = (struct threshold){step, above};
        least_miss = miss;
    }
    return best;
}

struct threshold threshold_times_ten(struct threshold threshold)
{
    const size_t step_of_one = 1 + FRACTION_DECADES * STEPS_A_DECADE;
    size_t step = (threshold.step ? threshold.step : step_of_one) + STEPS_A_DECADE;
    return (struct threshold){step < STEP_COUNT ? step : STEP_COUNT - 1, 0};
}

double threshold_value(struct threshold threshold)
{
    return value_of(threshold.step);
}

void add_threshold(struct buffer *out, struct threshold threshold)
{
    size_t step = threshold.step;
    int places = step ? -exponent_of(step) - (digits_of(step) % 10 == 0) : 0;
    buffer_printf(out, "%.*f", places > 0 ? places : 0, value_of(step));
}
