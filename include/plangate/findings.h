/* What a reviewer would point out in a plan. Include <plangate.h>. Nothing here allocates. */
#ifndef PLANGATE_FINDINGS_H
#define PLANGATE_FINDINGS_H

#include "plan.h"

typedef enum plangate_severity {
    PLANGATE_NOTE,
    PLANGATE_WARNING,
} plangate_severity;

typedef struct plangate_check {
    const char *id; /* Permanent. */
    plangate_severity severity;
    const char *title;
    const char *advice; /* What to try. */
} plangate_check;

typedef struct plangate_finding {
    const plangate_check *check; /* NULL before the first. */
    uint32_t position;           /* Of its operator; the root stands for the whole plan. */
    char message[200];           /* The evidence, in figures. Holds no text from the plan. */
} plangate_finding;

/* NULL past the last. */
PLANGATE_API const plangate_check *plangate_check_at(size_t position);

/* Moves `finding`, which starts as zeros, on to the plan's next one. They come check by check.
 * Returns false after the last. */
PLANGATE_API bool plangate_plan_next_finding(const plangate_plan *plan, plangate_finding *finding);

PLANGATE_API const char *plangate_severity_name(plangate_severity severity);

#endif
