/* The html format: one page that loads nothing.
 *
 * Each item is two blocks of JSON: its row of the table, and all the rest, which the page parses
 * only when the item is opened. page/data.js describes them. */
#include "cli/picture/drawing.h"
#include "cli/picture/marks.h"
#include "cli/picture/stylesheet.h"
#include "cli/report/diff_status.h"
#include "cli/report/json_model.h"
#include "cli/report/markup.h"
#include "cli/report/notice.h"
#include "cli/report/outcome.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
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
#include "viewer.js.inc"
#include "panel.js.inc"
#include "timeline.js.inc"
#include "overview.js.inc"
#include "main.js.inc" /* Last, as it runs the rest. */
};
// clang-format on

static const char *const grade_names[] = {"pass", "note", "warning", "failure", "failure"};

/* Without "<", nothing in the block can end it. */
static void add_block(struct page *page, const char *class, const json_t *value)
{
    struct buffer *text = &page->words;
    text->size = 0;
    json_write(text, value);
    buffer_printf(&page->out, "<script type=\"application/json\" class=\"%s\">", class);
    add_escaped(&page->out, buffer_text(text), "<", (const char *const[]){"\\u003c"});
    buffer_add(&page->out, "</script>\n");
    text->size = 0;
}

/* Takes what has been written in `page->words`. */
static json_t *json_words(struct page *page)
{
    json_t *words = json_any_text(buffer_text(&page->words));
    page->words.size = 0;
    return words;
}

static json_t *json_walk(struct page *page, const struct entry *entry)
{
    const plangate_rule_list *rules = &entry->verdict->route.service->compilation;
    json_t *walk = json_array();
    for (uint32_t i = 0; i < rules->count; i++) {
        const plangate_rule *rule = rules->items[i];
        json_t *conditions = json_array();
        for (uint32_t j = 0; j < rule->condition_count; j++) {
            add_comparison(&page->words, entry, &rule->conditions[j]);
            json_push(conditions, json_words(page));
        }
        add_rule_effect(&page->words, rule);
        json_push(
            walk,
            JSON_OBJECT({"name", json_cstring(rule->name)}, {"effect", json_words(page)},
                        {"result", json_cstring(plangate_result_name(entry->verdict->results[i]))},
                        {"conditions", conditions}));
    }
    return walk;
}

static json_t *json_flows(struct page *page, const plangate_plan *plan)
{
    json_t *flows = json_array();
    const plangate_fragment *fragment;
    for (uint32_t i = 0; (fragment = plangate_plan_fragment(plan, i)); i++) {
        plangate_estimate rows;
        if (!plangate_plan_source(plan, PLANGATE_EST_EXCHANGED_ROWS, fragment->top, &rows))
            rows = plangate_plan_operator(plan, fragment->top)->total_rows;
        add_fragment(&page->words, fragment);
        json_push(flows,
                  JSON_OBJECT({"label", json_words(page)}, {"top", json_count(fragment->top)},
                              {"parent", i ? json_count(fragment->parent) : json_null()},
                              {"hue", json_count(fragment_hue(plan, i))},
                              {"rows", json_figure(rows.value)}));
    }
    return flows;
}

static void push_tree(struct page *page, json_t *trees, const char *label,
                      const struct entry *entry, const bool *differs)
{
    if (!entry->plan)
        return;
    struct drawing drawing = draw_plan(page, &page->words, entry, differs);
    json_t *tree = JSON_OBJECT({"label", json_cstring(label)}, {"drawing", json_words(page)},
                               {"measure", json_cstring(drawing.measure)},
                               {"worst", json_count(drawing.measure ? drawing.worst : 0)});
    JSON_ADD(tree, {"plan", json_entry(page, entry, true)});
    JSON_ADD(tree, {"flows", json_flows(page, entry->plan)});
    json_push(trees,
              JSON_ADD(tree, {"walk", entry->verdict ? json_walk(page, entry) : json_array()}));
}

