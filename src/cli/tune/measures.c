#include "cli/tune/measures.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/keyed.h"
#include "cli/plan_source.h"
#include "cli/progress.h"
#include "cli/walk.h"

#include <math.h>
#include <sys/stat.h>

/* The most that any snapshot shows of one execution. */
struct execution {
    uint64_t key;
    plangate_counters counters;
    UT_hash_handle hh;
};

struct reading {
    struct measures *measures;
    struct report_writer *writer;
    struct report_batch batch;
    struct execution *executions;
    struct arena arena;
};

static struct dialect_measures *measures_of(struct measures *measures, const char *dialect)
{
    struct dialect_measures **link = &measures->dialects;
    while (*link && strcmp((*link)->dialect, dialect) != 0)
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link)))
        (*link)->dialect = dialect;
    return *link;
}

static void add_plan(struct reading *reading, const plangate_plan *plan)
{
    const double ms_a_minute = 60000;
    const plangate_summary *summary = plangate_plan_summary(plan);
    struct measures *measures = reading->measures;
    struct dialect_measures *own = measures_of(measures, summary->dialect);
    if (!own) {
        writer_no_memory(reading->writer);
        return;
    }
    own->plans++;
    progress_show(++measures->plans, "plans");
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        distribution_add(&own->estimates[operand], summary->estimates[operand]);
    plangate_estimate time = summary->estimates[PLANGATE_ACTUAL_TIME];
    time.value /= ms_a_minute;
    distribution_add(&measures->counters[PLANGATE_ELAPSED_TIME], time);
    distribution_add(&measures->counters[PLANGATE_ACCESSED_ROWS],
                     summary->estimates[PLANGATE_ACTUAL_ROWS_READ]);
}

static void add_snapshot(struct reading *reading, const plangate_snapshot *snapshot)
{
    uint64_t key = key_with_text((uint64_t)snapshot->started_at, snapshot->id);
    struct execution *execution;
    HASH_FIND(hh, reading->executions, &key, sizeof key, execution);
    if (!execution && (execution = ARENA_ARRAY(&reading->arena, struct execution, 1))) {
        *execution = (struct execution){.key = key, .counters = plangate_unknown_counters()};
        HASH_ADD(hh, reading->executions, key, sizeof key, execution);
    }
    if (!execution || !execution->hh.tbl) {
        writer_no_memory(reading->writer);
        return;
    }
    plangate_counters seen = snapshot->counters;
    seen.values[PLANGATE_ELAPSED_TIME] = (double)snapshot->elapsed / PLANGATE_MINUTE;
    for (plangate_counter i = 0; i <= PLANGATE_ELAPSED_TIME; i++)
        execution->counters.values[i] = fmax(execution->counters.values[i], seen.values[i]);
}

/* Returns how many the file has. Its faults are for the reading of its plans to report. */
static uint64_t read_snapshots(struct reading *reading, const char *path)
{
    const struct options *options = reading->writer->options;
    struct piece_reader reader;
    plangate_error error;
    uint64_t count = 0;
    if (!piece_reader_open(&reader, options, path, &error))
        return 0;
    plangate_finder_seek(reader.finder, PLANGATE_FIND_SNAPSHOTS);
    for (plangate_piece *piece; piece_reader_next(&reader, &piece, &error) == PLANGATE_OK;) {
        plangate_snapshot *snapshot;
        plangate_piece_read_snapshot(piece, options->catalog, &snapshot, &error);
        bool is_statistics = snapshot && snapshot->id.size;
        count += is_statistics;
        if (is_statistics && snapshot->started_at != PLANGATE_NEVER)
            add_snapshot(reading, snapshot);
        plangate_snapshot_free(snapshot);
        plangate_piece_free(piece);
    }
    return count;
}

/* A file without a plan has one fault that says so, which waits in `first_fault`. Returns whether
 * that is all that the file has. */
static bool read_plans(struct reading *reading, const char *path, plangate_error *first_fault)
{
    const struct options *options = reading->writer->options;
    struct plan_source source;
    if (!plan_source_open(&source, options, path, first_fault))
        return true;
    bool is_waiting = false;
    plangate_error error;
    plangate_piece *piece;
    plangate_status status = PLANGATE_OK;
    for (uint64_t count = 0; status == PLANGATE_OK; count++) {
        if ((status = plan_source_next(&source, &piece, &error)) == PLANGATE_END)
            break;
        if (is_waiting)
            batch_error(&reading->batch, path, first_fault);
        plangate_plan *plan = NULL;
        if (piece)
            plangate_piece_read(piece, options->catalog, &plan, &error);
        is_waiting = !plan && !count;
        if (plan)
            add_plan(reading, plan);
        else if (is_waiting)
            *first_fault = error;
        else
            batch_error(&reading->batch, path, &error);
        plangate_plan_free(plan);
        plangate_piece_free(piece);
    }
    return is_waiting;
}

static bool can_be_read_twice(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void read_file(struct reading *reading, const struct walked *walked)
{
    const uint64_t *timed = &reading->measures->counters[PLANGATE_ELAPSED_TIME].known;
    uint64_t timed_before = *timed;
    plangate_error fault;
    if (walked->problem) {
        error_set(&fault, PLANGATE_READ_FAILED, 0, "%s", walked->problem);
        batch_error(&reading->batch, walked->path, &fault);
        return;
    }
    bool has_no_plan = read_plans(reading, walked->path, &fault);
    /* Plans that ran have given their executions already. */
    bool has_statistics = *timed == timed_before && can_be_read_twice(walked->path) &&
                          read_snapshots(reading, walked->path);
    if (has_no_plan && !has_statistics)
        batch_error(&reading->batch, walked->path, &fault);
}

void measures_read(struct measures *measures, struct report_writer *writer)
{
    const struct options *options = writer->options;
    struct reading reading = {.measures = measures, .writer = writer};
    struct walk walk = {
        .options = options, .paths = options->paths, .path_count = options->path_count};
    batch_start(&reading.batch, writer);
    for (struct walked walked; !writer->broken && walk_next(&walk, &walked);) {
        read_file(&reading, &walked);
        writer_take(writer, &reading.batch);
    }
    for (const struct execution *each = reading.executions; each; each = each->hh.next)
        for (plangate_counter i = 0; i <= PLANGATE_ELAPSED_TIME; i++)
            distribution_add(&measures->counters[i],
                             (plangate_estimate){each->counters.values[i], PLANGATE_EXACT});
    HASH_CLEAR(hh, reading.executions);
    arena_free(&reading.arena);
    walk_end(&walk);
    batch_free(&reading.batch);
}

void measures_free(struct measures *measures)
{
    for (struct dialect_measures *next, *each = measures->dialects; each; each = next) {
        next = each->next;
        free(each);
    }
}
