#include "compare/changes.h"

#include "base/keyed.h"
#include "compare/tables.h"

enum {
    MAX_NAMED = 4, /* Of the tables below an operator. */
    MAX_SEARCHED = 64,
};

#define CHANGE(kind, before, after) change_of(PLANGATE_CHANGE_##kind, before, after)

struct buffer *change_details(struct diff *diff)
{
    diff->cause_size = diff->words.size;
    return &diff->words;
}

const char *keep_words(struct diff *diff)
{
    const char *kept = arena_string(&diff->arena, buffer_text(&diff->words));
    diff->failed |= !kept || diff->words.failed;
    diff->words.size = diff->cause_size = 0;
    return kept;
}

const char *change_add(struct diff *diff, plangate_change change)
{
    plangate_text cause = text_head(buffer_text(&diff->words), diff->cause_size);
    change.message = keep_words(diff);
    change.cause = cause.size ? arena_string(&diff->arena, cause) : change.message;
    plangate_change *slot = LIST_ADD(&diff->arena, diff->changes);
    if (slot)
        *slot = change;
    diff->failed |= !slot || !change.cause;
    return change.message;
}

static void add_named(struct buffer *out, const char *words, plangate_text name)
{
    buffer_add(out, words);
    buffer_add_text(out, name);
}

static plangate_text object_of(const struct side *side, const plangate_operator *op)
{
    plangate_text name = object_name(side->shape.plan, op);
    return name.size ? name : op->name;
}

/* "ORDERS, LINEITEM, …" */
static void add_tables(struct buffer *out, const struct side *side, uint32_t top)
{
    uint32_t end = side_operator(side, top)->end;
    unsigned named = 0;
    uint32_t i = top;
    for (; i < end && i < top + MAX_SEARCHED && named < MAX_NAMED; i++)
        if (reads_table(side_operator(side, i)) && !side->shape.sketches[i].is_folded)
            add_named(out, named++ ? ", " : "", object_of(side, side_operator(side, i)));
    if (i < end)
        buffer_add(out, named ? ", …" : "…");
    else if (!named)
        buffer_add_text(out, side_operator(side, top)->name);
}

/* Where both go the same way through the same index, only their names tell them apart. */
static void add_path(struct buffer *out, const plangate_operator *op,
                     const plangate_operator *other)
{
    static const char *const words[] = {"scan",      "full scan",     "range scan",
                                        "MDAM scan", "unique lookup", "full scan"};
    bool is_alike = op->access == other->access && text_equal(op->index, other->index);
    buffer_add_text(out, is_alike ? op->name : text_of_string(words[op->access]));
    if (op->index.size)
        add_named(out, " of index ", text_bare_name(op->index));
}

static bool is_listed(const struct keyed *sorted, size_t count, uint64_t key)
{
    size_t found = keyed_find(sorted, count, key);
    return found < count && sorted[found].key == key;
}

static struct keyed *list_indexes(struct diff *diff, const struct side *side)
{
    struct keyed *indexes = ARENA_ARRAY(&diff->arena, struct keyed, side->shape.count);
    diff->failed |= !indexes;
    for (uint32_t i = 0; indexes && i < side->shape.count; i++)
        indexes[i] = (struct keyed){side->shape.sketches[i].index, i};
    keyed_sort(indexes, indexes ? side->shape.count : 0);
    return indexes;
}

static void list_lost_indexes(struct diff *diff)
{
    const struct side *before = &diff->alignment.before;
    const struct side *after = &diff->alignment.after;
    const struct keyed *had = list_indexes(diff, before);
    const struct keyed *has = list_indexes(diff, after);
    for (uint32_t i = 0; had && has && i < before->shape.count; i++) {
        if (!had[i].key || (i && had[i].key == had[i - 1].key) ||
            is_listed(has, after->shape.count, had[i].key))
            continue;
        uint32_t position = (uint32_t)had[i].position;
        const plangate_operator *op = side_operator(before, position);
        uint32_t partner = before->partners[position];
        plangate_text table = op->table.size || partner == PLANGATE_NONE
                                  ? op->table
                                  : side_operator(after, partner)->table;
        add_named(&diff->words, "lost index ", text_bare_name(op->index));
        if (table.size)
            add_named(change_details(diff), " on ", text_bare_name(table));
        change_add(diff, CHANGE(LOST_INDEX, position, partner));
    }
}

