#include "cli/each_plan.h"

#include "base/error.h"
#include "cli/plan_source.h"
#include "cli/progress.h"
#include "cli/walk.h"
#include "cli/worker_pool.h"

enum {
    BATCH_BYTES = 192 << 10,
    BATCH_TASKS = 1024,
    SMALL_FILE_BYTES = 8 << 10, /* What opening one is worth, in bytes of plan. */
};

/* A piece, an error, or else a small file to read whole. */
struct task {
    const char *file;
    const char *relative;
    plangate_piece *piece;
    const plangate_error *error;
};

struct visit_state {
    const struct plan_visitor *visitor;
    struct walk walk;
    struct walked walked; /* The file that `reader` is open on. */
    struct plan_source reader;
};

struct worker {
    struct task tasks[BATCH_TASKS];
    size_t task_count;
    struct arena arena; /* For the tasks' names and errors. */
    bool out_of_memory;
    struct report_batch batch;
    _Alignas(max_align_t) char notes[];
};

static void start(void *context, void *state)
{
    const struct visit_state *visiting = context;
    struct worker *worker = state;
    batch_start(&worker->batch, visiting->visitor->writer);
}

/* Returns a task with only the file's names set, or one with no file when memory runs out. */
static struct task task_for(struct worker *worker, const struct walked *walked)
{
    const char *file = arena_string(&worker->arena, text_of_string(walked->path));
    worker->out_of_memory |= !file;
    return (struct task){.file = file,
                         .relative = file ? file + strlen(file) - strlen(walked->relative) : NULL};
}

static void add_task(struct worker *worker, struct task task, const plangate_error *error)
{
    plangate_error *kept = error ? ARENA_ARRAY(&worker->arena, plangate_error, 1) : NULL;
    if (kept)
        *kept = *error;
    task.error = kept;
    worker->out_of_memory |= error && !kept;
    worker->tasks[worker->task_count++] = task;
}

/* Returns the bytes of work that it added. */
static size_t take_pieces(struct visit_state *visiting, struct worker *worker, size_t wanted)
{
    struct task task = task_for(worker, &visiting->walked);
    size_t bytes = 0;
    while (visiting->reader.is_open && bytes < wanted && worker->task_count < BATCH_TASKS) {
        plangate_error error;
        plangate_status status = plan_source_next(&visiting->reader, &task.piece, &error);
        if (status != PLANGATE_END)
            add_task(worker, task, task.piece ? NULL : &error);
        bytes += task.piece ? plangate_piece_size(task.piece) : 0;
    }
    return bytes;
}

static size_t take_file(struct visit_state *visiting, struct worker *worker)
{
    const struct walked *walked = &visiting->walked;
    plangate_error error;
    if (walked->problem)
        error_set(&error, PLANGATE_READ_FAILED, 0, "%s", walked->problem);
    else if (!walked->is_small &&
             plan_source_open(&visiting->reader, visiting->walk.options, walked->path, &error))
        return 0;
    add_task(worker, task_for(worker, walked), walked->is_small ? NULL : &error);
    return SMALL_FILE_BYTES;
}

static bool take(void *context, void *state)
{
    struct visit_state *visiting = context;
    struct worker *worker = state;
    for (size_t bytes = 0; bytes < BATCH_BYTES && worker->task_count < BATCH_TASKS;) {
        if (visiting->reader.is_open)
            bytes += take_pieces(visiting, worker, BATCH_BYTES - bytes);
        else if (walk_next(&visiting->walk, &visiting->walked))
            bytes += take_file(visiting, worker);
        else
            return false;
    }
    return true;
}

static void read_piece(const struct plan_visitor *visitor, struct worker *worker, struct task *task)
{
    struct visited_plan item = {task->file, task->relative, NULL, task->piece};
    plangate_error error;
    if (plangate_piece_read(task->piece, visitor->writer->options->catalog, &item.plan, &error) ==
        PLANGATE_OK) {
        const char *source_file = plangate_plan_summary(item.plan)->source_file;
        item.file = source_file ? source_file : item.file;
        worker->batch.totals.plans++;
        visitor->visit(visitor->context, worker->notes, &worker->batch, &item);
    } else {
        batch_error(&worker->batch, task->file, &error);
    }
    plangate_plan_free(item.plan);
    task->piece = item.piece;
}

static void read_file(const struct plan_visitor *visitor, struct worker *worker, struct task task)
{
    struct plan_source reader;
    plangate_error error;
    plangate_status status = PLANGATE_READ_FAILED;
    if (plan_source_open(&reader, visitor->writer->options, task.file, &error))
        while ((status = plan_source_next(&reader, &task.piece, &error)) == PLANGATE_OK) {
            read_piece(visitor, worker, &task);
            plangate_piece_free(task.piece);
        }
    if (status != PLANGATE_END)
        batch_error(&worker->batch, task.file, &error);
}

static void do_task(const struct plan_visitor *visitor, struct worker *worker, struct task *task)
{
    if (task->error)
        batch_error(&worker->batch, task->file, task->error);
    else if (task->piece)
        read_piece(visitor, worker, task);
    else
        read_file(visitor, worker, *task);
}

static void work(void *context, void *state)
{
    const struct visit_state *visiting = context;
    struct worker *worker = state;
    for (size_t i = 0; i < worker->task_count && !worker->out_of_memory; i++)
        do_task(visiting->visitor, worker, &worker->tasks[i]);
    /* Only now, so that each plan gets the memory of the one before, which is still in the
     * cache. */
    for (size_t i = 0; i < worker->task_count; i++)
        plangate_piece_free(worker->tasks[i].piece);
    worker->task_count = 0;
}

static bool hand_in(void *context, void *state)
{
    const struct plan_visitor *visitor = ((const struct visit_state *)context)->visitor;
    struct worker *worker = state;
    if (worker->out_of_memory)
        writer_no_memory(visitor->writer);
    if (visitor->collect)
        visitor->collect(visitor->context, worker->notes, &worker->batch);
    writer_take(visitor->writer, &worker->batch);
    progress_show(visitor->writer->totals.plans, "plans");
    arena_free(&worker->arena);
    return !visitor->writer->broken;
}

static void finish(void *context, void *state)
{
    const struct plan_visitor *visitor = ((const struct visit_state *)context)->visitor;
    struct worker *worker = state;
    if (visitor->free_notes)
        visitor->free_notes(worker->notes);
    batch_free(&worker->batch);
}

void for_each_plan(const struct plan_visitor *visitor)
{
    const struct options *options = visitor->writer->options;
    struct visit_state visiting = {
        .visitor = visitor,
        .walk = {.options = options, .paths = visitor->paths, .path_count = visitor->path_count},
    };
    struct pool_job job = {
        &visiting, sizeof(struct worker) + visitor->notes_size, start, take, work, hand_in, finish};
    if (!pool_run(&job, visitor->writer->is_serial ? 1 : options->jobs))
        writer_no_memory(visitor->writer);
    plan_source_close(&visiting.reader);
    walk_end(&visiting.walk);
}
