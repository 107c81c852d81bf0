#include "sql/tokens.h"

const struct sql_dialect sql_any_dialect = {
    .nests_comments = true,
    .has_dollar_quotes = true,
    .has_escape_strings = true,
    .has_q_quotes = true,
};

/* The functions that measure a token start at `size`, the first byte not yet known to be in it. */

static size_t comment_size(struct sql_lexer *lexer, plangate_text sql, size_t size)
{
    while (lexer->comment_depth && (size += text_span_any(text_drop(sql, size), "*/")) < sql.size) {
        plangate_text rest = text_drop(sql, size);
        bool closes = text_starts_nocase(rest, "*/");
        bool opens = lexer->dialect->nests_comments && text_starts_nocase(rest, "/*");
        lexer->comment_depth += (uint32_t)(opens - closes);
        size += opens || closes ? 2 : 1;
    }
    lexer->open = lexer->comment_depth ? SQL_COMMENT : SQL_SPACE;
    return size;
}

/* The standard joins two strings that only a line end parts, and the second escapes as the
 * first. */
static size_t joint_size(plangate_text rest)
{
    plangate_text gap = text_head(rest, rest.size - text_trim_start(rest).size);
    return text_has(gap, '\n') && text_starts_nocase(text_after(rest, gap.size), "'") ? gap.size + 1
                                                                                      : 0;
}

/* Up to a closing quote of one byte, which stands for itself when it is doubled. */
static size_t quoted_size(struct sql_lexer *lexer, plangate_text sql, size_t size)
{
    while (size < sql.size) {
        plangate_text rest = text_drop(sql, size);
        size += lexer->escapes ? text_span_any(rest, "\\'\"") : text_span(rest, lexer->closer[0]);
        if (size == sql.size)
            break;
        char sign = sql.data[size++];
        rest = text_drop(sql, size);
        /* No word follows a literal directly, so 'it\'s' was written for a server that has
         * escapes. */
        bool was_escaped = !lexer->escapes && lexer->open == SQL_LITERAL && size > 1 &&
                           sql.data[size - 2] == '\\' && rest.size && is_letter(rest.data[0]);
        lexer->escapes |= was_escaped;
        if (was_escaped)
            continue;
        if (sign == '\\' || (sign == lexer->closer[0] && rest.size && rest.data[0] == sign)) {
            size++;
        } else if (sign == lexer->closer[0]) {
            size_t joint = lexer->escapes && sign == '\'' ? joint_size(rest) : 0;
            if (!joint) {
                lexer->open = SQL_SPACE;
                return size;
            }
            size += joint;
        }
    }
    return sql.size;
}

static size_t open_token_size(struct sql_lexer *lexer, plangate_text sql, size_t size)
{
    if (lexer->open == SQL_COMMENT)
        return comment_size(lexer, sql, size);
    if (lexer->closer_size == 1)
        return quoted_size(lexer, sql, size);
    const char *closer =
        memmem(sql.data + size, sql.size - size, lexer->closer, lexer->closer_size);
    if (!closer)
        return sql.size;
    lexer->open = SQL_SPACE;
    return (size_t)(closer - sql.data) + lexer->closer_size;
}

static struct sql_token open_token(struct sql_lexer *lexer, plangate_text sql, size_t size)
{
    enum sql_kind kind = lexer->open;
    return (struct sql_token){kind, text_head(sql, open_token_size(lexer, sql, size))};
}

static void open_quote(struct sql_lexer *lexer, enum sql_kind kind, plangate_text closer,
                       bool escapes)
{
    lexer->open = kind;
    lexer->escapes = escapes || (kind == SQL_LITERAL && lexer->dialect->escapes_always);
    lexer->closer_size = (uint8_t)closer.size;
    memcpy(lexer->closer, closer.data, closer.size);
}

static size_t name_size(plangate_text sql, size_t size)
{
    while (size < sql.size && is_name_char(sql.data[size]))
        size++;
    return size;
}

static size_t number_size(plangate_text sql)
{
    size_t size = 1;
    for (; size < sql.size; size++) {
        char c = sql.data[size];
        bool exponent_sign = (c == '+' || c == '-') && to_lower(sql.data[size - 1]) == 'e';
        if (!is_name_char(c) && c != '.' && !exponent_sign)
            break;
    }
    return size;
}

/* Without a tag and a second dollar sign it is a name, such as $1. */
static struct sql_token dollar_token(struct sql_lexer *lexer, plangate_text sql)
{
    size_t size = 1;
    while (size < sql.size && is_name_char(sql.data[size]) && sql.data[size] != '$')
        size++;
    if (size == sql.size || sql.data[size] != '$' || is_digit(sql.data[1]))
        return (struct sql_token){SQL_NAME, text_head(sql, size)};
    size++;
    open_quote(lexer, SQL_LITERAL,
               text_after(text_head(sql, size), size > SQL_MAX_CLOSER ? size - SQL_MAX_CLOSER : 0),
               false);
    return open_token(lexer, sql, size);
}

