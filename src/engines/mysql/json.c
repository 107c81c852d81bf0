/* FORMAT=JSON. Version 2, which is read here, has the operators of the tree in the same words. */
#include "engines/mysql/json.h"

#include "engines/json_extent.h"

struct pending {
    const struct json_value *object;
    struct node *parent;
};

struct json_reader {
    struct builder *builder;
    LIST_OF(struct pending) queue;
};

static bool enqueue(struct json_reader *reader, const struct json_value *object,
                    struct node *parent)
{
    struct builder *builder = reader->builder;
    struct pending *pending = build_checked(builder, LIST_ADD(builder->arena, reader->queue));
    if (pending)
        *pending = (struct pending){object, parent};
    return pending;
}

static bool enqueue_all(struct json_reader *reader, const struct json_value *list,
                        struct node *parent)
{
    FOR_EACH_JSON_ITEM (item, list)
        if (!enqueue(reader, item, parent))
            return false;
    return true;
}

/* Unlike the tree, it gives the table behind an alias. */
static void read_table(struct node *node, const struct json_value *object)
{
    plangate_text table = string_in(object, "table_name");
    if (node->op.kind != PLANGATE_KIND_SCAN || !table.size || !json_member(object, "schema_name"))
        return;
    node->op.alias = node->op.table.size ? node->op.table : table;
    node->op.table = table;
}

static bool add_operator(struct json_reader *reader, struct pending pending)
{
    struct builder *builder = reader->builder;
    const struct json_value *object = pending.object;
    plangate_text heading = string_in(object, "heading");
    struct node *node =
        mysql_add_operator(builder, pending.parent, mysql_role_under(heading),
                           string_in(object, "operation"), line_of(object, "operation"));
    if (!node)
        return false;
    node->op.rows = figure_in(object, "estimated_rows");
    node->op.cost = figure_in(object, "estimated_total_cost");
    double loops = figure_in(object, "actual_loops");
    if (loops > 0)
        mysql_set_actuals(node, figure_in(object, "actual_rows"),
                          figure_in(object, "actual_last_row_ms"), loops);
    else if (json_member(object, "actual_loops"))
        mysql_set_actuals(node, 0, 0, 0);
    read_table(node, object);
    mysql_facts_of(node)->is_trees_root = !pending.parent;
    return mysql_add_token(builder, node, TEXT("heading"), heading, PLANGATE_TOKEN_TEXT) &&
           enqueue_all(reader, json_member(object, "inputs"), node) &&
           enqueue_all(reader, json_member(object, "inputs_from_select_list"), node);
}

void mysql_note_unread_members(plangate_plan *plan, const struct json_value *top, const char *key,
                               size_t read_count)
{
    const plangate_text wanted = text_of_string(key);
    size_t count = 0;
    for (const struct json_value *value = top->first; value;
         value = value->first ? value->first : value_after(value, top))
        count += text_equal(value->key, wanted);
    if (count > read_count)
        mysql_mark_incomplete(
            plan, "a part of the plan is not understood, so the estimates are lower bounds",
            "a part of this JSON is not understood: dump the plan with FORMAT=TRADITIONAL");
}

static bool add_operators(struct builder *builder, const struct json_value *top)
{
    struct json_reader reader = {.builder = builder};
    const struct json_value *root = json_member(top, "query_plan");
    if (!builder->plan->summary.statement.size)
        builder->plan->summary.statement = build_copy(builder, string_in(top, "query"));
    if (!enqueue(&reader, root ? root : top, NULL))
        return false;
    for (uint32_t i = 0; i < reader.queue.count; i++)
        if (!add_operator(&reader, reader.queue.items[i]))
            return false;
    mysql_note_unread_members(builder->plan, top, "operation", reader.queue.count);
    return true;
}

static bool parse(struct builder *builder)
{
    struct arena values = {0};
    const struct json_value *top = mysql_load_json(builder, &values);
    bool is_read = top && (json_member(top, "query_block") ? mysql_add_query_blocks(builder, top)
                                                           : add_operators(builder, top));
    arena_free(&values);
    return is_read && builder->status == PLANGATE_OK;
}

static bool has_run(plangate_text plan)
{
    return text_contains_nocase(plan, "\"actual_last_row_ms\"") ||
           text_contains_nocase(plan, "\"r_total_time_ms\"");
}

const struct layout mysql_json = {
    .name = "json",
    .engine = &mysql_engine,
    .parse = parse,
    .interpret = mysql_interpret,
    .has_run = has_run,
    .is_outline = true,
};

static const char *const top_keys[] = {
    "query_block", "query", "query_plan", "query_optimization", "inputs", "operation", NULL,
};

const struct json_shape mysql_json_shape = {
    .layout = &mysql_json,
    .keys = top_keys,
    .lone_key = "query_block",
};
