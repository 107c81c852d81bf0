/* Finds each statement's earlier plan. */
#ifndef CLI_PAIRING_H
#define CLI_PAIRING_H

#include "cli/loading.h"

/* Sets the partners. Returns false when memory runs out. */
bool pair_up(const struct collection *before, const struct collection *after);

/* The rendering of the loaded plan's partner that is most like it; NULL if it has no partner, or if
 * only their places tie two different statements together. */
const struct loaded_plan *counterpart(const struct loaded_plan *loaded);

#endif