/* A string with a prefix is a literal as a whole: X'1F', E'\n', _UCS2'a' or q'[it's]'. */
static struct sql_token prefixed_string(struct sql_lexer *lexer, plangate_text sql,
                                        plangate_text prefix)
{
    const struct sql_dialect *dialect = lexer->dialect;
    size_t size = prefix.size + 1;
    if (dialect->has_q_quotes && text_ends_nocase(prefix, "q") && size < sql.size) {
        static const char brackets[] = "[]{}()<>";
        const char *bracket = memchr(brackets, sql.data[size], sizeof brackets - 1);
        bool is_left = bracket && (bracket - brackets) % 2 == 0;
        char closer[] = {(char)(is_left ? bracket[1] : sql.data[size]), '\''};
        open_quote(lexer, SQL_LITERAL, (plangate_text){closer, sizeof closer}, false);
        return open_token(lexer, sql, size + 1);
    }
    open_quote(lexer, SQL_LITERAL, TEXT("'"),
               dialect->has_escape_strings && text_is_nocase(prefix, "e"));
    return open_token(lexer, sql, size);
}

static struct sql_token name_token(struct sql_lexer *lexer, plangate_text sql)
{
    plangate_text name = text_head(sql, name_size(sql, 1));
    plangate_text rest = text_drop(sql, name.size);
    if (text_starts_nocase(rest, "'") &&
        (name.size == 1 || name.data[0] == '_' || text_is_nocase(name, "nq")))
        return prefixed_string(lexer, sql, name);
    /* A part of a dotted name, as in Q1.$RID$, opens no dollar quote. */
    if (text_starts_nocase(rest, ".$"))
        name.size = name_size(sql, name.size + 1);
    return (struct sql_token){SQL_NAME, name};
}

/* Plans write "(select #2)" for a subquery. */
static bool starts_hash_comment(const struct sql_dialect *dialect, plangate_text sql)
{
    plangate_text rest = text_skip(text_drop(sql, 1), "0123456789");
    return dialect->has_hash_comments &&
           !(rest.size + 1 < sql.size && text_starts_nocase(rest, ")"));
}

static struct sql_token next_token(struct sql_lexer *lexer, plangate_text sql)
{
    const struct sql_dialect *dialect = lexer->dialect;
    char first = sql.data[0];
    if (lexer->open)
        return open_token(lexer, sql, 0);
    if (is_space(first))
        return (struct sql_token){SQL_SPACE, text_head(sql, sql.size - text_trim_start(sql).size)};
    if (first == '\'' || first == '"' || (first == '`' && dialect->has_double_strings)) {
        bool is_string = first == '\'' || (first == '"' && dialect->has_double_strings);
        open_quote(lexer, is_string ? SQL_LITERAL : SQL_NAME, text_head(sql, 1), false);
        return open_token(lexer, sql, 1);
    }
    if (is_digit(first) || (first == '.' && sql.size > 1 && is_digit(sql.data[1])))
        return (struct sql_token){SQL_LITERAL, text_head(sql, number_size(sql))};
    if (first == '$' && dialect->has_dollar_quotes)
        return dollar_token(lexer, sql);
    if (text_starts_nocase(sql, "--") || (first == '#' && starts_hash_comment(dialect, sql)))
        return (struct sql_token){SQL_COMMENT, text_head(sql, text_span(sql, '\n'))};
    if (is_name_char(first))
        return name_token(lexer, sql);
    if (!text_starts_nocase(sql, "/*"))
        return (struct sql_token){SQL_SYMBOL, text_head(sql, 1)};
    lexer->open = SQL_COMMENT;
    lexer->comment_depth = 1;
    return open_token(lexer, sql, 2);
}

struct sql_token sql_take(struct sql_lexer *lexer, plangate_text *sql)
{
    struct sql_token token = next_token(lexer, *sql);
    *sql = text_drop(*sql, token.text.size);
    return token;
}

bool sql_skip_statement(struct sql_lexer *lexer, plangate_text *sql)
{
    if (lexer->open && sql->size)
        sql_take(lexer, sql);
    /* Only quotes and comments can hide a semicolon, so the words between them are skipped. */
    while (sql->size) {
        size_t sign = text_span_any(*sql, ";" SQL_OPENERS);
        if (sign == sql->size || sql->data[sign] == ';') {
            bool has_end = sign < sql->size;
            *sql = text_drop(*sql, sign + has_end);
            return has_end;
        }
        const char *past = sql->data + sign;
        for (*sql = text_drop(*sql, sql_token_start(*sql, sign)); sql->size && sql->data <= past;)
            sql_take(lexer, sql);
    }
    return false;
}

plangate_text sql_take_statement(const struct sql_dialect *dialect, plangate_text *sql)
{
    plangate_text all = *sql;
    sql_skip_statement(&(struct sql_lexer){.dialect = dialect}, sql);
    return text_head(all, all.size - sql->size);
}

plangate_text sql_skip_comments(const struct sql_dialect *dialect, plangate_text sql)
{
    for (sql = text_trim_start(sql); sql.size && !is_letter(sql.data[0]);) {
        plangate_text rest = sql;
        if (sql_take(&(struct sql_lexer){.dialect = dialect}, &rest).kind != SQL_COMMENT)
            break;
        sql = text_trim_start(rest);
    }
    return sql;
}
