/* A window that slides over the input a line at a time. Line ends are "\n" whatever the file has.
 */
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include <plangate/read.h>

#include "base/buffer.h"

enum lines_fault {
    LINES_FINE,
    LINES_LONG_LINE,
    LINES_LONG_PLAN,
    LINES_READ_FAILED,
    LINES_NO_MEMORY,
};

struct lines {
    plangate_text raw;  /* The current line, without its end. Holds until the next is read. */
    plangate_text text; /* The same without blanks around it. */
    uint64_t number;

    enum lines_fault fault;
    uint64_t conflict_line; /* The latest that starts with a git conflict marker, or 0. */
    uint64_t nul_line;      /* The first that holds a NUL byte, or 0. */
    uint64_t held_line;     /* The first of those being held, or 0. */
    bool met_other_bytes;   /* Than plain ASCII, anywhere so far. */

    plangate_read_fn *read;
    void *source;
    struct buffer window;
    size_t next; /* These three are offsets in the window. */
    size_t held;
    size_t previous;
    uint64_t previous_line;
    bool again;
    bool ended;
    bool after_cr;
    char lone_cr; /* What a "\r" without a "\n" stands for. */
};

/* Reads on until the window has a whole line at `next`, and returns its end; NULL if none is left.
 */
const char *lines_refill(struct lines *lines);

bool is_conflict_marker(plangate_text line);

/* What has been read, from the current line on or from the next. It may end in part of a line. */
static inline plangate_text lines_ahead(const struct lines *lines, bool with_current)
{
    return text_after(buffer_text(&lines->window),
                      lines->next - (with_current ? lines->raw.size + 1 : 0));
}

/* Moves to the next line that is not blank. False at the end of the input, or on a fault. */
static inline bool lines_next(struct lines *lines)
{
    if (lines->again) {
        lines->again = false;
        return true;
    }
    if (lines->text.size) {
        lines->previous = (size_t)(lines->raw.data - lines->window.data);
        lines->previous_line = lines->number;
    }
    do {
        plangate_text rest = lines_ahead(lines, false);
        const char *end = rest.size ? rest.data : NULL;
        if (end && *end != '\n')
            end = memchr(rest.data, '\n', rest.size);
        if (!end && !(end = lines_refill(lines))) {
            lines->raw = lines->text = NO_TEXT;
            return false;
        }
        lines->raw = text_between(lines_ahead(lines, false).data, end);
        lines->next += lines->raw.size + 1;
        lines->number++;
        lines->text = text_trim(lines->raw);
    } while (!lines->text.size);
    char first = lines->text.data[0];
    if (((first >= '<' && first <= '>') || first == '|') && is_conflict_marker(lines->text))
        lines->conflict_line = lines->number;
    return true;
}

/* Moves on by `count` of the lines ahead, to `line`. None is blank or a conflict marker. */
static inline void lines_advance(struct lines *lines, plangate_text line, uint32_t count)
{
    lines->raw = line;
    lines->text = text_trim(line);
    lines->next = (size_t)(line.data - lines->window.data) + line.size + 1;
    lines->number += count;
}

/* Makes lines_next give the current line once more. */
static inline void lines_unread(struct lines *lines)
{
    lines->again = true;
}

static inline bool lines_at_conflict(const struct lines *lines)
{
    return lines->conflict_line == lines->number;
}

/* The current line's indentation in columns, with tab stops every eight. */
size_t lines_indent(const struct lines *lines);

/* The line before the current one, blank lines aside. */
plangate_text lines_previous(const struct lines *lines);

/* Keeps the text from the current line on, or from the previous one. */
void lines_hold(struct lines *lines);
void lines_hold_previous(struct lines *lines);

/* Stops holding, and returns the lines that were held and not unread, with their line ends. The
 * text holds until the next line is read. */
plangate_text lines_release(struct lines *lines);

#endif
