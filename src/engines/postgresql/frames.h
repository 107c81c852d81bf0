/* Takes the lines of a plan out of what psql, other clients and logs put around them. */
#ifndef ENGINES_POSTGRESQL_FRAMES_H
#define ENGINES_POSTGRESQL_FRAMES_H

#include "base/buffer.h"

#define PLAN_HEADING "QUERY PLAN"

/* The first line of a plan shows which of these the others may have. */
struct frame {
    bool has_numbers; /* Row numbers in front. */
    bool has_title;   /* "QUERY PLAN |" in front, in psql's expanded mode. */
    bool has_left_bar;
    bool has_right_bar;
    bool has_margin; /* Where psql marks the rest of a wrapped line. Border 0 has none. */
    char quote;
    bool keeps_quotes; /* They belong to the text, as in JSON. */
    bool in_field;     /* All the lines are in one quoted field of a CSV file. */
};

struct cell {
    plangate_text text; /* From its first word, with the blanks after its last. */
    size_t indent;      /* In columns. */
    bool doubles_quotes;
    bool continues; /* psql has marked it as the rest of the line before. */
    bool ends_field;
};

struct frame frame_of(plangate_text line);

/* Whether there is nothing to take from a line that starts with a word or an arrow. */
static inline bool frame_is_bare(struct frame frame)
{
    return !(frame.has_numbers | frame.has_title | frame.has_left_bar | frame.has_right_bar |
             frame.in_field) &&
           !frame.quote;
}

void unframe(struct frame frame, plangate_text line, struct cell *cell);

/* Adds the cell's text, with its quotes single again. */
void add_cell_text(struct buffer *out, const struct cell *cell);

/* A border, a line under a heading, or the head of a record in expanded mode. */
bool is_frame_line(plangate_text line);

/* Drops the mark with which psql says that a line goes on, or that a newline follows. */
bool take_wrap_mark(plangate_text *text);
bool take_newline_mark(plangate_text *text);

/* Readies `line`, which has lost its wrap mark, and the cell with the rest of it for joining. */
void close_wrap(struct buffer *line, struct cell *rest);

size_t count_columns(plangate_text text);

#endif
