/* The tree. An operator's first child is printed last, in the operator's own column. Its other
 * children branch off before that, in reverse order. */
#include "base/number.h"
#include "engines/impala/reader.h"
#include "engines/inputs.h"
#include "engines/phrases.h"

#include <stdlib.h>

enum {
    BRANCH_WIDTH = 3
};

static bool is_branch(plangate_text prefix)
{
    return text_ends_nocase(prefix, "|--");
}

ALWAYS_INLINE uint32_t count_after(plangate_text line, const char *label)
{
    plangate_text rest = after_phrase(line, label);
    uint32_t count = PLANGATE_NONE;
    count_take(&rest, &count);
    return count;
}

void impala_fragment(struct impala_reader *reader)
{
    plangate_text line = reader->line;
    const char *bracket = text_last(line, "]");
    uint32_t instances =
        count_after(bracket ? text_between(bracket, text_end(line)) : line, " instances=");
    reader->heading.name = text_take_until(&line, ':');
    reader->heading.instances = instances == PLANGATE_NONE ? 0 : instances;
    reader->heading.is_unpartitioned = text_starts_nocase(line, "PLAN FRAGMENT [UNPARTITIONED");
    reader->starts_branch = is_branch(reader->prefix);
    reader->node = NULL;
    if (reader->has_trees)
        reader->columns.count = 0;
}

void impala_stream_sink(struct impala_reader *reader)
{
    reader->receiver = count_after(reader->line, " EXCHANGE=");
    reader->node = NULL;
}

void impala_bar(struct impala_reader *reader)
{
    if (!reader->node)
        return;
    size_t indent = reader->columns.items[reader->columns.count - 1].indent;
    if (reader->prefix.size > indent && reader->prefix.data[indent] == '|')
        impala_facts_of(reader->node)->awaits_child = true;
}

/* Makes the node the latest in its column, and finds its parent. */
static bool place(struct impala_reader *reader, struct node *node, bool branches)
{
    struct builder *builder = reader->builder;
    struct impala_facts *facts = impala_facts_of(node);
    size_t indent = reader->prefix.size;
    size_t above = branches ? indent - BRANCH_WIDTH : indent;
    while (reader->columns.count && reader->columns.items[reader->columns.count - 1].indent > above)
        reader->columns.count--;
    if (reader->columns.count) {
        const struct impala_column *column = &reader->columns.items[reader->columns.count - 1];
        if (column->indent != above)
            return build_fail_at(builder, node,
                                 "damaged plan: this operator is in no parent's column" DUMP_AGAIN);
        struct impala_facts *parent = impala_facts_of(facts->parent = column->node);
        facts->is_branch = branches;
        parent->children++;
        parent->awaits_child = true;
        parent->has_first_child |= !branches;
        reader->columns.count -= !branches;
    } else if (builder->nodes.count == 1 && !branches && !text_has(reader->prefix, '|')) {
        reader->has_trees = indent && reader->heading.name.size;
    } else if (!reader->has_trees || branches) {
        return build_fail_at(builder, node,
                             "incomplete plan: this operator has no parent" DUMP_AGAIN);
    }
    facts->is_foreign =
        !facts->parent && (builder->nodes.count > 1 || facts->receiver != PLANGATE_NONE);
    struct impala_column *column =
        build_checked(builder, LIST_ADD(builder->arena, reader->columns));
    if (column)
        *column = (struct impala_column){indent, node};
    return column;
}

bool impala_operator(struct impala_reader *reader, uint32_t id)
{
    static const struct impala_facts blank = {
        .join_table = PLANGATE_NONE,
        .limit = NAN,
        .unfiltered_rows = NAN,
        .table_rows = NAN,
        .partition_rows = NAN,
        .table_kb = NAN,
        .selected_kb = NAN,
    };
    struct builder *builder = reader->builder;
    struct node *node = reader->node = build_node(builder, id, reader->scan.token_line);
    struct impala_facts *facts =
        node ? build_checked(builder, arena_copy(builder->arena, &blank, sizeof blank)) : NULL;
    if (!facts)
        return false;
    node->facts = facts;
    facts->is_sink = id == PLANGATE_NONE;
    facts->heading = reader->heading;
    facts->receiver = reader->receiver;
    reader->last_id = !facts->is_sink && id > reader->last_id ? id : reader->last_id;
    bool is_placed = place(reader, node, reader->starts_branch || is_branch(reader->prefix));
    reader->heading.name.size = 0;
    reader->starts_branch = false;
    reader->receiver = PLANGATE_NONE;
    return is_placed && impala_describe(builder, node, reader->line);
}

/* What a tree of level 3 can be attached by: an exchange's id, or a join's table. */
struct receiver {
    uint64_t key;
    struct node *node;
};

static uint64_t key_of_join_table(uint32_t join_table)
{
    return (uint64_t)1 << 32 | join_table;
}

static int by_key(const void *left, const void *right)
{
    uint64_t a = ((const struct receiver *)left)->key;
    uint64_t b = ((const struct receiver *)right)->key;
    return (a > b) - (a < b);
}

