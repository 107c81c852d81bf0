/* Says what changed, in a DBA's words. */
#ifndef COMPARE_CHANGES_H
#define COMPARE_CHANGES_H

#include <plangate/compare.h>

#include "base/buffer.h"
#include "compare/align.h"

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

/* A change is worded in `words`: first its cause, then, after this call, any details. */
struct buffer *change_details(struct diff *diff);
void change_add(struct diff *diff, plangate_change change);

/* For plans whose shapes differ. */
void list_shape_changes(struct diff *diff);

#endif
