/* Threads that take batches of work in turn, do them side by side, and hand them in in order.
 *
 * Each thread does all three steps for its own batch, so the batch stays in one core's cache. No
 * thread starts until there is more than one batch. */
#ifndef CLI_WORKER_POOL_H
#define CLI_WORKER_POOL_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_THREADS = 256
};

struct pool_job {
    void *context;
    size_t worker_size; /* Of each thread's own state, which starts as zeros. */
    void (*start)(void *context, void *worker);
    /* One thread at a time. Returns whether more work may follow this batch. */
    bool (*take)(void *context, void *worker);
    void (*work)(void *context, void *worker);
    /* One thread at a time, in the order of `take`. Returns false to end the job early. */
    bool (*hand_in)(void *context, void *worker);
    void (*finish)(void *context, void *worker);
};

/* `jobs` of 0 means a thread for each core. Returns false if memory ran out before any work. */
bool pool_run(const struct pool_job *job, unsigned jobs);

#endif
