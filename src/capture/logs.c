/* Takes each distinct statement of a server's log, with its first parameters and its count.
 * The same SQL under other settings is another statement. */
#include "base/error.h"
#include "capture/statements.h"
#include "cli/input.h"
#include "sql/comments.h"

struct log {
    struct statements *statements;
    const char *file;
};

/* "select-orders-1a2b3c4d": its verb, its first table, and its key. */
static const char *name_for(struct statements *statements, const struct statement *statement)
{
    struct sql_lexer lexer = {.dialect = &statements->driver->sql};
    plangate_text sql = statement->sql;
    plangate_text verb = NO_TEXT;
    plangate_text table = NO_TEXT;
    for (bool is_next = false; sql.size && (!table.size || is_next);) {
        struct sql_token token = sql_take(&lexer, &sql);
        if (token.kind != SQL_NAME)
            continue;
        verb = verb.size ? verb : token.text;
        table = is_next ? text_skip(text_head(token.text, strcspn(token.text.data + 1, "\"`") + 1),
                                    "\"`")
                        : table;
        is_next = is_next
                      ? text_starts_nocase(sql, ".")
                      : text_is_nocase(token.text, "from") || text_is_nocase(token.text, "into") ||
                            (token.text.data == verb.data && text_is_nocase(verb, "update"));
    }
    const size_t longest = 64;
    struct buffer name = {0};
    for (size_t i = 0; i < verb.size; i++)
        buffer_add_char(&name, to_lower(verb.data[i]));
    buffer_printf(&name, "%s%.*s-%08x", table.size ? "-" : "", TEXT_ARGS(text_head(table, longest)),
                  (unsigned)(statement->key >> 32));
    const char *kept = statements_keep_name(statements, text_of_string(string_of(&name)));
    buffer_free(&name);
    return kept;
}

/* What a log says of one message from a client. */
struct log_entry {
    plangate_logged_statement logged;
    plangate_text name;
    enum log_kind kind;
    struct logged_session *sender;
};

static struct logged_session *session_for(struct statements *statements, uint64_t id)
{
    struct logged_session *found;
    HASH_FIND(hh, statements->sessions, &id, sizeof id, found);
    if (found)
        return found;
    found = allocated(ARENA_ARRAY(&statements->arena, struct logged_session, 1));
    *found = (struct logged_session){.id = id, .session = statements_new_session(statements)};
    HASH_ADD(hh, statements->sessions, id, sizeof id, found);
    return allocated(found->hh.tbl ? found : NULL);
}

/* `whole` is `sql` with its comments. */
static void count_statement(const struct log *log, const struct log_entry *entry,
                            plangate_text whole, plangate_text sql)
{
    struct statements *statements = log->statements;
    plangate_text values = entry->logged.parameters;
    struct settings settings = entry->sender->session.settings;
    uint64_t key = plangate_sql_key(sql) ^ settings.key;
    struct statement *statement;
    HASH_FIND(hh, statements->logged, &key, sizeof key, statement);
    if (!statement) {
        statement = statements_add(statements, log->file, entry->logged.line, sql, values);
        plangate_text given =
            entry->name.size ? entry->name : sql_comment_name(&statements->driver->sql, whole);
        statement->is_logged = true;
        statement->name =
            given.size ? statements_keep_name(statements, given) : name_for(statements, statement);
        statement->settings = settings;
        statement->key = key;
        HASH_ADD(hh, statements->logged, key, sizeof key, statement);
        allocated(statement->hh.tbl);
    }
    /* Before version 16, only log_statement has the values that auto_explain lacks. */
    if (!statement->values.size && values.size && text_equal(sql, statement->sql))
        statement->values = (plangate_text){keep_text(&statements->arena, values), values.size};
    statement->counts[entry->kind]++;
}

static void lose_session(const struct log *log, const struct log_entry *entry, const char *message)
{
    plangate_error error;
    error_set(&error, PLANGATE_BAD_INPUT, entry->logged.line, "%s", message);
    complain_about(log->statements->options, log->file, "error", &error);
    log->statements->is_incomplete = entry->sender->is_lost = true;
}

