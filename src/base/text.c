#include "base/text.h"

#include <fnmatch.h>
#include <limits.h>

bool same_letters(const char *a, const char *b, size_t size)
{
    return same_words(a, b, size);
}

plangate_text text_skip_spaces(plangate_text text)
{
    text = text_skip(text, " \t");
    return text.size && is_space(text.data[0]) ? text_skip(text, SPACES) : text;
}

size_t text_size_without_spaces(plangate_text text)
{
    /* Rows of results are padded to the width of their columns, which may be thousands. */
    while (text.size >= BLOCK_SIZE && text.data[text.size - BLOCK_SIZE] == ' ' &&
           block_find(text_end(text) - BLOCK_SIZE, " ") == UINT64_MAX)
        text.size -= BLOCK_SIZE;
    for (; text.size >= sizeof(chunk); text.size -= sizeof(chunk)) {
        chunk last = chunk_at(text_end(text) - sizeof(chunk));
        unsigned others = ~chunk_find(last, SPACES) << 16;
        if (others)
            return text.size - (size_t)__builtin_clz(others);
    }
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text.size;
}

plangate_text text_take_word(plangate_text *text)
{
    plangate_text rest = text_trim_start(*text);
    size_t size = text_span_any(rest, SPACES);
    *text = text_skip(text_after(rest, size), SPACES);
    return (plangate_text){rest.data, size};
}

size_t text_count(plangate_text text, char c)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i += sizeof(chunk))
        for (unsigned found = chunk_bits(chunk_of(text.data + i, text.size - i) == (signed char)c);
             found; found &= found - 1)
            count++;
    return count;
}

ALWAYS_INLINE chunk plain_bytes(chunk bytes)
{
    return (bytes >= ' ') | chunk_between(bytes, '\t', '\n');
}

bool text_is_plain(plangate_text text)
{
    chunk plain = ~(chunk){0};
#pragma GCC unroll 4
    for (; text.size >= sizeof(chunk); text = text_drop(text, sizeof(chunk)))
        plain &= plain_bytes(chunk_at(text.data));
    unsigned padding = UINT_MAX << text.size;
    return !chunk_bits(~plain) &&
           !(chunk_bits(~plain_bytes(chunk_of(text.data, text.size))) & ~padding);
}

size_t text_find_text_nocase(plangate_text text, plangate_text wanted)
{
    if (!wanted.size || wanted.size > text.size)
        return wanted.size ? text.size : 0;
    /* Only a place whose first and last bytes fit, but for the bit of letter case, is compared. */
    const size_t last = wanted.size - 1;
    const size_t places = text.size - last;
    for (size_t i = 0; i < places; i += sizeof(chunk)) {
        chunk firsts = chunk_of(text.data + i, text.size - i) | 0x20;
        chunk lasts = chunk_of(text.data + i + last, places - i) | 0x20;
        unsigned found = chunk_bits((firsts == (signed char)(wanted.data[0] | 0x20)) &
                                    (lasts == (signed char)(wanted.data[last] | 0x20)));
        for (size_t place; found && (place = i + lowest_bit(found)) < places; found &= found - 1)
            if (same_letters(text.data + place, wanted.data, wanted.size))
                return place;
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

plangate_text text_take_dotted_name(plangate_text *text)
{
    plangate_text all = *text;
    while (text_take_identifier(text).size && text_starts_nocase(*text, "."))
        *text = text_after(*text, 1);
    return text_head(all, all.size - text->size);
}

plangate_text text_unquote(plangate_text text)
{
    bool quoted = text.size >= 2 && (text.data[0] == '"' || text.data[0] == '\'') &&
                  text.data[text.size - 1] == text.data[0];
    return quoted ? (plangate_text){text.data + 1, text.size - 2} : text;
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

bool is_among_words(plangate_text word, plangate_text words)
{
    for (size_t size; words.size; words = text_after(words, size + 1))
        if ((size = text_span_any(words, " ")) && text_equal_nocase(text_head(words, size), word))
            return true;
    return false;
}
