#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>

FOLDED uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return le64toh(word);
}

FOLDED bool same_word(const char *a, const char *b, size_t size)
{
    return load(a, size) == load(b, size) ||
           word_to_lower(load(a, size)) == word_to_lower(load(b, size));
}

/* For four bytes or more. The last word overlaps the one before it. */
bool same_letters(const char *a, const char *b, size_t size)
{
    if (size < 8)
        return same_word(a, b, 4) && same_word(a + size - 4, b + size - 4, 4);
    for (size_t i = 0; i + 8 < size; i += 8)
        if (!same_word(a + i, b + i, 8))
            return false;
    return same_word(a + size - 8, b + size - 8, 8);
}

plangate_text text_skip_spaces(plangate_text text)
{
    text = text_skip(text, ' ');
    while (text.size && is_space(text.data[0]))
        text = text_skip(text, text.data[0]);
    return text;
}

size_t text_size_without_spaces(plangate_text text)
{
    for (; text.size >= 8; text.size -= 8) {
        uint64_t others = load(text.data + text.size - 8, 8) ^ load("        ", 8);
        if (others) {
            text.size -= (size_t)__builtin_clzll(others) / 8;
            break;
        }
    }
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text.size;
}

static size_t word_size(plangate_text text)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    size_t size = 0;
    for (; size + 8 <= text.size; size += 8) {
        uint64_t word = load(text.data + size, 8);
        uint64_t up_to_blank = (word - (' ' + 1) * ones) & ~word & 0x80 * ones;
        if (up_to_blank) {
            size += (size_t)__builtin_ctzll(up_to_blank) / 8;
            break;
        }
    }
    while (size < text.size && !is_space(text.data[size]))
        size++;
    return size;
}

plangate_text text_take_word(plangate_text *text)
{
    plangate_text rest = text_trim_start(*text);
    size_t size = word_size(rest);
    *text = text_skip_spaces(text_after(rest, size));
    return text_head(rest, size);
}

const char *text_last(plangate_text text, char c)
{
    return text.size ? memrchr(text.data, c, text.size) : NULL;
}

size_t text_count(plangate_text text, char c)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    size_t count = 0;
    for (; text.size >= 8; text = text_after(text, 8)) {
        uint64_t others = load(text.data, 8) ^ (uint8_t)c * ones;
        uint64_t matches = ~(((others & 0x7F * ones) + 0x7F * ones) | others) >> 7 & ones;
        count += matches * ones >> 56;
    }
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == c;
    return count;
}

size_t text_find(plangate_text text, const char *needle)
{
    plangate_text wanted = text_of_string(needle);
    /* memchr can look for a sign, which has no other case. */
    size_t sign = 0;
    while (sign < wanted.size && (is_letter(needle[sign]) || needle[sign] == ' '))
        sign++;
    for (size_t i = 0; i + wanted.size <= text.size; i++) {
        if (sign < wanted.size)
            i += text_span(text_after(text, i + sign), needle[sign]);
        if (i + wanted.size <= text.size && (text.data[i] | 0x20) == (needle[0] | 0x20) &&
            text_equal((plangate_text){text.data + i, wanted.size}, wanted))
            return i;
    }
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
