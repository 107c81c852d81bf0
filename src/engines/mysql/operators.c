/* The operators of the tree, and the words that describe them. */
#include "base/number.h"
#include "engines/aliases.h"
#include "engines/mysql/reader.h"
#include "engines/phrases.h"

#define ACCESS(how) WORDS_ACCESS, SCAN(how)
#define INDEXED(how) ACCESS(how), TRAIT(VIA_INDEX)
#define JOINS(method, type) WORDS_JOIN, JOIN(method, type), .inputs = 2
#define STREAMS(kind) WORDS_FREE, KIND(kind), .inputs = 1
#define BLOCKS(kind) STREAMS(kind), TRAIT(BLOCKING)
#define COMBINES WORDS_FREE, KIND(UNION), TRAIT(BLOCKING), .inputs = 2
#define LEAF(kind) WORDS_FREE, KIND(kind)
#define LIMITS WORDS_LIMIT, KIND(LIMIT), .inputs = 1
#define WRITES(kind) WORDS_TABLE, KIND(kind), .inputs = 1

/* The first row that a description starts with counts, and the common ones come first. */
// clang-format off
static const struct mysql_operator operators[] = {
    {TEXT_OF("filter"), WORDS_CONDITION, KIND(OTHER), TRAIT(FILTERED), .inputs = 1},
    {TEXT_OF("table scan"), ACCESS(FULL)},
    {TEXT_OF("index lookup"), INDEXED(RANGE)},
    {TEXT_OF("nested loop inner join"), JOINS(NESTED, INNER)},
    {TEXT_OF("single-row index lookup"), INDEXED(UNIQUE)},
    {TEXT_OF("sort-deduplicate by row id"), BLOCKS(OTHER)},
    {TEXT_OF("sort"), WORDS_SORT_KEY, KIND(SORT), TRAIT(BLOCKING), .inputs = 1},
    {TEXT_OF("limit/offset"), LIMITS},
    {TEXT_OF("limit"), LIMITS},
    {TEXT_OF("covering index lookup"), INDEXED(RANGE)},
    {TEXT_OF("covering index scan"), INDEXED(FULL)},
    {TEXT_OF("covering index range scan"), INDEXED(RANGE)},
    {TEXT_OF("index range scan"), INDEXED(RANGE)},
    {TEXT_OF("index scan"), INDEXED(FULL)},
    {TEXT_OF("inner hash join"), JOINS(HASH, INNER)},
    {TEXT_OF("rows fetched before execution"), LEAF(VALUES)},
    {TEXT_OF("aggregate using temporary table"), BLOCKS(AGGREGATE)},
    {TEXT_OF("aggregate"), BLOCKS(AGGREGATE)},
    {TEXT_OF("group aggregate"), STREAMS(AGGREGATE)},
    {TEXT_OF("stream results"), STREAMS(OTHER)},
    {TEXT_OF("single-row covering index lookup"), INDEXED(UNIQUE)},
    {TEXT_OF("nested loop left join"), JOINS(NESTED, LEFT)},
    {TEXT_OF("nested loop semijoin"), JOINS(NESTED, SEMI)},
    {TEXT_OF("nested loop antijoin"), JOINS(NESTED, ANTI)},
    {TEXT_OF("materialize table function"), LEAF(ROUTINE)},
    {TEXT_OF("materialize"), BLOCKS(MATERIALIZE)},
    {TEXT_OF("temporary table"), BLOCKS(MATERIALIZE)},
    {TEXT_OF("left hash join"), JOINS(HASH, LEFT)},
    {TEXT_OF("hash semijoin"), JOINS(HASH, SEMI)},
    {TEXT_OF("hash antijoin"), JOINS(HASH, ANTI)},
    {TEXT_OF("block nested loop join"), JOINS(NESTED, INNER)},
    {TEXT_OF("batched key access inner join"), JOINS(NESTED, INNER)},
    {TEXT_OF("batched key access left join"), JOINS(NESTED, LEFT)},
    {TEXT_OF("batched key access semijoin"), JOINS(NESTED, SEMI)},
    {TEXT_OF("batched key access antijoin"), JOINS(NESTED, ANTI)},
    {TEXT_OF("count rows in"), WORDS_TABLE, SCAN(FULL), TRAIT(BLOCKING)},
    {TEXT_OF("constant row from"), WORDS_TABLE, SCAN(UNIQUE)},
    {TEXT_OF("multi-range index lookup"), INDEXED(RANGE)},
    {TEXT_OF("multi-range covering index lookup"), INDEXED(RANGE)},
    {TEXT_OF("dynamic index range scan"), INDEXED(RANGE)},
    {TEXT_OF("full-text index search"), INDEXED(RANGE)},
    {TEXT_OF("full-text covering index search"), INDEXED(RANGE)},
    {TEXT_OF("indexed full text search"), INDEXED(RANGE)},
    {TEXT_OF("covering index skip scan"), INDEXED(MDAM)},
    {TEXT_OF("index skip scan"), INDEXED(MDAM)},
    {TEXT_OF("index distance scan"), INDEXED(RANGE)},
    {TEXT_OF("covering index distance scan"), INDEXED(RANGE)},
    {TEXT_OF("index merge"), INDEXED(RANGE)},
    {TEXT_OF("sample scan"), ACCESS(RANGE)},
    {TEXT_OF("deduplicate rows sorted by row id"), WORDS_FREE, KIND(UNION), .inputs = 2},
    {TEXT_OF("intersect rows sorted by row id"), STREAMS(OTHER)},
    {TEXT_OF("append"), WORDS_FREE, KIND(UNION), .inputs = 2},
    {TEXT_OF("union materialize"), COMBINES},
    {TEXT_OF("union all materialize"), COMBINES},
    {TEXT_OF("intersect materialize"), COMBINES},
    {TEXT_OF("intersect all materialize"), COMBINES},
    {TEXT_OF("except materialize"), COMBINES},
    {TEXT_OF("except all materialize"), COMBINES},
    {TEXT_OF("group"), STREAMS(AGGREGATE)},
    {TEXT_OF("window"), STREAMS(OTHER), TRAIT(WINDOW)},
    {TEXT_OF("offset"), LIMITS},
    {TEXT_OF("remove duplicate"), STREAMS(OTHER)},
    {TEXT_OF("remove duplicates"), STREAMS(OTHER)},
    {TEXT_OF("invalidate materialized tables"), STREAMS(OTHER)},
    {TEXT_OF("fill information schema table"), STREAMS(OTHER)},
    {TEXT_OF("alternative plans for in subquery"), WORDS_FREE, KIND(CONTROL), .inputs = 2},
    {TEXT_OF("zero rows"), LEAF(VALUES)},
    {TEXT_OF("zero input rows"), LEAF(VALUES)},
    {TEXT_OF("scan new records"), LEAF(MATERIALIZE)},
    {TEXT_OF("insert into"), WRITES(INSERT)},
    {TEXT_OF("replace into"), WRITES(INSERT)},
    {TEXT_OF("update"), WRITES(UPDATE)},
    {TEXT_OF("delete from"), WRITES(DELETE)},
};
// clang-format on

