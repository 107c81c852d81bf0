#include "sql/tokens.h"

const struct sql_dialect sql_any_dialect = {
    .nests_comments = true,
    .has_dollar_quotes = true,
    .has_escape_strings = true,
    .has_q_quotes = true,
};

/* The bytes that may open a quote or a comment. */
#define OPENERS "'\"`$#-/"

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

/* Where the token starts that the byte at `offset` may be part of. Only words stand before it. */
static size_t token_start(plangate_text sql, size_t offset)
{
    while (offset && (is_name_char(sql.data[offset - 1]) || sql.data[offset - 1] == '.'))
        offset--; /* A name may go on, or be the prefix of a literal. */
    return offset;
}

bool sql_skip_statement(struct sql_lexer *lexer, plangate_text *sql)
{
    if (lexer->open && sql->size)
        sql_take(lexer, sql);
    /* Only quotes and comments can hide a semicolon, so the words between them are skipped. */
    while (sql->size) {
        size_t sign = text_span_any(*sql, ";" OPENERS);
        if (sign == sql->size || sql->data[sign] == ';') {
            bool has_end = sign < sql->size;
            *sql = text_drop(*sql, sign + has_end);
            return has_end;
        }
        const char *past = sql->data + sign;
        for (*sql = text_drop(*sql, token_start(*sql, sign)); sql->size && sql->data <= past;)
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

/* How many bytes stand before the first that may be part of a literal or a comment. */
static size_t plain_span(plangate_text sql)
{
    for (size_t size = 0; size < sql.size; size += sizeof(chunk)) {
        chunk bytes = chunk_of(sql.data + size, sql.size - size);
        unsigned found =
            chunk_bits(chunk_among(bytes, OPENERS "\xE2") | chunk_between(bytes, '0', '9'));
        if (found)
            return size + lowest_bit(found);
    }
    return sql.size;
}

/* A blog or a word processor turns a literal's quotes into these. */
static bool starts_with_curly_quote(plangate_text sql)
{
    return text_starts_nocase(sql, "‘") || text_starts_nocase(sql, "’");
}

/* No word follows a literal directly, so such a quote is an apostrophe. */
static struct sql_token take_curly_literal(plangate_text *sql)
{
    const char *start = sql->data;
    *sql = text_drop(*sql, strlen("‘"));
    do
        *sql = text_after(*sql, text_find_nocase(*sql, "’") + strlen("’"));
    while (sql->size && is_letter(sql->data[0]));
    return (struct sql_token){SQL_LITERAL, text_between(start, sql->data)};
}

/* A column without an alias may be named after its expression: `concat(a,'b')`. */
static bool is_generated_name(struct sql_token token)
{
    return token.kind == SQL_NAME && token.text.data[0] == '`' &&
           text_span_any(token.text, "'\"(+-*/=<>") < token.text.size;
}

/* So is one that is only a literal: 'a' AS `a`. */
static bool is_named_after(struct sql_token token, plangate_text literal)
{
    return token.text.data[0] == '`' && literal.size && token.text.size == literal.size + 2 &&
           text_equal((plangate_text){token.text.data + 1, literal.size}, literal);
}

static char *mask_generated_name(const struct sql_dialect *dialect, plangate_text name, char *out)
{
    struct sql_lexer lexer = {.dialect = dialect};
    *out++ = '`';
    for (plangate_text inside = {name.data + 1, name.size - 2}; inside.size;) {
        if (inside.data[0] == '`' && !lexer.open) { /* A doubled one opens nothing. */
            *out++ = '`';
            inside = text_drop(inside, 1);
            continue;
        }
        struct sql_token token = sql_take(&lexer, &inside);
        plangate_text shown =
            token.kind == SQL_LITERAL || token.kind == SQL_COMMENT ? TEXT("?") : token.text;
        out = mempcpy(out, shown.data, shown.size);
    }
    *out++ = '`';
    return out;
}

static size_t mask_tokens(const struct sql_dialect *dialect, plangate_text sql, char *out,
                          bool *in_literal)
{
    char *start = out;
    struct sql_lexer lexer = {.dialect = dialect};
    if (*in_literal)
        sql_take(&lexer, &TEXT("'"));
    plangate_text latest_literal = NO_TEXT;
    for (const char *sign = sql.data; sql.size;) {
        if (sql.data >= sign && !lexer.open) {
            size_t size = plain_span(sql);
            sign = sql.data + size + (size < sql.size);
            size = token_start(sql, size);
            out = mempcpy(out, sql.data, size);
            if (!(sql = text_drop(sql, size)).size)
                break;
        }
        struct sql_token token = RARELY(starts_with_curly_quote(sql)) && !lexer.open
                                     ? take_curly_literal(&sql)
                                     : sql_take(&lexer, &sql);
        if (token.kind == SQL_LITERAL)
            latest_literal = text_unquote(token.text);
        else if (is_named_after(token, latest_literal))
            token.text = TEXT("`?`");
        /* A quoted name that never ends has lost a quote, and may hold any literal after it. */
        if (token.kind == SQL_LITERAL || lexer.open == SQL_NAME)
            token.text = TEXT("?");
        else if (token.kind == SQL_COMMENT)
            token.text = TEXT(" ");
        out = RARELY(is_generated_name(token)) ? mask_generated_name(dialect, token.text, out)
                                               : mempcpy(out, token.text.data, token.text.size);
    }
    *in_literal = lexer.open == SQL_LITERAL;
    return (size_t)(out - start);
}

/* Where the text ends inside a literal, a quote may have been escaped after all, or a literal may
 * have lost its own to an abridgement. What seemed SQL after it is then a literal. Gives the place
 * of the byte before that quote, or the size of the text. */
static size_t false_end_of_literal(const struct sql_dialect *dialect, plangate_text sql,
                                   bool starts_in_literal)
{
    size_t escape = text_find_nocase(sql, "\\'");
    struct sql_lexer lexer = {.dialect = dialect};
    if (starts_in_literal)
        sql_take(&lexer, &TEXT("'"));
    for (plangate_text rest = text_head(sql, escape); rest.size;) {
        struct sql_token token = sql_take(&lexer, &rest);
        if (token.kind == SQL_LITERAL && token.text.size > 1 && text_ends_nocase(token.text, "'") &&
            rest.size && (is_name_char(rest.data[0]) || rest.data[0] == '%'))
            return (size_t)(rest.data - sql.data) - 2;
    }
    return escape;
}

size_t sql_mask(const struct sql_dialect *dialect, plangate_text sql, char *out, bool *in_literal)
{
    bool is_open = in_literal && *in_literal;
    size_t size = mask_tokens(dialect, sql, out, &is_open);
    size_t escape =
        is_open ? false_end_of_literal(dialect, sql, in_literal && *in_literal) : sql.size;
    if (escape < sql.size)
        size = mask_tokens(dialect, text_head(sql, escape + 1), out,
                           &(bool){in_literal && *in_literal});
    if (in_literal)
        *in_literal = is_open && escape == sql.size;
    return size;
}
