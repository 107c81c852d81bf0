/* A window that slides over the input a line at a time. Line ends are "\n" whatever the file
 * has. */
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include <plangate/read.h>

#include "base/buffer.h"
#include "base/padded.h"

/* A line that is not blank. Its text holds until the next line is read. */
struct line {
    plangate_text raw;  /* Without its end. */
    plangate_text text; /* Without the blanks around it either. */
    uint64_t number;    /* In the file. The lines of one string all have the same. */
    bool has_tabs;      /* In its indentation. */
    bool follows_blank;
    bool follows_blanks; /* Two or more. */
    bool had_prefix;
    bool is_decoded;  /* It came out of an envelope. */
    bool ends_record; /* It is the last of a record that is known to be whole. */
};

/* `words` is `raw` without the blanks that it starts with. */
ALWAYS_INLINE void line_set_parts(struct line *line, plangate_text raw, plangate_text words)
{
    line->raw = raw;
    line->has_tabs = words.size && words.data[0] == '\t';
    line->text = text_trim_end(line->has_tabs ? text_skip(words, " \t") : words);
}

static inline void line_set(struct line *line, plangate_text raw)
{
    line_set_parts(line, raw, raw.size && raw.data[0] == ' ' ? text_skip_far(raw, " ") : raw);
}

/* The blanks and tabs that it starts with. */
static inline plangate_text line_margin(const struct line *line)
{
    return text_between(line->raw.data, line->text.data);
}

/* Its indentation in columns, with tab stops every eight. */
size_t line_indent(const struct line *line);

/* Whether a blank line parts it from the one before. Double-spaced text has one after every line.
 */
static inline bool line_is_apart(const struct line *line, bool is_double_spaced)
{
    return is_double_spaced ? line->follows_blanks : line->follows_blank;
}

bool is_conflict_marker(plangate_text line);

/* Whether git has left it in a file that it could not merge. */
static inline bool line_is_conflict(const struct line *line)
{
    char first = line->text.data[0];
    return ((first >= '<' && first <= '>') || first == '|') && is_conflict_marker(line->text);
}

enum lines_fault {
    LINES_FINE,
    LINES_LONG_LINE,
    LINES_LONG_PLAN,
    LINES_READ_FAILED,
    LINES_NO_MEMORY,
};

struct lines {
    uint64_t count; /* Of those that have been read. */
    enum lines_fault fault;
    uint64_t nul_line;    /* The first that holds a NUL byte, or 0. */
    bool met_other_bytes; /* Some byte so far was not plain ASCII. */

    plangate_read_fn *read;
    void *source;
    struct buffer window; /* It is padded, as base/padded.h asks. */
    size_t next;          /* An offset in the window. */
    size_t whole;         /* That of the end of its last whole line. */
    bool ended;
    bool after_cr;
    char lone_cr; /* What a "\r" without a "\n" stands for. */
};

/* Reads on until the window has a whole line. False if none is left. */
bool lines_refill(struct lines *lines);

/* Moves to the next line that is not blank. False at the end of the input, or on a fault. */
static inline bool lines_next(struct lines *lines, struct line *line)
{
    *line = (struct line){0};
    for (;; line->follows_blanks = line->follows_blank, line->follows_blank = true) {
        if (RARELY(lines->next == lines->whole) && !lines_refill(lines))
            return false;
        const char *start = lines->window.data + lines->next;
        const char *words = start[0] == ' ' ? padded_skip_blanks(start) : start;
        const char *end = padded_find(words, "\n");
        lines->next += (size_t)(end - start) + 1;
        line->number = ++lines->count;
        line_set_parts(line, text_between(start, end), text_between(words, end));
        if (line->text.size)
            return true;
    }
}

/* Ends the reading for lack of memory, unless `succeeded`, which it returns. */
static inline bool lines_check_memory(struct lines *lines, bool succeeded)
{
    if (!succeeded)
        lines->fault = LINES_NO_MEMORY;
    return succeeded;
}

#endif
