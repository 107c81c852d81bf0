/* Finds, among thousands of waivers, the few whose glob may match a name.
 *
 * Each waiver is filed under one short run of its glob's plain characters, which any name that
 * matches must hold. A search looks up every such run of the name. */
#ifndef RULES_WAIVER_INDEX_H
#define RULES_WAIVER_INDEX_H

#include <plangate/rules.h>

#include "base/arena.h"

struct waiver_index;

/* Makes the index if *index is NULL. False when memory runs out. */
bool waiver_index_add(struct waiver_index **index, const plangate_waiver *waiver,
                      struct arena *arena);

/* Visits every waiver that matches `name`, or its end, in any letter case, and perhaps others. */
void waiver_index_search(const struct waiver_index *index, plangate_text name,
                         void (*visit)(void *context, const plangate_waiver *waiver),
                         void *context);

/* Frees what is not in the arena. Accepts NULL. */
void waiver_index_free(struct waiver_index *index);

#endif
