/* Builds the tree from db2expln's steps. Operators are named as in Db2's own graph. */
#include "engines/db2/expln.h"

static struct flow *innermost(const struct expln_reader *reader)
{
    return &reader->flows.items[reader->flows.count - 1];
}

static struct node *new_operator(struct expln_reader *reader, plangate_text name)
{
    struct builder *builder = reader->builder;
    return db2_new_operator(builder, &reader->scan, builder->nodes.count + 1, name);
}

static bool adopt(struct expln_reader *reader, struct node *parent, const struct node *child)
{
    bool is_subquery =
        parent->op.kind == PLANGATE_KIND_SCAN && !(parent->op.traits & PLANGATE_FETCHES);
    plangate_role role = is_subquery ? PLANGATE_ROLE_SUBPLAN : db2_next_role(parent);
    return !child || build_edge(reader->builder, parent, child->op.id, role);
}

struct store *expln_store(struct expln_reader *reader, plangate_text name,
                          const char *operator_name)
{
    struct store *store;
    HASH_FIND(hh, reader->stores, name.data, name.size, store);
    if (store)
        return store;
    struct node *node = new_operator(reader, text_of_string(operator_name));
    store = node ? BUILD_ARRAY(reader->builder, struct store, 1) : NULL;
    if (!store)
        return NULL;
    *store = (struct store){.node = node};
    HASH_ADD_KEYPTR(hh, reader->stores, name.data, name.size, store);
    return build_checked(reader->builder, store->hh.tbl ? store : NULL);
}

static struct store *store_in(struct expln_reader *reader, plangate_text text)
{
    plangate_text name = text_after(text, text_find_nocase(text, "ID = "));
    text_take_nocase(&name, "ID = ");
    const char *operator_name = text_contains_nocase(text, "Sorted") ? "sort" : "temp";
    return expln_store(reader, text_take_word(&name),
                       text_contains_nocase(text, "Queue") ? "tq" : operator_name);
}

static bool hand_over(struct expln_reader *reader, struct flow *flow, struct node *taker)
{
    struct node *made = flow->current;
    flow->current = NULL;
    return adopt(reader, taker, made);
}

/* Hands what the flow has made to the step that it is nested in. */
static bool deliver(struct expln_reader *reader, struct flow *flow)
{
    return hand_over(reader, flow, flow->owner ? flow->owner : reader->root);
}

static bool close_flow(struct expln_reader *reader)
{
    struct flow *flow = innermost(reader);
    struct flow *outer = flow - 1;
    reader->flows.count--;
    struct node *made = flow->current;
    bool is_prefetch = made && flow->owner && text_is_nocase(flow->owner->op.name, "ridscn");
    if (!is_prefetch && (flow->owner || outer->current))
        return deliver(reader, flow);
    /* A list prefetch holds the fetch that it feeds, and a mere label passes its rows on. */
    outer->current = made;
    return !is_prefetch || adopt(reader, made, flow->owner);
}

static bool settle_build_side(struct expln_reader *reader, struct flow *flow)
{
    const struct node *build = flow->build;
    flow->build = NULL;
    return !build || adopt(reader, flow->latest, build);
}

static bool leave_levels_above(struct expln_reader *reader, uint32_t level)
{
    while (innermost(reader)->level > level)
        if (!settle_build_side(reader, innermost(reader)) || !close_flow(reader))
            return false;
    return innermost(reader)->level < level || settle_build_side(reader, innermost(reader));
}

static struct flow *flow_at(struct expln_reader *reader, uint32_t level)
{
    if (innermost(reader)->level == level)
        return innermost(reader);
    struct node *owner = innermost(reader)->latest;
    struct flow *flow =
        build_checked(reader->builder, LIST_ADD(reader->builder->arena, reader->flows));
    if (flow)
        *flow = (struct flow){.level = level, .owner = owner};
    return flow;
}

/* A step that makes rows of its own. Rows that nothing has taken go to the owner. */
static bool start_rows(struct expln_reader *reader, struct flow *flow, struct node *node)
{
    bool delivered = node && deliver(reader, flow);
    flow->current = flow->latest = node;
    return delivered;
}

