/* EXPLAIN FORMAT=TREE and EXPLAIN ANALYZE: lexer/mysql_tree.l, parser/mysql_tree.y. */
#ifndef ENGINES_MYSQL_TREE_H
#define ENGINES_MYSQL_TREE_H

#include "engines/mysql/reader.h"
#include "engines/outline.h"
#include "plan/syntax.h"

/* Those in one bracket. */
struct tree_figures {
    double first_row_cost; /* 0 if it is not printed. */
    double cost;           /* Among actual figures, the milliseconds to the last row. */
    double rows;
    double loops;
};

struct tree_reader {
    struct scan scan;
    struct builder *builder;
    size_t indent; /* These two are the latest line's. */
    plangate_text description;

    struct outline outline;
    struct node *node;        /* The latest. */
    double first_row_cost;    /* Of the latest estimate. */
    uint32_t latest_subquery; /* The id of its top operator; 0 if there is none. */
    size_t step;              /* The columns to a level; 0 until they are known. */
    size_t above_indent;      /* Of the line before. */

    /* The heading that waits for its operator; empty if there is none. */
    plangate_text heading;
    struct node *heading_owner;
};

bool mysql_tree_run(struct tree_reader *reader);

/* Each is about the latest line; the grammar never looks ahead. */
bool tree_heading(struct tree_reader *reader);
bool tree_operator(struct tree_reader *reader);

static inline void tree_estimate(struct tree_reader *reader, const struct tree_figures *figures)
{
    const double first_rounded = 1e6; /* From there on, only three digits are printed. */
    reader->first_row_cost = figures->first_row_cost;
    reader->node->op.cost = figures->cost;
    reader->node->op.rows = figures->rows;
    if (figures->rows >= first_rounded)
        reader->builder->plan->row_quality = PLANGATE_APPROXIMATE;
}

#endif
