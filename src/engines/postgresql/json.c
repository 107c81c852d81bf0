/* EXPLAIN (FORMAT JSON). A node's name and details get the words of the text format, so that both
 * give one tree. */
#include "base/buffer.h"
#include "engines/json_plan.h"
#include "engines/postgresql/json_fields.h"
#include "engines/postgresql/reader.h"
#include "input/entries.h"
#include "plan/text_copy.h"
#include "sql/comments.h"

struct json_reader {
    struct postgresql_reader common;
    struct arena values;
    struct buffer words;
};

static plangate_text keep_words(struct json_reader *reader)
{
    if (reader->words.failed)
        build_no_memory(reader->common.builder);
    plangate_text kept = build_copy(reader->common.builder, buffer_text(&reader->words));
    reader->words.size = 0;
    return kept;
}

static inline void add_word(struct buffer *words, plangate_text word)
{
    if (!word.size)
        return;
    if (words->size)
        buffer_add_char(words, ' ');
    buffer_add_text(words, word);
}

static void add_type(struct buffer *words, const struct fields *node, plangate_text type)
{
    static const char *const aggregates[][2] = {
        {"Sorted", "GroupAggregate"}, {"Hashed", "HashAggregate"}, {"Mixed", "MixedAggregate"}};
    plangate_text strategy = string_in(node, FIELD_STRATEGY);
    plangate_text operation = string_in(node, FIELD_OPERATION);
    plangate_text join_type = string_in(node, FIELD_JOIN_TYPE);
    for (size_t i = 0; i < COUNT_OF(aggregates) && text_is_nocase(type, "Aggregate"); i++)
        if (text_is_nocase(strategy, aggregates[i][0]))
            type = text_of_string(aggregates[i][1]);
    if (text_is_nocase(type, "SetOp") && text_is_nocase(strategy, "Hashed"))
        type = TEXT("HashSetOp");
    bool is_foreign_write = text_is_nocase(type, "Foreign Scan") && operation.size &&
                            !text_is_nocase(operation, "Select");
    if (text_is_nocase(type, "ModifyTable") || is_foreign_write) {
        add_word(words, is_foreign_write ? TEXT("Foreign") : NO_TEXT);
        type = operation;
    }
    bool has_join_type = join_type.size && !text_is_nocase(join_type, "Inner");
    if (has_join_type)
        text_take_end_nocase(&type, " Join");
    add_word(words, type);
    if (has_join_type) {
        add_word(words, join_type);
        add_word(words, TEXT("Join"));
    }
}

/* Citus's tasks and subplans are objects of other shapes, which its text shows as nodes. */
static plangate_text type_of(const struct fields *node)
{
    if (node->of[FIELD_REMOTE_PLAN])
        return TEXT("Task");
    return node->of[FIELD_PLANNED_STMT] ? TEXT("Distributed Subplan")
                                        : string_in(node, FIELD_NODE_TYPE);
}

static const struct json_value *job_of(const struct fields *node)
{
    return json_member(node->of[FIELD_DISTRIBUTED_QUERY], "Job");
}

static plangate_text name_of(struct json_reader *reader, const struct fields *node)
{
    struct buffer *words = &reader->words;
    plangate_text stage = string_in(node, FIELD_PARTIAL_MODE);
    add_word(words,
             json_is(node->of[FIELD_PARALLEL_AWARE], JSON_TYPE_TRUE) ? TEXT("Parallel") : NO_TEXT);
    add_word(words,
             json_is(node->of[FIELD_ASYNC_CAPABLE], JSON_TYPE_TRUE) ? TEXT("Async") : NO_TEXT);
    add_word(words, text_is_nocase(stage, "Simple") ? NO_TEXT : stage);
    add_type(words, node, type_of(node));
    add_word(words, string_in(node, FIELD_COMMAND));
    add_word(words, text_is_nocase(string_in(node, FIELD_SCAN_DIRECTION), "Backward")
                        ? TEXT("Backward")
                        : NO_TEXT);
    return keep_words(reader);
}

static void read_objects(struct json_reader *reader, struct node *node, const struct fields *json)
{
    static const enum field names[] = {FIELD_RELATION_NAME,   FIELD_CTE_NAME,
                                       FIELD_FUNCTION_NAME,   FIELD_TABLE_FUNCTION_NAME,
                                       FIELD_TUPLESTORE_NAME, FIELD_ALIAS};
    struct builder *builder = reader->common.builder;
    facts_of(node)->provider = string_in(json, FIELD_CUSTOM_PLAN_PROVIDER);
    node->op.index = string_in(json, FIELD_INDEX_NAME);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        plangate_text name = string_in(json, names[i]);
        if (!name.size)
            continue;
        postgresql_set_object(node, build_qualified(builder, string_in(json, FIELD_SCHEMA), name),
                              string_in(json, FIELD_ALIAS));
        return;
    }
}

