/* A plan's operators and fragments as JSON. */
#include "json/objects.h"
#include "json/shown.h"

#include <math.h>
#include <stdlib.h>

void put_operator_id(struct buffer *out, const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = plan ? plangate_plan_operator(plan, position) : NULL;
    if (op)
        json_put_count(out, NULL, op->id);
    else
        json_put_null(out, NULL);
}

ALWAYS_INLINE void put_if_known(struct buffer *out, const char *key, double value)
{
    if (!isnan(value))
        json_put_figure(out, key, value);
}

/* 0 stands for a count that the plan does not give. */
ALWAYS_INLINE void put_given_count(struct buffer *out, const char *key, uint32_t count)
{
    if (count)
        json_put_count(out, key, count);
    else
        json_put_null(out, key);
}

static void put_tokens(const struct json_output *to, const plangate_plan *plan,
                       const plangate_operator *op)
{
    struct buffer *out = to->out;
    bool in_literal = false;
    json_begin(out, "tokens", '[');
    for (uint32_t i = 0; i < op->token_count; i++) {
        plangate_token token = op->tokens[i];
        if (to->mask_literals)
            token = masked_token(to->scratch, plan, &op->tokens[i], &in_literal);
        json_begin(out, NULL, '[');
        json_put_any_text(out, NULL, token.key);
        json_put_any_text(out, NULL, token.value);
        json_end(out, ']');
    }
    json_end(out, ']');
}

static void put_join(const struct json_output *to, const plangate_plan *plan,
                     const plangate_operator *op)
{
    struct buffer *out = to->out;
    const plangate_token *selection = plangate_operator_token(op, "selection_predicates");
    json_begin(out, "join", '{');
    json_put_string(out, "method", plangate_join_method_name(op->join_method));
    json_put_string(out, "type", plangate_join_type_name(op->join_type));
    json_put_flag(out, "natural", op->traits & PLANGATE_NATURAL);
    put_given_count(out, "parallel_type", op->parallel_join_type);
    put_sql(to, "predicate", plan, op->condition);
    put_sql(to, "selection", plan, selection ? selection->value : NO_TEXT);
    json_put_flag(out, "early_out", op->traits & PLANGATE_EARLY_OUT);
    json_put_flag(out, "cross_product", op->traits & PLANGATE_PRODUCT);
    json_end(out, '}');
}

static void put_exchange(struct buffer *out, const plangate_operator *op)
{
    json_begin(out, "exchange", '{');
    put_given_count(out, "senders", op->senders);
    put_given_count(out, "receivers", op->receivers);
    json_put_flag(out, "broadcast", op->traits & PLANGATE_BROADCAST);
    json_end(out, '}');
}

static void put_links(struct buffer *out, const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = plangate_plan_operator(plan, position);
    json_put_string(out, "role", position ? plangate_role_name(op->role) : NULL);
    json_begin(out, "children", '[');
    for (uint32_t child = position + 1; child < op->end;
         child = plangate_plan_operator(plan, child)->end)
        put_operator_id(out, plan, child);
    json_end(out, ']');
    json_begin(out, "refs", '[');
    for (uint32_t i = 0; i < op->ref_count; i++)
        put_operator_id(out, plan, op->refs[i]);
    json_end(out, ']');
    json_put_count(out, "fragment", plangate_plan_fragment(plan, op->fragment)->id);
}

static void put_figures(struct buffer *out, const plangate_operator *op)
{
    json_put_figure(out, "rows", op->rows);
    json_put_figure(out, "requests", op->requests);
    json_put_figure(out, "total_rows", op->total_rows.value);
    if (!isnan(op->accessed.value)) {
        json_put_figure(out, "accessed_rows", op->accessed.value);
        json_put_string(out, "accessed_quality", plangate_quality_name(op->accessed.quality));
    }
    json_put_figure(out, "cost", op->cost);
    json_put_figure(out, "own_cost", op->own_cost);
    put_if_known(out, "memory_kb", op->memory_kb);
    json_put_figure(out, "actual_rows", op->actual_rows);
    put_if_known(out, "actual_requests", op->actual_requests);
    put_if_known(out, "actual_ms", op->actual_ms);
    put_if_known(out, "own_ms", op->own_ms);
}

