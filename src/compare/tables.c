#include "compare/tables.h"

#include "base/keyed.h"

#include <plangate/compare.h>

plangate_text suffix_after(plangate_text name, plangate_text stem)
{
    return stem.size && text_equal(text_head(name, stem.size), stem) ? text_after(name, stem.size)
                                                                     : NO_TEXT;
}

static plangate_text without_end_digits(plangate_text name)
{
    while (name.size && is_digit(name.data[name.size - 1]))
        name.size--;
    return name;
}

plangate_text alias_of(const plangate_operator *op)
{
    plangate_text table = text_bare_name(op->table);
    plangate_text alias = without_end_digits(op->alias);
    if (alias.size == op->alias.size || !text_take_end(&alias, "_"))
        alias = op->alias;
    return text_equal(alias, table) || text_equal(op->alias, table) ? NO_TEXT : alias;
}

/* A partition's scan stands close below its union, and the limit keeps deep plans linear. */
static bool is_in_union(const plangate_plan *plan, const plangate_operator *op)
{
    const unsigned most_levels = 8;
    for (unsigned level = 0; level < most_levels && op->parent != PLANGATE_NONE; level++) {
        op = &plan->nodes[op->parent]->op;
        if (op->kind == PLANGATE_KIND_UNION || op->kind == PLANGATE_KIND_JOIN)
            return op->kind == PLANGATE_KIND_UNION;
    }
    return false;
}

/* "01", "p3", "y2027m01": each letter only labels the digits after it. */
static bool is_numbering(plangate_text word)
{
    for (size_t i = 0; i < word.size; i++)
        if (!is_digit(word.data[i]) && (i + 1 == word.size || !is_digit(word.data[i + 1])))
            return false;
    return word.size;
}

/* "orders" in orders_2027_01, orders_p3 and orders_1_prt_other. */
static plangate_text without_numbering(plangate_text name)
{
    name = text_head(name, text_find(name, "_1_prt_"));
    for (const char *joint;
         (joint = text_last(name, "_")) && is_numbering(text_between(joint + 1, text_end(name)));)
        name = text_between(name.data, joint);
    return name;
}

static bool has_year(plangate_text suffix)
{
    size_t digits = 0;
    for (size_t i = 0; i < suffix.size && digits < 4; i++)
        digits = is_digit(suffix.data[i]) ? digits + 1 : 0;
    return digits == 4;
}

/* The start of the name, if the table is a partition; else all of it. No plan says which it is, and
 * taking two tables for one hides a change. So the less the plan shows, the more the name must. */
static plangate_text parent_name(const plangate_plan *plan, const plangate_operator *op)
{
    plangate_text name = text_bare_name(op->table);
    plangate_text alias = alias_of(op);
    if (text_starts(suffix_after(name, alias), "_"))
        return alias;
    plangate_text stem = without_numbering(name);
    bool in_union = is_in_union(plan, op);
    /* The scans of one table's partitions share its alias, each with a counter. */
    if (stem.size == name.size && in_union && alias.size && alias.size < op->alias.size) {
        const char *joint = text_last(name, "_");
        bool extends_alias = text_equal(without_end_digits(name), alias);
        return joint && !extends_alias ? text_between(name.data, joint) : without_end_digits(name);
    }
    return in_union || alias.size || has_year(text_after(name, stem.size)) ? stem : name;
}

struct table table_at(const plangate_plan *plan, uint32_t position, size_t name_bytes)
{
    const plangate_operator *op = &plan->nodes[position]->op;
    plangate_text name = text_bare_name(op->table);
    plangate_text parent =
        plan->dialect->names_partitions && name.size ? parent_name(plan, op) : name;
    bool is_partition = parent.size && parent.size < name.size;
    /* The seed keeps orders_2019 apart from a plain table called orders. */
    return (struct table){
        key_with_text(is_partition, text_head(is_partition ? parent : name, name_bytes)),
        is_partition};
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
