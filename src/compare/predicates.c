#include "compare/predicates.h"

#include "base/keyed.h"

static bool is_predicate(const plangate_token *token)
{
    static const char *const words[] = {"cond", "filter", "pred", "_key"};
    for (size_t i = 0; i < COUNT_OF(words) && token->type == PLANGATE_TOKEN_EXPRESSION; i++)
        if (text_contains_nocase(token->key, words[i]))
            return true;
    return false;
}

void for_each_predicate(const plangate_plan *plan, predicate_visitor *visit, void *context)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        for (uint32_t j = 0; j < op->token_count; j++)
            if (is_predicate(&op->tokens[j]))
                visit(context, plan, op->tokens[j].value);
    }
}

static void add_to_sum(void *sum, const plangate_plan *plan, plangate_text predicate)
{
    (void)plan;
    *(uint64_t *)sum += key_with_text(0, predicate);
}

uint64_t predicates_key(const plangate_plan *plan)
{
    uint64_t sum = 0;
    for_each_predicate(plan, add_to_sum, &sum);
    return sum;
}

/* A hash of the literals in SQL, or else of all but them. */
static uint64_t tokens_key(const plangate_plan *plan, plangate_text sql, bool of_literals)
{
    struct sql_lexer lexer = {.dialect = &plan->engine->sql};
    uint64_t key = 0;
    while (sql.size) {
        struct sql_token token = sql_take(&lexer, &sql);
        if ((token.kind == SQL_LITERAL) == of_literals)
            key = key_with_text(key, token.text);
    }
    return key;
}

static void add_masked_to_sum(void *sum, const plangate_plan *plan, plangate_text predicate)
{
    *(uint64_t *)sum += tokens_key(plan, predicate, false);
}

uint64_t masked_predicates_key(const plangate_plan *plan)
{
    uint64_t sum = 0;
    for_each_predicate(plan, add_masked_to_sum, &sum);
    return sum;
}

uint64_t literals_key(const plangate_plan *plan)
{
    return tokens_key(plan, plan->summary.statement, true);
}

bool is_keyword(plangate_text word)
{
    // clang-format off
    static const char keywords[][10] = {
        "all", "and", "any", "array", "as", "asc", "between", "by", "case", "cross", "delete",
        "desc", "distinct", "else", "end", "except", "exists", "false", "fetch", "first", "for",
        "from", "full", "group", "hashed", "having", "ilike", "in", "inner", "insert", "intersect",
        "into", "is", "join", "lateral", "left", "like", "limit", "not", "null", "offset", "on",
        "or", "order", "outer", "over", "precision", "returning", "right", "select", "set",
        "subplan", "then", "time", "true", "union", "update", "using", "values", "varying", "when",
        "where", "with", "without", "zone",
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(keywords) && word.size; i++)
        if (keywords[i][0] == to_lower(word.data[0]) && text_is_nocase(word, keywords[i]))
            return true;
    return false;
}

plangate_text take_name(const struct sql_dialect *dialect, plangate_text *sql)
{
    struct sql_lexer lexer = {.dialect = dialect};
    for (bool is_type = false; sql->size;) {
        struct sql_token token = sql_take(&lexer, sql);
        bool is_prefix = sql->size && (sql->data[0] == '.' || sql->data[0] == '(');
        if (token.kind == SQL_NAME && !is_type && !is_prefix && !is_keyword(token.text) &&
            text_unquote(token.text).size)
            return text_unquote(token.text);
        is_type = text_is_nocase(token.text, ":");
    }
    return NO_TEXT;
}
