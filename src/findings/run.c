/* Checks on what happened when the statement ran. For a plan that did not, they are unknown. */
#include "findings/search.h"

/* What it means that the text shows no sign of something. */
static plangate_result false_if_it_ran(const struct probe *probe)
{
    return isnan(probe->plan->nodes[0]->op.actual_rows) ? PLANGATE_RESULT_UNKNOWN
                                                        : PLANGATE_RESULT_FALSE;
}

/* Engines print a counter only where it is above zero. */
static plangate_result counted(const struct probe *probe, double count, double least)
{
    return isnan(count) ? false_if_it_ran(probe) : result_of(count >= least);
}

struct counts {
    double expected;
    double actual;
};

/* For as many requests as there really were, so that a parent's error is not counted again. */
static struct counts counts_of(const struct node *node)
{
    const plangate_operator *op = &node->op;
    double requests = isnan(op->actual_requests) ? op->requests : op->actual_requests;
    return (struct counts){fmax(1, op->rows) * requests, op->actual_rows};
}

/* Actual over expected. No engine expects less than a row for each request. */
static double error_of(const struct node *node)
{
    struct counts counts = counts_of(node);
    return fmax(counts.actual, counts.expected / fmax(1, node->op.rows)) / counts.expected;
}

/* An operator that its readers stop early returns less than was expected, through no error. */
static bool may_stop_early(const struct probe *probe)
{
    const struct node *parent = parent_of(probe->plan, probe->node);
    return probe->node->share < 1 || probe->op->role >= PLANGATE_ROLE_SUBPLAN ||
           (probe->op->actual_rows == 0 && probe->op->kind == PLANGATE_KIND_OTHER) ||
           (parent && (parent->op.join_method == PLANGATE_JOIN_MERGE ||
                       parent->op.join_type >= PLANGATE_JOIN_SEMI));
}

static plangate_result misestimate(const struct probe *probe)
{
    const double gross = 100;
    const double inherited = 10;
    struct counts counts = counts_of(probe->node);
    if (probe->plan->row_quality == PLANGATE_UNKNOWN)
        return PLANGATE_RESULT_UNKNOWN;
    if (isnan(counts.actual) || !(counts.expected > 0) || is_write(probe->op->kind))
        return false_if_it_ran(probe);
    double error = error_of(probe->node);
    bool is_low = error > 1;
    bool starts_here = fmax(counts.actual, counts.expected) >= SOME_ROWS &&
                       (is_low ? error >= gross : error <= 1 / gross && !may_stop_early(probe));
    FOR_EACH_CHILD (child, probe->plan, probe->node->position) {
        double below = error_of(probe->plan->nodes[child]);
        starts_here &= !(is_low ? below >= fmax(inherited, error / gross)
                                : below <= fmin(1 / inherited, error * gross));
    }
    return CONCLUDE(probe, result_of(starts_here), "the estimate was %s, and %s came",
                    ROWS(round(counts.expected)), FIGURE(round(counts.actual)));
}

static plangate_result spill(const struct probe *probe)
{
    const double min_kb = 1024;
    const plangate_operator *op = probe->op;
    if (!(op->traits & PLANGATE_SPILLS))
        return false_if_it_ran(probe);
    plangate_text column;
    if (probe->remedy && op->role == PLANGATE_ROLE_SUBPLAN &&
        has_not_in(probe->plan, parent_of(probe->plan, probe->node), &column))
        probe->remedy->advice = USE_NOT_EXISTS;
    if (op->spilled_kb > 0)
        return CONCLUDE(probe, result_of(op->spilled_kb >= min_kb), "it wrote %s KB to disk",
                        FIGURE(op->spilled_kb));
    double rows = op->kind == PLANGATE_KIND_MATERIALIZE ? rows_held_by(probe->plan, probe->node)
                  : isnan(op->actual_rows)              ? op->total_rows.value
                                                        : op->actual_rows;
    return CONCLUDE(probe, figure_reaches(rows, SOME_ROWS), "its %s do not fit in memory",
                    ROWS(rows));
}

static plangate_result rows_removed(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    plangate_result result = counted(probe, op->removed_rows, fmax(MANY_ROWS, 9 * op->actual_rows));
    result = CONCLUDE(probe, result, "its filter removed %s, and kept %s", ROWS(op->removed_rows),
                      FIGURE(round(op->actual_rows)));
    const struct node *scan = first_input(probe->plan, probe->node);
    if (scan && scan->filter)
        return explain_search(
            &(struct probe){probe->plan, scan, &scan->op, probe->finding, probe->remedy}, result);
    if (op->join_method != PLANGATE_JOIN_NESTED)
        return explain_search(probe, result);
    if (probe->remedy)
        probe->remedy->advice = "join on an equality of columns, and index them on the inner side";
    if (probe->finding && result == PLANGATE_RESULT_TRUE)
        name_columns(probe, "; it compares ", op->condition);
    return result;
}

static plangate_result lossy_bitmap(const struct probe *probe)
{
    return CONCLUDE(probe, counted(probe, probe->op->lossy_blocks, 100),
                    "every row in %s blocks had to be checked again",
                    FIGURE(probe->op->lossy_blocks));
}

static plangate_result heap_fetches(const struct probe *probe)
{
    const plangate_operator *op = probe->op;
    return CONCLUDE(probe, counted(probe, op->heap_fetches, fmax(1000, op->actual_rows / 10)),
                    "it went to the table %s times for %s", FIGURE(op->heap_fetches),
                    ROWS(round(op->actual_rows)));
}

static plangate_result workers_not_launched(const struct probe *probe)
{
    return CONCLUDE(probe, counted(probe, probe->op->missing_workers, 1),
                    "%s of its planned workers did not start", FIGURE(probe->op->missing_workers));
}

// clang-format off
const struct check run_checks[] = {
    {{"misestimate", PLANGATE_WARNING, "An estimate is off by a factor of 100 or more",
      "update the statistics, and add some on columns that are used together"},
     ANY_KIND, misestimate},
    {{"spill", PLANGATE_WARNING, "A sort or hash spills to disk",
      "give it fewer or narrower rows, or more memory"},
     ANY_KIND, spill},
    {{"rows-removed", PLANGATE_WARNING, "A filter removed most rows",
      "index the columns that it searches by"},
     ANY_KIND, rows_removed},
    {{"lossy-bitmap", PLANGATE_NOTE, "A bitmap ran out of memory",
      "give it more working memory, or a more selective index"},
     KIND_BIT(SCAN), lossy_bitmap},
    {{"heap-fetches", PLANGATE_NOTE, "An index-only scan visited the table",
      "vacuum the table, so that its visibility map is current"},
     KIND_BIT(SCAN), heap_fetches},
    {{"workers-not-launched", PLANGATE_WARNING, "Planned workers did not start",
      "raise the server's limit on parallel workers, or run fewer parallel queries at once"},
     KIND_BIT(EXCHANGE), workers_not_launched},
    {{0}, 0, NULL},
};
// clang-format on
