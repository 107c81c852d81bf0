#include "base/error.h"
#include "cli/commands.h"
#include "cli/piece_reader.h"
#include "cli/replay/histories.h"
#include "cli/replay/listing.h"
#include "cli/replay/trace.h"
#include "cli/report/outcome.h"
#include "cli/walk.h"

struct replay {
    const plangate_rules *rules;
    struct player of_histories; /* Each trace has a clock, and so a player, of its own. */
    struct histories histories;
};

static struct player new_player(const struct replay *replay)
{
    const struct player *model = &replay->of_histories;
    return (struct player){.writer = model->writer,
                           .batch = model->batch,
                           .replayed = model->replayed,
                           .listing = model->listing};
}

/* A logged plan is a whole history, so a log of any size is played as it is read. */
static void play_alone(const struct replay *replay, const char *file, plangate_snapshot *snapshot)
{
    struct buffer id = {0};
    buffer_printf(&id, "line %llu", (unsigned long long)snapshot->line);
    snapshot->id = buffer_text(&id);
    struct player player = new_player(replay);
    struct histories one = {0};
    if (player_start(&player, replay->rules)) {
        histories_add(&one, &player, file, snapshot);
        histories_play(&one, &player);
    } else {
        plangate_snapshot_free(snapshot);
    }
    buffer_free(&id);
}

static void collect_snapshots(struct replay *replay, struct piece_reader *source, const char *file)
{
    struct player *player = &replay->of_histories;
    plangate_piece *piece;
    plangate_error error;
    plangate_status status;
    while ((status = piece_reader_next(source, &piece, &error)) == PLANGATE_OK) {
        plangate_snapshot *snapshot;
        if (plangate_piece_read_snapshot(piece, player->writer->options->catalog, &snapshot,
                                         &error) != PLANGATE_OK)
            batch_error(player->batch, file, &error);
        else if (snapshot->id.size)
            histories_add(&replay->histories, player, file, snapshot);
        else
            play_alone(replay, file, snapshot);
        plangate_piece_free(piece);
    }
    if (status != PLANGATE_END)
        batch_error(player->batch, file, &error);
}

static void replay_file(struct replay *replay, const struct walked *walked)
{
    const struct player *model = &replay->of_histories;
    struct piece_reader source;
    plangate_error error;
    if (walked->problem)
        error_set(&error, PLANGATE_READ_FAILED, 0, "%s", walked->problem);
    if (walked->problem ||
        !piece_reader_open(&source, model->writer->options, walked->path, &error)) {
        batch_error(model->batch, walked->path, &error);
    } else if (is_trace(input_peek(&source.input))) {
        struct player player = new_player(replay);
        if (player_start(&player, replay->rules))
            trace_play(&player, replay->rules, walked->path, &source.input);
        piece_reader_close(&source);
    } else {
        collect_snapshots(replay, &source, walked->path);
    }
}

static bool has_any_effect(const plangate_script *script)
{
    const uint64_t *limits = script->services[0]->thresholds;
    bool has_own_service = !script->services[script->service_count - 1]->predefined;
    return script->rules.count || has_own_service || script->state || script->services[0]->state ||
           limits[PLANGATE_EXEC_TIMEOUT] || limits[PLANGATE_WAIT_TIMEOUT] ||
           limits[PLANGATE_MAX_ROWS_FETCHED] ||
           limits[PLANGATE_MAX_CPU_BUSY] != PLANGATE_DEFAULT_MAX_CPU_BUSY ||
           limits[PLANGATE_MAX_MEM_USAGE] != PLANGATE_DEFAULT_MAX_MEM_USAGE ||
           script->services[0]->active_from || script->services[0]->active_to < 24 * 60 - 1;
}

static bool check_script(const struct options *options, const plangate_rules *rules)
{
    plangate_error error;
    plangate_route route;
    if (!has_any_effect(plangate_rules_script(rules)))
        error_set(&error, PLANGATE_REFUSED, 0,
                  "the script has no rule, service or limit, so it would let anything run\n"
                  "add one, such as ADD RULE EXEC or ALTER WMS EXEC_TIMEOUT");
    else if (!options->client.service ||
             plangate_rules_route(rules, &options->client, PLANGATE_RULE_EXEC, &route, &error) ==
                 PLANGATE_OK)
        return true;
    complain_about(options, options->rules, "error", &error);
    return false;
}

static enum exit_status replay_with(const struct options *asked, const plangate_rules *rules)
{
    bool lists = asked->listing_time != PLANGATE_NEVER;
    const struct options used = lists ? options_for_own_report(asked) : *asked;
    const struct options *options = &used;
    struct listing listing;
    listing_start(&listing);
    struct report_writer writer;
    if (!check_script(options, rules) ||
        !writer_open(&writer, options, plangate_rules_script(rules)))
        return EXIT_TROUBLE;
    static struct replay_totals replayed;
    replayed.script = plangate_rules_script(rules);
    writer.summary.replayed = &replayed;
    struct report_batch batch;
    batch_start(&batch, &writer);
    struct replay replay = {
        .rules = rules,
        .of_histories = {
            .writer = &writer, .batch = &batch, .replayed = &replayed, .listing = &listing}};
    if (player_start(&replay.of_histories, rules)) {
        struct walk walk = {
            .options = options, .paths = options->paths, .path_count = options->path_count};
        for (struct walked walked; !writer.broken && walk_next(&walk, &walked);)
            replay_file(&replay, &walked);
        walk_end(&walk);
        histories_play(&replay.histories, &replay.of_histories);
    }
    if (lists)
        listing_print(&listing, &batch.pages[0], options->listing_time,
                      asked->reports[0].format == &json_format);
    writer_take(&writer, &batch);
    batch_free(&batch);
    return writer_close(&writer);
}

enum exit_status run_replay(const struct options *options)
{
    if (!options->rules) {
        complain("replay needs a script\nusage: plangate replay --rules FILE PATH...");
        return EXIT_TROUBLE;
    }
    plangate_rules *rules = load_rules(options, options->rules);
    enum exit_status status = rules ? replay_with(options, rules) : EXIT_TROUBLE;
    plangate_rules_free(rules);
    return status;
}
