/* Reads every plan under some paths, on all threads. */
#ifndef CLI_SURVEY_H
#define CLI_SURVEY_H

#include "cli/press.h"

struct surveyed {
    const char *file;
    const char *relative; /* As in struct walked. */
    plangate_plan *plan;  /* A visitor that keeps it leaves NULL here. */
};

struct survey {
    struct press *press;
    char *const *paths;
    size_t path_count;
    void *context;
    size_t notes_size; /* Of what a thread keeps between calls, which starts as zeros. */
    /* On any thread. Errors in the input have already gone to the sheet. */
    void (*visit)(void *context, void *notes, struct sheet *sheet, struct surveyed *item);
    /* In input order, one thread at a time, before the sheet is printed. May be NULL. */
    void (*collect)(void *context, void *notes, struct sheet *sheet);
    void (*free_notes)(void *notes); /* May be NULL. */
};

void survey_run(const struct survey *survey);

#endif
