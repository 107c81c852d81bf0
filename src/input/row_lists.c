/* Results as programs print them: a driver's list of rows, a collector's records, or a whole
 * plan as one string. */
#include "base/pattern.h"
#include "input/client_lines.h"
#include "input/plan_marks.h"
#include "input/unwrap.h"

#include <utf8proc.h>

#define LIST_SIGNS "[](){},+ \t"

/* JSON's \u003e. Half of a surrogate pair becomes the replacement character. */
static bool take_code_point(plangate_text *text, struct buffer *out)
{
    const size_t size = strlen("u003e");
    utf8proc_int32_t code = 0;
    for (size_t i = 1; i < size; i++) {
        if (i >= text->size || hex_value(text->data[i]) < 0)
            return false;
        code = code * 16 + hex_value(text->data[i]);
    }
    code = code >= ' ' && utf8proc_codepoint_valid(code) ? code : 0xFFFD;
    utf8proc_uint8_t bytes[4];
    buffer_add_text(out, (plangate_text){(char *)bytes, (size_t)utf8proc_encode_char(code, bytes)});
    *text = text_drop(*text, size);
    return true;
}

static void add_unescaped(struct numbered_text *out, uint64_t number, plangate_text text)
{
    while (text.size) {
        buffer_add_text(&out->text, text_take_until(&text, '\\'));
        if (!text.size || (text.data[0] == 'u' && take_code_point(&text, &out->text)))
            continue;
        char escaped = text.data[0];
        text = text_drop(text, 1);
        if (escaped == 'n')
            numbered_start_line(out, number);
        else if (escaped != 'r')
            buffer_add_char(&out->text, (char)(escaped == 't' ? '\t' : escaped));
    }
}

/* Takes a string in any of three kinds of quote, and gives what is between them. */
static bool take_string(plangate_text *text, plangate_text *content)
{
    if (!pattern_matches(*text, "%['\"`]"))
        return false;
    for (size_t i = 1; i < text->size; i += text->data[i] == '\\' ? 2 : 1)
        if (text->data[i] == text->data[0]) {
            *content = (plangate_text){text->data + 1, i - 1};
            *text = text_drop(*text, i + 1);
            return true;
        }
    return false;
}

/* A plan's column, or where a collector keeps the lines that it has read from a program. */
static bool is_text_key(const struct unwrap *unwrap, plangate_text key)
{
    static const char *const keys[] = {"message",     "log",  "textPayload",
                                       "LogFileData", "line", "msg"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_is_nocase(key, keys[i]))
            return true;
    return key.size && heading_at_start(&unwrap->forms, key).size == key.size;
}

/* Takes the signs between two strings, with any number or other word that is a member's value. */
static void skip_to_string(plangate_text *text, bool follows_key)
{
    if (follows_key)
        pattern_take(text, "%{ }%{-+}%w");
    *text = text_skip(*text, LIST_SIGNS);
}

bool open_row_list(struct unwrap *unwrap)
{
    struct numbered_text *out = &unwrap->envelope.lines;
    plangate_text rest = text_skip(unwrap->line.text, LIST_SIGNS);
    bool is_list = rest.size < unwrap->line.text.size;
    bool is_wanted = true;
    for (plangate_text string; take_string(&rest, &string);) {
        bool is_key = pattern_take(&rest, "%{ }:") || pattern_take(&rest, "%{ }=>");
        if (!is_key && is_wanted) {
            numbered_start_line(out, unwrap->line.number);
            add_unescaped(out, unwrap->line.number, string);
        } else if (holds_plan_text(&unwrap->marks, text_between(string.data - 1, rest.data))) {
            return false; /* It must not be dropped with the envelope. */
        }
        is_wanted = is_key ? is_text_key(unwrap, string) : is_wanted;
        is_list |= is_key || pattern_matches(rest, "%{ }%[,+]");
        if (rest.size && !is_key && !strchr(LIST_SIGNS, rest.data[0]))
            return false;
        skip_to_string(&rest, is_key);
    }
    /* A lone string of one line is a quoted row, in which a backslash escapes nothing. */
    uint32_t count = numbered_count(out);
    return !rest.size && (unwrap->envelope.open || count > 1 || (count && is_list));
}

bool open_escaped_line(struct unwrap *unwrap)
{
    /* Inside quotes, it is the escape of a literal or of JSON; but not at the end of a tree. */
    bool is_whole =
        text_starts_nocase(unwrap->line.text, "->") && text_ends_nocase(unwrap->line.text, "\\n");
    if (is_whole) /* Its own tabs are escaped, so any that it has stand for blanks. */
        unwrap_expand_tabs(unwrap);
    plangate_text line = is_whole ? unwrap->line.text : unwrap->line.raw;
    plangate_text first = text_head(line, text_find_nocase(line, "\\n"));
    if (first.size == line.size || (!is_whole && (text_span_any(first, "'\"$") < first.size ||
                                                  !holds_plan_text(&unwrap->marks, line))))
        return false;
    numbered_start_line(&unwrap->envelope.lines, unwrap->line.number);
    add_unescaped(&unwrap->envelope.lines, unwrap->line.number, line);
    return true;
}
