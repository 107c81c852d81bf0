/* The conditions of a rule that is being defined. */
#include "base/buffer.h"
#include "base/nearest.h"
#include "base/number.h"
#include "engines/engine.h"
#include "rules/keywords.h"
#include "rules/script.h"

/* `text` is consumed. */
static bool add(struct script *script, plangate_text place, plangate_rule_type type,
                plangate_condition condition, struct buffer *text)
{
    plangate_rule *rule = &script->draft.view;
    condition.text = text->failed ? NULL : script_keep(script, buffer_text(text));
    buffer_free(text);
    if (!condition.text)
        return script_no_memory(script->run);
    if (rule->type != type)
        return script_fail(script, place, "%.*s belongs in %s rules, not in %s rules",
                           TEXT_ARGS(place), plangate_rule_type_name(type),
                           plangate_rule_type_name(rule->type));
    if (rule->condition_count == PLANGATE_MAX_CONDITIONS)
        return script_fail(script, place, "a rule can have at most %d conditions",
                           PLANGATE_MAX_CONDITIONS);
    script->draft.conditions[rule->condition_count++] = condition;
    return rule_enter(script, STAGE_CONDITIONS, place);
}

static void add_keyword(struct buffer *text, plangate_text keyword)
{
    for (size_t i = 0; i < keyword.size; i++)
        buffer_add_char(text, to_upper(keyword.data[i]));
}

static void add_comparison(struct buffer *text, struct comparison comparison)
{
    static const char *const signs[] = {"", " < ", " = ", " <= ", " > ", " <> ", " >= "};
    if (text_ends_nocase(comparison.text, "%"))
        buffer_printf(text, " %u %% ", comparison.percent);
    else
        buffer_add(text, signs[comparison.orders]);
}

static bool check_operand(struct script *script, struct word operand)
{
    return plangate_operand_describe((plangate_operand)operand.value)->in_wms ||
           script_extension(script, operand.text);
}

static bool check_fraction(struct script *script, struct word number, struct word operand,
                           bool is_allowed)
{
    if (!text_has(number.text, '.'))
        return true;
    return is_allowed ? script_extension(script, number.text)
                      : script_fail(script, number.text,
                                    "%.*s is WMS's, where a number has only digits\nround it",
                                    TEXT_ARGS(operand.text));
}

static double threshold_of(struct word number)
{
    return text_has(number.text, '.') ? number_parse(number.text) : (double)number.value;
}

bool condition_estimate(struct script *script, struct word operand, struct comparison comparison,
                        struct word number)
{
    if (text_ends_nocase(comparison.text, "%"))
        return script_fail(script, comparison.text,
                           "the %% operator belongs in EXEC rules, after a counter");
    if (!check_operand(script, operand) ||
        !check_fraction(script, number, operand,
                        !plangate_operand_describe((plangate_operand)operand.value)->in_wms))
        return false;
    struct buffer text = {0};
    add_keyword(&text, operand.text);
    add_comparison(&text, comparison);
    buffer_add_integer(&text, number.value);
    buffer_add_text(&text, text_after(number.text, text_find_nocase(number.text, ".")));
    return add(script, operand.text, PLANGATE_RULE_COMP,
               (plangate_condition){.test = PLANGATE_TEST_ESTIMATE,
                                    .operand = (plangate_operand)operand.value,
                                    .comparison = comparison.orders,
                                    .percent = comparison.percent,
                                    .number = number.value,
                                    .threshold = threshold_of(number)},
               &text);
}

bool condition_flag(struct script *script, plangate_test test, struct word keyword,
                    struct word operand)
{
    if (test != PLANGATE_TEST_FLAG && !script_extension(script, keyword.text))
        return false;
    struct buffer text = {0};
    add_keyword(&text, keyword.text);
    if (test == PLANGATE_TEST_KNOWN) {
        buffer_add_char(&text, ' ');
        add_keyword(&text, operand.text);
    }
    return add(script, keyword.text, PLANGATE_RULE_COMP,
               (plangate_condition){.test = test, .operand = (plangate_operand)operand.value},
               &text);
}

static bool find_check(struct script *script, plangate_text string, const plangate_check **check)
{
    plangate_text id = text_unquote(string);
    for (size_t i = 0; (*check = plangate_check_at(i)); i++)
        if (text_is_nocase(id, (*check)->id))
            return true;
    struct nearest nearest = nearest_to(id);
    for (size_t i = 0; plangate_check_at(i); i++)
        nearest_offer(&nearest, plangate_check_at(i)->id);
    return script_fail(script, string, "there is no such finding\n%s%s%s",
                       nearest.word ? "did you mean \""
                                    : "the manual's page on findings lists them",
                       nearest.word ? nearest.word : "", nearest.word ? "\"?" : "");
}

