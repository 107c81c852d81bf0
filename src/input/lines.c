#include "input/lines.h"

#include "base/noise.h"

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

static void drop_used_text(struct lines *lines)
{
    size_t keep = lines->previous_line ? lines->previous : lines->next;
    if (!lines->held_line && lines->next - keep > PLANGATE_MAX_LINE_BYTES) {
        /* A flood of blank lines must not pin the window. */
        lines->previous_line = 0;
        keep = lines->next;
    }
    if (lines->held_line && lines->held < keep)
        keep = lines->held;
    if (!keep)
        return;
    lines->window.size -= keep;
    memmove(lines->window.data, lines->window.data + keep, lines->window.size);
    lines->next -= keep;
    lines->held -= keep;
    lines->previous -= keep;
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
    lines->nul_line = lines->number + 1 + text_count(text_head(fresh, offset), '\n');
}

static void read_more(struct lines *lines)
{
    char *room = buffer_reserve(&lines->window, READ_SIZE + 1);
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

/* Only whole lines are cleaned, so that no read can end in the middle of what is removed. Returns
 * the end of the first. */
static const char *clean_new_lines(struct lines *lines)
{
    char *start = lines->window.data + lines->next;
    plangate_text fresh = lines_ahead(lines, false);
    size_t whole = (size_t)(text_last(fresh, "\n") + 1 - start);
    size_t kept = noise_remove(start, whole);
    memmove(start + kept, start + whole, fresh.size - whole);
    lines->window.size -= whole - kept;
    return memchr(start, '\n', kept);
}

const char *lines_refill(struct lines *lines)
{
    drop_used_text(lines);
    for (;;) {
        size_t searched = lines->window.size;
        if (searched - lines->next > PLANGATE_MAX_LINE_BYTES)
            lines->fault = LINES_LONG_LINE;
        else if (lines->held_line && searched - lines->held > PLANGATE_MAX_PLAN_BYTES)
            lines->fault = LINES_LONG_PLAN;
        if (!lines->ended && !lines->fault)
            read_more(lines);
        if (lines->fault || (lines->ended && searched == lines->next))
            return NULL;
        if (lines->ended)
            buffer_add_char(&lines->window, '\n'); /* read_more has made the room. */
        const char *end =
            memchr(lines->window.data + searched, '\n', lines->window.size - searched);
        if (end)
            return lines->met_other_bytes ? clean_new_lines(lines) : end;
    }
}

size_t lines_indent(const struct lines *lines)
{
    size_t bytes = (size_t)(lines->text.data - lines->raw.data);
    size_t columns = 0;
    for (size_t i = 0; i < bytes; i++)
        columns += lines->raw.data[i] == '\t' ? 8 - columns % 8 : 1;
    return columns;
}

plangate_text lines_previous(const struct lines *lines)
{
    plangate_text rest = text_after(buffer_text(&lines->window), lines->previous);
    return lines->previous_line ? text_take_until(&rest, '\n') : NO_TEXT;
}

void lines_hold(struct lines *lines)
{
    lines->held = (size_t)(lines->raw.data - lines->window.data);
    lines->held_line = lines->number;
}

void lines_hold_previous(struct lines *lines)
{
    lines->held = lines->previous;
    lines->held_line = lines->previous_line;
}

plangate_text lines_release(struct lines *lines)
{
    const char *end = lines->again ? lines->raw.data : lines->window.data + lines->next;
    lines->held_line = 0;
    return text_between(lines->window.data + lines->held, end);
}
