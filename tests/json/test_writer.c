/* The JSON writer. */
#include "support.h"

#include "base/json_writer.h"

static void assert_written(struct buffer *out, const char *expected)
{
    assert_string_equal(buffer_string(out), expected);
    buffer_free(out);
}

static const struct string_case {
    const char *name;
    plangate_text text;
    const char *written;
} strings[] = {
    {"empty", TEXT_OF(""), "\"\""},
    {"short escapes", TEXT_OF("\"\\\b\f\n\r\t/"), "\"\\\"\\\\\\b\\f\\n\\r\\t/\""},
    {"controls", TEXT_OF("\0\033\xC2\x9B"), "\"\\u0000\\u001B\\u009B\""},
    {"UTF-8", TEXT_OF("é€😀"), "\"é€😀\""},
    {"cut character", TEXT_OF("a\xE2\x82"), "\"a\uFFFD\uFFFD\""},
    {"lead byte before a quote", TEXT_OF("\xC3\""), "\"\uFFFD\\\"\""},
    {"surrogate", TEXT_OF("\xED\xA0\x80"), "\"\uFFFD\uFFFD\uFFFD\""},
};

static void string_stays_text(void **state)
{
    const struct string_case *c = *state;
    struct buffer out = {0};
    json_add_quoted(&out, c->text);
    assert_written(&out, c->written);
}

static const struct number_case {
    const char *written;
    double value;
} numbers[] = {
    {"0", -0.0},    {"-3", -3},         {"0.3", 0.1 + 0.2}, {"9007199254740992", 0x1p53},
    {"1e20", 1e20}, {"1.5e-7", 1.5e-7}, {"0.0001", 1e-4},   {"1.0", 1 - 0x1p-53},
    {"null", NAN},  {"null", INFINITY},
};

static void number_is_written(void **state)
{
    const struct number_case *c = *state;
    struct buffer out = {0};
    json_add_number(&out, c->value);
    assert_written(&out, c->written);
}

static void fractions_are_rounded_as_printf_does(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 200000; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        /* Those with few bits include exact ties. */
        double value = ldexp((double)(random >> (11 + i % 41) | 1), -1 - i % 73);
        char expected[32];
        (void)snprintf(expected, sizeof expected, "%.15g", value);
        struct buffer out = {0};
        json_add_number(&out, value);
        if (strtod(buffer_string(&out), NULL) != strtod(expected, NULL))
            fail_msg("%a is %s, and not %s", value, expected, out.data);
        buffer_free(&out);
    }
}

static void commas_stand_only_between_values(void **state)
{
    (void)state;
    struct buffer out = {0};
    json_begin(&out, NULL, '{');
    json_begin(&out, "a", '[');
    json_end(&out, ']');
    json_begin(&out, "b", '[');
    json_put_flag(&out, NULL, true);
    json_put_string(&out, NULL, NULL);
    json_put_string(&out, NULL, ",");
    json_end(&out, ']');
    json_put_count(&out, "c", UINT64_MAX);
    json_end(&out, '}');
    json_finish(&out);
    assert_written(&out, "{\"a\":[],\"b\":[true,null,\",\"],\"c\":18446744073709551615}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fractions_are_rounded_as_printf_does),
        cmocka_unit_test(commas_stand_only_between_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_TABLE(strings, string_stays_text) +
           RUN_TABLE(numbers, number_is_written);
}
