/* Each estimate is the sum, or the largest, of what single operators give to it. */
#include "passes/passes.h"

/* The compiler's own cap on a cardinality. */
#define MAX_ROWS 1e32

/* The part of an operator that may be a join, or may not. */
#define NONE_SHOWN ((plangate_estimate){0, PLANGATE_AT_LEAST})

/* From this many on, a scan is repeated. */
#define MANY_REQUESTS 10

enum combination {
    SUM,
    LARGEST,
};

/* The operators that can give to an estimate. */
enum contributors {
    ROOT, /* Its part is the estimate. */
    ALL,
    READERS, /* Scans, writes, and whatever may hide one. */
    JOINS,   /* And whatever may be one. */
    TOPS,    /* Of fragments. */
    RAN,     /* Those with actual rows, and the root, which shows whether there are any. */
    CONTRIBUTOR_COUNT,
};

// clang-format off
static const struct operand {
    plangate_operand_info info;
    enum combination combination;
    enum contributors contributors;
} operands[PLANGATE_OPERAND_COUNT] = {
    [PLANGATE_EST_CARDINALITY] =
        {{"EST_CARDINALITY", "rows", "rows that the statement returns or changes", false, true}, SUM, ROOT},
    [PLANGATE_EST_TOTAL_TIME] =
        {{"EST_TOTAL_TIME", "minutes", "estimated run time", false, true}, SUM, ROOT},
    [PLANGATE_EST_CPU_TIME] =
        {{"EST_CPU_TIME", "seconds", "estimated processor time", false, false}, SUM, ROOT},
    [PLANGATE_EST_TOTAL_MEMORY] =
        {{"EST_TOTAL_MEMORY", "KB", "working memory per CPU", false, true}, SUM, ALL},
    [PLANGATE_EST_ACCESSED_ROWS] =
        {{"EST_ACCESSED_ROWS", "rows", "rows that scans and writes access", false, true}, SUM, READERS},
    [PLANGATE_EST_USED_ROWS] =
        {{"EST_USED_ROWS", "rows", "rows that scans and inserts access", false, true}, SUM, READERS},
    [PLANGATE_NUM_JOINS] =
        {{"NUM_JOINS", "count", "joins in the plan", false, true}, SUM, JOINS},
    [PLANGATE_SCAN_SIZE] =
        {{"SCAN_SIZE", "rows", "rows that the largest full scan accesses", false, true}, LARGEST, READERS},
    [PLANGATE_UPDATE_STATS_WARNING] =
        {{"UPDATE_STATS_WARNING", "flag", "the compiler lacked statistics", true, true}, LARGEST, ROOT},
    [PLANGATE_CROSS_PRODUCT] =
        {{"CROSS_PRODUCT", "flag", "a join has no condition", true, true}, LARGEST, JOINS},
    [PLANGATE_EST_COST] =
        {{"EST_COST", "cost", "total cost, in the engine's own unit", false, false}, SUM, ROOT},
    [PLANGATE_EST_SCAN_OUTPUT_ROWS] =
        {{"EST_SCAN_OUTPUT_ROWS", "rows", "rows that the scans pass up", false, false}, SUM, READERS},
    [PLANGATE_EST_PEAK_ROWS] =
        {{"EST_PEAK_ROWS", "rows", "the most rows out of one operator", false, false}, LARGEST, ALL},
    [PLANGATE_EST_EXCHANGED_ROWS] =
        {{"EST_EXCHANGED_ROWS", "rows", "rows that cross between processes", false, false}, SUM, TOPS},
    [PLANGATE_EST_CROSS_PRODUCT_ROWS] =
        {{"EST_CROSS_PRODUCT_ROWS", "rows", "rows out of the largest cross product", false, false}, LARGEST, JOINS},
    [PLANGATE_NUM_OPERATORS] =
        {{"NUM_OPERATORS", "count", "operators in the plan", false, false}, SUM, ALL},
    [PLANGATE_NUM_FRAGMENTS] =
        {{"NUM_FRAGMENTS", "count", "fragments in the plan", false, false}, SUM, TOPS},
    [PLANGATE_NUM_ESPS] =
        {{"NUM_ESPS", "count", "instances of all parallel fragments", false, false}, SUM, TOPS},
    [PLANGATE_MAX_DOP] =
        {{"MAX_DOP", "count", "instances of the widest parallel fragment", false, false}, LARGEST, TOPS},
    [PLANGATE_EST_RESCANNED_ROWS] =
        {{"EST_RESCANNED_ROWS", "rows", "rows read by the worst repeated full scan of a large table", false, false}, LARGEST, READERS},
    [PLANGATE_ACTUAL_TIME] =
        {{"ACTUAL_TIME", "ms", "measured run time, triggers included", false, false}, SUM, ROOT},
    [PLANGATE_ACTUAL_ROWS_READ] =
        {{"ACTUAL_ROWS_READ", "rows", "rows that the scans really read", false, false}, SUM, RAN},
    [PLANGATE_ACTUAL_PAGES] =
        {{"ACTUAL_PAGES", "pages", "pages that the run touched", false, false}, SUM, ROOT},
    [PLANGATE_EXECUTIONS] =
        {{"EXECUTIONS", "count", "how often the statement stands in its dump or log", false, false}, SUM, ROOT},
};
// clang-format on

