/* Where a statement that a client echoes, or that a log quotes, ends. */
#include "base/pattern.h"
#include "engines/column_table.h"
#include "input/finder.h"
#include "input/plan_marks.h"

struct typing {
    const struct engine *engine;
    struct sql_lexer lexer;
    bool has_prompt;
    bool has_ended; /* Nothing but comments follows its last `;`. */
    bool holds_plan_text;
    unsigned retries; /* With the quoting of other engines. */
};

/* Prose has apostrophes after letters, where SQL has them only after the prefix of a literal. */
static bool opens_as_prose(const struct sql_dialect *dialect, plangate_text line)
{
    struct sql_lexer lexer = {.dialect = dialect};
    struct sql_token before = {0};
    struct sql_token last = {0};
    while (line.size) {
        before = last;
        last = sql_take(&lexer, &line);
    }
    return last.kind == SQL_LITERAL &&
           (last.text.data[0] == '\''
                ? before.kind == SQL_NAME
                : pattern_matches(last.text, "%w'") && !pattern_matches(last.text, "%[benxBENX]'"));
}

static bool is_prose_after_prompt(const struct typing *typing, plangate_text line)
{
    const struct client *client = typing->engine->client;
    line = text_trim_start(line);
    return client->starts_statement && !client->always_prompts && is_letter(line.data[0]) &&
           (!echoing_engine(line) || opens_as_prose(typing->lexer.dialect, line));
}

void add_statement_line(plangate_finder *finder, struct buffer *statement, plangate_text text)
{
    if (statement->size < PLANGATE_MAX_LINE_BYTES) {
        buffer_add_text(statement, text);
        buffer_add_char(statement, '\n');
    }
    finder_check_memory(finder, !statement->failed);
}

/* Without a prompt, only its quoting shows whose a statement is. A quote that stays open for one
 * engine and closes for another is the other's, if the line has a sign that they read
 * differently. */
static void try_other_quoting(struct typing *typing, plangate_text typed, plangate_text line)
{
    const unsigned most_retries = 8;
    bool may_differ = text_span_any(line, "\\`#") < line.size || text_contains_nocase(line, "q'");
    if (!may_differ || typing->lexer.closer_size != 1 || typing->lexer.open == SQL_COMMENT ||
        typing->retries++ >= most_retries)
        return;
    for (size_t i = 0; i < engine_count; i++) {
        struct sql_lexer lexer = {.dialect = &engines[i]->sql};
        plangate_text rest = typed;
        bool has_ended = false;
        while (engines[i]->client->starts_statement && sql_skip_statement(&lexer, &rest))
            has_ended = !sql_skip_comments(lexer.dialect, rest).size;
        if (!rest.size && !lexer.open) {
            typing->engine = engines[i];
            typing->lexer = lexer;
            typing->has_ended = has_ended;
            return;
        }
    }
}

static void add_line(plangate_finder *finder, struct typing *typing, plangate_text text)
{
    struct buffer *typed = &finder->entries.session.typed;
    add_statement_line(finder, typed, text);
    plangate_text rest = text;
    bool was_open = typing->lexer.open;
    typing->has_ended = false;
    while (!typing->has_ended && sql_skip_statement(&typing->lexer, &rest))
        typing->has_ended =
            !sql_skip_comments(typing->lexer.dialect, rest).size && !text_has(rest, '*');
    if (RARELY(typing->lexer.open) && !typing->has_prompt)
        try_other_quoting(typing, buffer_text(typed), text);
    const struct client *client = typing->engine->client;
    typing->has_ended |=
        client->ends_statement && !typing->lexer.open && client->ends_statement(text);
    /* What seems a prompt may be the sign of a comment, with prose after it. */
    if (typing->lexer.open && !was_open && !finder->entries.has_run &&
        (typing->has_prompt ? typed->size == text.size + 1 && is_prose_after_prompt(typing, text)
                            : opens_as_prose(typing->lexer.dialect, text))) {
        typed->size = 0;
        typing->lexer.open = SQL_SPACE;
        typing->has_ended = true;
    }
    typing->holds_plan_text |= was_open && holds_plan_text(&finder->unwrap.marks, text);
}

bool is_plan_text(const plangate_finder *finder, plangate_text line)
{
    plangate_text start = text_head(line, text_span_any(line, "'$"));
    return holds_plan_text(&finder->unwrap.marks,
                           text_head(start, text_find_nocase(start, "/*"))) &&
           !text_starts_nocase(line, "--");
}

static bool starts_next_command(const struct typing *typing, plangate_text line)
{
    const struct client *client = typing->engine->client;
    return client->starts_statement &&
           (text_starts_nocase(line, "explain") || text_starts_nocase(line, "prepare")) &&
           echoing_engine(line);
}

/* A statement that was sent without a `;` ends where its answer starts. */
static bool is_answer(plangate_finder *finder, const struct typing *typing, bool asks_for_plan)
{
    plangate_text line = finder->line.text;
    const struct client_line *said = finder_client_line(finder);
    /* What seems a log's prefix may be SQL up to a literal, unless it starts as a time does. */
    enum line_role role =
        said->prefix.size && !is_digit(said->prefix.data[0]) ? LINE_OTHER : said->role;
    if (role && (role != LINE_PROMPT || typing->has_prompt || !asks_for_plan))
        return true;
    bool may_be_comment = asks_for_plan && text_starts_nocase(line, "--");
    return starts_dump(line) || (is_border(line) && !may_be_comment) || line.data[0] == '\\' ||
           (!asks_for_plan && pattern_matches(line, "--%{ }name:")) ||
           starts_next_command(typing, line) || is_plan_text(finder, line) ||
           entries_probe(finder, NULL).certainty >= (asks_for_plan ? LIKELY_A_PLAN : MAY_BE_A_PLAN);
}

