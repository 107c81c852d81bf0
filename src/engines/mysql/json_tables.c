#include "engines/mysql/json_tables.h"

enum member {
    MEMBER_OTHER,
    MEMBER_ACCESS_TYPE,
    MEMBER_CONDITION,
    MEMBER_COSTS,
    MEMBER_FILTERED,
    MEMBER_INDEX_CONDITION,
    MEMBER_JOIN_BUFFER,
    MEMBER_KEY,
    MEMBER_MESSAGE,
    MEMBER_NAME,
    MEMBER_PARTITIONS,
    MEMBER_POSSIBLE_KEYS,
    MEMBER_REF,
    MEMBER_ROWS,
    MEMBER_SOURCE,
    MEMBER_R_FILTERED,
    MEMBER_R_LOOPS,
    MEMBER_R_ROWS,
    MEMBER_R_TABLE_TIME,
    MEMBER_R_TOTAL_TIME,
    MEMBER_COUNT,
};

/* The keys of a table's object, with what their presence says of its access or its statement. */
// clang-format off
static const struct key_row {
    struct name name;
    enum member member;
    unsigned flags;
    plangate_kind write;
} key_rows[] = {
    {NAME("access_type"), .member = MEMBER_ACCESS_TYPE},
    {NAME("attached_condition"), .member = MEMBER_CONDITION, .flags = ACCESS_FILTERS},
    {NAME("cost_info"), .member = MEMBER_COSTS},
    {NAME("delete"), .write = PLANGATE_KIND_DELETE},
    {NAME("filtered"), .member = MEMBER_FILTERED},
    {NAME("first_match"), .flags = ACCESS_SEMI},
    {NAME("index_condition"), .member = MEMBER_INDEX_CONDITION, .flags = ACCESS_PUSHES_DOWN},
    {NAME("insert"), .write = PLANGATE_KIND_INSERT},
    {NAME("key"), .member = MEMBER_KEY},
    {NAME("materialized"), .member = MEMBER_SOURCE},
    {NAME("materialized_from_subquery"), .member = MEMBER_SOURCE},
    {NAME("message"), .member = MEMBER_MESSAGE},
    {NAME("not_exists"), .flags = ACCESS_ANTI},
    {NAME("partitions"), .member = MEMBER_PARTITIONS},
    {NAME("possible_keys"), .member = MEMBER_POSSIBLE_KEYS},
    {NAME("r_filtered"), .member = MEMBER_R_FILTERED},
    {NAME("r_loops"), .member = MEMBER_R_LOOPS},
    {NAME("r_rows"), .member = MEMBER_R_ROWS},
    {NAME("r_table_time_ms"), .member = MEMBER_R_TABLE_TIME},
    {NAME("r_total_time_ms"), .member = MEMBER_R_TOTAL_TIME},
    {NAME("range_checked_for_each_record"), .flags = ACCESS_REPLANNED},
    {NAME("ref"), .member = MEMBER_REF},
    {NAME("replace"), .write = PLANGATE_KIND_INSERT},
    {NAME("rows"), .member = MEMBER_ROWS},
    {NAME("rows_examined_per_scan"), .member = MEMBER_ROWS},
    {NAME("table_function"), .flags = ACCESS_FUNCTION},
    {NAME("table_name"), .member = MEMBER_NAME},
    {NAME("update"), .write = PLANGATE_KIND_UPDATE},
    {NAME("using_index"), .flags = ACCESS_COVERS},
    {NAME("using_index_for_group_by"), .flags = ACCESS_SKIPS},
    {NAME("using_index_for_skip_scan"), .flags = ACCESS_SKIPS},
    {NAME("using_join_buffer"), .member = MEMBER_JOIN_BUFFER},
};
// clang-format on

static plangate_text joined_strings(struct builder *builder, const struct json_value *list)
{
    const struct json_value *first = json_first_item(list);
    if (!first || !first->next)
        return json_string_of(first);
    size_t size = 0;
    FOR_EACH_JSON_ITEM (item, list)
        size += json_string_of(item).size + 1;
    char *start = BUILD_ARRAY(builder, char, size);
    if (!start)
        return NO_TEXT;
    char *end = start;
    FOR_EACH_JSON_ITEM (item, list)
        end = mempcpy(mempcpy(end, json_string_of(item).data, json_string_of(item).size), ",", 1);
    return (plangate_text){start, size - 1};
}

static void sort_members(struct json_table *table, struct access *access,
                         const struct json_value **members)
{
    static const struct name_table keys = NAME_TABLE(key_rows);
    FOR_EACH_JSON_MEMBER (member, table->object) {
        const struct key_row *row = name_table_find(&keys, member->key);
        if (!row)
            continue;
        members[row->member] = member;
        access->flags |= row->flags;
        if (row->write && member->type != JSON_TYPE_FALSE)
            table->write = row->write;
    }
}

