/* Counts a workload's tables and, at its end, puts its groups in order. */
#include "base/keyed.h"
#include "compare/align.h"
#include "compare/tables.h"
#include "workload/workload.h"

static bool count_scan(plangate_workload *workload, const plangate_operator *op, uint64_t runs)
{
    plangate_text name = text_bare_name(op->table.size ? op->table : op->index);
    if (!reads_table(op) || !name.size)
        return true;
    struct scanned_table *table = (struct scanned_table *)record_for(
        workload, &workload->tables, key_with_text(0, name), sizeof *table);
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
            is_counted = count_scan(workload, op, plan->summary.executions);
        else if (op->table.size)
            is_counted = record_for(workload, &workload->tables, table_at(plan, i, SIZE_MAX).key,
                                    sizeof(struct record));
    }
    return is_counted;
}

static int heaviest_first(double a, double b, uint64_t count_a, uint64_t count_b)
{
    a = fmax(a, -1);
    b = fmax(b, -1);
    return a != b ? (a < b) - (a > b) : (count_a < count_b) - (count_a > count_b);
}

static int by_unit(const struct record *a, const struct record *b, plangate_operand by)
{
    return by == PLANGATE_EST_COST
               ? strcmp(((const struct group *)a)->cost_unit, ((const struct group *)b)->cost_unit)
               : 0;
}

static int by_total(const struct record *a, const struct record *b, plangate_operand by)
{
    const plangate_group *first = &((const struct group *)a)->view;
    const plangate_group *second = &((const struct group *)b)->view;
    int order = by_unit(a, b, by);
    return order ? order
                 : heaviest_first(first->totals[by].value, second->totals[by].value,
                                  first->executions, second->executions);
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
#define BY_TOTAL(a, b) by_total(a, b, census->by)
    HASH_SORT(workload->group_table, BY_TOTAL);
    for (struct record *record = workload->group_table; record; record = record->hh.next) {
        const struct group *above = record->hh.prev;
        plangate_group *view = &((struct group *)record)->view;
        view->rank =
            above && !by_unit(&above->record, record, census->by) ? above->view.rank + 1 : 0;
        *groups++ = view;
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
    uint64_t executions =
        group->workload->is_ranked ? group->view.executions : group->statement->executions;
    group->totals[PLANGATE_EXECUTIONS] = group->largest[PLANGATE_EXECUTIONS] =
        estimate_of((double)executions, PLANGATE_EXACT);
    group->view.shapes = group->statement->shapes;
    group->view.totals = group->totals;
    group->view.largest = group->largest;
    return &group->view;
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
    for (uint32_t i = 0; i < workload->groups.count; i++)
        if (is_kept(workload->groups.items[i]->kept))
            groups[census->group_count++] = publish(workload->groups.items[i]);
    for (const struct record *record = workload->statement_table; record;
         record = record->hh.next) {
        uint32_t shapes = ((const struct statement *)record)->shapes;
        census->statement_count += shapes > 0;
        census->flipping_count += shapes > 1;
    }
    if (workload->is_ranked && !rank(workload, groups))
        return NULL;
    census->groups = groups;
    return census;
}
