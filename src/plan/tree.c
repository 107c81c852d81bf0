/* Turns operators that name their children into one tree in preorder. */
#include "plan/builder.h"

/* Open addressing in the arena: uthash would cost a malloc for every plan. */
struct id_index {
    struct node **slots;
    unsigned bits;
};

static struct node **slot_of(const struct id_index *index, uint32_t id)
{
    uint32_t mask = (1U << index->bits) - 1;
    /* Ids mostly count from 1, and then have a slot each. An odd step reaches every slot. */
    uint32_t slot = id & mask;
    while (index->slots[slot] && index->slots[slot]->op.id != id)
        slot = (slot + ((id * 0x9E3779B1U) >> (32 - index->bits) | 1)) & mask;
    return &index->slots[slot];
}

static bool index_ids(struct builder *builder, struct id_index *index)
{
    index->bits = 3;
    while ((1U << index->bits) < 2 * builder->nodes.count)
        index->bits++;
    index->slots = BUILD_ARRAY(builder, struct node *, (size_t)1 << index->bits);
    if (!index->slots)
        return false;
    memset(index->slots, 0, sizeof(struct node *) << index->bits);
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        struct node *node = builder->nodes.items[i];
        struct node **slot = slot_of(index, node->op.id);
        if (*slot)
            return build_fail_at(builder, node,
                                 "operator number %u is used twice, first at line %llu\n"
                                 "if this is more than one plan, give each its own heading, or "
                                 "select STATEMENT_NAME too",
                                 node->op.id, (unsigned long long)(*slot)->op.line);
        *slot = node;
    }
    return true;
}

static bool mark_children(struct builder *builder, const struct id_index *index)
{
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        const struct node *node = builder->nodes.items[i];
        for (struct edge *edge = node->first_edge; edge; edge = edge->next) {
            struct node *child = *slot_of(index, edge->child);
            if (!child)
                return build_fail_at(builder, node,
                                     "incomplete plan: child %u of operator %u (%.*s) is "
                                     "missing" DUMP_AGAIN,
                                     edge->child, node->op.id, TEXT_ARGS(node->op.name));
            child->has_parent = true;
            edge->node = child;
        }
    }
    return true;
}

static bool fail_on_cycle(struct builder *builder, const struct node *node)
{
    return build_fail_at(builder, node,
                         "the child numbers form a cycle at operator %u (%.*s)" DUMP_AGAIN,
                         node->op.id, TEXT_ARGS(node->op.name));
}

static bool fail_on_second_parent(struct builder *builder, const struct node *parent,
                                  const struct node *child)
{
    if (!child->op.end)
        return fail_on_cycle(builder, parent); /* The child is still being visited. */
    return build_fail_at(builder, parent, "operator %u is a child of both %u and %u" DUMP_AGAIN,
                         child->op.id, builder->plan->nodes[child->op.parent]->op.id,
                         parent->op.id);
}

bool build_ref(struct builder *builder, struct node *node, uint32_t position)
{
    if (node->op.ref_count == node->ref_capacity &&
        !arena_grow_list(builder->arena, &node->op.refs, &node->ref_capacity, sizeof position))
        return build_no_memory(builder);
    ((uint32_t *)node->op.refs)[node->op.ref_count++] = position;
    return true;
}

/* Each node's `first_edge` serves as its cursor, so the walk needs no stack. */
static bool walk(struct builder *builder, struct node *root)
{
    plangate_plan *plan = builder->plan;
    uint32_t count = 0;
    root->position = count;
    plan->nodes[count++] = root;
    for (struct node *node = root; node;) {
        const struct edge *edge = node->first_edge;
        if (!edge) {
            node->op.end = count;
            node = node == root ? NULL : plan->nodes[node->op.parent];
            continue;
        }
        node->first_edge = edge->next;
        struct node *child = edge->node;
        if (child->position != PLANGATE_NONE) {
            if (!builder->piece->layout->shares_subplans)
                return fail_on_second_parent(builder, node, child);
            if (!build_ref(builder, node, child->position))
                return false;
            continue;
        }
        child->op.parent = node->position;
        child->op.role = edge->role;
        child->position = count;
        plan->nodes[count++] = child;
        node = child;
    }
    plan->summary.operator_count = count;
    for (uint32_t i = 0; i < count && builder->piece->layout->lacks_ids; i++)
        plan->nodes[i]->op.id = i + 1;
    return true;
}

static struct node *find_root(struct builder *builder)
{
    struct node *root = NULL;
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        struct node *node = builder->nodes.items[i];
        if (!node->has_parent && (!root || node->op.kind == PLANGATE_KIND_ROOT))
            root = node;
    }
    if (!root)
        fail_on_cycle(builder, builder->nodes.items[0]);
    return root;
}

static bool check_all_reached(struct builder *builder)
{
    if (builder->plan->summary.operator_count == builder->nodes.count)
        return true;
    const struct node *lost = NULL;
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        const struct node *node = builder->nodes.items[i];
        if (node->position == PLANGATE_NONE && (!lost || (lost->has_parent && !node->has_parent)))
            lost = node;
    }
    if (lost && lost->has_parent)
        return fail_on_cycle(builder, lost);
    return !lost || build_fail_at(builder, lost,
                                  "incomplete plan: operator %u (%.*s) has no parent" DUMP_AGAIN,
                                  lost->op.id, TEXT_ARGS(lost->op.name));
}

bool build_tree(struct builder *builder)
{
    if (!builder->nodes.count)
        return build_fail(builder, (struct place){0},
                          "incomplete plan: a heading without operators" DUMP_AGAIN);
    struct id_index index;
    if (!index_ids(builder, &index) || !mark_children(builder, &index))
        return false;
    struct node *root = find_root(builder);
    builder->plan->nodes = BUILD_ARRAY(builder, struct node *, builder->nodes.count);
    return root && builder->plan->nodes && walk(builder, root) && check_all_reached(builder);
}