/* MariaDB has the facts of a join or a sort in an object around the table's. */
static void read_wrapper(struct json_table *table, struct access *access,
                         const struct json_value *wrapper)
{
    table->source = table->source ? table->source : json_member(wrapper, "materialized");
    plangate_text buffer = string_in(wrapper, "join_type");
    access->join_condition = string_in(wrapper, "attached_condition");
    access->sort_key = string_in(wrapper, "sort_key");
    access->flags |= (buffer.size ? mysql_flag_of_buffer(buffer) : 0) |
                     (access->sort_key.size ? ACCESS_SORTED : 0) |
                     (json_member(wrapper, "keys") ? ACCESS_REPLANNED : 0);
}

static void read_table(struct builder *builder, struct json_table *table, struct access *access)
{
    const struct json_value *members[MEMBER_COUNT] = {0};
    sort_members(table, access, members);
    table->source = members[MEMBER_SOURCE];
    table->name = access->table = json_string_of(members[MEMBER_NAME]);
    access->line = members[MEMBER_NAME] ? members[MEMBER_NAME]->line : 0;
    access->type = json_string_of(members[MEMBER_ACCESS_TYPE]);
    access->key = json_string_of(members[MEMBER_KEY]);
    access->ref = joined_strings(builder, members[MEMBER_REF]);
    access->partitions = joined_strings(builder, members[MEMBER_PARTITIONS]);
    access->possible_keys = joined_strings(builder, members[MEMBER_POSSIBLE_KEYS]);
    access->extra = json_string_of(members[MEMBER_MESSAGE]);
    access->condition = json_string_of(members[MEMBER_CONDITION]);
    access->index_condition = json_string_of(members[MEMBER_INDEX_CONDITION]);
    access->rows = figure_of(members[MEMBER_ROWS]);
    access->filtered = figure_of(members[MEMBER_FILTERED]);
    access->cost = figure_in(members[MEMBER_COSTS], "prefix_cost");
    access->actual_rows = figure_of(members[MEMBER_R_ROWS]);
    access->actual_filtered = figure_of(members[MEMBER_R_FILTERED]);
    access->actual_loops = figure_of(members[MEMBER_R_LOOPS]);
    access->actual_ms = figure_of(
        members[members[MEMBER_R_TABLE_TIME] ? MEMBER_R_TABLE_TIME : MEMBER_R_TOTAL_TIME]);
    if (members[MEMBER_JOIN_BUFFER])
        access->flags |= mysql_flag_of_buffer(json_string_of(members[MEMBER_JOIN_BUFFER]));
    if (text_is_nocase(access->extra, "Deleting all rows")) {
        table->write = PLANGATE_KIND_DELETE;
        access->type = TEXT("ALL");
    } else if (table->write == PLANGATE_KIND_INSERT ||
               (!access->type.size && isnan(access->rows))) {
        access->table = access->type = NO_TEXT;
    }
}

static bool add_table(struct builder *builder, struct json_tables *list,
                      const struct json_value *object)
{
    struct json_table *table = build_checked(builder, LIST_ADD(builder->arena, list->tables));
    struct access *access = build_checked(builder, LIST_ADD(builder->arena, list->accesses));
    if (!table || !access)
        return false;
    *table = (struct json_table){.object = object};
    *access = blank_access;
    read_table(builder, table, access);
    if (object != list->block && object->parent != list->block)
        read_wrapper(table, access, object->parent);
    return true;
}

static bool holds_tables(plangate_text key)
{
    return text_is_nocase(key, "nested_loop") || text_is_nocase(key, "block-nl-join") ||
           text_is_nocase(key, "duplicates_removal") || text_is_nocase(key, "read_sorted_file") ||
           text_is_nocase(key, "filesort") ||
           text_is_nocase(key, "range-checked-for-each-record") ||
           text_is_nocase(key, "full-scan-on-null_key");
}

bool mysql_list_tables(struct builder *builder, struct json_tables *list,
                       const struct json_value *block)
{
    if (list->block == block)
        return true;
    list->block = block;
    list->tables.count = list->accesses.count = 0;
    for (const struct json_value *value = block->first; value;) {
        if (text_is_nocase(value->key, "table")) {
            if (!add_table(builder, list, value))
                return false;
        } else if (value->first &&
                   (value->parent->type == JSON_TYPE_ARRAY || holds_tables(value->key))) {
            value = value->first;
            continue;
        }
        value = value_after(value, block);
    }
    /* A block without tables says why it needs none. */
    return list->tables.count || !json_member(block, "message") || add_table(builder, list, block);
}