static void read_statement(const struct log *log, const struct log_entry *entry,
                           plangate_text whole)
{
    struct session_state *session = &entry->sender->session;
    plangate_text sql = text_trim(sql_skip_comments(session->dialect, whole));
    text_take_end_nocase(&sql, ";");
    /* A driver's cursor has a new name each time, and only its query has a plan. */
    if (text_starts_nocase(sql, "declare"))
        sql = query_within(session->dialect, sql);
    bool has_plan = verb_kind_of(session->dialect, sql) == PLANNED_VERB;
    if (has_plan)
        count_statement(log, entry, whole, sql);
    enum settings_effect effect =
        has_plan ? settings_follow_calls(session, sql, entry->logged.parameters)
                 : settings_follow(session, sql);
    if (settings_failure(effect))
        lose_session(log, entry, settings_failure(effect));
    else if (!entry->sender->id && session->settings.count)
        lose_session(log, entry,
                     "this setting may change the plans after it, and the log does not show which "
                     "session made it\nput [%p] in log_line_prefix");
}

static void read_entry(const struct log *log, const struct log_entry *entry)
{
    struct logged_session *sender = entry->sender;
    plangate_text sql = entry->logged.sql;
    uint64_t hash = XXH3_64bits(sql.data, sql.size);
    if (entry->kind == LOGGED_AT_START)
        sender->latest_start = hash;
    else if (entry->kind == LOGGED_WITH_PLAN && hash == sender->latest_start)
        return; /* It is counted already, and its settings must not be made twice. */
    while (sql.size && !sender->is_lost)
        read_statement(log, entry, sql_take_statement(sender->session.dialect, &sql));
    /* Without a BEGIN, each message is a transaction. But auto_explain never shows one. */
    if (sender->is_lost || sender->session.savepoints.count)
        return;
    uint64_t key = sender->session.settings.key;
    settings_drop_local(&sender->session);
    if (entry->kind == LOGGED_WITH_PLAN && key != sender->session.settings.key)
        lose_session(log, entry,
                     "this setting ends with its transaction, which auto_explain does not show\n"
                     "set log_statement = 'all'");
}

static plangate_status read_piece(const struct log *log, const plangate_piece *piece,
                                  plangate_error *error)
{
    struct log_entry entry = {.sender =
                                  session_for(log->statements, plangate_piece_session(piece))};
    if (plangate_piece_statement(piece, &entry.logged)) {
        entry.kind = entry.logged.is_timed ? LOGGED_AT_END : LOGGED_AT_START;
        read_entry(log, &entry);
        return PLANGATE_OK;
    }
    plangate_plan *plan;
    plangate_status status = plangate_piece_read(piece, NULL, &plan, error);
    if (plan) {
        const plangate_summary *summary = plangate_plan_summary(plan);
        entry.logged = (plangate_logged_statement){summary->statement, summary->parameters,
                                                   summary->line, true};
        entry.name = summary->name;
        entry.kind = LOGGED_WITH_PLAN;
        read_entry(log, &entry);
    }
    plangate_plan_free(plan);
    return status;
}

void read_log(struct statements *statements, struct input *input, const char *file)
{
    struct log log = {statements, file};
    plangate_finder *finder = allocated(plangate_finder_new(input_read, input));
    plangate_finder_seek(finder, PLANGATE_FIND_STATEMENTS);
    statements->has_log = true;
    for (plangate_status found = PLANGATE_OK; found == PLANGATE_OK;) {
        plangate_piece *piece;
        plangate_error error;
        found = plangate_finder_next(finder, &piece);
        plangate_status status = piece ? read_piece(&log, piece, &error) : found;
        plangate_piece_free(piece);
        if (status == PLANGATE_OK || status == PLANGATE_END)
            continue;
        check_memory(status);
        complain_about(statements->options, file, "error", piece ? &error : &input->error);
        statements->is_incomplete = true;
    }
    plangate_finder_free(finder);
}
