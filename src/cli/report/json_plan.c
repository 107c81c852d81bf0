/* A plan as JSON. */
#include "cli/report/json_model.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"

#include <math.h>

json_t *json_operator_id(const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = plangate_plan_operator(plan, position);
    return op ? json_count(op->id) : json_null();
}

static json_t *json_if_known(double value)
{
    return isnan(value) ? NULL : json_figure(value);
}

static json_t *json_tokens(struct page *page, const plangate_plan *plan,
                           const plangate_operator *op)
{
    json_t *tokens = json_array();
    bool in_literal = false;
    for (uint32_t i = 0; i < op->token_count; i++) {
        plangate_token token = shown_token(page, plan, &op->tokens[i], &in_literal);
        json_t *pair = json_array();
        json_push(pair, json_any_text(token.key));
        json_push(pair, json_any_text(token.value));
        json_push(tokens, pair);
    }
    return tokens;
}

static json_t *json_join(struct page *page, const plangate_plan *plan, const plangate_operator *op)
{
    if (op->kind != PLANGATE_KIND_JOIN)
        return NULL;
    const plangate_token *selection = plangate_operator_token(op, "selection_predicates");
    return JSON_OBJECT({"method", json_cstring(plangate_join_method_name(op->join_method))},
                       {"type", json_cstring(plangate_join_type_name(op->join_type))},
                       {"natural", json_boolean(op->traits & PLANGATE_NATURAL)},
                       {"parallel_type",
                        op->parallel_join_type ? json_count(op->parallel_join_type) : json_null()},
                       {"predicate", json_sql(page, plan, op->condition)},
                       {"selection", json_sql(page, plan, selection ? selection->value : NO_TEXT)},
                       {"early_out", json_boolean(op->traits & PLANGATE_EARLY_OUT)},
                       {"cross_product", json_boolean(op->traits & PLANGATE_PRODUCT)});
}

static json_t *json_instances(uint32_t count)
{
    return count ? json_count(count) : json_null();
}

static json_t *json_exchange(const plangate_operator *op)
{
    if (op->kind != PLANGATE_KIND_EXCHANGE)
        return NULL;
    return JSON_OBJECT({"senders", json_instances(op->senders)},
                       {"receivers", json_instances(op->receivers)},
                       {"broadcast", json_boolean(op->traits & PLANGATE_BROADCAST)});
}

static json_t *json_operator(struct page *page, const plangate_plan *plan, uint32_t position)
{
    const plangate_operator *op = plangate_plan_operator(plan, position);
    json_t *children = json_array();
    for (uint32_t child = position + 1; child < op->end;
         child = plangate_plan_operator(plan, child)->end)
        json_push(children, json_operator_id(plan, child));
    json_t *refs = json_array();
    for (uint32_t i = 0; i < op->ref_count; i++)
        json_push(refs, json_operator_id(plan, op->refs[i]));
    bool is_scan = op->kind == PLANGATE_KIND_SCAN;
    return JSON_OBJECT(
        {"id", json_count(op->id)}, {"line", json_count(op->line)}, {"name", json_text(op->name)},
        {"kind", json_cstring(plangate_kind_name(op->kind))},
        {"role", json_cstring(position ? plangate_role_name(op->role) : NULL)},
        {"children", children}, {"refs", refs},
        {"fragment", json_count(plangate_plan_fragment(plan, op->fragment)->id)},
        {"table", json_text(op->table)}, {"alias", op->alias.size ? json_text(op->alias) : NULL},
        {"index", op->index.size ? json_text(op->index) : NULL},
        {"access", is_scan ? json_cstring(plangate_access_name(op->access)) : NULL},
        {"rows", json_figure(op->rows)}, {"requests", json_figure(op->requests)},
        {"total_rows", json_figure(op->total_rows.value)},
        {"accessed_rows", json_if_known(op->accessed.value)},
        {"accessed_quality", isnan(op->accessed.value)
                                 ? NULL
                                 : json_cstring(plangate_quality_name(op->accessed.quality))},
        {"cost", json_figure(op->cost)}, {"own_cost", json_figure(op->own_cost)},
        {"memory_kb", json_if_known(op->memory_kb)}, {"actual_rows", json_figure(op->actual_rows)},
        {"actual_requests", json_if_known(op->actual_requests)},
        {"actual_ms", json_if_known(op->actual_ms)}, {"own_ms", json_if_known(op->own_ms)},
        {"join", json_join(page, plan, op)}, {"exchange", json_exchange(op)},
        {"tokens", json_tokens(page, plan, op)});
}

static json_t *json_operators(struct page *page, const plangate_plan *plan)
{
    json_t *operators = json_array();
    for (uint32_t i = 0; i < plangate_plan_summary(plan)->operator_count; i++)
        json_push(operators, json_operator(page, plan, i));
    return operators;
}

static int by_id(const void *a, const void *b)
{
    json_int_t first = json_integer_value(json_object_get(*(json_t *const *)a, "id"));
    json_int_t second = json_integer_value(json_object_get(*(json_t *const *)b, "id"));
    return (first > second) - (first < second);
}

