#include "cli/report/terminal.h"

#include <utf8proc.h>

#define ESCAPE '\033'
#define RESET "\033[0m"
#define ZERO_WIDTH_SPACE "\u200B"

enum {
    PROSE_WIDTH = 100,
    NARROWEST = 20,
};

const char *const color_codes[] = {RESET,        "\033[1m",  "\033[2m",  "\033[1;31m", "\033[32m",
                                   "\033[1;33m", "\033[34m", "\033[35m", "\033[36m"};

void add_colored(const struct page *page, struct buffer *out, enum color color, const char *words)
{
    add_color(page, out, color);
    buffer_add(out, words);
    add_color(page, out, COLOR_NONE);
}

/* A byte that starts no character comes back as -1. */
static utf8proc_int32_t take_character(plangate_text *text)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text->data, (utf8proc_ssize_t)text->size, &code);
    *text = text_after(*text, size > 0 ? (size_t)size : 1);
    return code;
}

static bool is_harmless(utf8proc_int32_t code)
{
    const utf8proc_property_t *property = utf8proc_get_property(code);
    bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    bool is_noncharacter = (code & 0xFFFE) == 0xFFFE; /* XML forbids them. */
    return code >= 0 && !reorders && !is_noncharacter &&
           property->category != UTF8PROC_CATEGORY_CC &&
           property->category != UTF8PROC_CATEGORY_ZL && property->category != UTF8PROC_CATEGORY_ZP;
}

/* GitHub's runner obeys "##[" anywhere in a line, and Azure's "##vso[". */
static void add_printable(struct buffer *out, plangate_text text)
{
    for (size_t size; (size = text_span_any(text, "[")) < text.size;
         text = text_drop(text, size + 1)) {
        buffer_add_text(out, text_head(text, size));
        plangate_text before = buffer_text(out);
        bool is_command = text_ends_nocase(before, "##") || text_ends_nocase(before, "##vso");
        buffer_add(out, is_command ? ZERO_WIDTH_SPACE "[" : "[");
    }
    buffer_add_text(out, text);
}

static void add_harmless(struct buffer *out, plangate_text text, bool keep_lines)
{
    while (text.size) {
        size_t run = printable_span(text);
        add_printable(out, text_head(text, run));
        text = text_after(text, run);
        if (!text.size)
            return;
        const char *start = text.data;
        utf8proc_int32_t code = take_character(&text);
        if (is_space(*start))
            buffer_add_char(out, (char)(keep_lines && *start != '\r' ? *start : ' '));
        else
            buffer_add_text(out,
                            is_harmless(code) ? text_between(start, text.data) : TEXT("\uFFFD"));
    }
}

void add_plain(struct buffer *out, plangate_text text)
{
    add_harmless(out, text, false);
}

/* A CI runner takes a line that starts with "::" for a command, even after blanks. */
static bool looks_like_command(plangate_text line)
{
    return text_starts_nocase(text_trim_start(line), "::");
}

void add_file_name(struct buffer *out, const char *path)
{
    plangate_text name = text_of_string(path);
    if (looks_like_command(name))
        buffer_add(out, "./");
    add_plain(out, name);
}

void add_plain_lines(struct buffer *out, plangate_text text)
{
    add_harmless(out, text, true);
}

/* U+2500 to U+257F. Trees are full of them, and looking one up is slow. */
static bool starts_with_box_drawing(plangate_text text)
{
    return text.size >= strlen("│") && text.data[0] == '\xE2' &&
           (text.data[1] == '\x94' || text.data[1] == '\x95');
}

/* Takes as much as fits in `*room` columns, and subtracts what it took. */
ALWAYS_INLINE plangate_text take_columns(plangate_text *text, size_t *room)
{
    plangate_text all = *text;
    while (text->size) {
        plangate_text rest = *text;
        size_t width = 0;
        if (rest.data[0] == ESCAPE) {
            text_take_until(&rest, 'm');
        } else if (starts_with_box_drawing(rest)) {
            width = 1;
            rest = text_drop(rest, strlen("│"));
        } else if (rest.data[0] & 0x80) {
            width = (size_t)utf8proc_charwidth(take_character(&rest));
        } else {
            size_t run = 1 + printable_span(text_drop(rest, 1));
            width = *room && *room < run ? *room : run;
            rest = text_drop(rest, width);
        }
        if (width > *room)
            break;
        *room -= width;
        *text = rest;
    }
    return text_head(all, all.size - text->size);
}

