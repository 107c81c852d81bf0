/* Impala's plans at every explain level: lexer/impala_text.l, parser/impala_text.y. */
#ifndef ENGINES_IMPALA_READER_H
#define ENGINES_IMPALA_READER_H

#include "engines/operator_table.h"
#include "plan/syntax.h"

extern const struct engine impala_engine;
extern const struct client impala_client;
extern const struct layout impala_text;

/* What a fragment's heading says. */
struct fragment_heading {
    plangate_text name; /* "F01"; empty if there is no heading. */
    uint32_t instances;
    bool is_unpartitioned;
};

struct impala_facts {
    struct node *parent;
    uint32_t min_inputs;
    uint32_t children;
    bool is_sink;
    bool is_branch;  /* It is not its parent's first child. */
    bool is_foreign; /* It is in a tree of its own, so its place is known only at the end. */
    bool has_first_child;
    bool awaits_child; /* A bar leads down from it. */
    bool prints_rows;
    bool is_in_subplan;
    struct fragment_heading heading; /* Of the fragment that it is printed first in. */
    uint32_t instances;              /* Of its own fragment; 0 if that is not known. */
    uint32_t receiver;               /* The id of the exchange that it is sent to, at level 3. */
    uint32_t join_table;             /* What ties a join to its build side there. */
    double limit;
    double unfiltered_rows; /* Before runtime filters. */
    double table_rows;
    double partition_rows; /* Of the partitions that are selected. */
    double table_kb;
    double selected_kb; /* Of the files that are read. */
    double constant_rows;
    bool is_pruned;
    bool has_predicates;
};

static inline struct impala_facts *impala_facts_of(const struct node *node)
{
    return node->facts;
}

/* An operator whose first child may still follow in its own column. */
struct impala_column {
    size_t indent;
    struct node *node;
};

/* What the next line of the header may continue. */
enum header_part {
    NOTHING_OPEN,
    NOTICE_TEXT,
    STATEMENT_TEXT,
};

struct impala_reader {
    struct scan scan;
    struct builder *builder;

    /* The latest token's line. */
    plangate_text prefix; /* Blanks, bars and any branch mark. */
    plangate_text line;
    plangate_text next_prefix;

    LIST_OF(struct impala_column) columns;
    struct node *node;               /* The latest; NULL between a heading and its operator. */
    struct fragment_heading heading; /* These three wait for the next operator. */
    bool starts_branch;
    uint32_t receiver;
    bool has_trees; /* Each fragment has its own, as at level 3. */
    uint32_t last_id;

    bool has_header;
    enum header_part header_part;
    LIST_OF(plangate_warning) warnings;
};

bool impala_text_run(struct impala_reader *reader);

/* text.c: each is about the latest token's line. */
void impala_fragment(struct impala_reader *reader);
void impala_stream_sink(struct impala_reader *reader);
bool impala_operator(struct impala_reader *reader, uint32_t id);
void impala_bar(struct impala_reader *reader);

/* details.c: likewise. */
bool impala_header_line(struct impala_reader *reader);
bool impala_detail(struct impala_reader *reader);

/* operators.c */

/* The operator that the words after its id, or a sink's, name; NULL if none. */
const struct operator_row *impala_operator_named(plangate_text words, bool is_sink);

/* Whether nothing but a name in capitals, and perhaps a detail in brackets, is in the words. */
bool impala_is_description(plangate_text words);

bool impala_describe(struct builder *builder, struct node *node, plangate_text words);

/* arithmetic.c */
bool impala_interpret(struct builder *builder);

/* extents.c */
struct plan_start impala_probe(const plangate_finder *finder, plangate_text line);

#endif
