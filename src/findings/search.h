/* How a scan finds its rows, and what would find them with less work. */
#ifndef FINDINGS_SEARCH_H
#define FINDINGS_SEARCH_H

#include "findings/check.h"
#include "findings/index_design.h"

#define USE_NOT_EXISTS \
    "write it as NOT EXISTS, which can be an anti join; mind that NULLs then differ"

/* Rows read for each row that is kept. */
#define WASTEFUL 20
#define VERY_WASTEFUL 100

struct search {
    double read;
    double kept;
    bool is_guess;           /* `read` comes from the scan's cost. */
    bool lacks_statistics;   /* The engine has only guessed what is kept, which is taken as 0. */
    const struct node *join; /* It, and not the scan's own filter, discards the rows. */
};

/* Why an index on the plain columns would not serve. */
enum cause {
    CAUSE_NONE,
    CAUSE_WRAPPER,
    CAUSE_WILDCARD,
    CAUSE_DISJUNCTION,
};

#define UNWRAP "compare the bare column, as with a range of values, or index the expression itself"
#define ANCHOR "anchor the pattern at its start, or use a trigram or full-text index"
#define SPLIT "index each of the columns, or write the sides as a UNION"

struct search search_of(const struct target *target);

/* The scan's own, and those of the join that discards its rows. */
void list_search_predicates(struct predicates *predicates, const struct target *target,
                            struct search search);

/* Whether an index is likely to pay. Without figures, only an equality suggests that. */
bool is_selective(struct search search, const struct predicates *predicates);

/* Whether all are understood, and one that is no key has a column. */
bool names_columns(const struct predicates *predicates);

enum cause cause_in(const struct predicate *predicate);

/* NULL if none has this cause. CAUSE_NONE stands for any. */
const struct predicate *find_cause(const struct predicates *predicates, enum cause wanted);

/* If the engine cannot index an expression, this falls back on the plain columns beside it. */
void propose_search_index(const struct target *target, struct predicates *predicates);

/* A test's last step, after CONCLUDE. To a finding on a scan that discards most of what it reads,
 * it adds the columns, the cause and the fix. Passes `result` on. */
plangate_result explain_search(const struct target *target, plangate_result result);

/* Makes an index on the scan's table the finding's fix, if that is wanted and can be had. */
void propose_index(const struct target *target, const plangate_operator *scan,
                   const struct index_design *design);

static inline bool has_indexes(const plangate_plan *plan)
{
    return plan->engine->predicates->write_index;
}

/* Whether the node's filter has a NOT IN over a subplan. If so, sets the column that it tests. */
plangate_result has_not_in(const plangate_plan *plan, const struct node *node,
                           plangate_text *column);

#endif