static void compare_scans(struct diff *diff, uint32_t before, uint32_t after)
{
    const plangate_operator *now = side_operator(&diff->alignment.after, after);
    const plangate_operator *was =
        before == PLANGATE_NONE ? NULL : side_operator(&diff->alignment.before, before);
    bool is_full = now->access == PLANGATE_ACCESS_FULL && !(was && was->access == now->access);
    const char *verb = was ? "changed the access path to " : "gained a scan of ";
    add_named(&diff->words, is_full ? "gained a full scan of " : verb,
              now->table.size || !was ? object_of(&diff->alignment.after, now)
                                      : object_of(&diff->alignment.before, was));
    if (was) {
        buffer_add(change_details(diff), ": ");
        add_path(&diff->words, was, now);
        buffer_add(&diff->words, " → ");
        add_path(&diff->words, now, was);
    }
    if (is_full)
        change_add(diff, CHANGE(FULL_SCAN, before, after));
    else
        change_add(diff, was ? CHANGE(ACCESS_PATH, before, after) : CHANGE(TABLE, before, after));
}

static void add_join(struct buffer *out, const plangate_operator *op, bool with_type)
{
    buffer_printf(out, "a %s ", plangate_join_method_name(op->join_method));
    if (with_type)
        buffer_printf(out, "%s ", plangate_join_type_name(op->join_type));
    buffer_add(out, "join");
}

/* Ends a change at an operator of the new plan, naming the tables below it. */
static void add_over(struct diff *diff, plangate_change change)
{
    buffer_add(change_details(diff), " of ");
    add_tables(&diff->words, &diff->alignment.after, change.after);
    change_add(diff, change);
}

static void compare_joins(struct diff *diff, uint32_t before, uint32_t after)
{
    const plangate_operator *was = side_operator(&diff->alignment.before, before);
    const plangate_operator *now = side_operator(&diff->alignment.after, after);
    bool with_type = was->join_method == now->join_method;
    buffer_add(&diff->words, "changed ");
    add_join(&diff->words, was, with_type);
    buffer_add(&diff->words, " to ");
    add_join(&diff->words, now, with_type);
    add_over(diff, CHANGE(JOIN_METHOD, before, after));
}

static void list_gain(struct diff *diff, uint32_t before, uint32_t after)
{
    const plangate_operator *now = side_operator(&diff->alignment.after, after);
    uint32_t had =
        before == PLANGATE_NONE ? 0 : side_operator(&diff->alignment.before, before)->traits;
    if ((now->traits & ~had & PLANGATE_BROADCAST) &&
        !diff->alignment.before.shape.plan->hides_broadcasts) {
        buffer_add(&diff->words, "gained a broadcast");
        add_over(diff, CHANGE(BROADCAST, before, after));
    } else if (now->traits & ~had & PLANGATE_PRODUCT) {
        buffer_add(&diff->words, "gained a cross product");
        add_over(diff, CHANGE(CROSS_PRODUCT, before, after));
    } else if (now->kind == PLANGATE_KIND_SORT && before == PLANGATE_NONE) {
        buffer_add(&diff->words, "gained a sort");
        add_over(diff, CHANGE(SORT, before, after));
    }
}

/* A join of paired scans that is new, or has other tables on its outer side. */
static bool is_reordered(const struct alignment *alignment, uint32_t after)
{
    const struct side *side = &alignment->after;
    const plangate_operator *op = side_operator(side, after);
    if (op->kind != PLANGATE_KIND_JOIN || op->end == after + 1 || !side->sources[after + 1] ||
        side->sources[after + 1] == side->sources[after])
        return false;
    uint32_t before = side->partners[after];
    return before == PLANGATE_NONE || before + 1 == alignment->before.shape.count ||
           alignment->before.sources[before + 1] != side->sources[after + 1];
}

/* Joins can be nested otherwise, and still have their tables in the same order. */
static void add_orders(struct buffer *out, const struct alignment *alignment, uint32_t before,
                       uint32_t after)
{
    buffer_add(out, ": ");
    size_t start = out->size;
    add_tables(out, &alignment->before, before);
    size_t end = out->size;
    buffer_add(out, " → ");
    size_t next = out->size;
    add_tables(out, &alignment->after, after);
    plangate_text words = buffer_text(out);
    if (!out->failed &&
        text_equal(text_after(text_head(words, end), start), text_after(words, next))) {
        out->size = end;
        buffer_add(out, " are paired otherwise");
    }
}

static void list_join_order(struct diff *diff)
{
    const struct side *after = &diff->alignment.after;
    for (uint32_t i = 0; i < after->shape.count; i++) {
        if (after->shape.sketches[i].is_folded || !is_reordered(&diff->alignment, i))
            continue;
        uint32_t partner = after->partners[i];
        buffer_add(&diff->words, "changed the join order");
        add_orders(change_details(diff), &diff->alignment, partner == PLANGATE_NONE ? 0 : partner,
                   partner == PLANGATE_NONE ? 0 : i);
        change_add(diff, CHANGE(JOIN_ORDER, partner, i));
        return; /* The topmost says it for those below. */
    }
}

