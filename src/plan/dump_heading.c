#include "plan/dump_heading.h"

#include "base/dump_format.h"
#include "base/number.h"

static bool fail_on(struct builder *builder, const char *field)
{
    return build_fail(builder, (struct place){0},
                      "the dump's \"%s\" is not understood\ncapture it again", field);
}

/* Takes the whole number that follows the last `separator`, and drops both. NAN without one. */
static double take_last_number(plangate_text *text, const char *separator)
{
    const char *sign = text_last(*text, separator);
    double number = sign ? number_parse(text_between(sign + 1, text_end(*text))) : NAN;
    if (sign)
        *text = text_between(text->data, sign);
    return number >= 0 && number < 1e18 ? floor(number) : NAN;
}

plangate_catalog *dump_table_sizes(struct builder *builder)
{
    plangate_catalog *catalog = NULL;
    for (plangate_text rest = builder->piece->origin.settings; rest.size;) {
        plangate_text name = text_take_until(&rest, '\n');
        if (!text_take_nocase(&name, DUMP_TABLE))
            continue;
        double rows = take_last_number(&name, " ");
        catalog = catalog ? catalog : build_checked(builder, plangate_catalog_new());
        plangate_status status = !catalog      ? PLANGATE_NO_MEMORY
                                 : isnan(rows) ? PLANGATE_BAD_INPUT
                                               : plangate_catalog_add_table(catalog, name, rows);
        if (status == PLANGATE_NO_MEMORY)
            build_no_memory(builder);
        else if (status != PLANGATE_OK)
            fail_on(builder, DUMP_TABLE);
    }
    return catalog;
}

static bool move_to_source(struct builder *builder, plangate_text place)
{
    plangate_plan *plan = builder->plan;
    double line = take_last_number(&place, ":");
    if (!(line >= 1) || !place.size)
        return fail_on(builder, DUMP_SOURCE);
    plan->summary.source_file = build_checked(builder, arena_string(builder->arena, place));
    plan->summary.line = (uint64_t)line;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        plan->nodes[i]->op.line = plan->summary.line;
    return plan->summary.source_file;
}

void dump_note_sizes(plangate_plan *plan, const plangate_catalog *listed)
{
    plan->is_dump = true;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        plan->nodes[i]->dumped_rows =
            fmax(0, plangate_catalog_table_rows(listed, plan->nodes[i]->op.table));
}

bool dump_apply_heading(struct builder *builder)
{
    for (plangate_text rest = builder->piece->origin.settings; rest.size;) {
        plangate_text value = text_take_until(&rest, '\n');
        if (text_take_nocase(&value, DUMP_SOURCE) && !move_to_source(builder, value))
            return false;
        uint32_t executions;
        if (!text_take_nocase(&value, DUMP_EXECUTIONS))
            continue;
        if (!count_parse(value, &executions) || !executions)
            return fail_on(builder, DUMP_EXECUTIONS);
        builder->plan->summary.executions = executions;
    }
    return true;
}
