/* The html format: one page that loads nothing.
 *
 * Each item is two JSON values: its row of the table, and its detail, which the page reads only
 * when the item is opened. page/data.js describes them. */
#include "cli/picture/blocks.h"
#include "cli/picture/html_detail.h"
#include "cli/picture/stylesheet.h"
#include "cli/report/diff_status.h"
#include "cli/report/json_model.h"
#include "cli/report/notice.h"
#include "cli/report/outcome.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/terminal.h"
#include "cli/report/workload.h"

#include <math.h>

static const char page_body[] = {
#include "body.html.inc"
};
static const char page_style[] = {
#include "page.css.inc"
};
// clang-format off
static const char page_script[] = {
#include "data.js.inc"
#include "elements.js.inc"
#include "folding.js.inc"
#include "viewer.js.inc"
#include "panel.js.inc"
#include "timeline.js.inc"
#include "extras.js.inc"
#include "overview.js.inc"
#include "main.js.inc" /* Last, as it runs the rest. */
};
// clang-format on

enum {
    SUBJECT_BYTES = 140
};

static const char *grade_name(enum grade grade, bool is_undecided)
{
    static const char *const names[] = {"pass", "note", "warning", "failure", "failure"};
    return is_undecided ? "undecided" : names[grade];
}

/* What the filter searches, beside the words of the row. */
static json_t *json_hidden_words(struct page *page, const struct entry *entry)
{
    const plangate_operator *op;
    add_sql(page, &page->words, entry->plan, plangate_plan_summary(entry->plan)->statement,
            SIZE_MAX);
    FOR_EACH_OPERATOR (op, position, entry->plan)
        if (has_object(op)) {
            buffer_add_char(&page->words, ' ');
            add_object(&page->words, op, true);
        }
    add_finding_ids(&page->words, entry->plan, " ");
    const plangate_verdict *verdict = entry->verdict;
    for (uint32_t i = 0; verdict && i < verdict->route.service->compilation.count; i++)
        if (rule_matters(entry, i))
            buffer_printf(&page->words, " %s", verdict->route.service->compilation.items[i]->name);
    return json_words(page);
}

/* The note is in `page->words`. */
static json_t *json_row(struct page *page, const struct entry *entry, const char *status,
                        const char *grade)
{
    json_t *note = json_words(page);
    add_place(&page->words, entry->file, plangate_plan_summary(entry->plan)->line);
    json_t *place = json_words(page);
    add_subject_within(page, &page->words, entry->plan, SUBJECT_BYTES);
    json_t *subject = json_words(page);
    return JSON_OBJECT({"status", json_cstring(status)}, {"grade", json_cstring(grade)},
                       {"place", place}, {"subject", subject}, {"note", note},
                       {"words", json_hidden_words(page, entry)});
}

static json_t *json_cell(const char *heading, double value)
{
    return JSON_OBJECT({"heading", json_cstring(heading)}, {"value", json_figure(value)});
}

static json_t *json_estimate_cell(const char *heading, const plangate_plan *plan,
                                  plangate_operand operand, plangate_estimate estimate)
{
    return JSON_ADD(json_cell(heading, round_rows(operand, estimate.value)),
                    {"isBound", estimate.quality == PLANGATE_AT_LEAST ? json_boolean(true) : NULL},
                    {"unit", plan && operand == PLANGATE_EST_COST
                                 ? json_cstring(unit_of(plan, operand))
                                 : NULL});
}

static plangate_estimate estimate_in(const plangate_plan *plan, plangate_operand operand)
{
    return plan ? plangate_plan_summary(plan)->estimates[operand]
                : (plangate_estimate){NAN, PLANGATE_UNKNOWN};
}

static void add_to_note(struct page *page, const char *separator, const char *words)
{
    buffer_add(&page->words, page->words.size ? separator : "");
    add_plain(&page->words, text_of_string(words));
}

static json_t *json_verdict_row(struct page *page, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    const plangate_diff *diff = entry->subject->diff;
    bool is_undecided = verdict->outcome == PLANGATE_UNDECIDED;
    if (is_undecided)
        add_why_undecided(&page->words, entry);
    for (uint32_t i = 0; !is_undecided && i < verdict->route.service->compilation.count; i++)
        if (verdict->results[i] == PLANGATE_RESULT_TRUE)
            add_to_note(page, ", ", verdict->route.service->compilation.items[i]->name);
    if (diff && diff->summary)
        add_to_note(page, ": ", diff->summary);
    else if (!is_undecided)
        add_finding_ids(&page->words, entry->plan, ", ");
    return json_row(page, entry, plangate_outcome_name(verdict->outcome),
                    grade_name(grade_of_verdict(page->style, verdict), is_undecided));
}

static json_t *json_findings_row(struct page *page, const struct entry *entry)
{
    add_finding_ids(&page->words, entry->plan, ", ");
    return page->words.size ? json_row(page, entry, "findings", "warning")
                            : json_row(page, entry, "no findings", "pass");
}

