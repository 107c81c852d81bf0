/* A statement's identity, which survives new literals and the ways that engines reflow SQL. */
#include "base/hash.h"
#include "plan/model.h"
#include "sql/tokens.h"

/* Folds letter case on the way, and gathers bytes so that short words are not hashed one by one. */
struct hasher {
    uint64_t hash;
    size_t size;
    char pending[240];
};

static uint64_t hasher_flush(struct hasher *hasher)
{
    hasher->hash = XXH3_64bits_withSeed(hasher->pending, hasher->size, hasher->hash);
    hasher->size = 0;
    return hasher->hash;
}

static void hasher_add(struct hasher *hasher, plangate_text text)
{
    bool quoted = text_starts_nocase(text, "\"");
    for (size_t i = 0; i < text.size; i++) {
        if (hasher->size == sizeof hasher->pending)
            hasher_flush(hasher);
        hasher->pending[hasher->size++] = (char)(quoted ? text.data[i] : to_lower(text.data[i]));
    }
}

static bool is_sign(plangate_text word, plangate_text rest)
{
    return (text_is_nocase(word, "-") || text_is_nocase(word, "+")) && rest.size &&
           is_digit(rest.data[0]);
}

/* Drops the rows of a VALUES list that follow the one that has just ended, so that a batch of any
 * size is one statement. */
static void skip_rows(const struct sql_dialect *dialect, plangate_text *sql)
{
    struct sql_lexer lexer = {.dialect = dialect};
    plangate_text rest = *sql;
    for (int depth = 0; rest.size;) {
        struct sql_token word = sql_take(&lexer, &rest);
        depth += text_is_nocase(word.text, "(");
        if (depth && text_is_nocase(word.text, ")") && !--depth)
            *sql = rest;
        else if (!depth && word.kind != SQL_SPACE && !text_is_nocase(word.text, ","))
            return;
    }
}

static void add_statement(struct hasher *hasher, const struct sql_dialect *dialect,
                          plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = dialect};
    plangate_text last = NO_TEXT;
    bool in_list = false; /* After "?,": a list of literals counts as one, whatever its length. */
    int row_depth = 0;    /* Of the parentheses in the first row of a VALUES list. */
    while (sql.size) {
        struct sql_token word = sql_take(&lexer, &sql);
        bool follows_value = text_is_nocase(last, "?") || text_is_nocase(last, ")");
        if (word.kind == SQL_SPACE || word.kind == SQL_COMMENT || text_is_nocase(word.text, ";") ||
            (is_sign(word.text, sql) && (in_list || !follows_value)))
            continue;
        if (word.kind == SQL_LITERAL)
            word.text = TEXT("?");
        if (in_list) {
            in_list = false;
            if (text_is_nocase(word.text, "?"))
                continue;
            hasher_add(hasher, TEXT(","));
        } else if (text_is_nocase(last, "?") && text_is_nocase(word.text, ",")) {
            in_list = true;
            continue;
        }
        hasher_add(hasher, word.text);
        if (text_is_nocase(word.text, "(") && (row_depth || text_is_nocase(last, "values")))
            row_depth++;
        else if (row_depth && text_is_nocase(word.text, ")") && !--row_depth)
            skip_rows(dialect, &sql);
        last = word.text;
    }
}

/* A sum, so that the order of the joins does not count. */
static uint64_t hash_tables(const plangate_plan *plan)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        struct hasher hasher = {0};
        hasher_add(&hasher, text_bare_name(op->table.size ? op->table : op->index));
        sum += hasher.size ? hasher_flush(&hasher) : 0;
    }
    return sum;
}

uint64_t plangate_plan_key(const plangate_plan *plan)
{
    struct hasher hasher = {0};
    if (plan->summary.statement.size)
        add_statement(&hasher, &plan->engine->sql, plan->summary.statement);
    else if (plan->summary.name.size)
        hasher_add(&hasher, plan->summary.name);
    else
        hasher.hash = hash_tables(plan);
    return hasher_flush(&hasher);
}

uint64_t plangate_sql_key(plangate_text sql)
{
    struct hasher hasher = {0};
    add_statement(&hasher, &sql_any_dialect, sql);
    return hasher_flush(&hasher);
}
