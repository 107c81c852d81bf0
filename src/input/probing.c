/* Asks the clients and the engines what the current line is. */
#include "base/dump_format.h"
#include "input/finder.h"

const struct client_line *finder_client_line(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    if (entries->is_classified)
        return &entries->said;
    read_client_line(&finder->unwrap.forms, finder->line.text, &entries->said);
    if (entries->in_dump && line_margin(&finder->line).size < entries->log_margin)
        entries->said.role =
            text_is_nocase(finder->line.text, DUMP_END) ? LINE_TRAILER : LINE_NOTICE;
    if (entries->said.role && line_is_conflict(&finder->line))
        entries->said = (struct client_line){.role = LINE_OTHER};
    entries->is_classified = true;
    return &entries->said;
}

static struct plan_start unless_overruled(plangate_finder *finder, struct plan_start start,
                                          const struct engine *except)
{
    const struct engine *sure = engines[finder->entries.latest_engine];
    for (size_t i = 0; i < engine_count && !sure->resembles_others; i++) {
        if (!engines[i]->resembles_others || engines[i] == except)
            continue;
        struct plan_start other = engines[i]->probe(finder, finder->line.text);
        if (other.certainty == SURELY_A_PLAN) {
            finder->entries.latest_engine = i;
            return other;
        }
    }
    return start;
}

struct plan_start entries_probe(plangate_finder *finder, const struct engine *except)
{
    struct plan_start best = {NOT_A_PLAN, NULL};
    const size_t latest = finder->entries.latest_engine;
    size_t position = latest;
    do {
        const struct engine *engine = engines[position];
        struct plan_start start =
            engine == except ? best : engine->probe(finder, finder->line.text);
        if (start.certainty > best.certainty) {
            best = start;
            if (start.certainty == SURELY_A_PLAN) {
                finder->entries.latest_engine = position;
                return unless_overruled(finder, start, except);
            }
        }
        if (++position == engine_count)
            position = 0;
    } while (position != latest);
    return best;
}

const struct engine *echoing_engine(plangate_text line)
{
    for (size_t i = 0; i < engine_count; i++) {
        const struct engine *engine = engines[i];
        if (engine->client->starts_statement && engine->client->starts_statement(line))
            return engine;
    }
    return NULL;
}

bool finder_starts_other(plangate_finder *finder, const struct engine *engine)
{
    const struct client_line *said = finder_client_line(finder);
    if (said->role)
        return said->engine != engine || said->role == LINE_PROMPT;
    return starts_dump(finder->line.text) ||
           (text_starts_nocase(finder->line.text, "explain ") &&
            echoing_engine(finder->line.text)) ||
           entries_probe(finder, engine).certainty == SURELY_A_PLAN;
}