static void plan(struct page *page, const struct entry *entry)
{
    static const struct {
        const char *heading;
        plangate_operand operand;
    } columns[] = {{"Cost", PLANGATE_EST_COST},
                   {"Peak rows", PLANGATE_EST_PEAK_ROWS},
                   {"Exchanged rows", PLANGATE_EST_EXCHANGED_ROWS},
                   {"Operators", PLANGATE_NUM_OPERATORS}};
    json_t *row = (entry->verdict ? json_verdict_row : json_findings_row)(page, entry);
    json_t *cells = json_array();
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        json_push(cells, json_estimate_cell(columns[i].heading, entry->plan, columns[i].operand,
                                            estimate_in(entry->plan, columns[i].operand)));
    add_to_page_list(page, PAGE_ROWS, JSON_ADD(row, {"cells", cells}));
    add_to_page_list(page, PAGE_DETAILS, json_plan_detail(page, entry));
}

/* A rise from 0 counts as one from 1, so that it has a size. */
static double factor_of(const struct pair *pair, plangate_operand operand)
{
    double was = estimate_in(pair->before.plan, operand).value;
    double now = estimate_in(pair->after.plan, operand).value;
    return was == now ? 1 : now / (was == 0 ? fmin(1, now) : was);
}

/* The estimate that decided, or else the one that moved most. Without any, the first that there is
 * to show. */
static plangate_operand telling_operand(const struct pair *pair)
{
    plangate_operand telling = PLANGATE_OPERAND_COUNT;
    double most = 0;
    for (uint32_t i = 0; i < pair->diff->change_count; i++) {
        const plangate_change *change = &pair->diff->changes[i];
        if (!is_figure_change(change) || change->operand >= PLANGATE_OPERAND_COUNT)
            continue;
        double moved = fabs(log(factor_of(pair, change->operand)));
        if (moved >= log(2) && pair->diff->summary && strstr(pair->diff->summary, change->message))
            return change->operand;
        if (moved > most) {
            most = moved;
            telling = change->operand;
        }
    }
    if (telling < PLANGATE_OPERAND_COUNT)
        return telling;
    bool has_cost = !isnan(estimate_in(pair_subject(pair)->plan, PLANGATE_EST_COST).value);
    return has_cost ? PLANGATE_EST_COST : PLANGATE_EST_PEAK_ROWS;
}

static void pair(struct page *page, const struct pair *pair)
{
    const uint32_t max_noted = 3;
    const plangate_diff *diff = pair->diff;
    add_to_note(page, "", diff->summary);
    for (uint32_t i = 0; !diff->summary && i < diff->change_count && i < max_noted; i++)
        add_to_note(page, ", ", diff->changes[i].cause);
    json_t *row = json_row(
        page, pair_subject(pair), plangate_drift_name(diff->drift),
        grade_name(grade_of_pair(page->style, pair), diff->drift == PLANGATE_DRIFT_UNDECIDED));
    json_t *causes = json_array();
    for (uint32_t i = 0; i < diff->change_count; i++)
        json_push(causes, json_cstring(diff->changes[i].cause));
    plangate_operand operand = telling_operand(pair);
    json_t *cells = json_array();
    json_push(cells,
              JSON_ADD(json_cell("Change", factor_of(pair, operand)),
                       {"factorOf", json_cstring(plangate_operand_describe(operand)->name)}));
    json_push(cells,
              json_estimate_cell("Old", NULL, operand, estimate_in(pair->before.plan, operand)));
    json_push(cells,
              json_estimate_cell("New", NULL, operand, estimate_in(pair->after.plan, operand)));
    add_to_page_list(page, PAGE_ROWS, JSON_ADD(row, {"cells", cells}, {"causes", causes}));
    add_to_page_list(page, PAGE_DETAILS, json_pair_detail(page, pair));
}

static void group(struct page *page, const struct workload *workload, const struct group *group)
{
    const plangate_group *figures = group->figures;
    const plangate_plan *plan = group->worst.plan;
    plangate_operand by = workload->census->by;
    bool adds_up = plangate_operand_adds_up(by);
    add_finding_ids(&page->words, plan, ", ");
    json_t *row = figures->shapes > 1 ? json_row(page, &group->worst, "flips", "warning")
                                      : json_row(page, &group->worst, "steady", "pass");
    json_t *cells = json_array();
    buffer_printf(&page->words, "%s %s", adds_up ? "Total" : "Worst",
                  plangate_operand_describe(by)->name);
    json_push(cells,
              json_estimate_cell(buffer_string(&page->words), plan, by, figures->totals[by]));
    page->words.size = 0;
    if (adds_up)
        json_push(cells, json_estimate_cell("Worst", plan, by, figures->largest[by]));
    json_push(cells, json_cell("Plans", (double)figures->executions));
    if (by != PLANGATE_ACTUAL_TIME)
        json_push(cells, json_cell("Ran for ms", figures->totals[PLANGATE_ACTUAL_TIME].value));
    add_to_page_list(page, PAGE_ROWS, JSON_ADD(row, {"cells", cells}));
    add_to_page_list(page, PAGE_DETAILS, json_plan_detail(page, &group->worst));
}

