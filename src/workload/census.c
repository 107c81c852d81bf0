/* Counts a workload's tables and, at its end, puts its groups in order. */
#include "base/keyed.h"
#include "compare/align.h"
#include "compare/tables.h"
#include "workload/workload.h"

/* A partition counts towards its table. */
static bool count_scan(plangate_workload *workload, const plangate_plan *plan,
                       const plangate_operator *op)
{
    plangate_text name = reads_table(op) ? object_name(plan, op) : NO_TEXT;
    if (!name.size)
        return true;
    uint64_t runs = plan->summary.executions;
    struct scanned_table *table = (struct scanned_table *)record_for(
        &workload->arena, &workload->tables, key_with_text(0, name), sizeof *table);
    if (!table)
        return false;
    plangate_scanned_table *view = &table->view;
    plangate_estimate rows = {op->accessed.value * (double)runs, op->accessed.quality};
    if (view->name)
        fold_estimate(&view->rows, rows, true);
    else
        *view = (plangate_scanned_table){arena_string(&workload->arena, name), .rows = rows};
    view->scans += runs;
    view->full_scans += op->access == PLANGATE_ACCESS_FULL ? runs : 0;
    view->unknown_scans += op->access == PLANGATE_ACCESS_UNKNOWN ? runs : 0;
    return view->name;
}

bool count_tables(plangate_workload *workload, const plangate_plan *plan)
{
    bool is_counted = true;
    for (uint32_t i = 0; i < plan->summary.operator_count && is_counted; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (workload->is_ranked)
            is_counted = count_scan(workload, plan, op);
        else if (op->table.size)
            is_counted =
                record_for(&workload->arena, &workload->tables,
                           (uint32_t)table_at(plan, i, SIZE_MAX).key, sizeof(struct record));
    }
    return is_counted;
}

static int heaviest_first(double a, double b, uint64_t count_a, uint64_t count_b)
{
    a = fmax(a, -1);
    b = fmax(b, -1);
    return a != b ? (a < b) - (a > b) : (count_a < count_b) - (count_a > count_b);
}

static struct group *group_of(const struct record *record)
{
    return ((const struct shape_record *)record)->group;
}

static int by_unit(const struct group *a, const struct group *b, plangate_operand by)
{
    return by == PLANGATE_EST_COST ? strcmp(a->figures->cost_unit, b->figures->cost_unit) : 0;
}

static int by_total(const struct group *a, const struct group *b, plangate_operand by)
{
    int order = by_unit(a, b, by);
    return order ? order
                 : heaviest_first(a->view.totals[by].value, b->view.totals[by].value,
                                  a->view.executions, b->view.executions);
}

static int by_rows(const struct record *a, const struct record *b)
{
    const plangate_scanned_table *first = &((const struct scanned_table *)a)->view;
    const plangate_scanned_table *second = &((const struct scanned_table *)b)->view;
    return heaviest_first(first->rows.value, second->rows.value, first->scans, second->scans);
}

static plangate_operand best_figure(const plangate_workload *workload)
{
    if (!workload->lacks_times)
        return PLANGATE_ACTUAL_TIME;
    return workload->costs_differ ? PLANGATE_EST_PEAK_ROWS : PLANGATE_EST_COST;
}

/* The sorts are stable, so ties stay in input order. */
static bool rank(plangate_workload *workload, const plangate_group **groups)
{
    plangate_census *census = &workload->census;
    if (census->by == PLANGATE_OPERAND_COUNT)
        census->by = best_figure(workload);
#define BY_TOTAL(a, b) by_total(group_of(a), group_of(b), census->by)
    HASH_SORT(workload->shape_table, BY_TOTAL);
    const struct group *above = NULL;
    for (const struct record *record = workload->shape_table; record; record = record->hh.next) {
        struct group *group = group_of(record);
        group->view.rank = above && !by_unit(above, group, census->by) ? above->view.rank + 1 : 0;
        *groups++ = &group->view;
        above = group;
    }
    HASH_SORT(workload->tables, by_rows);
    const plangate_scanned_table **tables =
        ARENA_ARRAY(&workload->arena, const plangate_scanned_table *, HASH_COUNT(workload->tables));
    for (const struct record *record = workload->tables; record && tables; record = record->hh.next)
        tables[census->table_count++] = &((const struct scanned_table *)record)->view;
    return (census->tables = tables);
}

static const plangate_group *publish(struct group *group)
{
    group->view.shapes = group->statement->shapes;
    group->view.totals = group->view.largest = group->workload->unknown;
    if (group->workload->is_ranked) {
        struct figures *figures = group->figures;
        figures->totals[PLANGATE_EXECUTIONS] = figures->largest[PLANGATE_EXECUTIONS] =
            executions_of(group);
        group->view.totals = figures->totals;
        group->view.largest = figures->largest;
    }
    return &group->view;
}

/* Frees what only the adding needs, so that the next workload can have that memory. */
static bool end_adding(plangate_workload *workload)
{
    uint32_t count = workload->statements.count;
    struct statement **statements = ARENA_ARRAY(&workload->arena, struct statement *, count);
    if (!statements)
        return false;
    for (uint32_t i = 0; i < count; i++)
        statements[i] = workload->statements.items[i];
    workload->statements.items = statements;
    workload->groups.count = 0;
    HASH_CLEAR(hh, workload->statement_table);
    arena_free(&workload->adding);
    return true;
}

const plangate_census *plangate_workload_finish(plangate_workload *workload)
{
    plangate_census *census = &workload->census;
    if (census->groups)
        return census;
    const plangate_group **groups =
        ARENA_ARRAY(&workload->arena, const plangate_group *, workload->groups.count);
    if (!groups)
        return NULL;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        workload->unknown[operand] = UNKNOWN_ESTIMATE;
    for (uint32_t i = 0; i < workload->groups.count; i++)
        if (is_kept(workload->groups.items[i]->kept))
            groups[census->group_count++] = publish(workload->groups.items[i]);
    for (uint32_t i = 0; i < workload->statements.count; i++) {
        census->statement_count += workload->statements.items[i]->shapes > 0;
        census->flipping_count += workload->statements.items[i]->shapes > 1;
    }
    if ((workload->is_ranked && !rank(workload, groups)) || !end_adding(workload))
        return NULL;
    census->groups = groups;
    return census;
}
