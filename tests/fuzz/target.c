#include "target.h"

#include "input/piece.h"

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

/* Less than a line at a time, so that the window moves under every line. */
static ptrdiff_t read_a_little(void *source, char *buffer, size_t capacity)
{
    const size_t little = 23;
    plangate_text *unread = source;
    plangate_text part = text_head(*unread, capacity < little ? capacity : little);
    if (part.size)
        memcpy(buffer, part.data, part.size);
    *unread = text_after(*unread, part.size);
    return (ptrdiff_t)part.size;
}

static void require_same_next(plangate_finder *finder, const plangate_piece *piece)
{
    plangate_piece *twin;
    REQUIRE(plangate_finder_next(finder, &twin) == PLANGATE_OK);
    REQUIRE(twin->layout == piece->layout && twin->line == piece->line);
    REQUIRE(text_equal(twin->text, piece->text));
    REQUIRE(text_equal(twin->origin.statement, piece->origin.statement));
    REQUIRE(twin->origin.is_closed == piece->origin.is_closed);
    REQUIRE(twin->line_count == piece->line_count);
    for (uint32_t i = 0; i < piece->line_count; i++)
        REQUIRE(piece_line_number(twin, i) == piece_line_number(piece, i));
    plangate_piece_free(twin);
}

void for_each_piece(plangate_text text, plangate_quarry quarry,
                    void (*read)(const plangate_piece *piece))
{
    plangate_text unread = text;
    plangate_finder *finder = plangate_finder_from_text(text.data, text.size);
    plangate_finder *slow_finder = plangate_finder_new(read_a_little, &unread);
    REQUIRE(finder && slow_finder);
    plangate_finder_seek(finder, quarry);
    plangate_finder_seek(slow_finder, quarry);
    plangate_piece *piece;
    plangate_status status;
    size_t count = 0;
    for (; (status = plangate_finder_next(finder, &piece)) == PLANGATE_OK; count++) {
        /* What a lone CR means depends on whether the first read holds a newline. */
        if (!text_has(text, '\r'))
            require_same_next(slow_finder, piece);
        read(piece);
        plangate_piece_free(piece);
    }
    REQUIRE(status == PLANGATE_END);
    REQUIRE(count); /* Input without a plan is an error, and never silence. */
    plangate_finder_free(finder);
    plangate_finder_free(slow_finder);
}
