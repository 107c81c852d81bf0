/* Fragments and their instances, how often operators run, and what scans read. */
#include "engines/impala/reader.h"
#include "engines/inputs.h"

/* An exchange is the top of the fragment that sends to it, whose heading stands below it. */
static bool derive_instances(struct builder *builder, struct node *node)
{
    struct impala_facts *facts = impala_facts_of(node);
    struct node *parent = facts->parent;
    const struct fragment_heading *heading = &facts->heading;
    bool is_sent = parent && parent->op.kind == PLANGATE_KIND_EXCHANGE;
    uint32_t above = parent ? impala_facts_of(parent)->instances : 0;
    bool is_build = facts->is_sink && node->opens;
    if (heading->name.size && heading->instances)
        facts->instances = heading->instances;
    else if (!is_sent && !is_build && !facts->instances)
        facts->instances = above;
    if (is_sent)
        parent->op.senders = facts->instances;
    if (node->op.kind == PLANGATE_KIND_EXCHANGE)
        node->op.receivers = facts->instances;
    /* The instances of a write, and those of a join's build side, keep their rows. */
    if (is_build || (!parent && heading->name.size && !heading->is_unpartitioned)) {
        node->opens = PLANGATE_FRAGMENT_PARALLEL;
        node->sends_nothing = true;
        node->op.senders = facts->instances;
    }
    return !heading->name.size ||
           build_token(builder, node,
                       (plangate_token){TEXT("fragment"), heading->name, PLANGATE_TOKEN_TEXT});
}

/* Both sides of every join run once. Only the branch of a SUBPLAN runs for each row. */
static void derive_requests(const plangate_plan *plan, struct node *node)
{
    struct impala_facts *facts = impala_facts_of(node);
    const struct node *parent = facts->parent;
    bool is_repeated = node->op.role == PLANGATE_ROLE_SUBPLAN;
    facts->is_in_subplan = is_repeated || (parent && impala_facts_of(parent)->is_in_subplan);
    node->op.requests = parent ? parent->op.requests : 1;
    node->request_quality = parent ? parent->request_quality : PLANGATE_EXACT;
    if (parent && is_repeated) {
        double rows = plan->nodes[parent->position + 1]->op.rows;
        node->op.requests = fmin(1e150, node->op.requests * (isnan(rows) ? 1 : rows));
        node->request_quality = worse_quality(
            node->request_quality, isnan(rows) ? PLANGATE_AT_LEAST : PLANGATE_APPROXIMATE);
    }
    /* There, a cross join pairs a row with its own nested values. */
    if (facts->is_in_subplan && (node->op.traits & PLANGATE_PRODUCT))
        node->op.traits ^= PLANGATE_PRODUCT | PLANGATE_HAS_CONDITION;
}

/* A cardinality comes after the predicates and the limit. Stored statistics come before them. */
static plangate_estimate rows_read(const struct node *scan)
{
    const struct impala_facts *facts = impala_facts_of(scan);
    double passed = isnan(facts->unfiltered_rows) ? scan->op.rows : facts->unfiltered_rows;
    double stored = facts->partition_rows;
    /* An Iceberg table counts as one partition, however many of its files are skipped. */
    if (isnan(stored) && !facts->is_pruned)
        stored = round(facts->table_rows * fmin(1, facts->selected_kb / facts->table_kb));
    if (scan->op.access != PLANGATE_ACCESS_FULL)
        return estimate_of(passed, PLANGATE_APPROXIMATE);
    if (!isnan(stored) && (isnan(facts->limit) || facts->has_predicates))
        return estimate_of(fmax(stored, passed), PLANGATE_APPROXIMATE);
    return estimate_of(passed, facts->has_predicates ? PLANGATE_AT_LEAST : PLANGATE_APPROXIMATE);
}

static void derive_figures(const plangate_plan *plan, struct node *node)
{
    plangate_operator *op = &node->op;
    const struct impala_facts *facts = impala_facts_of(node);
    if (!facts->prints_rows && facts->children &&
        (facts->is_sink || op->kind == PLANGATE_KIND_EXCHANGE))
        op->rows = input_rows(plan, node, facts->limit);
    if (!facts->prints_rows && !facts->children && facts->constant_rows > 0)
        op->rows = facts->constant_rows;
    if (op->kind == PLANGATE_KIND_VALUES && !facts->prints_rows)
        op->rows = text_is_nocase(op->name, "emptyset") ? 0 : 1;
    node->needs_memory = op->kind == PLANGATE_KIND_SCAN;
    /* Level 0 prints no predicates, and no figures either. */
    node->described = facts->prints_rows;
    op->traits |= facts->is_pruned ? PLANGATE_FILTERED : 0;
    if (op->kind == PLANGATE_KIND_SCAN)
        node->reads = rows_read(node);
    else if (is_write(op->kind))
        node->reads = estimate_of(op->rows, PLANGATE_APPROXIMATE);
}

bool impala_interpret(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    uint32_t count = plan->summary.operator_count;
    /* Without any details, a last union may be one of constants, or may have lost its inputs. */
    const struct node *last = builder->nodes.items[builder->nodes.count - 1];
    plan->is_incomplete |= last->op.kind == PLANGATE_KIND_UNION && !builder->token_count;
    for (uint32_t i = count; i-- > 0;)
        derive_figures(plan, plan->nodes[i]);
    for (uint32_t i = 0; i < count; i++) {
        derive_requests(plan, plan->nodes[i]);
        if (!derive_instances(builder, plan->nodes[i]))
            return false;
    }
    return true;
}
