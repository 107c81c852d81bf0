/* Version 1 of FORMAT=JSON, as MySQL and MariaDB each print it: the facts of the classic table,
 * inside objects that stand for sorting, grouping and unions. */
#include "engines/mysql/accesses.h"
#include "engines/mysql/json.h"

/* An object that holds a query block, or a part of one. */
struct pending {
    const struct json_value *object;
    struct socket socket;
    bool may_depend;       /* It is a subquery that does not say whether it uses outer values. */
    struct node *subquery; /* The top of that subquery, where this is only a branch of it. */
};

struct table {
    const struct json_value *object;
    const struct json_value *wrapper; /* Such as "block-nl-join"; may be NULL. */
    bool is_replanned;
};

/* An array or object that is being searched for tables. */
struct search {
    const struct json_value *next;
};

struct block_reader {
    struct builder *builder;
    LIST_OF(struct pending) queue;
    LIST_OF(struct search) open;
    LIST_OF(struct table) tables;
    LIST_OF(struct access) accesses;
    uint32_t line; /* Of the latest table. */
};

#define ADD(reader, list) \
    build_checked((reader)->builder, LIST_ADD((reader)->builder->arena, (reader)->list))

static bool enqueue(struct block_reader *reader, struct pending pending)
{
    struct pending *slot = ADD(reader, queue);
    if (slot)
        *slot = pending;
    return slot;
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
    struct socket socket = {owner, is_dependent ? PLANGATE_ROLE_SUBPLAN : PLANGATE_ROLE_INITPLAN};
    bool may_depend = !kept && !is_dependent && !json_member(item, "dependent") &&
                      json_member(item, "query_block");
    return enqueue(reader, (struct pending){kept ? kept : item, socket, may_depend, NULL});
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

static plangate_text joined_strings(struct builder *builder, const struct json_value *list)
{
    size_t size = 0;
    FOR_EACH_JSON_ITEM (item, list)
        size += json_string_of(item).size + 1;
    char *start = size ? BUILD_ARRAY(builder, char, size) : NULL;
    if (!start)
        return NO_TEXT;
    char *end = start;
    FOR_EACH_JSON_ITEM (item, list)
        end = mempcpy(mempcpy(end, json_string_of(item).data, json_string_of(item).size), ",", 1);
    return (plangate_text){start, size - 1};
}

static unsigned flags_of(const struct table *table)
{
    static const struct {
        plangate_text key;
        unsigned flags;
    } keys[] = {
        {TEXT_OF("attached_condition"), ACCESS_FILTERS},
        {TEXT_OF("index_condition"), ACCESS_PUSHES_DOWN},
        {TEXT_OF("using_index"), ACCESS_COVERS},
        {TEXT_OF("using_index_for_group_by"), ACCESS_SKIPS},
        {TEXT_OF("using_index_for_skip_scan"), ACCESS_SKIPS},
        {TEXT_OF("first_match"), ACCESS_SEMI},
        {TEXT_OF("not_exists"), ACCESS_ANTI},
        {TEXT_OF("range_checked_for_each_record"), ACCESS_REPLANNED},
        {TEXT_OF("table_function"), ACCESS_FUNCTION},
    };
    unsigned flags = table->is_replanned ? ACCESS_REPLANNED : 0;
    FOR_EACH_JSON_MEMBER (member, table->object)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            flags |= text_equal(member->key, keys[i].key) ? keys[i].flags : 0;
    plangate_text buffer = string_in(table->wrapper, "join_type");
    buffer = buffer.size ? buffer : string_in(table->object, "using_join_buffer");
    return flags | (buffer.size ? mysql_flag_of_buffer(buffer) : 0);
}

static double either_figure(const struct json_value *object, const char *key, const char *other_key)
{
    return figure_in(object, json_member(object, key) ? key : other_key);
}

static void read_access(struct block_reader *reader, const struct table *table,
                        struct access *access)
{
    struct builder *builder = reader->builder;
    const struct json_value *object = table->object;
    *access = blank_access;
    access->line = reader->line =
        json_member(object, "table_name") ? line_of(object, "table_name") : reader->line;
    access->flags = flags_of(table);
    access->table = string_in(object, "table_name");
    access->type = string_in(object, "access_type");
    access->key = string_in(object, "key");
    access->ref = joined_strings(builder, json_member(object, "ref"));
    access->partitions = joined_strings(builder, json_member(object, "partitions"));
    access->possible_keys = joined_strings(builder, json_member(object, "possible_keys"));
    access->extra = string_in(object, "message");
    access->condition = string_in(object, "attached_condition");
    access->index_condition = string_in(object, "index_condition");
    access->join_condition = string_in(table->wrapper, "attached_condition");
    access->sort_key = string_in(table->wrapper, "sort_key");
    access->flags |= access->sort_key.size ? ACCESS_SORTED : 0;
    access->rows = either_figure(object, "rows_examined_per_scan", "rows");
    access->filtered = figure_in(object, "filtered");
    access->cost = figure_in(json_member(object, "cost_info"), "prefix_cost");
    access->actual_rows = figure_in(object, "r_rows");
    access->actual_filtered = figure_in(object, "r_filtered");
    access->actual_loops = figure_in(object, "r_loops");
    access->actual_ms = either_figure(object, "r_table_time_ms", "r_total_time_ms");
    if (text_is_nocase(access->extra, "Deleting all rows"))
        access->type = TEXT("ALL");
    else if (flag_in(object, "insert") || (!access->type.size && isnan(access->rows)))
        access->table = access->type = NO_TEXT;
}

static bool open_value(struct block_reader *reader, const struct json_value *value)
{
    struct search *search = ADD(reader, open);
    if (search)
        search->next = value ? value->first : NULL;
    return search;
}

static bool holds_tables(plangate_text key)
{
    return text_is_nocase(key, "nested_loop") || text_is_nocase(key, "block-nl-join") ||
           text_is_nocase(key, "duplicates_removal") || text_is_nocase(key, "read_sorted_file") ||
           text_is_nocase(key, "filesort") || text_is_nocase(key, "range-checked-for-each-record");
}

/* Lists the tables of a block in the order of the text, which is that of their joins. */
static bool find_tables(struct block_reader *reader, const struct json_value *block)
{
    reader->tables.count = 0;
    if (!open_value(reader, block))
        return false;
    while (reader->open.count) {
        struct search *search = &reader->open.items[reader->open.count - 1];
        const struct json_value *value = search->next;
        if (!value) {
            reader->open.count--;
            continue;
        }
        search->next = value->next;
        if (text_is_nocase(value->key, "table")) {
            struct table *table = ADD(reader, tables);
            if (!table)
                return false;
            *table = (struct table){value, value->parent == block ? NULL : value->parent,
                                    json_member(value->parent, "keys")};
        } else if ((value->parent->type == JSON_TYPE_ARRAY || holds_tables(value->key)) &&
                   !open_value(reader, value)) {
            return false;
        }
    }
    if (reader->tables.count || !json_member(block, "message"))
        return true;
    struct table *message = ADD(reader, tables);
    if (message)
        *message = (struct table){.object = block};
    return message;
}

/* The block that fills a temporary table goes below its scan. */
static bool enqueue_source(struct block_reader *reader, const struct json_value *table,
                           struct node *scan)
{
    const struct json_value *source = json_member(table, "materialized_from_subquery");
    source = source ? source : json_member(table, "materialized");
    if (!source)
        return true;
    bool is_shared = json_member(source, "sharing_temporary_table_with");
    struct socket socket = {scan, PLANGATE_ROLE_INPUT};
    if (!mysql_stack_operator(reader->builder, &socket,
                              is_shared ? TEXT("materialize (query plan printed elsewhere)")
                                        : TEXT("materialize"),
                              scan->text_line))
        return false;
    /* MySQL calls a materialized subquery dependent for the value that is looked up in it. */
    socket.parent->is_kept = text_starts_nocase(scan->op.table, "<materialized") ||
                             !(flag_in(source, "dependent") || flag_in(source, "lateral"));
    return is_shared || enqueue(reader, (struct pending){source, socket, false, NULL});
}

static bool stack_statement(struct block_reader *reader, struct socket *socket,
                            const struct json_value *block)
{
    plangate_kind write = PLANGATE_KIND_OTHER;
    plangate_text target = NO_TEXT;
    const struct json_value *inner = block;
    for (const struct json_value *next; (next = json_member(inner, "ordering_operation"));)
        inner = next;
    if (!find_tables(reader, inner))
        return false;
    for (uint32_t i = 0; i < reader->tables.count && !write; i++) {
        const struct json_value *table = reader->tables.items[i].object;
        bool deletes_all = text_is_nocase(string_in(table, "message"), "Deleting all rows");
        write = flag_in(table, "update")                                ? PLANGATE_KIND_UPDATE
                : flag_in(table, "delete") || deletes_all               ? PLANGATE_KIND_DELETE
                : flag_in(table, "insert") || flag_in(table, "replace") ? PLANGATE_KIND_INSERT
                                                                        : PLANGATE_KIND_OTHER;
        target = write ? string_in(table, "table_name") : NO_TEXT;
    }
    struct access only = blank_access;
    if (reader->tables.count == 1)
        only.flags = flags_of(reader->tables.items);
    return mysql_stack_statement(reader->builder, socket, write, target,
                                 reader->tables.count == 1 ? &only : NULL);
}

static bool uses_outer_values(const struct access *first)
{
    return mysql_facts_of(first->scan)->uses_other_tables ||
           mysql_names_other_table(first->condition, first->table);
}

static bool add_tables(struct block_reader *reader, struct pending pending, struct node **top)
{
    struct builder *builder = reader->builder;
    if (!find_tables(reader, pending.object))
        return false;
    uint32_t count = reader->tables.count;
    if (!count)
        return build_fail(builder, (struct place){.line = reader->line},
                          "a query block at or after this line is not understood\n"
                          "dump the plan with FORMAT=TRADITIONAL");
    reader->accesses.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct access *access = ADD(reader, accesses);
        if (!access)
            return false;
        read_access(reader, &reader->tables.items[i], access);
        access->flags |= flag_in(pending.object, "recursive") && !i ? ACCESS_RECURSIVE : 0;
    }
    const struct access *accesses = reader->accesses.items;
    if (!(*top = mysql_add_accesses(builder, pending.socket, reader->accesses.items, count)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!enqueue_source(reader, reader->tables.items[i].object, accesses[i].scan) ||
            (reader->tables.items[i].object != pending.object &&
             !enqueue_subqueries(reader, reader->tables.items[i].object, accesses[i].top)))
            return false;
    return true;
}

static const struct wrapper {
    const char *key;
    plangate_text plain; /* The operator that it stands for; may be empty. */
    plangate_text with_temporary_table;
} wrappers[] = {
    {"query_block", TEXT_OF(""), TEXT_OF("")},
    {"insert_from", TEXT_OF(""), TEXT_OF("")},
    {"ordering_operation", TEXT_OF(""), TEXT_OF("temporary table")},
    {"grouping_operation", TEXT_OF("group aggregate"), TEXT_OF("aggregate using temporary table")},
    {"duplicates_removal", TEXT_OF("remove duplicates"), TEXT_OF("temporary table")},
    {"windowing", TEXT_OF("window"), TEXT_OF("window")},
    {"window_functions_computation", TEXT_OF("window"), TEXT_OF("window")},
    {"buffer_result", TEXT_OF("temporary table"), TEXT_OF("temporary table")},
    {"temporary_table", TEXT_OF("temporary table"), TEXT_OF("temporary table")},
    {"filesort", TEXT_OF(""), TEXT_OF("")},
};

/* Moves into the object that the current one wraps, and stacks its operators. Returns false at the
 * innermost, and on a failure. */
static bool enter_wrapper(struct block_reader *reader, struct pending *pending)
{
    struct builder *builder = reader->builder;
    FOR_EACH_JSON_MEMBER (inner, pending->object) {
        const struct wrapper *wrapper = wrappers;
        while (wrapper < wrappers + COUNT_OF(wrappers) && !text_is_nocase(inner->key, wrapper->key))
            wrapper++;
        if (wrapper == wrappers + COUNT_OF(wrappers) || json_first_item(inner))
            continue;
        plangate_text name = flag_in(inner, "using_temporary_table") ? wrapper->with_temporary_table
                                                                     : wrapper->plain;
        plangate_text sort_key = string_in(inner, "sort_key");
        bool sorts = sort_key.size || flag_in(inner, "using_filesort");
        pending->object = inner;
        return (!sorts ||
                (mysql_stack_operator(builder, &pending->socket, TEXT("sort"), reader->line) &&
                 mysql_add_token(builder, pending->socket.parent, TEXT("sort key"), sort_key,
                                 PLANGATE_TOKEN_EXPRESSION))) &&
               (!name.size || mysql_stack_operator(builder, &pending->socket, name, reader->line));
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
    if (!mysql_stack_operator(reader->builder, &pending.socket, name, reader->line))
        return false;
    *top = pending.socket.parent;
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
                               (!operation && uses_outer_values(reader->accesses.items))))
        make_dependent(pending.subquery ? pending.subquery : head);
    while (depth--)
        if (!enqueue_subqueries(reader, levels[depth], top))
            return false;
    return true;
}

bool mysql_add_query_blocks(struct builder *builder, const struct json_value *top)
{
    struct block_reader reader = {.builder = builder};
    struct socket socket = {NULL, PLANGATE_ROLE_INPUT};
    const struct json_value *block = json_member(top, "query_block");
    builder->plan->elapsed_ms = figure_in(block, "r_total_time_ms");
    if (!stack_statement(&reader, &socket, block) ||
        !enqueue(&reader, (struct pending){top, socket, false, NULL}))
        return false;
    for (uint32_t i = 0; i < reader.queue.count; i++)
        if (!add_block(&reader, reader.queue.items[i]))
            return false;
    return true;
}
