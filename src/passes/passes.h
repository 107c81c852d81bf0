/* The analysis that every engine shares, in the order in which it runs. Each pass is a loop over
 * the operators in preorder, or backwards, so no plan is too deep for it. */
#ifndef PASSES_PASSES_H
#define PASSES_PASSES_H

#include "plan/builder.h"

/* Makes a plan with an operator of an unknown type incomplete. */
bool derive_unknown_work(struct builder *builder);

/* The fragment hierarchy. Fails where fragment tokens contradict each other. */
bool derive_fragments(struct builder *builder);

/* Marks every operator that has a correlated one below it. */
void derive_correlation(plangate_plan *plan);

/* Each operator's requests, total rows, rows accessed and own cost. */
void derive_rows(plangate_plan *plan, const plangate_catalog *catalog);

/* Marks the joins that seem to be cross products. */
void derive_products(plangate_plan *plan);

void derive_estimates(plangate_plan *plan);

#endif
