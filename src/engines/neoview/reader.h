/* What the Neoview family's three layouts share. They all render one table with a row for each
 * operator, so each grammar fills in operators through these calls. */
#ifndef ENGINES_NEOVIEW_READER_H
#define ENGINES_NEOVIEW_READER_H

#include "engines/operator_table.h"
#include "plan/syntax.h"

extern const struct engine neoview_engine;
extern const struct client neoview_client;
extern const struct layout neoview_formatted; /* OPTIONS 'f' */
extern const struct layout neoview_listing;   /* OPTIONS 'n', 'e', 'c' and 'p' */
extern const struct layout neoview_function;  /* OPTIONS 'm' and the EXPLAIN function */

extern const struct name_table neoview_operators; /* Of struct operator_row. */
extern const struct name_table neoview_keys;      /* Of struct key_row. */

enum meaning {
    MEANS_NOTHING,
    MEANS_FRAGMENT_ID,
    MEANS_PARENT_FRAGMENT,
    MEANS_FRAGMENT_TYPE,
    MEANS_RECEIVERS,
    MEANS_SENDERS,
    MEANS_UPPER_PARTITIONING,
    MEANS_MERGED_ORDER,
    MEANS_JOIN_TYPE,
    MEANS_PARALLEL_JOIN_TYPE,
    MEANS_JOIN_CONDITION,
    MEANS_FILTER,
    MEANS_SCAN_TYPE,
    MEANS_ROWS_ACCESSED,
    MEANS_MAX_ROWS,
    MEANS_BEGIN_KEY,
    MEANS_END_KEY,
    MEANS_UNIQUE_KEY,
    MEANS_MDAM_DISJUNCT,
    MEANS_KEY_TYPE,
    MEANS_MEMORY_PER_CPU,
    MEANS_MEMORY_PER_NODE,
    MEANS_MEMORY_PER_INSTANCE,
    MEANS_MEMORY_QUOTA,
    MEANS_CPU_SECONDS,
    MEANS_STATEMENT,
    MEANS_MUST_MATCH,
};

struct key_row {
    struct name name;
    plangate_token_type type;
    enum meaning meaning;
};

struct neoview_reader {
    struct scan scan;
    struct builder *builder;

    struct node *node;       /* The operator being read. */
    plangate_text begin_key; /* Its key range; `data` is NULL until the token is seen. */
    plangate_text end_key;
    enum meaning last_meaning; /* Of its latest token. */

    struct node *root;
    double big_operators_kb; /* The root's total for them, less what they print themselves. */
    size_t exponent_digits;  /* In the first row count. */
};

void neoview_start(struct neoview_reader *reader, struct builder *builder);

/* An operator's numbers. A child that it lacks is PLANGATE_NONE. */
struct links {
    uint32_t left;
    uint32_t right;
    uint32_t id;
};

/* `may_be_cut` says that the name fills its column. */
bool neoview_begin_operator(struct neoview_reader *reader, struct links links, plangate_text name,
                            bool may_be_cut);
bool neoview_add_token(struct neoview_reader *reader, plangate_text key, plangate_text value);
void neoview_end_operator(struct neoview_reader *reader);
void neoview_finish(struct neoview_reader *reader);

/* The layouts' common `interpret`. */
bool neoview_interpret(struct builder *builder);

/* Reads a figure, which is NAN where it is masked, NULL or a placeholder. */
bool neoview_figure(struct neoview_reader *reader, plangate_text label, plangate_text value,
                    double *figure);

/* The same for a row count in a table, whose last row may be cut off in the middle of it. */
bool neoview_rows_cell(struct neoview_reader *reader, plangate_text cell);

/* names.c */
void neoview_name_operator(struct builder *builder, struct node *node, plangate_text name,
                           bool may_be_cut);
void neoview_name_stages(plangate_plan *plan);
bool neoview_names_an_operator(plangate_text line);

/* scans.c */
void neoview_set_table(struct node *node, plangate_text table_name);
void neoview_read_scan_type(struct node *node, plangate_text scan_type);
bool neoview_keys_are_open(plangate_text begin_key, plangate_text end_key);

/* predicates.c */
bool neoview_uses_outer_values(const struct node *node);

#endif
