/* The csv format: RFC 4180, with a heading, and no cell that a spreadsheet would run. */
#include "base/calendar.h"
#include "report/outcome.h"
#include "report/phrases.h"
#include "report/terminal.h"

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
    bool is_quoted = text_has(text, ',') || text_has(text, '"') || text_has(text, ';');
    buffer_add(out, is_quoted ? "\"" : "");
    buffer_add(out, is_formula ? "'" : "");
    for (size_t i = 0; i < text.size; i++)
        buffer_repeat(out, text.data[i], text.data[i] == '"' ? 2 : 1);
    buffer_add(out, is_quoted ? "\"" : "");
    row->cell.size = 0;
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

static void put_sql(struct row *row, plangate_text sql)
{
    add_sql(row->page, &row->cell, sql, LONGEST_STATEMENT);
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

static const char query_heading[] = "id,file,line,service,executions,aggregated,state,substate,"
                                    "warning,error,undecided,requested,ended,"
                                    "held_seconds,waited_seconds,executed_seconds,suspended_"
                                    "seconds,used_rows,accessed_rows,memory_kb,"
                                    "cpu_seconds,interpolated,rules,statement";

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
    put_sql(&row, outcome->statement);
    end_row(&row);
}

static void begin(struct page *page)
{
    buffer_add(&page->out, query_heading);
    buffer_add(&page->out, "\r\n");
}

const struct format csv_format = {
    .name = "csv",
    .commands = FOR(REPLAY),
    .begin = begin,
    .query = query,
};
