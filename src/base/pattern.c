#include "base/pattern.h"

static bool is_in_set(char c, const char *set, char closer)
{
    while (*set != closer && *set != c)
        set++;
    return *set != closer;
}

static const char *end_of_set(const char *set, char closer)
{
    while (*set++ != closer)
        continue;
    return set;
}

/* Returns the end of what the class at `*pattern` matches, or NULL, and moves past the class. */
ALWAYS_INLINE const char *match_class(const char **pattern, const char *at, const char *end)
{
    const char *start = at;
    char class = (*pattern)[1];
    const char *set = *pattern += 2;
    switch (class) {
    case 'd':
        while (at < end && is_digit(*at))
            at++;
        break;
    case 'w':
        while (at < end && (is_name_char(*at) || (at > start && (*at == '-' || *at == '.'))))
            at++;
        break;
    case 'b':
        while (at < end && is_blank(*at))
            at++;
        return at > start || at == end ? at : NULL;
    case '9':
        at += at < end && is_digit(*at);
        break;
    case '[':
        *pattern = end_of_set(set, ']');
        at += at < end && is_in_set(*at, set, ']');
        break;
    case '{':
        *pattern = end_of_set(set, '}');
        while (at < end && is_in_set(*at, set, '}'))
            at++;
        return at;
    default:
        return at == end ? at : NULL;
    }
    return at > start ? at : NULL;
}

/* Matches up to the end of the pattern or to its wildcard, where it leaves `*pattern`. */
ALWAYS_INLINE const char *match_part(const char **pattern, const char *at, const char *end)
{
    for (char wanted; (wanted = **pattern);) {
        if (wanted != '%') {
            if (at == end || (*at != wanted && !same_letter(*at, wanted)))
                return NULL;
            at++;
            ++*pattern;
        } else if ((*pattern)[1] == 's' || (*pattern)[1] == '*') {
            break;
        } else if (!(at = match_class(pattern, at, end))) {
            return NULL;
        }
    }
    return at;
}

static const char *match_wildcard(const char *pattern, plangate_text text)
{
    const char *tail = pattern + 2;
    plangate_text reach = text_head(text, PATTERN_REACH);
    if (pattern[1] == 's')
        reach.size = text_span_any(reach, " \t");
    bool starts_with_sign = *tail != '%' && !is_letter(*tail);
    for (size_t i = 0; i <= reach.size; i++) {
        if (starts_with_sign)
            i += text_span(text_after(reach, i), *tail);
        const char *rest = tail;
        const char *end = match_part(&rest, text.data + i, text.data + text.size);
        if (end)
            return end;
    }
    return NULL;
}

bool pattern_take_whole(plangate_text *text, const char *pattern)
{
    plangate_text whole = text->size ? *text : NO_TEXT;
    const char *end = text_end(whole);
    const char *at = match_part(&pattern, whole.data, end);
    if (at && *pattern)
        at = match_wildcard(pattern, text_between(at, end));
    if (at)
        *text = text_between(at, end);
    return at;
}
