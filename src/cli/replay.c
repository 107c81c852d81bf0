#include "base/error.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "cli/walk.h"
#include "replay/histories.h"
#include "replay/trace.h"
#include "report/outcome.h"

struct replay {
    const plangate_rules *rules;
    struct player of_histories; /* Each trace has a clock, and so a player, of its own. */
    struct histories histories;
};

static struct player new_player(const struct replay *replay)
{
    const struct player *model = &replay->of_histories;
    return (struct player){.press = model->press, .sheet = model->sheet, .ledger = model->ledger};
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

static void gather_snapshots(struct replay *replay, struct source *source, const char *file)
{
    struct player *player = &replay->of_histories;
    plangate_piece *piece;
    plangate_error error;
    plangate_status status;
    while ((status = source_next(source, &piece, &error)) == PLANGATE_OK) {
        plangate_snapshot *snapshot;
        if (plangate_piece_read_snapshot(piece, player->press->options->catalog, &snapshot,
                                         &error) != PLANGATE_OK)
            sheet_error(player->sheet, file, &error);
        else if (snapshot->id.size)
            histories_add(&replay->histories, player, file, snapshot);
        else
            play_alone(replay, file, snapshot);
        plangate_piece_free(piece);
    }
    if (status != PLANGATE_END)
        sheet_error(player->sheet, file, &error);
}

static void replay_file(struct replay *replay, const struct walked *walked)
{
    const struct player *model = &replay->of_histories;
    struct source source;
    plangate_error error;
    if (walked->problem)
        error_set(&error, PLANGATE_READ_FAILED, 0, "%s", walked->problem);
    if (walked->problem || !source_open(&source, model->press->options, walked->path, &error)) {
        sheet_error(model->sheet, walked->path, &error);
    } else if (is_trace(input_peek(&source.input))) {
        struct player player = new_player(replay);
        if (player_start(&player, replay->rules))
            trace_play(&player, replay->rules, walked->path, &source.input);
        source_close(&source);
    } else {
        gather_snapshots(replay, &source, walked->path);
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

static enum exit_status replay_with(const struct options *options, const plangate_rules *rules)
{
    struct press press;
    if (!check_script(options, rules) || !press_open(&press, options, plangate_rules_script(rules)))
        return EXIT_TROUBLE;
    static struct ledger ledger;
    ledger.script = plangate_rules_script(rules);
    press.closing.ledger = &ledger;
    struct sheet sheet;
    sheet_start(&sheet, &press);
    struct replay replay = {.rules = rules,
                            .of_histories = {.press = &press, .sheet = &sheet, .ledger = &ledger}};
    if (player_start(&replay.of_histories, rules)) {
        struct walk walk = {
            .options = options, .paths = options->paths, .path_count = options->path_count};
        for (struct walked walked; !press.broken && walk_next(&walk, &walked);)
            replay_file(&replay, &walked);
        walk_end(&walk);
        histories_play(&replay.histories, &replay.of_histories);
    }
    press_take(&press, &sheet);
    sheet_free(&sheet);
    return press_close(&press);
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