static json_t *json_fragments(struct page *page, const plangate_plan *plan)
{
    json_t *fragments = json_array();
    const plangate_fragment *fragment;
    for (uint32_t i = 0; (fragment = plangate_plan_fragment(plan, i)); i++) {
        const plangate_fragment *parent = plangate_plan_fragment(plan, fragment->parent);
        bool is_remote = fragment->type == PLANGATE_FRAGMENT_REMOTE;
        json_push(
            fragments,
            JSON_OBJECT({"id", json_count(fragment->id)},
                        {"type", json_cstring(plangate_fragment_type_name(fragment->type))},
                        {"parent", parent ? json_count(parent->id) : json_null()},
                        {"instances", json_instances(fragment->instances)},
                        {"server", is_remote ? json_text(fragment->server) : NULL},
                        {"server_type", is_remote ? json_text(fragment->server_type) : NULL},
                        {"statement", is_remote ? json_sql(page, plan, fragment->statement) : NULL},
                        {"operators", json_array()}));
    }
    const plangate_operator *op;
    FOR_EACH_OPERATOR (op, position, plan)
        json_push(json_object_get(json_array_get(fragments, op->fragment), "operators"),
                  json_count(op->id));
    return json_sorted(fragments, by_id);
}

json_t *json_estimate_value(plangate_operand operand, plangate_estimate estimate)
{
    if (estimate.quality != PLANGATE_UNKNOWN && plangate_operand_describe(operand)->is_flag)
        return json_boolean(estimate.value > 0);
    return json_figure(estimate.value);
}

json_t *json_measure(const plangate_plan *plan, plangate_operand operand,
                     plangate_estimate estimate)
{
    return JSON_OBJECT({"value", json_estimate_value(operand, estimate)},
                       {"quality", json_cstring(plangate_quality_name(estimate.quality))},
                       {"unit", json_cstring(unit_of(plan, operand))});
}

static json_t *json_findings(const struct page *page, const plangate_plan *plan)
{
    json_t *findings = json_array();
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);) {
        const plangate_operator *op = plangate_plan_operator(plan, finding.position);
        char fix[PLANGATE_FIX_SIZE];
        bool has_fix = plangate_finding_fix(plan, &finding, page->style->mask_literals, fix);
        json_push(
            findings,
            JSON_OBJECT({"id", json_cstring(finding.check->id)},
                        {"severity", json_cstring(plangate_severity_name(finding.check->severity))},
                        {"operator", json_count(op->id)}, {"line", json_count(op->line)},
                        {"message", json_cstring(finding.message)},
                        {"help", json_cstring(plangate_finding_advice(plan, &finding))},
                        {"fix", json_cstring(has_fix ? fix : NULL)}));
    }
    return findings;
}

static json_t *json_estimates(const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    json_t *estimates = json_object();
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        plangate_quality quality = summary->estimates[operand].quality;
        json_t *from = json_array();
        plangate_estimate part;
        for (uint32_t i = 0; i < summary->operator_count && quality != PLANGATE_UNKNOWN; i++)
            if (plangate_plan_source(plan, operand, i, &part))
                json_push(from, json_operator_id(plan, i));
        json_t *measure =
            JSON_ADD(json_measure(plan, operand, summary->estimates[operand]), {"from", from});
        JSON_ADD(estimates, {plangate_operand_describe(operand)->name, measure});
    }
    return estimates;
}

static json_t *json_warnings(struct page *page, const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    json_t *warnings = json_array();
    for (uint32_t i = 0; i < summary->warning_count; i++) {
        const plangate_warning *warning = &summary->warnings[i];
        json_push(
            warnings,
            JSON_OBJECT({"code", json_text(warning->code)}, {"line", json_count(warning->line)},
                        {"message", json_sql(page, plan, shown_message(page, warning->message))}));
    }
    return warnings;
}

static json_t *json_cancelling(const plangate_summary *summary)
{
    if (summary->cancelling == PLANGATE_NOT_REMOTE)
        return NULL;
    json_t *reasons = json_array();
    for (uint32_t i = 0; i < summary->cancel_reason_count; i++)
        json_push(reasons, json_cstring(summary->cancel_reasons[i]));
    return JSON_OBJECT({"verdict", json_cstring(plangate_cancelling_name(summary->cancelling))},
                       {"reasons", reasons});
}

json_t *json_heading(struct page *page, const struct entry *entry)
{
    const plangate_plan *plan = entry->plan;
    const plangate_summary *summary = plangate_plan_summary(plan);
    return JSON_OBJECT(
        {"file", json_cstring(entry->file)}, {"line", json_count(summary->line)},
        {"dialect", json_cstring(summary->dialect)}, {"layout", json_cstring(summary->layout)},
        {"name", json_text(summary->name)}, {"key", json_key(plangate_plan_key(plan))},
        {"statement", json_sql(page, plan, summary->statement)});
}

json_t *json_entry(struct page *page, const struct entry *entry, bool whole)
{
    const plangate_plan *plan = entry->plan;
    const plangate_summary *summary = plangate_plan_summary(plan);
    return JSON_ADD(json_heading(page, entry), {"warnings", json_warnings(page, plan)},
                    {"operators", whole || !entry->verdict ? json_operators(page, plan) : NULL},
                    {"fragments", json_fragments(page, plan)}, {"estimates", json_estimates(plan)},
                    {"findings", json_findings(page, plan)},
                    {"remark", summary->remark ? json_cstring(summary->remark) : NULL},
                    {"cancel", json_cancelling(summary)},
                    {"verdict", entry->verdict ? json_verdict(page, entry) : NULL});
}
