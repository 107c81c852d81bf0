/* What PostgreSQL's text and JSON share, Greenplum's included. Each fills in nodes through these
 * calls, so the two give one tree. */
#ifndef ENGINES_POSTGRESQL_READER_H
#define ENGINES_POSTGRESQL_READER_H

#include "engines/inputs.h"
#include "engines/operator_table.h"
#include "plan/predicates.h"
#include "plan/syntax.h"

extern const struct engine postgresql_engine;
extern const struct client postgresql_client;
extern const struct engine_predicates postgresql_predicates;
extern const struct layout postgresql_text;
extern const struct layout postgresql_json;
extern const struct name_table postgresql_nodes;     /* Of struct operator_row. */
extern const struct name_table postgresql_providers; /* The same, for Custom Scans. */
extern const struct name_table postgresql_details;

/* Levels of the text format are at least two columns apart, which leaves one for a paste that has
 * lost a blank. */
enum {
    POSTGRESQL_MIN_STEP = 2
};

struct node_facts {
    plangate_text label;    /* "SubPlan 1" or "CTE totals", on the top of one. */
    plangate_text source;   /* The CTE or the function that it scans. */
    plangate_text provider; /* Of a Custom Scan. */
    double startup_cost;
    double ms_each; /* Per loop. */
    double workers_launched;
    double workers_ms;        /* The sum of the times that its workers report. */
    double slowest_worker_ms; /* And the longest of them. */
    double rows_scanned;      /* Per loop, by a storage layer that filters on its own. */
    uint32_t min_inputs;
    uint32_t inputs;
    bool is_parallel; /* It shares its work with the other workers. */
    bool is_single_copy;
    bool is_file;
    bool has_no_columns;
    bool has_worker_times;
    bool hides_removed_rows; /* One of its filters counts none. */

    /* Derived from the tree. */
    bool is_partial;  /* It returns one worker's part of the rows. */
    double task_cost; /* Of the workers below it, which its printed cost leaves out. */
    double divisor;
    double processes;
    double unpaid_ms; /* The part of a CTE's time that has not been taken from its scans. */
    bool is_read;
    double max_runs; /* If no rows were kept. Set only for those who ask. */

    /* See correlation.h. */
    const struct node *loop; /* The top of the innermost one that it is in. */
    uint32_t depth;          /* Of that loop, from 1. */
    bool has_values;         /* On the top of a loop: it is seen to use the loop's values. */
    bool hides_values;       /* On the top of a loop: it must use some that are not printed. */
    bool uses_parameter;
    uint64_t outer_bits;
    uint64_t parameter_bits; /* Those of the InitPlans in its reach. */
};

static inline struct node_facts *facts_of(const struct node *node)
{
    return node->facts;
}

static inline bool is_recursive_term(const struct node *node, const struct node *parent)
{
    return parent->op.kind == PLANGATE_KIND_UNION && node->position > parent->position + 1 &&
           !is_subplan(node) && text_is_nocase(parent->base_name, "recursive union");
}

/* Whether it is the table's name, with its schema or without. The quotes are gone by now, so a dot
 * may be part of the name. */
static inline bool is_name_of(plangate_text name, plangate_text table)
{
    if (name.size >= table.size)
        return text_equal(name, table);
    size_t start = table.size - name.size;
    return table.data[start - 1] == '.' && text_equal(name, text_after(table, start));
}

struct postgresql_reader {
    struct scan scan;
    struct builder *builder;
    bool leader_idles;
    bool has_motions;
    bool has_trailer; /* Something follows the last node, so the text was not cut there. */
};

struct postgresql_reader *postgresql_start(struct builder *builder, size_t size);

/* `parent` is NULL for the root. A `label`, such as "InitPlan 2", says that it is no input. */
struct node *postgresql_add_node(struct postgresql_reader *reader, struct node *parent,
                                 plangate_text label, uint32_t line);

bool postgresql_detail(struct postgresql_reader *reader, struct node *node, plangate_text key,
                       plangate_text value);

enum clause postgresql_clause_of(const plangate_token *token);

/* Takes one worker's time, per loop. */
void postgresql_worker_time(struct node *node, double ms, double loops);

/* Takes the figures of "(actual ...)". `ms` may be NAN. */
void postgresql_actuals(struct node *node, double ms, double rows, double loops);

/* The layouts' common `interpret`. */
bool postgresql_interpret(struct builder *builder);

/* description.c: takes a name such as "Parallel Index Scan Backward". */
bool postgresql_name_node(struct postgresql_reader *reader, struct node *node, plangate_text name);

/* Whether it may stand before the name that the table has, as "Parallel" does. */
bool postgresql_is_qualifier(plangate_text word);

/* NULL if it is the name of none. */
const struct operator_row *postgresql_node_named(plangate_text name);

/* Sets what a named node reads. The names are without quotes. */
void postgresql_set_object(struct node *node, plangate_text object, plangate_text alias);

/* text.c: whether a line is on the plan as a whole, such as "Planning Time: 0.1 ms". */
bool postgresql_is_summary(plangate_text line);

bool postgresql_has_run(plangate_text plan);

/* messages.c */
bool postgresql_read_message(plangate_text line, struct client_line *message);

/* correlation.c */
void postgresql_derive_correlation(struct builder *builder);

/* subplans.c: how often each SubPlan of this node runs. */
void postgresql_derive_calls(struct builder *builder, const struct node *owner);

/* providers.c */
bool postgresql_prints_no_figures(const struct node *node);
void postgresql_add_task_costs(plangate_plan *plan);
void postgresql_borrow_figures(const plangate_plan *plan, struct node *node);
void postgresql_read_provider(const plangate_plan *plan, struct node *node);

/* partitions.c */
plangate_text postgresql_parent_table(const plangate_plan *plan, const plangate_operator *op);

/* wholeness.c */
void postgresql_check_start(struct postgresql_reader *reader);
bool postgresql_check_node(const struct postgresql_reader *reader, struct node *node);
bool postgresql_may_have_lost_filter(const struct postgresql_reader *reader,
                                     const struct node *node);
void postgresql_check_end(const struct postgresql_reader *reader);

/* copies.c, arithmetic.c and timing.c */
void postgresql_derive_copies(struct postgresql_reader *reader);
void postgresql_derive_rows(struct postgresql_reader *reader);
void postgresql_derive_times(plangate_plan *plan);

#endif
