/* Finds the positions of the items of a list that have a name. */
#ifndef CAPTURE_NAME_INDEX_H
#define CAPTURE_NAME_INDEX_H

#include "base/hash.h"
#include "capture/memory.h"

struct named_item {
    uint32_t position;
    struct named_item *namesake; /* The next, or NULL. */
    UT_hash_handle hh;
};

/* All zeros is an empty one. */
struct name_index {
    struct named_item *items;
    struct arena arena;
};

/* Borrows the name. */
void name_index_add(struct name_index *index, plangate_text name, uint32_t position);

/* NULL if no item has the name. */
const struct named_item *name_index_find(const struct name_index *index, plangate_text name);

void name_index_free(struct name_index *index);

#endif
