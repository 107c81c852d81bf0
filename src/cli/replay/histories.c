#include "cli/replay/histories.h"

#include "base/error.h"
#include "cli/replay/outcomes.h"

#include <math.h>

/* What the snapshots say of one execution. */
struct run {
    struct history *history;
    plangate_time started_at;
    uint64_t line;
    bool ended;
    double rows_returned;
    size_t order;
    LIST_OF(struct point) points;
};

struct history {
    UT_hash_handle hh;
    const char *file;
    uint64_t line;
    plangate_text id;
    plangate_text sql;
    plangate_statement statement;
    plangate_estimate estimates[PLANGATE_OPERAND_COUNT];
    plangate_snapshot *with_plan; /* Kept for that plan's sake. */
    LIST_OF(struct run) runs;
    struct played_query *played;
};

static plangate_text keep(struct histories *histories, plangate_text text)
{
    return (plangate_text){arena_string(&histories->arena, text), text.size};
}

static struct history *history_of(struct histories *histories, const char *file,
                                  const plangate_snapshot *snapshot)
{
    struct history *history;
    HASH_FIND(hh, histories->by_id, snapshot->id.data, snapshot->id.size, history);
    if (history)
        return history;
    history = ARENA_ARRAY(&histories->arena, struct history, 1);
    if (!history)
        return NULL;
    *history = (struct history){.file = arena_string(&histories->arena, text_of_string(file)),
                                .line = snapshot->line,
                                .id = keep(histories, snapshot->id),
                                .sql = keep(histories, snapshot->statement),
                                .statement = {.type = snapshot->type, .unique = snapshot->unique}};
    if (!history->file || !history->id.data || !history->sql.data)
        return NULL;
    memcpy(history->estimates, snapshot->estimates, sizeof history->estimates);
    HASH_ADD_KEYPTR(hh, histories->by_id, history->id.data, history->id.size, history);
    return history->hh.tbl ? history : NULL;
}

static struct run *last_run(const struct history *history)
{
    return history->runs.count ? &history->runs.items[history->runs.count - 1] : NULL;
}

static struct run *run_of(struct histories *histories, struct history *history,
                          const plangate_snapshot *snapshot)
{
    struct run *run = last_run(history);
    if (run && run->started_at == snapshot->started_at)
        return run;
    run = LIST_ADD(&histories->arena, history->runs);
    if (run)
        *run = (struct run){.history = history,
                            .started_at = snapshot->started_at,
                            .line = snapshot->line,
                            .order = histories->execution_count++};
    return run;
}

/* Views of one moment each have some of the counters. */
static void complete_point(struct point *point, const plangate_counters *more)
{
    for (plangate_counter i = 0; i < PLANGATE_COUNTER_COUNT; i++) {
        unsigned bit = 1U << i;
        bool is_better = !isnan(more->values[i]) && !(more->lower_bounds & bit);
        if (isnan(point->counters.values[i]) || is_better) {
            point->counters.values[i] = more->values[i];
            point->counters.lower_bounds =
                (point->counters.lower_bounds & ~bit) | (more->lower_bounds & bit);
        }
    }
}

static bool runs_backwards(const struct history *history, const plangate_snapshot *snapshot)
{
    const struct run *run = last_run(history);
    return run && (snapshot->started_at < run->started_at ||
                   (snapshot->started_at == run->started_at && run->points.count &&
                    snapshot->elapsed < run->points.items[run->points.count - 1].offset));
}

static bool add_point(struct histories *histories, struct history *history,
                      const plangate_snapshot *snapshot)
{
    struct run *run = run_of(histories, history, snapshot);
    if (!run)
        return false;
    run->ended |= snapshot->ended;
    run->rows_returned = snapshot->rows_returned;
    struct point *point = run->points.count ? &run->points.items[run->points.count - 1] : NULL;
    if (point && point->offset == snapshot->elapsed)
        complete_point(point, &snapshot->counters);
    else if ((point = LIST_ADD(&histories->arena, run->points)))
        *point = (struct point){snapshot->elapsed, snapshot->counters};
    return point;
}

