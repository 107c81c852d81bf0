/* Finds each statement's counterpart in another workload: by name, by SQL, then by likeness. */
#ifndef WORKLOAD_MATCHING_H
#define WORKLOAD_MATCHING_H

#include "workload/workload.h"

struct match {
    const struct statement *partner; /* NULL if it has none. Several may share one. */
    bool has_other_filter;
};

/* By the positions of each workload's statements. */
struct matches {
    struct match *before;
    struct match *after;
};

/* The result lives in `arena`. Returns false when memory runs out. */
bool match_statements(struct matches *matches, const plangate_workload *before,
                      const plangate_workload *after, struct arena *arena);

#endif
