/* What a node's own line says, short of its figures. */
#include "base/number.h"
#include "plan/sql.h"
#include "postgresql/reader.h"

plangate_text postgresql_before_figures(plangate_text line)
{
    /* A quoted name may hold anything, so the figures are sought from the end. */
    size_t size = line.size;
    for (const char *open; (open = text_last(text_head(line, size), '('));) {
        plangate_text group = text_between(open + 1, text_end(line));
        bool has_figures = text_starts(group, "cost=") || text_starts(group, "actual") ||
                           text_starts(group, "never");
        if (!has_figures || text_has(group, '"') || text_has(group, '\''))
            break;
        size = (size_t)(open - line.data);
        if (text_starts(group, "cost="))
            break;
    }
    return text_trim_end(text_head(line, size));
}

struct parts {
    plangate_text name; /* With the words that qualify it. */
    plangate_text rest;
    const struct operator_row *row;
    plangate_text join_words;
    bool is_parallel;
    bool is_stage;
};

/* A name is made of capitalised words, bar the odd one in Greenplum. */
static plangate_text take_name(plangate_text *line)
{
    plangate_text name = text_head(*line, 0);
    for (plangate_text rest = *line; rest.size && is_letter(rest.data[0]); *line = rest) {
        plangate_text word = text_take_word(&rest);
        bool follows_scan = text_ends(name, "Scan") && !text_is(word, "Backward");
        if (text_is(word, "on") || text_is(word, "using") || text_is(word, "for") || follows_scan)
            break;
        name = text_between(name.data, text_end(word));
    }
    return name;
}

static const struct operator_row *find_join(plangate_text name, plangate_text *words)
{
    static const char *const methods[][2] = {
        {"Nested Loop", "nested loop"}, {"Hash", "hash join"}, {"Merge", "merge join"}};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        *words = name;
        if (text_take_keyword(words, methods[i][0]))
            return name_table_find(&postgresql_nodes, text_of_string(methods[i][1]));
    }
    return NULL;
}

static struct parts split(plangate_text line)
{
    struct parts parts = {.rest = line};
    plangate_text base = parts.name = take_name(&parts.rest);
    parts.row = name_table_find(&postgresql_nodes, base);
    if (parts.row)
        return parts;
    for (size_t before = 0; before != base.size;) {
        before = base.size;
        parts.is_parallel |= text_take_keyword(&base, "Parallel");
        parts.is_stage |=
            text_take_keyword(&base, "Partial") || text_take_keyword(&base, "Finalize");
        text_take_keyword(&base, "Async");
        text_take_keyword(&base, "Streaming");
        text_take_end(&base, " Backward");
    }
    if (text_starts(base, "SetOp") || text_starts(base, "HashSetOp"))
        base = text_take_word(&base);
    parts.row = name_table_find(&postgresql_nodes, base);
    /* Greenplum has "Hash Left Anti Semi (Not-In) Join". */
    if (!parts.row && (text_ends(base, " Join") || text_starts(parts.rest, "(Not-In)")))
        parts.row = find_join(base, &parts.join_words);
    return parts;
}

enum resemblance postgresql_resemblance(plangate_text line)
{
    struct parts parts = split(line);
    if (!parts.row)
        return NO_NODE;
    bool is_scan = text_contains(parts.name, "Scan");
    if (is_scan && (text_starts(parts.rest, "on ") || text_starts(parts.rest, "using ")))
        return NODE_WITH_OBJECT;
    return !parts.rest.size || parts.row->opens || is_scan ||
                   (is_write(parts.row->kind) && text_starts(parts.rest, "on "))
               ? BARE_NODE_NAME
               : NO_NODE;
}

static plangate_join_type join_type_in(plangate_text words)
{
    if (text_contains(words, "Anti"))
        return PLANGATE_JOIN_ANTI;
    if (text_contains(words, "Semi") || text_contains(words, "EXISTS") || text_starts(words, "IN "))
        return PLANGATE_JOIN_SEMI;
    for (plangate_join_type type = PLANGATE_JOIN_LEFT; type <= PLANGATE_JOIN_FULL; type++)
        if (text_starts(words, plangate_join_type_name(type)))
            return type;
    return PLANGATE_JOIN_INNER;
}

/* Takes a dotted name, and drops its quotes in place. */
static plangate_text take_object(plangate_text *text)
{
    char *start = (char *)text->data;
    bool quoted = false;
    size_t size = 0;
    size_t i = 0;
    for (; i < text->size && (quoted || text->data[i] != ' '); i++) {
        bool is_doubled = quoted && text_starts(text_after(*text, i), "\"\"");
        if (text->data[i] == '"' && !is_doubled)
            quoted = !quoted;
        else
            start[size++] = text->data[i];
        i += is_doubled;
    }
    *text = text_trim_start(text_after(*text, i));
    return (plangate_text){start, size};
}

