#include "rules/words.h"

#include "base/buffer.h"
#include "base/number.h"

enum {
    LONGEST_NAME = 24, /* characters */
    LONGEST_DDL_NAME = 128,
    LONGEST_COMMENT = 256, /* characters */
    LONGEST_SQL = 1024,    /* bytes */
};

bool read_number(struct script *script, struct word *number, bool has_fraction)
{
    plangate_text digits = number->text;
    if (has_fraction)
        digits = text_take_until(&digits, '.');
    number->value = 0;
    for (size_t i = 0; i < digits.size; i++) {
        uint64_t digit = (uint64_t)(digits.data[i] - '0');
        if (digit > 9)
            return script_fail(script, number->text,
                               "a number has only digits\nwrite it out, without a sign, a "
                               "separator, an exponent or a unit");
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
        if (text_contains_nocase(inside, "\nADD ") || text_contains_nocase(inside, "\nALTER "))
            break;
        if (text_ends_nocase(text_trim_end(inside), ";")) {
            *string = text_between(quote, text_end(inside) + 1);
            return true;
        }
    }
    return script_fail(
        script, (plangate_text){quote, 1},
        "this SQL text does not end\nits last statement needs a ';' just inside the closing quote");
}

static size_t count_characters(plangate_text text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += (text.data[i] & 0xC0) != 0x80;
    return count;
}

const char *script_string(struct script *script, plangate_text string, size_t most,
                          const char *what)
{
    plangate_text text = text_unquote(string);
    if (count_characters(text) <= most)
        return script_keep(script, text);
    script_fail(script, string, "%s has %zu characters; the limit is %zu", what,
                count_characters(text), most);
    return NULL;
}

const char *script_name(struct script *script, plangate_text name)
{
    if (!text_unquote(name).size) {
        script_fail(script, name, "a name cannot be empty");
        return NULL;
    }
    char *copy = (char *)script_string(
        script, name, script->in_ddl ? LONGEST_DDL_NAME : LONGEST_NAME, "this name");
    for (char *p = copy; p && *p && name.data[0] != '"'; p++)
        *p = to_upper(*p);
    return copy;
}

const char *script_qualified_name(struct script *script, const char *owner, const char *name)
{
    struct buffer both = {0};
    buffer_printf(&both, "%s.%s", owner, name);
    const char *kept = both.failed ? NULL : script_keep(script, buffer_text(&both));
    buffer_free(&both);
    if (!kept)
        script_no_memory(script->run);
    return kept;
}

const char *script_comment(struct script *script, plangate_text string)
{
    return script_string(script, string, LONGEST_COMMENT, "this comment");
}

const char *script_sql(struct script *script, plangate_text string)
{
    plangate_text sql = text_unquote(string);
    if (sql.size <= LONGEST_SQL)
        return script_keep(script, sql);
    script_fail(script, string, "this SQL text has %zu bytes; the limit is %d", sql.size,
                LONGEST_SQL);
    return NULL;
}

bool script_in_range(struct script *script, struct word number, plangate_text what, uint64_t least,
                     uint64_t most)
{
    return (number.value >= least && number.value <= most) ||
           script_fail(script, number.text, "%.*s must be from %llu to %llu", TEXT_ARGS(what),
                       (unsigned long long)least, (unsigned long long)most);
}