static void put_operator(const struct json_output *to, const plangate_plan *plan, uint32_t position)
{
    struct buffer *out = to->out;
    const plangate_operator *op = plangate_plan_operator(plan, position);
    json_begin(out, NULL, '{');
    json_put_count(out, "id", op->id);
    json_put_count(out, "line", op->line);
    json_put_text(out, "name", op->name);
    json_put_string(out, "kind", plangate_kind_name(op->kind));
    put_links(out, plan, position);
    json_put_text(out, "table", op->table);
    if (op->alias.size)
        json_put_text(out, "alias", op->alias);
    if (op->index.size)
        json_put_text(out, "index", op->index);
    if (op->kind == PLANGATE_KIND_SCAN)
        json_put_string(out, "access", plangate_access_name(op->access));
    put_figures(out, op);
    if (op->kind == PLANGATE_KIND_JOIN)
        put_join(to, plan, op);
    if (op->kind == PLANGATE_KIND_EXCHANGE)
        put_exchange(out, op);
    put_tokens(to, plan, op);
    json_end(out, '}');
}

void put_operators(const struct json_output *to, const plangate_plan *plan)
{
    json_begin(to->out, "operators", '[');
    for (uint32_t i = 0; i < plangate_plan_summary(plan)->operator_count; i++)
        put_operator(to, plan, i);
    json_end(to->out, ']');
}

struct listed_fragment {
    const plangate_fragment *fragment;
    uint32_t first; /* The position of its first operator, or PLANGATE_NONE. */
};

static int by_id(const void *a, const void *b)
{
    const plangate_fragment *first = ((const struct listed_fragment *)a)->fragment;
    const plangate_fragment *second = ((const struct listed_fragment *)b)->fragment;
    return (first->id > second->id) - (first->id < second->id);
}

/* `next` has, for each operator, the position of the next one in its fragment. */
static void put_fragment(const struct json_output *to, const plangate_plan *plan,
                         struct listed_fragment listed, const uint32_t *next)
{
    struct buffer *out = to->out;
    const plangate_fragment *fragment = listed.fragment;
    const plangate_fragment *parent = plangate_plan_fragment(plan, fragment->parent);
    json_begin(out, NULL, '{');
    json_put_count(out, "id", fragment->id);
    json_put_string(out, "type", plangate_fragment_type_name(fragment->type));
    json_put_figure(out, "parent", parent ? (double)parent->id : NAN);
    put_given_count(out, "instances", fragment->instances);
    if (fragment->type == PLANGATE_FRAGMENT_REMOTE) {
        json_put_text(out, "server", fragment->server);
        json_put_text(out, "server_type", fragment->server_type);
        put_sql(to, "statement", plan, fragment->statement);
    }
    json_begin(out, "operators", '[');
    for (uint32_t position = listed.first; position != PLANGATE_NONE; position = next[position])
        put_operator_id(out, plan, position);
    json_end(out, ']');
    json_end(out, '}');
}

void put_fragments(const struct json_output *to, const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    struct listed_fragment *list = calloc(1, summary->fragment_count * sizeof *list +
                                                 summary->operator_count * sizeof(uint32_t));
    if (!list) {
        to->out->failed = true;
        return;
    }
    uint32_t *next = (uint32_t *)(list + summary->fragment_count);
    for (uint32_t i = 0; i < summary->fragment_count; i++)
        list[i] = (struct listed_fragment){plangate_plan_fragment(plan, i), PLANGATE_NONE};
    for (uint32_t position = summary->operator_count; position--;) {
        uint32_t *first = &list[plangate_plan_operator(plan, position)->fragment].first;
        next[position] = *first;
        *first = position;
    }
    qsort(list, summary->fragment_count, sizeof *list, by_id);
    json_begin(to->out, "fragments", '[');
    for (uint32_t i = 0; i < summary->fragment_count; i++)
        put_fragment(to, plan, list[i], next);
    json_end(to->out, ']');
    free(list);
}
