#include "engines/db2/reader.h"

#include "base/number.h"
#include "findings/index_design.h"

// clang-format off
static const struct operator_row rows[] = {
    {NAME("cmpexp"), KIND(OTHER)},
    {NAME("delete"), KIND(DELETE)},
    {NAME("eiscan"), SCAN(RANGE), TRAIT(VIA_INDEX)},
    {NAME("fetch"),  SCAN(RANGE), TRAIT(FETCHES)},
    {NAME("filter"), KIND(OTHER)},
    {NAME("genrow"), KIND(VALUES)},
    {NAME("grpby"),  KIND(AGGREGATE)},
    {NAME("hsjoin"), JOIN(HASH, INNER)},
    {NAME("insert"), KIND(INSERT)},
    {NAME("ixand"),  KIND(OTHER)},
    {NAME("ixscan"), SCAN(FULL_INDEX), TRAIT(VIA_INDEX)},
    {NAME("msjoin"), JOIN(MERGE, INNER)},
    {NAME("nljoin"), JOIN(NESTED, INNER)},
    {NAME("pipe"),   KIND(OTHER)},
    {NAME("rebal"),  KIND(OTHER)},
    {NAME("return"), KIND(ROOT)},
    {NAME("ridscn"), KIND(OTHER)},
    {NAME("rpd"),    EXCHANGE(REMOTE)},
    {NAME("rquery"), EXCHANGE(REMOTE)},
    {NAME("ship"),   EXCHANGE(REMOTE)},
    {NAME("sort"),   KIND(SORT),        .traits = PLANGATE_BLOCKING | PLANGATE_KEEPS_ROWS},
    {NAME("tbscan"), KIND(OTHER)}, /* A scan only where it reads a table. */
    {NAME("temp"),   KIND(MATERIALIZE), .traits = PLANGATE_BLOCKING | PLANGATE_KEEPS_ROWS},
    {NAME("tq"),     EXCHANGE(PARALLEL)},
    {NAME("tqueue"), EXCHANGE(PARALLEL)},
    {NAME("union"),  KIND(UNION)},
    {NAME("unique"), KIND(AGGREGATE)},
    {NAME("update"), KIND(UPDATE)},
    {NAME("xandor"), KIND(OTHER)},
    {NAME("xiscan"), SCAN(RANGE), TRAIT(VIA_INDEX)},
    {NAME("xscan"),  KIND(OTHER)},
    {NAME("zzjoin"), JOIN(STAR, INNER)},
};
// clang-format on

const struct name_table db2_operators = NAME_TABLE(rows);

double db2_number(plangate_text text)
{
    char digits[64];
    text = text_trim(text);
    size_t comma = text_span(text, ',');
    if (comma == text.size || text.size > sizeof digits)
        return number_parse(text);
    memcpy(digits, text.data, text.size);
    digits[comma] = '.';
    return number_parse((plangate_text){digits, text.size});
}

bool db2_figure(struct builder *builder, const struct scan *scan, plangate_text text,
                double *figure)
{
    *figure = db2_number(text);
    return *figure >= 0 || text_is_nocase(text, "NA") ||
           build_fail(builder, scan_place(scan, text),
                      "damaged plan: this is not a number" DUMP_AGAIN);
}

struct node *db2_new_operator(struct builder *builder, const struct scan *scan, uint32_t id,
                              plangate_text name)
{
    struct node *node = build_node(builder, id, scan->token_line);
    if (!node)
        return NULL;
    const struct operator_row *row = name_table_find(&db2_operators, name);
    if (row) {
        node_take_facts(node, row);
    } else {
        node->op.name = build_lower_case(builder, name);
        node->op.kind = PLANGATE_KIND_UNKNOWN;
    }
    node->needs_memory =
        node->op.kind == PLANGATE_KIND_SORT || node->op.join_method == PLANGATE_JOIN_HASH;
    return node->opens != PLANGATE_FRAGMENT_REMOTE || db2_remote(builder, node) ? node : NULL;
}

void db2_read_join_type(plangate_operator *op, plangate_text words)
{
    for (plangate_join_type type = PLANGATE_JOIN_LEFT; type <= PLANGATE_JOIN_FULL; type++)
        if (text_starts_nocase(words, plangate_join_type_name(type)))
            op->join_type = type;
    if (text_contains_nocase(words, "Anti"))
        op->join_type = PLANGATE_JOIN_ANTI;
}

plangate_role db2_next_role(const struct node *node)
{
    if (node->op.kind != PLANGATE_KIND_JOIN || node->op.join_method == PLANGATE_JOIN_STAR ||
        node->first_edge != node->last_edge)
        return PLANGATE_ROLE_INPUT;
    return node->first_edge ? PLANGATE_ROLE_INNER : PLANGATE_ROLE_OUTER;
}

bool db2_has_inputs(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_JOIN
               ? node->first_edge != node->last_edge
               : node->op.kind != PLANGATE_KIND_ROOT || node->first_edge;
}

struct remote *db2_remote(struct builder *builder, struct node *node)
{
    node->opens = PLANGATE_FRAGMENT_REMOTE;
    node->op.traits |= PLANGATE_HIDES_WORK;
    return build_remote(builder, node);
}

bool db2_nickname(struct builder *builder, struct node *node, plangate_text nickname)
{
    node->op.table = node->op.table.size ? node->op.table : nickname;
    return build_token(builder, node,
                       (plangate_token){TEXT("nickname"), nickname, PLANGATE_TOKEN_TEXT});
}

void db2_join_fetches(plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *fetch = plan->nodes[i];
        if (!(fetch->op.traits & PLANGATE_FETCHES))
            continue;
        /* A fetch for the row ids of a join has its own scans further down. */
        double index_rows = 0;
        uint32_t below = i + 1;
        for (; below < fetch->op.end && plan->nodes[below]->op.kind != PLANGATE_KIND_JOIN &&
               !(plan->nodes[below]->op.traits & PLANGATE_FETCHES);
             below++) {
            struct node *index = plan->nodes[below];
            if (!(index->op.traits & PLANGATE_VIA_INDEX))
                continue;
            index->op.traits |= PLANGATE_FEEDS_FETCH;
            index_rows += index->reads.value;
            fetch->reads.quality = index->reads.quality;
            if (below == i + 1)
                fetch->op.access = index->op.access;
            fetch->op.index = fetch->op.index.size ? fetch->op.index : index->op.index;
        }
        double fetched = i + 1 < fetch->op.end ? plan->nodes[i + 1]->op.rows : fetch->op.rows;
        fetch->reads = estimate_of(
            isnan(fetched) ? NAN : fmax(fetched, index_rows),
            fetch->reads.quality == PLANGATE_AT_LEAST ? PLANGATE_AT_LEAST : PLANGATE_APPROXIMATE);
    }
}

unsigned db2_release(plangate_text text)
{
    uint32_t major;
    uint32_t minor;
    return count_take(&text, &major) && text_take_nocase(&text, ".") && count_take(&text, &minor) &&
                   major < 100 && minor < 100
               ? major * 100 + minor
               : 0;
}

static enum clause clause_in(const plangate_token *token)
{
    plangate_text key = token->key;
    if (text_starts_nocase(key, "Start Key") || text_starts_nocase(key, "Stop Key"))
        return CLAUSE_KEY;
    if (text_is_nocase(key, "Predicate used in Join"))
        return CLAUSE_JOIN;
    return text_ends_nocase(key, " Predicate") ? CLAUSE_FILTER : CLAUSE_NONE;
}

const struct engine_predicates db2_predicates = {clause_in, NULL, write_named_index};
