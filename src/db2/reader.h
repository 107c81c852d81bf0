/* What db2exfmt and db2expln share. */
#ifndef DB2_READER_H
#define DB2_READER_H

#include "plan/catalogue.h"
#include "plan/syntax.h"

extern const struct dialect db2_dialect;
extern const struct layout db2_exfmt;
extern const struct layout db2_expln;
extern const struct name_table db2_operators; /* Of struct operator_row. */

/* A figure, perhaps with a decimal comma. NAN for anything else. */
double db2_number(plangate_text text);

/* The same, where anything else but "NA" is damage. */
bool db2_figure(struct builder *builder, const struct scan *scan, plangate_text text,
                double *figure);

void db2_name_operator(struct builder *builder, struct node *node, plangate_text name);

/* Makes the operator the top of a remote fragment, and returns what is known of that. */
struct remote *db2_remote(struct builder *builder, struct node *node);

/* The first becomes the operator's table, and each a token. */
bool db2_nickname(struct builder *builder, struct node *node, plangate_text nickname);

/* Counts each FETCH and the index scans below it as one access. */
void db2_join_fetches(plangate_plan *plan);

/* "11.05.8" and "11.5" both give 1105; 0 if it is no release. */
unsigned db2_release(plangate_text text);

/* cancel.c. `statement_type` may be empty; the statement's own first word then stands for it. */
bool db2_judge_cancelling(struct builder *builder, unsigned release, plangate_text statement_type);

#endif
