/* In how many processes a node runs: the workers below a Gather, or the senders of a Motion. */
#include "engines/postgresql/reader.h"

static bool is_gather(const struct node *node)
{
    return text_is_nocase(node->base_name, "gather") ||
           text_is_nocase(node->base_name, "gather merge");
}

static bool is_motion(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_EXCHANGE && !is_gather(node);
}

/* Below a Gather, a node that returns one worker's part prints the total divided by the workers and
 * by what is left of the leader's time. Any other node runs whole in each process. */
static void set_workers(const struct postgresql_reader *reader, struct node_facts *facts,
                        const struct node *gather)
{
    const double leader_time_per_worker = 0.3;
    double workers = facts_of(gather)->is_single_copy ? 0 : gather->op.senders;
    double leader = reader->leader_idles ? 0 : fmax(0, 1 - leader_time_per_worker * workers);
    facts->divisor = workers > 0 ? workers + leader : 1;
    facts->processes = workers > 0 ? workers + !reader->leader_idles : 1;
}

static void derive_copies(const struct postgresql_reader *reader, struct node *node,
                          const struct node *parent)
{
    struct node_facts *facts = facts_of(node);
    facts->divisor = parent ? facts_of(parent)->divisor : 1;
    facts->processes = parent ? facts_of(parent)->processes : 1;
    if (parent && is_gather(parent))
        set_workers(reader, facts, parent);
    else if (parent && is_motion(parent))
        facts->divisor = facts->processes = fmax(1, parent->op.senders);
    bool is_one_process =
        parent && facts_of(parent)->is_parallel && !facts->is_partial &&
        (parent->op.kind == PLANGATE_KIND_UNION || (parent->op.traits & PLANGATE_FETCHES));
    if (is_one_process || (node->slice && !is_motion(node)))
        facts->divisor = facts->processes = 1;
    /* What is asked for row by row follows the asker's share of the rows. */
    bool follows =
        parent &&
        (node->op.role == PLANGATE_ROLE_SUBPLAN ||
         (node->op.role == PLANGATE_ROLE_INNER && parent->op.join_method == PLANGATE_JOIN_NESTED));
    if (follows)
        facts->processes = parent->copies;
    node->copies = facts->is_partial ? facts->divisor : facts->processes;
    node->shared_by = facts->is_parallel || reader->has_motions ? facts->divisor : 1;
}

/* A Motion prints the rows at each receiver. Some HAWQ plans print a gather's for each sender. */
static void derive_motion_copies(const plangate_plan *plan, struct node *motion)
{
    const struct node *input = first_input(plan, motion);
    bool is_per_sender = motion->op.receivers == 1 && input && motion->op.rows > 1 &&
                         motion->op.rows == input->op.rows;
    motion->copies = fmax(1, is_per_sender ? motion->op.senders : motion->op.receivers);
    motion->is_kept = true;
}

void postgresql_derive_copies(struct postgresql_reader *reader)
{
    plangate_plan *plan = reader->builder->plan;
    for (uint32_t i = plan->summary.operator_count; i-- > 0;) {
        const struct node *node = plan->nodes[i];
        const struct node *input = first_input(plan, node);
        reader->has_motions |= is_motion(node);
        facts_of(node)->is_partial = facts_of(node)->is_parallel ||
                                     (input && facts_of(input)->is_partial && !is_gather(node));
    }
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        derive_copies(reader, node, i ? plan->nodes[node->op.parent] : NULL);
        if (is_motion(node))
            derive_motion_copies(plan, node);
        node->op.missing_workers = node->op.senders - facts_of(node)->workers_launched;
    }
}
