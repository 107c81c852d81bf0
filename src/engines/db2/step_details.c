/* What the lines below one of db2expln's steps say of its operator. */
#include "engines/db2/expln.h"

plangate_text expln_object_in(plangate_text text)
{
    text_take_until(&text, '=');
    return text_trim(text_head(text, text_find_nocase(text, " ID =")));
}

/* The steps show an index scan and its fetch as one access; with no index, it is a fetch alone. */
static void read_by_key(struct node *scan, plangate_text index)
{
    scan->op.name = index.size ? TEXT("ixscan") : TEXT("fetch");
    scan->op.index = index;
    scan->op.access = index.size ? PLANGATE_ACCESS_FULL_INDEX : PLANGATE_ACCESS_RANGE;
    scan->op.traits |= index.size ? PLANGATE_VIA_INDEX : PLANGATE_FETCHES;
}

static void describe_scan(struct node *scan, plangate_text text)
{
    plangate_operator *op = &scan->op;
    if (text_starts_nocase(text, "Relation Scan"))
        op->access = PLANGATE_ACCESS_FULL;
    else if (text_starts_nocase(text, "Index Scan:"))
        read_by_key(scan, expln_object_in(text));
    else if (text_starts_nocase(text, "RID List Fetch") || text_starts_nocase(text, "Fetch Direct"))
        read_by_key(scan, NO_TEXT);
    else if ((text_starts_nocase(text, "Start Key:") || text_starts_nocase(text, "Stop Key:")) &&
             !text_ends_nocase(text, "of Index"))
        op->access = PLANGATE_ACCESS_RANGE;
}

bool expln_describe(struct expln_reader *reader, struct node *node, plangate_text text)
{
    if (node->op.kind == PLANGATE_KIND_SCAN && !node->remote)
        describe_scan(node, text);
    if (text_starts_nocase(text, "#Predicates") && node != reader->root)
        node->op.traits |= PLANGATE_FILTERED;
    if (text_starts_nocase(text, "Early Out"))
        node->op.traits |= PLANGATE_EARLY_OUT;
    size_t key_size = strcspn(text.data, "=:\n");
    plangate_text key = text_trim(text_head(text, key_size));
    plangate_text value = text_trim(text_after(text, key_size + 1));
    struct node *sort = reader->latest_store ? reader->latest_store->node : NULL;
    if (sort && text_is_nocase(key, "#Rows"))
        sort->op.rows = db2_number(value);
    if (sort && text_is_nocase(key, "Row Width"))
        sort->op.memory_kb = sort->op.rows * db2_number(value) / 1024;
    if (text_is_nocase(key, "Estimated Build Size"))
        node->op.memory_kb = db2_number(value) / 1024;
    bool is_key_value = key.size && is_digit(key.data[0]);
    return build_token(
        reader->builder, node,
        (plangate_token){key, value, is_key_value ? PLANGATE_TOKEN_DATA : PLANGATE_TOKEN_TEXT});
}
