/* Operators and sinks, and what the brackets after their names say. */
#include "engines/impala/reader.h"
#include "engines/phrases.h"

// clang-format off
static const struct operator_row operator_rows[] = {
    {NAME("aggregate"),         KIND(AGGREGATE), TRAIT(BLOCKING), .inputs = 1},
    {NAME("analytic"),          KIND(OTHER), TRAIT(WINDOW), .inputs = 1},
    {NAME("cardinality check"), KIND(OTHER), .inputs = 1},
    {NAME("cte consumer"),      KIND(MATERIALIZE)},
    {NAME("cte producer"),      KIND(MATERIALIZE), TRAIT(BLOCKING), .inputs = 1},
    {NAME("delete events"),     KIND(OTHER), TRAIT(FILTERED), .inputs = 2},
    {NAME("emptyset"),          KIND(VALUES)},
    {NAME("exchange"),          EXCHANGE(PARALLEL), .inputs = 1},
    {NAME("hash join"),         JOIN(HASH, INNER), .inputs = 2},
    {NAME("merge"),             KIND(OTHER), TRAIT(FILTERED), .inputs = 1},
    {NAME("merging-exchange"),  EXCHANGE(PARALLEL), TRAIT(KEEPS_ORDER), .inputs = 1},
    {NAME("nested loop join"),  JOIN(NESTED, INNER), .inputs = 2},
    {NAME("partial sort"),      KIND(SORT), .inputs = 1},
    {NAME("scan"),              SCAN(FULL)},
    {NAME("select"),            KIND(OTHER), .inputs = 1},
    {NAME("sequence"),          KIND(CONTROL), .inputs = 1},
    {NAME("singular row src"),  KIND(VALUES)},
    {NAME("sort"),              KIND(SORT), TRAIT(BLOCKING), .inputs = 1},
    {NAME("subplan"),           KIND(OTHER), .inputs = 2},
    {NAME("top-n"),             KIND(SORT), TRAIT(BLOCKING), .inputs = 1},
    {NAME("tuple cache"),       KIND(MATERIALIZE), .inputs = 1},
    {NAME("union"),             KIND(UNION)},
    {NAME("unnest"),            KIND(ROUTINE)},
    {NAME("unpivot"),           KIND(OTHER), .inputs = 1},
};

static const struct operator_row sink_rows[] = {
    {NAME("buffered delete"),  KIND(DELETE), .inputs = 1},
    {NAME("datastream sink"),  KIND(OTHER)},
    {NAME("delete from"),      KIND(DELETE), .inputs = 1},
    {NAME("empty scan node"),  KIND(VALUES)}, /* No sink, but it has no id either. */
    {NAME("insert into"),      KIND(INSERT), .inputs = 1},
    {NAME("join build"),       KIND(MATERIALIZE), .opens = PLANGATE_FRAGMENT_PARALLEL, TRAIT(BLOCKING), .inputs = 1},
    {NAME("local multi"),      KIND(OTHER), .inputs = 1},
    {NAME("merge sink"),       KIND(UPDATE), .inputs = 1},
    {NAME("multi data"),       KIND(UPDATE), .inputs = 1},
    {NAME("plan-root sink"),   KIND(ROOT), .inputs = 1},
    {NAME("update kudu"),      KIND(UPDATE), .inputs = 1},
    {NAME("upsert into"),      KIND(INSERT), .inputs = 1},
    {NAME("write to"),         KIND(INSERT), .inputs = 1},
};
// clang-format on

static plangate_text name_in(plangate_text words)
{
    return text_trim_end(text_head(words, text_span_any(words, "[(")));
}

/* A name may go on, as "SCAN HDFS" does. A sink's is like SQL, so it needs its table to count. */
const struct operator_row *impala_operator_named(plangate_text words, bool is_sink)
{
    static const struct name_table tables[] = {NAME_TABLE(operator_rows), NAME_TABLE(sink_rows)};
    const size_t longest = 48;
    if (!is_sink && text_starts_nocase(words, "scan "))
        return name_table_find(tables, TEXT("scan"));
    plangate_text name = name_in(text_head(words, longest));
    for (const char *end = text_end(name); end; end = text_last(name, " ")) {
        name = text_between(name.data, end);
        const struct operator_row *row = name_table_find(&tables[is_sink], name);
        if (row)
            return !is_sink || !is_write(row->kind) || text_ends_nocase(words, "]") ||
                           text_ends_nocase(words, " SINK")
                       ? row
                       : NULL;
    }
    return NULL;
}

