#include "base/keyed.h"

#include "base/hash.h"

#include <stdlib.h>

uint64_t key_with(uint64_t key, uint64_t more)
{
    return XXH3_64bits((uint64_t[]){key, more}, 2 * sizeof key);
}

uint64_t key_with_text(uint64_t key, plangate_text text)
{
    char folded[64];
    for (; text.size; text = text_after(text, sizeof folded)) {
        plangate_text part = text_head(text, sizeof folded);
        for (size_t i = 0; i < part.size; i++)
            folded[i] = to_lower(part.data[i]);
        key = XXH3_64bits_withSeed(folded, part.size, key);
    }
    return key;
}

uint64_t key_with_letters(uint64_t key, plangate_text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_digit(text.data[i]))
            key = key_with(key, (uint8_t)to_lower(text.data[i]));
    return key;
}

static int by_key(const void *a, const void *b)
{
    const struct keyed *first = a;
    const struct keyed *second = b;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return (first->position > second->position) - (first->position < second->position);
}

void keyed_sort(struct keyed *items, size_t count)
{
    if (count)
        qsort(items, count, sizeof *items, by_key);
}

size_t keyed_find(const struct keyed *items, size_t count, uint64_t key)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t keyed_run_end(const struct keyed *items, size_t start, size_t count, uint64_t key)
{
    while (start < count && items[start].key == key)
        start++;
    return start;
}

void keyed_pair(struct keyed *left, size_t left_count, struct keyed *right, size_t right_count,
                bool (*pair)(void *context, size_t left, size_t right), void *context)
{
    keyed_sort(left, left_count);
    keyed_sort(right, right_count);
    for (size_t i = 0, j = 0; i < left_count && j < right_count;) {
        uint64_t key = left[i].key < right[j].key ? left[i].key : right[j].key;
        size_t left_end = keyed_run_end(left, i, left_count, key);
        size_t right_end = keyed_run_end(right, j, right_count, key);
        while (i < left_end && j < right_end) {
            bool paired = pair(context, left[i].position, right[j].position);
            bool left_is_longer = left_end - i > right_end - j;
            i += paired || left_is_longer;
            j += paired || !left_is_longer;
        }
        i = left_end;
        j = right_end;
    }
}
