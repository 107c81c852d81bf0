/* Slices of text. Letter case is ASCII only, so that no locale can change a result. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <plangate/base.h>

#include <endian.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* An initialiser for a slice of a string literal, and the same as a value. */
// clang-format off
#define TEXT_OF(literal) {"" literal, sizeof(literal) - 1}
// clang-format on
#define TEXT(literal) ((plangate_text)TEXT_OF(literal))
#define NO_TEXT TEXT("")

/* For a function that shrinks to a few instructions once its string literal is known. Left to
 * itself, the compiler runs out of budget and measures the literal at run time. */
#define FOLDED __attribute__((always_inline)) static inline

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

/* What a SQL identifier is made of. */
static inline bool is_name_char(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '#' || (c & 0x80);
}

static inline plangate_text text_between(const char *start, const char *end)
{
    return (plangate_text){start, (size_t)(end - start)};
}

FOLDED plangate_text text_of_string(const char *string)
{
    return string ? (plangate_text){string, strlen(string)} : NO_TEXT;
}

static inline const char *text_end(plangate_text text)
{
    return text.size ? text.data + text.size : text.data;
}

/* The first `size` bytes, or all if there are fewer. */
FOLDED plangate_text text_head(plangate_text text, size_t size)
{
    return (plangate_text){text.data, size < text.size ? size : text.size};
}

/* What follows the first `size` bytes, or nothing if there are fewer. */
FOLDED plangate_text text_after(plangate_text text, size_t size)
{
    return size < text.size ? (plangate_text){text.data + size, text.size - size}
                            : (plangate_text){text_end(text), 0};
}

/* How many bytes stand before the first `c`; all of them if there is none. */
static inline size_t text_span(plangate_text text, char c)
{
    const char *found = text.size ? memchr(text.data, c, text.size) : NULL;
    return found ? (size_t)(found - text.data) : text.size;
}

/* The last `c`, or NULL. */
const char *text_last(plangate_text text, char c) __attribute__((pure));

static inline bool text_has(plangate_text text, char c)
{
    return text_span(text, c) < text.size;
}

size_t text_count(plangate_text text, char c) __attribute__((pure));

/* Drops a run of `c`. Plans are mostly padding, so this looks at eight bytes at a time. */
static inline plangate_text text_skip(plangate_text text, char c)
{
    for (uint64_t word; text.size >= sizeof word;
         text = (plangate_text){text.data + sizeof word, text.size - sizeof word}) {
        memcpy(&word, text.data, sizeof word);
        uint64_t others = le64toh(word) ^ (uint8_t)c * (UINT64_MAX / 0xFF);
        size_t run = others ? (size_t)__builtin_ctzll(others) / 8 : 0;
        if (others)
            return (plangate_text){text.data + run, text.size - run};
    }
    while (text.size && text.data[0] == c)
        text = (plangate_text){text.data + 1, text.size - 1};
    return text;
}

/* The work of the two trims, which mostly have none to do. */
plangate_text text_skip_spaces(plangate_text text) __attribute__((pure));
size_t text_size_without_spaces(plangate_text text) __attribute__((pure));

FOLDED plangate_text text_trim_start(plangate_text text)
{
    return text.size && (uint8_t)text.data[0] <= ' ' ? text_skip_spaces(text) : text;
}

FOLDED plangate_text text_trim_end(plangate_text text)
{
    if (text.size && (uint8_t)text.data[text.size - 1] <= ' ')
        text.size = text_size_without_spaces(text);
    return text;
}

FOLDED plangate_text text_trim(plangate_text text)
{
    return text_trim_start(text_trim_end(text));
}

static inline bool text_same(plangate_text a, plangate_text b)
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
FOLDED bool same_letter(char a, char b)
{
    return is_letter(b) ? (a | 0x20) == (b | 0x20) : a == b;
}

/* Eight bytes at once. */
static inline uint64_t word_to_lower(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    uint64_t low_bits = word & 0x7F * ones;
    uint64_t capitals =
        (low_bits + (0x80 - 'A') * ones) & ~(low_bits + (0x7F - 'Z') * ones) & ~word;
    return word | (capitals & 0x80 * ones) >> 2;
}

bool same_letters(const char *a, const char *b, size_t size) __attribute__((pure));

/* Most comparisons fail at once, so only the first bytes are compared in line. */
FOLDED bool text_equal(plangate_text a, plangate_text b)
{
    return a.size == b.size && (b.size < 1 || same_letter(a.data[0], b.data[0])) &&
           (b.size < 2 || same_letter(a.data[1], b.data[1])) &&
           (b.size < 3 || same_letter(a.data[2], b.data[2])) &&
           (b.size < 4 || same_letters(a.data, b.data, b.size));
}

FOLDED bool text_is(plangate_text text, const char *word)
{
    return text_equal(text, text_of_string(word));
}

FOLDED bool text_starts(plangate_text text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text.size >= size &&
           text_equal((plangate_text){text.data, size}, (plangate_text){prefix, size});
}

FOLDED bool text_ends(plangate_text text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && text_equal((plangate_text){text.data + text.size - size, size},
                                           (plangate_text){suffix, size});
}

/* Drops `prefix` and the blanks after it, if the text starts so. */
FOLDED bool text_take(plangate_text *text, const char *prefix)
{
    if (!text_starts(*text, prefix))
        return false;
    *text = text_trim_start(text_after(*text, strlen(prefix)));
    return true;
}

/* The same for a whole word. */
FOLDED bool text_take_keyword(plangate_text *text, const char *keyword)
{
    size_t size = strlen(keyword);
    return !(text->size > size && is_name_char(text->data[size])) && text_take(text, keyword);
}

/* Drops `suffix` and the blanks before it, if the text ends so. */
FOLDED bool text_take_end(plangate_text *text, const char *suffix)
{
    if (!text_ends(*text, suffix))
        return false;
    *text = text_trim_end(text_head(*text, text->size - strlen(suffix)));
    return true;
}

/* Returns the next word, and drops it with the blanks around it. */
plangate_text text_take_word(plangate_text *text);

/* Returns what stands before the next `separator`, and drops both. */
static inline plangate_text text_take_until(plangate_text *text, char separator)
{
    plangate_text part = text_head(*text, text_span(*text, separator));
    *text = text_after(text_after(*text, part.size), 1);
    return part;
}

/* Where `needle` starts, or the size of the text if it is not there. */
size_t text_find(plangate_text text, const char *needle);

static inline bool text_contains(plangate_text text, const char *needle)
{
    return text_find(text, needle) < text.size;
}

/* Returns the SQL identifier, plain or in double quotes, that the text starts with, and drops it.
 */
plangate_text text_take_identifier(plangate_text *text);

/* The last part of a dotted name, without its quotes. */
plangate_text text_bare_name(plangate_text name);

/* Whether the whole text matches a shell pattern, in which `*` also crosses `/`. */
bool text_matches(plangate_text text, const char *glob, bool any_case);

/* Whether a path matches, whole or from just after one of its slashes. */
bool path_matches(plangate_text path, const char *glob, bool any_case);

#endif
