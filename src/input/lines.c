#include "input/lines.h"

#include "base/noise.h"
#include "base/tabs.h"

/* Large enough to make system calls rare, small enough to stay in the processor's cache. */
enum {
    READ_SIZE = 64 << 10
};

bool is_conflict_marker(plangate_text line)
{
    const size_t size = strlen("=======");
    line = text_trim_start(line);
    if (line.size < size || line.data[size - 1] != line.data[0])
        return false;
    plangate_text marker = text_take_word(&line);
    return text_is_nocase(marker, "<<<<<<<") || text_is_nocase(marker, ">>>>>>>") ||
           text_is_nocase(marker, "|||||||") || (text_is_nocase(marker, "=======") && !line.size);
}

size_t line_indent(const struct line *line)
{
    plangate_text margin = line_margin(line);
    return line->has_tabs ? expand_tabs(margin, NULL) : margin.size;
}

static void drop_used_text(struct lines *lines)
{
    if (!lines->next)
        return;
    lines->window.size -= lines->next;
    memmove(lines->window.data, lines->window.data + lines->next, lines->window.size);
    lines->next = lines->whole = 0;
}

/* Returns the new size. A "\r" is settled by the byte after it, which may come with the next read,
 * so the text can grow by one byte; the caller leaves that room before it. */
static size_t unify_line_ends(struct lines *lines, char *out, plangate_text in)
{
    char *start = out;
    while (in.size) {
        if (lines->after_cr && in.data[0] != '\n' && (in.data[0] != '\r' || lines->lone_cr == '\n'))
            *out++ = lines->lone_cr;
        size_t run = text_span(in, '\r');
        memmove(out, in.data, run);
        out += run;
        lines->after_cr = run < in.size;
        in = text_after(in, run + 1);
    }
    return (size_t)(out - start);
}

static void note_first_nul(struct lines *lines, plangate_text fresh)
{
    size_t offset = text_span(fresh, '\0');
    if (offset == fresh.size || lines->nul_line)
        return;
    lines->nul_line = lines->count + 1 + text_count(text_head(fresh, offset), '\n');
}

static void read_more(struct lines *lines)
{
    char *room = buffer_reserve(&lines->window, READ_SIZE + 1 + BLOCK_SIZE);
    char *target = room ? room + lines->after_cr : NULL;
    ptrdiff_t size = room ? lines->read(lines->source, target, READ_SIZE) : -1;
    if (size <= 0) {
        lines->ended = true;
        if (size < 0)
            lines->fault = room ? LINES_READ_FAILED : LINES_NO_MEMORY;
        return;
    }
    plangate_text fresh = {target, (size_t)size};
    if (lines->lone_cr != ' ')
        lines->lone_cr = text_has(fresh, '\n') ? ' ' : '\n';
    bool is_plain = !lines->met_other_bytes && text_is_plain(fresh);
    if (lines->after_cr || (!is_plain && text_has(fresh, '\r'))) {
        fresh = (plangate_text){room, unify_line_ends(lines, room, fresh)};
        is_plain = !lines->met_other_bytes && text_is_plain(fresh);
    }
    if (!is_plain) {
        note_first_nul(lines, fresh);
        lines->met_other_bytes = true;
    }
    lines->window.size += fresh.size;
}

/* Only whole lines are cleaned, so that no read can end in the middle of what is removed. */
static void clean_whole_lines(struct lines *lines)
{
    struct buffer *window = &lines->window;
    size_t kept = noise_remove(window->data, lines->whole);
    memmove(window->data + kept, window->data + lines->whole, window->size - lines->whole);
    window->size -= lines->whole - kept;
    lines->whole = kept;
}

bool lines_refill(struct lines *lines)
{
    drop_used_text(lines);
    for (;;) {
        size_t searched = lines->window.size;
        if (searched > PLANGATE_MAX_LINE_BYTES && !lines->fault)
            lines->fault = LINES_LONG_LINE;
        if (!lines->ended && !lines->fault)
            read_more(lines);
        if (lines->fault || (lines->ended && !searched))
            return false;
        if (lines->ended)
            buffer_add_char(&lines->window, '\n'); /* read_more has made the room. */
        if (text_has(text_after(buffer_text(&lines->window), searched), '\n'))
            break;
    }
    struct buffer *window = &lines->window;
    lines->whole = (size_t)(text_last(buffer_text(window), "\n") + 1 - window->data);
    if (lines->met_other_bytes)
        clean_whole_lines(lines);
    memset(window->data + window->size, 0, BLOCK_SIZE);
    return true;
}
