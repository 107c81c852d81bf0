/* The json and jsonl formats. json is one object, written an item at a time. */
#include "cli/report/json_model.h"

#define SEPARATOR ","

json_t *json_fault(const char *file, const plangate_error *error)
{
    return JSON_OBJECT({"file", json_cstring(error->file[0] ? error->file : file)},
                       {"line", error->line ? json_count(error->line) : json_null()},
                       {"column", error->line ? json_count(error->column) : json_null()},
                       {"message", json_cstring(error->message)},
                       {"hint", json_cstring(error->hint)});
}

json_t *json_totals(const struct page *page, const struct totals *totals)
{
    const struct run_summary *run = page->summary;
    json_t *summary =
        run->replayed ? json_replay_totals(run->replayed)
                      : JSON_OBJECT({run->causes ? "pairs" : "plans", json_count(totals->plans)});
    for (plangate_drift status = 0; run->causes && status < PLANGATE_DRIFT_COUNT; status++)
        JSON_ADD(summary, {plangate_drift_name(status), json_count(totals->statuses[status])});
    if (run->causes)
        JSON_ADD(summary, {"wasteful", json_count(totals->wasteful)},
                 {"failed", json_count(totals->failed)}, {"causes", json_causes(run->causes)});
    if (run->workload)
        json_workload(summary, run->workload);
    if (page->style->command == COMMAND_CHECK) {
        for (plangate_outcome outcome = 0; outcome <= PLANGATE_UNDECIDED; outcome++)
            JSON_ADD(summary,
                     {plangate_outcome_name(outcome), json_count(totals->outcomes[outcome])});
        JSON_ADD(summary, {"warned", json_count(totals->warned)},
                 {"failed", json_count(totals->failed)}, {"waived", json_count(totals->waived)},
                 {"baselined", json_count(totals->baselined)},
                 {"regressed", json_count(totals->statuses[PLANGATE_DRIFT_REGRESSED])},
                 {"added", json_count(totals->statuses[PLANGATE_DRIFT_ADDED])},
                 {"missing", json_count(totals->statuses[PLANGATE_DRIFT_MISSING])},
                 {"unused_waivers", json_count(totals->unused_waivers)},
                 {"expired_waivers", json_count(totals->expired_waivers)});
    }
    return JSON_ADD(summary, {"errors", json_count(totals->errors)});
}

static void add_line(struct page *page, const json_t *item)
{
    json_write(&page->out, item);
    buffer_add_char(&page->out, '\n');
}

static void add_to_list(struct buffer *out, const json_t *item)
{
    buffer_add(out, SEPARATOR "\n");
    json_write(out, item);
}

static void start_item(struct page *page)
{
    if (page->style->format != &jsonl_format)
        buffer_add(&page->out, SEPARATOR "\n");
}

static void end_item(struct page *page)
{
    if (page->style->format == &jsonl_format)
        buffer_add_char(&page->out, '\n');
}

static void add_item(struct page *page, const json_t *item)
{
    start_item(page);
    json_write(&page->out, item);
    end_item(page);
}

static bool has_items(const struct page *page)
{
    return page->style->command != COMMAND_RULES;
}

static void begin(struct page *page)
{
    static const char *const items[COMMAND_COUNT] = {[COMMAND_CHECK] = "plans",
                                                     [COMMAND_SHOW] = "plans",
                                                     [COMMAND_DIFF] = "pairs",
                                                     [COMMAND_TOP] = "groups",
                                                     [COMMAND_REPLAY] = "queries"};
    if (has_items(page))
        buffer_printf(&page->out, "{\"version\":1,\"%s\":[", items[page->style->command]);
}

static void plan(struct page *page, const struct entry *entry)
{
    start_item(page);
    json_write_entry(page, entry);
    end_item(page);
}

static void pair(struct page *page, const struct pair *pair)
{
    add_item(page, json_pair(page, pair));
}

static void group(struct page *page, const struct workload *workload, const struct group *group)
{
    (void)workload;
    add_item(page, json_group(page, group));
}

static void query(struct page *page, const struct outcome *outcome)
{
    add_item(page, json_outcome(page, outcome));
}

static void error(struct page *page, const char *file, const plangate_error *fault)
{
    add_to_list(&page->later[0], json_fault(file, fault));
}

static void rules(struct page *page, const plangate_rules *script)
{
    add_line(page, json_rules(script));
}

static void before_later(struct page *page, const struct totals *totals)
{
    (void)totals;
    if (has_items(page))
        buffer_add(&page->out, "\n],\"errors\":[");
}

static void end(struct page *page, const struct totals *totals)
{
    if (!has_items(page))
        return;
    buffer_add(&page->out, "\n],\"summary\":");
    json_write(&page->out, json_totals(page, totals));
    buffer_add(&page->out, "}\n");
}

const struct format json_format = {
    .name = "json",
    .commands = ~0U,
    .separator = SEPARATOR,
    .begin = begin,
    .plan = plan,
    .pair = pair,
    .group = group,
    .query = query,
    .error = error,
    .rules = rules,
    .before_later = before_later,
    .end = end,
};

static void error_line(struct page *page, const char *file, const plangate_error *fault)
{
    add_line(page, JSON_OBJECT({"error", json_fault(file, fault)}));
}

const struct format jsonl_format = {
    .name = "jsonl",
    .commands = ~FOR(RULES),
    .plan = plan,
    .pair = pair,
    .group = group,
    .query = query,
    .error = error_line,
};
