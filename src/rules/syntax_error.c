#include "rules/syntax_error.h"

#include "base/buffer.h"
#include "rules/keywords.h"
#include "wms.tab.h"

static bool expects(int token, const struct expectation *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (expected[i].token == token)
            return true;
    return false;
}

static const char *nearest_keyword(plangate_text typed, const struct expectation *expected,
                                   size_t count)
{
    if (!typed.size || !is_letter(typed.data[0]))
        return NULL;
    struct nearest nearest = nearest_to(typed);
    struct keyword keyword;
    for (size_t i = 0; keyword_at(i, &keyword); i++)
        if (expects(keyword.token, expected, count))
            nearest_offer(&nearest, keyword.word);
    return nearest.word;
}

static void list_expected(struct buffer *list, const struct expectation *expected, size_t count)
{
    const size_t most = 8;
    buffer_add(list, "expected ");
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
    bool starts_command = expects(ADD, expected, count);
    struct buffer hint = {0};
    if (meant)
        buffer_printf(&hint, "did you mean %s?%s", meant, starts_command ? " If not, " : "");
    else if (!starts_command)
        list_expected(&hint, expected, count);
    if (starts_command)
        buffer_add(&hint, "put -- before a title or a note");
    plangate_text shown = text_head(place, text_span(text_head(place, 60), '\n'));
    if (at_end)
        script_fail(script, place, "the script ends in the middle of a command\n%s",
                    buffer_string(&hint));
    else
        script_fail(script, place, "%s '%.*s'\n%s",
                    starts_command ? "no WMS command starts with" : "unexpected", TEXT_ARGS(shown),
                    buffer_string(&hint));
    buffer_free(&hint);
}
