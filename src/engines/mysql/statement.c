/* What only the statement says: the tables behind aliases, its row limit, and what it writes. */
#include "base/number.h"
#include "engines/mysql/reader.h"

enum {
    MAX_SEARCHED_BYTES = 64 << 10,
    MAX_REFERENCES = 128,
    MAX_ALIAS_LIKE_BYTES = 3,
};

struct reference {
    plangate_text table;
    plangate_text alias; /* The table's own name, if it has no other. */
};

struct references {
    uint32_t count;
    struct reference items[MAX_REFERENCES];
};

/* The next token that is no blank and no comment; an empty one at the end. */
static struct sql_token take_token(plangate_text *sql)
{
    while ((*sql = text_trim_gap(*sql)).size) {
        struct sql_token token = sql_take(&(struct sql_lexer){.dialect = &mysql_engine.sql}, sql);
        if (token.kind != SQL_COMMENT)
            return token;
    }
    return (struct sql_token){SQL_SPACE, NO_TEXT};
}

/* Without its schema; empty if no name comes next. */
static plangate_text take_table(plangate_text *sql)
{
    for (plangate_text rest = *sql;; rest = text_drop(rest, 1)) {
        struct sql_token name = take_token(&rest);
        if (name.kind != SQL_NAME)
            return NO_TEXT;
        if (!text_starts_nocase(rest, ".")) {
            *sql = rest;
            return mysql_unquoted(name.text);
        }
    }
}

static bool ends_table_list(plangate_text word)
{
    return text_is_nocase(word, "where") || text_is_nocase(word, "select") ||
           text_is_nocase(word, "set") || text_is_nocase(word, "group") ||
           text_is_nocase(word, "order") || text_is_nocase(word, "having") ||
           text_is_nocase(word, "limit") || text_is_nocase(word, "values");
}

static bool starts_table_list(plangate_text word)
{
    return text_is_nocase(word, "from") || text_is_nocase(word, "join") ||
           text_is_nocase(word, "update") || text_is_nocase(word, "into") ||
           text_is_nocase(word, "straight_join");
}

/* A keyword after a table is taken for an alias too, which does no harm as no plan has it. */
static void add_reference(struct references *list, plangate_text sql)
{
    plangate_text table = take_table(&sql);
    if (!table.size || ends_table_list(table) || list->count + 2 > MAX_REFERENCES)
        return;
    struct sql_token alias = take_token(&sql);
    if (text_is_nocase(alias.text, "as"))
        alias = take_token(&sql);
    list->items[list->count++] = (struct reference){table, table};
    if (alias.kind == SQL_NAME)
        list->items[list->count++] = (struct reference){table, mysql_unquoted(alias.text)};
}

static void find_references(struct references *list, plangate_text sql)
{
    uint64_t in_list = 0; /* A bit for each open bracket, the innermost lowest. */
    for (struct sql_token token; (token = take_token(&sql)).text.size;) {
        char sign = token.kind == SQL_SYMBOL ? token.text.data[0] : ' ';
        if (sign == '(')
            in_list = in_list << 1 | (in_list & 1);
        else if (sign == ')')
            in_list >>= 1;
        else if (ends_table_list(token.text))
            in_list &= ~(uint64_t)1;
        bool starts = starts_table_list(token.text);
        in_list |= starts;
        if (starts || ((in_list & 1) && (sign == ',' || sign == '(')))
            add_reference(list, sql);
    }
}

/* Empty if the statement has no such name, or uses it for several tables. */
static plangate_text table_called(const struct references *list, plangate_text name)
{
    plangate_text table = NO_TEXT;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!text_equal_nocase(list->items[i].alias, name))
            continue;
        if (table.size && !text_equal_nocase(table, list->items[i].table))
            return NO_TEXT;
        table = list->items[i].table;
    }
    return table;
}

void mysql_resolve_aliases(plangate_plan *plan)
{
    struct references list;
    list.count = 0;
    bool has_searched = false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        plangate_operator *op = &plan->nodes[i]->op;
        if (!op->table.size || op->alias.size)
            continue;
        if (!has_searched)
            find_references(&list, text_head(plan->summary.statement, MAX_SEARCHED_BYTES));
        has_searched = true;
        plangate_text table = table_called(&list, op->table);
        if (!table.size) { /* A short name is mostly an alias that starts as its table does. */
            op->traits |= op->table.size <= MAX_ALIAS_LIKE_BYTES ? PLANGATE_NAME_CUT : 0;
        } else if (!text_equal_nocase(table, op->table)) {
            op->alias = op->table;
            op->table = table;
        }
    }
}

/* "LIMIT 5", "LIMIT 10, 5" or "LIMIT 5 OFFSET 10", after the keyword. */
static double take_limit(plangate_text *sql)
{
    double rows = number_parse(take_token(sql).text);
    plangate_text next = take_token(sql).text;
    if (text_is_nocase(next, ",") || text_is_nocase(next, "offset"))
        rows += number_parse(take_token(sql).text);
    return rows;
}

static void read_limit(struct mysql_statement *statement, plangate_text sql)
{
    bool is_in_select_list = true;
    int depth = 0;
    for (struct sql_token token; (token = take_token(&sql)).text.size;) {
        depth += text_is_nocase(token.text, "(") - text_is_nocase(token.text, ")");
        is_in_select_list &= !text_is_nocase(token.text, "from");
        /* Any call in the select list may be of an aggregate. */
        statement->aggregates |= (is_in_select_list && depth) ||
                                 text_is_nocase(token.text, "group") ||
                                 text_is_nocase(token.text, "distinct") ||
                                 text_is_nocase(token.text, "sql_calc_found_rows");
        if (!depth && text_is_nocase(token.text, "limit"))
            statement->limit = take_limit(&sql);
    }
}

struct mysql_statement mysql_read_statement(plangate_text sql)
{
    struct mysql_statement statement = {.write = PLANGATE_KIND_OTHER, .limit = NAN};
    if (text_contains_nocase(sql, "limit"))
        read_limit(&statement, sql);
    plangate_text verb = take_token(&sql).text;
    if (text_is_nocase(verb, "update"))
        statement.write = PLANGATE_KIND_UPDATE;
    else if (text_is_nocase(verb, "delete"))
        statement.write = PLANGATE_KIND_DELETE;
    else if (text_is_nocase(verb, "insert") || text_is_nocase(verb, "replace"))
        statement.write = PLANGATE_KIND_INSERT;
    else
        return statement;
    do
        statement.target = take_table(&sql);
    while (text_is_nocase(statement.target, "low_priority") ||
           text_is_nocase(statement.target, "quick") ||
           text_is_nocase(statement.target, "ignore") || starts_table_list(statement.target));
    return statement;
}
