/* Checks on how tables are read and written. */
#include "findings/check.h"

static plangate_result full_scan(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    double requests = fmax(1, op->requests);
    plangate_result result =
        result_and(reads_in_full(op), reaches(op->accessed, LARGE_ROWS * requests));
    return CONCLUDE(probe, result, "a full scan reads %s%s rows",
                    op->accessed.quality == PLANGATE_AT_LEAST ? "at least " : "",
                    FIGURE(round(op->accessed.value / requests)));
}

static plangate_result repeated_scan(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    plangate_result result =
        result_and(result_and(reads_in_full(op), figure_reaches(op->requests, 100)),
                   reaches(op->accessed, LARGE_ROWS));
    return CONCLUDE(probe, result, "a full scan runs %s times, and reads %s rows in all",
                    FIGURE(round(op->requests)), FIGURE(round(op->accessed.value)));
}

/* Where the statement ran, rows-removed says the same with measured figures. */
static plangate_result few_rows_kept(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    if (!isnan(op->removed_rows) || op->access == PLANGATE_ACCESS_UNIQUE ||
        probe->node->share < 1 || (op->traits & PLANGATE_FEEDS_FETCH))
        return PLANGATE_RESULT_FALSE;
    plangate_result result = result_and(reaches(op->accessed, LARGE_ROWS),
                                        reaches(op->accessed, 100 * op->total_rows.value));
    return CONCLUDE(probe, result, "it reads %s rows to keep %s", FIGURE(round(op->accessed.value)),
                    FIGURE(round(op->total_rows.value)));
}

static plangate_result row_by_row_write(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    plangate_result result = result_and(result_of(op->traits & PLANGATE_ROW_BY_ROW),
                                        figure_reaches(op->requests, SOME_ROWS));
    return CONCLUDE(probe, result, "it finds and writes rows one request at a time, %s times",
                    FIGURE(round(op->requests)));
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
      "an index on the filtered columns may help"},
     KIND_BIT(SCAN), few_rows_kept},
    {{"row-by-row-write", PLANGATE_NOTE, "Many rows are written through a cursor",
      "write the predicate on the table's key, so that one subset operation can do it"},
     KIND_BIT(UPDATE) | KIND_BIT(DELETE), row_by_row_write},
    {{0}, 0, NULL},
};
// clang-format on
