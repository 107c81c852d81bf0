/* What is typed at psql or echoed by it, and the errors that answer it. */
#include "engines/postgresql/reader.h"
#include "input/finder.h"

#include <plangate/plan.h>

bool session_take_prompt(plangate_text *line, bool *is_first)
{
    const size_t longest = 100;
    plangate_text head = text_head(*line, longest);
    size_t size = text_span(head, ' ');
    if (!size || (head.data[size - 1] != '#' && head.data[size - 1] != '>'))
        return false;
    plangate_text prompt = text_head(head, size - 1);
    text_take_end_nocase(&prompt, "*");
    text_take_end_nocase(&prompt, "!");
    char state = (char)(prompt.size ? prompt.data[prompt.size - 1] : '=');
    if (prompt.size ? prompt.size < 2 || !strchr("=-('\"$", state) : head.data[0] != '#')
        return false;
    *is_first = state == '=';
    *line = text_trim_start(text_after(*line, size));
    return true;
}

plangate_text session_error_in(plangate_text line)
{
    if (text_starts_nocase(line, "psql:"))
        line = text_trim_start(text_after(line, text_find_nocase(line, ": ") + 1));
    bool is_error = text_take_nocase(&line, "ERROR:") || text_take_nocase(&line, "ERREUR:") ||
                    text_take_nocase(&line, "FEHLER:") || text_take_nocase(&line, "FATAL:");
    return is_error ? line : NO_TEXT;
}

static plangate_text without_options(plangate_text sql)
{
    plangate_text inside = sql;
    bool has_list = text_take_nocase(&inside, "(") && !text_starts_nocase(inside, "select") &&
                    !text_starts_nocase(inside, "with") && !text_starts_nocase(inside, "(");
    if (has_list)
        text_take_until(&sql, ')');
    sql = text_trim_start(sql);
    while (text_take_keyword(&sql, "analyze") || text_take_keyword(&sql, "analyse") ||
           text_take_keyword(&sql, "verbose"))
        continue;
    return sql;
}

void session_end_statement(plangate_finder *finder, size_t size)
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
    plangate_text first = sql_take_statement(&postgresql_engine.sql, &line);
    if (text_ends_nocase(first, ";")) {
        session_end_statement(finder, before + first.size);
        session_owe_plan(finder);
    }
}

bool session_look_at_statement(plangate_finder *finder, plangate_text line)
{
    struct session *session = &finder->postgresql;
    bool is_first = false;
    bool has_prompt = session_take_prompt(&line, &is_first);
    if (session->is_typing && !is_first && !text_starts_nocase(line, "explain ")) {
        continue_statement(finder, line);
        return true;
    }
    bool ends = text_ends_nocase(line, ";");
    for (line = sql_skip_comments(&postgresql_engine.sql, line); line.size;
         line = sql_skip_comments(&postgresql_engine.sql, line)) {
        plangate_text sql = line;
        /* Db2's EXPLAIN PLAN prints nothing by itself, and "Explain plan" is a likely title. */
        if (text_take_keyword(&sql, "explain") && !text_starts_nocase(sql, "plan") &&
            !text_starts_nocase(sql, "all")) {
            postgresql_finish(finder);
            session->is_typing = true;
            continue_statement(finder, sql);
            return true;
        }
        if (!ends)
            break;
        sql_take_statement(&postgresql_engine.sql, &line);
    }
    session->ran_other |= ends && !session->owing_line;
    session->is_typing &= !is_first;
    return has_prompt;
}

void session_report_error(plangate_finder *finder, plangate_text message)
{
    struct session *session = &finder->postgresql;
    /* The server puts values in double quotes too, after a colon or after "near". */
    char reason[160];
    message =
        text_head(message, text_span(text_head(message, text_find_nocase(message, " near ")), ':'));
    size_t size = plangate_mask_literals(text_head(message, sizeof reason), reason, NULL);
    if (!session->ran_other && !session->is_log)
        finder_add_fault(finder, finder->lines.number,
                         "EXPLAIN failed: %.*s\nfix the statement and dump its plan again",
                         (int)size, reason);
    session_forget(session);
}
