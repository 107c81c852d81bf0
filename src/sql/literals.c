/* Puts a `?` in place of each literal, also where its quotes are damaged or it has become a name.
 */
#include "sql/tokens.h"

/* How many bytes stand before the first that may be part of a literal or a comment. */
static size_t plain_span(plangate_text sql)
{
    for (size_t size = 0; size < sql.size; size += sizeof(chunk)) {
        chunk bytes = chunk_of(sql.data + size, sql.size - size);
        unsigned found =
            chunk_bits(chunk_among(bytes, SQL_OPENERS "\xE2") | chunk_between(bytes, '0', '9'));
        if (found)
            return size + lowest_bit(found);
    }
    return sql.size;
}

/* A blog or a word processor curls a literal's quotes. Gives the one that closes the literal that
 * the text starts with, or NULL. */
static const char *curly_closer(const struct sql_dialect *dialect, plangate_text sql)
{
    if (text_starts_nocase(sql, "‘") || text_starts_nocase(sql, "’"))
        return "’";
    bool is_double = text_starts_nocase(sql, "“") || text_starts_nocase(sql, "”");
    return is_double && dialect->has_double_strings ? "”" : NULL;
}

/* No word follows a literal directly, so such a quote is an apostrophe. */
static struct sql_token take_curly_literal(plangate_text *sql, const char *closer)
{
    const char *start = sql->data;
    *sql = text_drop(*sql, strlen(closer));
    do
        *sql = text_after(*sql, text_find_nocase(*sql, closer) + strlen(closer));
    while (sql->size && is_letter(sql->data[0]));
    return (struct sql_token){SQL_LITERAL, text_between(start, sql->data)};
}

/* As sql_take, to which a curly quote is part of a name. */
static struct sql_token take_token(struct sql_lexer *lexer, plangate_text *sql)
{
    const char *closer = lexer->open ? NULL : curly_closer(lexer->dialect, *sql);
    if (RARELY(closer))
        return take_curly_literal(sql, closer);
    struct sql_token token = sql_take(lexer, sql);
    if (token.kind == SQL_NAME && is_letter(token.text.data[0])) { /* As in DATE‘2020-01-01’. */
        token.text.size = text_find_nocase(token.text, "‘");
        *sql = text_between(text_end(token.text), text_end(*sql));
    }
    return token;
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
            size = sql_token_start(sql, size);
            out = mempcpy(out, sql.data, size);
            if (!(sql = text_drop(sql, size)).size)
                break;
        }
        struct sql_token token = take_token(&lexer, &sql);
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
            rest.size &&
            (is_name_char(rest.data[0]) || rest.data[0] == '%' ||
             text_contains_nocase(token.text, "...") || text_contains_nocase(token.text, "…")))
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
