/* What only the statement says: the tables behind aliases, its row limit, and what it writes. */
#include "base/number.h"
#include "engines/aliases.h"
#include "engines/mysql/reader.h"
#include "engines/phrases.h"

enum {
    MAX_ALIAS_LIKE_BYTES = 3
};

static struct sql_token take_token(plangate_text *sql)
{
    return take_word_of_sql(&mysql_engine.sql, sql);
}

void mysql_resolve_aliases(plangate_plan *plan)
{
    struct references list;
    bool has_searched = false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        plangate_operator *op = &plan->nodes[i]->op;
        if (!op->table.size || op->alias.size) { /* The plan gives both. */
            op->alias = text_equal(op->alias, op->table) ? NO_TEXT : op->alias;
            continue;
        }
        if (!has_searched)
            find_references(&list, plan);
        has_searched = true;
        plangate_text table = table_called(&list, op->table);
        plan->nodes[i]->may_be_alias = !table.size;
        if (!table.size) { /* A short name is mostly an alias that starts as its table does. */
            op->traits |= op->table.size <= MAX_ALIAS_LIKE_BYTES ? PLANGATE_NAME_CUT : 0;
        } else if (!text_equal_nocase(table, op->table)) {
            op->alias = op->table;
            op->table = table;
        }
    }
}

bool mysql_skip_bracket(plangate_text *sql)
{
    bool reads_table = false;
    bool follows_from = false;
    plangate_text word;
    for (int depth = 1; depth && (word = take_token(sql).text).size;) {
        reads_table |= follows_from && !text_is_nocase(word, "dual");
        follows_from = depth == 1 && text_is_nocase(word, "from");
        depth += text_is_nocase(word, "(") - text_is_nocase(word, ")");
    }
    return reads_table;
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
    bool has_started = false;
    int depth = 0;
    for (struct sql_token token; (token = take_token(&sql)).text.size;) {
        /* What a subquery does with its own rows does not hold up those of the statement. */
        plangate_text inside = sql;
        if (text_is_nocase(token.text, "(") && text_is_nocase(take_token(&inside).text, "select") &&
            has_started) {
            mysql_skip_bracket(&sql);
            continue;
        }
        has_started |= token.kind == SQL_NAME;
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
        statement.target = take_table(&mysql_engine.sql, &sql);
    while (text_is_nocase(statement.target, "low_priority") ||
           text_is_nocase(statement.target, "quick") ||
           text_is_nocase(statement.target, "ignore") ||
           table_list_edge(statement.target) == STARTS_TABLES);
    return statement;
}