const struct mysql_operator *mysql_operator_at(plangate_text description)
{
    char first = (char)(description.size ? to_lower(description.data[0]) : ' ');
    for (const struct mysql_operator *row = operators; row < operators + COUNT_OF(operators); row++)
        if (row->name.data[0] == first &&
            (description.size == row->name.size ||
             (description.size > row->name.size && !is_letter(description.data[row->name.size]))) &&
            same_letters(description.data, row->name.data, row->name.size))
            return row;
    return NULL;
}

bool mysql_is_heading(plangate_text words)
{
    return text_is_nocase(words, "Hash") || text_starts_nocase(words, "Select #") ||
           text_is_nocase(words, "Batch input rows") ||
           text_is_nocase(words, "Repeat until convergence") ||
           text_is_nocase(words, "Disable deduplication") ||
           text_starts_nocase(words, "Limit table size:") ||
           text_starts_nocase(words, "Clustered primary key");
}

plangate_role mysql_role_under(plangate_text heading)
{
    if (!text_starts_nocase(heading, "Select #"))
        return PLANGATE_ROLE_INPUT;
    return text_ends_nocase(heading, "run only once)") ? PLANGATE_ROLE_INITPLAN
                                                       : PLANGATE_ROLE_SUBPLAN;
}

bool mysql_add_token(struct builder *builder, struct node *node, plangate_text key,
                     plangate_text value, plangate_token_type type)
{
    return !value.size || build_token(builder, node, (plangate_token){key, value, type});
}

