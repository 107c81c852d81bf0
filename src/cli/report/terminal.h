/* Text for a terminal: harmless, measured in columns, and in colour where that is wanted. */
#ifndef CLI_REPORT_TERMINAL_H
#define CLI_REPORT_TERMINAL_H

#include "cli/report/report.h"

enum color {
    COLOR_NONE,
    COLOR_BOLD,
    COLOR_DIM,
    COLOR_RED,
    COLOR_GREEN,
    COLOR_YELLOW,
    COLOR_BLUE,
    COLOR_MAGENTA,
    COLOR_CYAN,
};

extern const char *const color_codes[];

static inline void add_color(const struct page *page, struct buffer *out, enum color color)
{
    if (page->style->color)
        buffer_add(out, color_codes[color]);
}

void add_colored(const struct page *page, struct buffer *out, enum color color, const char *words);

/* How many bytes of printable ASCII the text starts with. Each takes one column. */
ALWAYS_INLINE size_t printable_span(plangate_text text)
{
    for (size_t size = 0;; size += sizeof(chunk)) {
        chunk bytes = chunk_of(text.data + size, text.size - size);
        unsigned others = chunk_bits((bytes < ' ') | (bytes > '~'));
        if (others)
            return size + (size_t)__builtin_ctz(others);
    }
}

/* Adds users' text on one line. White space becomes blanks; control characters, marks that reorder
 * text and broken UTF-8 become U+FFFD. */
void add_plain(struct buffer *out, plangate_text text);

/* The same for a path, which may start a line. */
void add_file_name(struct buffer *out, const char *path);

/* The same as add_plain, but tabs and line ends stay. */
void add_plain_lines(struct buffer *out, plangate_text text);

/* Up to `size` bytes, without cutting a character in two. */
static inline plangate_text text_head_whole(plangate_text text, size_t size)
{
    while (size && size < text.size && (text.data[size] & 0xC0) == 0x80)
        size--;
    return text_head(text, size);
}

/* These two take text that add_plain and add_color made. */
size_t display_width(plangate_text text);
void add_fitted(struct buffer *out, plangate_text text, size_t width);

/* Breaks such text at blanks into indented lines that fit the page. */
void add_wrapped(const struct page *page, struct buffer *out, plangate_text text, size_t indent);

/* Breaks the lines from `start` on that are wider than `width`, unless that is 0. A word that is
 * wider stays whole, so that a path can be copied. */
void fit_lines(struct buffer *out, size_t start, size_t width);

/* The same as add_wrapped, from a line that is then emptied, to the page itself. */
void print_wrapped(struct page *page, struct buffer *line, size_t indent);

#endif
