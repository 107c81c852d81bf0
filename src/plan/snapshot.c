#include "plan/snapshot.h"

#include "base/error.h"
#include "plan/text_copy.h"

#include <stdlib.h>

static plangate_status read_statistics(const plangate_piece *piece, struct snapshot **result,
                                       plangate_error *error)
{
    struct builder builder;
    if (!builder_start(&builder, piece, error))
        return builder.status;
    struct snapshot *snapshot = builder.plan->snapshot = BUILD_ARRAY(&builder, struct snapshot, 1);
    if (snapshot) {
        *snapshot = (struct snapshot){
            .view = {.line = piece->line,
                     .started_at = PLANGATE_NEVER,
                     .counters = plangate_unknown_counters(),
                     .rows_returned = NAN,
                     .estimates = snapshot->estimates},
            .home = builder.plan,
        };
        for (size_t i = 0; i < PLANGATE_OPERAND_COUNT; i++)
            snapshot->estimates[i] = UNKNOWN_ESTIMATE;
    }
    if (snapshot && (!piece->layout->is_statistics ||
                     (build_load_text(&builder) && piece->layout->parse(&builder))))
        *result = snapshot;
    else
        plangate_plan_free(builder.plan);
    return builder.status;
}

/* The engine's own figures outrank those derived from the plan. */
static plangate_status add_plan(struct snapshot *snapshot, const plangate_piece *piece,
                                const plangate_catalog *catalog, plangate_error *error)
{
    plangate_status status = plangate_piece_read(piece, catalog, &snapshot->plan, error);
    snapshot->view.plan = snapshot->plan;
    for (size_t i = 0; i < PLANGATE_OPERAND_COUNT && snapshot->plan; i++)
        if (snapshot->estimates[i].quality == PLANGATE_UNKNOWN)
            snapshot->estimates[i] = snapshot->plan->estimates[i];
    return status;
}

static plangate_query_type query_type_of(plangate_kind root)
{
    if (root == PLANGATE_KIND_INSERT)
        return PLANGATE_INSERT;
    if (root == PLANGATE_KIND_UPDATE)
        return PLANGATE_UPDATE;
    return root == PLANGATE_KIND_DELETE ? PLANGATE_DELETE : PLANGATE_SELECT;
}

/* A plan that ran is a snapshot of its own end. Without actual rows, only its time is known. */
static void describe_execution(plangate_snapshot *view, const struct origin *origin)
{
    const plangate_plan *plan = view->plan;
    const plangate_operator *root = &plan->nodes[0]->op;
    const double longest_ms = 1e10;
    view->statement = plan->summary.statement;
    view->type = query_type_of(root->kind);
    view->elapsed = plan->elapsed_ms > 0 ? llround(fmin(plan->elapsed_ms, longest_ms) * 1000) : 0;
    view->started_at = origin->ended_at > view->elapsed ? origin->ended_at - view->elapsed : 0;
    view->ended = true;
    view->rows_returned = root->actual_rows;
    double *counters = view->counters.values;
    counters[PLANGATE_USED_ROWS] = counters[PLANGATE_ACCESSED_ROWS] =
        isnan(root->actual_rows) ? NAN : 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (op->kind != PLANGATE_KIND_SCAN || (op->traits & PLANGATE_FEEDS_FETCH))
            continue;
        counters[PLANGATE_USED_ROWS] += op->actual_rows;
        counters[PLANGATE_ACCESSED_ROWS] += op->actual_rows + fmax(0, op->removed_rows);
    }
}

plangate_status plangate_piece_read_snapshot(const plangate_piece *piece,
                                             const plangate_catalog *catalog,
                                             plangate_snapshot **snapshot, plangate_error *error)
{
    *snapshot = NULL;
    if (!piece->layout)
        return piece_fault(piece, error);
    bool is_plan = !piece->layout->is_statistics;
    if (is_plan && !piece->origin.has_run)
        return error_set(error, PLANGATE_REFUSED, piece->line,
                         "this piece is a plan that did not run");
    struct snapshot *read = NULL;
    plangate_status status = read_statistics(piece, &read, error);
    if (read && (is_plan || piece->companion))
        status = add_plan(read, is_plan ? piece : piece->companion, catalog, error);
    if (read && is_plan && status == PLANGATE_OK)
        describe_execution(&read->view, &piece->origin);
    if (status == PLANGATE_OK)
        *snapshot = (plangate_snapshot *)read;
    else
        plangate_snapshot_free((plangate_snapshot *)read);
    return status;
}

void plangate_snapshot_free(plangate_snapshot *snapshot)
{
    struct snapshot *whole = (struct snapshot *)snapshot;
    if (!whole)
        return;
    plangate_plan_free(whole->plan);
    plangate_plan_free(whole->home);
}

static int by_id(const void *a, const void *b)
{
    double first = ((const struct actual *)a)->id;
    double second = ((const struct actual *)b)->id;
    return (first > second) - (first < second);
}

/* One operator of the plan can be several of the executor's, which follow each other. */
static uint32_t keep_topmost(struct actual *actuals, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (actuals[i].id > 0 && (!kept || actuals[i].id != actuals[kept - 1].id))
            actuals[kept++] = actuals[i];
    return kept;
}

static void copy_actuals(plangate_plan *plan, struct actual *actuals, uint32_t count)
{
    count = keep_topmost(actuals, count);
    /* The statement may have been compiled again, to another plan. */
    if (!count || actuals[0].id != plan->nodes[0]->op.id)
        return;
    qsort(actuals, count, sizeof *actuals, by_id);
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        plangate_operator *op = &plan->nodes[i]->op;
        const struct actual *found =
            bsearch(&(struct actual){.id = op->id}, actuals, count, sizeof *actuals, by_id);
        op->actual_rows = found ? found->rows : NAN;
    }
}

bool add_actual_rows(struct builder *builder)
{
    const plangate_piece *companion = builder->piece->companion;
    struct snapshot *snapshot = NULL;
    if (companion && read_statistics(companion, &snapshot, NULL) == PLANGATE_NO_MEMORY)
        return build_no_memory(builder);
    if (snapshot)
        copy_actuals(builder->plan, snapshot->actuals.items, snapshot->actuals.count);
    plangate_snapshot_free((plangate_snapshot *)snapshot);
    return true;
}
