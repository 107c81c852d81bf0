/* An index of statements by the tables, columns and words that they have. */
#ifndef WORKLOAD_CLUES_H
#define WORKLOAD_CLUES_H

#include "workload/likeness.h"

struct clue {
    uint32_t key;
    uint32_t statement;
};

/* By key, then by statement, once it is sorted. */
struct clue_index {
    struct clue *clues;
    size_t count;
};

size_t count_clues(const struct features *features);

/* Writes all that the statement can be looked up by, and returns how many clues that is. */
size_t list_clues(const struct features *features, uint64_t path, uint32_t statement,
                  struct clue *clues);

void clues_sort(struct clue_index *index);

/* The part of a sorted index that has this key. */
struct clue_index clues_find(const struct clue_index *index, uint32_t key);

#endif
