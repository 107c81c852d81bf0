/* Follows a client's commands, to tie each plan to its statement. */
#include "input/finder.h"
#include "sql/comments.h"

enum {
    MAX_WARNING_BYTES = 64 << 10,
};

static void set_text(struct buffer *buffer, plangate_text text)
{
    buffer->size = 0;
    buffer_add_text(buffer, text);
}

void session_note_name(struct session *session, const struct sql_dialect *dialect,
                       plangate_text sql)
{
    plangate_text name = sql_comment_name(dialect, sql);
    if (name.size)
        set_text(&session->comment_name, name);
}

static void prepare(plangate_finder *finder, const struct client_command *command)
{
    struct session *session = &finder->entries.session;
    bool is_kept = prepared_add(&session->prepared, command->name, command->sql, session->line);
    session->kind = finder_check_memory(finder, is_kept) ? COMMAND_PREPARE : COMMAND_OTHER;
}

static void explain(plangate_finder *finder, const struct client_command *command)
{
    struct session *session = &finder->entries.session;
    session->kind = COMMAND_EXPLAIN;
    set_text(&session->name, command->name);
    if (!command->keeps_subject)
        set_text(&session->sql, command->sql);
    finder_check_memory(finder, !session->name.failed && !session->sql.failed);
    if (command->owes_plan)
        entries_promise(finder, PROMISED_BY_EXPLAIN, session->line);
}

static void run_command(plangate_finder *finder, plangate_text sql)
{
    struct session *session = &finder->entries.session;
    const struct engine *engine = session->engine;
    struct client_command command =
        engine->client->read_command(sql_skip_comments(&engine->sql, sql));
    const struct prepared *executed =
        command.kind == COMMAND_EXECUTE ? prepared_find(&session->prepared, command.name) : NULL;
    if (executed) {
        command = engine->client->read_command(buffer_text(&executed->sql));
        command.kind = command.kind == COMMAND_EXPLAIN ? COMMAND_EXPLAIN : COMMAND_OTHER;
    }
    session->blocks =
        ((session->blocks | command.starts_blocks) & ~command.ends_blocks) ^ command.toggles_blocks;
    if (command.kind == COMMAND_EXPLAIN)
        entries_settle(finder);
    session_note_name(session, &engine->sql, sql);
    session->has_failed = false;
    if (RARELY(command.kind == COMMAND_OTHER && command.sql.size)) {
        set_text(&session->latest_run, command.sql);
        finder_check_memory(finder, !session->latest_run.failed);
    }
    if (command.kind == COMMAND_EXPLAIN)
        explain(finder, &command);
    else if (command.kind == COMMAND_PREPARE)
        prepare(finder, &command);
    /* Without a prompt or a `;`, it may be a client's answer, such as "SET". */
    else if (!finder->entries.promise && (session->has_prompts || text_ends_nocase(sql, ";")))
        session->kind = command.kind;
}

void session_run(plangate_finder *finder)
{
    struct session *session = &finder->entries.session;
    plangate_text rest = text_after(buffer_text(&session->typed), session->next_typed);
    session->next_typed = 0;
    while ((rest = text_trim(rest)).size) {
        run_command(finder, sql_take_statement(&session->engine->sql, &rest));
        if (session->kind == COMMAND_EXPLAIN && finder->entries.promise && text_trim(rest).size) {
            session->next_typed = (size_t)(rest.data - session->typed.data);
            return;
        }
    }
    session->typed.size = 0;
}

void session_add_warning(plangate_finder *finder)
{
    struct session *session = &finder->entries.session;
    struct buffer *warnings =
        session->kind == COMMAND_PREPARE ? &session->prepared.latest->warnings : &session->warnings;
    plangate_text line = finder->line.text;
    /* In a flood, only the first of each code is kept, as that may be the one that a rule tests. */
    plangate_text code = text_head(line, text_span(line, ']'));
    if (warnings->size > MAX_WARNING_BYTES &&
        (warnings->size / 2 > MAX_WARNING_BYTES ||
         memmem(warnings->data, warnings->size, code.data, code.size)))
        return;
    buffer_add_integer(warnings, finder->line.number);
    buffer_add_text(warnings, text_head(line, MAX_WARNING_BYTES / 16));
    buffer_add_char(warnings, '\n');
    finder_check_memory(finder, !warnings->failed);
}

void session_claim(plangate_finder *finder, plangate_text printed_name, struct origin *origin)
{
    struct session *session = &finder->entries.session;
    origin->name = printed_name.size ? printed_name : buffer_text(&session->name);
    origin->statement = text_trim(buffer_text(&session->sql));
    origin->parameters = text_trim(buffer_text(&session->parameters));
    origin->warnings = buffer_text(&session->warnings);
    const struct prepared *statement = prepared_find(&session->prepared, origin->name);
    /* A query that was prepared before the log began is taken to explain the latest statement. */
    if (session->kind == COMMAND_EXECUTE && !origin->name.size)
        statement = session->prepared.latest;
    if (statement && statement->has_failed) {
        finder_add_fault(
            finder, statement->line,
            "the PREPARE of %.*s failed, so the plan after it is an older statement's\n"
            "fix the statement and dump its plan again",
            (int)statement->name_size, statement->name);
    } else if (statement) {
        bool compiles_once = session->engine->client->compiles_once;
        /* Elsewhere a plan's name identifies its statement, which a handle does not. */
        origin->name =
            compiles_once ? (plangate_text){statement->name, statement->name_size} : NO_TEXT;
        origin->statement = buffer_text(&statement->sql);
        origin->warnings = buffer_text(&statement->warnings);
        origin->prepare_line = compiles_once ? statement->line : 0;
        origin->saw_compilation = statement->is_compiled;
    }
    if (session->comment_name.size)
        origin->name = buffer_text(&session->comment_name);
    finder_check_memory(finder, !session->comment_name.failed);
}

void session_forget_subject(struct session *session)
{
    session->name.size = session->comment_name.size = session->sql.size = 0;
    session->parameters.size = session->warnings.size = 0;
    if (!session->has_prompts)
        session->kind = COMMAND_UNSEEN;
    else if (session->kind == COMMAND_EXECUTE)
        session->kind = COMMAND_OTHER;
}

void session_free(struct session *session)
{
    prepared_free(&session->prepared);
    buffer_free(&session->typed);
    buffer_free(&session->name);
    buffer_free(&session->comment_name);
    buffer_free(&session->sql);
    buffer_free(&session->latest_run);
    buffer_free(&session->parameters);
    buffer_free(&session->warnings);
}
