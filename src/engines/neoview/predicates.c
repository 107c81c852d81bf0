/* What an operator's conditions say. */
#include "engines/neoview/reader.h"
#include "findings/index_design.h"

static bool is_own_column(const plangate_operator *op, plangate_text column)
{
    plangate_text qualifier = text_head(column, column.size - text_bare_name(column).size);
    text_take_end_nocase(&qualifier, "\"");
    if (!text_take_end_nocase(&qualifier, "."))
        return true;
    qualifier = text_bare_name(qualifier);
    return text_equal_nocase(qualifier, text_bare_name(op->table)) ||
           text_equal_nocase(qualifier, text_bare_name(op->index)) ||
           text_equal_nocase(qualifier, op->alias);
}

/* Either it names another table's column, or it compares with a column, as keys do unqualified. */
static bool names_outer_column(const plangate_operator *op, plangate_text expression)
{
    bool after_equals = false;
    while (expression.size) {
        plangate_text rest = expression;
        struct sql_token word =
            sql_take(&(struct sql_lexer){.dialect = &neoview_engine.sql}, &expression);
        if (word.kind == SQL_NAME) {
            plangate_text column = text_take_dotted_name(&rest);
            expression = rest;
            bool is_function = text_starts_nocase(rest, "(");
            if (!is_function && (after_equals || !is_own_column(op, column)))
                return true;
        }
        if (word.kind != SQL_SPACE)
            after_equals = text_is_nocase(word.text, "=");
    }
    return false;
}

bool neoview_uses_outer_values(const struct node *node)
{
    const plangate_operator *op = &node->op;
    if (op->end == node->position + 1 && (op->kind != PLANGATE_KIND_SCAN || !node->described))
        return true; /* Nothing printed says otherwise. */
    for (uint32_t i = 0; i < op->token_count; i++) {
        const plangate_token *token = &op->tokens[i];
        bool is_condition =
            op->kind == PLANGATE_KIND_SCAN || text_starts_nocase(token->key, "selection");
        if (is_condition && token->type == PLANGATE_TOKEN_EXPRESSION &&
            names_outer_column(op, token->value))
            return true;
    }
    return false;
}

static enum clause clause_in(const plangate_token *token)
{
    plangate_text key = token->key;
    if (text_contains_nocase(key, "join_predicate"))
        return CLAUSE_JOIN;
    if (text_starts_nocase(key, "executor_predicate") ||
        text_starts_nocase(key, "selection_predicate"))
        return CLAUSE_FILTER;
    return text_is_nocase(key, "sort_key") ? CLAUSE_ORDER : CLAUSE_NONE;
}

/* Trafodion also reads Hive's and HBase's own tables, which cannot have indexes. */
static bool write_index(const plangate_plan *plan, const plangate_operator *scan,
                        const struct index_design *design, struct phrase *sql)
{
    return !text_starts_nocase(scan->table, "HIVE.") &&
           !text_starts_nocase(scan->table, "HBASE.") && write_named_index(plan, scan, design, sql);
}

const struct engine_predicates neoview_predicates = {clause_in, NULL, write_index};
