#include "cli/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

struct crew {
    const struct crew_job *job;
    unsigned jobs;

    pthread_mutex_t taking;
    uint64_t taken;
    pthread_t helpers[MOST_THREADS];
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
    return count < MOST_THREADS ? (unsigned)count : MOST_THREADS;
}

static void *work(void *context);

/* If a thread cannot start, those that there are do its share. */
static void add_helper(struct crew *crew)
{
    if (!crew->jobs)
        crew->jobs = count_cores();
    if (crew->helper_count + 1 < crew->jobs &&
        pthread_create(&crew->helpers[crew->helper_count], NULL, work, crew) == 0)
        crew->helper_count++;
}

static bool take(struct crew *crew, void *worker, uint64_t *turn)
{
    pthread_mutex_lock(&crew->taking);
    bool has_batch = !crew->done;
    if (has_batch) {
        *turn = crew->taken++;
        if (crew->job->take(crew->job->context, worker))
            add_helper(crew);
        else
            crew->done = true;
    }
    pthread_mutex_unlock(&crew->taking);
    return has_batch;
}

static void hand_in(struct crew *crew, void *worker, uint64_t turn)
{
    pthread_mutex_lock(&crew->handing_in);
    while (crew->handed_in != turn)
        pthread_cond_wait(&crew->turn_changed, &crew->handing_in);
    if (!crew->job->hand_in(crew->job->context, worker))
        crew->done = true;
    crew->handed_in++;
    pthread_cond_broadcast(&crew->turn_changed);
    pthread_mutex_unlock(&crew->handing_in);
}

static void *work(void *context)
{
    struct crew *crew = context;
    const struct crew_job *job = crew->job;
    void *worker = calloc(1, job->worker_size);
    if (!worker)
        return NULL;
    job->start(job->context, worker);
    for (uint64_t turn; take(crew, worker, &turn);) {
        job->work(job->context, worker);
        hand_in(crew, worker, turn);
    }
    job->finish(job->context, worker);
    free(worker);
    return NULL;
}

bool crew_run(const struct crew_job *job, unsigned jobs)
{
    struct crew crew = {.job = job,
                        .jobs = jobs,
                        .taking = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                        .handing_in = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                        .turn_changed = PTHREAD_COND_INITIALIZER};
    work(&crew);
    /* This thread has seen the end while holding the lock, so no more helpers can start. */
    for (unsigned i = 0; i < crew.helper_count; i++)
        pthread_join(crew.helpers[i], NULL);
    return crew.taken;
}
