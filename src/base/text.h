/* Slices of text. Letter case is ASCII only, so that no locale can change a result. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <plangate/base.h>

#include "base/bytes.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An initialiser for a slice of a string literal, and the same as a value. */
// clang-format off
#define TEXT_OF(literal) {"" literal, sizeof(literal) - 1}
// clang-format on
#define TEXT(literal) ((plangate_text)TEXT_OF(literal))
#define NO_TEXT TEXT("")

#define SPACES " \t\n\r"

/* The two arguments of "%.*s". */
#define TEXT_ARGS(text) (int)(text).size, (text).size ? (text).data : ""

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_space(char c)
{
    return (uint8_t)c <= ' ' && (is_blank(c) || c == '\n' || c == '\r');
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char to_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char to_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

static inline bool is_letter(char c)
{
    return (uint8_t)((c | 0x20) - 'a') < 26;
}

/* -1 if it is no hexadecimal digit. */
static inline int hex_value(char c)
{
    if (is_digit(c))
        return c - '0';
    return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

/* What a SQL identifier is made of. */
static inline bool is_name_char(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '#' || (c & 0x80);
}

static inline plangate_text text_between(const char *start, const char *end)
{
    return (plangate_text){start, (size_t)(end - start)};
}

ALWAYS_INLINE plangate_text text_of_string(const char *string)
{
    return string ? (plangate_text){string, strlen(string)} : NO_TEXT;
}

static inline const char *text_end(plangate_text text)
{
    return text.size ? text.data + text.size : text.data;
}

/* The first `size` bytes, or all if there are fewer. */
ALWAYS_INLINE plangate_text text_head(plangate_text text, size_t size)
{
    return (plangate_text){text.data, size < text.size ? size : text.size};
}

/* What follows the first `size` bytes, which it has. */
ALWAYS_INLINE plangate_text text_drop(plangate_text text, size_t size)
{
    return (plangate_text){text.data + size, text.size - size};
}

/* What follows the first `size` bytes, or nothing if there are fewer. */
ALWAYS_INLINE plangate_text text_after(plangate_text text, size_t size)
{
    return text.size ? text_drop(text, size < text.size ? size : text.size) : text;
}

/* How many bytes stand before the first `c`; all of them if there is none. */
static inline size_t text_span(plangate_text text, char c)
{
    const char *found = text.size ? memchr(text.data, c, text.size) : NULL;
    return found ? (size_t)(found - text.data) : text.size;
}

/* The same for the first byte that is in `set`, a short literal. */
ALWAYS_INLINE size_t text_span_any(plangate_text text, const char *set)
{
    if (text.size < sizeof(chunk))
        return lowest_bit(chunk_find(chunk_of(text.data, text.size), set) | 1U << text.size);
    const size_t last = text.size - sizeof(chunk); /* It overlaps the chunk before it. */
    for (size_t i = 0; i < last; i += sizeof(chunk)) {
        unsigned found = chunk_find(chunk_at(text.data + i), set);
        if (found)
            return i + lowest_bit(found);
    }
    return last + lowest_bit(chunk_find(chunk_at(text.data + last), set) | 1U << sizeof(chunk));
}

/* The last byte that is in `set`, or NULL. */
ALWAYS_INLINE const char *text_last(plangate_text text, const char *set)
{
    for (; text.size > sizeof(chunk); text.size -= sizeof(chunk)) {
        const char *start = text.data + text.size - sizeof(chunk);
        unsigned found = chunk_find(chunk_at(start), set);
        if (found)
            return start + highest_bit(found);
    }
    unsigned found = chunk_find(chunk_of(text.data, text.size), set);
    return found ? text.data + highest_bit(found) : NULL;
}

static inline bool text_has(plangate_text text, char c)
{
    return text_span(text, c) < text.size;
}

/* Whether it has a byte of `set`. This is faster than asking where, if it mostly has none. */
ALWAYS_INLINE bool text_has_any(plangate_text text, const char *set)
{
    if (text.size < sizeof(chunk))
        return chunk_find(chunk_of(text.data, text.size), set);
    const char *last = text.data + text.size - sizeof(chunk);
    chunk found = chunk_among(chunk_at(last), set);
    for (const char *start = text.data; start < last; start += sizeof(chunk))
        found |= chunk_among(chunk_at(start), set);
    return chunk_bits(found);
}

/* `c` is not NUL. */
size_t text_count(plangate_text text, char c) __attribute__((pure));

/* Whether it is all ASCII, with no control character but newline and tab. Nearly every plan is. */
bool text_is_plain(plangate_text text) __attribute__((pure));

/* Drops a run of bytes that are in `set`. */
ALWAYS_INLINE plangate_text text_skip(plangate_text text, const char *set)
{
    for (; text.size >= sizeof(chunk); text = text_drop(text, sizeof(chunk))) {
        unsigned others = chunk_find(chunk_at(text.data), set) ^ 0xFFFF;
        if (others)
            return text_drop(text, lowest_bit(others));
    }
    return text_after(text, lowest_bit(~chunk_find(chunk_of(text.data, text.size), set)));
}

/* The same two for lines and their indentation, whose sizes vary by several chunks. A block at a
 * time leaves the processor fewer branches to guess. */
ALWAYS_INLINE size_t text_span_far(plangate_text text, const char *set)
{
    if (text.size < BLOCK_SIZE)
        return text_span_any(text, set);
    const size_t last = text.size - BLOCK_SIZE;
    for (size_t i = 0;; i = i + BLOCK_SIZE < last ? i + BLOCK_SIZE : last) {
        uint64_t found = block_find(text.data + i, set);
        if (found)
            return i + lowest_bit(found);
        if (i == last)
            return text.size;
    }
}

ALWAYS_INLINE plangate_text text_skip_far(plangate_text text, const char *set)
{
    for (; text.size >= BLOCK_SIZE; text = text_drop(text, BLOCK_SIZE)) {
        uint64_t others = ~block_find(text.data, set);
        if (others)
            return text_drop(text, lowest_bit(others));
    }
    return text_skip(text, set);
}

/* The work of the two trims, which mostly have none to do. */
plangate_text text_skip_spaces(plangate_text text) __attribute__((pure));
size_t text_size_without_spaces(plangate_text text) __attribute__((pure));

ALWAYS_INLINE plangate_text text_trim_start(plangate_text text)
{
    return RARELY(text.size && (uint8_t)text.data[0] <= ' ') ? text_skip_spaces(text) : text;
}

ALWAYS_INLINE plangate_text text_trim_end(plangate_text text)
{
    if (RARELY(text.size && (uint8_t)text.data[text.size - 1] <= ' '))
        text.size = text_size_without_spaces(text);
    return text;
}

/* The same as text_trim_start, and faster where there is mostly one blank. */
ALWAYS_INLINE plangate_text text_trim_gap(plangate_text text)
{
    return text_trim_start(text.size && text.data[0] == ' ' ? text_drop(text, 1) : text);
}

ALWAYS_INLINE plangate_text text_trim(plangate_text text)
{
    return text_trim_start(text_trim_end(text));
}

static inline bool text_equal(plangate_text a, plangate_text b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

/* An order for sorting, which is not the alphabet's. */
static inline int text_order(plangate_text a, plangate_text b)
{
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    return a.size ? memcmp(a.data, b.data, a.size) : 0;
}

/* The comparisons from here on ignore letter case. */

/* Where `b` is a constant, this is one comparison. */
ALWAYS_INLINE bool same_letter(char a, char b)
{
    return is_letter(b) ? (a | 0x20) == (b | 0x20) : a == b;
}

/* The same for a constant number of bytes, up to eight. */
ALWAYS_INLINE bool same_word(const char *a, const char *b, size_t size)
{
    uint64_t case_bits = word_case_bits(load_word(b, size));
    return (load_word(a, size) | case_bits) == (load_word(b, size) | case_bits);
}

/* For any number of bytes but 0. The last word overlaps the one before it. */
ALWAYS_INLINE bool same_words(const char *a, const char *b, size_t size)
{
    if (size < 2)
        return same_letter(*a, *b);
    if (size < 4)
        return same_word(a, b, 2) && same_letter(a[size - 1], b[size - 1]);
    if (size < 8)
        return same_word(a, b, 4) && same_word(a + size - 4, b + size - 4, 4);
    for (size_t i = 0; i + 8 < size; i += 8)
        if (!same_word(a + i, b + i, 8))
            return false;
    return same_word(a + size - 8, b + size - 8, 8);
}

/* same_words, out of line. */
bool same_letters(const char *a, const char *b, size_t size) __attribute__((pure));

ALWAYS_INLINE bool text_equal_nocase(plangate_text a, plangate_text b)
{
    if (a.size != b.size || !b.size)
        return a.size == b.size;
    return __builtin_constant_p(b.size) ? same_words(a.data, b.data, b.size)
                                        : same_letters(a.data, b.data, b.size);
}

ALWAYS_INLINE bool text_is_nocase(plangate_text text, const char *word)
{
    return text_equal_nocase(text, text_of_string(word));
}

ALWAYS_INLINE bool text_starts_nocase(plangate_text text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size &&
           text_equal_nocase((plangate_text){text.data, size}, (plangate_text){prefix, size});
}

ALWAYS_INLINE bool text_ends_nocase(plangate_text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size &&
           text_equal_nocase((plangate_text){text.data + text.size - size, size},
                             (plangate_text){suffix, size});
}

/* Drops `prefix` and the blanks after it, if the text starts so. */
ALWAYS_INLINE bool text_take_nocase(plangate_text *text, const char *prefix)
{
    if (!text_starts_nocase(*text, prefix))
        return false;
    *text = text_trim_start(text_drop(*text, strlen(prefix)));
    return true;
}

/* The same for a whole word. */
ALWAYS_INLINE bool text_take_keyword(plangate_text *text, const char *keyword)
{
    size_t size = strlen(keyword);
    if (!text_starts_nocase(*text, keyword) ||
        (text->size > size && is_name_char(text->data[size])))
        return false;
    *text = text_trim_gap(text_drop(*text, size));
    return true;
}

/* Drops `suffix` and the blanks before it, if the text ends so. */
ALWAYS_INLINE bool text_take_end_nocase(plangate_text *text, const char *suffix)
{
    if (!text_ends_nocase(*text, suffix))
        return false;
    *text = text_trim_end(text_head(*text, text->size - strlen(suffix)));
    return true;
}

/* Returns the next word, and drops it with the blanks around it. */
plangate_text text_take_word(plangate_text *text);

/* In any letter case. Blanks part the words. */
bool is_among_words(plangate_text word, plangate_text words);

/* Returns what stands before the next `separator`, and drops both. */
static inline plangate_text text_take_until(plangate_text *text, char separator)
{
    plangate_text part = text_head(*text, text_span(*text, separator));
    *text = text_after(text_after(*text, part.size), 1);
    return part;
}

/* Where `wanted` starts, or the size of the text if it is not there. */
size_t text_find_text_nocase(plangate_text text, plangate_text wanted) __attribute__((pure));

ALWAYS_INLINE size_t text_find_nocase(plangate_text text, const char *needle)
{
    return text_find_text_nocase(text, text_of_string(needle));
}

ALWAYS_INLINE bool text_contains_nocase(plangate_text text, const char *needle)
{
    return text_find_nocase(text, needle) < text.size;
}

/* Takes the SQL identifier, plain or in double quotes, that the text starts with. */
plangate_text text_take_identifier(plangate_text *text);

/* The same for several with dots between them. */
plangate_text text_take_dotted_name(plangate_text *text);

/* Without the single or double quotes around it, if it has a pair. */
plangate_text text_unquote(plangate_text text);

/* The last part of a dotted name, without its quotes. */
plangate_text text_bare_name(plangate_text name);

/* Whether the whole text matches a shell pattern, in which `*` also crosses `/`. */
bool text_matches(plangate_text text, const char *glob, bool any_case);

/* Whether a path matches, whole or from just after one of its slashes. */
bool path_matches(plangate_text path, const char *glob, bool any_case);

#endif
