#include "engines/json_extent.h"

#include "base/pattern.h"
#include "input/plan_marks.h"
#include "plan/builder.h"

struct nesting {
    int depth;
    bool in_string;
    bool is_escaped;
    bool lacks_braces; /* The outermost have been supplied. */
};

/* Returns how much of the text the object takes: all, unless it closes there. */
static size_t follow(struct nesting *nesting, plangate_text text)
{
    size_t escaped = nesting->is_escaped ? 0 : SIZE_MAX; /* The byte after a backslash. */
    for (size_t start = 0; start < text.size; start += sizeof(chunk)) {
        chunk bytes = chunk_of(text.data + start, text.size - start);
        unsigned unescaped = escaped == start ? ~1U : ~0U;
        unsigned quotes = chunk_find(bytes, "\"") & unescaped;
        for (unsigned signs = chunk_find(bytes, "{}\\") & unescaped; signs; signs &= signs - 1) {
            size_t offset = lowest_bit(signs);
            char sign = text.data[start + offset];
            if (nesting->in_string != __builtin_parity(quotes & ((1U << offset) - 1))) {
                unescaped = sign == '\\' ? ~(2U << offset) : ~0U;
                escaped = sign == '\\' ? start + offset + 1 : escaped;
                quotes &= unescaped;
                signs &= unescaped;
            } else if (sign == '{') {
                nesting->depth++;
            } else if (sign == '}' && !--nesting->depth) {
                nesting->in_string = nesting->is_escaped = false;
                return start + offset + 1;
            }
        }
        nesting->in_string ^= __builtin_parity(quotes);
    }
    nesting->is_escaped = escaped == text.size;
    return text.size;
}

plangate_text json_lone_string(plangate_text line)
{
    line = text_trim(line);
    line.size -= text_ends_nocase(line, ",");
    if (!text_ends_nocase(line, "\"") || line.data[0] != '"')
        return NO_TEXT;
    line = text_drop(line, 1);
    line = text_drop(line, text_span_any(line, "\" "));
    if (!pattern_take(&line, "\": \"") || !line.size || text_contains_nocase(line, "\", \""))
        return NO_TEXT;
    return text_head(line, line.size - 1);
}

/* Empty unless the text starts with a member of an object. */
static plangate_text first_key(plangate_text text)
{
    if (!text_starts_nocase(text, "\""))
        return NO_TEXT;
    text = text_drop(text, 1);
    plangate_text key = text_head(text, text_span_any(text, "\""));
    return text_starts_nocase(text_trim_start(text_after(text, key.size + 1)), ":") ? key : NO_TEXT;
}

static bool starts_with_key(plangate_text text, const char *key)
{
    return text_starts_nocase(text, "\"") && text_is_nocase(first_key(text), key);
}

static bool starts_with_any_key(const struct json_shape *shape, plangate_text text)
{
    plangate_text first = first_key(text);
    for (const char *const *key = shape->keys; *key && first.size; key++)
        if (text_is_nocase(first, *key))
            return true;
    return false;
}

/* Drops what stands before a plan's object, such as a list or a driver's row. Returns whether it
 * has found one that starts with a key of a plan. */
static bool skip_to_object(const struct json_shape *shape, plangate_text *line)
{
    for (plangate_text rest = text_head(*line, PATTERN_REACH); text_has(rest, '{');) {
        const char *brace = rest.data + text_span(rest, '{');
        rest = text_between(brace + 1, text_end(rest));
        if (starts_with_any_key(shape, text_trim_start(text_between(brace + 1, text_end(*line))))) {
            *line = text_between(brace, text_end(*line));
            return true;
        }
    }
    return false;
}

enum certainty json_plan_certainty(const struct json_shape *shape, plangate_text line)
{
    if (line.data[0] == '"')
        return shape->lone_key && starts_with_key(line, shape->lone_key) ? SURELY_A_PLAN
                                                                         : NOT_A_PLAN;
    if (line.data[0] != '[' && line.data[0] != '{')
        return NOT_A_PLAN;
    if (skip_to_object(shape, &line))
        return SURELY_A_PLAN;
    return text_skip(line, "[{ ").size ? NOT_A_PLAN : LIKELY_A_PLAN;
}

