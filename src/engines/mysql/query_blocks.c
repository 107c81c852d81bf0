/* Version 1 of FORMAT=JSON, as MySQL and MariaDB each print it: the facts of the classic table,
 * inside objects that stand for sorting, grouping and unions. */
#include "engines/mysql/json_tables.h"
#include "engines/phrases.h"

/* An object that holds a query block, or a part of one. */
struct pending {
    const struct json_value *object;
    struct slot slot;
    bool may_depend;       /* It is a subquery that does not say whether it uses outer values. */
    struct node *subquery; /* The top of that subquery, where this is only a branch of it. */
};

struct block_reader {
    struct builder *builder;
    LIST_OF(struct pending) queue;
    struct json_tables list;
    uint32_t line; /* Of the latest table. */
    size_t table_count;
};

static bool enqueue(struct block_reader *reader, struct pending pending)
{
    struct builder *builder = reader->builder;
    struct pending *added = build_checked(builder, LIST_ADD(builder->arena, reader->queue));
    if (added)
        *added = pending;
    return added;
}

static bool enqueue_subquery(struct block_reader *reader, const struct json_value *item,
                             struct node *owner)
{
    const struct json_value *cache = json_member(item, "expression_cache");
    cache = cache ? cache : json_member(item, "subquery_cache");
    item = cache ? cache : item;
    const struct json_value *kept = json_member(item, "materialization");
    bool is_dependent = !kept && (cache || flag_in(item, "dependent") ||
                                  (json_member(item, "cacheable") && !flag_in(item, "cacheable")));
    struct slot slot = {owner, is_dependent ? PLANGATE_ROLE_SUBPLAN : PLANGATE_ROLE_INITPLAN};
    bool may_depend = !kept && !is_dependent && !json_member(item, "dependent") &&
                      json_member(item, "query_block");
    return enqueue(reader, (struct pending){kept ? kept : item, slot, may_depend, NULL});
}

static bool enqueue_subqueries(struct block_reader *reader, const struct json_value *object,
                               struct node *owner)
{
    FOR_EACH_JSON_MEMBER (member, object)
        FOR_EACH_JSON_ITEM (item, text_ends_nocase(member->key, "subqueries") ? member : NULL)
            if (!enqueue_subquery(reader, item, owner))
                return false;
    return true;
}

/* The block that fills a temporary table goes below its scan. */
static bool enqueue_source(struct block_reader *reader, const struct json_value *source,
                           struct node *scan)
{
    if (!source)
        return true;
    const struct json_value *inner = json_member(source, "materialization");
    source = inner ? inner : source;
    bool is_shared = json_member(source, "sharing_temporary_table_with");
    struct slot slot = {scan, PLANGATE_ROLE_INPUT};
    if (!mysql_stack_operator(reader->builder, &slot,
                              is_shared ? TEXT("materialize (query plan printed elsewhere)")
                                        : TEXT("materialize"),
                              scan->text_line))
        return false;
    /* MySQL calls a materialized subquery dependent for the value that is looked up in it. */
    slot.parent->is_kept = text_starts_nocase(scan->op.table, "<materialized") ||
                           !(flag_in(source, "dependent") || flag_in(source, "lateral"));
    return is_shared || enqueue(reader, (struct pending){source, slot, false, NULL});
}

static bool stack_statement(struct block_reader *reader, struct slot *slot,
                            const struct json_value *block)
{
    struct json_tables *list = &reader->list;
    for (const struct json_value *inner; (inner = json_member(block, "ordering_operation"));)
        block = inner;
    if (!mysql_list_tables(reader->builder, list, block))
        return false;
    struct json_table target = {0};
    for (uint32_t i = list->tables.count; i-- > 0;)
        target = list->tables.items[i].write ? list->tables.items[i] : target;
    return mysql_stack_statement(reader->builder, slot, target.write, target.name,
                                 list->accesses.count == 1 ? list->accesses.items : NULL);
}

