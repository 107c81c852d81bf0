/* A check is a row: what it is called, which operators it looks at, and a test. Tests are
 * three-valued, so that a rule never takes a figure that the text lacks for a clean result. */
#ifndef FINDINGS_CHECK_H
#define FINDINGS_CHECK_H

#include <plangate/findings.h>

#include "base/number.h"
#include "plan/model.h"
#include "plan/truth.h"

/* The sizes, in rows, below which checks keep quiet. */
#define SOME_ROWS 1e4
#define MANY_ROWS 1e5
#define LARGE_ROWS 1e6
#define HUGE_ROWS 1e7

#define KIND_BIT(kind) (1U << PLANGATE_KIND_##kind)
#define ANY_KIND (~0U)
#define WHOLE_PLAN 0U

struct probe {
    const plangate_plan *plan;
    const struct node *node;
    const plangate_operator *op;
    plangate_finding *finding; /* NULL if nobody wants the evidence. */
    char *fix;                 /* PLANGATE_FIX_SIZE bytes; NULL if nobody wants it. */
};

struct check {
    plangate_check view; /* First, so that a pointer to it is a pointer to this. */
    unsigned kinds;
    plangate_result (*test)(const struct probe *probe);
};

/* Each ends in a row without an id. */
extern const struct check plan_checks[];
extern const struct check scan_checks[];
extern const struct check join_checks[];
extern const struct check flow_checks[];
extern const struct check run_checks[];

plangate_result check_at(const plangate_check *check, const plangate_plan *plan, uint32_t position,
                         plangate_finding *finding);

bool write_evidence(plangate_finding *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A test's last step. The figures are formatted only for a finding that is wanted. */
#define CONCLUDE(probe, result, ...)                         \
    ((result) == PLANGATE_RESULT_TRUE && (probe)->finding && \
             write_evidence((probe)->finding, __VA_ARGS__)   \
         ? PLANGATE_RESULT_TRUE                              \
         : (result))

#define FIGURE(value) number_format(value).text

static inline plangate_result reaches(plangate_estimate estimate, double threshold)
{
    if (estimate.value >= threshold)
        return PLANGATE_RESULT_TRUE;
    return estimate.quality >= PLANGATE_AT_LEAST || isnan(threshold) ? PLANGATE_RESULT_UNKNOWN
                                                                     : PLANGATE_RESULT_FALSE;
}

static inline plangate_result figure_reaches(double figure, double threshold)
{
    return reaches(estimate_of(figure, PLANGATE_EXACT), threshold);
}

/* For a scan. */
static inline plangate_result reads_in_full(const plangate_operator *op)
{
    return op->access == PLANGATE_ACCESS_UNKNOWN ? PLANGATE_RESULT_UNKNOWN
                                                 : result_of(op->access == PLANGATE_ACCESS_FULL);
}

/* What the operator gives to an estimate; an exact 0 if it has no part in it. */
static inline plangate_estimate part_in(const struct probe *probe, plangate_operand operand,
                                        uint32_t position)
{
    plangate_estimate part;
    return plangate_plan_source(probe->plan, operand, position, &part)
               ? part
               : estimate_of(0, PLANGATE_EXACT);
}

static inline const struct node *parent_of(const plangate_plan *plan, const struct node *node)
{
    return node->position ? plan->nodes[node->op.parent] : NULL;
}

/* NULL for a leaf. */
static inline const struct node *first_input(const plangate_plan *plan, const struct node *node)
{
    return node->op.end > node->position + 1 ? plan->nodes[node->position + 1] : NULL;
}

#endif
