/* Tells partitions from tables. Each has a scan, and a name, of its own. */
#include "engines/postgresql/reader.h"
#include "plan/names.h"

/* A partition's scan stands close below its union, and the limit keeps deep plans linear. */
enum {
    MAX_LEVELS = 8
};

static bool is_in_union(const plangate_plan *plan, const plangate_operator *op)
{
    for (unsigned level = 0; level < MAX_LEVELS && op->parent != PLANGATE_NONE; level++) {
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
    name = text_head(name, text_find_nocase(name, "_1_prt_"));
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
    if (text_starts_nocase(suffix_after(name, alias), "_"))
        return alias;
    plangate_text stem = without_numbering(name);
    bool in_union = is_in_union(plan, op);
    /* The scans of one table's partitions share its alias, each with a counter. */
    if (stem.size == name.size && in_union && alias.size && alias.size < op->alias.size) {
        const char *joint = text_last(name, "_");
        bool extends_alias = text_equal_nocase(without_end_digits(name), alias);
        return joint && !extends_alias ? text_between(name.data, joint) : without_end_digits(name);
    }
    return in_union || alias.size || has_year(text_after(name, stem.size)) ? stem : name;
}

/* users_v2 and users_v3 are two tables, unless the planner has named them after a third. */
static bool is_version(const plangate_operator *op)
{
    plangate_text name = text_bare_name(op->table);
    plangate_text stem = without_end_digits(name);
    if (stem.size == name.size || !text_take_end_nocase(&stem, "_v"))
        return false;
    return op->alias.size == stem.size || !text_equal(without_counter(op->alias), stem);
}

/* TimescaleDB's chunks are numbered, and only the node that appends them may name their table. */
static plangate_text hypertable_of(const plangate_plan *plan, const plangate_operator *op)
{
    for (unsigned level = 0; level < MAX_LEVELS && op->parent != PLANGATE_NONE; level++) {
        op = &plan->nodes[op->parent]->op;
        if (op->kind == PLANGATE_KIND_UNION && op->table.size)
            return text_bare_name(op->table);
    }
    return NO_TEXT;
}

plangate_text postgresql_parent_table(const plangate_plan *plan, const plangate_operator *op)
{
    if (text_starts_nocase(text_bare_name(op->table), "_hyper_") && hypertable_of(plan, op).size)
        return hypertable_of(plan, op);
    if (is_version(op))
        return NO_TEXT;
    plangate_text parent = parent_name(plan, op);
    return parent.size < text_bare_name(op->table).size ? parent : NO_TEXT;
}