static uint32_t count_in(const struct fields *json, enum field field)
{
    double count = number_in(json, field);
    return count >= 0 && count < 1e9 ? (uint32_t)count : 0;
}

static void read_motion(struct node *node, const struct fields *json)
{
    if (!text_ends_nocase(node->base_name, "motion"))
        return;
    node->op.senders = count_in(json, FIELD_SENDERS);
    node->op.receivers = count_in(json, FIELD_RECEIVERS);
    node->slice = count_in(json, FIELD_SLICE);
}

static void add_scalar(struct buffer *words, const struct json_value *value)
{
    if (value->type == JSON_TYPE_NUMBER)
        buffer_add(words, number_format(json_number_of(value)).text);
    else if (value->type != JSON_TYPE_NULL)
        buffer_add_text(words, value->text);
}

/* A list's items, or an object's fields as the text format gives settings. Deeper levels are left
 * out. */
static plangate_text value_of(struct json_reader *reader, const struct json_value *value)
{
    if (value->type == JSON_TYPE_STRING || value->type == JSON_TYPE_TRUE)
        return value->text;
    struct buffer *words = &reader->words;
    add_scalar(words, value);
    for (const struct json_value *item = value->first; item; item = item->next) {
        buffer_add(words, words->size ? ", " : "");
        if (value->type == JSON_TYPE_OBJECT)
            buffer_printf(words, "%.*s = '", TEXT_ARGS(item->key));
        add_scalar(words, item);
        buffer_add(words, value->type == JSON_TYPE_OBJECT ? "'" : "");
    }
    return keep_words(reader);
}

/* What the model has in fields of its own. */
static bool is_in_the_model(plangate_text key)
{
    static const char *const starts[] = {"Plan",
                                         "Node Type",
                                         "Parent Rel",
                                         "Subplan Name",
                                         "Actual ",
                                         "Startup Cost",
                                         "Total Cost",
                                         "Relation Name",
                                         "Schema",
                                         "Alias",
                                         "Index Name",
                                         "Query Text",
                                         "Query Parameters",
                                         "Distributed Query",
                                         "Remote Plan"};
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(key, starts[i]))
            return !text_starts_nocase(key, "Plann");
    return false;
}

/* The text format leaves out what is zero or false, which here is most of a node. */
static bool is_left_out(const struct json_value *member)
{
    return member->type == JSON_TYPE_FALSE || is_in_the_model(member->key) ||
           (json_number_of(member) == 0 && !text_starts_nocase(member->key, "Workers") &&
            !text_starts_nocase(member->key, "Heap"));
}

static bool read_details(struct json_reader *reader, struct node *node,
                         const struct json_value *object)
{
    FOR_EACH_JSON_MEMBER (member, object) {
        plangate_text words = is_left_out(member) ? NO_TEXT : value_of(reader, member);
        if (!words.size)
            continue;
        /* A figure is shown rounded, but counts with all its digits. */
        bool is_figure = member->type == JSON_TYPE_NUMBER || member->type == JSON_TYPE_TRUE;
        if (!postgresql_detail(&reader->common, node, member->key,
                               is_figure ? member->text : words))
            return false;
        if (is_figure)
            ((plangate_token *)node->op.tokens)[node->op.token_count - 1] =
                (plangate_token){member->key, words, PLANGATE_TOKEN_NUMBER};
    }
    return true;
}

static void read_sort_space(plangate_operator *op, const struct fields *json)
{
    if (text_is_nocase(string_in(json, FIELD_SORT_SPACE_TYPE), "Disk")) {
        op->spilled_kb = fmax(0, op->spilled_kb) + number_in(json, FIELD_SORT_SPACE_USED);
        op->traits |= PLANGATE_SPILLS;
    }
}

static bool read_figures(struct json_reader *reader, struct node *node, const struct fields *json)
{
    plangate_operator *op = &node->op;
    facts_of(node)->startup_cost = number_in(json, FIELD_STARTUP_COST);
    op->cost = number_in(json, FIELD_TOTAL_COST);
    op->rows = number_in(json, FIELD_PLAN_ROWS);
    double loops = number_in(json, FIELD_ACTUAL_LOOPS);
    if (loops >= 0)
        postgresql_actuals(node, number_in(json, FIELD_ACTUAL_TOTAL_TIME),
                           number_in(json, FIELD_ACTUAL_ROWS), loops);
    read_sort_space(op, json);
    FOR_EACH_JSON_ITEM (item, json->of[FIELD_WORKERS]) {
        struct fields worker;
        find_fields(&worker, item);
        read_sort_space(op, &worker);
        postgresql_worker_time(node, number_in(&worker, FIELD_ACTUAL_TOTAL_TIME),
                               number_in(&worker, FIELD_ACTUAL_LOOPS));
    }
    facts_of(node)->has_no_columns = number_in(json, FIELD_PLAN_WIDTH) == 0;
    if (postgresql_prints_no_figures(node))
        return true;
    struct builder *builder = reader->common.builder;
    bool is_like_root = isnan(op->rows) == isnan(builder->nodes.items[0]->op.rows) &&
                        isnan(op->rows) == isnan(op->cost);
    return (is_like_root && !(op->rows < 0) && !(op->cost < 0)) ||
           build_fail_at(
               builder, node,
               "damaged plan: this node's costs or rows are missing or are no numbers" DUMP_AGAIN);
}

