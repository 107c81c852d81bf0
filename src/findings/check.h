/* A check is a row: what it is called, which operators it looks at, and a test. Tests are
 * three-valued, so that a rule never takes a figure that the text lacks for a clean result. */
#ifndef FINDINGS_CHECK_H
#define FINDINGS_CHECK_H

#include <plangate/findings.h>

#include "base/number.h"
#include "findings/figures.h"
#include "findings/phrase.h"
#include "plan/truth.h"

/* The sizes, in rows, below which checks keep quiet. */
#define SOME_ROWS 1e4
#define MANY_ROWS 1e5
#define LARGE_ROWS 1e6
#define HUGE_ROWS 1e7

#define KIND_BIT(kind) (1U << PLANGATE_KIND_##kind)
#define ANY_KIND (~0U)
#define WHOLE_PLAN 0U

enum {
    MAX_WRAPPERS = 4 /* Between a join and a scan: exchanges, a cache, a partition access. */
};

/* What to do about one finding. Both start out empty. */
struct remedy {
    const char *advice; /* Where the cause calls for other advice than the check's own. */
    char fix[PLANGATE_FIX_SIZE];
};

struct target {
    const plangate_plan *plan;
    const struct node *node;
    const plangate_operator *op;
    plangate_finding *finding; /* NULL if nobody wants the evidence. */
    struct remedy *remedy;     /* Likewise. */
};

struct check {
    plangate_check view; /* First, so that a pointer to it is a pointer to this. */
    unsigned kinds;
    plangate_result (*test)(const struct target *target);
};

/* Each ends in a row without an id. */
extern const struct check plan_checks[];
extern const struct check scan_checks[];
extern const struct check condition_checks[];
extern const struct check limit_checks[];
extern const struct check join_checks[];
extern const struct check flow_checks[];
extern const struct check run_checks[];

plangate_result check_at(const plangate_check *check, const plangate_plan *plan, uint32_t position,
                         plangate_finding *finding);

bool write_evidence(plangate_finding *finding, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A test's last step. The figures are formatted only for a finding that is wanted. */
#define CONCLUDE(target, result, ...)                         \
    ((result) == PLANGATE_RESULT_TRUE && (target)->finding && \
             write_evidence((target)->finding, __VA_ARGS__)   \
         ? PLANGATE_RESULT_TRUE                               \
         : (result))

/* To add words and names to the evidence. */
static inline struct phrase evidence_of(const struct target *target)
{
    return phrase_in(target->finding->message, sizeof target->finding->message);
}

#define FIGURE(value) number_format(value).text

/* "1 row", "1,500 rows". */
struct row_count {
    char text[sizeof(struct figure) + sizeof " rows"];
};
struct row_count row_count_of(double rows);
#define ROWS(rows) row_count_of(rows).text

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

static inline bool reads_all_rows(const plangate_operator *op)
{
    return op->access == PLANGATE_ACCESS_FULL || op->access == PLANGATE_ACCESS_FULL_INDEX;
}

/* Whether it only moves, orders, holds or reshapes the rows that it gets. */
static inline bool passes_rows_on(const struct node *node)
{
    plangate_kind kind = node->op.kind;
    return !(node->op.traits & (PLANGATE_FILTERED | PLANGATE_WINDOW)) &&
           (kind == PLANGATE_KIND_OTHER || kind == PLANGATE_KIND_EXCHANGE ||
            kind == PLANGATE_KIND_SORT || kind == PLANGATE_KIND_UNION ||
            kind == PLANGATE_KIND_MATERIALIZE);
}

/* What the operator gives to an estimate; an exact 0 if it has no part in it. */
static inline plangate_estimate part_in(const struct target *target, plangate_operand operand,
                                        uint32_t position)
{
    plangate_estimate part;
    return plangate_plan_source(target->plan, operand, position, &part)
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

/* The scan that feeds it without a join in between, or NULL. */
static inline const struct node *scan_under(const plangate_plan *plan, const struct node *node)
{
    for (int i = 0; node && node->op.kind != PLANGATE_KIND_JOIN && i <= MAX_WRAPPERS; i++) {
        if (node->op.kind == PLANGATE_KIND_SCAN)
            return node;
        node = first_input(plan, node);
    }
    return NULL;
}

#endif
