/* An operation is a word or two for what it does, and further words for how. */
#include "engines/inputs.h"
#include "engines/oracle/reader.h"
#include "engines/phrases.h"

struct oracle_operator {
    struct operator_row row;
    enum inputs inputs;
    bool makes_rows;
};

// clang-format off
#define ROW(name, ...) .row = {NAME(name), __VA_ARGS__}
#define OVER(name, kind) {ROW(name, KIND(kind), .inputs = 1), LAST_IS_INPUT}
#define BLOCKS(name, kind) {ROW(name, KIND(kind), TRAIT(BLOCKING), .inputs = 1), LAST_IS_INPUT}
#define COMBINES(name, kind) {ROW(name, KIND(kind), .inputs = 1), ALL_ARE_INPUTS}
#define JOINS(name, method) {ROW(name, JOIN(method, INNER), .inputs = 2), TWO_ARE_INPUTS}
#define TABLE(name) {ROW(name, SCAN(UNKNOWN)), NONE_IS_INPUT}
#define INDEX(name) {ROW(name, SCAN(RANGE), TRAIT(VIA_INDEX)), NONE_IS_INPUT}
#define LEAF(name, kind) {ROW(name, KIND(kind)), LAST_IS_INPUT}
#define WRITES(name, kind) {ROW(name, KIND(kind), .inputs = 1), FIRST_IS_INPUT}
#define MAKES_ROWS(name, ...) {ROW(name, __VA_ARGS__), LAST_IS_INPUT, .makes_rows = true}

static const struct oracle_operator rows[] = {
    LEAF("alter index", ROOT),
    COMBINES("and-equal", OTHER),
    COMBINES("bitmap", OTHER),
    INDEX("bitmap index"),
    {ROW("buffer", KIND(MATERIALIZE), TRAIT(BLOCKING), .inputs = 1), LAST_IS_INPUT},
    MAKES_ROWS("collection iterator", KIND(ROUTINE)),
    COMBINES("concatenation", UNION),
    {ROW("connect by", KIND(OTHER)), ALL_ARE_INPUTS, .makes_rows = true},
    OVER("count", OTHER),
    LEAF("create index", ROOT),
    LEAF("create table", ROOT),
    WRITES("delete", DELETE),
    LEAF("delete statement", ROOT),
    LEAF("direct load", OTHER),
    INDEX("domain index"),
    COMBINES("except", UNION),
    OVER("expression evaluation", OTHER),
    TABLE("external table"),
    LEAF("fast dual", VALUES),
    {ROW("filter", KIND(OTHER), .inputs = 1), FIRST_IS_INPUT},
    OVER("first row", LIMIT),
    TABLE("fixed table"),
    OVER("for update", OTHER),
    MAKES_ROWS("generate cube", KIND(OTHER), .inputs = 1),
    BLOCKS("hash group", AGGREGATE),
    JOINS("hash join", HASH),
    BLOCKS("hash unique", AGGREGATE),
    INDEX("index"),
    OVER("index build", OTHER),
    OVER("index maintenance", OTHER),
    OVER("inlist iterator", OTHER),
    LEAF("insert statement", ROOT),
    COMBINES("intersection", UNION),
    LEAF("into", OTHER),
    OVER("join filter", OTHER),
    MAKES_ROWS("jsontable", KIND(ROUTINE)),
    OVER("key vector", OTHER),
    BLOCKS("load as", INSERT),
    LEAF("load table", INSERT),
    TABLE("mat_view"),
    WRITES("merge", UPDATE),
    JOINS("merge join", MERGE),
    LEAF("merge statement", ROOT),
    COMBINES("minus", UNION),
    WRITES("multi-table insert", INSERT),
    JOINS("nested loops", NESTED),
    OVER("optimizer statistics", OTHER),
    OVER("part join", OTHER),
    OVER("partition", OTHER),
    OVER("px", OTHER),
    {ROW("px send", EXCHANGE(PARALLEL), .inputs = 1), LAST_IS_INPUT},
    MAKES_ROWS("recursive with", KIND(MATERIALIZE)),
    {ROW("remote", SCAN(UNKNOWN), .opens = PLANGATE_FRAGMENT_REMOTE, TRAIT(HIDES_WORK)), NONE_IS_INPUT},
    OVER("result cache", OTHER),
    OVER("select statement", ROOT),
    LEAF("sequence", OTHER),
    BLOCKS("sort", SORT),
    BLOCKS("sort aggregate", AGGREGATE),
    BLOCKS("sort group", AGGREGATE),
    BLOCKS("sort unique", AGGREGATE),
    MAKES_ROWS("sql model", KIND(OTHER), TRAIT(BLOCKING), .inputs = 1),
    OVER("statistics collector", OTHER),
    TABLE("table access"),
    {ROW("temp table", KIND(CONTROL), .inputs = 2), LAST_IS_INPUT},
    OVER("transpose", OTHER),
    COMBINES("union all", UNION),
    COMBINES("union-all", UNION),
    MAKES_ROWS("unpivot", KIND(OTHER), .inputs = 1),
    WRITES("update", UPDATE),
    LEAF("update statement", ROOT),
    MAKES_ROWS("values scan", KIND(VALUES)),
    BLOCKS("vector group", AGGREGATE),
    OVER("view", OTHER),
    {ROW("window", KIND(SORT), .traits = PLANGATE_BLOCKING | PLANGATE_WINDOW, .inputs = 1), LAST_IS_INPUT},
    MAKES_ROWS("xmltable", KIND(ROUTINE)),
    MAKES_ROWS("xpath", KIND(ROUTINE)),
};
// clang-format on