/* With nothing after it but an answer, it is the name of the answer's column. */
static bool is_lone_verb(plangate_text typed)
{
    return text_is_nocase(typed, "EXPLAIN\n") || text_is_nocase(typed, "ANALYZE\n");
}

/* Gives the current line's part of the statement, and returns whether it has one. */
static bool continues(plangate_finder *finder, const struct typing *typing, bool asks_for_plan,
                      plangate_text *text)
{
    const struct client *client = typing->engine->client;
    *text = finder->line.text;
    /* A tree's arrow is like a prompt, and its root may be no operator that is known. */
    bool has_arrow = text_starts_nocase(*text, "'-> ") ||
                     (!typing->has_prompt && text_starts_nocase(*text, "-> "));
    if (has_arrow && is_lone_verb(text_trim_start(buffer_text(&finder->entries.session.typed))))
        return false;
    if (typing->has_prompt && pattern_take(text, client->continuation_prompt))
        return true;
    if (typing->has_prompt && client->always_prompts)
        return false;
    if (!typing->lexer.open)
        return !is_answer(finder, typing, asks_for_plan);
    *text = finder->line.raw;
    return !typing->has_prompt || finder_client_line(finder)->role != LINE_PROMPT;
}

/* A client may draw one below each statement that it echoes. */
static void drop_last_ruler(struct buffer *typed)
{
    plangate_text text = buffer_text(typed);
    if (!text_ends_nocase(text, "--\n"))
        return;
    const char *end = text_last(text_trim_end(text), "\n");
    if (end && is_ruler(text_trim(text_between(end, text_end(text)))))
        typed->size = (size_t)(end + 1 - text.data);
}

void take_statement(plangate_finder *finder, const struct engine *engine, plangate_text text,
                    bool has_prompt)
{
    struct session *session = &finder->entries.session;
    struct typing typing = {
        .engine = engine, .lexer.dialect = &engine->sql, .has_prompt = has_prompt};
    uint64_t first_line = finder->line.number;
    bool asks_for_plan = starts_next_command(&typing, text_trim_start(text));
    while (session->next_typed) {
        entries_settle(finder);
        session_run(finder);
    }
    if (has_prompt) {
        entries_settle(finder);
        session->kind = COMMAND_OTHER;
        session->has_failed = false;
        session->warnings.size = 0;
        finder->entries.writer = CLIENT_WRITER;
    }
    session->typed.size = 0;
    add_line(finder, &typing, text);
    while ((!typing.has_ended || engine->client->always_prompts) && finder_next_line(finder)) {
        if (!continues(finder, &typing, asks_for_plan, &text)) {
            finder_unread(finder);
            break;
        }
        add_line(finder, &typing, text);
    }
    if (!has_prompt && is_lone_verb(buffer_text(&session->typed)) && finder->unwrap.again) {
        session->typed.size = 0;
        entries_note_heading(finder, first_line);
        return;
    }
    drop_last_ruler(&session->typed);
    session->engine = typing.engine;
    session->has_prompts = has_prompt;
    struct prefixes *prefixes = &finder->unwrap.prefixes;
    prefixes->expects_prompts =
        has_prompt && engine->client->always_prompts && !prefixes->are_active;
    session->line = first_line;
    if (typing.lexer.open && typing.holds_plan_text && !engine->client->always_prompts)
        entries_refuse(finder, first_line,
                       "a quote or a comment in this statement does not end, and hides a plan\n"
                       "the transcript is cut off or edited: dump it again, whole");
    else if (finder_check_memory(finder, !session->typed.failed))
        session_run(finder);
}

/* A log has the whole of what the client sent, which may be several statements. Its plans always
 * have figures. */
struct plan_start take_query_text(plangate_finder *finder, const struct engine *engine,
                                  plangate_text text)
{
    struct session *session = &finder->entries.session;
    struct buffer *sql = &session->sql;
    struct sql_lexer lexer = {.dialect = &engine->sql};
    struct buffer *part = sql;
    struct plan_start plan = {NOT_A_PLAN, NULL};
    for (text = text_trim_start(text);;) {
        add_statement_line(finder, part, text);
        while (sql_skip_statement(&lexer, &text))
            continue;
        if (!finder_next_line(finder))
            break;
        text = finder->line.text;
        if (lexer.open)
            continue;
        struct plan_start start = entries_probe(finder, NULL);
        if (start.certainty == SURELY_A_PLAN ||
            (!finder->entries.log_margin && finder_client_line(finder)->role) ||
            is_plan_text(finder, finder->line.text)) {
            plan = start;
            finder_unread(finder);
            break;
        }
        if (pattern_take(&text, engine->client->parameters_label))
            part = &session->parameters;
    }
    if (!finder_check_memory(finder, !sql->failed))
        return plan;
    session_note_name(session, &engine->sql, buffer_text(sql));
    plangate_text subject = logged_subject(engine, buffer_text(sql));
    if (subject.size)
        memmove(sql->data, subject.data, subject.size);
    sql->size = subject.size;
    return plan;
}

plangate_text logged_subject(const struct engine *engine, plangate_text sql)
{
    struct client_command command =
        engine->client->read_command(sql_skip_comments(&engine->sql, sql));
    return command.sql.size ? command.sql : sql;
}
