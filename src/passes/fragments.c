#include "passes/passes.h"

#include <stdlib.h>

#define CONTRADICTION "\nthe fragment tokens contradict each other: dump the plan again"

enum {
    MASTER_ID = 0
};

static uint32_t instances_of(const plangate_plan *plan, const plangate_fragment *fragment)
{
    const plangate_operator *top = &plan->nodes[fragment->top]->op;
    if (top->senders || top->parent == PLANGATE_NONE)
        return top->senders;
    /* An exchange that opens no fragment fans requests out over the partitions below it. */
    const struct node *above = plan->nodes[top->parent];
    if (above->op.kind == PLANGATE_KIND_EXCHANGE && !above->opens)
        return above->op.senders;
    return fragment->type == PLANGATE_FRAGMENT_DAM ? plan->fragments[fragment->parent].instances
                                                   : 0;
}

/* The root starts out in the master, which is empty if the root opens a fragment of its own. */
static uint32_t fragment_above(const plangate_plan *plan, const struct node *node)
{
    uint32_t fragment = node->position ? plan->nodes[node->op.parent]->op.fragment : 0;
    return node->feeds_remote && fragment ? plan->fragments[fragment].parent : fragment;
}

static void open_fragment(plangate_plan *plan, struct node *top, uint32_t id,
                          plangate_fragment_type type)
{
    top->op.fragment = plan->summary.fragment_count++;
    plangate_fragment *fragment = &plan->fragments[top->op.fragment];
    *fragment = (plangate_fragment){
        .id = id, .parent = PLANGATE_NONE, .top = top->position, .type = type, .instances = 1};
    if (top->op.fragment == 0)
        return;
    fragment->parent = fragment_above(plan, top);
    fragment->instances = instances_of(plan, fragment);
    if (top->remote) {
        fragment->server = top->remote->server;
        fragment->server_type = top->remote->server_type;
        fragment->statement = top->remote->statement;
    }
}

struct subtree {
    uint32_t fragments; /* That need an id. */
    uint32_t first_id;
};

/* The engine takes ids on the way down, and enters the child with the smaller number first. A
 * subtree's ids are thus consecutive, and the count of its fragments says where the next starts. */
static void share_out_ids(const plangate_plan *plan, struct subtree *subtrees, uint32_t parent,
                          uint32_t id)
{
    uint32_t end = plan->nodes[parent]->op.end;
    uint32_t first = parent + 1;
    uint32_t second = first < end ? plan->nodes[first]->op.end : end;
    bool swaps = second < end && plan->nodes[second]->op.end == end &&
                 plan->nodes[second]->op.id < plan->nodes[first]->op.id;
    FOR_EACH_CHILD (child, plan, parent) {
        struct subtree *next = &subtrees[swaps ? first + second - child : child];
        next->first_id = id;
        id += next->fragments;
    }
}

/* Greenplum numbers its slices itself, and one of them can stand at several places. */
static void enter_slice(plangate_plan *plan, struct node *node, uint32_t *positions)
{
    if (positions[node->slice]) {
        node->op.fragment = positions[node->slice];
    } else {
        open_fragment(plan, node, node->slice, node->opens);
        positions[node->slice] = node->op.fragment;
    }
}

static bool infer_fragments(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    uint32_t count = plan->summary.operator_count;
    struct subtree *subtrees = BUILD_ARRAY(builder, struct subtree, count);
    if (!subtrees)
        return false;
    memset(subtrees, 0, count * sizeof *subtrees);
    uint32_t last_slice = 0;
    for (uint32_t i = count; i-- > 0;) {
        struct node *node = plan->nodes[i];
        node->slice = node->slice <= PLANGATE_MAX_OPERATORS ? node->slice : 0;
        last_slice = node->slice > last_slice ? node->slice : last_slice;
        subtrees[i].fragments += node->opens && !node->slice;
        if (i)
            subtrees[node->op.parent].fragments += subtrees[i].fragments;
    }
    uint32_t *slices = BUILD_ARRAY(builder, uint32_t, last_slice + 1);
    if (!slices)
        return false;
    memset(slices, 0, (last_slice + 1) * sizeof *slices);
    subtrees[0].first_id = plan->engine->first_fragment_id + last_slice;
    for (uint32_t i = 0; i < count; i++) {
        struct node *node = plan->nodes[i];
        uint32_t id = subtrees[i].first_id;
        if (node->slice)
            enter_slice(plan, node, slices);
        else if (node->opens)
            open_fragment(plan, node, id++, node->opens);
        else
            node->op.fragment = fragment_above(plan, node);
        if (subtrees[i].fragments)
            share_out_ids(plan, subtrees, i, id);
    }
    return true;
}

static bool is_at_or_below(const plangate_plan *plan, uint32_t fragment, uint32_t id)
{
    for (; fragment != PLANGATE_NONE; fragment = plan->fragments[fragment].parent)
        if (plan->fragments[fragment].id == id)
            return true;
    return false;
}