size_t display_width(plangate_text text)
{
    size_t room = SIZE_MAX;
    take_columns(&text, &room);
    return SIZE_MAX - room;
}

void add_fitted(struct buffer *out, plangate_text text, size_t width)
{
    if (text.size <= width || display_width(text) <= width) {
        buffer_add_text(out, text);
        return;
    }
    size_t room = width - 1;
    plangate_text head = take_columns(&text, &room);
    buffer_add_text(out, head);
    buffer_add(out, text_has(head, ESCAPE) ? "…" RESET : "…");
}

static void add_line(struct buffer *out, plangate_text line, size_t indent)
{
    buffer_repeat(out, ' ', indent);
    if (looks_like_command(line))
        buffer_add(out, ZERO_WIDTH_SPACE);
    buffer_add_text(out, text_trim_end(line));
    buffer_add_char(out, '\n');
}

static size_t room_after(size_t indent, size_t width)
{
    return width > indent + NARROWEST ? width - indent : NARROWEST;
}

void add_wrapped(const struct page *page, struct buffer *out, plangate_text text, size_t indent)
{
    size_t width = page->style->width ? page->style->width : PROSE_WIDTH;
    for (text = text_trim(text); text.size; text = text_trim_start(text)) {
        size_t room = room_after(indent, width);
        plangate_text line = take_columns(&text, &room);
        const char *blank = text.size && text.data[0] != ' ' ? text_last(line, " ") : NULL;
        if (blank) {
            text = text_between(blank, text_end(text));
            line = text_between(line.data, blank);
        }
        add_line(out, line, indent);
    }
}

/* Takes the words that fit, or else one. In SQL that is to be copied, quoted text is one word. */
static plangate_text take_words(plangate_text *text, size_t room, bool is_sql)
{
    plangate_text rest = *text;
    size_t fitting = take_columns(&rest, &room).size;
    size_t size = rest.size ? 0 : fitting;
    for (size_t i = 0; rest.size && i < text->size && (i <= fitting || !size); i++) {
        char c = text->data[i];
        if (is_sql && (c == '\'' || c == '"'))
            i += text_span(text_after(*text, i + 1), c) + 1;
        size = c == ' ' ? i : size;
    }
    plangate_text words = text_head(*text, size ? size : text->size);
    *text = text_trim_start(text_after(*text, words.size));
    return words;
}

/* A fix gets lines of its own. */
static void add_broken(struct buffer *out, plangate_text line, size_t width)
{
    const size_t hanging = 4;
    plangate_text rest = text_trim_start(line);
    size_t indent = line.size - rest.size;
    size_t next_indent = indent + hanging;
    plangate_text prose = text_head(rest, text_find_nocase(rest, "fix: "));
    plangate_text fix = text_after(rest, prose.size);
    for (; prose.size; indent = next_indent)
        add_line(out, take_words(&prose, room_after(indent, width), false), indent);
    for (; fix.size; indent = next_indent)
        add_line(out, take_words(&fix, room_after(indent, width), true), indent);
}

void fit_lines(struct buffer *out, size_t start, size_t width)
{
    if (!width)
        return;
    struct buffer fitted = {0};
    plangate_text all = text_after(buffer_text(out), start);
    const char *uncopied = all.data;
    for (plangate_text rest = all; rest.size;) {
        plangate_text line = text_take_until(&rest, '\n');
        if (line.size <= width || display_width(text_trim_end(line)) <= width)
            continue;
        buffer_add_text(&fitted, text_between(uncopied, line.data));
        add_broken(&fitted, text_trim_end(line), width);
        uncopied = rest.data;
    }
    buffer_add_text(&fitted, text_between(uncopied, text_end(all)));
    out->size = start;
    buffer_add_text(out, buffer_text(&fitted));
    out->failed |= fitted.failed;
    buffer_free(&fitted);
}

void print_wrapped(struct page *page, struct buffer *line, size_t indent)
{
    add_wrapped(page, &page->out, buffer_text(line), indent);
    page->out.failed |= line->failed;
    line->size = 0;
}