/* MariaDB turns IN into EXISTS by adding "<cache>(t.a) = ..." to a condition of the subquery. */
static bool compares_outer_value(plangate_text condition)
{
    for (plangate_text rest = condition; (rest = after_phrase(rest, "<cache>(")).size;) {
        plangate_text value = text_head(rest, text_span_any(rest, "=<>"));
        if (mysql_names_other_table(value, NO_TEXT))
            return true;
    }
    return false;
}

static bool uses_outer_values(const struct json_tables *list)
{
    const struct access *first = list->accesses.items;
    for (const struct access *access = first; access < first + list->accesses.count; access++)
        if (compares_outer_value(access->condition) || compares_outer_value(access->join_condition))
            return true;
    return mysql_facts_of(first->scan)->uses_other_tables ||
           mysql_names_other_table(first->condition, first->table);
}

static bool add_tables(struct block_reader *reader, struct pending pending, struct node **top)
{
    struct builder *builder = reader->builder;
    if (!mysql_list_tables(builder, &reader->list, pending.object))
        return false;
    uint32_t count = reader->list.tables.count;
    const struct json_table *tables = reader->list.tables.items;
    struct access *accesses = reader->list.accesses.items;
    if (!count)
        return build_fail(builder, (struct place){.line = reader->line},
                          "a query block at or after this line is not understood\n"
                          "dump the plan with FORMAT=TRADITIONAL");
    for (uint32_t i = 0; i < count; i++) {
        accesses[i].line = reader->line = accesses[i].line ? accesses[i].line : reader->line;
        reader->table_count += text_is_nocase(tables[i].object->key, "table");
    }
    accesses[0].flags |= flag_in(pending.object, "recursive") ? ACCESS_RECURSIVE : 0;
    if (!(*top = mysql_add_accesses(builder, pending.slot, accesses, count)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!enqueue_source(reader, tables[i].source, accesses[i].scan) ||
            (tables[i].object != pending.object &&
             !enqueue_subqueries(reader, tables[i].object, accesses[i].top)))
            return false;
    return true;
}

static const struct wrapper {
    plangate_text key;
    plangate_text plain; /* The operator that it stands for; may be empty. */
    plangate_text with_temporary_table;
} wrappers[] = {
    {TEXT_OF("query_block"), TEXT_OF(""), TEXT_OF("")},
    {TEXT_OF("insert_from"), TEXT_OF(""), TEXT_OF("")},
    {TEXT_OF("ordering_operation"), TEXT_OF(""), TEXT_OF("temporary table")},
    {TEXT_OF("grouping_operation"), TEXT_OF("group aggregate"),
     TEXT_OF("aggregate using temporary table")},
    {TEXT_OF("duplicates_removal"), TEXT_OF("remove duplicates"), TEXT_OF("temporary table")},
    {TEXT_OF("duplicate_removal"), TEXT_OF(""), TEXT_OF("")},
    {TEXT_OF("windowing"), TEXT_OF("window"), TEXT_OF("window")},
    {TEXT_OF("window_functions_computation"), TEXT_OF("window"), TEXT_OF("window")},
    {TEXT_OF("buffer_result"), TEXT_OF("temporary table"), TEXT_OF("temporary table")},
    {TEXT_OF("temporary_table"), TEXT_OF("temporary table"), TEXT_OF("temporary table")},
    {TEXT_OF("filesort"), TEXT_OF(""), TEXT_OF("")},
};

/* Moves into the object that the current one wraps, and stacks its operators. Returns false at the
 * innermost, and on a failure. */
static bool enter_wrapper(struct block_reader *reader, struct pending *pending)
{
    struct builder *builder = reader->builder;
    FOR_EACH_JSON_MEMBER (inner, pending->object) {
        if (!json_is(inner, JSON_TYPE_OBJECT))
            continue;
        const struct wrapper *wrapper = wrappers;
        while (wrapper < wrappers + COUNT_OF(wrappers) && !text_equal(inner->key, wrapper->key))
            wrapper++;
        if (wrapper == wrappers + COUNT_OF(wrappers))
            continue;
        plangate_text name = flag_in(inner, "using_temporary_table") ? wrapper->with_temporary_table
                                                                     : wrapper->plain;
        plangate_text sort_key = string_in(inner, "sort_key");
        bool sorts = sort_key.size || flag_in(inner, "using_filesort");
        pending->object = inner;
        return (!sorts ||
                (mysql_stack_operator(builder, &pending->slot, TEXT("sort"), reader->line) &&
                 mysql_add_token(builder, pending->slot.parent, TEXT("sort key"), sort_key,
                                 PLANGATE_TOKEN_EXPRESSION))) &&
               (!name.size || mysql_stack_operator(builder, &pending->slot, name, reader->line));
    }
    return false;
}

/* As in "union_result", "except_result" and "recursive_union". */
static const struct json_value *set_operation_in(const struct json_value *block)
{
    FOR_EACH_JSON_MEMBER (member, block)
        if (json_member(member, "query_specifications"))
            return member;
    return NULL;
}

static bool add_set_operation(struct block_reader *reader, struct pending pending,
                              const struct json_value *operation, struct node **top)
{
    const struct json_value *branches = json_member(operation, "query_specifications");
    plangate_text table = string_in(operation, "table_name");
    const struct json_value *first = json_first_item(branches);
    plangate_text name = !first || !first->next                    ? TEXT("temporary table")
                         : text_starts_nocase(table, "<except")    ? TEXT("except materialize")
                         : text_starts_nocase(table, "<intersect") ? TEXT("intersect materialize")
                         : table.size                              ? TEXT("union materialize")
                                                                   : TEXT("append");
    if (!mysql_stack_operator(reader->builder, &pending.slot, name, reader->line))
        return false;
    *top = pending.slot.parent;
    pending.subquery = pending.subquery ? pending.subquery : *top;
    for (pending.object = first; pending.object; pending.object = pending.object->next)
        if (!enqueue(reader, pending))
            return false;
    return enqueue_subqueries(reader, operation, *top);
}

static void make_dependent(struct node *subquery)
{
    if (subquery->op.role == PLANGATE_ROLE_INITPLAN)
        subquery->op.role = PLANGATE_ROLE_SUBPLAN;
}

static bool add_block(struct block_reader *reader, struct pending pending)
{
    enum {
        MAX_WRAPPERS = 16
    };
    struct builder *builder = reader->builder;
    uint32_t first = builder->nodes.count;
    const struct json_value *levels[MAX_WRAPPERS];
    size_t depth = 0;
    do
        levels[depth++] = pending.object;
    while (depth < MAX_WRAPPERS && enter_wrapper(reader, &pending));
    const struct json_value *operation = set_operation_in(pending.object);
    struct node *top = NULL;
    if (builder->status != PLANGATE_OK ||
        !(operation ? add_set_operation(reader, pending, operation, &top)
                    : add_tables(reader, pending, &top)))
        return false;
    struct node *head = builder->nodes.items[first];
    const struct json_value *block = levels[depth > 1];
    double cost = figure_in(json_member(block, "cost_info"), "query_cost");
    head->op.cost = isnan(cost) ? head->op.cost : cost;
    if (pending.may_depend && (json_member(block, "outer_ref_condition") ||
                               compares_outer_value(string_in(block, "having_condition")) ||
                               (!operation && uses_outer_values(&reader->list))))
        make_dependent(pending.subquery ? pending.subquery : head);
    while (depth--)
        if (!enqueue_subqueries(reader, levels[depth], top))
            return false;
    return true;
}

bool mysql_add_query_blocks(struct builder *builder, const struct json_value *top)
{
    struct block_reader reader = {.builder = builder};
    struct slot slot = {NULL, PLANGATE_ROLE_INPUT};
    const struct json_value *block = json_member(top, "query_block");
    builder->plan->elapsed_ms = figure_in(block, "r_total_time_ms");
    if (!stack_statement(&reader, &slot, block) ||
        !enqueue(&reader, (struct pending){top, slot, false, NULL}))
        return false;
    for (uint32_t i = 0; i < reader.queue.count; i++)
        if (!add_block(&reader, reader.queue.items[i]))
            return false;
    /* The target of an INSERT ... SELECT stands beside its query, and reads nothing. */
    reader.table_count += json_member(block, "insert_from") && json_member(block, "table");
    mysql_note_unread_members(builder->plan, top, "table", reader.table_count);
    return true;
}
