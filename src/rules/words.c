#include "rules/words.h"

#include "base/buffer.h"
#include "base/number.h"
#include "plan/sql.h"
#include "rules/keywords.h"

bool read_number(struct script *script, struct word *number)
{
    number->value = 0;
    for (size_t i = 0; i < number->text.size; i++) {
        uint64_t digit = (uint64_t)(number->text.data[i] - '0');
        if (digit > 9)
            return script_fail(script, number->text,
                               "a number has only digits\nwrite it out, without a sign, a "
                               "separator, a fraction, an exponent or a unit");
        if (number->value > (INT64_MAX - digit) / 10)
            return script_fail(script, number->text, "a number can be at most %lld",
                               (long long)INT64_MAX);
        number->value = number->value * 10 + digit;
    }
    return true;
}

uint64_t read_time(plangate_text time)
{
    double hours = number_parse(text_take_until(&time, ':'));
    double minutes = number_parse(time);
    return minutes < 60 ? (uint64_t)(hours * 60 + minutes) : UINT64_MAX;
}

/* Quotes inside it are not doubled, so it ends at the first one that follows a semicolon. */
bool read_sql_text(struct script *script, const char *quote, plangate_text *string)
{
    plangate_text rest = text_between(quote + 1, scan_end(&script->scan));
    while (text_has(rest, '"')) {
        plangate_text inside = text_take_until(&rest, '"');
        /* A string that lacks its semicolon must not swallow the commands after it. */
        if (text_contains(inside, "\nADD ") || text_contains(inside, "\nALTER "))
            break;
        if (text_ends(text_trim_end(inside), ";")) {
            *string = text_between(quote, text_end(inside) + 1);
            return true;
        }
    }
    return script_fail(
        script, (plangate_text){quote, 1},
        "this SQL text does not end\nits last statement needs a ';' just inside the closing quote");
}

static bool is_prompt(plangate_text line)
{
    return text_starts(line, "SQL>") || text_starts(line, "NS%");
}

const char *skip_banner(const struct script *script)
{
    const struct scan *scan = &script->scan;
    for (plangate_text rest = text_between(scan->text + 1, scan_end(scan)); rest.size;) {
        plangate_text line = text_take_until(&rest, '\n');
        plangate_text words = text_trim(line);
        if (is_prompt(words))
            return line.data - 1;
        if (text_has(line, ';') || text_starts(words, "OBEY") || text_starts(words, "@"))
            break;
    }
    return scan->text;
}

static bool changes_rules(plangate_text line)
{
    return (text_take_keyword(&line, "ADD") || text_take_keyword(&line, "ALTER")) &&
           (text_take_keyword(&line, "RULE") || text_take_keyword(&line, "SERVICE") ||
            text_take_keyword(&line, "WMS"));
}

const char *skip_command(struct script *script, plangate_text start)
{
    plangate_text rest = text_between(start.data, scan_end(&script->scan));
    plangate_text command = sql_take_statement(&rest);
    bool swallows = false;
    for (plangate_text lines = command; lines.size && !swallows;)
        swallows = changes_rules(text_trim(text_take_until(&lines, '\n')));
    if (swallows || !text_ends(text_trim_end(command), ";")) {
        script_fail(script, start, "this command does not end\nadd a ';'");
        return NULL;
    }
    if (!rest.size)
        return scan_end(&script->scan);
    plangate_text output = rest;
    if (!script->prompted || sql_skip_comments(text_take_until(&output, '\n')).size)
        return rest.data;
    while (output.size) {
        plangate_text line = text_take_until(&output, '\n');
        if (is_prompt(text_trim(line)) || changes_rules(text_trim(line)))
            return line.data - 1;
    }
    return scan_end(&script->scan);
}

static const char *nearest_keyword(plangate_text typed, const struct expectation *expected,
                                   size_t count)
{
    struct nearest nearest = nearest_to(typed);
    struct keyword keyword;
    for (size_t i = 0; keyword_at(i, &keyword); i++)
        for (size_t j = 0; j < count; j++)
            if (expected[j].token == keyword.token)
                nearest_offer(&nearest, keyword.word);
    if (!script_unquote(typed).size || !is_letter(typed.data[0]))
        return NULL;
    return nearest.word;
}

static void list_expected(struct buffer *list, const struct expectation *expected, size_t count)
{
    const size_t most = 8;
    for (size_t i = 0; i < count && i < most; i++) {
        const char *separator = i + 1 == count ? " or " : ", ";
        buffer_printf(list, "%s%s", i ? separator : "", expected[i].name);
    }
    buffer_add(list, count > most ? ", ..." : "");
}

void script_syntax_error(struct script *script, bool at_end, const struct expectation *expected,
                         size_t count)
{
    plangate_text place = at_end ? script->last_token : text_trim(script->scan.token);
    const char *meant = at_end ? NULL : nearest_keyword(place, expected, count);
    struct buffer hint = {0};
    if (meant)
        buffer_printf(&hint, "did you mean %s?", meant);
    else
        buffer_add(&hint, "expected ");
    if (!meant)
        list_expected(&hint, expected, count);
    if (at_end)
        script_fail(script, place, "the script ends in the middle of a command\n%s",
                    buffer_string(&hint));
    else
        script_fail(script, place, "unexpected '%.*s'\n%s",
                    TEXT_ARGS(text_head(place, text_span(text_head(place, 60), '\n'))),
                    buffer_string(&hint));
    buffer_free(&hint);
}