/* The same, where the quotes and braces of a string that has the line to itself may be raw. */
static size_t follow_line(struct nesting *nesting, const struct json_shape *shape,
                          plangate_text line)
{
    const struct nesting before = *nesting;
    size_t size = follow(nesting, line);
    if ((nesting->depth == before.depth && nesting->in_string == before.in_string) ||
        !before.depth || !shape->layout->engine->json.has_raw_strings ||
        !json_lone_string(line).size)
        return size;
    *nesting = before;
    return line.size;
}

static void add_plan(plangate_finder *finder, const struct json_shape *shape, bool is_closed)
{
    if (shape->layout->engine->json.has_common_keys && is_closed &&
        !holds_plan_text(&finder->unwrap.marks, buffer_text(&finder->plan.text))) {
        finder_drop_kept(finder);
        return;
    }
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    origin.is_closed = is_closed;
    finder_add_kept(finder, shape->layout, &origin);
}

/* A list holds a plan for each statement that rules made of one. Returns whether it goes on. */
static bool add_line(plangate_finder *finder, const struct json_shape *shape,
                     struct nesting *nesting, plangate_text words)
{
    for (;;) {
        if (!nesting->depth && !numbered_count(&finder->plan)) {
            words = text_skip(words, "[, \t");
            nesting->lacks_braces = shape->lone_key && starts_with_key(words, shape->lone_key);
            if (!nesting->lacks_braces && !text_starts_nocase(words, "{"))
                return !words.size;
        }
        finder_start_line(finder);
        if (nesting->lacks_braces && numbered_count(&finder->plan) == 1)
            finder_keep_text(finder, TEXT("{"));
        bool was_inside = nesting->depth;
        size_t size = follow_line(nesting, shape, words);
        finder_keep_text(finder, text_head(words, size));
        if (nesting->depth || (!was_inside && !text_ends_nocase(text_head(words, size), "}")))
            return true;
        finder_keep_text(finder, nesting->lacks_braces ? TEXT("}") : NO_TEXT);
        add_plan(finder, shape, true);
        if (nesting->lacks_braces)
            return false;
        words = text_after(words, size);
    }
}

static bool has_only_opened(const plangate_finder *finder)
{
    return finder->plan.text.size == 1;
}

/* The first key says whose the object is. */
static const struct json_shape *shape_for(const struct json_shape *claimant, plangate_text line)
{
    for (size_t i = 0; i < engine_count && !starts_with_any_key(claimant, line); i++)
        if (engines[i]->json.shape && starts_with_any_key(engines[i]->json.shape, line))
            return engines[i]->json.shape;
    return claimant;
}

static bool continues_json(plangate_finder *finder, const struct json_shape *shape)
{
    plangate_text line = finder->line.text;
    if (!numbered_count(&finder->plan))
        return line.data[0] == '{' && json_plan_certainty(shape, line);
    if (has_only_opened(finder))
        return starts_with_any_key(shape, line);
    if (line.data[0] == '"' || line.data[0] == '}' || !text_skip(line, "[]{,").size ||
        line_is_conflict(&finder->line))
        return true;
    return !finder_client_line(finder)->role && !is_border(line) &&
           entries_probe(finder, NULL).certainty < SURELY_A_PLAN;
}

void take_json_plans(plangate_finder *finder, const struct json_shape *claimant)
{
    const struct json_shape *shape = claimant;
    struct nesting nesting = {0};
    plangate_text line = finder->line.text;
    if (line.data[0] != '"')
        skip_to_object(shape, &line);
    for (; add_line(finder, shape, &nesting, line) && finder_next_line(finder);
         line = finder->line.text) {
        if (finder->plan.text.size <= 1)
            shape = shape_for(claimant, finder->line.text);
        if (!continues_json(finder, shape)) {
            finder_unread(finder);
            break;
        }
    }
    if (finder->plan.text.size > 1)
        add_plan(finder, shape, false);
    finder_drop_kept(finder);
}
