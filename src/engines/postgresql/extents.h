/* Where PostgreSQL's plans start and end. */
#ifndef ENGINES_POSTGRESQL_EXTENTS_H
#define ENGINES_POSTGRESQL_EXTENTS_H

#include "engines/postgresql/literals.h"
#include "input/finder.h"

/* A plan in the text format, as its lines are kept. Each node and each detail becomes one line. */
struct text_extent {
    plangate_finder *finder;
    size_t root_indent;
    size_t node_count;
    size_t widest; /* Of the lines in the file, in bytes. */
    bool has_heading;
    bool has_figures;
    bool has_blank_lines; /* Between its own lines, as a mail program adds them. */
    uint64_t cut_literal_line;

    /* The latest line. */
    size_t start; /* In the kept text. */
    uint64_t number;
    bool is_node;
    struct quoting quoting;
    size_t literal_break; /* Where in it a literal went on in another line of the file; else 0. */

    /* The latest part of it, which was a line in the file. */
    size_t width;
    bool fills_column; /* It is as wide as the ruler, and padded. */
};

static inline plangate_text latest_line(const struct text_extent *extent)
{
    return text_after(buffer_text(&extent->finder->plan.text), extent->start);
}

enum continuation {
    NEW_LINE,
    REST_OF_LINE,
    NEXT_LINE_OF_VALUE, /* As of a literal that holds a newline. */
    REST_OF_ROW,        /* psql has wrapped the line, in a style without marks. */
    IGNORED,
    END_OF_PLAN,
};

struct plan_start postgresql_probe(const plangate_finder *finder, plangate_text line);

/* How sure it is that the line is a node without an arrow. Under a heading, less is enough. */
enum certainty postgresql_root_certainty(plangate_text line, bool has_heading);

/* The same by its name alone, as without COSTS, or where the line is broken before its figures. */
enum certainty node_name_certainty(plangate_text line);

/* Whether the line has "(cost=", "(actual" or "(never executed)" as the server prints them. */
bool has_figures(plangate_text line);

/* text_extent.c */
void take_text_plan(plangate_finder *finder);

/* continuation.c: what the finder's current line, at `indent`, is to the plan so far. */
enum continuation continuation_of(const struct text_extent *extent, size_t indent);

#endif
