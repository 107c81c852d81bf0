#include "postgresql/session.h"

#include "base/calendar.h"
#include "base/json_load.h"
#include "base/number.h"
#include "find/finder.h"
#include "plan/sql.h"
#include "postgresql/figures.h"

#include <jansson.h>

/* Drops "shop=# ", "shop-> ", "shop(# " or "# ". Sets whether the line starts a statement. */
static bool take_prompt(plangate_text *line, bool *is_first)
{
    const size_t longest = 100;
    plangate_text head = text_head(*line, longest);
    size_t size = text_span(head, ' ');
    if (!size || (head.data[size - 1] != '#' && head.data[size - 1] != '>'))
        return false;
    plangate_text prompt = text_head(head, size - 1);
    text_take_end(&prompt, "*");
    text_take_end(&prompt, "!");
    char state = (char)(prompt.size ? prompt.data[prompt.size - 1] : '=');
    if (prompt.size ? prompt.size < 2 || !strchr("=-('\"$", state) : head.data[0] != '#')
        return false;
    *is_first = state == '=';
    *line = text_trim_start(text_after(*line, size));
    return true;
}

bool is_row_count(plangate_text line)
{
    uint32_t count;
    return text_take(&line, "(") && count_take(&line, &count) && text_starts(line, " ") &&
           text_ends(line, ")") && text_span_any(text_drop(line, 1), " =") == line.size - 1;
}

static plangate_text error_in(plangate_text line)
{
    if (text_starts(line, "psql:"))
        line = text_trim_start(text_after(line, text_find(line, ": ") + 1));
    bool is_error = text_take(&line, "ERROR:") || text_take(&line, "ERREUR:") ||
                    text_take(&line, "FEHLER:") || text_take(&line, "FATAL:");
    return is_error ? line : NO_TEXT;
}

static bool is_heading(plangate_text line)
{
    struct cell cell;
    unframe(frame_of(line), line, &cell);
    return text_is(text_trim(cell.text), PLAN_HEADING);
}

bool is_session_line(plangate_text line)
{
    bool is_first;
    plangate_text rest = line;
    return is_row_count(line) || error_in(line).size || take_prompt(&rest, &is_first) ||
           text_contains(line, "LOG:  ") || text_take_keyword(&rest, "EXPLAIN") ||
           text_starts(line, "Query Text:") || text_starts(line, "duration: ") ||
           text_starts(line, "Time: ") || text_starts(line, "-- ") || is_heading(line);
}

/* Starts a line of the plan, and notes that it and `count - 1` more come from `first` on. */
static void start_lines(struct session *session, uint64_t first, uint32_t count)
{
    if (session->line_offsets.size)
        buffer_add_char(&session->text, '\n');
    else
        session->first_line = first;
    uint32_t *offsets = (void *)buffer_reserve(&session->line_offsets, count * sizeof *offsets);
    if (!offsets)
        return;
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = (uint32_t)(first - session->first_line) + i;
    session->line_offsets.size += count * sizeof *offsets;
}

void session_start_line(plangate_finder *finder)
{
    start_lines(&finder->postgresql, finder->lines.number, 1);
    session_check_size(finder);
}

void session_add_lines(plangate_finder *finder, plangate_text text, uint32_t count)
{
    start_lines(&finder->postgresql, finder->lines.number + 1, count);
    buffer_add_text(&finder->postgresql.text, text);
    session_check_size(finder);
}

void session_check_size(plangate_finder *finder)
{
    if (finder->postgresql.text.size > PLANGATE_MAX_PLAN_BYTES) {
        finder->lines.fault = LINES_LONG_PLAN;
        finder->lines.number = finder->postgresql.first_line;
    }
}

static void forget_context(struct session *session)
{
    session->statement.size = 0;
    session->is_typing = session->has_heading = session->in_query_text = session->in_field =
        session->ran_other = false;
    session->ruler_width = session->owing_line = 0;
    session->run = (struct origin){0};
}

