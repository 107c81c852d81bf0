#include "engines/db2/expln.h"

static bool ends_sql(plangate_text line)
{
    static const char *const starts[] = {
        "Section Code Page", "Estimated Cost", "Error compiling", "Nicknames Referenced",
        "Distributed Sub",   "End of section", "#Output Columns", "Server:"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(line, starts[i]))
            return true;
    return false;
}

const char *expln_take_sql(struct expln_reader *reader, const char *start, plangate_text *sql)
{
    plangate_text rest = text_between(start, scan_end(&reader->scan));
    for (plangate_text ahead = rest;
         ahead.size && !ends_sql(text_trim(text_take_until(&ahead, '\n'))); rest = ahead)
        scan_count_line(&reader->scan);
    *sql = text_trim(text_between(start, rest.data));
    return rest.data;
}

bool expln_fail_to_compile(struct expln_reader *reader, plangate_text message)
{
    /* Only the code is kept, as the message may quote any part of the statement. */
    plangate_text code = text_after(message, text_find_nocase(message, "SQL"));
    code = text_take_identifier(&code);
    return build_fail(
        reader->builder, scan_place(&reader->scan, NO_TEXT),
        "the statement did not compile%s%.*s\nfix the statement and dump its plan again",
        code.size ? ": " : "", TEXT_ARGS(code));
}

bool expln_begin(struct expln_reader *reader, plangate_text cost)
{
    struct builder *builder = reader->builder;
    struct flow *flow = build_checked(builder, LIST_ADD(builder->arena, reader->flows));
    reader->root = flow ? db2_new_operator(builder, &reader->scan, 1, TEXT("return")) : NULL;
    if (!reader->root)
        return false;
    *flow = (struct flow){.owner = reader->root};
    return db2_figure(builder, &reader->scan, cost, &reader->root->op.cost);
}

bool expln_begin_remote(struct expln_reader *reader, plangate_text heading)
{
    plangate_text number = text_after(heading, text_span(heading, '#'));
    text_take_end_nocase(&number, ":");
    struct store *store = expln_store(reader, number, "ship");
    if (store)
        store->is_filled = true;
    reader->shipped = store ? store->node : NULL;
    return store;
}

/* "NAME (type, version)", "NAME (type version)", "NAME (type)" or "NAME". */
void expln_server(struct expln_reader *reader, plangate_text server)
{
    struct remote *remote = reader->shipped->remote;
    remote->server = text_trim(text_take_until(&server, '('));
    server = text_take_until(&server, ')');
    server = text_take_until(&server, ',');
    remote->server_type = text_take_word(&server);
}

static bool parse(struct builder *builder)
{
    struct expln_reader *reader = builder->facts = BUILD_ARRAY(builder, struct expln_reader, 1);
    if (!reader)
        return false;
    *reader = (struct expln_reader){.builder = builder};
    scan_start(&reader->scan, builder->text, builder->size);
    bool parsed = db2_expln_run(reader);
    HASH_CLEAR(hh, reader->stores);
    return parsed;
}

/* The steps count predicates without printing them, so any on a nested join's inner side may be
 * its condition. */
static bool may_use_outer_rows(const plangate_plan *plan, const struct node *inner)
{
    for (uint32_t i = inner->position; i < inner->op.end; i++) {
        const plangate_operator *op = &plan->nodes[i]->op;
        if ((op->traits & (PLANGATE_FILTERED | PLANGATE_HIDES_WORK)) ||
            op->access == PLANGATE_ACCESS_RANGE || op->kind == PLANGATE_KIND_UNKNOWN ||
            op->kind == PLANGATE_KIND_VALUES || plangate_operator_token(op, "Temporary Index Scan"))
            return true;
    }
    return false;
}

static bool interpret(struct builder *builder)
{
    const struct expln_reader *reader = builder->facts;
    plangate_plan *plan = builder->plan;
    if (!expln_read_graph(builder, reader->graph))
        return false;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        if (isnan(node->reads.value) &&
            (node->op.kind == PLANGATE_KIND_SCAN || is_write(node->op.kind)))
            node->reads = estimate_of(node->op.rows, PLANGATE_AT_LEAST);
        if (node->op.role == PLANGATE_ROLE_INNER) {
            struct node *join = plan->nodes[node->op.parent];
            join->described =
                join->op.join_method == PLANGATE_JOIN_NESTED && !may_use_outer_rows(plan, node);
        }
    }
    db2_join_fetches(plan);
    return db2_judge_cancelling(builder, db2_report_release(builder->piece), NO_TEXT);
}

const struct layout db2_expln = {
    .name = "expln",
    .engine = &db2_engine,
    .parse = parse,
    .interpret = interpret,
    .shares_subplans = true,
    .lacks_ids = true,
    .uses_columns = true,
};
