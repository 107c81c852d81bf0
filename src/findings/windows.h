/* What a plan does not show of its windows. */
#ifndef FINDINGS_WINDOWS_H
#define FINDINGS_WINDOWS_H

#include "plan/model.h"

/* Whether the node is a window that a row limit is expected to stop early, although the statement
 * has one that needs its last row before it can return the first, as count(*) OVER () does. */
bool defeats_limit(const plangate_plan *plan, const struct node *node);

#endif
