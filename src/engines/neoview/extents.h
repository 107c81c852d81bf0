/* Where the Neoview family's plans start and end. */
#ifndef ENGINES_NEOVIEW_EXTENTS_H
#define ENGINES_NEOVIEW_EXTENTS_H

#include "input/finder.h"

/* If a plan starts at the current line, or a remnant of one, queues it and returns true. */
bool extents_look(plangate_finder *finder);

/* Queues a piece for each statement in a table from the EXPLAIN function. `line` is its heading's.
 */
void split_function_table(plangate_finder *finder, plangate_text table, uint64_t line);

#endif
