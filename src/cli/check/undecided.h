/* Gathers the plans that are undecided for one reason, so that a report gives the remedy once. */
#ifndef CLI_CHECK_UNDECIDED_H
#define CLI_CHECK_UNDECIDED_H

#include "base/arena.h"
#include "cli/report/json_values.h"

/* The undecided plans of one batch. All zeros is an empty list. */
struct undecided_plans {
    LIST_OF(struct undecided_plan) plans;
    struct arena arena;
    struct buffer words;
    bool failed;
};

/* Those of the whole run, by reason. All zeros is an empty set. */
struct undecided_groups {
    struct undecided_group *by_reason;
    struct arena arena;
};

/* On any thread. The plan's notice stands from `start` to `end` in the batch's text. */
void undecided_note(struct undecided_plans *plans, const struct entry *entry, size_t start,
                    size_t end);

/* In input order. Cuts from `text` the notices whose reason an earlier one has given, and empties
 * `plans`. False when memory has run out. */
bool undecided_collect(struct undecided_groups *groups, struct undecided_plans *plans,
                       struct buffer *text);

/* With `follows_notices`, only the plans whose notices were cut, and without the remedy. */
void text_undecided(struct page *page, const struct undecided_groups *groups, bool follows_notices);
json_t *json_undecided(const struct undecided_groups *groups);

void undecided_plans_free(struct undecided_plans *plans);
void undecided_groups_free(struct undecided_groups *groups);

#endif