static bool is_built_in(plangate_text function)
{
    static const char *const starts[] = {"generate_",  "unnest",   "json", "regexp_",
                                         "string_to_", "xmltable", "pg_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts(text_bare_name(function), starts[i]))
            return true;
    return false;
}

/* The quotes are gone by now, so a dot may be part of the name. */
static bool is_name_of(plangate_text name, plangate_text table)
{
    if (name.size >= table.size)
        return text_same(name, table);
    size_t start = table.size - name.size;
    return table.data[start - 1] == '.' && text_same(name, text_after(table, start));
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
        ((struct node_facts *)node->facts)->source = object;
        op->alias = alias.size ? alias : text_bare_name(object);
    }
    if (op->kind == PLANGATE_KIND_ROUTINE && !is_built_in(object))
        op->traits |= PLANGATE_HIDES_WORK;
}

/* "2:1  (slice3; segments: 2)" */
static void read_motion(struct node *node, plangate_text rest)
{
    if (count_take(&rest, &node->op.senders) && text_take(&rest, ":"))
        count_take(&rest, &node->op.receivers);
    text_take_until(&rest, '(');
    if (text_take(&rest, "slice"))
        count_take(&rest, &node->slice);
    if (!node->op.senders && text_take(&rest, "; segments:"))
        count_take(&rest, &node->op.senders);
}

static void read_objects(struct node *node, plangate_text rest)
{
    if (text_starts(rest, "(")) { /* A Custom Scan's provider. */
        text_take_until(&rest, ')');
        rest = text_trim_start(rest);
    }
    if (text_take_keyword(&rest, "using"))
        node->op.index = take_object(&rest);
    bool has_on = text_take_keyword(&rest, "on");
    if (!rest.size || text_starts(rest, "(") || (!has_on && !text_ends(node->op.name, "scan")))
        return;
    plangate_text object = take_object(&rest);
    postgresql_set_object(node, object, text_starts(rest, "(") ? NO_TEXT : take_object(&rest));
}

bool postgresql_describe(struct postgresql_reader *reader, struct node *node,
                         plangate_text description)
{
    struct builder *builder = reader->builder;
    struct node_facts *facts = node->facts;
    struct parts parts = split(description);
    if (!parts.name.size)
        return build_fail_at(builder, node, "damaged plan: this node has no name" DUMP_AGAIN);
    node->op.kind = PLANGATE_KIND_UNKNOWN;
    if (parts.row) {
        node_take_facts(node, parts.row);
        facts->least_inputs = parts.row->inputs;
    }
    node->base_name = node->op.name;
    if (parts.name.size != node->op.name.size)
        node->op.name = build_lower_case(builder, parts.name);
    if (parts.join_words.size)
        node->op.join_type = join_type_in(parts.join_words);
    node->op.traits |= parts.is_stage ? PLANGATE_PARTIAL : 0;
    facts->is_parallel = parts.is_parallel;
    if (text_is(node->base_name, "gather merge"))
        node->op.traits |= PLANGATE_KEEPS_ORDER;
    if (text_ends(node->base_name, "motion"))
        read_motion(node, parts.rest);
    else
        read_objects(node, parts.rest);
    if (node->opens != PLANGATE_FRAGMENT_REMOTE)
        return builder->status == PLANGATE_OK;
    node->op.traits |= node->op.table.size && !is_write(node->op.kind) ? 0 : PLANGATE_HIDES_WORK;
    return build_remote(builder, node);
}

/* A scan names its own columns bare, or under its own name; any other qualifier is an outer
 * table's. */
bool postgresql_uses_outer_values(const struct node *node, plangate_text condition)
{
    const plangate_operator *op = &node->op;
    bool has_own_name = op->table.size || op->alias.size || op->index.size;
    if (!has_own_name || !text_has(condition, '.'))
        return text_is(node->base_name, "memoize");
    plangate_text own = op->alias.size ? op->alias : op->table;
    for (plangate_text before = NO_TEXT; condition.size;) {
        struct sql_word word = sql_take(&condition);
        plangate_text rest = text_after(condition, 1);
        bool qualifies = word.kind == SQL_NAME && text_starts(condition, ".") &&
                         !text_is(before, ":") && text_take_identifier(&rest).size &&
                         !text_starts(rest, "(") && !text_starts(rest, ".");
        if (qualifies && !is_name_of(text_bare_name(word.text), own))
            return true;
        before = word.text;
    }
    return false;
}
