#include "readings.h"

static void describe_tree(struct buffer *out, const plangate_plan *plan)
{
    const plangate_operator *op;
    for (uint32_t i = 0; (op = plangate_plan_operator(plan, i)); i++) {
        buffer_printf(out, "%s%.*s",
                      !i                    ? ""
                      : op->parent + 1 == i ? " ("
                                            : ", ",
                      TEXT_ARGS(op->name));
        if (op->table.size)
            buffer_printf(out, " %.*s", TEXT_ARGS(op->table));
        if (isnan(op->rows))
            buffer_add(out, " ?");
        else
            buffer_printf(out, " %.10g", op->rows);
        if (op->requests != 1)
            buffer_printf(out, " x%.10g", op->requests);
        while ((op = plangate_plan_operator(plan, op->parent)) && op->end == i + 1)
            buffer_add(out, ")");
    }
}

static void describe_fragments(struct buffer *out, const plangate_plan *plan)
{
    const plangate_fragment *fragment;
    for (uint32_t i = 0; (fragment = plangate_plan_fragment(plan, i)); i++)
        buffer_printf(out, "%s%s x%u", i ? ", " : "", plangate_fragment_type_name(fragment->type),
                      fragment->instances);
}

static void assert_described(const plangate_plan *plan,
                             void (*describe)(struct buffer *, const plangate_plan *),
                             const char *expected)
{
    struct buffer description = {0};
    describe(&description, plan);
    assert_text(buffer_text(&description), expected);
    buffer_free(&description);
}

static void assert_estimates(const plangate_plan *plan, plangate_text list)
{
    while (list.size) {
        plangate_text value = text_take_word(&list);
        plangate_text name = text_take_until(&value, '=');
        plangate_operand operand = 0;
        while (operand < PLANGATE_OPERAND_COUNT &&
               !text_is_nocase(name, plangate_operand_describe(operand)->name))
            operand++;
        assert_true(operand < PLANGATE_OPERAND_COUNT);
        assert_estimate(plan, operand, value.data);
    }
}

static char *text_to_read(const struct reading *reading)
{
    char *text = reading->file ? read_testdata(reading->file) : strdup(reading->text);
    assert_non_null(text);
    if (reading->edit[0])
        text = replaced(text, reading->edit[0], reading->edit[1]);
    if (reading->cut_at) {
        assert_mentions(text, reading->cut_at);
        *strstr(text, reading->cut_at) = '\0';
    }
    return text;
}

void check_reading(void **state)
{
    const struct reading *reading = *state;
    assert_true(reading->error || reading->tree || reading->estimates || reading->fragments);
    char *text = text_to_read(reading);
    plangate_plan *plan = NULL;
    if (reading->error) {
        plangate_error error;
        assert_int_equal(plangate_plan_read(text, strlen(text), &plan, &error), PLANGATE_BAD_INPUT);
        assert_mentions(error.message, reading->error);
    } else {
        plan = plan_of(text);
        if (reading->tree)
            assert_described(plan, describe_tree, reading->tree);
        if (reading->fragments)
            assert_described(plan, describe_fragments, reading->fragments);
        assert_estimates(plan, text_of_string(reading->estimates));
    }
    plangate_plan_free(plan);
    free(text);
}
