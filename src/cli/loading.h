/* Reads plans on all threads, and hands them over in input order, for commands that keep them. */
#ifndef CLI_LOADING_H
#define CLI_LOADING_H

#include "cli/report_writer.h"

struct loaded_plan {
    plangate_plan *plan;
    uint64_t key;
    uint64_t shape;
    const char *relative; /* As in struct walked. */

    /* A transcript may print one PREPARE in several layouts. The richest stands for them all. */
    struct loaded_plan *richer; /* NULL in that one. */
    struct loaded_plan *poorer;

    struct loaded_plan *partner; /* Set by pair_up, on the richest. */
    struct loaded_plan *next;    /* For its owner's use. */
    char file[];
};

/* Gets each loaded plan, and then owns it. Its other renderings may already have been freed.
 * Returns false when memory runs out. */
typedef bool take_plan_fn(void *context, struct loaded_plan *loaded);

void load_plans(struct report_writer *writer, char *const *paths, size_t path_count,
                take_plan_fn *take, void *context);

void loaded_plan_free(struct loaded_plan *loaded);

/* All zeros is an empty one. */
struct collection {
    struct loaded_plan *first;
    struct loaded_plan *last;
    size_t count;
    bool is_folder; /* Every plan came from below a folder that was named. */
};

void collect(struct collection *collection, struct report_writer *writer, char *const *paths,
             size_t path_count);
void collection_free(struct collection *collection);

#endif