const plangate_operand_info *plangate_operand_describe(plangate_operand operand)
{
    return operand < PLANGATE_OPERAND_COUNT ? &operands[operand].info : NULL;
}

static plangate_estimate exactly(double value)
{
    return estimate_of(value, PLANGATE_EXACT);
}

/* The fragment that the operator is the top of, or NULL. */
static const plangate_fragment *fragment_under(const plangate_plan *plan, const struct node *node)
{
    const plangate_fragment *fragment = &plan->fragments[node->op.fragment];
    return fragment->top == node->position ? fragment : NULL;
}

static bool is_parallel(const plangate_fragment *fragment)
{
    return fragment && (fragment->type == PLANGATE_FRAGMENT_ESP ||
                        fragment->type == PLANGATE_FRAGMENT_PARALLEL);
}

/* Whether the operator's rows leave for another process. WMS does not count the disk process. */
static bool crosses(const struct node *node, const plangate_fragment *fragment)
{
    return !node->sends_nothing &&
           (is_parallel(fragment) || node->opens >= PLANGATE_FRAGMENT_PARALLEL);
}

static plangate_estimate exchanged_rows(const plangate_plan *plan, const struct node *node)
{
    const plangate_operator *op = &node->op;
    plangate_estimate rows = op->total_rows;
    if ((op->traits & PLANGATE_BROADCAST) && node->copies == 1)
        rows.value *= op->receivers ? op->receivers : 1;
    if (plan->hides_broadcasts)
        rows.quality = worse_quality(rows.quality, PLANGATE_APPROXIMATE);
    if ((op->traits & PLANGATE_BROADCAST) && !op->receivers)
        rows.quality = worse_quality(rows.quality, plan->engine->unsized_broadcast);
    return rows;
}

static double joins_in(const plangate_plan *plan, const struct node *join)
{
    if (join->op.join_method != PLANGATE_JOIN_STAR)
        return 1;
    double inputs = join->op.ref_count;
    FOR_EACH_CHILD (child, plan, join->position)
        inputs++;
    return inputs - 1;
}

/* Joining to a single row multiplies nothing. */
static bool multiplies(const plangate_plan *plan, const struct node *join)
{
    FOR_EACH_CHILD (child, plan, join->position)
        if (plan->nodes[child]->op.rows <= 1)
            return false;
    return true;
}

/* Where a filter hides what a full scan reads, its cost tells roughly. */
static plangate_estimate rescanned_rows(const plangate_plan *plan, const struct node *scan)
{
    const double large_table = 10000;
    const plangate_operator *op = &scan->op;
    double rows = op->accessed.value;
    if (op->accessed.quality >= PLANGATE_AT_LEAST && plan->engine->prices)
        rows = fmax(rows,
                    op->own_cost / plan->engine->prices->scanned_row * op->requests * scan->share);
    else if (op->accessed.quality >= PLANGATE_AT_LEAST)
        rows = fmax(rows, scan->likely_reads * op->requests * scan->share);
    return estimate_of(rows >= large_table * op->requests ? rows : 0, PLANGATE_APPROXIMATE);
}

static plangate_estimate rows_read(const struct node *scan)
{
    const plangate_operator *op = &scan->op;
    bool may_hide_rows =
        (op->traits & PLANGATE_FILTERED) && !scan->filter && isnan(op->removed_rows);
    return estimate_of(op->actual_rows + (op->removed_rows > 0 ? op->removed_rows : 0),
                       may_hide_rows ? PLANGATE_APPROXIMATE : PLANGATE_EXACT);
}

