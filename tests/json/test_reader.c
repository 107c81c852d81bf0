/* The JSON reader. Expected values are worked out from RFC 8259. */
#include "support.h"

#include "base/json_reader.h"

static struct arena arena;

static struct json_document read_text(const char *text, bool rejects_duplicates)
{
    arena_free(&arena);
    struct json_document document = {
        .values = &arena, .strings = &arena, .rejects_duplicates = rejects_duplicates};
    plangate_status status = json_read(&document, text_of_string(text));
    assert_int_equal(status, document.root ? PLANGATE_OK : PLANGATE_BAD_INPUT);
    return document;
}

static const struct fault_case {
    const char *name;
    const char *text;
    const char *fault;
    uint32_t line;
    size_t offset;
} faults[] = {
    {"empty", "", "unexpected token", 0, 0},
    {"cut in an object", "{\"a\":1\n", "'}' expected", 1, 7},
    {"cut in an array", "[1,", "']' expected", 0, 3},
    {"cut in a string", "[\"ab", "premature end of input", 0, 4},
    {"cut in an escape", "\"\\u1", "invalid escape", 0, 4},
    {"comma before a brace", "{\"a\":1,\n\n}", "string or '}' expected", 2, 10},
    {"comma before a bracket", "[1,]", "unexpected token", 0, 4},
    {"no comma", "{\"a\":1\n\"bc\":2}", "'}' expected", 1, 11},
    {"no colon", "{\"a\" 12}", "':' expected", 0, 7},
    {"bare key", "{abc:1}", "string or '}' expected", 0, 4},
    {"wrong bracket", "[1}", "']' expected", 0, 3},
    {"second value", "{} []", "end of file expected", 0, 4},
    {"longer word", "[nullx]", "invalid token", 0, 6},
    {"leading zero", "[01]", "invalid token", 0, 2},
    {"bare point", "[1.]", "invalid token", 0, 3},
    {"bare exponent", "[1e+]", "invalid token", 0, 4},
    {"too large", "[1.8e308]", "real number overflow", 0, 8},
    {"endless exponent", "1e99999999999999999999", "real number overflow", 0, 22},
    {"newline in a string", "\"a\nb\"", "unexpected newline", 0, 2},
    {"tab in a string", "\"a\tb\"", "control character in a string", 0, 2},
    {"unknown escape", "\"\\x\"", "invalid escape", 0, 3},
    {"lone high surrogate", "\"\\ud83d\"", "invalid Unicode", 0, 8},
    {"lone low surrogate", "\"\\ude00\"", "invalid Unicode", 0, 8},
    {"NUL", "\"\\u0000\"", "\\u0000 is not allowed", 0, 8},
    {"overlong UTF-8", "\"\xC0\xAF\"", "invalid UTF-8", 0, 1},
    {"repeated key", "{\"a\":1,\"\\u0061\":2}", "duplicate object key", 0, 15},
};

static void fault_has_its_place(void **state)
{
    const struct fault_case *c = *state;
    struct json_document document = read_text(c->text, true);
    assert_null(document.root);
    assert_string_equal(document.fault, c->fault);
    assert_int_equal(document.fault_line, c->line);
    assert_int_equal(document.fault_offset, c->offset);
}

static const struct number_case {
    const char *text;
    double value;
} numbers[] = {
    {"0", 0},
    {"-12.5", -12.5},
    {"1E+2", 100},
    {"0.30000000000000004", 0.30000000000000004},
    {"18446744073709551616", 0x1p64},
    {"1.7976931348623157e308", 1.7976931348623157e308},
    {"1e-999", 0},
    {"0e999", 0},
};

static void number_is_rounded_correctly(void **state)
{
    const struct number_case *c = *state;
    assert_true(json_number_of(read_text(c->text, false).root) == c->value);
}

static void escapes_are_decoded(void **state)
{
    (void)state;
    const char *text = "\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u00e9\\u20AC\\ud83d\\ude00é\"";
    assert_text(json_string_of(read_text(text, false).root), "\"\\/\b\f\n\r\té€😀é");
}

static void values_know_their_lines(void **state)
{
    (void)state;
    const struct json_value *root = read_text("{\"a\": \"\\n\",\r\n\n \"b\": [\n1]}", false).root;
    assert_int_equal(json_member(root, "a")->line, 0);
    assert_int_equal(json_member(root, "b")->line, 2);
    assert_int_equal(json_first_item(json_member(root, "b"))->line, 3);
}

static void the_last_of_a_repeated_key_is_found(void **state)
{
    (void)state;
    assert_text(json_member(read_text("{\"a\":1,\"a\":2}", false).root, "a")->text, "2");
}

static void any_key_of_a_large_object_may_be_the_repeated_one(void **state)
{
    (void)state;
    const int count = 70;
    for (int repeated = 0; repeated <= count; repeated++) {
        struct buffer text = {0};
        for (int i = 0; i < count; i++)
            buffer_printf(&text, "%c\"k%d\":{\"k%d\":0}", i ? ',' : '{', i, i);
        buffer_printf(&text, ",\"k%d\":0}", repeated);
        assert_int_equal(read_text(buffer_string(&text), true).root != NULL, repeated == count);
        buffer_free(&text);
    }
}

static void only_the_number_of_values_limits_depth(void **state)
{
    (void)state;
    for (size_t depth = PLANGATE_MAX_DETAILS; depth <= PLANGATE_MAX_DETAILS + 1; depth++) {
        struct buffer text = {0};
        buffer_repeat(&text, '[', depth);
        buffer_repeat(&text, ']', depth);
        assert_int_equal(read_text(buffer_string(&text), false).root != NULL,
                         depth == PLANGATE_MAX_DETAILS);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_are_decoded),
        cmocka_unit_test(values_know_their_lines),
        cmocka_unit_test(the_last_of_a_repeated_key_is_found),
        cmocka_unit_test(any_key_of_a_large_object_may_be_the_repeated_one),
        cmocka_unit_test(only_the_number_of_values_limits_depth),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL) +
                   RUN_TABLE(faults, fault_has_its_place) +
                   RUN_TABLE(numbers, number_is_rounded_correctly);
    arena_free(&arena);
    return failures;
}
