/* `replay` as text. */
#include "base/calendar.h"
#include "base/number.h"
#include "cli/report/grid.h"
#include "cli/report/outcome.h"
#include "cli/report/phrases.h"
#include "cli/report/text.h"

static void add_state(struct page *page, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    struct buffer *out = &page->out;
    add_colored(page, out, outcome->fails ? COLOR_RED : COLOR_NONE, outcome_word(record));
    if (record->substate)
        buffer_printf(out, " (%s / %s)", plangate_state_name(record->state),
                      plangate_substate_name(record->substate));
    if (record->error && !record->cancel_uncertain)
        buffer_printf(out, ", error %d", record->error);
    if (record->warning)
        buffer_printf(out, ", warning %s", plangate_level_name(record->warning));
    buffer_add(out, record->undecided ? ", undecided" : "");
    buffer_add(out, record->cancel_failed ? ", a cancellation failed" : "");
    buffer_add(out, record->remote_pending ? ", federated request pending" : "");
    buffer_add(out, record->passthru ? ", pass-through" : "");
    if (outcome->segments_cancelled && !record->cancel_uncertain) {
        buffer_add(out, ", with ");
        add_count(out, outcome->segments_cancelled, "remote segment");
    }
    buffer_add(out, record->forced ? ", connections closed" : "");
    buffer_add(out, record->managed ? ", in service " : ", not managed by WMS");
    add_plain(out, record->managed ? text_of_string(record->route.service->name) : NO_TEXT);
}

static void add_span(struct buffer *out, const char *verb, plangate_time time)
{
    if (!time)
        return;
    buffer_printf(out, ", %s ", verb);
    add_duration(out, time);
}

static void add_course(struct buffer *out, const struct outcome *outcome)
{
    static const char *const units[] = {"rows used", "rows accessed", "KB", "CPU seconds"};
    const plangate_record *record = outcome->record;
    buffer_add(out, "  ");
    if (record->requested_at < 365LL * 86400 * PLANGATE_SECOND) { /* The trace counts from 0. */
        buffer_add(out, "at ");
        add_duration(out, record->requested_at);
    } else {
        add_timestamp(out, record->requested_at, ' ');
    }
    if (record->executions > 1 || record->aggregated) {
        buffer_add(out, ", ");
        add_count(out, record->executions,
                  record->aggregated ? "aggregated execution" : "execution");
    }
    add_span(out, "held", record->held);
    add_span(out, "waited", record->waited);
    add_span(out, "executed", record->executed);
    add_span(out, "suspended", record->suspended);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (!isnan(record->counters.values[i]))
            buffer_printf(out, ", %s%s %s",
                          record->counters.lower_bounds & 1U << i ? "at least " : "",
                          number_format(record->counters.values[i]).text, units[i]);
    if (outcome->never_asked) {
        buffer_add(out, ", with ");
        add_count(out, outcome->never_asked, "later execution");
        buffer_add(out, " stuck behind it");
    }
    buffer_add_char(out, '\n');
}

static void add_doubt(struct buffer *out, const struct outcome *outcome)
{
    buffer_add(out, "  it is unknown whether it can be cancelled at its remote source: ");
    add_plain(out,
              text_of_string(outcome->plan && !outcome->record->passthru
                                 ? plangate_plan_summary(outcome->plan)->cancel_reasons[0]
                                 : "only a Db2 source is known to allow it; give \"server_type\", "
                                   "--server NAME=TYPE or --servers FILE"));
    buffer_add_char(out, '\n');
}

void text_query(struct page *page, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    struct buffer *out = &page->out;
    add_color(page, out, COLOR_BOLD);
    add_place(out, outcome->file, outcome->line);
    buffer_add(out, ": ");
    add_plain(out, outcome->id);
    buffer_add(out, ": ");
    add_state(page, outcome);
    buffer_add_char(out, '\n');
    if (record->state != PLANGATE_PREPARED)
        add_course(out, outcome);
    if (record->cancel_uncertain)
        add_doubt(out, outcome);
    if (record->route.fell_through && record->managed)
        buffer_add(out, "  NO MATCHING CONNECTION RULES (WARN-LOW)\n");
    for (uint32_t i = 0; i < record->ruling_count; i++)
        if (is_telling(record, &record->rulings[i])) {
            buffer_add(out, "  ");
            add_ruling(out, record, &record->rulings[i]);
            buffer_add_char(out, '\n');
        }
}

static void add_services(struct page *page, const struct replay_totals *replayed)
{
    struct grid_column columns[1 + TALLY_COUNT] = {{"service", ALIGN_ELASTIC}};
    for (size_t i = 0; i < TALLY_COUNT; i++)
        columns[1 + i] = (struct grid_column){service_tally_names[i], ALIGN_RIGHT};
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    for (uint32_t i = 0; i < replayed->script->service_count; i++) {
        if (!replayed->services[i][TALLY_QUERIES])
            continue;
        grid_text(&grid, replayed->script->services[i]->name);
        for (enum service_tally tally = 0; tally < TALLY_COUNT; tally++)
            grid_number(&grid,
                        replay_total(replayed, tally) ? (double)replayed->services[i][tally] : NAN);
    }
    buffer_add(&page->out, grid.cells.size ? "\n" : "");
    grid_print(page, &grid);
}

static void add_rules(struct page *page, const struct replay_totals *replayed)
{
    static const struct grid_column columns[] = {
        {"rule", ALIGN_ELASTIC}, {"type", ALIGN_LEFT},     {"effect", ALIGN_LEFT},
        {"true", ALIGN_RIGHT},   {"unknown", ALIGN_RIGHT}, {"too early", ALIGN_RIGHT}};
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    for (uint32_t i = 0; i < replayed->script->rules.count; i++) {
        const plangate_rule *rule = replayed->script->rules.items[i];
        grid_text(&grid, rule->name);
        grid_text(&grid, plangate_rule_type_name(rule->type));
        add_rule_effect(grid_cell(&grid), rule);
        for (enum rule_tally tally = 0; tally < RULE_TALLY_COUNT; tally++)
            grid_number(&grid, replayed->rules[i][tally] || tally == RULE_TRUE
                                   ? (double)replayed->rules[i][tally]
                                   : NAN);
    }
    buffer_add(&page->out, grid.cells.size ? "\n" : "");
    grid_print(page, &grid);
}

static void add_savings(struct page *page, const struct replay_totals *replayed)
{
    struct buffer *line = &page->scratch;
    line->size = 0;
    buffer_add(line, "Aggregation saved ");
    add_count(line, replayed->aggregated_executions - replayed->aggregated_records, "record");
    buffer_add(line, ": ");
    add_count(line, replayed->aggregated_executions, "execution");
    buffer_add(line, " made ");
    add_count(line, replayed->aggregated_records, "record");
    buffer_add(line, ", and ");
    add_count(line, replayed->totals_sent, "update");
    buffer_add(line, " of their running totals.");
    print_wrapped(page, line, 0);
}

void text_replay_totals(struct page *page, const struct replay_totals *replayed)
{
    add_services(page, replayed);
    add_rules(page, replayed);
    buffer_add_char(&page->out, '\n');
    if (replayed->aggregated_records)
        add_savings(page, replayed);
    if (replayed->grew_evenly)
        add_wrapped(page, &page->out, text_of_string(even_growth_note), 0);
}
