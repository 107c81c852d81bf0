#include "base/arena.h"

#include <stdlib.h>

enum {
    SMALLEST_BLOCK = 2048,
    LARGEST_BLOCK = 1 << 20,
    SMALLEST_LIST = 8,
};

/* With a block to each allocation, AddressSanitizer sees its bounds and a test can make it fail. */
#ifdef ARENA_WITHOUT_POOLING
#define IS_POOLING false
#else
#define IS_POOLING true
#endif

struct arena_block {
    struct arena_block *older;
    char memory[];
};

void *arena_alloc_in_new_block(struct arena *arena, size_t size)
{
    size_t capacity = arena->block_size > SMALLEST_BLOCK ? arena->block_size : SMALLEST_BLOCK;
    if (capacity < size || !IS_POOLING)
        capacity = size;
    struct arena_block *block = malloc(sizeof *block + capacity);
    if (!block)
        return NULL;
    block->older = arena->newest;
    arena->newest = block;
    arena->next = block->memory + size;
    arena->left = capacity - size;
    arena->block_size = capacity < LARGEST_BLOCK / 2 ? 2 * capacity : LARGEST_BLOCK;
    return block->memory;
}

void *arena_copy(struct arena *arena, const void *original, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return copy ? memcpy(copy, original, size) : NULL;
}

char *arena_string(struct arena *arena, plangate_text text)
{
    char *string = arena_alloc(arena, text.size + 1);
    if (!string)
        return NULL;
    if (text.size)
        memcpy(string, text.data, text.size);
    string[text.size] = '\0';
    return string;
}

bool arena_grow_list(struct arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    uint32_t grown = *capacity ? 2 * *capacity : SMALLEST_LIST;
    void *moved = grown > *capacity ? arena_alloc(arena, grown * item_size) : NULL;
    if (!moved)
        return false;
    /* `items` points at a pointer of the list's own type, so it is copied and not cast. */
    void *old;
    memcpy(&old, items, sizeof old);
    if (*capacity)
        memcpy(moved, old, *capacity * item_size);
    memcpy(items, &moved, sizeof moved);
    *capacity = grown;
    return true;
}

void arena_free(struct arena *arena)
{
    /* The arena may itself live in one of its blocks. */
    struct arena_block *block = arena->newest;
    *arena = (struct arena){0};
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}
