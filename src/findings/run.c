/* Checks on what happened when the statement ran. For a plan that did not, they are unknown. */
#include "findings/evidence.h"
#include "findings/search.h"

/* What it means that the text shows no sign of something. */
static plangate_result false_if_it_ran(const struct target *target)
{
    return isnan(target->plan->nodes[0]->op.actual_rows) ? PLANGATE_RESULT_UNKNOWN
                                                         : PLANGATE_RESULT_FALSE;
}

/* Engines print a counter only where it is above zero. */
static plangate_result counted(const struct target *target, double count, double least)
{
    return isnan(count) ? false_if_it_ran(target) : result_of(count >= least);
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
static bool may_stop_early(const struct target *target)
{
    const struct node *parent = parent_of(target->plan, target->node);
    return target->node->share < 1 || target->op->role >= PLANGATE_ROLE_SUBPLAN ||
           (target->op->actual_rows == 0 && target->op->kind == PLANGATE_KIND_OTHER) ||
           (parent && (parent->op.join_method == PLANGATE_JOIN_MERGE ||
                       parent->op.join_type >= PLANGATE_JOIN_SEMI));
}

static plangate_result misestimate(const struct target *target)
{
    const double gross = 100;
    const double inherited = 10;
    struct counts counts = counts_of(target->node);
    if (target->plan->row_quality == PLANGATE_UNKNOWN)
        return PLANGATE_RESULT_UNKNOWN;
    if (isnan(counts.actual) || !(counts.expected > 0) || is_write(target->op->kind))
        return false_if_it_ran(target);
    double error = error_of(target->node);
    bool is_low = error > 1;
    bool starts_here = fmax(counts.actual, counts.expected) >= SOME_ROWS &&
                       (is_low ? error >= gross : error <= 1 / gross && !may_stop_early(target));
    FOR_EACH_CHILD (child, target->plan, target->node->position) {
        double below = error_of(target->plan->nodes[child]);
        starts_here &= !(is_low ? below >= fmax(inherited, error / gross)
                                : below <= fmin(1 / inherited, error * gross));
    }
    return CONCLUDE(target, result_of(starts_here), "the estimate was %s, and %s came",
                    ROWS(round(counts.expected)), FIGURE(round(counts.actual)));
}

static plangate_result spill(const struct target *target)
{
    const double min_kb = 1024;
    const plangate_operator *op = target->op;
    if (!(op->traits & PLANGATE_SPILLS))
        return false_if_it_ran(target);
    plangate_text column;
    if (target->remedy && op->role == PLANGATE_ROLE_SUBPLAN &&
        has_not_in(target->plan, parent_of(target->plan, target->node), &column) ==
            PLANGATE_RESULT_TRUE)
        target->remedy->advice = USE_NOT_EXISTS;
    if (op->spilled_kb > 0)
        return CONCLUDE(target, result_of(op->spilled_kb >= min_kb), "it wrote %s KB to disk",
                        FIGURE(op->spilled_kb));
    double rows = op->kind == PLANGATE_KIND_MATERIALIZE ? rows_held_by(target->plan, target->node)
                  : isnan(op->actual_rows)              ? op->total_rows.value
                                                        : op->actual_rows;
    return CONCLUDE(target, figure_reaches(rows, SOME_ROWS), "its %s do not fit in memory",
                    ROWS(rows));
}

static plangate_result rows_removed(const struct target *target)
{
    const plangate_operator *op = target->op;
    plangate_result result =
        counted(target, op->removed_rows, fmax(MANY_ROWS, 9 * op->actual_rows));
    result = CONCLUDE(target, result, "its filter removed %s, and kept %s", ROWS(op->removed_rows),
                      FIGURE(round(op->actual_rows)));
    const struct node *scan = first_input(target->plan, target->node);
    if (scan && scan->filter)
        return explain_search(
            &(struct target){target->plan, scan, &scan->op, target->finding, target->remedy},
            result);
    if (op->join_method != PLANGATE_JOIN_NESTED)
        return explain_search(target, result);
    if (target->remedy)
        target->remedy->advice = "join on an equality of columns, and index them on the inner side";
    if (target->finding && result == PLANGATE_RESULT_TRUE)
        name_columns(target, "; it compares ", op->condition);
    return result;
}

static plangate_result lossy_bitmap(const struct target *target)
{
    return CONCLUDE(target, counted(target, target->op->lossy_blocks, 100),
                    "every row in %s blocks had to be checked again",
                    FIGURE(target->op->lossy_blocks));
}

static plangate_result heap_fetches(const struct target *target)
{
    const plangate_operator *op = target->op;
    return CONCLUDE(target, counted(target, op->heap_fetches, fmax(1000, op->actual_rows / 10)),
                    "it went to the table %s times for %s", FIGURE(op->heap_fetches),
                    ROWS(round(op->actual_rows)));
}

static plangate_result workers_not_launched(const struct target *target)
{
    return CONCLUDE(target, counted(target, target->op->missing_workers, 1),
                    "%s of its planned workers did not start", FIGURE(target->op->missing_workers));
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
