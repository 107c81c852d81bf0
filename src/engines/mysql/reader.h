/* What MySQL's layouts share. Each becomes the tree that EXPLAIN FORMAT=TREE prints. */
#ifndef ENGINES_MYSQL_READER_H
#define ENGINES_MYSQL_READER_H

#include "engines/operator_table.h"
#include "plan/builder.h"

extern const struct engine mysql_engine;
extern const struct client mysql_client;
extern const struct layout mysql_tree, mysql_table, mysql_json;
extern const struct engine_predicates mysql_predicates;
extern const struct json_shape mysql_json_shape;

#define NO_TREE_MESSAGE                               \
    "this statement has no plan in the tree format\n" \
    "explain a single-table UPDATE or DELETE with FORMAT=TRADITIONAL"

/* What follows an operator's name in its description. */
enum wording {
    WORDS_FREE,
    WORDS_ACCESS,    /* "on t using k (a = 1), with index condition: ..." */
    WORDS_TABLE,     /* "t" */
    WORDS_CONDITION, /* Of a filter. */
    WORDS_JOIN,
    WORDS_SORT_KEY,
    WORDS_LIMIT,
};

/* Its name may be longer than a `struct name` holds, and is only the start of a description. */
struct mysql_operator {
    plangate_text name;
    enum wording wording;
    plangate_kind kind;
    plangate_join_method join_method;
    plangate_join_type join_type;
    plangate_access access;
    uint32_t traits;
    uint32_t inputs; /* The fewest that it has. */
};

struct mysql_facts {
    uint32_t min_inputs;
    uint32_t inputs;
    double limit; /* These two are a row limit's; NAN and 0 for other operators. */
    double offset;
    double rows_for_key; /* What a lookup in a temporary table finds, where that is not printed. */
    double overcount;    /* How many times too many rows the server has printed for it. */
    bool was_undercounted;  /* The server has printed too few, for lack of an estimate. */
    bool returns_one_row;   /* As an aggregate without groups does. */
    bool is_trees_root;     /* As the server prints a tree, and not as one is made from a table. */
    bool is_unconditional;  /* A join that prints no condition, unless its sides do. */
    bool uses_other_tables; /* A scan or a filter is known to, without an expression to show it. */
};

static inline struct mysql_facts *mysql_facts_of(const struct node *node)
{
    return node->facts;
}

static inline bool mysql_is_filter(const struct node *node)
{
    return node->op.kind == PLANGATE_KIND_OTHER && (node->op.traits & PLANGATE_FILTERED);
}

/* operators.c */

/* The operator that a description starts with, or NULL. */
const struct mysql_operator *mysql_operator_at(plangate_text description);

/* Adds an operator that the tree describes in these words, which must outlast the plan. `parent` is
 * NULL for the root. An input becomes a join's outer or inner side by its order. */
struct node *mysql_add_operator(struct builder *builder, struct node *parent, plangate_role role,
                                plangate_text description, uint32_t line);

/* Whether the words are a label for the operator below them, and no operator. */
bool mysql_is_heading(plangate_text words);

/* What a heading makes of the operator below it. */
plangate_role mysql_role_under(plangate_text heading);

/* Adds nothing for an empty value. */
bool mysql_add_token(struct builder *builder, struct node *node, plangate_text key,
                     plangate_text value, plangate_token_type type);

/* Whether an expression has a column that is qualified by another name than `table`. */
bool mysql_names_other_table(plangate_text expression, plangate_text table);

/* arithmetic.c */
bool mysql_interpret(struct builder *builder);

/* From the averages for each loop that the server prints. */
void mysql_set_actuals(struct node *node, double rows, double last_row_ms, double loops);

/* statement.c */

/* Plans name a table by its alias. The statement, if it is known, says which table that is. */
void mysql_resolve_aliases(plangate_plan *plan);

/* Takes the rest of a bracket, and returns whether it has a query that reads a table. */
bool mysql_skip_bracket(plangate_text *sql);

/* What a statement says that the classic table and version 1 of JSON may leave out. */
struct mysql_statement {
    plangate_kind write; /* OTHER for a query. */
    plangate_text target;
    double limit; /* With its offset; NAN unless the statement's own rows are limited. */
    bool aggregates;
};

struct mysql_statement mysql_read_statement(plangate_text sql);

/* cuts.c: these fail where the input ends with the plan, and the statement has more parts. */
bool mysql_check_table_end(struct builder *builder, uint32_t rows);
bool mysql_check_tree_end(struct builder *builder);

/* omissions.c: makes a tree incomplete if its statement has a subquery that it should show. */
void mysql_note_omissions(plangate_plan *plan);
void mysql_mark_incomplete(plangate_plan *plan, const char *remark, const char *remedy);

/* extents.c */
struct plan_start mysql_probe(const plangate_finder *finder, plangate_text line);

/* The first words of the select_types that have two, but for a set operation's RESULT. */
#define SELECT_TYPE_QUALIFIERS "dependent uncacheable lateral recursive"

/* tree.c: where a line's figures start; its size if it has none. */
size_t mysql_figures_start(plangate_text line);

#endif
