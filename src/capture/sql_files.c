/* Cuts a SQL file into statements, and reads the comments that name them and give sample values. */
#include "base/error.h"
#include "base/noise.h"
#include "capture/statements.h"
#include "cli/input.h"
#include "sql/comments.h"

#include <utf8proc.h>

struct sql_file {
    struct statements *statements;
    const char *path;
    const char *stem;
    plangate_text unread;
    uint64_t line; /* Where that starts. */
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

/* Takes a statement with the comments above it, and gives the span of its SQL. It ends at a `;`, or
 * at the comment that names the next one, as yesql's files need no `;`. */
static plangate_text take_statement(struct sql_lexer *lexer, plangate_text *text,
                                    plangate_text *sql)
{
    const char *start = text->data;
    *sql = text_head(*text, 0);
    for (plangate_text rest = *text; rest.size; *text = rest) {
        struct sql_token token = sql_take(lexer, &rest);
        if (token.kind == SQL_COMMENT && sql->size &&
            sql_comment_name(lexer->dialect, token.text).size &&
            text_starts_nocase(token.text, "--"))
            break;
        if (!sql->size &&
            text_is_nocase(token.text, "\\")) { /* A client's command ends with its line. */
            *sql = text_take_until(text, '\n');
            break;
        }
        if (text_is_nocase(token.text, ";")) {
            *text = rest;
            break;
        }
        if (token.kind != SQL_SPACE && token.kind != SQL_COMMENT)
            *sql = text_between(sql->size ? sql->data : token.text.data, text_end(token.text));
    }
    return text_between(start, text->data);
}

static void read_statement(struct sql_file *file)
{
    struct statements *statements = file->statements;
    struct sql_lexer lexer = {.dialect = statements->dialect};
    plangate_text sql;
    plangate_text whole = take_statement(&lexer, &file->unread, &sql);
    uint64_t line = file->line + text_count(text_between(whole.data, sql.data), '\n');
    file->line += text_count(whole, '\n');
    if (lexer.open) {
        report(file, "error", line, "a quote or a comment in this statement does not end");
    } else if (text_starts_nocase(sql, "\\")) {
        report(file, "error", line,
               "psql's backslash commands are not read\ngive sample values with -- params:, not "
               "with \\set");
    } else if (verb_kind_of(lexer.dialect, sql) == UTILITY_VERB) {
        report(file, "warning", line, "%.*s has no plan, and is left out",
               TEXT_ARGS(text_take_identifier(&(plangate_text){sql.data, sql.size})));
        statements->skipped++;
    } else if (sql.size) {
        struct statement *statement = statements_add(
            statements, file->path, line, sql, sql_comment_value(lexer.dialect, whole, "params"));
        plangate_text name = sql_comment_name(lexer.dialect, whole);
        statement->stem = file->stem;
        statement->name = name.size ? statements_keep_name(statements, name) : file->stem;
    }
}

/* How many bytes are UTF-8 text before the first that is not. */
static size_t text_size(plangate_text bytes)
{
    size_t size = 0;
    utf8proc_int32_t code;
    for (utf8proc_ssize_t step; size < bytes.size; size += (size_t)step)
        if ((step = utf8proc_iterate((const utf8proc_uint8_t *)bytes.data + size,
                                     (utf8proc_ssize_t)(bytes.size - size), &code)) < 0 ||
            !code)
            break;
    return size;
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
    struct sql_file file = {statements, path, stem, buffer_text(&text), 1};
    size_t size = text_size(file.unread);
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
