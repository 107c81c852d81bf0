/* Says what changed, in a DBA's words. */
#ifndef COMPARE_CHANGES_H
#define COMPARE_CHANGES_H

#include <plangate/compare.h>

#include "base/buffer.h"
#include "compare/align.h"
#include "compare/weighing.h"

struct diff {
    plangate_diff view; /* First, so that a pointer to it is a pointer to this. */
    LIST_OF(plangate_change) changes;
    struct arena arena;

    /* While it is being made. */
    struct alignment alignment;
    struct buffer words;
    size_t cause_size;
    bool failed; /* Memory ran out. */
};

static inline plangate_change change_of(plangate_change_kind kind, uint32_t before, uint32_t after)
{
    return (plangate_change){
        .kind = kind, .before = before, .after = after, .operand = PLANGATE_OPERAND_COUNT};
}

/* A change is worded in `words`: first its cause, then, after this call, any details. */
struct buffer *change_details(struct diff *diff);

/* Returns its message, or NULL when memory runs out. */
const char *change_add(struct diff *diff, plangate_change change);

/* Takes `words` for good. */
const char *keep_words(struct diff *diff);

/* partitions.c: for any two plans, as the choice of partitions is no part of a shape. */
void list_partition_changes(struct diff *diff);

/* figures.c */
void list_process_changes(struct diff *diff);

/* Lists each figure that `weighing` found worse, or better if it took the plans in reverse.
 * `before` is NULL for a new statement. Returns the message of the one that decided. */
const char *list_figures(struct diff *diff, const plangate_plan *before, const plangate_plan *after,
                         const struct weighing *weighing, plangate_change_kind kind);

/* edit.c: sets `sql_change`, once the changes of shape are listed. */
void describe_edit(struct diff *diff, const plangate_plan *before, const plangate_plan *after);

/* For any two plans. Type 1 joins matching partitions, and Type 2 replicates one side. */
void list_parallel_join_changes(struct diff *diff);

/* For plans whose shapes differ. */
void list_shape_changes(struct diff *diff);

#endif
