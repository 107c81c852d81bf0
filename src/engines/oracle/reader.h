/* DBMS_XPLAN's table and the sections after it: lexer/oracle_table.l, parser/oracle_table.y. */
#ifndef ENGINES_ORACLE_READER_H
#define ENGINES_ORACLE_READER_H

#include "engines/operator_table.h"
#include "engines/outline.h"
#include "plan/syntax.h"

extern const struct engine oracle_engine;
extern const struct client oracle_client;
extern const struct layout oracle_table;
extern const struct engine_predicates oracle_predicates;

/* Which of an operator's children are inputs. The others are subqueries. */
enum inputs {
    LAST_IS_INPUT, /* The subqueries of a select list come first. */
    FIRST_IS_INPUT,
    TWO_ARE_INPUTS,
    ALL_ARE_INPUTS,
    NONE_IS_INPUT,
};

struct oracle_facts {
    uint32_t id;
    enum inputs inputs;
    uint32_t min_children;
    uint32_t children;
    uint32_t placed_children; /* Those that have their role. */
    bool is_starred;
    bool has_predicate;
    bool uses_outer_value; /* It, or an operator below it. */
    bool is_restricted;    /* The same for having a predicate, or reading less than a table. */
    bool is_serial;        /* It sends from one process. */
    bool returns_one_row;
    bool makes_rows;         /* It may return more than its inputs do. */
    bool has_estimate_above; /* The printed rows of an ancestor are made from its own. */
    double seconds;
    double cpu_percent;
    double limit; /* From a stop key's predicate. */
    plangate_text instance;
};

static inline struct oracle_facts *oracle_facts_of(const struct node *node)
{
    return node->facts;
}

enum {
    ORACLE_MAX_COLUMNS = 32
};

struct oracle_reader {
    struct scan scan;
    struct builder *builder;
    plangate_text line; /* The latest token's, after what the scanner has matched. */

    uint32_t column_count;
    const struct oracle_column *columns[ORACLE_MAX_COLUMNS]; /* NULL for one that is not known. */
    double row_unit;                                         /* What K stands for among rows. */

    struct outline outline;
    LIST_OF(struct node *) by_id; /* NULL for an inactive row of an adaptive plan. */
    bool has_predicates;          /* Their section is there. */
    bool has_notes;
    uint32_t degree; /* Of parallelism; 0 if no note gives it. */

    /* The latest entry of a section, to which further lines are joined. */
    struct node *subject;
    plangate_text *entry;
    plangate_text unused_entry;
    uint32_t entry_line;
};

bool oracle_table_run(struct oracle_reader *reader);

/* table.c */
bool oracle_heading(struct oracle_reader *reader);
bool oracle_row(struct oracle_reader *reader, plangate_text id_cell);

/* sections.c: `id` is PLANGATE_NONE where a predicate is of the same operator as the one before. */
bool oracle_predicate(struct oracle_reader *reader, uint32_t id);
bool oracle_remote_sql(struct oracle_reader *reader, uint32_t id);
bool oracle_note(struct oracle_reader *reader);
void oracle_join_line(struct oracle_reader *reader);
bool oracle_end_sections(struct oracle_reader *reader);

/* Whether the latest entry has a bracket or a quote that is still open. */
bool oracle_entry_is_open(const struct oracle_reader *reader);

/* operators.c */
bool oracle_describe(struct builder *builder, struct node *node, plangate_text operation,
                     plangate_text name);
bool oracle_assign_roles(struct oracle_reader *reader);

/* arithmetic.c */
bool oracle_interpret(struct builder *builder);

/* extents.c */
struct plan_start oracle_probe(const plangate_finder *finder, plangate_text line);

#endif
