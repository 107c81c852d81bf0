#include "base/heap.h"

#include <stdlib.h>

bool heap_reserve(struct heap *heap, size_t count)
{
    if (count < heap->capacity)
        return true;
    size_t capacity = 2 * count + 8;
    struct timer **timers = reallocarray(heap->timers, capacity, sizeof(struct timer *));
    if (!timers)
        return false;
    heap->timers = timers;
    heap->capacity = capacity;
    return true;
}

static bool is_before(const struct timer *a, const struct timer *b)
{
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static void put(struct heap *heap, struct timer *timer, size_t slot)
{
    heap->timers[slot] = timer;
    timer->slot = slot;
}

static void settle(struct heap *heap, struct timer *timer, size_t slot)
{
    for (; slot > 1 && is_before(timer, heap->timers[slot / 2]); slot /= 2)
        put(heap, heap->timers[slot / 2], slot);
    for (size_t child; (child = 2 * slot) <= heap->count; slot = child) {
        child += child < heap->count && is_before(heap->timers[child + 1], heap->timers[child]);
        if (!is_before(heap->timers[child], timer))
            break;
        put(heap, heap->timers[child], slot);
    }
    put(heap, timer, slot);
}

void heap_schedule(struct heap *heap, struct timer *timer, int64_t due)
{
    size_t slot = timer->slot;
    if (due != INT64_MAX) {
        if (slot && timer->due == due)
            return;
        *timer = (struct timer){due, heap->scheduled++, slot};
        settle(heap, timer, slot ? slot : ++heap->count);
    } else if (slot) {
        struct timer *last = heap->timers[heap->count--];
        if (last != timer)
            settle(heap, last, slot);
        timer->slot = 0;
    }
}

void heap_free(struct heap *heap)
{
    free(heap->timers);
    *heap = (struct heap){0};
}