/* A step that takes the rows so far. */
static bool pass_rows(struct expln_reader *reader, struct flow *flow, struct node *node)
{
    bool adopted = node && adopt(reader, node, flow->current);
    flow->current = flow->latest = node;
    return adopted;
}

static bool access_table(struct expln_reader *reader, struct flow *flow, plangate_text text)
{
    struct node *node = new_operator(reader, TEXT("tbscan"));
    if (node) {
        node->op.kind = PLANGATE_KIND_SCAN;
        node->op.table = expln_object_in(text);
    }
    return start_rows(reader, flow, node);
}

static bool access_store(struct expln_reader *reader, struct flow *flow, plangate_text text)
{
    struct store *store = store_in(reader, text);
    if (!store)
        return false;
    store->is_read = true;
    if (store->node->op.kind == PLANGATE_KIND_EXCHANGE)
        return start_rows(reader, flow, store->node);
    struct node *scan = new_operator(reader, TEXT("tbscan"));
    return start_rows(reader, flow, scan) && adopt(reader, scan, store->node);
}

static bool fill_store(struct expln_reader *reader, struct flow *flow, plangate_text text)
{
    struct store *store = reader->latest_store = store_in(reader, text);
    if (!store)
        return false;
    store->is_filled |= flow->current != NULL;
    flow->latest = store->node;
    return hand_over(reader, flow, store->node);
}

static bool join(struct expln_reader *reader, struct flow *flow, plangate_text text)
{
    static const char *const names[][2] = {
        {"Hash", "hsjoin"}, {"Merge", "msjoin"}, {"Nested", "nljoin"}, {"Zigzag", "zzjoin"}};
    size_t method = 0;
    while (method + 1 < COUNT_OF(names) && !text_contains_nocase(text, names[method][0]))
        method++;
    struct node *node = new_operator(reader, text_of_string(names[method][1]));
    if (!node)
        return false;
    db2_read_join_type(&node->op, text);
    node->op.traits |= node->op.join_method == PLANGATE_JOIN_NESTED ? 0 : PLANGATE_HAS_CONDITION;
    if (node->op.join_method == PLANGATE_JOIN_HASH) {
        flow->build = flow->current;
        flow->current = NULL;
    }
    return pass_rows(reader, flow, node);
}

/* A join's own predicates stand after it, or at the end of its nested side. */
static void note_residual(const struct flow *flow)
{
    struct node *nodes[] = {flow->current, flow->owner};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        if (nodes[i] && nodes[i]->op.kind == PLANGATE_KIND_JOIN)
            nodes[i]->op.traits |= PLANGATE_HAS_CONDITION;
    if (flow->current)
        flow->current->op.traits |= PLANGATE_FILTERED;
}

static bool prefetch(struct expln_reader *reader, struct flow *flow)
{
    struct store *list = reader->latest_store;
    if (list && !flow->current) {
        list->is_read = true;
        flow->current = list->node;
    }
    return pass_rows(reader, flow, new_operator(reader, TEXT("ridscn")));
}

static bool change_table(struct expln_reader *reader, struct flow *flow, plangate_text text)
{
    struct node *node = new_operator(reader, text_head(text, text_span(text, ':')));
    if (node)
        node->op.table = expln_object_in(text);
    return pass_rows(reader, flow, node);
}

static bool ship(struct expln_reader *reader, struct flow *flow, plangate_text text)
{
    struct store *store = expln_store(reader, text_after(text, text_span(text, '#')), "ship");
    if (!store)
        return false;
    store->is_read = true;
    if (!text_contains_nocase(text, "Subquery"))
        return pass_rows(reader, flow, store->node);
    store->node->op.kind = PLANGATE_KIND_SCAN;
    return start_rows(reader, flow, store->node);
}