ALWAYS_INLINE plangate_estimate whole_plan_part(const plangate_plan *plan, plangate_operand operand)
{
    const plangate_operator *root = &plan->nodes[0]->op;
    if (operand == PLANGATE_EXECUTIONS) /* Only a workload knows how many more there are. */
        return estimate_of((double)plan->summary.executions, PLANGATE_AT_LEAST);
    if (plan->lacks_root)
        return UNKNOWN_ESTIMATE;
    switch (operand) {
    case PLANGATE_EST_CARDINALITY:
        if (is_write(root->kind) && root->rows == 0) /* It returns nothing, and changes these. */
            return root->accessed;
        return estimate_of(root->rows > MAX_ROWS ? MAX_ROWS : root->rows, plan->row_quality);
    case PLANGATE_EST_TOTAL_TIME:
        return estimate_of(plan->seconds.value / 60, plan->seconds.quality);
    case PLANGATE_EST_CPU_TIME:
        return plan->cpu_seconds;
    case PLANGATE_UPDATE_STATS_WARNING:
        return plan->missing_statistics;
    case PLANGATE_ACTUAL_TIME:
        return isnan(plan->elapsed_ms) ? estimate_of(root->actual_ms, PLANGATE_APPROXIMATE)
                                       : exactly(plan->elapsed_ms);
    case PLANGATE_ACTUAL_PAGES:
        return exactly(root->actual_pages);
    default:
        return estimate_of(root->cost, plan->cost_quality);
    }
}

ALWAYS_INLINE bool is_among(enum contributors contributors, const plangate_plan *plan,
                            const struct node *node)
{
    const plangate_operator *op = &node->op;
    switch (contributors) {
    case ROOT:
        return node->position == 0;
    case READERS:
        return op->kind == PLANGATE_KIND_SCAN || is_write(op->kind) ||
               (op->traits & PLANGATE_HIDES_WORK);
    case JOINS:
        return op->kind == PLANGATE_KIND_JOIN || may_be_join(plan, node);
    case TOPS:
        return node->opens || fragment_under(plan, node);
    case RAN:
        return node->position == 0 || !isnan(op->actual_rows);
    default:
        return true;
    }
}

static bool gives(plangate_estimate *part, plangate_estimate value, bool condition)
{
    *part = value;
    return condition;
}

/* For an operator among the operand's contributors. In a loop that is unrolled, the switch
 * disappears. */
ALWAYS_INLINE bool part_of(const plangate_plan *plan, const struct node *node,
                           plangate_operand operand, plangate_estimate *part)
{
    const plangate_operator *op = &node->op;
    const plangate_fragment *fragment = fragment_under(plan, node);
    bool is_scan = op->kind == PLANGATE_KIND_SCAN && !(op->traits & PLANGATE_FEEDS_FETCH);
    bool is_join = op->kind == PLANGATE_KIND_JOIN;
    bool hides_work = op->traits & PLANGATE_HIDES_WORK;
    switch (operand) {
    case PLANGATE_EST_ACCESSED_ROWS:
        return gives(part, op->accessed, is_scan || hides_work || is_write(op->kind));
    case PLANGATE_EST_USED_ROWS:
        return gives(part, op->accessed, is_scan || hides_work || op->kind == PLANGATE_KIND_INSERT);
    case PLANGATE_SCAN_SIZE:
        if (op->access == PLANGATE_ACCESS_FULL)
            return gives(part, op->accessed, is_scan);
        return gives(part, UNKNOWN_ESTIMATE,
                     op->access == PLANGATE_ACCESS_UNKNOWN && (is_scan || hides_work));
    case PLANGATE_EST_SCAN_OUTPUT_ROWS:
        return gives(part, after_filter(node)->op.total_rows, is_scan);
    case PLANGATE_EST_RESCANNED_ROWS:
        return op->requests >= MANY_REQUESTS && op->access == PLANGATE_ACCESS_FULL && is_scan &&
               gives(part, rescanned_rows(plan, node), true);
    case PLANGATE_ACTUAL_ROWS_READ:
        if (isnan(op->actual_rows))
            return gives(part, UNKNOWN_ESTIMATE, true);
        return is_scan && gives(part, rows_read(node), true);
    case PLANGATE_NUM_JOINS:
        return gives(part, is_join ? exactly(joins_in(plan, node)) : NONE_SHOWN, true);
    case PLANGATE_CROSS_PRODUCT:
        return gives(part,
                     is_join
                         ? estimate_of((op->traits & PLANGATE_PRODUCT) != 0, PLANGATE_APPROXIMATE)
                         : NONE_SHOWN,
                     true);
    case PLANGATE_EST_CROSS_PRODUCT_ROWS:
        if ((op->traits & PLANGATE_PRODUCT) && multiplies(plan, node))
            return gives(part, op->total_rows, true);
        return gives(part,
                     is_join
                         ? estimate_of(0, worse_quality(plan->row_quality, PLANGATE_APPROXIMATE))
                         : NONE_SHOWN,
                     true);
    case PLANGATE_EST_PEAK_ROWS:
        return gives(part, op->total_rows, true);
    case PLANGATE_EST_EXCHANGED_ROWS:
        return crosses(node, fragment) && gives(part, exchanged_rows(plan, node), true);
    case PLANGATE_EST_TOTAL_MEMORY:
        if (plan->adds_up_memory)
            return gives(part, estimate_of(op->memory_kb, PLANGATE_APPROXIMATE),
                         !isnan(op->memory_kb) || node->needs_memory);
        return gives(part, plan->memory_kb, node->position == 0);
    case PLANGATE_NUM_OPERATORS:
        return gives(part, exactly(1), true);
    case PLANGATE_NUM_FRAGMENTS:
        /* Where the root itself opens a fragment, the master has no operator. */
        return gives(part, exactly(node->position == 0 && op->fragment ? 2 : 1), fragment);
    case PLANGATE_NUM_ESPS:
    case PLANGATE_MAX_DOP:
        return is_parallel(fragment) &&
               gives(part, fragment->instances ? exactly(fragment->instances) : UNKNOWN_ESTIMATE,
                     true);
    default:
        return gives(part, whole_plan_part(plan, operand), true);
    }
}

