#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>

size_t text_find(plangate_text text, const char *needle)
{
    char first = to_lower(needle[0]);
    size_t size = strlen(needle);
    for (size_t i = 0; i + size <= text.size; i++)
        if (to_lower(text.data[i]) == first && text_starts(text_after(text, i), needle))
            return i;
    return text.size;
}

plangate_text text_take_identifier(plangate_text *text)
{
    size_t size = 0;
    /* A doubled quote reads as the end of one quoted run and the start of the next. */
    while (size < text->size && text->data[size] == '"')
        size += 2 + text_span(text_after(*text, size + 1), '"');
    if (!size)
        while (size < text->size && is_name_char(text->data[size]))
            size++;
    plangate_text identifier = text_head(*text, size);
    *text = text_after(*text, size);
    return identifier;
}

plangate_text text_bare_name(plangate_text name)
{
    bool quoted = false;
    size_t start = name.size;
    for (; start && (quoted || name.data[start - 1] != '.'); start--)
        quoted ^= name.data[start - 1] == '"';
    name = text_after(name, start);
    if (name.size >= 2 && name.data[0] == '"' && name.data[name.size - 1] == '"')
        return (plangate_text){name.data + 1, name.size - 2};
    return name;
}

static void terminate(char string[PATH_MAX], plangate_text text, bool fold)
{
    text = text_head(text, PATH_MAX - 1);
    for (size_t i = 0; i < text.size; i++)
        string[i] = (char)(fold ? to_lower(text.data[i]) : text.data[i]);
    string[text.size] = '\0';
}

bool text_matches(plangate_text text, const char *glob, bool any_case)
{
    /* FNM_CASEFOLD would follow the locale, in which "I" may not be the capital of "i". */
    char subject[PATH_MAX];
    char pattern[PATH_MAX];
    terminate(subject, text, any_case);
    terminate(pattern, text_of_string(glob), any_case);
    return fnmatch(pattern, subject, 0) == 0;
}

bool path_matches(plangate_text path, const char *glob, bool any_case)
{
    for (; path.size; text_take_until(&path, '/'))
        if (text_matches(path, glob, any_case))
            return true;
    return false;
}
