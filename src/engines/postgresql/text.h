/* A plan in the text format, out of its wrapping: lexer/postgresql_text.l,
 * parser/postgresql_text.y. */
#ifndef ENGINES_POSTGRESQL_TEXT_H
#define ENGINES_POSTGRESQL_TEXT_H

#include "engines/outline.h"
#include "engines/postgresql/reader.h"

struct outline_line {
    plangate_text text; /* Of a node, only its name. */
    size_t indent;
    uint32_t number; /* In the piece, from 0. */
};

struct estimates {
    double startup_cost;
    double cost;
    double rows;
    double width;
};

struct actuals {
    double ms; /* NAN without TIMING. */
    double rows;
    double loops;
};

struct outline_reader {
    union {
        struct postgresql_reader common;
        struct scan scan;
    };
    size_t indent; /* Of the line that the scanner is in. */
    struct outline outline;
    struct node *node; /* The latest. */
    bool has_indentation;
    bool in_summary; /* Past the tree, among the lines on the plan as a whole. */
};

bool postgresql_text_run(struct outline_reader *reader);

bool outline_node(struct outline_reader *reader, struct outline_line line);
bool outline_excerpt(struct outline_reader *reader, struct outline_line line);
void outline_label(struct outline_reader *reader, struct outline_line line);
bool outline_detail(struct outline_reader *reader, struct outline_line line);
void outline_syntax_error(struct outline_reader *reader, const char *complaint);

/* The rest of the latest node's line. */
bool outline_index(struct outline_reader *reader, plangate_text index);
bool outline_object(struct outline_reader *reader, plangate_text object, plangate_text alias);
bool outline_bare_object(struct outline_reader *reader, plangate_text object);
bool outline_provider(struct outline_reader *reader, plangate_text provider);
bool outline_motion(struct outline_reader *reader, plangate_text processes, plangate_text slice);

/* Either may be NULL. */
bool outline_figures(struct outline_reader *reader, const struct estimates *estimates,
                     const struct actuals *actuals);

#endif
