/* What a node's own line says, short of its figures. */
#include "base/number.h"
#include "engines/postgresql/reader.h"

struct parts {
    plangate_text name; /* With the words that qualify it. */
    plangate_text rest;
    const struct operator_row *row;
    plangate_join_type join_type;
    bool is_parallel;
    bool is_stage;
};

/* Words that only qualify a name, at its start. */
ALWAYS_INLINE bool is_qualifier(struct parts *parts, plangate_text word)
{
    if (text_is_nocase(word, "Parallel"))
        return parts->is_parallel = true;
    if (text_is_nocase(word, "Partial") || text_is_nocase(word, "Finalize"))
        return parts->is_stage = true;
    return text_is_nocase(word, "Async") || text_is_nocase(word, "Streaming");
}

/* A name is made of capitalised words, bar the odd one in Greenplum. Returns it without the words
 * that qualify it. */
static plangate_text take_name(struct parts *parts, plangate_text line)
{
    const char *start = line.data;
    const char *base = start;
    const char *end = start;
    bool is_scan = false;
    plangate_text rest = line;
    while (rest.size && is_letter(rest.data[0]) && !is_scan) {
        plangate_text word = {rest.data, text_span_any(rest, " \t")};
        if (text_is_nocase(word, "on") || text_is_nocase(word, "using") ||
            text_is_nocase(word, "for"))
            break;
        end = text_end(word);
        rest = text_trim_gap(text_drop(rest, word.size));
        is_scan = text_ends_nocase(word, "Scan");
        if (word.data == base && rest.size && is_qualifier(parts, word))
            base = rest.data;
    }
    const char *backward = rest.data;
    bool is_backward = is_scan && text_take_keyword(&rest, "Backward");
    parts->name = text_between(start, is_backward ? backward + strlen("Backward") : end);
    parts->rest = rest;
    return text_between(base < end ? base : end, end);
}

/* "Right Anti Join", or Greenplum's "EXISTS Join" and "Left Anti Semi". False for other words. */
static bool read_join_type(plangate_text words, plangate_join_type *type)
{
    while (words.size && !text_is_nocase(words, "Join")) {
        plangate_text word = text_take_word(&words);
        if (text_is_nocase(word, "Anti"))
            *type = PLANGATE_JOIN_ANTI;
        else if (text_is_nocase(word, "Semi") || text_is_nocase(word, "EXISTS") ||
                 text_is_nocase(word, "IN"))
            *type = *type == PLANGATE_JOIN_ANTI ? *type : PLANGATE_JOIN_SEMI;
        else if (text_is_nocase(word, "Left"))
            *type = PLANGATE_JOIN_LEFT;
        else if (text_is_nocase(word, "Right"))
            *type = PLANGATE_JOIN_RIGHT;
        else if (text_is_nocase(word, "Full"))
            *type = PLANGATE_JOIN_FULL;
        else
            return false;
    }
    return true;
}

/* A join's name in the table, without its type. Greenplum has "Hash Left Anti Semi (Not-In) Join".
 */
static plangate_text without_join_type(struct parts *parts, plangate_text base)
{
    if (!text_ends_nocase(base, " Join") && !text_starts_nocase(parts->rest, "(Not-In)"))
        return base;
    plangate_text words = base;
    plangate_text join = text_take_keyword(&words, "Hash")          ? TEXT("hash join")
                         : text_take_keyword(&words, "Merge")       ? TEXT("merge join")
                         : text_take_keyword(&words, "Nested Loop") ? TEXT("nested loop")
                                                                    : base;
    return read_join_type(words, &parts->join_type) ? join : base;
}

static void split(struct parts *parts, plangate_text line)
{
    parts->join_type = PLANGATE_JOIN_INNER;
    parts->is_parallel = parts->is_stage = false;
    plangate_text base = take_name(parts, line);
    if (text_starts_nocase(base, "SetOp") || text_starts_nocase(base, "HashSetOp"))
        base = text_take_word(&base);
    parts->row = name_table_find(&postgresql_nodes, without_join_type(parts, base));
}

enum resemblance postgresql_resemblance(plangate_text line)
{
    struct parts parts;
    split(&parts, text_trim_end(line));
    if (!parts.row)
        return NO_NODE;
    bool is_scan = text_contains_nocase(parts.name, "Scan");
    if (is_scan &&
        (text_starts_nocase(parts.rest, "on ") || text_starts_nocase(parts.rest, "using ")))
        return NODE_WITH_OBJECT;
    return !parts.rest.size || parts.row->opens || is_scan ||
                   (is_write(parts.row->kind) && text_starts_nocase(parts.rest, "on "))
               ? BARE_NODE_NAME
               : NO_NODE;
}

