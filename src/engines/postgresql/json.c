/* EXPLAIN (FORMAT JSON). Each node is put into the words of the text format, so that both go
 * through the same code from there. */
#include "base/buffer.h"
#include "base/json_load.h"
#include "base/number.h"
#include "engines/postgresql/reader.h"
#include "input/entries.h"
#include "plan/text_copy.h"
#include "sql/comments.h"

#include <jansson.h>

struct json_reader {
    struct postgresql_reader common;
    plangate_text unlocated; /* jansson keeps no lines, so each node is found again in the text. */
    uint32_t line;
    struct buffer words;
};

static plangate_text string_in(const json_t *object, const char *key)
{
    return text_of_string(json_string_value(json_object_get(object, key)));
}

static double number_in(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static plangate_text keep_words(struct json_reader *reader)
{
    if (reader->words.failed)
        build_no_memory(reader->common.builder);
    plangate_text kept = build_copy(reader->common.builder, buffer_text(&reader->words));
    reader->words.size = 0;
    return kept;
}

static void add_word(struct buffer *words, plangate_text word)
{
    buffer_add(words, words->size && word.size ? " " : "");
    buffer_add_text(words, word);
}

static void add_type(struct buffer *words, const json_t *node, plangate_text type)
{
    static const char *const aggregates[][2] = {
        {"Sorted", "GroupAggregate"}, {"Hashed", "HashAggregate"}, {"Mixed", "MixedAggregate"}};
    plangate_text strategy = string_in(node, "Strategy");
    plangate_text operation = string_in(node, "Operation");
    plangate_text join_type = string_in(node, "Join Type");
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
static plangate_text type_of(const json_t *node)
{
    if (json_object_get(node, "Remote Plan"))
        return TEXT("Task");
    return json_object_get(node, "PlannedStmt") ? TEXT("Distributed Subplan")
                                                : string_in(node, "Node Type");
}

static json_t *job_of(const json_t *node)
{
    return json_object_get(json_object_get(node, "Distributed Query"), "Job");
}

/* NULL past the last. */
static json_t *child_of(const json_t *node, size_t position)
{
    const json_t *lists[] = {
        json_object_get(node, "Plans"),
        json_object_get(json_object_get(node, "Distributed Query"), "Subplans"),
        json_object_get(job_of(node), "Tasks"),
        json_array_get(json_object_get(node, "Remote Plan"), 0),
        json_object_get(node, "PlannedStmt"),
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        json_t *child = json_array_get(lists[i], position);
        if (child)
            return i && json_object_get(child, "Plan") ? json_object_get(child, "Plan") : child;
        position -= json_array_size(lists[i]);
    }
    return NULL;
}

static plangate_text name_of(struct json_reader *reader, const json_t *node)
{
    struct buffer *words = &reader->words;
    plangate_text stage = string_in(node, "Partial Mode");
    add_word(words,
             json_is_true(json_object_get(node, "Parallel Aware")) ? TEXT("Parallel") : NO_TEXT);
    add_word(words, json_is_true(json_object_get(node, "Async Capable")) ? TEXT("Async") : NO_TEXT);
    add_word(words, text_is_nocase(stage, "Simple") ? NO_TEXT : stage);
    add_type(words, node, type_of(node));
    add_word(words, string_in(node, "Command"));
    add_word(words, text_is_nocase(string_in(node, "Scan Direction"), "Backward") ? TEXT("Backward")
                                                                                  : NO_TEXT);
    return keep_words(reader);
}

static void read_objects(struct json_reader *reader, struct node *node, const json_t *json)
{
    static const char *const keys[] = {"Relation Name",       "CTE Name",        "Function Name",
                                       "Table Function Name", "Tuplestore Name", "Alias"};
    struct builder *builder = reader->common.builder;
    facts_of(node)->provider = build_copy(builder, string_in(json, "Custom Plan Provider"));
    node->op.index = build_copy(builder, string_in(json, "Index Name"));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        plangate_text name = build_copy(builder, string_in(json, keys[i]));
        if (!name.size)
            continue;
        postgresql_set_object(node, build_qualified(builder, string_in(json, "Schema"), name),
                              build_copy(builder, string_in(json, "Alias")));
        return;
    }
}

static uint32_t count_in(const json_t *object, const char *key)
{
    double count = number_in(object, key);
    return count >= 0 && count < 1e9 ? (uint32_t)count : 0;
}

static void read_motion(struct node *node, const json_t *json)
{
    if (!text_ends_nocase(node->base_name, "motion"))
        return;
    node->op.senders = count_in(json, "Senders");
    node->op.receivers = count_in(json, "Receivers");
    node->slice = count_in(json, "Slice");
}

static void add_scalar(struct buffer *words, const json_t *value)
{
    if (json_is_number(value))
        buffer_add(words, number_format(json_number_value(value)).text);
    else if (json_is_boolean(value))
        buffer_add(words, json_is_true(value) ? "true" : "false");
    else
        buffer_add(words, json_string_value(value));
}

/* A list's items, or an object's fields as the text format gives settings. Deeper levels are left
 * out. */
static plangate_text value_of(struct json_reader *reader, json_t *value)
{
    struct buffer *words = &reader->words;
    size_t position;
    const char *key;
    json_t *item;
    add_scalar(words, value);
    json_array_foreach (value, position, item) {
        buffer_add(words, position && words->size ? ", " : "");
        add_scalar(words, item);
    }
    json_object_foreach (value, key, item) {
        buffer_printf(words, "%s%s = '", words->size ? ", " : "", key);
        add_scalar(words, item);
        buffer_add_char(words, '\'');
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
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(key, starts[i]))
            return !text_starts_nocase(key, "Plann");
    return false;
}

static bool read_fields(struct json_reader *reader, struct node *node, json_t *json)
{
    const char *name;
    json_t *value;
    json_object_foreach (json, name, value) {
        plangate_text key = text_of_string(name);
        /* The text format leaves out what is zero or false, which here is most of a node. */
        bool says_nothing =
            json_is_false(value) ||
            (json_is_number(value) && json_number_value(value) == 0 &&
             !text_starts_nocase(key, "Workers") && !text_starts_nocase(key, "Heap"));
        plangate_text words =
            says_nothing || is_in_the_model(key) ? NO_TEXT : value_of(reader, value);
        if (!words.size)
            continue;
        if (!postgresql_detail(&reader->common, node, build_copy(reader->common.builder, key),
                               words))
            return false;
        if (!json_is_string(value) && !json_is_array(value) && !json_is_object(value))
            ((plangate_token *)node->op.tokens)[node->op.token_count - 1].type =
                PLANGATE_TOKEN_NUMBER;
    }
    return true;
}

static void read_sort_space(plangate_operator *op, const json_t *json)
{
    if (text_is_nocase(string_in(json, "Sort Space Type"), "Disk")) {
        op->spilled_kb = fmax(0, op->spilled_kb) + number_in(json, "Sort Space Used");
        op->traits |= PLANGATE_SPILLS;
    }
}

static bool read_figures(struct json_reader *reader, struct node *node, const json_t *json)
{
    plangate_operator *op = &node->op;
    facts_of(node)->startup_cost = number_in(json, "Startup Cost");
    op->cost = number_in(json, "Total Cost");
    op->rows = number_in(json, "Plan Rows");
    if (number_in(json, "Actual Loops") >= 0)
        postgresql_actuals(node, number_in(json, "Actual Total Time"),
                           number_in(json, "Actual Rows"), number_in(json, "Actual Loops"));
    read_sort_space(op, json);
    size_t position;
    json_t *worker;
    json_array_foreach (json_object_get(json, "Workers"), position, worker) {
        read_sort_space(op, worker);
        postgresql_worker_time(node, number_in(worker, "Actual Total Time"),
                               number_in(worker, "Actual Loops"));
    }
    facts_of(node)->has_no_columns = number_in(json, "Plan Width") == 0;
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

static uint32_t locate_next_node(struct json_reader *reader)
{
    plangate_text *text = &reader->unlocated;
    const plangate_text key = TEXT("\"Node Type\"");
    const char *found = memmem(text->data, text->size, key.data, key.size);
    if (found) {
        reader->line += (uint32_t)text_count(text_between(text->data, found), '\n');
        *text = text_between(found + key.size, text_end(*text));
    }
    return reader->line;
}

static struct node *read_node(struct json_reader *reader, json_t *json, struct node *parent)
{
    struct builder *builder = reader->common.builder;
    plangate_text relationship = string_in(json, "Parent Relationship");
    plangate_text label = string_in(json, "Subplan Name");
    label = build_copy(
        builder, label.size || !text_ends_nocase(relationship, "Plan") ? label : relationship);
    uint32_t line = json_object_get(json, "Node Type") ? locate_next_node(reader) : reader->line;
    struct node *node = postgresql_add_node(&reader->common, parent, label, line);
    if (!node || !postgresql_name_node(&reader->common, node, name_of(reader, json)))
        return NULL;
    read_objects(reader, node, json);
    read_motion(node, json);
    if (json_object_get(json, "Plans") && !json_is_array(json_object_get(json, "Plans")))
        build_fail_at(builder, node, "damaged plan: \"Plans\" is no list" DUMP_AGAIN);
    return builder->status == PLANGATE_OK && read_figures(reader, node, json) &&
                   read_fields(reader, node, json) && read_fields(reader, node, job_of(json))
               ? node
               : NULL;
}

struct visit {
    struct node *node;
    const json_t *json;
    size_t next;
};

static bool read_tree(struct json_reader *reader, json_t *json)
{
    struct builder *builder = reader->common.builder;
    LIST_OF(struct visit) path = {0};
    do {
        struct node *node =
            read_node(reader, json, path.count ? path.items[path.count - 1].node : NULL);
        struct visit *visit = node ? build_checked(builder, LIST_ADD(builder->arena, path)) : NULL;
        if (!visit)
            return false;
        *visit = (struct visit){node, json, 0};
        while (path.count && !(json = child_of(path.items[path.count - 1].json,
                                               path.items[path.count - 1].next++)))
            path.count--;
    } while (path.count);
    return true;
}

static bool fail_to_load(struct builder *builder, const json_error_t *error)
{
    /* jansson goes on to quote the text, which may be a literal. */
    plangate_text reason = text_of_string(error->text);
    bool is_too_deep = json_error_code(error) == json_error_stack_overflow;
    return build_fail(
        builder, (struct place){.line = error->line > 0 ? (uint32_t)error->line - 1 : 0},
        "%s plan: its JSON cannot be read: %.*s%s",
        is_too_deep ? "too deep a" : "incomplete or damaged",
        TEXT_ARGS(text_head(reason, text_find_nocase(reason, " near "))),
        is_too_deep ? "\nJSON plans can be 1,000 nodes deep; use the text format" : DUMP_AGAIN);
}

/* Each value follows a comma or a bracket. Short text cannot have too many, and is not counted. */
static bool check_size(struct builder *builder, plangate_text text)
{
    return text.size <= PLANGATE_MAX_DETAILS ||
           build_check_details(builder, text_count(text, ',') + text_count(text, '[') +
                                            text_count(text, '{'));
}

static bool parse(struct builder *builder)
{
    struct json_reader *reader = (struct json_reader *)postgresql_start(builder, sizeof *reader);
    plangate_text text = {builder->text, builder->size};
    if (!reader || !check_size(builder, text))
        return false;
    json_error_t error;
    json_t *json;
    if (json_load_text(text, JSON_DECODE_INT_AS_REAL, &json, &error) == PLANGATE_NO_MEMORY)
        return build_no_memory(builder);
    if (!json)
        return fail_to_load(builder, &error);
    reader->common.has_trailer = true;
    reader->unlocated = text;
    reader->line = 0;
    reader->words = (struct buffer){0};
    plangate_summary *summary = &builder->plan->summary;
    plangate_text logged = build_copy(builder, string_in(json, "Query Text"));
    if (!summary->statement.size)
        summary->statement = logged_subject(&postgresql_engine, logged);
    summary->parameters = build_copy(builder, string_in(json, "Query Parameters"));
    if (!summary->name.size)
        summary->name = sql_comment_name(&postgresql_engine.sql, logged);
    if (read_tree(reader, json_object_get(json, "Plan")))
        read_fields(reader, builder->nodes.items[0], json);
    buffer_free(&reader->words);
    json_decref(json);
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
