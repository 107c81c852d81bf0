#include "engines/postgresql/session.h"

#include "base/number.h"
#include "engines/postgresql/figures.h"
#include "input/finder.h"

bool is_row_count(plangate_text line)
{
    uint32_t count;
    return text_take_nocase(&line, "(") && count_take(&line, &count) &&
           text_starts_nocase(line, " ") && text_ends_nocase(line, ")") &&
           text_span_any(text_drop(line, 1), " =") == line.size - 1;
}

static bool is_heading(plangate_text line)
{
    struct cell cell;
    unframe(frame_of(line), line, &cell);
    return text_is_nocase(text_trim(cell.text), PLAN_HEADING);
}

bool is_session_line(plangate_text line)
{
    bool is_first;
    plangate_text rest = line;
    return is_row_count(line) || session_error_in(line).size ||
           session_take_prompt(&rest, &is_first) || text_contains_nocase(line, "LOG:  ") ||
           text_take_keyword(&rest, "EXPLAIN") || text_starts_nocase(line, "Query Text:") ||
           text_starts_nocase(line, "duration: ") || text_starts_nocase(line, "Time: ") ||
           text_starts_nocase(line, "-- ") || is_heading(line);
}

void session_forget(struct session *session)
{
    session->statement.size = 0;
    session->is_typing = session->has_heading = session->in_query_text = session->in_field =
        session->ran_other = false;
    session->ruler_width = session->owing_line = 0;
    session->run.has_run = false;
}

void postgresql_finish(plangate_finder *finder)
{
    struct session *session = &finder->postgresql;
    if (session->owing_line && session->found_before == finder->found_count)
        finder_add_fault(finder, session->owing_line,
                         "this EXPLAIN is not followed by a plan\nthe text is cut off or filtered: "
                         "dump it again, whole");
    session_forget(session);
}

void session_owe_plan(plangate_finder *finder)
{
    finder->postgresql.owing_line = finder->lines.number;
    finder->postgresql.found_before = finder->found_count;
}

static bool refuse_format(plangate_finder *finder, plangate_text words)
{
    text_take_nocase(&words, "\"");
    bool is_xml = text_starts_nocase(words, "<explain ");
    bool is_yaml = text_take_nocase(&words, "- Plan:") ||
                   (finder->postgresql.run.has_run && text_take_nocase(&words, "Plan:"));
    if (is_yaml)
        take_newline_mark(&words);
    if (!is_xml && (!is_yaml || words.size))
        return false;
    finder_add_fault(
        finder, finder->lines.number,
        "this plan is in %s, which is not read\nuse EXPLAIN's default format, or FORMAT JSON",
        is_yaml ? "YAML" : "XML");
    session_forget(&finder->postgresql);
    return true;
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
    bool has_arrow = text_take_nocase(&words, "->");
    if (!words.size || !is_letter(words.data[0]) || (has_arrow && is_in_literal(session)))
        return false;
    plangate_text description = text_head(words, figures_start(words));
    bool has_whole_labels = figures_are_certain(text_drop(words, description.size));
    /* A wrap may fall inside "(cost" or "(actual", which leaves the two blanks before them. */
    if (description.size == words.size && text_has(words, '('))
        description =
            text_head(words, text_find_nocase(words, session->has_heading ? "  (" : "  (cost="));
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
        session_end_statement(finder, session->statement.size);
    gather_text(finder, frame,
                has_whole_labels || text_contains_nocase(words, "(co") ||
                    text_contains_nocase(words, "(actual"),
                is_certain || session->owing_line);
    return true;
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
        session_end_statement(finder, session->statement.size);
    session->has_heading = true;
    session->ruler_width = 0;
    if (!session->owing_line || session->found_before != finder->found_count)
        session_owe_plan(finder);
    while (lines_next(lines) && look_at_frame_line(session, lines->text))
        continue;
    struct frame frame = current_frame(finder);
    if (lines->text.size && !(frame_is_bare(frame) && look_for_plan(finder, frame, lines->text)))
        lines_unread(lines);
    return true;
}

static bool look_at_other_line(plangate_finder *finder, plangate_text line)
{
    struct session *session = &finder->postgresql;
    session->has_heading = false;
    session->ruler_width = 0;
    if (!session_error_in(line).size)
        return session_look_at_statement(finder, line);
    session_report_error(finder, session_error_in(line));
    return true;
}

bool postgresql_look(plangate_finder *finder)
{
    struct session *session = &finder->postgresql;
    plangate_text line = finder->lines.text;
    if (text_is_nocase(line, PLAN_HEADING))
        return take_heading(finder);
    if (cannot_matter(session, line) || session_look_at_log(finder, line) ||
        look_at_frame_line(session, line))
        return false;
    if (text_starts_nocase(line, "EXPLAIN ") && !session->in_query_text)
        return look_at_other_line(finder, line);
    struct frame frame = current_frame(finder);
    struct cell cell;
    unframe(frame, finder->lines.raw, &cell);
    plangate_text words = text_trim_end(cell.text);
    if (text_is_nocase(words, PLAN_HEADING))
        return take_heading(finder);
    if (look_for_plan(finder, frame, words) || refuse_format(finder, words) ||
        session_look_at_query_text(finder, &cell))
        return true;
    return look_at_other_line(finder, line);
}

void postgresql_free(plangate_finder *finder)
{
    buffer_free(&finder->postgresql.statement);
    buffer_free(&finder->postgresql.text);
    buffer_free(&finder->postgresql.line_offsets);
}