struct tally {
    double value;
    plangate_quality worst; /* Of the parts. */
    bool has_known_part;
};

ALWAYS_INLINE void add_parts(struct tally *tallies, enum contributors contributors,
                             const plangate_plan *plan, const struct node *node)
{
#pragma GCC unroll 32
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        struct tally *tally = &tallies[operand];
        plangate_estimate part;
        if (operands[operand].contributors != contributors || !part_of(plan, node, operand, &part))
            continue;
        tally->worst = worse_quality(tally->worst, part.quality);
        if (part.quality == PLANGATE_UNKNOWN)
            continue;
        tally->has_known_part = true;
        if (operands[operand].combination == SUM)
            tally->value += part.value;
        else
            tally->value = part.value > tally->value ? part.value : tally->value;
    }
}

/* An unknown part makes the others a lower bound. */
ALWAYS_INLINE plangate_estimate settle(struct tally tally)
{
    if (tally.worst != PLANGATE_UNKNOWN)
        return (plangate_estimate){tally.value, tally.worst};
    return tally.has_known_part ? (plangate_estimate){tally.value, PLANGATE_AT_LEAST}
                                : UNKNOWN_ESTIMATE;
}

/* The root's own figures hold whatever is missing below it. Repeated scans are only ever sought
 * among the operators that are there. */
static void allow_for_missing_parts(plangate_plan *plan)
{
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        plangate_estimate *estimate = &plan->estimates[operand];
        bool is_printed_time = operand == PLANGATE_ACTUAL_TIME && !isnan(plan->elapsed_ms);
        if (operand != PLANGATE_EST_CARDINALITY && operand != PLANGATE_EST_COST &&
            !is_printed_time && operand != PLANGATE_ACTUAL_PAGES &&
            operand != PLANGATE_EST_RESCANNED_ROWS)
            estimate->quality = worse_quality(estimate->quality, PLANGATE_AT_LEAST);
    }
}

static bool has_memory_figures(const plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        if (!isnan(plan->nodes[i]->op.memory_kb))
            return true;
    return false;
}

void derive_estimates(plangate_plan *plan)
{
    struct tally tallies[PLANGATE_OPERAND_COUNT];
#pragma GCC unroll 32
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        tallies[operand] = (struct tally){0, PLANGATE_EXACT, false};
    plan->adds_up_memory |= isnan(plan->memory_kb.value) && has_memory_figures(plan);
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
#pragma GCC unroll 8
        for (enum contributors contributors = ALL; contributors < CONTRIBUTOR_COUNT; contributors++)
            if (is_among(contributors, plan, plan->nodes[i]))
                add_parts(tallies, contributors, plan, plan->nodes[i]);
    }
#pragma GCC unroll 32
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++)
        plan->estimates[operand] = operands[operand].contributors == ROOT
                                       ? whole_plan_part(plan, operand)
                                       : settle(tallies[operand]);
    if (plan->is_incomplete)
        allow_for_missing_parts(plan);
    plangate_estimate *instances = &plan->estimates[PLANGATE_NUM_ESPS];
    if (plan->max_instances && instances->value > plan->max_instances)
        instances->value = plan->max_instances;
}

bool plangate_plan_source(const plangate_plan *plan, plangate_operand operand, uint32_t position,
                          plangate_estimate *part)
{
    if (position >= plan->summary.operator_count || operand >= PLANGATE_OPERAND_COUNT ||
        !is_among(operands[operand].contributors, plan, plan->nodes[position]) ||
        !part_of(plan, plan->nodes[position], operand, part))
        return false;
    /* Of the rivals for "largest", only the winners count, and those that might have won. */
    return operands[operand].combination == SUM || part->quality == PLANGATE_UNKNOWN ||
           (part->value > 0 && part->value >= plan->estimates[operand].value);
}