static bool attach_trees(struct builder *builder)
{
    struct receiver *receivers = BUILD_ARRAY(builder, struct receiver, builder->nodes.count);
    size_t count = 0;
    if (!receivers)
        return false;
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        struct node *node = builder->nodes.items[i];
        const struct impala_facts *facts = impala_facts_of(node);
        if (node->op.kind == PLANGATE_KIND_EXCHANGE)
            receivers[count++] = (struct receiver){node->op.id, node};
        else if (!facts->is_sink && facts->join_table != PLANGATE_NONE)
            receivers[count++] = (struct receiver){key_of_join_table(facts->join_table), node};
    }
    qsort(receivers, count, sizeof *receivers, by_key);
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        struct impala_facts *facts = impala_facts_of(builder->nodes.items[i]);
        if (!facts->is_foreign)
            continue;
        facts->is_branch = facts->receiver == PLANGATE_NONE;
        struct receiver wanted = {.key = facts->is_branch ? key_of_join_table(facts->join_table)
                                                          : facts->receiver};
        const struct receiver *found =
            bsearch(&wanted, receivers, count, sizeof *receivers, by_key);
        if (!found)
            return build_fail_at(builder, builder->nodes.items[i],
                                 "incomplete plan: no operator receives this fragment" DUMP_AGAIN);
        facts->parent = found->node;
        impala_facts_of(found->node)->children++;
    }
    return true;
}

static plangate_role role_of(const struct impala_facts *facts)
{
    const plangate_operator *parent = &facts->parent->op;
    if (parent->kind == PLANGATE_KIND_JOIN)
        return facts->is_branch ? PLANGATE_ROLE_INNER : PLANGATE_ROLE_OUTER;
    if (!facts->is_branch)
        return PLANGATE_ROLE_INPUT;
    return parent->kind == PLANGATE_KIND_CONTROL     ? PLANGATE_ROLE_CTE
           : text_is_nocase(parent->name, "subplan") ? PLANGATE_ROLE_SUBPLAN
                                                     : PLANGATE_ROLE_INPUT;
}

static bool add_edges(struct builder *builder, bool of_foreign)
{
    for (uint32_t i = builder->nodes.count; i-- > 0;) {
        const struct node *node = builder->nodes.items[i];
        const struct impala_facts *facts = impala_facts_of(node);
        if (facts->parent && facts->is_foreign == of_foreign &&
            !build_edge(builder, facts->parent, node->op.id, role_of(facts)))
            return false;
    }
    return true;
}

/* Sinks have no ids, so they get those after the operators'. */
static bool check_and_number(struct impala_reader *reader)
{
    struct builder *builder = reader->builder;
    bool has_rows = false;
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        struct node *node = builder->nodes.items[i];
        const struct impala_facts *facts = impala_facts_of(node);
        /* A union of constants has a line for them, at the levels that have any details. */
        bool awaits_input = (facts->awaits_child && !facts->has_first_child) ||
                            (node->op.kind == PLANGATE_KIND_UNION && !facts->children &&
                             !node->op.token_count && builder->token_count);
        if (!check_inputs(builder, node, facts->children,
                          awaits_input ? facts->children + 1 : facts->min_inputs))
            return false;
        if (node->op.kind == PLANGATE_KIND_UNKNOWN && !facts->children && !node->op.token_count)
            return build_fail_at(builder, node,
                                 "this line is not understood as an operator" DUMP_AGAIN);
        if (node->op.kind == PLANGATE_KIND_SCAN && has_rows && !facts->prints_rows)
            return build_fail_at(builder, node,
                                 "incomplete plan: this scan has lost its cardinality" DUMP_AGAIN);
        has_rows |= facts->prints_rows;
        node->op.id = facts->is_sink ? ++reader->last_id : node->op.id;
    }
    return true;
}

static bool parse(struct builder *builder)
{
    struct impala_reader reader;
    memset(&reader.builder, 0, sizeof reader - offsetof(struct impala_reader, builder));
    reader.builder = builder;
    reader.receiver = PLANGATE_NONE;
    scan_start(&reader.scan, builder->text, builder->size);
    if (!impala_text_run(&reader))
        return false;
    plangate_plan *plan = builder->plan;
    plan->summary.warnings = reader.warnings.items;
    plan->summary.warning_count = reader.warnings.count;
    if (reader.warnings.count || (reader.has_header && isnan(plan->missing_statistics.value)))
        plan->missing_statistics = estimate_of(reader.warnings.count > 0, PLANGATE_EXACT);
    if (reader.heading.name.size)
        return build_fail(builder, scan_place(&reader.scan, NO_TEXT),
                          "incomplete plan: its last fragment has no operator" DUMP_AGAIN);
    return (!reader.has_trees || attach_trees(builder)) && check_and_number(&reader) &&
           add_edges(builder, false) && (!reader.has_trees || add_edges(builder, true));
}

const struct layout impala_text = {
    .name = "text",
    .engine = &impala_engine,
    .parse = parse,
    .interpret = impala_interpret,
};
