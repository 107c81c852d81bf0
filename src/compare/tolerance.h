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

/* `tolerance` may be NULL. */
enum trend trend_of(const plangate_plan *before, const plangate_plan *after,
                    plangate_operand operand, const plangate_tolerance *tolerance);

/* Whether any watched estimate went up. */
bool has_regressed(const plangate_plan *before, const plangate_plan *after,
                   const plangate_tolerance *tolerance);

#endif
