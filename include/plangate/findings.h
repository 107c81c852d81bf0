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
    /* The evidence, on one line. It may name tables, columns and functions, but holds no literal
     * and no control character. */
    char message[200];
    PLANGATE_RESERVED(2);
} plangate_finding;

/* NULL past the last. */
PLANGATE_API const plangate_check *plangate_check_at(size_t position);

/* Moves `finding`, which starts as zeros, on to the plan's next one. They come check by check.
 * Returns false after the last. */
PLANGATE_API bool plangate_plan_next_finding(const plangate_plan *plan, plangate_finding *finding);

/* What to try about a finding of this plan: its check's advice, or some that suits its cause
 * better. The text is constant. */
PLANGATE_API const char *plangate_finding_advice(const plangate_plan *plan,
                                                 const plangate_finding *finding);

#define PLANGATE_FIX_SIZE 1024

/* Writes the one statement that would mend a finding of this plan, in the engine's SQL, on one line
 * and with a terminator. Returns false, and writes "", if there is none. With `mask_literals`, a
 * literal that the statement needs is written as `?`. */
PLANGATE_API bool plangate_finding_fix(const plangate_plan *plan, const plangate_finding *finding,
                                       bool mask_literals, char fix[PLANGATE_FIX_SIZE]);

PLANGATE_API const char *plangate_severity_name(plangate_severity severity);

#endif
