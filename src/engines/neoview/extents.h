/* Where the Neoview family's plans start and end. */
#ifndef ENGINES_NEOVIEW_EXTENTS_H
#define ENGINES_NEOVIEW_EXTENTS_H

#include "input/finder.h"

struct plan_start neoview_probe(const plangate_finder *finder, plangate_text line);

/* Queues a piece for each statement in the kept lines, which are a table from the EXPLAIN function.
 * Returns how many. */
uint32_t split_function_table(plangate_finder *finder);

#endif