static bool claims_descendant(const plangate_plan *plan, const struct node *node)
{
    const plangate_operator *top = &plan->nodes[plan->fragments[node->op.fragment].top]->op;
    for (uint32_t i = node->position; i < top->end; i++)
        if (plan->nodes[i]->claim.id == node->claim.parent)
            return true;
    return false;
}

static bool fail_on_parent(struct builder *builder, const struct node *node, uint32_t parent_id)
{
    const struct fragment_claim *claim = &node->claim;
    if (claim->parent != PLANGATE_NONE && claims_descendant(builder->plan, node))
        return build_fail_at(builder, node,
                             "fragments form a cycle: %u names %u, which is not above it, as its "
                             "parent" CONTRADICTION,
                             claim->id, claim->parent);
    if (claim->parent == PLANGATE_NONE)
        return build_fail_at(
            builder, node, "fragment %u names no parent, but lies below fragment %u" CONTRADICTION,
            claim->id, parent_id);
    return build_fail_at(builder, node, "fragment %u has two parents, %u and %u" CONTRADICTION,
                         claim->id, parent_id, claim->parent);
}

static bool is_reserved(const plangate_plan *plan, uint32_t id)
{
    return id != MASTER_ID && id < plan->engine->first_fragment_id;
}

static bool check_claim(struct builder *builder, const struct node *node)
{
    const plangate_plan *plan = builder->plan;
    const struct fragment_claim *claim = &node->claim;
    const plangate_fragment *fragment = &plan->fragments[node->op.fragment];
    uint32_t parent_id = node->op.fragment ? plan->fragments[fragment->parent].id : PLANGATE_NONE;
    uint32_t reserved = is_reserved(plan, claim->id) ? claim->id : claim->parent;
    if (is_reserved(plan, reserved))
        return build_fail_at(builder, node, "fragment id %u is reserved" CONTRADICTION, reserved);
    if ((claim->id == MASTER_ID) != (node->op.fragment == 0))
        return build_fail_at(builder, node,
                             claim->id
                                 ? "the root is in fragment %u, not in the master" CONTRADICTION
                                 : "fragments form a cycle: the master (%u) lies below "
                                   "another fragment" CONTRADICTION,
                             claim->id);
    if (claim->has_parent && claim->parent != parent_id)
        return fail_on_parent(builder, node, parent_id);
    if (claim->has_type && claim->type != fragment->type)
        return build_fail_at(builder, node, "fragment %u is both %s and %s" CONTRADICTION,
                             claim->id, plangate_fragment_type_name(fragment->type),
                             plangate_fragment_type_name(claim->type));
    return true;
}

static int by_id_then_top(const void *left, const void *right)
{
    const plangate_fragment *a = left;
    const plangate_fragment *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return a->top < b->top ? -1 : 1;
}

static bool check_ids_are_distinct(struct builder *builder)
{
    const plangate_plan *plan = builder->plan;
    uint32_t count = plan->summary.fragment_count;
    plangate_fragment *sorted = BUILD_ARRAY(builder, plangate_fragment, count);
    if (!sorted)
        return false;
    memcpy(sorted, plan->fragments, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, by_id_then_top);
    for (uint32_t i = 1; i < count; i++) {
        const plangate_fragment *again = &sorted[i];
        if (again->id != sorted[i - 1].id)
            continue;
        return build_fail_at(builder, plan->nodes[again->top],
                             is_at_or_below(plan, again->parent, again->id)
                                 ? "fragments form a cycle: %u lies below itself" CONTRADICTION
                                 : "fragment %u has two parents: it stands at two places in the "
                                   "tree" CONTRADICTION,
                             again->id);
    }
    return true;
}

static plangate_fragment_type claimed_type(const struct node *node)
{
    if (node->position == 0)
        return PLANGATE_FRAGMENT_MASTER;
    if (node->claim.has_type && node->claim.type != PLANGATE_FRAGMENT_MASTER)
        return node->claim.type;
    return node->opens ? node->opens : PLANGATE_FRAGMENT_ESP;
}

static bool follow_claims(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        const struct node *parent = i ? plan->nodes[node->op.parent] : NULL;
        if (parent && parent->claim.id == node->claim.id)
            node->op.fragment = parent->op.fragment;
        else
            open_fragment(plan, node, node->claim.id, claimed_type(node));
        if (!check_claim(builder, node))
            return false;
    }
    return plan->summary.fragment_count < 3 || check_ids_are_distinct(builder);
}

bool derive_fragments(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    uint32_t count = plan->summary.operator_count;
    plan->fragments = BUILD_ARRAY(builder, plangate_fragment, count + 1);
    if (!plan->fragments)
        return false;
    uint32_t claiming = 0;
    while (claiming < count && plan->nodes[claiming]->claim.id != PLANGATE_NONE)
        claiming++;
    if (claiming == count)
        return follow_claims(builder);
    open_fragment(plan, plan->nodes[0], MASTER_ID, PLANGATE_FRAGMENT_MASTER);
    for (uint32_t i = 0; i < count; i++)
        if (plan->nodes[i]->opens || plan->nodes[i]->slice)
            return infer_fragments(builder);
    return true;
}
