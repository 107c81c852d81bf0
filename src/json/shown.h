/* What is shown of a plan and a verdict, on which JSON and the command's other formats agree. */
#ifndef JSON_SHOWN_H
#define JSON_SHOWN_H

#include <plangate.h>

#include "base/buffer.h"

enum {
    MAX_BLAMED = 3 /* Operators, for one condition. */
};

/* Sixteen hexadecimal digits. */
void add_key(struct buffer *out, uint64_t key);

/* `in_literal` is as for plangate_plan_mask. */
void add_masked_sql(struct buffer *out, const plangate_plan *plan, plangate_text sql,
                    bool *in_literal);

/* The token without its literals. It may point into `scratch`, whose text this overwrites. */
plangate_token masked_token(struct buffer *scratch, const plangate_plan *plan,
                            const plangate_token *token, bool *in_literal);

/* A compiler's warning may quote a value after its colon. */
static inline plangate_text masked_message(plangate_text message)
{
    return text_take_until(&message, ':');
}

static inline const char *unit_of(const plangate_plan *plan, plangate_operand operand)
{
    return operand == PLANGATE_EST_COST ? plangate_plan_summary(plan)->cost_unit
                                        : plangate_operand_describe(operand)->unit;
}

/* Whether the rule's warning level alone would fail the gate. */
bool level_fails(const plangate_case *subject, const plangate_rule *rule);

/* Whether a rule is true, or is unknown and could make things worse. */
bool rule_explains(const plangate_verdict *verdict, const plangate_case *subject,
                   uint32_t position);

/* Finds SQL that would mend what the diff tells of. `plan` is the new one. */
bool fix_for_diff(const plangate_diff *diff, const plangate_plan *plan, bool mask_literals,
                  char fix[PLANGATE_FIX_SIZE]);

#endif
