/* What `tune` learns of a workload: its plans' estimates, and what its executions took. */
#ifndef CLI_TUNE_MEASURES_H
#define CLI_TUNE_MEASURES_H

#include "cli/report_writer.h"
#include "cli/tune/distribution.h"

/* Engines count in units of their own, so each has its own distributions. */
struct dialect_measures {
    const char *dialect;
    uint64_t plans;
    struct distribution estimates[PLANGATE_OPERAND_COUNT];
    struct dialect_measures *next;
};

/* All zeros is an empty one. */
struct measures {
    uint64_t plans;
    struct dialect_measures *dialects;
    struct distribution counters[PLANGATE_COUNTER_COUNT];
};

/* Reads all the writer's paths. Errors go to the writer. */
void measures_read(struct measures *measures, struct report_writer *writer);

void measures_free(struct measures *measures);

#endif
