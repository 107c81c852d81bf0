/* What must hold for a rule to be true, in a form that takes one comparison to check. It spares
 * judging and reviewing the full test of nearly every rule, and never decides that one is true. */
#ifndef RULES_BOUNDS_H
#define RULES_BOUNDS_H

#include <plangate/rules.h>

struct trigger {
    /* The rule is false unless this estimate reaches `least`, or its quality leaves that open. */
    size_t operand;
    double least;
    bool is_settled_by[PLANGATE_UNKNOWN + 1]; /* For each quality. */
    bool needs_baseline;
};

struct trigger trigger_of(const plangate_rule *rule);

static inline bool falls_short(const struct trigger *trigger, plangate_estimate estimate)
{
    return !(estimate.value >= trigger->least) && trigger->is_settled_by[estimate.quality];
}

/* Each estimate and each counter has an axis. A condition without a constant is a point, given by
 * its hash, on one of the others. */
enum {
    NAME_AXES = 16,
    AXIS_COUNT = PLANGATE_OPERAND_COUNT + PLANGATE_COUNTER_COUNT + NAME_AXES,
};

/* A condition is false outside it. Both ends are included. */
struct interval {
    unsigned axis;
    double low;
    double high;
};

struct interval interval_of(const plangate_condition *condition);

#endif
