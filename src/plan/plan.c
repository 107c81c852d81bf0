/* The public view of a plan. */
#include "base/number.h"
#include "plan/model.h"

const char *plangate_version(void)
{
    return PLANGATE_VERSION;
}

void plangate_plan_free(plangate_plan *plan)
{
    if (plan)
        arena_free(&plan->arena);
}

const plangate_summary *plangate_plan_summary(const plangate_plan *plan)
{
    return &plan->summary;
}

const plangate_operator *plangate_plan_operator(const plangate_plan *plan, uint32_t position)
{
    return position < plan->summary.operator_count ? &plan->nodes[position]->op : NULL;
}

const plangate_fragment *plangate_plan_fragment(const plangate_plan *plan, uint32_t position)
{
    return position < plan->summary.fragment_count ? &plan->fragments[position] : NULL;
}

const char *plangate_plan_remedy(const plangate_plan *plan, plangate_operand operand)
{
    const char *remedy = plan->remedy ? plan->remedy : plan->engine->remedies[operand];
    return remedy ? remedy : plan->engine->usual_remedy;
}

const plangate_token *plangate_operator_token(const plangate_operator *op, const char *key)
{
    plangate_text wanted = text_of_string(key);
    for (uint32_t i = 0; i < op->token_count; i++)
        if (text_equal_nocase(op->tokens[i].key, wanted))
            return &op->tokens[i];
    return NULL;
}

double plangate_token_number(const plangate_token *token)
{
    plangate_text value = token->value;
    return number_take(&value);
}

const char *plangate_quality_name(plangate_quality quality)
{
    static const char *const names[] = {"exact", "approximate", "at_least", "unknown"};
    return names[quality];
}

const char *plangate_kind_name(plangate_kind kind)
{
    static const char *const names[] = {"other",     "root",    "scan",   "join",   "exchange",
                                        "aggregate", "sort",    "union",  "limit",  "materialize",
                                        "values",    "insert",  "update", "delete", "routine",
                                        "utility",   "control", "unknown"};
    return names[kind];
}

const char *plangate_role_name(plangate_role role)
{
    static const char *const names[] = {"input", "outer", "inner", "subplan", "initplan", "cte"};
    return names[role];
}

const char *plangate_join_method_name(plangate_join_method method)
{
    static const char *const names[] = {"unknown", "nested", "merge", "hash", "star"};
    return names[method];
}

const char *plangate_join_type_name(plangate_join_type type)
{
    static const char *const names[] = {"inner", "left",      "right", "full",
                                        "semi",  "anti_semi", "union"};
    return names[type];
}

const char *plangate_access_name(plangate_access access)
{
    static const char *const names[] = {"unknown", "full", "range", "mdam", "unique", "full_index"};
    return names[access];
}

const char *plangate_cancelling_name(plangate_cancelling cancelling)
{
    static const char *const names[] = {"not_remote", "cancellable", "unknown", "not_cancellable"};
    return names[cancelling];
}

const char *plangate_fragment_type_name(plangate_fragment_type type)
{
    static const char *const names[] = {"master", "esp", "dam", "parallel", "remote"};
    return names[type];
}
