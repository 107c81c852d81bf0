#include "input/statistics_match.h"

enum {
    STORED_SOURCE_BYTES = 250, /* About where the engine cuts a statement in its statistics. */
};

/* Literals count here: another value makes another execution. */
static bool is_same_statement(plangate_text sql, plangate_text stored)
{
    bool may_be_cut = stored.size >= STORED_SOURCE_BYTES;
    text_take_end_nocase(&sql, ";");
    text_take_end_nocase(&stored, ";");
    if (!sql.size || !stored.size)
        return false;
    while (sql.size && stored.size && sql.data[0] == stored.data[0]) {
        sql = text_trim_start(text_after(sql, 1));
        stored = text_trim_start(text_after(stored, 1));
    }
    return !stored.size && (!sql.size || may_be_cut);
}

static plangate_piece *latest_plan_of(const struct piece_queue *plans,
                                      const plangate_piece *statistics)
{
    plangate_piece *latest = NULL;
    for (plangate_piece *plan = plans->first; plan; plan = plan->next)
        if (is_same_statement(plan->origin.statement, statistics->origin.statement))
            latest = plan;
    return latest;
}

static bool accompany(plangate_piece *piece, const plangate_piece *companion)
{
    plangate_piece_free(piece->companion);
    piece->companion = piece_copy(companion);
    return piece->companion;
}

bool give_statistics_to_plans(const struct piece_queue *plans, const plangate_piece *statistics)
{
    const plangate_piece *latest = latest_plan_of(plans, statistics);
    for (plangate_piece *plan = plans->first; plan && latest; plan = plan->next) {
        bool is_same_prepare =
            plan->origin.prepare_line && plan->origin.prepare_line == latest->origin.prepare_line;
        if ((plan == latest || is_same_prepare) && !accompany(plan, statistics))
            return false;
    }
    return true;
}

bool give_plan_to_statistics(const struct piece_queue *plans, plangate_piece *statistics)
{
    const plangate_piece *latest = latest_plan_of(plans, statistics);
    return !latest || accompany(statistics, latest);
}
