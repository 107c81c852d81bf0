#include "support.h"

int run_table(const char *group, CMUnitTestFunction function, const void *rows, size_t count,
              size_t size)
{
    struct CMUnitTest *tests = calloc(count, sizeof *tests);
    for (size_t i = 0; i < count; i++) {
        const void *row = (const char *)rows + i * size;
        tests[i] = (struct CMUnitTest){
            .name = *(const char *const *)row, .test_func = function, .initial_state = (void *)row};
    }
    int failures = _cmocka_run_group_tests(group, tests, count, NULL, NULL);
    free(tests);
    return failures;
}

char *read_testdata(const char *name)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", TESTDATA, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char *text = NULL;
    size_t capacity = 0;
    assert_true(getdelim(&text, &capacity, '\0', file) > 0);
    assert_int_equal(fclose(file), 0);
    return text;
}

char *replaced(char *text, const char *old, const char *new)
{
    const char *found = strstr(text, old);
    assert_non_null(found);
    char *result;
    assert_true(
        asprintf(&result, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old)) >= 0);
    free(text);
    return result;
}

plangate_plan *plan_of(const char *text)
{
    plangate_plan *plan;
    plangate_error error;
    if (plangate_plan_read(text, strlen(text), &plan, &error) != PLANGATE_OK)
        fail_msg("line %llu: %s", (unsigned long long)error.line, error.message);
    return plan;
}

plangate_plan *plan_in(const char *name)
{
    char *text = read_testdata(name);
    plangate_plan *plan = plan_of(text);
    free(text);
    return plan;
}

plangate_rules *rules_of(const char *script)
{
    plangate_rules *rules;
    plangate_error error;
    if (plangate_rules_parse(script, strlen(script), NULL, &rules, &error) != PLANGATE_OK)
        fail_msg("line %llu: %s (%s)", (unsigned long long)error.line, error.message, error.hint);
    return rules;
}

const plangate_operator *operator_with_id(const plangate_plan *plan, uint32_t id)
{
    const plangate_operator *op;
    for (uint32_t i = 0; (op = plangate_plan_operator(plan, i)) && op->id != id; i++)
        continue;
    assert_non_null(op);
    return op;
}

void assert_text(plangate_text text, const char *expected)
{
    if (!text_equal(text, text_of_string(expected)))
        fail_msg("'%.*s' is not '%s'", TEXT_ARGS(text), expected);
}

void assert_mentions(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' does not mention '%s'", text, part);
}

void assert_near(double value, double expected)
{
    if (!(fabs(value - expected) <= fabs(expected) * 1e-6))
        fail_msg("%.10g is not %.10g", value, expected);
}

plangate_estimate estimate_written(const char *written)
{
    if (written[0] == '?')
        return (plangate_estimate){NAN, PLANGATE_UNKNOWN};
    if (written[0] == '>')
        return (plangate_estimate){strtod(written + 2, NULL), PLANGATE_AT_LEAST};
    return (plangate_estimate){strtod(written + (written[0] == '~'), NULL),
                               written[0] == '~' ? PLANGATE_APPROXIMATE : PLANGATE_EXACT};
}

void assert_estimate(const plangate_plan *plan, plangate_operand operand, const char *expected)
{
    plangate_estimate got = plangate_plan_summary(plan)->estimates[operand];
    plangate_estimate wanted = estimate_written(expected);
    bool same_value = isnan(wanted.value) ? isnan(got.value)
                                          : fabs(got.value - wanted.value) <= wanted.value * 1e-6;
    if (got.quality != wanted.quality || !same_value)
        fail_msg("%s is %.10g (%s), not %s", plangate_operand_describe(operand)->name, got.value,
                 plangate_quality_name(got.quality), expected);
}
