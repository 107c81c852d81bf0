#include "json/shown.h"

void add_key(struct buffer *out, uint64_t key)
{
    char digits[16];
    for (size_t i = sizeof digits; i--; key >>= 4)
        digits[i] = "0123456789abcdef"[key & 0xF];
    buffer_add_text(out, (plangate_text){digits, sizeof digits});
}

void add_masked_sql(struct buffer *out, const plangate_plan *plan, plangate_text sql,
                    bool *in_literal)
{
    char *room = buffer_reserve(out, sql.size);
    if (room)
        out->size += plangate_plan_mask(plan, sql, room, in_literal);
}

plangate_token masked_token(struct buffer *scratch, const plangate_plan *plan,
                            const plangate_token *token, bool *in_literal)
{
    plangate_token shown = *token;
    if (!*in_literal && token->type == PLANGATE_TOKEN_DATA && token->value.size)
        shown.value = TEXT("?");
    if (!*in_literal && token->type != PLANGATE_TOKEN_EXPRESSION)
        return shown;
    /* Where the engine cut a literal at a ": ", part of it is in the key. */
    scratch->size = 0;
    if (*in_literal || text_has(token->key, '\''))
        add_masked_sql(scratch, plan, token->key, in_literal);
    else
        buffer_add_text(scratch, token->key);
    size_t key_size = scratch->size;
    add_masked_sql(scratch, plan, token->value, in_literal);
    shown.key = text_head(buffer_text(scratch), key_size);
    shown.value = text_after(buffer_text(scratch), key_size);
    return shown;
}

bool level_fails(const plangate_case *subject, const plangate_rule *rule)
{
    plangate_fail_on fail_on = subject->fail_on;
    return fail_on != PLANGATE_FAIL_ON_HOLD && fail_on != PLANGATE_FAIL_ON_REJECT &&
           (int)rule->level >= (int)fail_on;
}

bool rule_explains(const plangate_verdict *verdict, const plangate_case *subject, uint32_t position)
{
    const plangate_rule *rule = verdict->route.service->compilation.items[position];
    plangate_result result = verdict->results[position];
    if (result != PLANGATE_RESULT_UNKNOWN)
        return result != PLANGATE_RESULT_FALSE && result != PLANGATE_RESULT_SKIPPED;
    plangate_action certain =
        verdict->stopped_by ? verdict->stopped_by->action : PLANGATE_ACTION_NONE;
    return (rule->action >= PLANGATE_ACTION_HOLD && rule->action > certain) ||
           (!verdict->fails && level_fails(subject, rule));
}

static bool concerns(const plangate_diff *diff, uint32_t position)
{
    return !diff->differs_after || diff->differs_after[position];
}

/* A finding at an operator that changed comes before one that the plan may always have had. */
bool fix_for_diff(const plangate_diff *diff, const plangate_plan *plan, bool mask_literals,
                  char fix[PLANGATE_FIX_SIZE])
{
    char other[PLANGATE_FIX_SIZE];
    *other = '\0';
    for (plangate_finding finding = {0};
         plan && diff->summary && plangate_plan_next_finding(plan, &finding);) {
        bool is_concerned = concerns(diff, finding.position);
        if (is_concerned && plangate_finding_fix(plan, &finding, mask_literals, fix))
            return true;
        if (!is_concerned && !*other)
            plangate_finding_fix(plan, &finding, mask_literals, other);
    }
    memcpy(fix, other, strlen(other) + 1);
    return *fix;
}