static bool unknown_step(struct expln_reader *reader, struct flow *flow, struct step step)
{
    struct node *node =
        new_operator(reader, text_trim(text_head(step.text, strcspn(step.text.data, "=:#'\n"))));
    if (node && step.kind == STEP_ACCESS_OTHER)
        node->op.traits |= PLANGATE_HIDES_WORK;
    return (step.kind == STEP_ACCESS_OTHER ? start_rows : pass_rows)(reader, flow, node);
}

/* Work that is pushed into a scan's predicates is listed there, and again where it belongs. */
static bool is_detail(const struct expln_reader *reader, struct step step)
{
    const struct flow *flow = innermost(reader);
    bool starts_rows = step.kind == STEP_ACCESS_TABLE || step.kind == STEP_ACCESS_STORE ||
                       step.kind == STEP_ACCESS_OTHER || step.kind == STEP_VALUES ||
                       step.kind == STEP_SHIP || step.kind == STEP_UNION ||
                       (step.kind == STEP_JOIN && text_contains_nocase(step.text, "Zigzag"));
    return step.level > flow->level ? !starts_rows
                                    : step.kind == STEP_OTHER && (step.level || !flow->current);
}

static bool take_step(struct expln_reader *reader, struct flow *flow, struct step step)
{
    switch (step.kind) {
    case STEP_ACCESS_TABLE:
        return access_table(reader, flow, step.text);
    case STEP_ACCESS_STORE:
        return access_store(reader, flow, step.text);
    case STEP_FILL_STORE:
    case STEP_STORE_COMPLETION:
        return fill_store(reader, flow, step.text);
    case STEP_JOIN:
        return join(reader, flow, step.text);
    case STEP_AGGREGATION:
        return pass_rows(reader, flow, new_operator(reader, TEXT("grpby")));
    case STEP_UNION:
        return start_rows(reader, flow, new_operator(reader, TEXT("union")));
    case STEP_VALUES:
        return start_rows(reader, flow, new_operator(reader, TEXT("genrow")));
    case STEP_PREFETCH:
        return prefetch(reader, flow);
    case STEP_WRITE:
        return change_table(reader, flow, step.text);
    case STEP_SHIP:
        return ship(reader, flow, step.text);
    case STEP_RETURN:
        flow->latest = reader->root;
        return hand_over(reader, flow, reader->root);
    case STEP_RESIDUAL:
        note_residual(flow);
        __attribute__((fallthrough));
    case STEP_LABEL:
        flow->latest =
            flow->latest && flow->latest->op.kind == PLANGATE_KIND_UNION ? flow->latest : NULL;
        return true;
    default:
        return unknown_step(reader, flow, step);
    }
}

bool expln_step(struct expln_reader *reader, struct step step)
{
    if (!leave_levels_above(reader, step.level))
        return false;
    if (!is_detail(reader, step)) {
        struct flow *flow = flow_at(reader, step.level);
        return flow && take_step(reader, flow, step);
    }
    if (step.kind == STEP_FILL_STORE && !(reader->latest_store = store_in(reader, step.text)))
        return false;
    const struct flow *flow = innermost(reader);
    struct node *described = step.level > flow->level ? flow->latest : flow->owner;
    return expln_describe(reader, described ? described : reader->root, step.text);
}

bool expln_end_steps(struct expln_reader *reader)
{
    struct builder *builder = reader->builder;
    if (!leave_levels_above(reader, 0) || !deliver(reader, innermost(reader)))
        return false;
    for (const struct store *store = reader->stores; store; store = store->hh.next) {
        if (!store->is_filled && !store->node->remote)
            return build_fail_at(builder, store->node,
                                 "incomplete plan: no step fills what this one reads" DUMP_AGAIN);
        if (!store->is_read && !adopt(reader, reader->root, store->node))
            return false;
    }
    for (uint32_t i = 0; i < builder->nodes.count; i++) {
        const struct node *node = builder->nodes.items[i];
        if (!db2_has_inputs(node))
            return build_fail_at(builder, node,
                                 "incomplete plan: the steps lack an input for %.*s" DUMP_AGAIN,
                                 TEXT_ARGS(node->op.name));
    }
    return true;
}
