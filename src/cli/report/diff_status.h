/* What a diff reports. */
#ifndef CLI_REPORT_DIFF_STATUS_H
#define CLI_REPORT_DIFF_STATUS_H

#include "base/arena.h"
#include "base/hash.h"
#include "cli/report/report.h"

/* The plan of a side that is absent is NULL. */
struct pair {
    struct entry before;
    struct entry after;
    uint64_t key;
    uint64_t before_shape;
    uint64_t after_shape;
    const plangate_diff *diff;
    bool fails;
};

struct cause {
    const char *words;
    uint64_t plans;
    uint64_t regressed;
    uint64_t last_seen;
    UT_hash_handle hh;
};

/* Like changes of shape, counted over all pairs. All zeros is an empty tally. */
struct causes {
    struct cause *first; /* The rest follow through `hh.next`. */
    uint64_t pairs;
    struct arena arena;
};

/* Returns false when memory runs out. */
bool causes_count(struct causes *causes, const plangate_diff *diff);

/* Puts first those behind the most regressions. */
void causes_rank(struct causes *causes);
void causes_free(struct causes *causes);

/* The new side, or the old one of a missing plan. */
static inline const struct entry *pair_subject(const struct pair *pair)
{
    return pair->after.plan ? &pair->after : &pair->before;
}

enum side {
    SIDE_OLD,
    SIDE_NEW,
};

static inline const bool *differs_in(const plangate_diff *diff, enum side side)
{
    return side == SIDE_OLD ? diff->differs_before : diff->differs_after;
}

static inline bool is_figure_change(const plangate_change *change)
{
    return change->kind == PLANGATE_CHANGE_WORSE || change->kind == PLANGATE_CHANGE_BETTER;
}

/* The operator of the most telling change in that side's plan, or PLANGATE_NONE. */
uint32_t changed_most(const plangate_diff *diff, const plangate_plan *plan, enum side side);

/* "41 plans lost index OX2 (40 regressed)". */
void add_cause(struct buffer *out, const struct cause *cause);

/* The one line on a regression or a wasteful statement, with its fix if the plan has one. */
void add_failure(struct buffer *out, const struct style *style, const plangate_diff *diff,
                 const plangate_plan *plan);

/* Writes that fix. Returns false if there is none. */
bool find_fix(const struct style *style, const plangate_diff *diff, const plangate_plan *plan,
              char fix[PLANGATE_FIX_SIZE]);

/* A line for each change that the diff's summary does not tell. `plan` is the new one. */
void add_change_list(struct buffer *out, const plangate_diff *diff, const plangate_plan *plan,
                     const char *indent);

/* Adds all that there is to say of a pair to `page->words`, after `indent`. */
void add_changes(struct page *page, const struct pair *pair, const char *indent);

#endif