void session_add_plan(plangate_finder *finder, const struct layout *layout, bool is_closed)
{
    struct session *session = &finder->postgresql;
    buffer_add_char(&session->text, '\n');
    plangate_piece piece = {.layout = layout,
                            .text = buffer_text(&session->text),
                            .line = session->first_line,
                            .line_offsets = (const void *)session->line_offsets.data,
                            .line_count = (uint32_t)(session->line_offsets.size / sizeof(uint32_t)),
                            .origin = session->run};
    piece.origin.statement = text_trim(buffer_text(&session->statement));
    piece.origin.is_closed = is_closed;
    /* Under a heading without a ruler, as in CSV, no row count need follow. */
    piece.origin.has_heading = session->has_heading && session->ruler_width;
    if (!piece.origin.has_run && finder->quarry == PLANGATE_FIND_SNAPSHOTS) {
        piece.origin.has_run = text_contains(piece.text, "Execution Time") ||
                               text_contains(piece.text, "Total runtime");
        piece.origin.elapsed_ms = NAN;
    }
    if (finder_check_memory(finder, !session->text.failed && !session->line_offsets.failed &&
                                        !session->statement.failed))
        finder_add(finder, &piece);
    session->text.size = session->line_offsets.size = 0;
    forget_context(session);
}

void session_add_fault(plangate_finder *finder, uint64_t line, const char *message)
{
    finder_add_fault(finder, line, "%s", message);
    forget_context(&finder->postgresql);
}

void postgresql_finish(plangate_finder *finder)
{
    struct session *session = &finder->postgresql;
    if (session->owing_line && session->found_before == finder->found_count)
        finder_add_fault(finder, session->owing_line,
                         "this EXPLAIN is not followed by a plan\nthe text is cut off or filtered: "
                         "dump it again, whole");
    forget_context(session);
}

static void owe_plan(plangate_finder *finder)
{
    finder->postgresql.owing_line = finder->lines.number;
    finder->postgresql.found_before = finder->found_count;
}

static plangate_text without_options(plangate_text sql)
{
    plangate_text inside = sql;
    bool has_list = text_take(&inside, "(") && !text_starts(inside, "select") &&
                    !text_starts(inside, "with") && !text_starts(inside, "(");
    if (has_list)
        text_take_until(&sql, ')');
    sql = text_trim_start(sql);
    while (text_take_keyword(&sql, "analyze") || text_take_keyword(&sql, "analyse") ||
           text_take_keyword(&sql, "verbose"))
        continue;
    return sql;
}

/* Keeps the statement that is explained, once the whole of it has been typed. */
static void end_statement(plangate_finder *finder, size_t size)
{
    struct buffer *statement = &finder->postgresql.statement;
    plangate_text sql = without_options(text_head(buffer_text(statement), size));
    if (sql.size)
        memmove(statement->data, sql.data, sql.size);
    statement->size = sql.size;
    finder->postgresql.is_typing = false;
}

static void continue_statement(plangate_finder *finder, plangate_text line)
{
    struct session *session = &finder->postgresql;
    size_t before = session->statement.size;
    if (before < PLANGATE_MAX_LINE_BYTES) {
        buffer_add_text(&session->statement, line);
        buffer_add_char(&session->statement, '\n');
    }
    plangate_text first = sql_take_statement(&line);
    if (text_ends(first, ";")) {
        end_statement(finder, before + first.size);
        owe_plan(finder);
    }
}

static bool look_at_statement(plangate_finder *finder, plangate_text line)
{
    struct session *session = &finder->postgresql;
    bool is_first = false;
    bool has_prompt = take_prompt(&line, &is_first);
    if (session->is_typing && !is_first && !text_starts(line, "explain ")) {
        continue_statement(finder, line);
        return true;
    }
    bool ends = text_ends(line, ";");
    for (line = sql_skip_comments(line); line.size; line = sql_skip_comments(line)) {
        plangate_text sql = line;
        /* Db2's EXPLAIN PLAN prints nothing by itself, and "Explain plan" is a likely title. */
        if (text_take_keyword(&sql, "explain") && !text_starts(sql, "plan") &&
            !text_starts(sql, "all")) {
            postgresql_finish(finder);
            session->is_typing = true;
            continue_statement(finder, sql);
            return true;
        }
        if (!ends)
            break;
        sql_take_statement(&line);
    }
    session->ran_other |= ends && !session->owing_line;
    session->is_typing &= !is_first;
    return has_prompt;
}

static void report_error(plangate_finder *finder, plangate_text message)
{
    struct session *session = &finder->postgresql;
    /* The server puts values in double quotes too, after a colon or after "near". */
    char reason[160];
    message = text_head(message, text_span(text_head(message, text_find(message, " near ")), ':'));
    size_t size = plangate_mask_literals(text_head(message, sizeof reason), reason, NULL);
    if (!session->ran_other && !session->is_log)
        finder_add_fault(finder, finder->lines.number,
                         "EXPLAIN failed: %.*s\nfix the statement and dump its plan again",
                         (int)size, reason);
    forget_context(session);
}

