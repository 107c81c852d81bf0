#include "target.h"

#include <math.h>
#include <string.h>

void require_explained(plangate_status status, const plangate_error *error)
{
    REQUIRE(status == PLANGATE_BAD_INPUT || status == PLANGATE_REFUSED);
    REQUIRE(error->message[0]);
    REQUIRE(error->mark <= strlen(error->excerpt));
}

void touch(plangate_text text)
{
    const volatile char *bytes = text.data;
    for (size_t i = 0; i < text.size; i++)
        (void)bytes[i];
}

static void require_sound_operator(const plangate_plan *plan, uint32_t position)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    const plangate_operator *op = plangate_plan_operator(plan, position);
    REQUIRE(position ? op->parent < position : op->parent == PLANGATE_NONE);
    REQUIRE(op->end > position);
    REQUIRE(op->end <=
            (position ? plangate_plan_operator(plan, op->parent)->end : summary->operator_count));
    REQUIRE(op->fragment < summary->fragment_count);
    for (uint32_t i = 0; i < op->ref_count; i++)
        REQUIRE(op->refs[i] < summary->operator_count);
    touch(op->name);
    touch(op->table);
    touch(op->alias);
    touch(op->index);
    touch(op->condition);
    for (uint32_t i = 0; i < op->token_count; i++) {
        touch(op->tokens[i].key);
        touch(op->tokens[i].value);
    }
}

void require_sound(const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    REQUIRE(summary->operator_count);
    touch(summary->name);
    touch(summary->statement);
    (void)plangate_plan_key(plan);
    for (uint32_t i = 0; i < summary->operator_count; i++)
        require_sound_operator(plan, i);
    for (uint32_t i = 0; i < summary->fragment_count; i++) {
        const plangate_fragment *fragment = plangate_plan_fragment(plan, i);
        REQUIRE(i ? fragment->parent < i : fragment->parent == PLANGATE_NONE);
        REQUIRE(fragment->top < summary->operator_count);
        touch(fragment->server);
        touch(fragment->statement);
    }
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);)
        REQUIRE(finding.position < summary->operator_count && finding.message[0]);
    /* NAN compares as false with anything, so one that passed for a figure would open the gate. */
    for (size_t i = 0; i < PLANGATE_OPERAND_COUNT; i++) {
        plangate_estimate estimate = summary->estimates[i];
        REQUIRE(estimate.quality == PLANGATE_UNKNOWN ? isnan(estimate.value) : estimate.value >= 0);
    }
}

void for_each_piece(plangate_text text, plangate_quarry quarry,
                    void (*read)(const plangate_piece *piece))
{
    plangate_finder *finder = plangate_finder_from_text(text.data, text.size);
    REQUIRE(finder);
    plangate_finder_seek(finder, quarry);
    plangate_piece *piece;
    plangate_status status;
    size_t count = 0;
    for (; (status = plangate_finder_next(finder, &piece)) == PLANGATE_OK; count++) {
        read(piece);
        plangate_piece_free(piece);
    }
    REQUIRE(status == PLANGATE_END);
    REQUIRE(count); /* Input without a plan is an error, and never silence. */
    plangate_finder_free(finder);
}