static bool add_expression(struct builder *builder, struct node *node, plangate_text key,
                           plangate_text value)
{
    return mysql_add_token(builder, node, key, value, PLANGATE_TOKEN_EXPRESSION);
}

static bool read_access(struct builder *builder, struct node *node, plangate_text words)
{
    plangate_operator *op = &node->op;
    if (!text_take_nocase(&words, "on "))
        take_before(&words, " on ");
    if (text_take_end_nocase(&words, "(re-planned for each iteration)"))
        mysql_facts_of(node)->uses_other_tables = true;
    if (!(op->traits & PLANGATE_VIA_INDEX)) {
        op->table = take_before(&words, " in secondary ");
        return true;
    }
    op->table = take_before(&words, " using ");
    op->index = text_take_until(&words, ' ');
    if (text_take_end_nocase(&op->index, ","))
        words = text_between(text_end(op->index), text_end(words));
    plangate_text key = take_before(&words, ", with index condition: ");
    op->traits |= words.size ? PLANGATE_FILTERED : 0;
    text_take_end_nocase(&key, "(reverse)");
    text_take_nocase(&key, "over ");
    return add_expression(builder, node, TEXT("key"), key) &&
           add_expression(builder, node, TEXT("index condition"), words);
}

static bool read_join(struct builder *builder, struct node *node, plangate_text words)
{
    bool has_condition = node->op.join_method == PLANGATE_JOIN_HASH;
    if (has_condition && !text_take_nocase(&words, "(FirstMatch)"))
        text_take_nocase(&words, "(LooseScan)");
    plangate_text condition = has_condition ? take_before(&words, ", extra conditions: ") : NO_TEXT;
    condition = text_is_nocase(condition, "(no condition)") ? NO_TEXT : condition;
    node->op.condition = condition.size || !has_condition ? condition : words;
    mysql_facts_of(node)->is_unconditional = !node->op.condition.size;
    return add_expression(builder, node, TEXT("join condition"), condition) &&
           add_expression(builder, node, has_condition ? TEXT("extra conditions") : TEXT("detail"),
                          words);
}

/* "5 row(s)", or "5/10 row(s)" with an offset. */
static bool read_limit(struct builder *builder, struct node *node, plangate_text words)
{
    struct mysql_facts *facts = mysql_facts_of(node);
    plangate_text rest = words;
    facts->limit = number_take(&rest);
    if (text_take_nocase(&rest, "/"))
        facts->offset = number_take(&rest);
    if (text_is_nocase(node->op.name, "offset"))
        facts->limit = NAN;
    if (text_ends_nocase(rest, "SQL_CALC_FOUND_ROWS)"))
        node->op.traits |= PLANGATE_BLOCKING;
    return add_expression(builder, node, TEXT("limit"), words);
}

/* A write may name several tables, each with a word in brackets. */
static plangate_text first_table(plangate_text words)
{
    words = take_before(&words, ", ");
    if (!text_take_end_nocase(&words, "(buffered)"))
        text_take_end_nocase(&words, "(immediate)");
    return words;
}

static bool read_free_words(struct builder *builder, struct node *node, plangate_text words)
{
    plangate_text name = node->op.name;
    struct mysql_facts *facts = mysql_facts_of(node);
    facts->returns_one_row = text_is_nocase(name, "aggregate") ||
                             text_is_nocase(name, "zero input rows") ||
                             text_is_nocase(name, "rows fetched before execution");
    if (text_is_nocase(name, "materialize")) {
        node->is_kept = !text_contains_nocase(words, "(invalidate on row from");
        facts->min_inputs = text_starts_nocase(text_trim_start(words), "recursive") ? 2 : 1;
        if (text_contains_nocase(words, "printed elsewhere"))
            facts->min_inputs = 0;
    }
    return add_expression(builder, node, TEXT("detail"), words);
}

