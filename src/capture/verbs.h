/* Which statements have a plan. */
#ifndef CAPTURE_VERBS_H
#define CAPTURE_VERBS_H

#include "sql/tokens.h"

enum verb_kind {
    UNKNOWN_VERB,
    PLANNED_VERB,
    UTILITY_VERB, /* The statement has no plan of its own. */
};

enum verb_kind verb_kind_of(const struct sql_dialect *dialect, plangate_text sql);

/* The query in a DECLARE, PREPARE, EXPLAIN, COPY or CREATE ... AS; otherwise all of `sql`. */
plangate_text query_within(const struct sql_dialect *dialect, plangate_text sql);

#endif
