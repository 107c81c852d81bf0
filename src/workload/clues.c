#include "workload/clues.h"

#include "base/keyed.h"

#include <stdlib.h>

enum {
    WHOLE_CLUES = 2 /* A statement's skeleton and its path. */
};

size_t count_clues(const struct features *features)
{
    return (size_t)features->tables.count + features->columns.count + features->words.count +
           WHOLE_CLUES;
}

size_t list_clues(const struct features *features, uint64_t path, uint32_t statement,
                  struct clue *clues)
{
    uint32_t whole[WHOLE_CLUES] = {(uint32_t)features->skeleton, (uint32_t)path};
    const name_set sets[] = {
        features->tables, features->columns, features->words, {whole, WHOLE_CLUES, 0}};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        for (uint32_t j = 0; j < sets[i].count; j++)
            clues[count++] = (struct clue){(uint32_t)key_with(i, sets[i].items[j]), statement};
    return count;
}

static int by_key(const void *a, const void *b)
{
    const struct clue *first = a;
    const struct clue *second = b;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return (first->statement > second->statement) - (first->statement < second->statement);
}

void clues_sort(struct clue_index *index)
{
    qsort(index->clues, index->count, sizeof *index->clues, by_key);
}

static size_t count_below(const struct clue_index *index, uint64_t key)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (index->clues[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct clue_index clues_find(const struct clue_index *index, uint32_t key)
{
    size_t start = count_below(index, key);
    return (struct clue_index){index->clues + start, count_below(index, key + 1ULL) - start};
}
