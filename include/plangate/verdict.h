/* What compilation rules say of a plan. Include <plangate.h>. Nothing here allocates. */
#ifndef PLANGATE_VERDICT_H
#define PLANGATE_VERDICT_H

#include "compare.h"
#include "rules.h"

/* Who sends the query. Attributes that are NULL match no connection rule. */
typedef struct plangate_client {
    const char *service; /* Names the service outright, so that no connection rule runs. */
    const char *attributes[PLANGATE_MAX_ATTRIBUTES];
    void *user; /* The host's own, which a governor's listing gives back. */
    PLANGATE_RESERVED(4);
} plangate_client;

typedef struct plangate_route {
    const plangate_service *service;
    const plangate_rule *rule; /* The connection rule that matched, or NULL. */
    bool fell_through;         /* There are connection rules, and none matched. */
    plangate_level warning;
    PLANGATE_RESERVED(1);
} plangate_route;

/* Chooses the service whose rules of type `wanted` apply: the client's own choice; else the one
 * that the connection rules choose; else the only one that has such rules. `client` may be NULL.
 * PLANGATE_REFUSED says that the choice is ambiguous or, for compilation rules, that there are
 * none. */
PLANGATE_API plangate_status plangate_rules_route(const plangate_rules *rules,
                                                  const plangate_client *client,
                                                  plangate_rule_type wanted, plangate_route *route,
                                                  plangate_error *error);

typedef enum plangate_outcome {
    PLANGATE_ADMIT,
    PLANGATE_HOLD,
    PLANGATE_REJECT,
    PLANGATE_UNDECIDED,
} plangate_outcome;

typedef enum plangate_result {
    PLANGATE_RESULT_FALSE,
    PLANGATE_RESULT_UNKNOWN,
    PLANGATE_RESULT_TRUE,
    PLANGATE_RESULT_SKIPPED, /* An earlier rule ended the walk. */
    PLANGATE_RESULT_WAIVED,
    PLANGATE_RESULT_BASELINED, /* True, and no worse than in the baseline. */
} plangate_result;

/* The least that fails the gate. Each warning level also fails on hold and reject. */
typedef enum plangate_fail_on {
    PLANGATE_FAIL_ON_HOLD,
    PLANGATE_FAIL_ON_LOW,
    PLANGATE_FAIL_ON_MEDIUM,
    PLANGATE_FAIL_ON_HIGH,
    PLANGATE_FAIL_ON_REJECT,
} plangate_fail_on;

/* What is judged, and how. Zero is the default for every field; set `plan` or `given`. */
typedef struct plangate_case {
    const plangate_plan *plan;
    const plangate_estimates *given; /* A host's own, in place of all the plan's. */
    plangate_fail_on fail_on;
    bool trust_bounds;             /* Compare a lower bound as if it were the value. */
    const char *file;              /* Where the plan came from, for waivers. */
    int64_t now;                   /* In microseconds from 1970. Without it, no waiver holds. */
    const plangate_plan *baseline; /* An accepted plan of the same statement. */
    const plangate_tolerance *tolerance; /* How much worse than that it may be. */
    /* The plan against its baseline or, for a new statement, against none. NEW_STATEMENT and
     * WASTEFUL are false without it, and REGRESSED then sees only the two plans' figures. */
    const plangate_diff *diff;
    const plangate_query_type *type; /* For work classes, where there is no plan to show it. */
    PLANGATE_RESERVED(4);
} plangate_case;

typedef struct plangate_verdict {
    /* What is certain to happen; undecided if that passes the gate and the worst case does not. */
    plangate_outcome outcome;
    plangate_outcome worst; /* If the unknown rules turned out true. */
    plangate_level warning;
    plangate_level worst_warning;
    bool fails;
    /* The service has a CANCEL rule or an EXEC_TIMEOUT, which may not be able to stop this plan. */
    bool may_outlive_cancel;
    const plangate_rule *stopped_by; /* The true rule whose action ended the walk, or NULL. */
    plangate_route route;
    PLANGATE_RESERVED(2);
    /* A plangate_result for each of route.service->compilation. */
    uint8_t results[PLANGATE_MAX_RULES];
} plangate_verdict;

PLANGATE_API void plangate_judge(const plangate_route *route, const plangate_case *subject,
                                 plangate_verdict *verdict);

/* One condition of a compilation rule: false, unknown or true. */
PLANGATE_API plangate_result plangate_condition_test(const plangate_condition *condition,
                                                     const plangate_case *subject);

/* Writes the positions of up to `capacity` operators that are most to blame for a condition being
 * true or unknown, worst first. Returns how many there are in all. */
PLANGATE_API size_t plangate_condition_blame(const plangate_condition *condition,
                                             const plangate_plan *plan, uint32_t *positions,
                                             size_t capacity);

/* The longest-lasting waiver of this rule that covers the plan, be it expired; or NULL. */
PLANGATE_API const plangate_waiver *plangate_rule_waiver(const plangate_rule *rule,
                                                         const plangate_case *subject);
PLANGATE_API bool plangate_waiver_holds(const plangate_waiver *waiver, int64_t now);

/* Whether a certain outcome, with its warning, fails a gate that has this threshold. */
PLANGATE_API bool plangate_fails(plangate_fail_on fail_on, plangate_outcome outcome,
                                 plangate_level warning);

PLANGATE_API const char *plangate_outcome_name(plangate_outcome outcome);
PLANGATE_API const char *plangate_result_name(plangate_result result);

#endif
