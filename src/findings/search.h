/* How a scan finds its rows, and what would find them with less work. */
#ifndef FINDINGS_SEARCH_H
#define FINDINGS_SEARCH_H

#include "findings/check.h"
#include "findings/index_design.h"

#define USE_NOT_EXISTS \
    "write it as NOT EXISTS, which can be an anti join; mind that NULLs then differ"

/* A test's last step, after CONCLUDE. To a finding on a scan that discards most of what it reads,
 * it adds the columns, the cause and the fix. Passes `result` on. */
plangate_result explain_search(const struct probe *probe, plangate_result result);

/* Makes an index on the scan's table the finding's fix, if that is wanted and can be had. */
void propose_index(const struct probe *probe, const plangate_operator *scan,
                   const struct index_design *design);

/* "orders (status, placed)": the table, and each column of the predicates that are no keys. */
void add_searched_columns(struct phrase *words, plangate_text table,
                          const struct predicates *predicates);

/* Adds `opening` to the evidence, and then the columns in a list of expressions, if it has any. */
void name_columns(const struct probe *probe, const char *opening, plangate_text list);

static inline plangate_text table_name(const plangate_operator *scan)
{
    return text_bare_name(scan->table.size ? scan->table : scan->alias);
}

/* Whether the node's filter has a NOT IN over a subplan. If so, sets the column that it tests. */
bool has_not_in(const plangate_plan *plan, const struct node *node, plangate_text *column);

#endif
