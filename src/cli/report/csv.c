/* The csv format: RFC 4180, with a heading, and no cell that a spreadsheet would run. */
#include "base/calendar.h"
#include "cli/report/diff_status.h"
#include "cli/report/markup.h"
#include "cli/report/notice.h"
#include "cli/report/outcome.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"
#include "cli/report/workload.h"

#include <math.h>

enum {
    LONGEST_STATEMENT = 8000
};

struct row {
    struct page *page;
    struct buffer cell; /* Harmless text on one line, on its way to `put`. */
    bool has_cells;
};

static struct buffer *next_cell(struct row *row)
{
    buffer_add(&row->page->out, row->has_cells ? "," : "");
    row->has_cells = true;
    return &row->page->out;
}

static void put(struct row *row)
{
    struct buffer *out = next_cell(row);
    plangate_text text = buffer_text(&row->cell);
    plangate_text words = text_trim_start(text);
    bool is_formula = words.size && strchr("=+-@", words.data[0]);
    /* Some locales split cells at semicolons, which would let a formula start in the middle. */
    const char *quote = text_span_any(text, ",\";") < text.size ? "\"" : "";
    ADD_STRINGS(out, quote, is_formula ? "'" : "");
    add_escaped(out, text, "\"", (const char *const[]){"\"\""});
    buffer_add(out, quote);
    row->cell.size = 0;
}

/* Adds to a cell that holds a list. */
static void add_word(struct row *row, const char *word)
{
    buffer_add(&row->cell, row->cell.size ? " " : "");
    add_plain(&row->cell, text_of_string(word));
}

static void put_text(struct row *row, plangate_text text)
{
    add_plain(&row->cell, text);
    put(row);
}

static void put_string(struct row *row, const char *string)
{
    put_text(row, text_of_string(string));
}

static void put_sql(struct row *row, const plangate_plan *plan, plangate_text sql)
{
    add_sql(row->page, &row->cell, plan, sql, LONGEST_STATEMENT);
    put(row);
}

static void put_number(struct row *row, double value)
{
    struct buffer *out = next_cell(row);
    if (value >= 0 && value < 1e15 && value == floor(value))
        buffer_add_integer(out, (uint64_t)value);
    else if (!isnan(value))
        buffer_printf(out, "%.15g", value);
}

static void put_time(struct row *row, plangate_time time)
{
    struct buffer *out = next_cell(row);
    if (time != PLANGATE_NEVER)
        add_timestamp(out, time, ' ');
}

static void end_row(struct row *row)
{
    buffer_add(&row->page->out, "\r\n");
    row->page->out.failed |= row->cell.failed;
    buffer_free(&row->cell);
}

static void put_estimates(struct row *row, const plangate_estimate *estimates)
{
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        put_number(row, estimates[operand].value);
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        if (estimates[operand].quality == PLANGATE_AT_LEAST)
            add_word(row, plangate_operand_describe(operand)->name);
    put(row);
}

static void put_plan(struct row *row, const struct entry *entry)
{
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    put_string(row, entry->file);
    put_number(row, (double)summary->line);
    put_string(row, summary->dialect);
    put_string(row, summary->layout);
    put_text(row, summary->name);
    add_key(&row->cell, plangate_plan_key(entry->plan));
    put(row);
    put_sql(row, entry->plan, summary->statement);
}

static void put_verdict(struct row *row, const plangate_verdict *verdict)
{
    const plangate_rule_list *rules = &verdict->route.service->compilation;
    put_string(row, plangate_outcome_name(verdict->outcome));
    put_string(row, plangate_outcome_name(verdict->worst));
    put_string(row, plangate_level_name(verdict->warning));
    put_string(row,
               grade_of_verdict(row->page->style, verdict) == GRADE_FAILURE ? "true" : "false");
    put_string(row, verdict->route.service->name);
    for (uint32_t i = 0; i < rules->count; i++)
        if (verdict->results[i] != PLANGATE_RESULT_FALSE &&
            verdict->results[i] != PLANGATE_RESULT_SKIPPED) {
            add_word(row, rules->items[i]->name);
            ADD_STRINGS(&row->cell, ":", plangate_result_name(verdict->results[i]));
        }
    put(row);
}

static void plan(struct page *page, const struct entry *entry)
{
    struct row row = {.page = page};
    put_plan(&row, entry);
    if (entry->verdict)
        put_verdict(&row, entry->verdict);
    add_finding_ids(&row.cell, entry->plan, " ");
    put(&row);
    put_estimates(&row, plangate_plan_summary(entry->plan)->estimates);
    end_row(&row);
}

