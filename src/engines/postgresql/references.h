/* What an expression takes from elsewhere in its plan. This needs no tree, so no expression is too
 * large for it. */
#ifndef ENGINES_POSTGRESQL_REFERENCES_H
#define ENGINES_POSTGRESQL_REFERENCES_H

#include "base/text.h"

/* With what each has as its `name`. */
enum reference_kind {
    NO_REFERENCE,
    TO_COLUMN,    /* The alias that qualifies it, without quotes. */
    TO_PARAMETER, /* "$2" */
    TO_INITPLAN,  /* "InitPlan 2", which version 17 prints in place of a parameter. */
    TO_SUBPLAN,   /* "SubPlan 2" */
};

struct reference {
    enum reference_kind kind;
    plangate_text name;
};

/* Returns the next one, and drops the text up to its end. */
struct reference take_reference(plangate_text *text);

#endif
