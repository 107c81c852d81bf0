#include "cli/replay/outcomes.h"

#include "cli/progress.h"
#include "cli/report/outcome.h"

#include <stdlib.h>

enum {
    RECORDS_PER_BATCH = 256
};

static bool fails(const plangate_record *record, plangate_fail_on fail_on)
{
    return was_stopped(record) || record->cancel_failed ||
           plangate_fails(fail_on, record->was_held ? PLANGATE_HOLD : PLANGATE_ADMIT,
                          record->warning);
}

static void count(struct replay_totals *replayed, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    uint64_t *counts = replayed->services[record->route.service->position];
    counts[TALLY_QUERIES]++;
    counts[TALLY_EXECUTIONS] += record->executions;
    counts[TALLY_COMPLETED] += record->state == PLANGATE_COMPLETED && !was_stopped(record);
    counts[TALLY_WAITED] += record->waited > 0;
    counts[TALLY_HELD] += record->was_held;
    counts[TALLY_REJECTED] += record->state == PLANGATE_REJECTED;
    counts[TALLY_CANCELLED] += (record->error && !record->cancel_uncertain) || record->rows_limited;
    counts[TALLY_WARNED] += record->warning != PLANGATE_WARN_NONE;
    counts[TALLY_UNDECIDED] += record->undecided || record->cancel_uncertain;
    counts[TALLY_UNFINISHED] += record->in_progress;
    counts[TALLY_BYPASSED] += !record->managed;
    if (record->aggregated && record->executions) {
        replayed->aggregated_records++;
        replayed->aggregated_executions += record->executions;
    }
    replayed->grew_evenly |= outcome->grew_evenly;
    if (record->route.rule)
        replayed->rules[record->route.rule->position][RULE_TRUE]++;
    for (uint32_t i = 0; i < record->ruling_count; i++) {
        const plangate_ruling *ruling = &record->rulings[i];
        counts = replayed->rules[ruling->rule->position];
        counts[RULE_TRUE] += ruling->result == PLANGATE_RESULT_TRUE;
        counts[RULE_UNKNOWN] += ruling->result == PLANGATE_RESULT_UNKNOWN;
        counts[RULE_TOO_EARLY] += ruling->too_early;
    }
}

static void report(struct player *player, const struct played_query *query,
                   const plangate_record *record)
{
    if (player->writer->options->listing_time != PLANGATE_NEVER)
        return;
    struct outcome outcome = {.file = query->file,
                              .line = query->line,
                              .id = query->id,
                              .statement = query->statement,
                              .record = record,
                              .plan = query->owned_plan,
                              .fails = fails(record, player->writer->options->gate.fail_on),
                              .segments_cancelled = query->segments_cancelled,
                              .grew_evenly = query->grew_evenly,
                              .phases = query->phases,
                              .phase_count =
                                  record->aggregated || query->merges ? 0 : query->phase_count};
    for (const struct execution *behind = record->in_progress ? query->first->next : NULL; behind;
         behind = behind->next)
        outcome.never_asked++;
    count(player->replayed, &outcome);
    struct report_batch *batch = player->batch;
    batch->totals.failed += outcome.fails;
    batch->totals.outcomes[PLANGATE_UNDECIDED] += record->undecided && !outcome.fails;
    BATCH_ADD(batch, query, &outcome);
    if (++batch->totals.plans >= RECORDS_PER_BATCH) {
        writer_take(player->writer, batch);
        progress_show(player->writer->totals.plans, "queries");
    }
}

/* Each weight is more than all those after it can add up to. */
static unsigned seriousness(const plangate_record *record)
{
    bool too_early = false;
    for (uint32_t i = 0; i < record->ruling_count; i++)
        too_early |= record->rulings[i].too_early;
    return 64U * was_stopped(record) + 32U * record->was_held + 16U * record->undecided +
           2U * record->warning + too_early;
}

static void merge(struct player *player, struct played_query *query, const plangate_record *record)
{
    uint64_t executions = query->merged.executions + record->executions;
    if (seriousness(record) >= seriousness(&query->merged)) {
        size_t size = record->ruling_count * sizeof *record->rulings;
        plangate_ruling *rulings = realloc(query->merged_rulings, size + 1);
        player_check_memory(player, rulings);
        if (!rulings)
            return;
        query->merged = *record;
        query->merged.rulings = query->merged_rulings =
            size ? memcpy(rulings, record->rulings, size) : rulings;
    }
    query->merged.executions = executions;
}

plangate_record record_brought_up_to(plangate_time now, plangate_record record)
{
    plangate_time *spent[] = {[PLANGATE_WAITING] = &record.waited,
                              [PLANGATE_EXECUTING] = &record.executed,
                              [PLANGATE_HOLDING] = &record.held,
                              [PLANGATE_SUSPENDED] = &record.suspended};
    if (record.in_progress && !record.aggregated)
        *spent[record.state] += now - record.requested_at - record.waited - record.executed -
                                record.held - record.suspended;
    return record;
}

void outcome_track(struct played_query *query, const plangate_record *record, plangate_time now)
{
    struct phase phase = {now, record->state,
                          !record->is_final && record->substate == PLANGATE_CANCEL_IN_PROGRESS};
    const struct phase *last = query->phase_count ? &query->phases[query->phase_count - 1] : NULL;
    if (last && last->state == phase.state && last->is_cancelling == phase.is_cancelling)
        return;
    query->phase_count += query->phase_count < MAX_PHASES;
    query->phases[query->phase_count - 1] = phase;
}

void outcome_note(struct player *player, struct played_query *query, const plangate_record *record)
{
    if (query->is_silent)
        return;
    plangate_record current = record_brought_up_to(player->clock, *record);
    if (query->merges && !record->aggregated)
        merge(player, query, &current);
    else
        report(player, query, &current);
}

void outcome_conclude(struct player *player, struct played_query *query)
{
    if (query->merged_rulings)
        report(player, query, &query->merged);
    free(query->merged_rulings);
}
