#include "compare/shape.h"

#include "base/keyed.h"

#include <plangate/compare.h>

/* "orders_2" is the second use of "orders". */
static plangate_text without_counter(plangate_text alias)
{
    plangate_text stem = alias;
    while (stem.size && is_digit(stem.data[stem.size - 1]))
        stem.size--;
    return stem.size < alias.size && text_take_end(&stem, "_") ? stem : alias;
}

/* What follows `stem` in `name`, as "_pkey" does in orders_pkey; nothing unless it starts so. */
static plangate_text suffix_after(plangate_text name, plangate_text stem)
{
    return stem.size && text_equal(text_head(name, stem.size), stem) ? text_after(name, stem.size)
                                                                     : NO_TEXT;
}

/* What the partitions of one table have in common: "orders" in orders_2027_01 and orders_p3, and in
 * orders_eu too where the alias shows that it is one. */
static plangate_text family_of(plangate_text table, plangate_text alias, bool is_one_of_many)
{
    plangate_text suffix = suffix_after(table, alias);
    if (suffix.size && !is_letter(suffix.data[0]))
        return alias;
    size_t letters = 0;
    while (letters < table.size && !is_digit(table.data[letters]))
        letters++;
    plangate_text head = text_head(table, letters);
    const char *joint = letters < table.size || is_one_of_many ? text_last(head, "_") : NULL;
    return joint ? text_between(head.data, joint) : head;
}

/* Where each partition has a scan of its own, it stands in a union, or under its parent's alias. */
static void name_objects(struct sketch *sketch, const plangate_plan *plan, const struct node *node,
                         bool in_union, size_t name_bytes)
{
    const plangate_operator *op = &node->op;
    plangate_text table = text_bare_name(op->table);
    plangate_text index = text_bare_name(op->index);
    plangate_text alias = without_counter(op->alias);
    if (text_equal(alias, table) || text_equal(op->alias, table))
        alias = NO_TEXT;
    sketch->alias = key_with_text(0, alias);
    bool may_be_partition =
        plan->dialect->names_partitions && table.size && (in_union || alias.size);
    if (!may_be_partition) {
        sketch->table = key_with_text(0, text_head(table, name_bytes));
        sketch->index = key_with_text(0, text_head(index, name_bytes));
        return;
    }
    sketch->table = key_with_text(
        sketch->alias,
        family_of(table, alias, in_union && alias.size && alias.size < op->alias.size));
    plangate_text suffix = suffix_after(index, table);
    if (suffix.size)
        sketch->index = key_with_text(sketch->table, suffix);
    else
        sketch->index = in_union ? key_with_letters(0, index) : key_with_text(0, index);
}

/* A bitmap's index scans name no table, so they take their cue from the scan that they feed. */
static void name_feeder(struct sketch *sketch, const struct node *node, const struct node *fetch,
                        const struct sketch *fetch_sketch)
{
    plangate_text index = text_bare_name(node->op.index);
    plangate_text suffix = suffix_after(index, text_bare_name(fetch->op.table));
    if (text_equal(index, text_bare_name(fetch->op.index)))
        sketch->index = fetch_sketch->index;
    else if (suffix.size)
        sketch->index = key_with_text(fetch_sketch->table, suffix);
    sketch->table = 0;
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

static void sketch_operators(struct shape *shape, size_t name_bytes, struct keyed *scratch)
{
    const plangate_plan *plan = shape->plan;
    for (uint32_t i = 0; i < shape->count; i++) {
        const struct node *node = plan->nodes[i];
        /* Handed down the tree: whether it is in a union, and the nearest scan above. */
        struct keyed above = i ? scratch[node->op.parent] : (struct keyed){0};
        struct sketch *sketch = &shape->sketches[i];
        *sketch = (struct sketch){.work = work_of(node)};
        name_objects(sketch, plan, node, above.key, name_bytes);
        if (node->op.traits & PLANGATE_FEEDS_FETCH)
            name_feeder(sketch, node, plan->nodes[above.position],
                        &shape->sketches[above.position]);
        scratch[i] = (struct keyed){node->op.kind == PLANGATE_KIND_UNION ||
                                        (above.key && node->op.kind != PLANGATE_KIND_JOIN),
                                    node->op.kind == PLANGATE_KIND_SCAN ? i : above.position};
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
        if (op->kind == PLANGATE_KIND_UNION && plan->dialect->names_partitions)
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
