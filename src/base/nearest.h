/* Finds the word that a user meant, by edit distance. */
#ifndef BASE_NEAREST_H
#define BASE_NEAREST_H

#include "base/text.h"

struct nearest {
    plangate_text typed;
    size_t distance;  /* What a candidate has to beat. */
    const char *word; /* The best so far, or NULL while none is near. */
};

struct nearest nearest_to(plangate_text typed);
void nearest_offer(struct nearest *nearest, const char *candidate);

#endif
