#include "cli/worker_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

struct pool {
    const struct pool_job *job;
    unsigned jobs;

    pthread_mutex_t taking;
    uint64_t taken;
    pthread_t helpers[MAX_THREADS];
    unsigned helper_count;
    atomic_bool done;

    pthread_mutex_t handing_in;
    pthread_cond_t turn_changed;
    uint64_t handed_in;
};

static unsigned count_cores(void)
{
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return count < MAX_THREADS ? (unsigned)count : MAX_THREADS;
}

static void *work(void *context);

/* If a thread cannot start, those that there are do its share. */
static void add_helper(struct pool *pool)
{
    if (!pool->jobs)
        pool->jobs = count_cores();
    if (pool->helper_count + 1 < pool->jobs &&
        pthread_create(&pool->helpers[pool->helper_count], NULL, work, pool) == 0)
        pool->helper_count++;
}

static bool take(struct pool *pool, void *worker, uint64_t *turn)
{
    pthread_mutex_lock(&pool->taking);
    bool has_batch = !pool->done;
    if (has_batch) {
        *turn = pool->taken++;
        if (pool->job->take(pool->job->context, worker))
            add_helper(pool);
        else
            pool->done = true;
    }
    pthread_mutex_unlock(&pool->taking);
    return has_batch;
}

static void hand_in(struct pool *pool, void *worker, uint64_t turn)
{
    pthread_mutex_lock(&pool->handing_in);
    while (pool->handed_in != turn)
        pthread_cond_wait(&pool->turn_changed, &pool->handing_in);
    if (!pool->job->hand_in(pool->job->context, worker))
        pool->done = true;
    pool->handed_in++;
    pthread_cond_broadcast(&pool->turn_changed);
    pthread_mutex_unlock(&pool->handing_in);
}

static void *work(void *context)
{
    struct pool *pool = context;
    const struct pool_job *job = pool->job;
    void *worker = calloc(1, job->worker_size);
    if (!worker)
        return NULL;
    job->start(job->context, worker);
    for (uint64_t turn; take(pool, worker, &turn);) {
        job->work(job->context, worker);
        hand_in(pool, worker, turn);
    }
    job->finish(job->context, worker);
    free(worker);
    return NULL;
}

bool pool_run(const struct pool_job *job, unsigned jobs)
{
    struct pool pool = {.job = job,
                        .jobs = jobs,
                        .taking = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                        .handing_in = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                        .turn_changed = PTHREAD_COND_INITIALIZER};
    work(&pool);
    /* This thread has seen the end while holding the lock, so no more helpers can start. */
    for (unsigned i = 0; i < pool.helper_count; i++)
        pthread_join(pool.helpers[i], NULL);
    return pool.taken;
}