/* Any log_line_prefix may stand before "duration: 1.5 ms  plan:". The time in it is that of the
 * end. */
static void start_log_entry(plangate_finder *finder, plangate_text line, size_t duration)
{
    struct session *session = &finder->postgresql;
    postgresql_finish(finder);
    owe_plan(finder);
    plangate_text figure = text_after(line, duration + strlen("duration: "));
    session->is_log = true;
    session->in_field = duration && line.data[duration - 1] == '"';
    session->run = (struct origin){.has_run = true, .elapsed_ms = number_take(&figure)};
    for (plangate_text prefix = text_head(line, duration); prefix.size;
         prefix = text_after(prefix, 1))
        if (is_digit(prefix.data[0]) &&
            timestamp_take(&(plangate_text){prefix.data, prefix.size}, &session->run.ended_at))
            break;
}

/* An entry of a jsonlog file holds the whole of what a stderr log would have had. */
static void read_json_entry(plangate_finder *finder, plangate_text line)
{
    json_t *entry;
    if (!finder_check_memory(finder, json_load_text(line, 0, &entry, NULL) != PLANGATE_NO_MEMORY))
        return;
    const char *message = json_string_value(json_object_get(entry, "message"));
    struct buffer text = {0};
    buffer_add(&text, json_string_value(json_object_get(entry, "timestamp")));
    buffer_printf(&text, " LOG:  %s\nLOG:  end\n", message ? message : "");
    json_decref(entry);
    finder->postgresql.is_log = true;
    if (!message)
        finder_add_fault(finder, finder->lines.number,
                         "this log entry is cut off or damaged" DUMP_AGAIN);
    else if (finder_check_memory(finder, !text.failed))
        finder_add_nested(finder, buffer_text(&text));
    buffer_free(&text);
}

static bool look_at_log_line(plangate_finder *finder, plangate_text line)
{
    if (line.data[0] == '{' && text_starts(line, "{\"timestamp\"")) {
        finder->postgresql.is_log = true;
        if (text_contains(line, " ms  plan:\\n"))
            read_json_entry(finder, line);
        return true;
    }
    size_t duration = text_ends(line, "plan:") ? text_find(line, "duration: ") : line.size;
    if (duration < line.size)
        start_log_entry(finder, line, duration);
    return duration < line.size;
}

static bool refuse_format(plangate_finder *finder, plangate_text words)
{
    take_newline_mark(&words);
    words = text_trim(words);
    text_take(&words, "\"");
    bool is_yaml =
        text_is(words, "- Plan:") || (finder->postgresql.run.has_run && text_is(words, "Plan:"));
    if (!is_yaml && !text_starts(words, "<explain "))
        return false;
    finder_add_fault(
        finder, finder->lines.number,
        "this plan is in %s, which is not read\nuse EXPLAIN's default format, or FORMAT JSON",
        is_yaml ? "YAML" : "XML");
    forget_context(&finder->postgresql);
    return true;
}

static bool starts_json(plangate_text words)
{
    text_take(&words, "\"");
    if (!text_take(&words, "[") && !text_starts(words, "{"))
        return false;
    text_take(&words, "{");
    take_newline_mark(&words);
    while (text_take(&words, "\""))
        continue;
    return !words.size || text_starts(words, "Plan\"") || text_starts(words, "Query Text\"");
}

static bool is_in_literal(const struct session *session)
{
    return (session->is_typing || session->in_query_text) &&
           text_count(buffer_text(&session->statement), '\'') % 2;
}

