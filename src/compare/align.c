#include "compare/align.h"

#include "base/keyed.h"
#include "compare/tables.h"

static bool may_be_equal(uint64_t a, uint64_t b)
{
    return !a || !b || a == b;
}

bool are_alike(const struct alignment *alignment, uint32_t before, uint32_t after)
{
    const struct sketch *was = &alignment->before.shape.sketches[before];
    const struct sketch *now = &alignment->after.shape.sketches[after];
    uint32_t traits = side_operator(&alignment->before, before)->traits ^
                      side_operator(&alignment->after, after)->traits;
    traits &= shape_traits(alignment->before.shape.plan, before) &
              shape_traits(alignment->after.shape.plan, after);
    return was->work == now->work && !traits && may_be_equal(was->table, now->table) &&
           may_be_equal(was->index, now->index) &&
           may_be_equal(side_operator(&alignment->before, before)->access,
                        side_operator(&alignment->after, after)->access);
}

static bool have_same_shape(const struct alignment *alignment)
{
    const struct side *before = &alignment->before;
    const struct side *after = &alignment->after;
    if (before->shape.sketches[0].subtree == after->shape.sketches[0].subtree)
        return true;
    bool is_same = before->shape.count == after->shape.count;
    for (uint32_t i = 0; i < before->shape.count && is_same; i++)
        is_same = side_operator(before, i)->end == side_operator(after, i)->end &&
                  are_alike(alignment, i, i);
    return is_same;
}

/* What two operators must share to be paired in a round, from the most to the least. */
enum round {
    BY_PATH_AND_ALIAS,
    BY_ALIAS,
    BY_PATH,
    BY_TABLE,
    BY_INDEX,
    BY_ORDER, /* For an index scan that does not name its table. */
    BY_WORK,
    BY_KIND,
};

/* 0 if the operator sits this round out. */
static uint64_t key_in(const struct side *side, uint32_t position, enum round round)
{
    const struct sketch *sketch = &side->shape.sketches[position];
    const plangate_operator *op = side_operator(side, position);
    if (sketch->is_folded || side->partners[position] != PLANGATE_NONE ||
        reads_table(op) != (round < BY_WORK))
        return 0;
    uint64_t path = key_with(key_with(sketch->table, sketch->index), op->access);
    switch (round) {
    case BY_PATH_AND_ALIAS:
        return sketch->alias ? key_with(path, sketch->alias) : 0;
    case BY_ALIAS:
        return sketch->alias ? key_with(sketch->table, sketch->alias) : 0;
    case BY_PATH:
        return path;
    case BY_TABLE:
        return sketch->table;
    case BY_INDEX:
        return sketch->index;
    case BY_ORDER:
        return 1;
    case BY_WORK:
        return key_with(key_with(side->sources[position], sketch->work), sketch->index);
    default:
        return key_with(key_with(side->sources[position], op->kind),
                        side->shape.plan->nodes[position]->opens);
    }
}

static bool pair_up(void *context, size_t before, size_t after)
{
    struct alignment *alignment = context;
    if (reads_table(side_operator(&alignment->before, (uint32_t)before)) &&
        !may_be_equal(alignment->before.shape.sketches[before].table,
                      alignment->after.shape.sketches[after].table))
        return false;
    alignment->before.partners[before] = (uint32_t)after;
    alignment->after.partners[after] = (uint32_t)before;
    return true;
}

static size_t list_keys(const struct side *side, enum round round, struct keyed *keys)
{
    size_t count = 0;
    for (uint32_t i = 0; i < side->shape.count; i++) {
        keys[count] = (struct keyed){key_in(side, i, round), i};
        count += keys[count].key != 0;
    }
    return count;
}

static void sum_sources(struct side *side, bool is_before)
{
    for (uint32_t i = side->shape.count; i--;) {
        if (side->partners[i] != PLANGATE_NONE)
            side->sources[i] += key_with(0, is_before ? i : side->partners[i]);
        if (i)
            side->sources[side_operator(side, i)->parent] += side->sources[i];
    }
}

static bool start_side(struct side *side, struct keyed **keys, struct arena *arena)
{
    uint32_t count = side->shape.count;
    side->partners = ARENA_ARRAY(arena, uint32_t, count);
    side->sources = ARENA_ARRAY(arena, uint64_t, count);
    *keys = ARENA_ARRAY(arena, struct keyed, count);
    if (!side->partners || !side->sources || !*keys)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        side->partners[i] = PLANGATE_NONE;
        side->sources[i] = 0;
    }
    return true;
}

bool align(struct alignment *alignment, const plangate_plan *before, const plangate_plan *after,
           struct arena *arena)
{
    size_t name_bytes = comparable_bytes(before, after);
    if (!shape_take(&alignment->before.shape, before, name_bytes, arena) ||
        !shape_take(&alignment->after.shape, after, name_bytes, arena))
        return false;
    alignment->is_same = have_same_shape(alignment);
    if (alignment->is_same)
        return true;
    struct keyed *left;
    struct keyed *right;
    if (!start_side(&alignment->before, &left, arena) ||
        !start_side(&alignment->after, &right, arena))
        return false;
    for (enum round round = 0; round <= BY_KIND; round++) {
        if (round == BY_WORK) {
            sum_sources(&alignment->before, true);
            sum_sources(&alignment->after, false);
        }
        keyed_pair(left, list_keys(&alignment->before, round, left), right,
                   list_keys(&alignment->after, round, right), pair_up, alignment);
    }
    return true;
}