/* A misspelt name would otherwise turn the rule off in silence. */
static bool find_dialect(struct script *script, plangate_text string, const char *glob)
{
    for (size_t i = 0; i < engine_count; i++)
        if (text_matches(text_of_string(engines[i]->name), glob, true))
            return true;
    struct buffer names = {0};
    for (size_t i = 0; i < engine_count; i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", engines[i]->name);
    script_fail(script, string, "no dialect matches this pattern\nthe dialects are %s",
                buffer_string(&names));
    buffer_free(&names);
    return false;
}

bool condition_glob(struct script *script, struct word keyword, plangate_text glob)
{
    const char *value = script_string(script, glob, LONGEST_GLOB, "this pattern");
    plangate_condition condition = {.test = (plangate_test)keyword.value, .value = value};
    if (!value || !script_extension(script, keyword.text) ||
        (condition.test == PLANGATE_TEST_DIALECT && !find_dialect(script, glob, value)) ||
        (condition.test == PLANGATE_TEST_FINDING && !find_check(script, glob, &condition.check)))
        return false;
    struct buffer text = {0};
    add_keyword(&text, keyword.text);
    buffer_printf(&text, " \"%s\"", value);
    return add(script, keyword.text, PLANGATE_RULE_COMP, condition, &text);
}

bool condition_qualify(struct script *script, plangate_text place, bool negates)
{
    if (!script_extension(script, place))
        return false;
    plangate_condition flag = script->draft.conditions[--script->draft.view.condition_count];
    flag.negated = negates;
    flag.certain = !negates;
    struct buffer text = {0};
    buffer_printf(&text, "%s %s", negates ? "NOT" : "CERTAIN", flag.text);
    return add(script, place, PLANGATE_RULE_COMP, flag, &text);
}

static bool check_pair(struct script *script, plangate_counter counter, struct word estimate)
{
    plangate_operand partner = counter_partner(counter);
    if (estimate.value == partner)
        return true;
    return script_fail(
        script, estimate.text, "%s can be compared only with a number%s%s",
        plangate_counter_name(counter), partner < PLANGATE_OPERAND_COUNT ? " or with " : "",
        partner < PLANGATE_OPERAND_COUNT ? plangate_operand_describe(partner)->name : "");
}

bool condition_counter(struct script *script, struct word counter, struct comparison comparison,
                       struct word right, bool is_estimate)
{
    plangate_condition condition = {
        .test = is_estimate ? PLANGATE_TEST_COUNTER_ESTIMATE : PLANGATE_TEST_COUNTER,
        .counter = (plangate_counter)counter.value,
        .operand = is_estimate ? (plangate_operand)right.value : PLANGATE_EST_CARDINALITY,
        .comparison = comparison.orders,
        .percent = comparison.percent,
        .number = is_estimate ? 0 : right.value,
        .threshold = is_estimate ? 0 : threshold_of(right),
    };
    if (counter.value == PLANGATE_ROWS_RETURNED && !script_extension(script, counter.text))
        return false;
    bool is_time = counter.value == PLANGATE_CPU_TIME || counter.value == PLANGATE_ELAPSED_TIME;
    if (is_estimate ? !check_pair(script, condition.counter, right)
                    : !check_fraction(script, right, counter, is_time))
        return false;
    struct buffer text = {0};
    add_keyword(&text, counter.text);
    add_comparison(&text, comparison);
    add_keyword(&text, right.text);
    return add(script, counter.text, PLANGATE_RULE_EXEC, condition, &text);
}

bool condition_client(struct script *script, struct word attribute, plangate_text value,
                      bool any_case)
{
    static const struct {
        size_t longest;
        bool is_ascii;
    } limits[PLANGATE_ATTRIBUTE_COUNT] = {
        [PLANGATE_SESSION] = {24, true},         [PLANGATE_LOGIN] = {17, true},
        [PLANGATE_APPL] = {30, false},           [PLANGATE_DSN] = {32, false},
        [PLANGATE_FILE] = {LONGEST_GLOB, false},
    };
    if (text_starts_nocase(value, "="))
        return script_fail(script, text_head(value, 1),
                           "a connection rule has no '='\nwrite %.*s value",
                           TEXT_ARGS(attribute.text));
    plangate_condition condition = {
        .test = PLANGATE_TEST_CLIENT,
        .attribute = (plangate_attribute)attribute.value,
        .any_case = any_case,
        .value = script_string(script, value, limits[attribute.value].longest, "this value"),
    };
    if (!condition.value ||
        (condition.attribute == PLANGATE_FILE && !script_extension(script, attribute.text)))
        return false;
    for (size_t i = 0; i < value.size && limits[attribute.value].is_ascii; i++)
        if (value.data[i] & 0x80)
            return script_fail(script, value, "a %.*s value must be ASCII",
                               TEXT_ARGS(attribute.text));
    struct buffer text = {0};
    add_keyword(&text, attribute.text);
    buffer_printf(&text, any_case ? " ICASE(%.*s)" : " %.*s", TEXT_ARGS(value));
    return add(script, attribute.text, PLANGATE_RULE_CONN, condition, &text);
}
