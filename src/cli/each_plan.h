/* Reads every plan under some paths, on all threads. */
#ifndef CLI_EACH_PLAN_H
#define CLI_EACH_PLAN_H

#include "cli/report_writer.h"

struct visited_plan {
    const char *file;
    const char *relative; /* As in struct walked. */
    plangate_plan *plan;  /* A visitor that keeps either of these two leaves NULL here. */
    plangate_piece *piece;
};

struct plan_visitor {
    struct report_writer *writer;
    char *const *paths;
    size_t path_count;
    void *context;
    size_t notes_size; /* Of what a thread keeps between calls, which starts as zeros. */
    /* On any thread. Errors in the input have already gone to the batch. */
    void (*visit)(void *context, void *notes, struct report_batch *batch,
                  struct visited_plan *item);
    /* In input order, one thread at a time, before the batch is printed. May be NULL. */
    void (*collect)(void *context, void *notes, struct report_batch *batch);
    void (*free_notes)(void *notes); /* May be NULL. */
};

void for_each_plan(const struct plan_visitor *visitor);

#endif
