/* A priority queue of things that fall due. Ties go to whichever was scheduled first. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of the thing itself. All zeros is one that is not scheduled. */
struct timer {
    int64_t due;
    uint64_t order;
    size_t slot; /* From 1. */
};

#define OWNER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* All zeros is an empty heap. */
struct heap {
    struct timer **timers;
    size_t count;
    size_t capacity;
    uint64_t scheduled;
};

/* Makes room for `count` timers, so that scheduling cannot fail. */
bool heap_reserve(struct heap *heap, size_t count);

/* Schedules or moves the timer. INT64_MAX removes it. */
void heap_schedule(struct heap *heap, struct timer *timer, int64_t due);

static inline struct timer *heap_first(const struct heap *heap)
{
    return heap->count ? heap->timers[1] : NULL;
}

static inline int64_t heap_next_due(const struct heap *heap)
{
    return heap->count ? heap->timers[1]->due : INT64_MAX;
}

void heap_free(struct heap *heap);

#endif