static bool differs(const struct alignment *alignment, uint32_t before, uint32_t after)
{
    return before == PLANGATE_NONE || after == PLANGATE_NONE ||
           !are_alike(alignment, before, after) || is_reordered(alignment, after);
}

static const bool *mark_side(struct diff *diff, const struct side *side)
{
    bool is_after = side == &diff->alignment.after;
    bool *marks = ARENA_ARRAY(&diff->arena, bool, side->shape.count);
    diff->failed |= !marks;
    for (uint32_t i = 0; marks && i < side->shape.count; i++)
        marks[i] = !side->shape.sketches[i].is_folded &&
                   differs(&diff->alignment, is_after ? side->partners[i] : i,
                           is_after ? i : side->partners[i]);
    return marks;
}

/* Changes to scans and joins, and new sorts and broadcasts, have words of their own. */
static bool is_told(const struct diff *diff, const struct side *side, uint32_t position)
{
    const struct node *node = side->shape.plan->nodes[position];
    bool is_gain = node->op.kind == PLANGATE_KIND_SORT || (node->op.traits & PLANGATE_BROADCAST);
    return node->op.kind == PLANGATE_KIND_SCAN || node->op.kind == PLANGATE_KIND_JOIN ||
           node->opens == PLANGATE_FRAGMENT_DAM || (is_gain && side == &diff->alignment.after);
}

/* "lost operators: sort, esp_exchange" */
static void list_operators(struct diff *diff, const struct side *side, const bool *marks, bool all)
{
    unsigned named = 0;
    for (uint32_t i = 0; i < side->shape.count && named <= MAX_NAMED; i++) {
        if (!marks[i] || (!all && is_told(diff, side, i)))
            continue;
        if (!named) {
            buffer_add(&diff->words,
                       side == &diff->alignment.after ? "gained operators" : "lost operators");
            change_details(diff);
        }
        buffer_add(&diff->words, named++ ? ", " : ": ");
        buffer_add_text(&diff->words, named > MAX_NAMED ? TEXT("…") : side_operator(side, i)->name);
    }
    if (named)
        change_add(diff, CHANGE(OPERATORS, PLANGATE_NONE, PLANGATE_NONE));
}

/* So that no change of shape goes without a word. */
static void list_other_operators(struct diff *diff)
{
    bool all = !diff->changes.count;
    list_operators(diff, &diff->alignment.before, diff->view.differs_before, all);
    list_operators(diff, &diff->alignment.after, diff->view.differs_after, all);
    if (diff->changes.count)
        return;
    buffer_add(&diff->words, "changed the order of operators");
    change_add(diff, CHANGE(OPERATORS, PLANGATE_NONE, PLANGATE_NONE));
}

void list_parallel_join_changes(struct diff *diff)
{
    const struct alignment *alignment = &diff->alignment;
    for (uint32_t i = 0; i < alignment->after.shape.count; i++) {
        uint32_t now = side_operator(&alignment->after, i)->parallel_join_type;
        uint32_t partner = alignment->is_same ? i : alignment->after.partners[i];
        if (!now || partner >= alignment->before.shape.count)
            continue;
        /* A serial plan has no type, and some layouts print none. */
        uint32_t was = side_operator(&alignment->before, partner)->parallel_join_type;
        if (!was || was == now)
            continue;
        buffer_printf(&diff->words, "changed a Type %u parallel join to a Type %u join", was, now);
        add_over(diff, CHANGE(PARALLELISM, partner, i));
    }
}

void list_shape_changes(struct diff *diff)
{
    const struct side *before = &diff->alignment.before;
    const struct side *after = &diff->alignment.after;
    diff->view.differs_before = mark_side(diff, before);
    diff->view.differs_after = mark_side(diff, after);
    if (diff->failed)
        return;
    list_lost_indexes(diff);
    for (uint32_t i = 0; i < after->shape.count; i++) {
        const plangate_operator *op = side_operator(after, i);
        uint32_t partner = after->partners[i];
        if (after->shape.sketches[i].is_folded)
            continue;
        if (reads_table(op) && diff->view.differs_after[i])
            compare_scans(diff, partner, i);
        else if (op->kind == PLANGATE_KIND_JOIN && partner != PLANGATE_NONE &&
                 before->shape.sketches[partner].work != after->shape.sketches[i].work)
            compare_joins(diff, partner, i);
        list_gain(diff, partner, i);
    }
    for (uint32_t i = 0; i < before->shape.count; i++) {
        const plangate_operator *op = side_operator(before, i);
        if (diff->view.differs_before[i] && before->partners[i] == PLANGATE_NONE &&
            reads_table(op) && !op->index.size) {
            add_named(&diff->words, "lost a scan of ", object_of(before, op));
            change_add(diff, CHANGE(TABLE, i, PLANGATE_NONE));
        }
    }
    list_join_order(diff);
    list_other_operators(diff);
}
