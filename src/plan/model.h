/* The plan as the library's stages see it: the public model, and the facts that readers leave for
 * the passes. */
#ifndef PLAN_MODEL_H
#define PLAN_MODEL_H

#include <plangate/plan.h>

#include "base/arena.h"
#include "engines/engine.h"

#include <math.h>

#define UNKNOWN_ESTIMATE ((plangate_estimate){NAN, PLANGATE_UNKNOWN})

/* An estimate of this quality, or an unknown one if the value is missing. */
static inline plangate_estimate estimate_of(double value, plangate_quality quality)
{
    return isnan(value) || quality == PLANGATE_UNKNOWN ? UNKNOWN_ESTIMATE
                                                       : (plangate_estimate){value, quality};
}

static inline plangate_quality worse_quality(plangate_quality a, plangate_quality b)
{
    return a > b ? a : b;
}

struct edge {
    struct edge *next;
    struct node *node; /* The child, once all operators are known. */
    uint32_t child;    /* An id. */
    plangate_role role;
};

/* What an operator's own text says of its fragment. Ids that it lacks are PLANGATE_NONE. */
struct fragment_claim {
    uint32_t id;
    uint32_t parent;
    plangate_fragment_type type;
    bool has_parent; /* `parent` was printed, be it as "none". */
    bool has_type;
};

struct remote {
    plangate_text server;
    plangate_text server_type;
    plangate_text statement;
};

struct node {
    plangate_operator op;

    plangate_fragment_type opens; /* The fragment that it is the top of; MASTER for none. */
    struct fragment_claim claim;
    plangate_estimate reads; /* Rows read by each request, where no total is printed. */
    double share;            /* How much of its output a row limit above lets it produce. */
    bool described;          /* All its predicates are printed, so a missing one does not exist. */
    plangate_quality request_quality;
    double runs_per_request; /* Of its parent's. The inner side of a nested join needs none. */
    double share_read;       /* Of its rows, by a parent that stops at the one that decides. */
    bool is_kept;            /* Its rows are kept for its parent's later requests. */
    bool feeds_remote;       /* It runs here, although its parent is a remote write. */
    /* An ancestor with whose every request kept rows go stale. Where it is NULL, they go stale with
     * each of the parent's requests if the node is correlated, and else never. */
    const struct node *reruns_with;
    double copies;      /* How many processes each return `rows`; 1 where that is their sum. */
    double dumped_rows; /* The size that its dump gives its table; 0 if it gives none. */
    double shared_by;   /* How many processes share the reading of its table. */
    /* A scan's parent, where that is an operator of its own for the scan's filter; else NULL. */
    const struct node *filter;
    bool has_guessed_filter; /* No statistics tell the engine how many rows that keeps. */
    bool sends_nothing;      /* It is the top of a fragment, but its rows stay in their process. */
    bool name_is_cut;
    bool may_be_alias;     /* What stands as its table. */
    bool derives_own_cost; /* It is not printed, and is what the children leave of the total. */
    bool needs_memory; /* So a plan's memory is only a lower bound if this one's is not printed. */
    double actual_rows_each; /* Per request, where no total is printed. */
    bool has_actual_reads;
    double actual_reads;     /* Rows that a scan read in all. */
    double actual_copies;    /* How many processes really ran it side by side; 0 if unknown. */
    double likely_reads;     /* Per request, as its cost suggests. */
    double min_share;        /* Of its input that a row limit reads, with the rows that it skips. */
    uint32_t slice;          /* The engine's own id for the fragment that it opens, or 0. */
    plangate_text base_name; /* Without words such as "parallel", where the engine adds them. */
    struct remote *remote;
    void *facts; /* The reader's own. */

    /* For building the tree. */
    uint32_t token_capacity;
    uint32_t ref_capacity;
    uint32_t position;
    uint32_t text_line; /* In the piece, from 0. */
    bool has_parent;
    struct edge *first_edge;
    struct edge *last_edge;
};

struct plangate_plan {
    plangate_summary summary;
    const struct engine *engine;
    struct node **nodes; /* In preorder. */
    plangate_fragment *fragments;
    plangate_estimate estimates[PLANGATE_OPERAND_COUNT];

    /* What the text says of the plan as a whole. */
    plangate_quality row_quality; /* Of every printed row count; unknown where they are fake. */
    plangate_quality cost_quality;
    uint32_t max_instances; /* The processes that all fragments share; 0 if each has its own. */
    plangate_estimate seconds;
    plangate_estimate cpu_seconds;
    plangate_estimate memory_kb; /* Where it is unknown, the operators' own figures are added up. */
    plangate_estimate missing_statistics;
    double elapsed_ms;  /* If it ran. */
    bool is_incomplete; /* Operators are missing from it, or are not understood. */
    const char *remedy; /* What to do about that. */
    bool is_dump;
    bool lacks_root;
    bool hides_broadcasts;
    bool adds_up_memory;
    bool has_partial_actuals; /* They are those of one process among several. */

    struct snapshot *snapshot;
    struct arena arena;
};

/* Visits the position of each child of the operator at `parent`. */
#define FOR_EACH_CHILD(child, plan, parent)                                      \
    for (uint32_t child = (parent) + 1; (child) < (plan)->nodes[parent]->op.end; \
         (child) = (plan)->nodes[child]->op.end)

/* The child that is `role` to the operator at `parent`, or NULL. */
static inline struct node *plan_child(const plangate_plan *plan, uint32_t parent,
                                      plangate_role role)
{
    FOR_EACH_CHILD (child, plan, parent)
        if (plan->nodes[child]->op.role == role)
            return plan->nodes[child];
    return NULL;
}

/* A SubPlan, an InitPlan or a CTE, as opposed to an input. */
static inline bool is_subplan(const struct node *node)
{
    return node->op.role >= PLANGATE_ROLE_SUBPLAN;
}

/* The operator whose rows are those that pass the node's filter. */
static inline const struct node *after_filter(const struct node *node)
{
    return node->filter ? node->filter : node;
}

/* Whether it is of an unknown type, and has two inputs or more. */
static inline bool may_be_join(const plangate_plan *plan, const struct node *node)
{
    if (node->op.kind != PLANGATE_KIND_UNKNOWN || node->op.end == node->position + 1)
        return false;
    uint32_t second = plan->nodes[node->position + 1]->op.end;
    return second < node->op.end && !is_subplan(plan->nodes[second]);
}

static inline bool is_write(plangate_kind kind)
{
    return kind == PLANGATE_KIND_INSERT || kind == PLANGATE_KIND_UPDATE ||
           kind == PLANGATE_KIND_DELETE;
}

/* The remark says why the estimates are lower bounds, and the remedy what to do about it. */
static inline void plan_mark_incomplete(plangate_plan *plan, const char *remark, const char *remedy)
{
    plan->is_incomplete = true;
    plan->summary.remark = remark;
    plan->remedy = remedy;
}

#endif