static void pair(struct page *page, const struct pair *pair)
{
    struct row row = {.page = page};
    put_plan(&row, pair_subject(pair));
    put_string(&row, plangate_drift_name(pair->diff->drift));
    put_string(&row, pair->before.file);
    put_number(&row,
               pair->before.plan ? (double)plangate_plan_summary(pair->before.plan)->line : NAN);
    for (uint32_t i = 0; i < pair->diff->change_count && row.cell.size < LONGEST_STATEMENT; i++) {
        buffer_add(&row.cell, i ? " |" : "");
        add_word(&row, pair->diff->changes[i].message);
    }
    put(&row);
    const plangate_plan *sides[] = {pair->before.plan, pair->after.plan};
    for (size_t i = 0; i < PLANGATE_WATCHED_COUNT; i++)
        for (size_t j = 0; j < COUNT_OF(sides); j++)
            put_number(
                &row,
                sides[j]
                    ? plangate_plan_summary(sides[j])->estimates[plangate_watched_operand(i)].value
                    : NAN);
    put_string(&row, grade_of_pair(page->style, pair) == GRADE_FAILURE ? "true" : "false");
    end_row(&row);
}

static void group(struct page *page, const struct workload *workload, const struct group *group)
{
    struct row row = {.page = page};
    put_plan(&row, &group->worst);
    add_key(&row.cell, group->figures->shape);
    put(&row);
    put_number(&row, (double)group->figures->executions);
    put_number(&row, (double)group->figures->shapes);
    put_number(&row, group->figures->totals[PLANGATE_ACTUAL_TIME].value);
    put_string(&row, plangate_operand_describe(workload->census->by)->name);
    put_number(&row, group->figures->totals[workload->census->by].value);
    put_estimates(&row, group->figures->largest);
    end_row(&row);
}

static void query(struct page *page, const struct outcome *outcome)
{
    const plangate_record *record = outcome->record;
    struct row row = {.page = page};
    put_text(&row, outcome->id);
    put_string(&row, outcome->file);
    put_number(&row, (double)outcome->line);
    put_string(&row, record->route.service->name);
    put_number(&row, (double)record->executions);
    put_string(&row, record->aggregated ? "true" : "false");
    put_string(&row, plangate_state_name(record->state));
    put_string(&row, plangate_substate_name(record->substate));
    put_string(&row, plangate_level_name(record->warning));
    put_number(&row, record->error ? (double)record->error : NAN);
    put_string(&row, record->undecided ? "true" : "false");
    put_time(&row, record->state ? record->requested_at : PLANGATE_NEVER);
    put_time(&row, record->ended_at);
    const plangate_time spans[] = {record->held, record->waited, record->executed,
                                   record->suspended};
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        put_number(&row, (double)spans[i] / PLANGATE_SECOND);
    for (plangate_counter counter = 0; counter < PLANGATE_ELAPSED_TIME; counter++)
        put_number(&row, record->counters.values[counter]);
    put_string(&row, outcome->grew_evenly ? "true" : "false");
    for (uint32_t i = 0; i < record->ruling_count; i++)
        if (is_telling(record, &record->rulings[i])) {
            buffer_add(&row.cell, row.cell.size ? " | " : "");
            add_ruling(&row.cell, record, &record->rulings[i]);
        }
    put(&row);
    put_sql(&row, NULL, outcome->statement);
    end_row(&row);
}

#define PLAN_COLUMNS "file,line,dialect,layout,name,key,statement"

static void begin(struct page *page)
{
    static const char *const headings[COMMAND_COUNT] = {
        [COMMAND_CHECK] = PLAN_COLUMNS ",outcome,worst,warning,fails,service,rules,findings",
        [COMMAND_SHOW] = PLAN_COLUMNS ",findings",
        [COMMAND_DIFF] = PLAN_COLUMNS ",status,old_file,old_line,changes",
        [COMMAND_TOP] = PLAN_COLUMNS ",shape,count,shapes,actual_ms,by,total",
        [COMMAND_REPLAY] =
            "id,file,line,service,executions,aggregated,state,substate,warning,error,"
            "undecided,requested,ended,held_seconds,waited_seconds,executed_seconds,"
            "suspended_seconds,used_rows,accessed_rows,memory_kb,cpu_seconds,"
            "interpolated,rules,statement",
    };
    enum command command = page->style->command;
    bool has_estimates = command != COMMAND_DIFF && command != COMMAND_REPLAY;
    bool has_verdicts = command == COMMAND_SHOW && page->style->script;
    struct buffer *out = &page->out;
    buffer_add(out, headings[has_verdicts ? COMMAND_CHECK : command]);
    for (size_t i = 0; command == COMMAND_DIFF && i < PLANGATE_WATCHED_COUNT; i++) {
        const char *name = plangate_operand_describe(plangate_watched_operand(i))->name;
        buffer_printf(out, ",old_%s,new_%s", name, name);
    }
    for (plangate_operand operand = 0; has_estimates && operand < PLANGATE_OPERAND_COUNT; operand++)
        buffer_printf(out, ",%s", plangate_operand_describe(operand)->name);
    buffer_add(out, command == COMMAND_DIFF ? ",fails" : "");
    buffer_add(out, has_estimates ? ",lower_bounds\r\n" : "\r\n");
}

const struct format csv_format = {
    .name = "csv",
    .commands = ~FOR(RULES),
    .begin = begin,
    .plan = plan,
    .pair = pair,
    .group = group,
    .query = query,
};
