/* Checks on how tables are read and written. */
#include "findings/search.h"

static plangate_result full_scan(const struct target *target)
{
    plangate_estimate reads = reads_of(target->plan, target->node);
    double runs = fmax(1, runs_of(target->plan, target->node));
    plangate_result result =
        result_and(reads_in_full(target->op), reaches(reads, LARGE_ROWS * runs));
    return explain_search(target, CONCLUDE(target, result, "a full scan reads %s%s",
                                           reads.quality == PLANGATE_AT_LEAST ? "at least " : "",
                                           ROWS(reads.value / runs)));
}

/* A few runs over a large table are as bad as many over a small one. */
static plangate_result repeated_scan(const struct target *target)
{
    plangate_estimate reads = reads_of(target->plan, target->node);
    double runs = runs_of(target->plan, target->node);
    plangate_result result =
        result_and(result_and(reads_in_full(target->op), figure_reaches(runs, 10)),
                   reaches(reads, LARGE_ROWS));
    return explain_search(
        target, CONCLUDE(target, result, "a full scan %s %s times, and %s %s%s in all",
                         has_run(target->plan, target->node) ? "ran" : "runs", FIGURE(round(runs)),
                         has_run(target->plan, target->node) ? "read" : "reads",
                         reads.quality == PLANGATE_AT_LEAST ? "at least " : "", ROWS(reads.value)));
}

/* Where a filter's removed rows were counted, rows-removed says the same. */
static plangate_result few_rows_kept(const struct target *target)
{
    const plangate_operator *op = target->op;
    if (!isnan(after_filter(target->node)->op.removed_rows) ||
        op->access == PLANGATE_ACCESS_UNIQUE || target->node->share < 1 ||
        (op->traits & PLANGATE_FEEDS_FETCH))
        return PLANGATE_RESULT_FALSE;
    plangate_estimate reads = reads_of(target->plan, target->node);
    double kept = rows_of(target->plan, after_filter(target->node)).value;
    plangate_result result = result_and(reaches(reads, LARGE_ROWS), reaches(reads, 100 * kept));
    return explain_search(target, CONCLUDE(target, result, "it reads %s to keep %s",
                                           ROWS(reads.value), FIGURE(round(kept))));
}

static plangate_result row_by_row_write(const struct target *target)
{
    const plangate_operator *op = target->op;
    double runs = runs_of(target->plan, target->node);
    plangate_result result =
        result_and(result_of(op->traits & PLANGATE_ROW_BY_ROW), figure_reaches(runs, SOME_ROWS));
    return CONCLUDE(target, result, "it finds and writes rows one request at a time, %s times",
                    FIGURE(round(runs)));
}

/* Whether the operator passes on every row that it gets or reads. */
static plangate_result keeps_every_row(const struct node *node)
{
    const plangate_operator *op = &node->op;
    if ((op->traits & PLANGATE_FILTERED) || op->kind == PLANGATE_KIND_JOIN ||
        op->kind == PLANGATE_KIND_LIMIT || op->kind == PLANGATE_KIND_AGGREGATE)
        return PLANGATE_RESULT_FALSE;
    bool is_leaf = op->end == node->position + 1;
    if (!is_leaf || reads_all_rows(op))
        return node->described || !is_leaf ? PLANGATE_RESULT_TRUE : PLANGATE_RESULT_UNKNOWN;
    return PLANGATE_RESULT_FALSE;
}

static plangate_result whole_table_write(const struct target *target)
{
    const plangate_operator *op = target->op;
    plangate_estimate rows = isnan(op->accessed.value) ? op->total_rows : op->accessed;
    const struct node *source = first_input(target->plan, target->node);
    if (source && has_run(target->plan, source))
        rows = rows_of(target->plan, source);
    plangate_result result = figure_reaches(rows.value, MANY_ROWS);
    for (uint32_t i = target->node->position; i < op->end && result;) {
        const struct node *node = target->plan->nodes[i];
        if (node != target->node && is_subplan(node)) {
            i = node->op.end;
            continue;
        }
        bool is_other_write = node != target->node && is_write(node->op.kind);
        result = result_and(result, is_other_write ? PLANGATE_RESULT_FALSE : keeps_every_row(node));
        i++;
    }
    return CONCLUDE(target, result, "no condition limits it, so it %s all %s rows",
                    op->kind == PLANGATE_KIND_DELETE ? "deletes" : "updates",
                    FIGURE(round(rows.value)));
}

// clang-format off
const struct check scan_checks[] = {
    {{"full-scan", PLANGATE_WARNING, "A large table is scanned in full",
      "if few of its rows are needed, add a predicate on a key, or an index"},
     KIND_BIT(SCAN), full_scan},
    {{"repeated-scan", PLANGATE_WARNING, "A table is scanned in full again and again",
      "index the column that it is searched by, or let a hash join read it once"},
     KIND_BIT(SCAN), repeated_scan},
    {{"few-rows-kept", PLANGATE_WARNING, "Many rows are read and few kept",
      "index the columns that it searches by"},
     KIND_BIT(SCAN), few_rows_kept},
    {{"row-by-row-write", PLANGATE_NOTE, "Many rows are written through a cursor",
      "write the predicate on the table's key, so that one subset operation can do it"},
     KIND_BIT(UPDATE) | KIND_BIT(DELETE), row_by_row_write},
    {{"whole-table-write", PLANGATE_WARNING, "Every row of a large table is updated or deleted",
      "add the WHERE clause that is missing; if all rows are meant, work in batches, or truncate"},
     KIND_BIT(UPDATE) | KIND_BIT(DELETE), whole_table_write},
    {{0}, 0, NULL},
};
// clang-format on
