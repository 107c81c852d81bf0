/* Puts the tables and columns that a finding is about into its message. */
#ifndef FINDINGS_EVIDENCE_H
#define FINDINGS_EVIDENCE_H

#include "findings/check.h"
#include "plan/predicates.h"

static inline plangate_text table_name(const plangate_operator *scan)
{
    return text_bare_name(scan->table.size ? scan->table : scan->alias);
}

/* Why no index on the predicate's plain column would serve. */
void describe_cause(struct phrase *words, const plangate_operator *scan,
                    const struct predicate *predicate);

/* "orders.status" */
void add_column(struct phrase *words, const plangate_operator *scan, plangate_text column);

/* "orders (status, placed)": the table, and each column of the predicates that are no keys. */
void add_searched_columns(struct phrase *words, plangate_text table,
                          const struct predicates *predicates);

/* Adds `opening` to the evidence, and then the columns in a list of expressions, if it has any. */
void name_columns(const struct target *target, const char *opening, plangate_text list);

#endif
