/* Reads plans on all threads, and hands them over in input order, for commands that keep them. */
#ifndef CLI_GATHER_H
#define CLI_GATHER_H

#include "cli/press.h"

struct specimen {
    plangate_plan *plan;
    uint64_t key;
    uint64_t shape;
    const char *relative; /* As in struct walked. */

    /* A transcript may print one PREPARE in several layouts. The richest stands for them all. */
    struct specimen *richer; /* NULL in that one. */
    struct specimen *poorer;

    struct specimen *partner; /* Set by pair_up, on the richest. */
    struct specimen *next;    /* For its owner's use. */
    char file[];
};

/* Gets each specimen, and then owns it. Its other renderings may already have been freed. Returns
 * false when memory runs out. */
typedef bool gather_fn(void *context, struct specimen *specimen);

void gather(struct press *press, char *const *paths, size_t path_count, gather_fn *take,
            void *context);

void specimen_free(struct specimen *specimen);

/* All zeros is an empty one. */
struct collection {
    struct specimen *first;
    struct specimen *last;
    size_t count;
    bool is_folder; /* Every plan came from below a folder that was named. */
};

void collect(struct collection *collection, struct press *press, char *const *paths,
             size_t path_count);
void collection_free(struct collection *collection);

#endif