struct row {
    json_t *words;
    json_t *figures;
    json_t *bounds;
};

static struct row row_of(json_t *words)
{
    return (struct row){words, json_object(), json_array()};
}

static void add_row(struct page *page, struct row row)
{
    add_block(page, "row", JSON_ADD(row.words, {"figures", row.figures}, {"bounds", row.bounds}));
}

static json_t *json_row(struct page *page, const struct entry *entry, const char *status,
                        enum grade grade)
{
    json_t *note = json_words(page);
    add_place(&page->words, entry->file, plangate_plan_summary(entry->plan)->line);
    json_t *place = json_words(page);
    add_subject(page, &page->words, entry->plan);
    return JSON_OBJECT({"status", json_cstring(status)},
                       {"grade", json_cstring(grade_names[grade])}, {"place", place},
                       {"subject", json_words(page)}, {"note", note});
}

static void add_figure(struct row row, const char *heading, double value)
{
    JSON_ADD(row.figures, {heading, json_figure(value)});
}

static void add_estimate_to(struct row row, const char *heading, plangate_estimate estimate)
{
    add_figure(row, heading, estimate.value);
    if (estimate.quality == PLANGATE_AT_LEAST)
        json_push(row.bounds, json_cstring(heading));
}

static void add_operand(struct row row, const char *heading, const struct entry *entry,
                        plangate_operand operand)
{
    if (entry->plan)
        add_estimate_to(row, heading, plangate_plan_summary(entry->plan)->estimates[operand]);
    else
        add_figure(row, heading, NAN);
}

static void add_to_note(struct page *page, const char *words)
{
    buffer_printf(&page->words, "%s%s", page->words.size ? ", " : "", words);
}

static void add_plan_detail(struct page *page, const struct entry *entry)
{
    if (entry->verdict)
        add_reasons(page, entry, "");
    json_t *reasons = json_words(page);
    json_t *trees = json_array();
    push_tree(page, trees, "Plan", entry, NULL);
    add_block(page, "detail", JSON_OBJECT({"reasons", reasons}, {"trees", trees}));
}

static void plan(struct page *page, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    for (uint32_t i = 0; verdict && i < verdict->route.service->compilation.count; i++)
        if (rule_matters(entry, i))
            add_to_note(page, verdict->route.service->compilation.items[i]->name);
    add_finding_ids(&page->words, entry->plan, ", ");
    struct row row =
        row_of(verdict ? json_row(page, entry, plangate_outcome_name(verdict->outcome),
                                  grade_of_verdict(page->style, verdict))
                       : json_row(page, entry, page->words.size ? "findings" : "no findings",
                                  page->words.size ? GRADE_WARNING : GRADE_SILENT));
    add_operand(row, "Cost", entry, PLANGATE_EST_COST);
    add_operand(row, "Peak rows", entry, PLANGATE_EST_PEAK_ROWS);
    add_operand(row, "Exchanged rows", entry, PLANGATE_EST_EXCHANGED_ROWS);
    add_operand(row, "Operators", entry, PLANGATE_NUM_OPERATORS);
    add_row(page, row);
    add_plan_detail(page, entry);
}

static void pair(struct page *page, const struct pair *pair)
{
    const uint32_t max_noted = 4;
    const plangate_diff *diff = pair->diff;
    for (uint32_t i = 0; i < diff->change_count && i < max_noted; i++)
        add_to_note(page, diff->changes[i].cause);
    struct row row = row_of(json_row(page, pair_subject(pair), plangate_drift_name(diff->drift),
                                     grade_of_pair(page->style, pair)));
    add_operand(row, "Old cost", &pair->before, PLANGATE_EST_COST);
    add_operand(row, "New cost", &pair->after, PLANGATE_EST_COST);
    add_operand(row, "Old peak rows", &pair->before, PLANGATE_EST_PEAK_ROWS);
    add_operand(row, "New peak rows", &pair->after, PLANGATE_EST_PEAK_ROWS);
    add_row(page, row);
    add_changes(page, pair, "");
    json_t *reasons = json_words(page);
    json_t *trees = json_array();
    push_tree(page, trees, "Old", &pair->before, diff->differs_before);
    push_tree(page, trees, "New", &pair->after, diff->differs_after);
    add_block(page, "detail", JSON_OBJECT({"reasons", reasons}, {"trees", trees}));
}

