/* Whether a node's conditions use a value from an outer table, so that it runs anew for each. */
#include "engines/postgresql/reader.h"
#include "sql/tokens.h"

/* Drops all up to the next point outside quotes, and returns the name that stands before it. */
static plangate_text take_qualifier(plangate_text *sql)
{
    for (size_t size; (size = text_span_any(*sql, ".'\"")) < sql->size;) {
        size_t start = size;
        while (start && is_name_char(sql->data[start - 1]))
            start--;
        bool is_type = start && sql->data[start - 1] == ':';
        struct sql_token word = {SQL_NAME, {sql->data + start, size - start}};
        bool is_plain = sql->data[size] == '.';
        *sql = text_after(*sql, is_plain ? size : start);
        if (!is_plain)
            word = sql_take(&(struct sql_lexer){.dialect = &postgresql_engine.sql}, sql);
        if (text_take_nocase(sql, ".") && word.kind == SQL_NAME && word.text.size &&
            !is_digit(word.text.data[0]) && !is_type)
            return is_plain ? word.text : text_bare_name(word.text);
    }
    return NO_TEXT;
}

/* A scan names its own columns bare, or under its own name; any other qualifier is an outer
 * table's, unless it is the schema of a table or a function. */
bool postgresql_uses_outer_values(const struct node *node, plangate_text condition)
{
    const plangate_operator *op = &node->op;
    if (!op->table.size && !op->alias.size && !op->index.size)
        return text_is_nocase(node->base_name, "memoize");
    plangate_text own = op->alias.size ? op->alias : op->table;
    for (plangate_text name; (name = take_qualifier(&condition)).size;) {
        plangate_text rest = condition;
        if (!is_name_of(name, own) && text_take_identifier(&rest).size &&
            !text_starts_nocase(rest, "(") && !text_starts_nocase(rest, "."))
            return true;
    }
    return false;
}
