/* A plan in the text format, as its lines are taken out of their wrapping. */
#ifndef ENGINES_POSTGRESQL_GATHERING_H
#define ENGINES_POSTGRESQL_GATHERING_H

#include "engines/postgresql/literals.h"
#include "input/finder.h"

struct gathering {
    struct session *session;
    struct frame frame;
    size_t line_start; /* In the session's text. */
    size_t last_width; /* Of the latest line in the file, in bytes. */
    size_t widest;
    size_t root_indent;
    size_t node_count;
    bool line_is_node;
    bool has_figures;
    uint64_t line_number;
    struct quoting quoting;
    size_t literal_break; /* Where in the latest line a literal went on to another; else 0. */
    uint64_t cut_literal_line;
};

enum relation {
    NEW_LINE,
    REST_OF_LINE,
    REST_OF_LITERAL,
    REST_AFTER_MARK,    /* psql has wrapped the line. */
    REST_AFTER_PADDING, /* The same, in a style without marks. */
    IGNORED,
    END_OF_PLAN,
    CLOSES_PLAN,
};

static inline plangate_text current_line(const struct gathering *gathering)
{
    return text_after(buffer_text(&gathering->session->text), gathering->line_start);
}

/* relation.c */

/* What the finder's current line, which holds `cell`, is to the plan so far. */
enum relation gathering_relate(const struct gathering *gathering, const struct lines *lines,
                               const struct cell *cell);

/* Whether `line`, the latest, is a node that has been broken before `words`, or before its end. */
bool gathering_lacks_figures(const struct gathering *gathering, plangate_text line,
                             plangate_text words);

/* Whether a line is on the plan as a whole, such as "Planning Time: 0.1 ms". */
bool starts_summary(plangate_text words);

#endif
