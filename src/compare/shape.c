#include "compare/shape.h"

#include "base/keyed.h"
#include "compare/tables.h"

#include <plangate/compare.h>

/* `owner` is the operator that names the index's table: itself, or the fetch that it feeds. Each
 * partition has indexes of its own, which are mostly named after it. */
static uint64_t index_key(const plangate_operator *op, const plangate_operator *owner,
                          struct table table, size_t name_bytes)
{
    plangate_text index = text_bare_name(op->index);
    if (!index.size)
        return 0;
    if (!table.is_partition)
        return key_with_text(0, text_head(index, name_bytes));
    plangate_text suffix = suffix_after(index, text_bare_name(owner->table));
    return suffix.size ? key_with_text(table.key, suffix) : key_with_letters(table.key, index);
}

/* Layouts spell and cut names differently, so a name counts only where the facts say too little. */
static uint64_t work_of(const struct node *node)
{
    const plangate_operator *op = &node->op;
    uint64_t work = key_with(op->kind, op->traits & (PLANGATE_VIA_INDEX | PLANGATE_FEEDS_FETCH));
    if (op->kind == PLANGATE_KIND_JOIN)
        return key_with(key_with(work, op->join_method), op->join_type);
    if (op->kind == PLANGATE_KIND_EXCHANGE)
        return key_with(work, node->opens);
    const size_t shortest_cut = 12;
    return op->kind == PLANGATE_KIND_SCAN || op->kind == PLANGATE_KIND_ROOT
               ? work
               : key_with_text(work, text_head(op->name, shortest_cut));
}

static void sketch_operators(struct shape *shape, size_t name_bytes, struct keyed *nearest_scans)
{
    const plangate_plan *plan = shape->plan;
    for (uint32_t i = 0; i < shape->count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        uint32_t scan_above = i ? (uint32_t)nearest_scans[op->parent].position : 0;
        nearest_scans[i].position = op->kind == PLANGATE_KIND_SCAN ? i : scan_above;
        bool feeds = op->traits & PLANGATE_FEEDS_FETCH;
        uint32_t owner = feeds ? scan_above : i;
        struct table table = table_at(plan, owner, name_bytes);
        struct sketch *sketch = &shape->sketches[i];
        *sketch =
            (struct sketch){.table = feeds ? 0 : table.key,
                            .index = index_key(op, &plan->nodes[owner]->op, table, name_bytes),
                            .alias = op->alias.size ? key_with_text(0, alias_of(op)) : 0,
                            .work = work_of(plan->nodes[i]),
                            .is_partition = table.is_partition};
        /* Only the alias tells which use of a partitioned table a scan belongs to. */
        if (plan->engine->parent_table && sketch->table && sketch->alias)
            sketch->table = key_with(sketch->table, sketch->alias);
    }
}

/* The inputs count as a set. If they are all alike, the union counts as one of them. */
static void fold_partitions(struct shape *shape, uint32_t position, struct keyed *inputs)
{
    struct sketch *sketch = &shape->sketches[position];
    size_t count = 0;
    FOR_EACH_CHILD (child, shape->plan, position)
        inputs[count++] = (struct keyed){shape->sketches[child].subtree, child};
    keyed_sort(inputs, count);
    for (size_t i = 0; i < count; i++)
        if (i && inputs[i].key == inputs[i - 1].key)
            shape->sketches[inputs[i].position].is_folded = true;
        else
            sketch->subtree = key_with(sketch->subtree, inputs[i].key);
    if (count && inputs[0].key == inputs[count - 1].key) {
        sketch->subtree = inputs[0].key;
        sketch->work = 0;
    }
}

bool shape_take(struct shape *shape, const plangate_plan *plan, size_t name_bytes,
                struct arena *arena)
{
    uint32_t count = plan->summary.operator_count;
    *shape = (struct shape){plan, count, ARENA_ARRAY(arena, struct sketch, count)};
    struct keyed *scratch = ARENA_ARRAY(arena, struct keyed, count);
    if (!shape->sketches || !scratch)
        return false;
    sketch_operators(shape, name_bytes, scratch);
    for (uint32_t i = count; i--;) {
        const plangate_operator *op = &plan->nodes[i]->op;
        struct sketch *sketch = &shape->sketches[i];
        sketch->subtree = key_with(
            key_with(key_with(sketch->work, op->access), op->traits & shape_traits(plan, i)),
            sketch->index ? sketch->index : sketch->table);
        if (op->kind == PLANGATE_KIND_UNION && plan->engine->parent_table)
            fold_partitions(shape, i, scratch);
        else
            FOR_EACH_CHILD (child, plan, i)
                sketch->subtree = key_with(sketch->subtree, shape->sketches[child].subtree);
    }
    for (uint32_t i = 1; i < count; i++)
        shape->sketches[i].is_folded |= shape->sketches[plan->nodes[i]->op.parent].is_folded;
    for (uint32_t i = 0; i < count; i++)
        shape->sketches[i].is_folded |= !shape->sketches[i].work;
    return true;
}

plangate_status plangate_plan_shape(const plangate_plan *plan, uint64_t *shape)
{
    struct arena arena = {0};
    struct shape whole;
    bool is_taken = shape_take(&whole, plan, SIZE_MAX, &arena);
    *shape = is_taken ? whole.sketches[0].subtree : 0;
    arena_free(&arena);
    return is_taken ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}