/* Of the letters of one case, digits, hyphens and single blanks that the words start with. */
static size_t name_size(plangate_text words)
{
    const char a = (char)(words.data[0] < 'a' ? 'A' : 'a');
    const char z = (char)(a + ('z' - 'a'));
    for (size_t size = 0;; size += sizeof(chunk) - 1) {
        chunk bytes = chunk_of(words.data + size, words.size - size);
        unsigned blanks = chunk_find(bytes, " ");
        unsigned allowed = chunk_bits(((bytes >= a) & (bytes <= z)) | (bytes == '-') |
                                      ((bytes >= '0') & (bytes <= '9'))) |
                           (blanks & ~(blanks << 1));
        if (allowed != 0xFFFF)
            return size + lowest_bit(~allowed);
    }
}

/* Only capitals set an unknown operator apart from other text. */
bool impala_is_description(plangate_text words)
{
    size_t size = words.size && is_letter(words.data[0]) ? name_size(words) : 0;
    return size > 2 && (size == words.size || words.data[size] == '[') &&
           (words.data[0] < 'a' || impala_operator_named(words, false) ||
            impala_operator_named(words, true));
}

static void read_join_type(plangate_operator *op, plangate_text type)
{
    op->traits |= text_starts_nocase(type, "CROSS") ? PLANGATE_PRODUCT : PLANGATE_HAS_CONDITION;
    op->parallel_join_type = text_ends_nocase(type, "BROADCAST")     ? 2
                             : text_ends_nocase(type, "PARTITIONED") ? 1
                                                                     : 0;
    if (text_starts_nocase(type, "INNER") || text_starts_nocase(type, "CROSS"))
        return;
    op->join_type = text_contains_nocase(type, "ANTI")   ? PLANGATE_JOIN_ANTI
                    : text_contains_nocase(type, "SEMI") ? PLANGATE_JOIN_SEMI
                    : text_starts_nocase(type, "FULL")   ? PLANGATE_JOIN_FULL
                    : text_starts_nocase(type, "RIGHT")  ? PLANGATE_JOIN_RIGHT
                                                         : PLANGATE_JOIN_LEFT;
}

bool impala_describe(struct builder *builder, struct node *node, plangate_text words)
{
    plangate_operator *op = &node->op;
    struct impala_facts *facts = impala_facts_of(node);
    plangate_text name = name_in(words);
    const struct operator_row *row = impala_operator_named(words, facts->is_sink);
    plangate_text detail = text_after(words, text_span_any(words, "[") + 1);
    if (!impala_is_description(words) ||
        (name.size < words.size && !text_take_end_nocase(&detail, "]")))
        return build_fail_at(builder, node,
                             "this line is not understood as an operator" DUMP_AGAIN);
    op->kind = PLANGATE_KIND_UNKNOWN;
    if (row) {
        node_take_facts(node, row);
        facts->min_inputs = row->inputs;
    }
    lower_in_place(name);
    op->name = name;
    if (op->kind == PLANGATE_KIND_SCAN || is_write(op->kind)) {
        plangate_text object = text_head(detail, text_span_any(detail, ","));
        op->table = text_take_until(&object, ' ');
        op->alias = object;
        if (op->kind == PLANGATE_KIND_SCAN && !op->table.size)
            return build_fail_at(builder, node,
                                 "incomplete plan: this scan has no table" DUMP_AGAIN);
        detail = text_trim_gap(text_after(detail, text_span_any(detail, ",") + 1));
    } else if (op->kind == PLANGATE_KIND_JOIN) {
        read_join_type(op, detail);
    } else if (op->kind == PLANGATE_KIND_EXCHANGE && text_is_nocase(detail, "BROADCAST")) {
        op->traits |= PLANGATE_BROADCAST;
    } else if (op->kind == PLANGATE_KIND_AGGREGATE && !text_ends_nocase(detail, "FINALIZE")) {
        op->traits = detail.size ? PLANGATE_PARTIAL : PLANGATE_PARTIAL | PLANGATE_BLOCKING;
    }
    return !detail.size ||
           build_token(builder, node,
                       (plangate_token){TEXT("detail"), detail, PLANGATE_TOKEN_EXPRESSION});
}