static bool read_words(struct builder *builder, struct node *node, enum wording wording,
                       plangate_text words)
{
    switch (wording) {
    case WORDS_ACCESS:
        return read_access(builder, node, words);
    case WORDS_TABLE:
        node->op.table = first_table(words);
        mysql_facts_of(node)->returns_one_row = node->op.kind == PLANGATE_KIND_SCAN;
        return true;
    case WORDS_CONDITION:
        return add_expression(builder, node, TEXT("condition"), words);
    case WORDS_JOIN:
        return read_join(builder, node, words);
    case WORDS_SORT_KEY:
        if (text_starts_nocase(words, "row IDs") || text_starts_nocase(words, "with duplicate"))
            take_before(&words, ": ");
        return add_expression(builder, node, TEXT("sort key"),
                              take_before(&words, ", limit input to "));
    case WORDS_LIMIT:
        return read_limit(builder, node, words);
    default:
        return read_free_words(builder, node, words);
    }
}

/* Only plain words make its name, as anything after them may be a literal. */
static bool describe_unknown(struct builder *builder, struct node *node, plangate_text description)
{
    size_t size = 0;
    while (size < description.size &&
           (is_letter(description.data[size]) || strchr(" -", description.data[size])))
        size++;
    plangate_text name = text_head(description, size);
    name = text_trim(take_before(&name, " on "));
    if (!name.size)
        return build_fail_at(builder, node, "damaged plan: this operator has no name" DUMP_AGAIN);
    node->op.kind = PLANGATE_KIND_UNKNOWN;
    node->op.name = build_lower_case(builder, name);
    plangate_text rest = text_between(text_end(name), text_end(description));
    return node->op.name.size && add_expression(builder, node, TEXT("detail"), text_trim(rest));
}

static plangate_role role_of_input(struct node *parent)
{
    uint32_t position = mysql_facts_of(parent)->inputs++;
    if (parent->op.kind != PLANGATE_KIND_JOIN || position > 1)
        return PLANGATE_ROLE_INPUT;
    return position ? PLANGATE_ROLE_INNER : PLANGATE_ROLE_OUTER;
}

struct node *mysql_add_operator(struct builder *builder, struct node *parent, plangate_role role,
                                plangate_text description, uint32_t line)
{
    if (RARELY(text_starts_nocase(description, "<not executable"))) {
        build_fail(builder, (struct place){.line = line}, NO_TREE_MESSAGE);
        return NULL;
    }
    if (parent && role == PLANGATE_ROLE_INPUT)
        role = role_of_input(parent);
    struct node *node = build_child(builder, parent, role, line);
    struct mysql_facts *facts = node ? BUILD_ARRAY(builder, struct mysql_facts, 1) : NULL;
    if (!facts)
        return NULL;
    const struct mysql_operator *row = mysql_operator_at(description);
    *facts =
        (struct mysql_facts){.min_inputs = row ? row->inputs : 0, .limit = NAN, .overcount = 1};
    node->facts = facts;
    node->described = true;
    if (!row)
        return describe_unknown(builder, node, description) ? node : NULL;
    plangate_operator *op = &node->op;
    op->name = row->name;
    op->kind = row->kind;
    op->join_method = row->join_method;
    op->join_type = row->join_type;
    op->access = row->access;
    op->traits = row->traits;
    plangate_text words = text_drop(description, row->name.size);
    words = text_trim_gap(text_drop(words, text_starts_nocase(words, ":")));
    return read_words(builder, node, row->wording, words) ? node : NULL;
}

bool mysql_names_other_table(plangate_text expression, plangate_text table)
{
    struct sql_lexer lexer = {.dialect = &mysql_engine.sql};
    plangate_text names[2] = {NO_TEXT, NO_TEXT}; /* The last two parts of a dotted name. */
    bool follows_dot = false;
    while (expression.size) {
        struct sql_token token = sql_take(&lexer, &expression);
        if (token.kind == SQL_NAME) {
            names[0] = follows_dot ? names[1] : NO_TEXT;
            names[1] = token.text;
            plangate_text qualifier = without_backticks(names[0]);
            if (qualifier.size && !text_starts_nocase(expression, ".") &&
                !text_equal_nocase(qualifier, table))
                return true;
        }
        follows_dot = text_is_nocase(token.text, ".");
    }
    return false;
}
