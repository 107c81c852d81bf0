/* The classic table and version 1 of JSON list a query block's tables in the order of their joins.
 * This makes operators of such a list. */
#ifndef ENGINES_MYSQL_ACCESSES_H
#define ENGINES_MYSQL_ACCESSES_H

#include "engines/mysql/reader.h"

enum {
    ACCESS_FILTERS = 1 << 0,
    ACCESS_COVERS = 1 << 1,
    ACCESS_SKIPS = 1 << 2,
    ACCESS_HASHED = 1 << 3,
    ACCESS_BUFFERED = 1 << 4, /* A block nested loop. */
    ACCESS_BATCHED = 1 << 5,
    ACCESS_SEMI = 1 << 6,
    ACCESS_ANTI = 1 << 7,
    ACCESS_REPLANNED = 1 << 8,
    ACCESS_FUNCTION = 1 << 9,
    ACCESS_RECURSIVE = 1 << 10,
    ACCESS_SORTED = 1 << 11,
    ACCESS_TEMPORARY = 1 << 12,
    ACCESS_PUSHES_DOWN = 1 << 13,
};

/* Its texts are the plan's. A figure that is not printed is NAN. */
struct access {
    uint32_t line;
    unsigned flags;
    plangate_text table; /* Empty where the row is only a message. */
    plangate_text type;
    plangate_text key;
    plangate_text ref;
    plangate_text partitions;
    plangate_text possible_keys;
    plangate_text extra;
    plangate_text condition;
    plangate_text join_condition;
    plangate_text index_condition;
    plangate_text sort_key;
    double rows;
    double filtered; /* In percent. */
    double cost;     /* Of the joins up to and with this one. */
    double actual_rows;
    double actual_filtered;
    double actual_loops;
    double actual_ms;

    /* What has been made of it. */
    struct node *scan;
    struct node *top; /* The scan, or its filter. */
    struct node *join;
};

extern const struct access blank_access;

/* How a table is joined, by the words for its join buffer. */
unsigned mysql_flag_of_buffer(plangate_text words);

/* Where the next operator goes. */
struct slot {
    struct node *parent;
    plangate_role role;
};

/* Adds an operator, and moves the slot below it. */
bool mysql_stack_operator(struct builder *builder, struct slot *slot, plangate_text description,
                          uint32_t line);

/* Adds the joins, filters and scans of `count` accesses, which is not 0. Returns the topmost. */
struct node *mysql_add_accesses(struct builder *builder, struct slot slot, struct access *accesses,
                                uint32_t count);

/* Stacks the write, and the row limit of a statement whose only table is `only`, which may be NULL.
 * `write` and `target` are the plan's own word, which outranks the statement's. */
bool mysql_stack_statement(struct builder *builder, struct slot *slot, plangate_kind write,
                           plangate_text target, const struct access *only);

#endif
