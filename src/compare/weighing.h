/* Whether a plan is materially worse than another. Nothing here allocates. */
#ifndef COMPARE_WEIGHING_H
#define COMPARE_WEIGHING_H

#include <plangate/findings.h>

#include "compare/circumstances.h"

/* What can rise: an operand, or one of these. */
enum {
    FIGURE_WORK = PLANGATE_OPERAND_COUNT, /* See work.h. */
    FIGURE_GAMBLE,                        /* The work if no row matches early. */
    FIGURE_RETURNED,                      /* The rows that a run returned. */
    FIGURE_COUNT,
};

struct weighing {
    bool is_compared; /* The plans have a figure in common. */
    bool is_worse;
    unsigned decisive; /* The figure that says so best. */
    struct rise {
        bool is_material;
        double was;
        double now;
    } rises[FIGURE_COUNT];
    const plangate_check *finding; /* For a new statement, where no figure decides. */
};

/* `tolerance` and `circumstances` may be NULL. */
struct weighing weigh(const plangate_plan *before, const plangate_plan *after,
                      const plangate_tolerance *tolerance,
                      const struct circumstances *circumstances);

/* Whether most of the plan's time passed after its root had ended, which is when triggers run. */
bool is_slow_outside_plan(const plangate_plan *plan);

/* A new statement is worse than none if it is wasteful. */
struct weighing weigh_new(const plangate_plan *plan, const plangate_tolerance *tolerance,
                          struct traffic traffic);

#endif
