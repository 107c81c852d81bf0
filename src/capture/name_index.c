#include "capture/name_index.h"

const struct named_item *name_index_find(const struct name_index *index, plangate_text name)
{
    struct named_item *item;
    HASH_FIND(hh, index->items, name.data, name.size, item);
    return item;
}

void name_index_add(struct name_index *index, plangate_text name, uint32_t position)
{
    struct named_item *first = (struct named_item *)name_index_find(index, name);
    struct named_item *item = allocated(ARENA_ARRAY(&index->arena, struct named_item, 1));
    *item = (struct named_item){.position = position, .namesake = first ? first->namesake : NULL};
    if (first) {
        first->namesake = item;
        return;
    }
    HASH_ADD_KEYPTR(hh, index->items, name.data, name.size, item);
    allocated(item->hh.tbl);
}

void name_index_free(struct name_index *index)
{
    HASH_CLEAR(hh, index->items);
    arena_free(&index->arena);
}
