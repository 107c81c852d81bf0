#include "cli/survey.h"

#include "base/error.h"
#include "cli/crew.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "cli/walk.h"
#include "report/json_values.h"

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

struct surveyor {
    const struct survey *survey;
    struct walk walk;
    struct walked walked; /* The file that `source` is open on. */
    struct source source;
};

struct worker {
    struct task tasks[BATCH_TASKS];
    size_t task_count;
    struct arena arena; /* For the tasks' names and errors. */
    bool out_of_memory;
    struct sheet sheet;
    _Alignas(max_align_t) char notes[];
};

static void start(void *context, void *state)
{
    const struct surveyor *surveyor = context;
    struct worker *worker = state;
    sheet_start(&worker->sheet, surveyor->survey->press);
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
static size_t take_pieces(struct surveyor *surveyor, struct worker *worker, size_t wanted)
{
    struct task task = task_for(worker, &surveyor->walked);
    size_t bytes = 0;
    while (surveyor->source.finder && bytes < wanted && worker->task_count < BATCH_TASKS) {
        plangate_error error;
        plangate_status status = source_next(&surveyor->source, &task.piece, &error);
        if (status != PLANGATE_END)
            add_task(worker, task, task.piece ? NULL : &error);
        bytes += task.piece ? plangate_piece_size(task.piece) : 0;
    }
    return bytes;
}

static size_t take_file(struct surveyor *surveyor, struct worker *worker)
{
    const struct walked *walked = &surveyor->walked;
    plangate_error error;
    if (walked->problem)
        error_set(&error, PLANGATE_READ_FAILED, 0, "%s", walked->problem);
    else if (!walked->is_small &&
             source_open(&surveyor->source, surveyor->walk.options, walked->path, &error))
        return 0;
    add_task(worker, task_for(worker, walked), walked->is_small ? NULL : &error);
    return SMALL_FILE_BYTES;
}

static bool take(void *context, void *state)
{
    struct surveyor *surveyor = context;
    struct worker *worker = state;
    for (size_t bytes = 0; bytes < BATCH_BYTES && worker->task_count < BATCH_TASKS;) {
        if (surveyor->source.finder)
            bytes += take_pieces(surveyor, worker, BATCH_BYTES - bytes);
        else if (walk_next(&surveyor->walk, &surveyor->walked))
            bytes += take_file(surveyor, worker);
        else
            return false;
    }
    return true;
}

static void read_piece(const struct survey *survey, struct worker *worker, const struct task *task)
{
    struct surveyed item = {task->file, task->relative, NULL};
    plangate_error error;
    if (plangate_piece_read(task->piece, survey->press->options->catalog, &item.plan, &error) ==
        PLANGATE_OK) {
        worker->sheet.totals.plans++;
        survey->visit(survey->context, worker->notes, &worker->sheet, &item);
    } else {
        sheet_error(&worker->sheet, task->file, &error);
    }
    plangate_plan_free(item.plan);
    json_keep_values(false); /* The library shares jansson, and so its allocator. */
}

static void read_file(const struct survey *survey, struct worker *worker, struct task task)
{
    struct source source;
    plangate_error error;
    plangate_status status = PLANGATE_READ_FAILED;
    if (source_open(&source, survey->press->options, task.file, &error))
        while ((status = source_next(&source, &task.piece, &error)) == PLANGATE_OK) {
            read_piece(survey, worker, &task);
            plangate_piece_free(task.piece);
        }
    if (status != PLANGATE_END)
        sheet_error(&worker->sheet, task.file, &error);
}

static void do_task(const struct survey *survey, struct worker *worker, const struct task *task)
{
    if (task->error)
        sheet_error(&worker->sheet, task->file, task->error);
    else if (task->piece)
        read_piece(survey, worker, task);
    else
        read_file(survey, worker, *task);
}

static void work(void *context, void *state)
{
    const struct surveyor *surveyor = context;
    struct worker *worker = state;
    for (size_t i = 0; i < worker->task_count && !worker->out_of_memory; i++)
        do_task(surveyor->survey, worker, &worker->tasks[i]);
    /* Only now, so that each plan gets the memory of the one before, which is still in the cache.
     */
    for (size_t i = 0; i < worker->task_count; i++)
        plangate_piece_free(worker->tasks[i].piece);
    worker->task_count = 0;
}

static bool hand_in(void *context, void *state)
{
    const struct survey *survey = ((const struct surveyor *)context)->survey;
    struct worker *worker = state;
    if (worker->out_of_memory)
        press_no_memory(survey->press);
    if (survey->collect)
        survey->collect(survey->context, worker->notes, &worker->sheet);
    press_take(survey->press, &worker->sheet);
    progress_show(survey->press->totals.plans, "plans");
    arena_free(&worker->arena);
    return !survey->press->broken;
}

static void finish(void *context, void *state)
{
    const struct survey *survey = ((const struct surveyor *)context)->survey;
    struct worker *worker = state;
    if (survey->free_notes)
        survey->free_notes(worker->notes);
    sheet_free(&worker->sheet);
}

void survey_run(const struct survey *survey)
{
    const struct options *options = survey->press->options;
    struct surveyor surveyor = {
        .survey = survey,
        .walk = {.options = options, .paths = survey->paths, .path_count = survey->path_count},
    };
    struct crew_job job = {
        &surveyor, sizeof(struct worker) + survey->notes_size, start, take, work, hand_in, finish};
    if (!crew_run(&job, survey->press->is_serial ? 1 : options->jobs))
        press_no_memory(survey->press);
    source_close(&surveyor.source);
    walk_end(&surveyor.walk);
}
