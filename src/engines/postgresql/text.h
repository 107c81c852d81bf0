/* A plan in the text format, out of its wrapping: lexer/postgresql_text.l,
 * parser/postgresql_text.y. */
#ifndef ENGINES_POSTGRESQL_TEXT_H
#define ENGINES_POSTGRESQL_TEXT_H

#include "engines/postgresql/reader.h"

/* A node whose children may still follow. */
struct open_node {
    struct node *node;
    size_t indent;
    plangate_text label; /* The latest "SubPlan 1" or the like below it. */
    size_t label_indent;
};

struct outline_reader {
    union {
        struct postgresql_reader common;
        struct scan scan;
    };
    size_t indent; /* Of the latest token's line. */
    size_t next_indent;
    plangate_text line; /* Without its arrow, or blanks around it. */
    LIST_OF(struct open_node) open;
    struct node *node; /* The latest. */
    bool in_summary;   /* Past the tree, among the lines on the plan as a whole. */
};

bool postgresql_text_run(struct outline_reader *reader);

/* Each takes the latest token's line; the grammar never looks ahead. */
bool outline_excerpt(struct outline_reader *reader); /* A first node that has an arrow. */
bool outline_node(struct outline_reader *reader);
void outline_label(struct outline_reader *reader);
bool outline_detail(struct outline_reader *reader);

#endif