static struct node *read_node(struct json_reader *reader, const struct fields *json,
                              struct node *parent)
{
    struct builder *builder = reader->common.builder;
    plangate_text relationship = string_in(json, FIELD_PARENT_RELATIONSHIP);
    plangate_text label = string_in(json, FIELD_SUBPLAN_NAME);
    label = label.size || !text_ends_nocase(relationship, "Plan") ? label : relationship;
    const struct json_value *start =
        json->of[FIELD_NODE_TYPE] ? json->of[FIELD_NODE_TYPE] : json->object;
    struct node *node =
        postgresql_add_node(&reader->common, parent, label, start ? start->line : 0);
    if (!node || !postgresql_name_node(&reader->common, node, name_of(reader, json)))
        return NULL;
    read_objects(reader, node, json);
    read_motion(node, json);
    if (json->of[FIELD_PLANS] && !json_is(json->of[FIELD_PLANS], JSON_TYPE_ARRAY))
        build_fail_at(builder, node, "damaged plan: \"Plans\" is no list" DUMP_AGAIN);
    else if (json->repeats)
        build_fail_at(builder, node, "damaged plan: two nodes have run together" DUMP_AGAIN);
    return builder->status == PLANGATE_OK && read_figures(reader, node, json) &&
                   read_details(reader, node, json->object) &&
                   read_details(reader, node, job_of(json))
               ? node
               : NULL;
}

/* The items of a list that have yet to become children. */
struct pending {
    struct node *parent;
    const struct json_value *next;
    bool may_be_wrapped; /* Citus has an item's node in its "Plan". */
};

static bool read_tree(struct json_reader *reader, const struct json_value *object)
{
    LIST_OF(struct pending) stack = {0};
    for (struct node *parent = NULL;;) {
        struct fields json;
        find_fields(&json, object);
        struct node *node = read_node(reader, &json, parent);
        if (!node)
            return false;
        const struct json_value *lists[] = {
            json.of[FIELD_PLANS],
            json_member(json.of[FIELD_DISTRIBUTED_QUERY], "Subplans"),
            json_member(job_of(&json), "Tasks"),
            json_first_item(json.of[FIELD_REMOTE_PLAN]),
            json.of[FIELD_PLANNED_STMT],
        };
        for (size_t i = COUNT_OF(lists); i--;) {
            if (!json_first_item(lists[i]))
                continue;
            struct pending *added = LIST_ADD(&reader->values, stack);
            if (!added)
                return build_no_memory(reader->common.builder);
            *added = (struct pending){node, lists[i]->first, i > 0};
        }
        if (!stack.count)
            return true;
        struct pending *top = &stack.items[stack.count - 1];
        const struct json_value *wrapped =
            top->may_be_wrapped ? json_member(top->next, "Plan") : NULL;
        parent = top->parent;
        object = wrapped ? wrapped : top->next;
        top->next = top->next->next;
        stack.count -= !top->next;
    }
}

static void read_plan(struct json_reader *reader, const struct json_value *json)
{
    struct builder *builder = reader->common.builder;
    plangate_summary *summary = &builder->plan->summary;
    plangate_text logged = build_copy(builder, json_string_of(json_member(json, "Query Text")));
    if (!summary->statement.size)
        summary->statement = logged_subject(&postgresql_engine, logged);
    summary->parameters =
        build_copy(builder, json_string_of(json_member(json, "Query Parameters")));
    if (!summary->name.size)
        summary->name = sql_comment_name(&postgresql_engine.sql, logged);
    if (read_tree(reader, json_member(json, "Plan")))
        read_details(reader, builder->nodes.items[0], json);
}

static bool parse(struct builder *builder)
{
    struct json_reader *reader = (struct json_reader *)postgresql_start(builder, sizeof *reader);
    if (!reader)
        return false;
    reader->common.has_trailer = true;
    reader->words = (struct buffer){0};
    const struct json_value *json =
        build_json(builder, (struct json_document){.values = &reader->values},
                   (plangate_text){builder->text, builder->size});
    if (json)
        read_plan(reader, json);
    buffer_free(&reader->words);
    arena_free(&reader->values);
    return builder->status == PLANGATE_OK;
}

const struct layout postgresql_json = {
    .name = "json",
    .engine = &postgresql_engine,
    .parse = parse,
    .interpret = postgresql_interpret,
    .has_run = postgresql_has_run,
    .is_outline = true,
};