void histories_add(struct histories *histories, struct player *player, const char *file,
                   plangate_snapshot *snapshot)
{
    struct history *history = history_of(histories, file, snapshot);
    if (player_check_memory(player, history) && snapshot->started_at != PLANGATE_NEVER) {
        plangate_error error;
        if (runs_backwards(history, snapshot)) {
            error_set(&error, PLANGATE_BAD_INPUT, snapshot->line,
                      "time runs backwards: this snapshot is older than the one before it of the "
                      "same query\n"
                      "give the snapshots in the order in which they were taken");
            batch_error(player->batch, file, &error);
        } else {
            player_check_memory(player, add_point(histories, history, snapshot));
        }
    }
    if (history && snapshot->plan && !history->with_plan) {
        history->with_plan = snapshot;
        history->statement.plan = snapshot->plan;
        memcpy(history->estimates, snapshot->estimates, sizeof history->estimates);
    } else {
        plangate_snapshot_free(snapshot);
    }
}

static struct played_query *prepare(struct player *player, struct history *history)
{
    plangate_client client = player->writer->options->client;
    client.attributes[PLANGATE_FILE] = history->file;
    plangate_error error;
    struct played_connection *connection = player_connect(player, history->id, &client, &error);
    if (!connection) {
        error.line = history->line;
        error.column = 1;
        batch_error(player->batch, history->file, &error);
        return NULL;
    }
    plangate_estimates given = {0};
    for (plangate_operand i = 0; i < PLANGATE_OPERAND_COUNT; i++)
        plangate_estimates_set(&given, i, history->estimates[i].value,
                               history->estimates[i].quality);
    plangate_statement statement = history->statement;
    statement.given = &given;
    struct played_query names = {.file = history->file,
                                 .line = history->line,
                                 .id = history->id,
                                 .statement = history->sql,
                                 .merges = true};
    return player_prepare(player, connection, &names, statement);
}

static void play_run(struct player *player, const struct run *run)
{
    struct history *history = run->history;
    player_advance(player, run->started_at);
    if (run == history->runs.items)
        history->played = prepare(player, history);
    if (!history->played)
        return;
    struct execution *execution = execution_new(run->line, run->points.count);
    if (!player_check_memory(player, execution))
        return;
    bool is_last = run == last_run(history);
    memcpy(execution->points, run->points.items, run->points.count * sizeof *execution->points);
    execution->duration = execution->points[run->points.count - 1].offset;
    execution->is_cut_off = is_last && !run->ended;
    execution->rows_returned = run->rows_returned;
    /* The last execution may end, and free the query, within the call. */
    struct played_connection *connection = history->played->connection;
    player_execute(player, history->played, execution);
    if (is_last)
        player_disconnect(player, connection, PLANGATE_NDCS_CONNECTION_CLOSED);
}

static int by_start(const void *left, const void *right)
{
    const struct run *a = *(const struct run *const *)left;
    const struct run *b = *(const struct run *const *)right;
    if (a->started_at != b->started_at)
        return a->started_at < b->started_at ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void report_never_executed(struct player *player, struct history *history)
{
    struct played_query *query = prepare(player, history);
    if (!query)
        return;
    outcome_note(player, query, plangate_query_record(query->handle));
    player_disconnect(player, query->connection, PLANGATE_NDCS_CONNECTION_CLOSED);
}

void histories_play(struct histories *histories, struct player *player)
{
    const struct run **runs =
        ARENA_ARRAY(&histories->arena, const struct run *, histories->execution_count + 1);
    size_t count = 0;
    if (player_check_memory(player, runs) && !player->writer->broken) {
        for (struct history *history = histories->by_id; history; history = history->hh.next)
            for (uint32_t i = 0; i < history->runs.count; i++)
                runs[count++] = &history->runs.items[i];
        qsort(runs, count, sizeof(const struct run *), by_start);
    }
    for (size_t i = 0; i < count; i++)
        play_run(player, runs[i]);
    player_advance(player, PLANGATE_NEVER);
    for (struct history *history = histories->by_id; history; history = history->hh.next)
        if (!history->runs.count)
            report_never_executed(player, history);
    player_finish(player);
    for (struct history *history = histories->by_id; history; history = history->hh.next)
        plangate_snapshot_free(history->with_plan);
    HASH_CLEAR(hh, histories->by_id);
    arena_free(&histories->arena);
}