/* Takes a dotted name, and drops its quotes in place. */
static plangate_text take_object(plangate_text *text)
{
    char *start = (char *)text->data;
    bool quoted = false;
    size_t size = text_span_any(*text, " \"");
    size_t i = size;
    for (; i < text->size && (quoted || text->data[i] != ' '); i++) {
        bool is_doubled = quoted && text_starts_nocase(text_after(*text, i), "\"\"");
        if (text->data[i] == '"' && !is_doubled)
            quoted = !quoted;
        else
            start[size++] = text->data[i];
        i += is_doubled;
    }
    *text = text_trim_gap(text_drop(*text, i));
    return (plangate_text){start, size};
}

static bool is_built_in(plangate_text function)
{
    static const char *const starts[] = {"generate_",  "unnest",   "json", "regexp_",
                                         "string_to_", "xmltable", "pg_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(text_bare_name(function), starts[i]))
            return true;
    return false;
}

void postgresql_set_object(struct node *node, plangate_text object, plangate_text alias)
{
    plangate_operator *op = &node->op;
    bool names_table =
        op->kind == PLANGATE_KIND_SCAN || op->kind == PLANGATE_KIND_UNKNOWN || is_write(op->kind);
    if (op->traits & PLANGATE_FEEDS_FETCH) {
        op->index = object;
    } else if (names_table) {
        op->table = object;
        op->alias = is_name_of(alias, object) ? NO_TEXT : alias;
    } else {
        facts_of(node)->source = object;
        op->alias = alias.size ? alias : text_bare_name(object);
    }
    if (op->kind == PLANGATE_KIND_ROUTINE && !is_built_in(object))
        op->traits |= PLANGATE_HIDES_WORK;
}

/* "2:1  (slice3; segments: 2)" */
static void read_motion(struct node *node, plangate_text rest)
{
    if (count_take(&rest, &node->op.senders) && text_take_nocase(&rest, ":"))
        count_take(&rest, &node->op.receivers);
    text_take_until(&rest, '(');
    if (text_take_nocase(&rest, "slice"))
        count_take(&rest, &node->slice);
    if (!node->op.senders && text_take_nocase(&rest, "; segments:"))
        count_take(&rest, &node->op.senders);
}

static void read_objects(struct node *node, plangate_text rest)
{
    if (text_starts_nocase(rest, "(")) { /* A Custom Scan's provider. */
        text_take_until(&rest, ')');
        rest = text_trim_start(rest);
    }
    if (!rest.size)
        return;
    if (text_take_keyword(&rest, "using"))
        node->op.index = take_object(&rest);
    bool has_on = text_take_keyword(&rest, "on");
    if (!rest.size || text_starts_nocase(rest, "(") ||
        (!has_on && !text_ends_nocase(node->op.name, "scan")))
        return;
    plangate_text object = take_object(&rest);
    postgresql_set_object(node, object,
                          text_starts_nocase(rest, "(") ? NO_TEXT : take_object(&rest));
}

bool postgresql_describe(struct postgresql_reader *reader, struct node *node,
                         plangate_text description)
{
    struct builder *builder = reader->builder;
    struct node_facts *facts = facts_of(node);
    struct parts parts;
    split(&parts, description);
    if (!parts.name.size)
        return build_fail_at(builder, node, "damaged plan: this node has no name" DUMP_AGAIN);
    node->op.kind = PLANGATE_KIND_UNKNOWN;
    if (parts.row) {
        node_take_facts(node, parts.row);
        facts->min_inputs = parts.row->inputs;
        node->op.join_type = parts.join_type;
    }
    node->base_name = parts.row ? name_text(&parts.row->name) : NO_TEXT;
    if (parts.name.size != node->base_name.size)
        node->op.name = build_lower_case(builder, parts.name);
    node->op.traits |= parts.is_stage ? PLANGATE_PARTIAL : 0;
    facts->is_parallel = parts.is_parallel;
    if (text_is_nocase(node->base_name, "gather merge"))
        node->op.traits |= PLANGATE_KEEPS_ORDER;
    if (text_ends_nocase(node->base_name, "motion"))
        read_motion(node, parts.rest);
    else
        read_objects(node, parts.rest);
    if (node->opens != PLANGATE_FRAGMENT_REMOTE)
        return builder->status == PLANGATE_OK;
    node->op.traits |= node->op.table.size && !is_write(node->op.kind) ? 0 : PLANGATE_HIDES_WORK;
    return build_remote(builder, node);
}