static const struct name_table operators = NAME_TABLE(rows);

/* Leaves the words after those that it has found. */
static const struct oracle_operator *take_operator(plangate_text *words)
{
    size_t first = text_span_any(*words, " ");
    size_t second = first + text_span_any(text_after(*words, first + 1), " ") + 1;
    const struct oracle_operator *found = name_table_find(&operators, text_head(*words, second));
    if (!found && first < words->size)
        found = name_table_find(&operators, text_head(*words, first));
    *words = found ? text_after(*words, found->row.name.size + 1U) : NO_TEXT;
    return found;
}

static void qualify_scan(struct node *node, plangate_text word)
{
    plangate_operator *op = &node->op;
    if (text_is_nocase(word, "full") || text_is_nocase(word, "sample")) {
        op->access = PLANGATE_ACCESS_FULL;
    } else if (text_is_nocase(word, "unique") || text_is_nocase(word, "(min/max)")) {
        op->access = PLANGATE_ACCESS_UNIQUE;
    } else if (text_is_nocase(word, "skip")) {
        op->access = PLANGATE_ACCESS_MDAM;
    } else if (text_is_nocase(word, "by") || text_is_nocase(word, "cluster") ||
               text_is_nocase(word, "hash") || text_is_nocase(word, "fixed")) {
        op->access = PLANGATE_ACCESS_RANGE;
        oracle_facts_of(node)->inputs = FIRST_IS_INPUT;
    }
    if (!(op->traits & PLANGATE_VIA_INDEX) &&
        (text_is_nocase(word, "index") || text_is_nocase(word, "cluster")))
        op->traits |= PLANGATE_FETCHES;
}

static void qualify_join(plangate_operator *op, plangate_text word)
{
    if (text_is_nocase(word, "cartesian"))
        op->traits |= PLANGATE_PRODUCT;
    else if (text_is_nocase(word, "semi"))
        op->join_type = PLANGATE_JOIN_SEMI;
    else if (text_is_nocase(word, "anti"))
        op->join_type = PLANGATE_JOIN_ANTI;
    else if (text_is_nocase(word, "full"))
        op->join_type = PLANGATE_JOIN_FULL;
    else if (text_is_nocase(word, "right"))
        op->join_type = PLANGATE_JOIN_RIGHT;
    else if (text_is_nocase(word, "outer") && op->join_type == PLANGATE_JOIN_INNER)
        op->join_type = PLANGATE_JOIN_LEFT;
}

