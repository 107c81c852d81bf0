/* When an estimate has changed materially. */
#ifndef COMPARE_TOLERANCE_H
#define COMPARE_TOLERANCE_H

#include <plangate/compare.h>

enum trend {
    TREND_UNKNOWN, /* The two plans do not have this estimate in common. */
    TREND_STEADY,
    TREND_UP,
    TREND_DOWN,
};

/* By how much a figure must rise: a factor, and an amount. */
struct margin {
    double ratio;
    double floor;
};

/* False if either figure is NAN. */
static inline bool exceeds(double was, double now, struct margin margin)
{
    return now > was * margin.ratio && now - was >= margin.floor;
}

const plangate_tolerance *tolerance_or_default(const plangate_tolerance *tolerance);

double floor_of(const plangate_tolerance *tolerance, const plangate_plan *plan,
                plangate_operand operand);

/* `tolerance` may be NULL. */
enum trend trend_of(const plangate_plan *before, const plangate_plan *after,
                    plangate_operand operand, const plangate_tolerance *tolerance);

#endif
