#include "plan/sql.h"

#include <plangate/plan.h>

/* The size of a string up to its closing quote, looking from `offset`; 0 if it has none. */
static size_t string_size(plangate_text sql, size_t offset, bool backslash_escapes)
{
    for (size_t i = offset; i < sql.size; i++) {
        bool doubled = sql.data[i] == '\'' && i + 1 < sql.size && sql.data[i + 1] == '\'';
        if (doubled || (backslash_escapes && sql.data[i] == '\\'))
            i++;
        else if (sql.data[i] == '\'')
            return i + 1;
    }
    return 0;
}

static struct sql_word literal_of(plangate_text sql, size_t size)
{
    return size ? (struct sql_word){SQL_LITERAL, text_head(sql, size)}
                : (struct sql_word){SQL_OPEN_LITERAL, sql};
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

/* PostgreSQL's $tag$...$tag$. Without such a tag it is a name, such as $1 or Db2's $RID. */
static struct sql_word dollar_word(plangate_text sql)
{
    size_t size = 1;
    while (size < sql.size && is_name_char(sql.data[size]) && sql.data[size] != '$')
        size++;
    if (size == sql.size || sql.data[size] != '$' || is_digit(sql.data[1]))
        return (struct sql_word){SQL_NAME, text_head(sql, size)};
    size++;
    const char *closing = memmem(sql.data + size, sql.size - size, sql.data, size);
    return literal_of(sql, closing ? (size_t)(closing - sql.data) + size : 0);
}

static struct sql_word name_word(plangate_text sql)
{
    plangate_text rest = sql;
    plangate_text name = text_take_identifier(&rest);
    /* X'1F', N'...', E'...' and _UCS2'...' are literals as a whole. */
    if (text_starts(rest, "'") && (name.size == 1 || name.data[0] == '_'))
        return literal_of(sql, string_size(sql, name.size + 1, text_is(name, "e")));
    /* Db2's Q1.$RID$ is no dollar quote. */
    if (text_take(&rest, ".$"))
        name.size = sql.size - rest.size + text_take_identifier(&rest).size;
    return (struct sql_word){SQL_NAME, name};
}

static struct sql_word next_word(plangate_text sql)
{
    char first = sql.data[0];
    if (is_space(first))
        return (struct sql_word){SQL_SPACE, text_head(sql, sql.size - text_trim_start(sql).size)};
    if (first == '\'')
        return literal_of(sql, string_size(sql, 1, false));
    if (is_digit(first) || (first == '.' && sql.size > 1 && is_digit(sql.data[1])))
        return literal_of(sql, number_size(sql));
    if (first == '$')
        return dollar_word(sql);
    if (is_name_char(first) || first == '"')
        return name_word(sql);
    if (text_starts(sql, "--"))
        return (struct sql_word){SQL_COMMENT, text_head(sql, text_span(sql, '\n'))};
    if (text_starts(sql, "/*"))
        return (struct sql_word){SQL_COMMENT,
                                 text_head(sql, text_find(text_after(sql, 2), "*/") + 4)};
    return (struct sql_word){SQL_SYMBOL, text_head(sql, 1)};
}

struct sql_word sql_take(plangate_text *sql)
{
    struct sql_word word = next_word(*sql);
    *sql = text_after(*sql, word.text.size);
    return word;
}

plangate_text sql_take_statement(plangate_text *sql)
{
    plangate_text all = *sql;
    /* Only quotes and comments can hide a semicolon, so the words between them are skipped. */
    for (bool ended = false; !ended && sql->size;) {
        size_t sign = text_span_any(*sql, ";'\"$-/");
        size_t start = sign;
        while (start && (is_name_char(sql->data[start - 1]) || sql->data[start - 1] == '.'))
            start--; /* A name may go on, or be the prefix of a literal. */
        const char *past = sql->data + sign;
        for (*sql = text_drop(*sql, start); sql->size && sql->data <= past;)
            ended = text_is(sql_take(sql).text, ";");
    }
    return text_head(all, all.size - sql->size);
}

plangate_text sql_skip_comments(plangate_text sql)
{
    sql = text_trim_start(sql);
    while (text_starts(sql, "--") || text_starts(sql, "/*")) {
        sql_take(&sql);
        sql = text_trim_start(sql);
    }
    return sql;
}

size_t plangate_mask_literals(plangate_text sql, char *out, bool *in_literal)
{
    char *start = out;
    bool open = in_literal && *in_literal;
    if (open && sql.size) {
        size_t size = string_size(sql, 0, false);
        open = !size;
        sql = text_after(sql, open ? sql.size : size);
        *out++ = '?';
    }
    while (sql.size) {
        struct sql_word word = sql_take(&sql);
        open = word.kind == SQL_OPEN_LITERAL;
        if (word.kind == SQL_LITERAL || open)
            word.text = TEXT("?");
        else if (word.kind == SQL_COMMENT)
            word.text = TEXT(" ");
        out = mempcpy(out, word.text.data, word.text.size);
    }
    if (in_literal)
        *in_literal = open;
    return (size_t)(out - start);
}
