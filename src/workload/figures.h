/* The estimates of a group of plans: their sums, and the largest of each. */
#ifndef WORKLOAD_FIGURES_H
#define WORKLOAD_FIGURES_H

#include "plan/model.h"

struct figures {
    const char *cost_unit;
    /* NULL if they are not wanted; `largest` itself until there is something to add. */
    plangate_estimate *totals;
    plangate_estimate total_ms;
    plangate_estimate largest[PLANGATE_OPERAND_COUNT];
};

/* Those of one plan. `totals` is room for one of each operand, or NULL. */
void figures_of_plan(struct figures *figures, const plangate_plan *plan, plangate_estimate *totals);

/* NULL when memory runs out. */
struct figures *figures_copy(const struct figures *figures, struct arena *arena);

/* Adds `part` to `whole`. Returns false when memory runs out. */
bool figures_fold(struct figures *whole, const struct figures *part, struct arena *arena);

/* Folds a part into a sum or a maximum. An unknown part leaves a lower bound. */
void fold_estimate(plangate_estimate *whole, plangate_estimate part, bool is_sum);

#endif
