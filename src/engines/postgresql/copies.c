/* In how many processes a node runs: the workers below a Gather, or the senders of a Motion. */
#include "engines/postgresql/planner_costs.h"
#include "engines/postgresql/reader.h"
#include "passes/runs.h"

static bool is_gather(const struct node *node)
{
    return text_is_nocase(node->base_name, "gather") ||
           text_is_nocase(node->base_name, "gather merge");
}

static bool is_motion(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_EXCHANGE && text_ends_nocase(node->base_name, "motion");
}

static double divisor_for(const struct postgresql_reader *reader, double workers)
{
    const double leader_time_per_worker = 0.3;
    double leader = reader->leader_idles ? 0 : fmax(0, 1 - leader_time_per_worker * workers);
    return workers > 0 ? workers + leader : 1;
}

/* Below a Gather, a node that returns one worker's part prints the total divided by the workers and
 * by what is left of the leader's time. Any other node runs whole in each process. */
static void set_workers(const struct postgresql_reader *reader, struct node_facts *facts,
                        const struct node *gather)
{
    double workers = facts_of(gather)->is_single_copy ? 0 : gather->op.senders;
    facts->divisor = divisor_for(reader, workers);
    facts->processes = workers > 0 ? workers + !reader->leader_idles : 1;
}

/* A table gets one worker at 8 MB, and one more each time its size triples. Its cost tells
 * the size. */
static double likely_divisor(const struct postgresql_reader *reader, const struct node *branch)
{
    double pages = branch->op.cost - branch->op.rows * ROW_COST;
    return divisor_for(reader, 1 + fmax(0, floor(log(pages / 1024) / log(3))));
}

/* Each branch of a Parallel Append was planned for workers of its own, which are not printed. The
 * Append's rows give their total, and so correct the guesses. */
static void divide_branches(const struct postgresql_reader *reader, const struct node *append)
{
    const plangate_plan *plan = reader->builder->plan;
    double most = facts_of(append)->divisor;
    double total = append->op.rows * most;
    double guessed = 0;
    FOR_EACH_CHILD (child, plan, append->position) {
        const struct node *branch = plan->nodes[child];
        struct node_facts *facts = facts_of(branch);
        if (is_subplan(branch))
            continue;
        facts->divisor = fmin(most, likely_divisor(reader, branch));
        guessed += facts->is_partial ? branch->op.rows * facts->divisor : 0;
        total -= facts->is_partial ? 0 : branch->op.rows;
    }
    bool is_whole = !plangate_operator_token(&append->op, "Subplans Removed");
    double correction = is_whole && total > 0 && guessed > 0 ? total / guessed : 1;
    FOR_EACH_CHILD (child, plan, append->position) {
        struct node_facts *facts = facts_of(plan->nodes[child]);
        facts->divisor = fmax(1, fmin(most, facts->divisor * correction));
    }
}

static bool is_parallel_append(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_UNION && facts_of(node)->is_parallel;
}

static void derive_copies(const struct postgresql_reader *reader, struct node *node,
                          const struct node *parent)
{
    struct node_facts *facts = facts_of(node);
    if (!parent || !is_parallel_append(parent) || is_subplan(node))
        facts->divisor = parent ? facts_of(parent)->divisor : 1;
    facts->processes = parent ? facts_of(parent)->processes : 1;
    if (parent && is_gather(parent) && !is_subplan(node))
        set_workers(reader, facts, parent);
    else if (parent && parent->op.kind == PLANGATE_KIND_EXCHANGE && !is_gather(parent))
        facts->divisor = facts->processes = fmax(1, parent->op.senders);
    bool is_one_process =
        parent && facts_of(parent)->is_parallel && !facts->is_partial &&
        (parent->op.kind == PLANGATE_KIND_UNION || (parent->op.traits & PLANGATE_FETCHES));
    if (is_one_process || (node->slice && !is_motion(node)))
        facts->divisor = facts->processes = 1;
    /* What is asked for row by row follows the asker's share of the rows. */
    if (parent && (node->op.role == PLANGATE_ROLE_SUBPLAN || is_probed(node, parent)))
        facts->processes = parent->copies;
    node->copies = facts->is_partial ? facts->divisor : facts->processes;
    node->shared_by = facts->is_parallel || reader->has_motions ? facts->divisor : 1;
}

/* A Motion prints the rows at each receiver. But where a gather or a broadcast repeats its input's
 * figure, as ORCA has it, that is the part of one sender. */
static void derive_motion_copies(const plangate_plan *plan, struct node *motion)
{
    const struct node *input = first_input(plan, motion);
    bool gets_all = motion->op.receivers == 1 || (motion->op.traits & PLANGATE_BROADCAST);
    bool is_per_sender =
        gets_all && input && motion->op.rows > 1 && motion->op.rows == input->op.rows;
    motion->copies =
        fmax(1, motion->op.receivers) * (is_per_sender ? fmax(1, motion->op.senders) : 1);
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
        else if (is_parallel_append(node))
            divide_branches(reader, node);
        else if (text_is_nocase(node->base_name, "task"))
            node->copies = fmax(1, node->op.senders);
        plan->has_partial_actuals |= node->op.kind == PLANGATE_KIND_EXCHANGE && !is_gather(node);
        node->op.missing_workers = node->op.senders - facts_of(node)->workers_launched;
    }
}
