/* Finding equal things by sorting their hashes, which takes no table and keeps their order. */
#ifndef BASE_KEYED_H
#define BASE_KEYED_H

#include "base/text.h"

struct keyed {
    uint64_t key;
    size_t position;
};

/* One hash from two, in which their order counts. */
uint64_t key_with(uint64_t key, uint64_t more);

/* The same with text, in any letter case. */
uint64_t key_with_text(uint64_t key, plangate_text text);

/* The same without its digits, in which partitions of one table mostly differ. */
uint64_t key_with_letters(uint64_t key, plangate_text text);

/* By key, then by position. */
void keyed_sort(struct keyed *items, size_t count);

/* In a sorted list, the first position whose key is not below `key`; `count` if there is none. */
size_t keyed_find(const struct keyed *items, size_t count, uint64_t key);

/* The first position from `start` on that has another key. */
size_t keyed_run_end(const struct keyed *items, size_t start, size_t count, uint64_t key);

/* Sorts both lists, and offers `pair` the first of each key in one with the first in the other, the
 * second with the second, and so on. If it returns false, the item of the longer run is passed
 * over. */
void keyed_pair(struct keyed *left, size_t left_count, struct keyed *right, size_t right_count,
                bool (*pair)(void *context, size_t left, size_t right), void *context);

#endif
