#include "base/hash.h"
#include "base/json_scan.h"

#include <float.h>
#include <locale.h>
#include <stdlib.h>
#include <utf8proc.h>

bool json_fail(struct json_scan *reader, const char *end, const char *fault)
{
    reader->status = PLANGATE_BAD_INPUT;
    reader->document->fault = fault;
    reader->document->fault_line = reader->scan.lines_done;
    reader->document->fault_offset = (size_t)(end - reader->scan.text);
    return false;
}

bool json_no_memory(struct json_scan *reader)
{
    reader->status = PLANGATE_NO_MEMORY;
    return false;
}

/* Servers print doubles with all 17 digits, which number_parse may miss by the last bit. The text
 * goes on to a NUL. The "C" locale is built in, so asking for it allocates nothing. */
static double long_number_value(plangate_text number)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return NAN;
    double value = strtod_l(number.data, NULL, plain);
    freelocale(plain);
    return value;
}

double json_number_of(const struct json_value *value)
{
    if (!json_is(value, JSON_TYPE_NUMBER))
        return NAN;
    /* With so few digits, and neither sign nor exponent, one division rounds correctly. */
    plangate_text rest = value->text;
    double number;
    if (rest.size <= DBL_DIG && plain_number_take(&rest, true, &number) && !rest.size)
        return number;
    return long_number_value(value->text);
}

bool json_check_range(struct json_scan *reader, plangate_text number)
{
    return isfinite(long_number_value(number)) ||
           json_fail(reader, text_end(number), "real number overflow");
}

#define DUPLICATE_KEY "duplicate object key"

struct json_key {
    UT_hash_handle hh;
    char name[]; /* The address of its object, and then the key. */
};

bool json_check_unique(struct json_scan *reader, const char *end)
{
    if (reader->document->may_repeat && reader->document->may_repeat(reader->key))
        return true;
    /* An object's first members are searched in place, and only the rest are worth hashing. */
    const size_t most_searched = 32;
    size_t count = 0;
    for (const struct json_value *member = reader->open->first; member && count < most_searched;
         member = member->next, count++)
        if (text_equal(member->key, reader->key))
            return json_fail(reader, end, DUPLICATE_KEY);
    if (count < most_searched)
        return true;
    uintptr_t object = (uintptr_t)reader->open;
    unsigned size = (unsigned)(sizeof object + reader->key.size);
    struct json_key *key = arena_alloc(reader->document->values, sizeof *key + size);
    if (!key)
        return json_no_memory(reader);
    memcpy(mempcpy(key->name, &object, sizeof object), reader->key.data, reader->key.size);
    struct json_key *earlier;
    HASH_FIND(hh, reader->keys, key->name, size, earlier);
    if (earlier)
        return json_fail(reader, end, DUPLICATE_KEY);
    HASH_ADD_KEYPTR(hh, reader->keys, key->name, size, key);
    return key->hh.tbl || json_no_memory(reader);
}

/* Takes what follows a backslash. Returns its UTF-16 code unit, or -1 if it is no escape. */
static int32_t take_escape(const char **place)
{
    char letter = *(*place)++;
    const char *letters = JSON_ESCAPE_LETTERS;
    const char *known = letter ? strchr(letters, letter) : NULL;
    if (letter != 'u')
        return known ? JSON_ESCAPED[known - letters] : -1;
    int32_t unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = hex_value(*(*place)++);
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

/* Moves `*place` to the closing quote and returns NULL, or moves it to a fault and names that. */
static const char *check_string(const char **place, const char *end)
{
    for (;;) {
        *place += json_plain_span(text_between(*place, end));
        if (*place == end)
            return "premature end of input";
        uint8_t byte = (uint8_t) * *place;
        if (byte == '"')
            return NULL;
        if (byte < ' ')
            return byte == '\n' ? "unexpected newline" : "control character in a string";
        if (byte == '\\') {
            ++*place;
            if (take_escape(place) >= 0)
                continue;
            *place = *place < end ? *place : end;
            return "invalid escape";
        }
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)*place, end - *place, &code);
        if (size <= 0)
            return "invalid UTF-8";
        *place += size;
    }
}

static bool is_surrogate(int32_t unit, int32_t first)
{
    return unit >= first && unit < first + 0x400;
}

/* Takes one escape, or the two of a surrogate pair, from a string that has been checked. */
static int32_t take_code_point(const char **place)
{
    const int32_t high = 0xD800;
    const int32_t low = 0xDC00;
    ++*place;
    int32_t unit = take_escape(place);
    if (!is_surrogate(unit, high))
        return is_surrogate(unit, low) ? -1 : unit;
    int32_t second = *(*place)++ == '\\' ? take_escape(place) : -1;
    return is_surrogate(second, low) ? 0x10000 + ((unit - high) << 10) + (second - low) : -1;
}

/* No escape is shorter than what it stands for. */
static bool unescape(struct json_scan *reader, plangate_text *content)
{
    char *start = arena_alloc(reader->document->strings, content->size);
    if (!start)
        return json_no_memory(reader);
    char *out = start;
    const char *end = text_end(*content);
    for (const char *place = content->data; place < end;) {
        size_t size = text_span(text_between(place, end), '\\');
        out = mempcpy(out, place, size);
        place += size;
        if (place == end)
            break;
        int32_t code = take_code_point(&place);
        if (code <= 0)
            return json_fail(reader, end + 1, code ? "invalid Unicode" : "\\u0000 is not allowed");
        out += utf8proc_encode_char(code, (uint8_t *)out);
    }
    *content = text_between(start, out);
    return true;
}

const char *json_decode_string(struct json_scan *reader, const char *start, plangate_text *content)
{
    const char *end = start;
    const char *fault = check_string(&end, scan_end(&reader->scan));
    if (fault) {
        json_fail(reader, end, fault);
        return NULL;
    }
    *content = text_between(start, end);
    return !text_has(*content, '\\') || unescape(reader, content) ? end + 1 : NULL;
}

plangate_status json_read_in_place(struct json_document *document, char *text, size_t size)
{
    struct json_scan reader; /* It is too large to be zeroed for each small plan. */
    scan_start(&reader.scan, text, size);
    reader.document = document;
    reader.open = NULL;
    reader.link = &document->root;
    reader.key = NO_TEXT;
    reader.keys = NULL;
    reader.status = PLANGATE_OK;
    if (!json_scan(&reader))
        document->root = NULL;
    HASH_CLEAR(hh, reader.keys);
    return reader.status;
}

plangate_status json_read(struct json_document *document, plangate_text text)
{
    char *copy = arena_alloc(document->strings, text.size + 2);
    if (!copy)
        return PLANGATE_NO_MEMORY;
    memset(mempcpy(copy, text.size ? text.data : "", text.size), 0, 2);
    return json_read_in_place(document, copy, text.size);
}
