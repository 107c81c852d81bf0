/* What is known of one execution that took place: how long it took, and its counters on the way. */
#ifndef CLI_REPLAY_RECORDING_H
#define CLI_REPLAY_RECORDING_H

#include <plangate/governor.h>

/* The counters after so much time spent executing. */
struct point {
    plangate_time offset;
    plangate_counters counters;
};

struct execution {
    struct execution *next;
    uint64_t line;
    plangate_time duration; /* PLANGATE_NEVER while that is unknown; the last point then stands. */
    bool is_cut_off;        /* The record ends there, and the execution did not. */
    double rows_returned;
    size_t point_count;
    struct point points[];
};

/* With room for its points, and no end. NULL when memory runs out; `free` frees it. */
struct execution *execution_new(uint64_t line, size_t point_count);

/* Its counters after `offset` spent executing. */
plangate_counters execution_counters(const struct execution *execution, plangate_time offset);

#endif
