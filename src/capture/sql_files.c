/* Cuts a SQL file into statements, and reads the comments that name them and give sample values. */
#include "base/error.h"
#include "base/noise.h"
#include "base/utf8.h"
#include "capture/statements.h"
#include "cli/input.h"
#include "sql/comments.h"

struct sql_file {
    struct statements *statements;
    const char *path;
    const char *stem;
    plangate_text unread; /* In a buffer of our own. */
    uint64_t line;        /* Where that starts. */
    struct session_state session;
};

__attribute__((format(printf, 4, 5))) static void
report(const struct sql_file *file, const char *severity, uint64_t line, const char *format, ...)
{
    plangate_error error;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&error, PLANGATE_BAD_INPUT, line, format, arguments);
    va_end(arguments);
    complain_about(file->statements->options, file->path, severity, &error);
    file->statements->is_incomplete |= strcmp(severity, "error") == 0;
}

static bool is_harmless_command(plangate_text name, plangate_text arguments)
{
    if (text_is_nocase(name, "set"))
        return is_among_words(
            text_take_word(&arguments),
            TEXT("ON_ERROR_STOP ON_ERROR_ROLLBACK ECHO ECHO_HIDDEN QUIET VERBOSITY "
                 "SHOW_CONTEXT AUTOCOMMIT FETCH_COUNT"));
    return is_among_words(name, TEXT("echo qecho warn timing pset x a t o restrict unrestrict"));
}

/* Overwrites with blanks a command of psql that changes only its output, and with `;` one that ends
 * a statement. Returns false for any other, as it could change which statements run. */
static bool erase_command(plangate_text line)
{
    plangate_text arguments = text_drop(line, 1);
    plangate_text name = text_take_identifier(&arguments);
    bool ends_statement = is_among_words(name, TEXT("g gx gset gexec gdesc watch crosstabview"));
    if (!name.size || text_has(arguments, '\\') ||
        !(ends_statement || is_harmless_command(name, text_trim(arguments))))
        return false;
    char *own = memset((char *)line.data, ' ', line.size);
    *own = ends_statement ? ';' : ' ';
    return true;
}

/* In the body of a routine, between BEGIN ATOMIC and its END, a `;` ends nothing. */
static int depth_after(int depth, plangate_text previous, plangate_text word)
{
    if (!depth)
        return text_is_nocase(word, "atomic") && text_is_nocase(previous, "begin");
    return depth + text_is_nocase(word, "case") - text_is_nocase(word, "end");
}

/* Takes a statement with the comments above it, and gives the span of its SQL. It ends at a `;`, or
 * at the comment that names the next one, as yesql's files need no `;`. A command of psql that is
 * not erased counts as a statement, and ends with its line. */
static plangate_text take_statement(struct sql_lexer *lexer, plangate_text *text,
                                    plangate_text *sql)
{
    const char *start = text->data;
    plangate_text previous = NO_TEXT;
    int depth = 0;
    *sql = text_head(*text, 0);
    for (plangate_text rest = *text; rest.size; *text = rest) {
        if (rest.data[0] == '\\' && !erase_command(text_head(rest, text_span(rest, '\n')))) {
            *sql = sql->size ? *sql : text_take_until(text, '\n');
            break;
        }
        struct sql_token token = sql_take(lexer, &rest);
        if (token.kind == SQL_COMMENT && sql->size &&
            sql_comment_name(lexer->dialect, token.text).size &&
            text_starts_nocase(token.text, "--"))
            break;
        if (!depth && text_is_nocase(token.text, ";")) {
            *text = rest;
            break;
        }
        if (token.kind == SQL_SPACE || token.kind == SQL_COMMENT)
            continue;
        *sql = text_between(sql->size ? sql->data : token.text.data, text_end(token.text));
        depth = depth_after(depth, previous, token.text);
        previous = token.text;
    }
    if (depth) /* To the caller, a body is one more kind of quote. */
        lexer->open = SQL_LITERAL;
    return text_between(start, text->data);
}

/* The rows of COPY ... FROM STDIN follow it, and are no SQL. */
static void skip_copied_rows(struct sql_file *file, plangate_text sql)
{
    if (!text_take_keyword(&sql, "copy") || !text_contains_nocase(sql, "from stdin"))
        return;
    size_t size = text_find_nocase(file->unread, "\n\\.\n");
    if (size == file->unread.size)
        return;
    file->line += text_count(text_head(file->unread, size + 1), '\n');
    file->unread = text_after(file->unread, size + strlen("\n\\."));
}

static void read_statement(struct sql_file *file)
{
    struct statements *statements = file->statements;
    struct sql_lexer lexer = {.dialect = &statements->driver->sql};
    plangate_text sql;
    plangate_text whole = take_statement(&lexer, &file->unread, &sql);
    plangate_text name = sql_comment_name(lexer.dialect, whole);
    uint64_t line = file->line + text_count(text_between(whole.data, sql.data), '\n');
    file->line += text_count(whole, '\n');
    sql = query_within(lexer.dialect, sql);
    enum settings_effect effect = NO_EFFECT;
    if (lexer.open) {
        report(file, "error", line, "a quote, a comment or a body in this statement does not end");
    } else if (text_starts_nocase(sql, "\\")) {
        report(file, "error", line,
               "this backslash command of psql is not read\n"
               "give sample values with -- params:, and other files as paths");
    } else if (verb_kind_of(lexer.dialect, sql) == UTILITY_VERB) {
        plangate_text verb = text_take_identifier(&(plangate_text){sql.data, sql.size});
        /* An application runs a named statement on its own, and not before the next one. */
        if (name.size || !(effect = settings_follow(&file->session, sql)))
            report(file, "warning", line, "%.*s has no plan, and is left out", TEXT_ARGS(verb));
        skip_copied_rows(file, sql);
    } else if (sql.size) {
        struct statement *statement = statements_add(
            statements, file->path, line, sql, sql_comment_value(lexer.dialect, whole, "params"));
        statement->settings = file->session.settings;
        statement->stem = file->stem;
        statement->name = name.size ? statements_keep_name(statements, name) : file->stem;
        if (!name.size)
            effect = settings_follow_calls(&file->session, sql, statement->values);
    }
    if (settings_failure(effect))
        report(file, "error", line, "%s", settings_failure(effect));
}

/* Lines end in "\n", so that a checkout on Windows gives the same dumps. */
static bool read_lines(struct input *input, struct buffer *text)
{
    plangate_text line;
    plangate_status status;
    while ((status = input_line(input, &line)) == PLANGATE_OK) {
        buffer_add_text(text, text_head(line, line.size - text_ends_nocase(line, "\r")));
        buffer_add_char(text, '\n');
    }
    string_of(text);
    if (text->size)
        text->size = noise_remove(text->data, text->size);
    return status == PLANGATE_END;
}

void read_sql_file(struct statements *statements, struct input *input, const char *path,
                   const char *stem)
{
    struct buffer text = {0};
    bool is_read = read_lines(input, &text);
    struct sql_file file = {statements,         path, stem,
                            buffer_text(&text), 1,    statements_new_session(statements)};
    size_t size = utf8_span(file.unread);
    if (!is_read)
        report(&file, "error", input->error.line, "%s\n%s", input->error.message,
               input->error.hint);
    else if (size < text.size)
        report(&file, "error", 1 + text_count(text_head(file.unread, size), '\n'),
               "this line is not UTF-8 text\nname the file's encoding with --encoding");
    else
        while (file.unread.size)
            read_statement(&file);
    buffer_free(&text);
}
