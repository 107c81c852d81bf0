/* The nodes that extensions add: Custom Scans, and the jobs that Citus sends to its workers. */
#include "engines/postgresql/reader.h"

// clang-format off
static const struct operator_row rows[] = {
    {NAME("asyncappend"),             KIND(OTHER), .inputs = 1},
    {NAME("chunkappend"),             KIND(UNION)},
    {NAME("chunkdispatch"),           KIND(OTHER), .inputs = 1},
    {NAME("citus adaptive"),          KIND(OTHER), TRAIT(BLOCKING), .inputs = 1},
    {NAME("citus insert ... select"), KIND(INSERT), TRAIT(BLOCKING), .inputs = 1},
    {NAME("citus real-time"),         KIND(OTHER), TRAIT(BLOCKING), .inputs = 1},
    {NAME("citus router"),            KIND(OTHER), TRAIT(BLOCKING), .inputs = 1},
    {NAME("citus task-tracker"),      KIND(OTHER), TRAIT(BLOCKING), .inputs = 1},
    {NAME("columnarscan"),            SCAN(FULL)},
    {NAME("constraintawareappend"),   KIND(UNION)},
    {NAME("decompresschunk"),         SCAN(FULL), .inputs = 1},
    {NAME("gapfill"),                 KIND(OTHER), .inputs = 1},
    {NAME("hypertableinsert"),        KIND(OTHER), .inputs = 1},
    {NAME("hypertablemodify"),        KIND(OTHER), .inputs = 1},
    {NAME("modifyhypertable"),        KIND(OTHER), .inputs = 1},
    {NAME("skipscan"),                KIND(LIMIT), .inputs = 1},
    {NAME("vectoragg"),               KIND(AGGREGATE), .traits = PLANGATE_BLOCKING | PLANGATE_PARTIAL, .inputs = 1},
};
// clang-format on

const struct name_table postgresql_providers = NAME_TABLE(rows);

static bool is_task(const struct node *node)
{
    return text_is_nocase(node->base_name, "task");
}

static bool is_citus_scan(const struct node *node)
{
    return text_starts_nocase(facts_of(node)->provider, "Citus");
}

bool postgresql_prints_no_figures(const struct node *node)
{
    return is_task(node) || text_is_nocase(node->base_name, "distributed subplan") ||
           text_is_nocase(node->base_name, "mapmergejob");
}

/* Citus mostly shows one task, which then stands for all. Without one, the work is hidden. */
static void read_tasks(const plangate_plan *plan, struct node *scan)
{
    const plangate_token *token = plangate_operator_token(&scan->op, "Task Count");
    double count = token ? plangate_token_number(token) : NAN;
    double shown = 0;
    FOR_EACH_CHILD (child, plan, scan->position)
        shown += is_task(plan->nodes[child]);
    if (shown > 0 ? !(count >= shown && count < 1e6) : count > 0) {
        scan->op.traits |= PLANGATE_HIDES_WORK;
        return;
    }
    FOR_EACH_CHILD (child, plan, scan->position)
        if (is_task(plan->nodes[child]))
            plan->nodes[child]->op.senders = (uint32_t)round(count / shown);
}

/* The scan below reads batches of compressed rows, which this one counts when it unpacks them. */
static void read_batches(const plangate_plan *plan, struct node *scan)
{
    for (uint32_t i = scan->position + 1; i < scan->op.end && i <= scan->position + 2; i++) {
        plangate_operator *op = &plan->nodes[i]->op;
        if (op->kind != PLANGATE_KIND_SCAN)
            continue;
        scan->op.access = op->access;
        op->traits |= PLANGATE_FEEDS_FETCH;
        break;
    }
}

void postgresql_read_provider(const plangate_plan *plan, struct node *node)
{
    const struct node_facts *facts = facts_of(node);
    const struct operator_row *row = name_table_find(&postgresql_providers, facts->provider);
    plangate_operator *op = &node->op;
    if (!row || facts->inputs < row->inputs) {
        /* Whether it reads rows of its own, beside those of its inputs, is not known. */
        op->kind = facts->inputs ? PLANGATE_KIND_OTHER : op->kind;
        op->traits |= PLANGATE_HIDES_WORK;
        return;
    }
    op->kind = row->kind;
    op->access = row->access;
    op->traits |= row->traits;
    if (op->kind == PLANGATE_KIND_SCAN)
        read_batches(plan, node);
    else if (is_citus_scan(node))
        read_tasks(plan, node);
}

void postgresql_borrow_figures(const plangate_plan *plan, struct node *node)
{
    const struct node *input = first_input(plan, node);
    if (!input || !isnan(node->op.rows))
        return;
    node->op.rows = input->op.rows;
    node->op.cost = input->op.cost;
    facts_of(node)->startup_cost = facts_of(input)->startup_cost;
}

/* The coordinator plans without its workers' figures: its scan of their results costs nothing, and
 * has a fixed number of rows. */
static void add_tasks(plangate_plan *plan, struct node *scan)
{
    double task_rows = 0;
    FOR_EACH_CHILD (position, plan, scan->position) {
        struct node *child = plan->nodes[position];
        if (is_task(child)) {
            child->op.cost *= fmax(1, child->op.senders);
            task_rows += child->op.rows * fmax(1, child->op.senders);
        }
        if (postgresql_prints_no_figures(child) && child->op.cost > 0)
            facts_of(scan)->task_cost += child->op.cost - facts_of(child)->task_cost;
    }
    scan->op.rows = task_rows > 0 ? task_rows : scan->op.rows;
    plan->cost_quality = worse_quality(plan->cost_quality, PLANGATE_APPROXIMATE);
    if (!(scan->op.traits & PLANGATE_HIDES_WORK))
        return;
    plan->cost_quality = worse_quality(plan->cost_quality, PLANGATE_AT_LEAST);
    plan->remedy = "Citus shows no task of this plan, as where it repartitions a table";
}

void postgresql_add_task_costs(plangate_plan *plan)
{
    for (uint32_t i = plan->summary.operator_count; i-- > 0;) {
        struct node *node = plan->nodes[i];
        if (is_citus_scan(node))
            add_tasks(plan, node);
        else if (postgresql_prints_no_figures(node) && first_input(plan, node))
            node->op.rows = first_input(plan, node)->op.rows;
        node->op.cost += facts_of(node)->task_cost;
        if (i)
            facts_of(plan->nodes[node->op.parent])->task_cost += facts_of(node)->task_cost;
    }
}
