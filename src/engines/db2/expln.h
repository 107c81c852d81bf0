/* One statement of a db2expln report: lexer/db2_expln.l and parser/db2_expln.y.
 *
 * Its steps are in the order of execution, so the tree grows from the leaves: each step takes the
 * rows that the steps before it, at its level of nesting, have made. */
#ifndef ENGINES_DB2_EXPLN_H
#define ENGINES_DB2_EXPLN_H

#include "base/hash.h"
#include "engines/db2/reader.h"

enum step_kind {
    STEP_OTHER,    /* A detail of the step above it, or a step that is not known. */
    STEP_LABEL,    /* Neither. */
    STEP_RESIDUAL, /* The label of predicates on the rows so far. */
    STEP_ACCESS_TABLE,
    STEP_ACCESS_STORE, /* Of a temporary table or a table queue. */
    STEP_ACCESS_OTHER,
    STEP_FILL_STORE,
    STEP_STORE_COMPLETION,
    STEP_JOIN,
    STEP_AGGREGATION,
    STEP_UNION,
    STEP_PREFETCH,
    STEP_VALUES,
    STEP_WRITE,
    STEP_SHIP,
    STEP_RETURN,
};

struct step {
    enum step_kind kind;
    uint32_t level;
    plangate_text text;
};

/* The steps at one level, inside one step of the level above. */
struct flow {
    uint32_t level;
    struct node *owner;   /* The step that they are nested in; may be NULL. */
    struct node *current; /* What makes the rows so far. */
    struct node *build;   /* A hash join's build side, which waits to become its second child. */
    struct node *latest;  /* The step that deeper lines describe. */
};

/* A temporary table, a table queue or a shipped statement, by the name that the steps give it. */
struct store {
    UT_hash_handle hh;
    struct node *node;
    bool is_filled;
    bool is_read;
};

struct expln_reader {
    struct scan scan;
    struct builder *builder;
    uint32_t level; /* Of the line being scanned. */
    struct node *root;
    LIST_OF(struct flow) flows;
    struct store *stores;
    struct store *latest_store;
    struct node *shipped; /* The shipped statement whose block is being read. */
    plangate_text graph;
};

bool db2_expln_run(struct expln_reader *reader);

/* Takes the SQL that starts at `start`. Returns where the report goes on. */
const char *expln_take_sql(struct expln_reader *reader, const char *start, plangate_text *sql);

bool expln_fail_to_compile(struct expln_reader *reader, plangate_text message);
bool expln_begin(struct expln_reader *reader, plangate_text cost);
bool expln_begin_remote(struct expln_reader *reader, plangate_text heading);
void expln_server(struct expln_reader *reader, plangate_text server);

/* steps.c */
bool expln_step(struct expln_reader *reader, struct step step);
bool expln_end_steps(struct expln_reader *reader);
struct store *expln_store(struct expln_reader *reader, plangate_text name,
                          const char *operator_name);

/* step_details.c */
bool expln_describe(struct expln_reader *reader, struct node *node, plangate_text text);

/* What follows "Name = ", up to the ID. */
plangate_text expln_object_in(plangate_text text);

/* expln_graph.c: copies rows and costs from the `-g` graph, if its boxes match the operators. */
bool expln_read_graph(struct builder *builder, plangate_text graph);

#endif
