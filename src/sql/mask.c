/* Takes the literals out of SQL, as they can be personal data. */
#include "plan/model.h"

static size_t mask(const struct sql_dialect *dialect, plangate_text sql, char *out,
                   bool *in_literal)
{
    char *start = out;
    struct sql_lexer lexer = {.dialect = dialect};
    if (in_literal && *in_literal)
        sql_take(&lexer, &TEXT("'"));
    while (sql.size) {
        struct sql_token token = sql_take(&lexer, &sql);
        /* A quoted name that never ends has lost a quote, and may hold any literal after it. */
        if (token.kind == SQL_LITERAL || lexer.open == SQL_NAME)
            token.text = TEXT("?");
        else if (token.kind == SQL_COMMENT)
            token.text = TEXT(" ");
        out = mempcpy(out, token.text.data, token.text.size);
    }
    if (in_literal)
        *in_literal = lexer.open == SQL_LITERAL;
    return (size_t)(out - start);
}

size_t plangate_mask_literals(plangate_text sql, char *out, bool *in_literal)
{
    return mask(&sql_any_dialect, sql, out, in_literal);
}

size_t plangate_plan_mask(const plangate_plan *plan, plangate_text sql, char *out, bool *in_literal)
{
    return mask(plan ? &plan->engine->sql : &sql_any_dialect, sql, out, in_literal);
}