static void group(struct page *page, const struct workload *workload, const struct group *group)
{
    bool flips = group->figures->shapes > 1;
    add_finding_ids(&page->words, group->worst.plan, ", ");
    struct row row = row_of(json_row(page, &group->worst, flips ? "flips" : "steady",
                                     flips ? GRADE_WARNING : GRADE_SILENT));
    buffer_printf(&page->words, "%s %s",
                  plangate_operand_adds_up(workload->census->by) ? "Total" : "Worst",
                  plangate_operand_describe(workload->census->by)->name);
    add_estimate_to(row, buffer_string(&page->words), group->figures->totals[workload->census->by]);
    if (plangate_operand_adds_up(workload->census->by))
        add_estimate_to(row, "Worst", group->figures->largest[workload->census->by]);
    add_figure(row, "Plans", (double)group->figures->executions);
    add_figure(row, "Ran for ms", group->figures->totals[PLANGATE_ACTUAL_TIME].value);
    add_row(page, row);
    add_plan_detail(page, &group->worst);
}

static void query(struct page *page, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    if (was_stopped(record))
        buffer_add(&page->words, plangate_substate_name(record->substate));
    for (uint32_t i = 0; i < record->ruling_count; i++)
        if (is_telling(record, &record->rulings[i])) {
            buffer_add(&page->words, page->words.size ? "; " : "");
            add_ruling(&page->words, record, &record->rulings[i]);
        }
    json_t *note = json_words(page);
    add_place(&page->words, outcome->file, outcome->line);
    json_t *place = json_words(page);
    buffer_add_text(&page->words, outcome->id);
    buffer_add(&page->words, outcome->statement.size ? ": " : "");
    add_sql(page, &page->words, NULL, outcome->statement, SAMPLE_BYTES);
    bool is_late = record->was_held && record->state == PLANGATE_COMPLETED && !was_stopped(record);
    enum grade passing = record->warning || record->undecided ? GRADE_WARNING : GRADE_SILENT;
    struct row row = row_of(JSON_OBJECT(
        {"status", json_cstring(is_late ? "held, then completed" : outcome_word(record))},
        {"grade", json_cstring(grade_names[outcome->fails ? GRADE_FAILURE : passing])},
        {"place", place}, {"subject", json_words(page)}, {"note", note},
        {"id", json_any_text(outcome->id)}, {"service", json_cstring(record->route.service->name)},
        {"phases", json_phases(outcome)}));
    add_figure(row, "Held, s", (double)record->held / PLANGATE_SECOND);
    add_figure(row, "Waited, s", (double)record->waited / PLANGATE_SECOND);
    add_figure(row, "Executed, s", (double)record->executed / PLANGATE_SECOND);
    add_figure(row, "Executions", (double)record->executions);
    add_row(page, row);
}

static void error(struct page *page, const char *file, const plangate_error *fault)
{
    add_block(page, "fault", json_fault(file, fault));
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
    add_block(page, "summary", JSON_ADD(json_totals(page, totals), {"words", words}));
    buffer_add(&page->out, "<script>\n");
    buffer_add_text(&page->out, (plangate_text){page_script, sizeof page_script});
    buffer_add(&page->out, "</script>\n</html>\n");
}

const struct format html_format = {
    .name = "html",
    .commands = ~FOR(RULES),
    .begin = begin,
    .plan = plan,
    .pair = pair,
    .group = group,
    .query = query,
    .error = error,
    .warning = error,
    .end = end,
};