static void qualify_other(struct node *node, plangate_text word)
{
    plangate_operator *op = &node->op;
    if (text_is_nocase(word, "nosort")) {
        op->traits &= ~(uint32_t)PLANGATE_BLOCKING;
        op->kind = op->kind == PLANGATE_KIND_SORT ? PLANGATE_KIND_OTHER : op->kind;
    } else if (text_is_nocase(word, "stopkey") && op->kind == PLANGATE_KIND_OTHER) {
        op->kind = PLANGATE_KIND_LIMIT;
    } else if (text_is_nocase(word, "broadcast")) {
        op->traits |= PLANGATE_BROADCAST;
    } else if (text_is_nocase(word, "(order)")) {
        op->traits |= PLANGATE_KEEPS_ORDER;
    } else if (text_is_nocase(word, "buffer") && op->kind == PLANGATE_KIND_SORT) {
        op->kind = PLANGATE_KIND_OTHER;
    } else if (text_is_nocase(word, "remote")) {
        op->traits |= PLANGATE_HIDES_WORK;
    }
}

bool oracle_describe(struct builder *builder, struct node *node, plangate_text operation,
                     plangate_text name)
{
    plangate_operator *op = &node->op;
    struct oracle_facts *facts = oracle_facts_of(node);
    lower_in_place(operation);
    plangate_text words = operation;
    const struct oracle_operator *found = take_operator(&words);
    op->kind = PLANGATE_KIND_UNKNOWN;
    facts->inputs = ALL_ARE_INPUTS;
    if (found) {
        node_take_facts(node, &found->row);
        facts->inputs = found->inputs;
        facts->min_children = found->row.inputs;
        facts->makes_rows = found->makes_rows;
        facts->returns_one_row = text_is_nocase(op->name, "sort aggregate");
    }
    op->name = operation;
    while (words.size) {
        plangate_text word = text_head(words, text_span_any(words, " "));
        words = text_after(words, word.size + 1);
        if (op->kind == PLANGATE_KIND_SCAN)
            qualify_scan(node, word);
        else if (op->kind == PLANGATE_KIND_JOIN)
            qualify_join(op, word);
        else
            qualify_other(node, word);
    }
    /* An iterator over some partitions stands for a predicate that no row shows. */
    if (op->kind == PLANGATE_KIND_OTHER && !text_ends_nocase(operation, " all") &&
        (text_starts_nocase(operation, "partition ") ||
         text_starts_nocase(operation, "px partition ")))
        op->traits |= PLANGATE_FILTERED;
    if (op->traits & PLANGATE_VIA_INDEX)
        op->index = name;
    else if (op->kind == PLANGATE_KIND_SCAN || is_write(op->kind))
        op->table = name;
    else if (name.size)
        return build_token(builder, node,
                           (plangate_token){TEXT("Name"), name, PLANGATE_TOKEN_TEXT});
    return true;
}

/* A hash join keeps its first child in memory. */
static plangate_role role_of(const struct node *parent, uint32_t position)
{
    const struct oracle_facts *facts = oracle_facts_of(parent);
    switch (facts->inputs) {
    case LAST_IS_INPUT:
        if (position + 1 == facts->children)
            return PLANGATE_ROLE_INPUT;
        return parent->op.kind == PLANGATE_KIND_CONTROL ? PLANGATE_ROLE_CTE : PLANGATE_ROLE_SUBPLAN;
    case FIRST_IS_INPUT:
        return position ? PLANGATE_ROLE_SUBPLAN : PLANGATE_ROLE_INPUT;
    case TWO_ARE_INPUTS:
        if (position > 1)
            return PLANGATE_ROLE_SUBPLAN;
        return position == (parent->op.join_method == PLANGATE_JOIN_HASH) ? PLANGATE_ROLE_OUTER
                                                                          : PLANGATE_ROLE_INNER;
    case ALL_ARE_INPUTS:
        return PLANGATE_ROLE_INPUT;
    default:
        return PLANGATE_ROLE_SUBPLAN;
    }
}

bool oracle_assign_roles(struct oracle_reader *reader)
{
    struct builder *builder = reader->builder;
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        struct node *node = builder->nodes.items[i];
        const struct oracle_facts *facts = oracle_facts_of(node);
        /* A join's further children are subqueries. A statement that runs wholly on another
         * server has no rows here. */
        uint32_t inputs =
            facts->inputs == TWO_ARE_INPUTS && facts->children > 2 ? 2 : facts->children;
        if (!check_inputs(builder, node, inputs,
                          node->op.traits & PLANGATE_HIDES_WORK ? 0 : facts->min_children))
            return false;
        if (i) {
            const struct node *parent = builder->nodes.items[node->op.parent];
            node->op.role = role_of(parent, oracle_facts_of(parent)->placed_children++);
        }
    }
    return true;
}
