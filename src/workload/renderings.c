/* Keeps the richest rendering of each PREPARE. */
#include <plangate/workload.h>

#include "input/piece.h"
#include "plan/model.h"

#include <stdlib.h>

/* How far apart two renderings may stand. */
enum {
    MAX_PIECES = 64,
    MAX_BYTES = 4 << 20,
};

struct plangate_renderings {
    plangate_piece *ring[MAX_PIECES]; /* NULL where a poorer rendering stood. */
    size_t taken;
    size_t added;
    size_t bytes;
    uint64_t last_prepare_line;
};

plangate_renderings *plangate_renderings_new(void)
{
    return calloc(1, sizeof(plangate_renderings));
}

static unsigned imprecision_of(const plangate_plan *plan)
{
    unsigned imprecision = 0;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        imprecision += plan->estimates[operand].quality;
    return imprecision;
}

static bool disagree(const plangate_plan *a, const plangate_plan *b, plangate_operand operand)
{
    const double rounding = 0.02;
    double first = a->estimates[operand].value;
    return fabs(first - b->estimates[operand].value) > first * rounding;
}

/* A prepared statement may also be planned anew for other values, or run twice. */
static bool are_one_compilation(const plangate_plan *a, const plangate_plan *b)
{
    if (disagree(a, b, PLANGATE_EST_COST) || !isnan(a->elapsed_ms + b->elapsed_ms))
        return false;
    return strcmp(a->summary.layout, b->summary.layout) != 0 ||
           (a->summary.operator_count == b->summary.operator_count &&
            text_equal(a->summary.statement, b->summary.statement) &&
            !disagree(a, b, PLANGATE_EST_CARDINALITY));
}

static plangate_piece *remove_piece(plangate_renderings *queue, plangate_piece **slot)
{
    plangate_piece *piece = *slot;
    queue->bytes -= piece ? piece->text.size : 0;
    *slot = NULL;
    return piece;
}

/* A damaged rendering stays, so that its reader gets the error. */
static plangate_status drop_poorer(plangate_renderings *queue, plangate_piece **earlier,
                                   plangate_piece **later)
{
    plangate_plan *first;
    plangate_plan *second = NULL;
    plangate_status status = plangate_piece_read(*earlier, NULL, &first, NULL);
    if (first)
        status = plangate_piece_read(*later, NULL, &second, NULL);
    if (second && are_one_compilation(first, second))
        plangate_piece_free(
            remove_piece(queue, imprecision_of(second) < imprecision_of(first) ? earlier : later));
    plangate_plan_free(first);
    plangate_plan_free(second);
    return status == PLANGATE_NO_MEMORY ? status : PLANGATE_OK;
}

plangate_status plangate_renderings_add(plangate_renderings *queue, plangate_piece *piece)
{
    if (queue->added - queue->taken == MAX_PIECES) {
        plangate_piece_free(piece);
        return PLANGATE_REFUSED;
    }
    plangate_piece **slot = &queue->ring[queue->added++ % MAX_PIECES];
    uint64_t line = piece->origin.prepare_line;
    *slot = piece;
    queue->bytes += piece->text.size;
    if (!line || line > queue->last_prepare_line) {
        queue->last_prepare_line = line ? line : queue->last_prepare_line;
        return PLANGATE_OK;
    }
    for (size_t i = queue->added - 1; i-- > queue->taken;) {
        plangate_piece **earlier = &queue->ring[i % MAX_PIECES];
        if (*earlier && (*earlier)->origin.prepare_line == line)
            return drop_poorer(queue, earlier, slot);
    }
    return PLANGATE_OK;
}

plangate_piece *plangate_renderings_take(plangate_renderings *queue, bool has_ended)
{
    for (size_t count; (count = queue->added - queue->taken);) {
        plangate_piece **slot = &queue->ring[queue->taken % MAX_PIECES];
        bool is_full = count == MAX_PIECES || (count > 1 && queue->bytes > MAX_BYTES);
        if (*slot && (*slot)->origin.prepare_line && !is_full && !has_ended)
            return NULL;
        queue->taken++;
        if (*slot)
            return remove_piece(queue, slot);
    }
    queue->last_prepare_line = 0;
    return NULL;
}

void plangate_renderings_free(plangate_renderings *queue)
{
    for (size_t i = 0; queue && i < MAX_PIECES; i++)
        plangate_piece_free(queue->ring[i]);
    free(queue);
}