/* The limit of its service that stopped the query, or else its substate. */
static void add_why_stopped(struct buffer *out, const plangate_record *record)
{
    plangate_threshold limit = PLANGATE_MAX_ROWS_FETCHED;
    if (record->substate == PLANGATE_WMS_WAIT_TIMEOUT) {
        limit = PLANGATE_WAIT_TIMEOUT;
    } else if (record->substate == PLANGATE_WMS_HOLD_TIMEOUT) {
        limit = PLANGATE_HOLD_TIMEOUT;
    } else if (record->substate == PLANGATE_WMS_EXEC_TIMEOUT) {
        limit = PLANGATE_EXEC_TIMEOUT;
    } else if (!record->rows_limited) {
        buffer_add(out, plangate_substate_name(record->substate));
        return;
    }
    buffer_printf(out, "reached %s of ", plangate_threshold_name(limit));
    add_count(out, record->route.service->thresholds[limit],
              limit == PLANGATE_MAX_ROWS_FETCHED ? "row" : "minute");
}

/* The word under which the totals count it. */
static const char *tally_of(const plangate_record *record)
{
    return record->rows_limited ? "cancelled" : outcome_word(record);
}

static void query(struct page *page, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    if (was_stopped(record))
        add_why_stopped(&page->words, record);
    for (uint32_t i = 0; i < record->ruling_count; i++)
        if (is_telling(record, &record->rulings[i])) {
            buffer_add(&page->words, page->words.size ? "; " : "");
            add_ruling(&page->words, record, &record->rulings[i]);
        }
    json_t *note = json_words(page);
    add_place(&page->words, outcome->file, outcome->line);
    json_t *place = json_words(page);
    add_named_sql(page, &page->words, NULL, outcome->id, outcome->statement, SUBJECT_BYTES);
    json_t *subject = json_words(page);
    add_sql(page, &page->words, NULL, outcome->statement, SIZE_MAX);
    bool is_late = record->was_held && record->state == PLANGATE_COMPLETED && !was_stopped(record);
    enum grade passing = record->warning || record->undecided ? GRADE_WARNING : GRADE_SILENT;
    json_t *cells = json_array();
    json_push(cells, json_cell("Held, s", (double)record->held / PLANGATE_SECOND));
    json_push(cells, json_cell("Waited, s", (double)record->waited / PLANGATE_SECOND));
    json_push(cells, json_cell("Executed, s", (double)record->executed / PLANGATE_SECOND));
    json_push(cells, json_cell("Executions", (double)record->executions));
    add_to_page_list(
        page, PAGE_ROWS,
        JSON_OBJECT(
            {"status", json_cstring(is_late ? "held, then completed" : tally_of(record))},
            {"tally", json_cstring(tally_of(record))},
            {"grade", json_cstring(grade_name(outcome->fails ? GRADE_FAILURE : passing, false))},
            {"place", place}, {"subject", subject}, {"note", note}, {"words", json_words(page)},
            {"cells", cells}, {"id", json_any_text(outcome->id)},
            {"service", json_cstring(record->route.service->name)},
            {"phases", json_phases(outcome)}));
}

static void error(struct page *page, const char *file, const plangate_error *fault)
{
    add_to_page_list(page, PAGE_FAULTS, json_fault(file, fault));
}

static void begin(struct page *page)
{
    struct buffer *out = &page->out;
    buffer_printf(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>plangate %s</title>\n<style>\n",
        page->style->command_name);
    add_stylesheet(out);
    buffer_add_text(out, (plangate_text){page_style, sizeof page_style});
    buffer_add(out, "</style>\n");
    buffer_add_text(out, (plangate_text){page_body, sizeof page_body});
}

static void end(struct page *page, const struct totals *totals)
{
    add_totals(page, &page->words, totals);
    json_t *words = json_words(page);
    json_write(&page->words, JSON_ADD(json_totals(page, totals), {"words", words}));
    add_plain_block(&page->out, "summary", 1, buffer_text(&page->words));
    buffer_add(&page->out, "<script>\n");
    buffer_add_text(&page->out, (plangate_text){page_script, sizeof page_script});
    buffer_add(&page->out, "</script>\n</html>\n");
}

const struct format html_format = {
    .name = "html",
    .commands = FOR(CHECK) | FOR(SHOW) | FOR(DIFF) | FOR(TOP) | FOR(REPLAY),
    .collector = &block_collector,
    .begin = begin,
    .plan = plan,
    .pair = pair,
    .group = group,
    .query = query,
    .error = error,
    .warning = error,
    .end = end,
};