static bool look_for_plan(plangate_finder *finder, struct frame frame, plangate_text words)
{
    const struct session *session = &finder->postgresql;
    if (starts_json(words)) {
        gather_json(finder, frame);
        return true;
    }
    bool has_arrow = text_take(&words, "->");
    if (!words.size || !is_letter(words.data[0]) || (has_arrow && is_in_literal(session)))
        return false;
    plangate_text description = text_head(words, figures_start(words));
    bool has_whole_labels = description.size < words.size;
    /* A wrap may fall inside "(cost" or "(actual", which leaves the two blanks before them. */
    if (!has_whole_labels && text_has(words, '('))
        description = text_head(words, text_find(words, session->has_heading ? "  (" : "  (cost="));
    /* Whole figures settle it, whatever the name. */
    enum resemblance resemblance = has_whole_labels && !session->is_typing
                                       ? BARE_NODE_NAME
                                       : postgresql_resemblance(description);
    bool has_figures = description.size < words.size && resemblance;
    bool is_certain = has_figures ||
                      (resemblance && (session->has_heading || frame.has_title || has_arrow)) ||
                      resemblance == NODE_WITH_OBJECT;
    if ((!is_certain && !resemblance) ||
        (!has_figures && session->in_query_text && resemblance != NODE_WITH_OBJECT) ||
        (!is_certain && session->is_typing))
        return false;
    if (session->is_typing)
        end_statement(finder, session->statement.size);
    gather_text(finder, frame,
                has_whole_labels || text_contains(words, "(co") || text_contains(words, "(actual"),
                is_certain || session->owing_line);
    return true;
}

static bool look_at_query_text(plangate_finder *finder, const struct cell *cell)
{
    struct session *session = &finder->postgresql;
    struct cell rest = *cell;
    bool starts = text_take(&rest.text, "Query Text:");
    if (starts)
        session->statement.size = 0;
    session->in_query_text =
        starts || (session->in_query_text && !text_starts(rest.text, "Query Parameters:"));
    if (session->in_query_text && session->statement.size < PLANGATE_MAX_LINE_BYTES) {
        add_cell_text(&session->statement, &rest);
        buffer_add_char(&session->statement, '\n');
    }
    return session->in_query_text;
}

/* Most lines of a long transcript are rows of results, and say so in their first and last bytes. */
static bool cannot_matter(const struct session *session, plangate_text line)
{
    char last = line.data[line.size - 1];
    return !session->is_typing && !session->in_query_text && is_digit(line.data[0]) &&
           last != ':' && last != ')' && last != '"' && last != '|' && !text_has(line, '(') &&
           !session->has_heading;
}

static bool look_at_frame_line(struct session *session, plangate_text line)
{
    if (!is_frame_line(line) || session->is_typing || session->in_query_text)
        return false;
    session->ruler_width = session->ruler_width ? SIZE_MAX : count_columns(line);
    return true;
}

static struct frame current_frame(const plangate_finder *finder)
{
    return finder->postgresql.in_field ? (struct frame){.in_field = true}
                                       : frame_of(finder->lines.raw);
}

/* What stands under the heading is no other engine's, so this reads on. */
static bool take_heading(plangate_finder *finder)
{
    struct session *session = &finder->postgresql;
    struct lines *lines = &finder->lines;
    if (session->is_typing)
        end_statement(finder, session->statement.size);
    session->has_heading = true;
    session->ruler_width = 0;
    if (!session->owing_line || session->found_before != finder->found_count)
        owe_plan(finder);
    while (lines_next(lines) && look_at_frame_line(session, lines->text))
        continue;
    struct frame frame = current_frame(finder);
    if (lines->text.size && !(frame_is_bare(frame) && look_for_plan(finder, frame, lines->text)))
        lines_unread(lines);
    return true;
}

bool postgresql_look(plangate_finder *finder)
{
    struct session *session = &finder->postgresql;
    plangate_text line = finder->lines.text;
    if (text_is(line, PLAN_HEADING))
        return take_heading(finder);
    if (cannot_matter(session, line) || look_at_log_line(finder, line) ||
        look_at_frame_line(session, line))
        return false;
    struct frame frame = current_frame(finder);
    struct cell cell;
    unframe(frame, finder->lines.raw, &cell);
    plangate_text words = text_trim_end(cell.text);
    if (text_is(words, PLAN_HEADING))
        return take_heading(finder);
    if (look_for_plan(finder, frame, words) || refuse_format(finder, words) ||
        look_at_query_text(finder, &cell))
        return true;
    session->has_heading = false;
    session->ruler_width = 0;
    if (!error_in(line).size)
        return look_at_statement(finder, line);
    report_error(finder, error_in(line));
    return true;
}

void postgresql_free(plangate_finder *finder)
{
    buffer_free(&finder->postgresql.statement);
    buffer_free(&finder->postgresql.text);
    buffer_free(&finder->postgresql.line_offsets);
}
