/* Takes each distinct statement of a server's log, with its first parameters and its count. */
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

static void count_statements(const struct log *log, plangate_logged_statement logged,
                             plangate_text name, enum log_kind kind)
{
    struct statements *statements = log->statements;
    const struct sql_dialect *dialect = &statements->driver->sql;
    while (logged.sql.size) {
        plangate_text whole = sql_take_statement(dialect, &logged.sql);
        plangate_text sql = text_trim(sql_skip_comments(dialect, whole));
        text_take_end_nocase(&sql, ";");
        /* A driver's cursor has a new name each time, and only its query has a plan. */
        if (text_starts_nocase(sql, "declare"))
            sql = query_within(dialect, sql);
        if (verb_kind_of(dialect, sql) != PLANNED_VERB)
            continue;
        uint64_t key = plangate_sql_key(sql);
        struct statement *statement;
        HASH_FIND(hh, statements->logged, &key, sizeof key, statement);
        if (!statement) {
            statement = statements_add(statements, log->file, logged.line, sql, logged.parameters);
            plangate_text given = name.size ? name : sql_comment_name(dialect, whole);
            statement->is_logged = true;
            statement->name = given.size ? statements_keep_name(statements, given)
                                         : name_for(statements, statement);
            HASH_ADD(hh, statements->logged, key, sizeof key, statement);
            allocated(statement->hh.tbl);
        }
        /* Before version 16, only log_statement has the values that auto_explain lacks. */
        if (!statement->values.size && logged.parameters.size && text_equal(sql, statement->sql))
            statement->values = (plangate_text){keep_text(&statements->arena, logged.parameters),
                                                logged.parameters.size};
        statement->counts[kind]++;
    }
}

static plangate_status read_piece(const struct log *log, const plangate_piece *piece,
                                  plangate_error *error)
{
    plangate_logged_statement logged;
    if (plangate_piece_statement(piece, &logged)) {
        count_statements(log, logged, NO_TEXT, logged.is_timed ? LOGGED_AT_END : LOGGED_AT_START);
        return PLANGATE_OK;
    }
    plangate_plan *plan;
    plangate_status status = plangate_piece_read(piece, NULL, &plan, error);
    if (plan) {
        const plangate_summary *summary = plangate_plan_summary(plan);
        logged = (plangate_logged_statement){summary->statement, summary->parameters, summary->line,
                                             true};
        count_statements(log, logged, summary->name, LOGGED_WITH_PLAN);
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
