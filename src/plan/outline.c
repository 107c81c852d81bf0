/* Puts operators that each came after their parent in preorder, with inputs before subplans. */
#include "plan/builder.h"

struct subtree {
    uint32_t size;
    uint32_t input_size; /* Of the subtrees of its inputs. */
    uint32_t next[2];    /* The positions for its next input and its next subplan. */
};

static void measure(struct node *const *nodes, struct subtree *subtrees, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        subtrees[i] = (struct subtree){.size = 1};
    for (uint32_t i = count - 1; i > 0; i--) {
        struct subtree *parent = &subtrees[nodes[i]->op.parent];
        parent->size += subtrees[i].size;
        parent->input_size += is_subplan(nodes[i]) ? 0 : subtrees[i].size;
    }
}

bool build_outline(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    struct node *const *nodes = builder->nodes.items;
    uint32_t count = plan->summary.operator_count = builder->nodes.count;
    struct subtree *subtrees = BUILD_ARRAY(builder, struct subtree, count);
    plan->nodes = BUILD_ARRAY(builder, struct node *, count);
    if (!subtrees || !plan->nodes)
        return false;
    measure(nodes, subtrees, count);
    for (uint32_t i = 0; i < count; i++) {
        struct node *node = nodes[i];
        uint32_t position = 0;
        if (i) {
            uint32_t *next = &subtrees[node->op.parent].next[is_subplan(node)];
            position = *next;
            *next += subtrees[i].size;
            node->op.parent = nodes[node->op.parent]->position;
        }
        subtrees[i].next[0] = position + 1;
        subtrees[i].next[1] = position + 1 + subtrees[i].input_size;
        node->position = position;
        node->op.id = position + 1;
        node->op.end = position + subtrees[i].size;
        plan->nodes[position] = node;
    }
    return true;
}
