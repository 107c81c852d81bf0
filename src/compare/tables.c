#include "compare/tables.h"

#include "base/keyed.h"

#include <plangate/compare.h>

struct table table_at(const plangate_plan *plan, uint32_t position, size_t name_bytes)
{
    const plangate_operator *op = &plan->nodes[position]->op;
    if (!op->table.size)
        return (struct table){0};
    plangate_text parent = parent_table_of(plan, op);
    bool is_partition = parent.size;
    plangate_text name = is_partition ? parent : text_bare_name(op->table);
    /* The seed keeps orders_2019 apart from a plain table called orders. */
    return (struct table){key_with_text(is_partition, text_head(name, name_bytes)), is_partition};
}

plangate_text object_name(const plangate_plan *plan, const plangate_operator *op)
{
    plangate_text parent = parent_table_of(plan, op);
    return parent.size ? parent : text_bare_name(op->table.size ? op->table : op->index);
}

static size_t shortest_cut(const plangate_plan *plan, size_t bytes)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        size_t size = text_bare_name(op->index.size ? op->index : op->table).size;
        if ((op->traits & PLANGATE_NAME_CUT) && size && size < bytes)
            bytes = size;
    }
    return bytes;
}

size_t comparable_bytes(const plangate_plan *before, const plangate_plan *after)
{
    return strcmp(before->summary.layout, after->summary.layout) == 0
               ? SIZE_MAX
               : shortest_cut(after, shortest_cut(before, SIZE_MAX));
}

/* Returns how many there are, or 0 if an index's name hides one, which may then be any. */
static size_t list_tables(const plangate_plan *plan, size_t name_bytes, struct keyed *tables)
{
    size_t count = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if (op->table.size)
            tables[count++] = (struct keyed){table_at(plan, i, name_bytes).key, i};
        else if (op->index.size && !(op->traits & PLANGATE_FEEDS_FETCH))
            return 0;
    }
    return count;
}

static bool note_overlap(void *overlap, size_t before, size_t after)
{
    (void)before;
    (void)after;
    return *(bool *)overlap = true;
}

plangate_status plangate_plan_overlap(const plangate_plan *before, const plangate_plan *after,
                                      bool *overlap)
{
    struct arena arena = {0};
    struct keyed *had = ARENA_ARRAY(&arena, struct keyed, before->summary.operator_count);
    struct keyed *has = ARENA_ARRAY(&arena, struct keyed, after->summary.operator_count);
    *overlap = false;
    if (had && has) {
        size_t name_bytes = comparable_bytes(before, after);
        size_t had_count = list_tables(before, name_bytes, had);
        size_t has_count = list_tables(after, name_bytes, has);
        *overlap = !had_count || !has_count;
        keyed_pair(had, had_count, has, has_count, note_overlap, overlap);
    }
    arena_free(&arena);
    return had && has ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}
