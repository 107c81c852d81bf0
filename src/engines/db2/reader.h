/* What db2exfmt and db2expln share. */
#ifndef ENGINES_DB2_READER_H
#define ENGINES_DB2_READER_H

#include "engines/operator_table.h"
#include "plan/names.h"
#include "plan/predicates.h"
#include "plan/syntax.h"

extern const struct engine db2_engine;
extern const struct client db2_client;
extern const struct engine_predicates db2_predicates;
extern const struct layout db2_exfmt;
extern const struct layout db2_expln;
extern const struct name_table db2_operators; /* Of struct operator_row. */

/* A figure, perhaps with a decimal comma. NAN for anything else. */
double db2_number(plangate_text text);

/* The same, where anything else but "NA" is damage. */
bool db2_figure(struct builder *builder, const struct scan *scan, plangate_text text,
                double *figure);

/* An operator with what its name implies, on the line of the latest token. */
struct node *db2_new_operator(struct builder *builder, const struct scan *scan, uint32_t id,
                              plangate_text name);

/* From words such as "LEFT (ANTI)" or "Left Outer Hash Join". */
void db2_read_join_type(plangate_operator *op, plangate_text words);

/* The role of the operator's next input. */
plangate_role db2_next_role(const struct node *node);

/* False for a join with fewer than two, and for a RETURN with none. */
bool db2_has_inputs(const struct node *node);

/* Makes the operator the top of a remote fragment, and returns what is known of that. */
struct remote *db2_remote(struct builder *builder, struct node *node);

/* The first becomes the operator's table, and each a token. */
bool db2_nickname(struct builder *builder, struct node *node, plangate_text nickname);

/* Counts each FETCH and the index scans below it as one access. */
void db2_join_fetches(plangate_plan *plan);

/* "11.05.8" and "11.5" both give 1105; 0 if it is no release. */
unsigned db2_release(plangate_text text);

/* client.c: from the heading of the piece's report. 0 and NAN where that does not say. */
unsigned db2_report_release(const plangate_piece *piece);
double db2_report_sort_heap_kb(const plangate_piece *piece);

/* extents.c */
struct plan_start db2_probe(const plangate_finder *finder, plangate_text line);

/* cancel.c. `statement_type` may be empty; the statement's own first word then stands for it. */
bool db2_judge_cancelling(struct builder *builder, unsigned release, plangate_text statement_type);

#endif
