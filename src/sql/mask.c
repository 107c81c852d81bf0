/* Takes the literals out of SQL, as they can be personal data. */
#include "plan/model.h"

size_t plangate_mask_literals(plangate_text sql, char *out, bool *in_literal)
{
    return sql_mask(&sql_any_dialect, sql, out, in_literal);
}

size_t plangate_plan_mask(const plangate_plan *plan, plangate_text sql, char *out, bool *in_literal)
{
    return sql_mask(plan ? &plan->engine->sql : &sql_any_dialect, sql, out, in_literal);
}
