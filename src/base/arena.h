/* Memory that is handed out in order and freed all at once. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/text.h"

/* All zeros is an empty arena. */
struct arena {
    struct arena_block *newest;
    char *next;
    size_t left;
    size_t block_size; /* Of the next block. An owner that can guess its needs sets it. */
};

enum {
    ARENA_ALIGNMENT = 8
};

void *arena_alloc_in_new_block(struct arena *arena, size_t size);

/* Returns uninitialised memory, or NULL when there is none. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
    if (size >= arena->left)
        return arena_alloc_in_new_block(arena, size);
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

/* A copy, or NULL. For a large structure it is faster than assignment, which becomes `rep movs`. */
void *arena_copy(struct arena *arena, const void *original, size_t size);

/* A copy with a terminator, or NULL. */
char *arena_string(struct arena *arena, plangate_text text);

/* An array that grows in an arena. All zeros is an empty one. */
#define LIST_OF(type)      \
    struct {               \
        type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

bool arena_grow_list(struct arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* Adds an uninitialised item and returns its address, which holds until the next one is added;
 * NULL when memory runs out. */
#define LIST_ADD(arena, list)                                                               \
    ((list).count < (list).capacity ||                                                      \
             arena_grow_list(arena, &(list).items, &(list).capacity, sizeof(*(list).items)) \
         ? &(list).items[(list).count++]                                                    \
         : NULL)

void arena_free(struct arena *arena);

#endif
