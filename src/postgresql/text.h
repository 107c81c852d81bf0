/* A plan in the text format, out of its wrapping: lexer/postgresql_text.l,
 * parser/postgresql_text.y. */
#ifndef POSTGRESQL_TEXT_H
#define POSTGRESQL_TEXT_H

#include "postgresql/reader.h"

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
    size_t indent; /* Of the line of the latest token. */
    size_t next_indent;
    LIST_OF(struct open_node) open;
    struct node *node; /* The latest. */
    bool in_summary;   /* Past the tree, among the lines on the plan as a whole. */
};

bool postgresql_text_run(struct outline_reader *reader);

bool outline_node(struct outline_reader *reader, plangate_text description, bool has_arrow);
bool outline_end_node(struct outline_reader *reader);

/* Each takes what stands between the brackets, after its first word. */
bool outline_estimates(struct outline_reader *reader, plangate_text figures);
bool outline_actuals(struct outline_reader *reader, plangate_text figures);

void outline_label(struct outline_reader *reader, plangate_text label);
bool outline_detail(struct outline_reader *reader, plangate_text line);

#endif
