/* A plan as JSON. */
#include "json/objects.h"
#include "json/shown.h"

void put_sql(const struct json_output *to, const char *key, const plangate_plan *plan,
             plangate_text sql)
{
    if (to->mask_literals) {
        to->scratch->size = 0;
        add_masked_sql(to->scratch, plan, sql, NULL);
        sql = buffer_text(to->scratch);
    }
    json_put_text(to->out, key, sql);
}

void put_estimate_value(struct buffer *out, plangate_operand operand, plangate_estimate estimate)
{
    if (estimate.quality == PLANGATE_UNKNOWN)
        json_put_null(out, "value");
    else if (plangate_operand_describe(operand)->is_flag)
        json_put_flag(out, "value", estimate.value > 0);
    else
        json_put_figure(out, "value", estimate.value);
}

void put_measure_members(struct buffer *out, const plangate_plan *plan, plangate_operand operand,
                         plangate_estimate estimate)
{
    put_estimate_value(out, operand, estimate);
    json_put_string(out, "quality", plangate_quality_name(estimate.quality));
    json_put_string(out, "unit", unit_of(plan, operand));
}

static void put_estimates(struct buffer *out, const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    json_begin(out, "estimates", '{');
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        plangate_estimate estimate = summary->estimates[operand];
        json_begin(out, plangate_operand_describe(operand)->name, '{');
        put_measure_members(out, plan, operand, estimate);
        json_begin(out, "from", '[');
        plangate_estimate part;
        for (uint32_t i = 0; i < summary->operator_count && estimate.quality != PLANGATE_UNKNOWN;
             i++)
            if (plangate_plan_source(plan, operand, i, &part))
                put_operator_id(out, plan, i);
        json_end(out, ']');
        json_end(out, '}');
    }
    json_end(out, '}');
}

static void put_findings(const struct json_output *to, const plangate_plan *plan)
{
    struct buffer *out = to->out;
    json_begin(out, "findings", '[');
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);) {
        const plangate_operator *op = plangate_plan_operator(plan, finding.position);
        char fix[PLANGATE_FIX_SIZE];
        bool has_fix = plangate_finding_fix(plan, &finding, to->mask_literals, fix);
        json_begin(out, NULL, '{');
        json_put_string(out, "id", finding.check->id);
        json_put_string(out, "severity", plangate_severity_name(finding.check->severity));
        json_put_count(out, "operator", op->id);
        json_put_count(out, "line", op->line);
        json_put_string(out, "message", finding.message);
        json_put_string(out, "help", plangate_finding_advice(plan, &finding));
        json_put_string(out, "fix", has_fix ? fix : NULL);
        json_end(out, '}');
    }
    json_end(out, ']');
}

static void put_warnings(const struct json_output *to, const plangate_plan *plan)
{
    struct buffer *out = to->out;
    const plangate_summary *summary = plangate_plan_summary(plan);
    json_begin(out, "warnings", '[');
    for (uint32_t i = 0; i < summary->warning_count; i++) {
        const plangate_warning *warning = &summary->warnings[i];
        json_begin(out, NULL, '{');
        json_put_text(out, "code", warning->code);
        json_put_count(out, "line", warning->line);
        put_sql(to, "message", plan,
                to->mask_literals ? masked_message(warning->message) : warning->message);
        json_end(out, '}');
    }
    json_end(out, ']');
}

static void put_cancelling(struct buffer *out, const plangate_summary *summary)
{
    json_begin(out, "cancel", '{');
    json_put_string(out, "verdict", plangate_cancelling_name(summary->cancelling));
    json_begin(out, "reasons", '[');
    for (uint32_t i = 0; i < summary->cancel_reason_count; i++)
        json_put_string(out, NULL, summary->cancel_reasons[i]);
    json_end(out, ']');
    json_end(out, '}');
}

void put_statement_key(const struct json_output *to, uint64_t key)
{
    to->scratch->size = 0;
    add_key(to->scratch, key);
    json_put_text(to->out, "key", buffer_text(to->scratch));
}

void put_heading_members(const struct json_output *to, const plangate_plan *plan, const char *file)
{
    struct buffer *out = to->out;
    const plangate_summary *summary = plangate_plan_summary(plan);
    json_put_string(out, "file", file);
    json_put_count(out, "line", summary->line);
    json_put_string(out, "dialect", summary->dialect);
    json_put_string(out, "layout", summary->layout);
    json_put_text(out, "name", summary->name);
    put_statement_key(to, plangate_plan_key(plan));
    put_sql(to, "statement", plan, summary->statement);
}

void put_plan_members(const struct json_output *to, const plangate_plan *plan, const char *file,
                      bool with_operators)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    put_heading_members(to, plan, file);
    put_warnings(to, plan);
    if (with_operators)
        put_operators(to, plan);
    put_fragments(to, plan);
    put_estimates(to->out, plan);
    put_findings(to, plan);
    if (summary->remark)
        json_put_string(to->out, "remark", summary->remark);
    if (summary->cancelling != PLANGATE_NOT_REMOTE)
        put_cancelling(to->out, summary);
}
