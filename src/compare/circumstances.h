/* What two plans' SQL and shapes say about how to read a rise in their figures. */
#ifndef COMPARE_CIRCUMSTANCES_H
#define COMPARE_CIRCUMSTANCES_H

#include <plangate/compare.h>

#include "compare/align.h"

/* What only the two workloads know of a statement. */
struct traffic {
    double usual_growth; /* How many times as often their other statements now run. */
    double loop;         /* The most executions that follow each other closely. */
    double old_loop;
    bool is_counted; /* Only one of a statement's plans answers for its executions. */
};

/* For a plan on its own, which may be NULL. */
struct traffic traffic_of(const plangate_plan *plan);

enum edit {
    EDIT_NONE,
    EDIT_LITERALS,
    EDIT_OTHER,
};

/* It is the same in either direction. */
enum edit edit_between(const plangate_plan *before, const plangate_plan *after);

struct circumstances {
    struct traffic traffic;
    enum edit edit;
    bool has_other_shape;
    bool gained_join; /* In its SQL. */
    bool is_growth;   /* The same plan for the same values, on more data. */
    bool lost_index;  /* A table that was read through an index is now scanned. */
    double gambled;   /* The cost that a row limit hides in scans that were lookups. */
};

/* `in_reverse` takes the new plan for the old one. `tolerance` may be NULL. */
struct circumstances circumstances_of(const struct alignment *alignment, enum edit edit,
                                      bool in_reverse, const plangate_tolerance *tolerance,
                                      struct traffic traffic);

#endif
