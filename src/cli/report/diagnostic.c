#include "cli/report/diagnostic.h"

#include "cli/report/terminal.h"

/* Up to `room` bytes around the mark, which is moved to suit. */
static plangate_text window_on(plangate_text excerpt, size_t *mark, size_t room)
{
    bool is_far = excerpt.size > room && *mark > room / 2;
    size_t skipped = is_far ? text_head_whole(excerpt, *mark - room / 2).size : 0;
    *mark -= skipped;
    return text_head_whole(text_after(excerpt, skipped), room);
}

static void add_excerpt(struct page *page, const plangate_error *error)
{
    struct buffer *out = &page->out;
    plangate_text excerpt = text_of_string(error->excerpt);
    size_t start = out->size;
    buffer_printf(out, "%6llu", (unsigned long long)error->line);
    size_t gutter = out->size - start;
    buffer_add(out, " | ");
    size_t mark = error->mark;
    size_t width = page->style->width;
    if (width > 2 * (gutter + strlen(" | ")))
        excerpt = window_on(excerpt, &mark, width - gutter - strlen(" | "));
    start = out->size;
    add_plain(out, text_head(excerpt, mark));
    size_t before = display_width(text_after(buffer_text(out), start));
    start = out->size;
    add_plain(out, text_head(text_after(excerpt, mark), error->width));
    size_t marked = display_width(text_after(buffer_text(out), start));
    add_plain(out, text_after(excerpt, mark + error->width));
    buffer_add_char(out, '\n');
    buffer_repeat(out, ' ', gutter);
    buffer_add(out, " | ");
    buffer_repeat(out, ' ', before);
    add_color(page, out, COLOR_GREEN);
    buffer_add_char(out, '^');
    buffer_repeat(out, '~', marked ? marked - 1 : 0);
    add_color(page, out, COLOR_NONE);
    buffer_add_char(out, '\n');
}

void add_diagnostic(struct page *page, const char *file, const char *severity,
                    const plangate_error *error)
{
    struct buffer *out = &page->out;
    size_t start = out->size;
    add_color(page, out, COLOR_BOLD);
    add_file_name(out, error->file[0] ? error->file : file);
    if (error->line)
        buffer_printf(out, ":%llu:%u", (unsigned long long)error->line, error->column);
    buffer_add(out, ": ");
    add_colored(page, out, severity[0] == 'e' ? COLOR_RED : COLOR_YELLOW, severity);
    buffer_add(out, ": ");
    add_plain(out, text_of_string(error->message));
    buffer_add_char(out, '\n');
    fit_lines(out, start, page->style->width);
    /* One line of a wrapped value does not show where its literals are, so masking drops it. */
    if (error->excerpt[0] && !page->style->mask_literals)
        add_excerpt(page, error);
    if (error->hint[0]) {
        start = out->size;
        buffer_add(out, "       = help: ");
        add_plain(out, text_of_string(error->hint));
        buffer_add_char(out, '\n');
        fit_lines(out, start, page->style->width);
    }
}
