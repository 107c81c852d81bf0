/* The figures of a whole plan that rules can test. Include <plangate.h>. */
#ifndef PLANGATE_ESTIMATES_H
#define PLANGATE_ESTIMATES_H

#include "base.h"

/* From best to worst. */
typedef enum plangate_quality {
    PLANGATE_EXACT,
    PLANGATE_APPROXIMATE,
    PLANGATE_AT_LEAST,
    PLANGATE_UNKNOWN,
} plangate_quality;

typedef struct plangate_estimate {
    double value; /* In the unit that rules use. A flag is 0 or 1. NAN when unknown. */
    plangate_quality quality;
} plangate_estimate;

typedef enum plangate_operand {
    PLANGATE_EST_CARDINALITY,
    PLANGATE_EST_TOTAL_TIME,
    PLANGATE_EST_CPU_TIME,
    PLANGATE_EST_TOTAL_MEMORY,
    PLANGATE_EST_ACCESSED_ROWS,
    PLANGATE_EST_USED_ROWS,
    PLANGATE_NUM_JOINS,
    PLANGATE_SCAN_SIZE,
    PLANGATE_UPDATE_STATS_WARNING,
    PLANGATE_CROSS_PRODUCT,
    PLANGATE_EST_COST,
    PLANGATE_EST_SCAN_OUTPUT_ROWS,
    PLANGATE_EST_PEAK_ROWS,
    PLANGATE_EST_EXCHANGED_ROWS,
    PLANGATE_EST_CROSS_PRODUCT_ROWS,
    PLANGATE_NUM_OPERATORS,
    PLANGATE_NUM_FRAGMENTS,
    PLANGATE_NUM_ESPS,
    PLANGATE_MAX_DOP,
    PLANGATE_EST_RESCANNED_ROWS,
    PLANGATE_ACTUAL_TIME,
    PLANGATE_ACTUAL_ROWS_READ,
    PLANGATE_ACTUAL_PAGES,
    PLANGATE_EXECUTIONS,
    PLANGATE_OPERAND_COUNT,
} plangate_operand;

/* No release will have more, so an array of this size keeps its layout. */
enum {
    PLANGATE_MAX_OPERANDS = 64
};

/* A host's own estimates. One that it has not set is unknown, so start from zeros, and use
 * plangate_estimates_set. */
typedef struct plangate_estimates {
    uint64_t are_set; /* A bit for each operand. */
    plangate_estimate values[PLANGATE_MAX_OPERANDS];
} plangate_estimates;

PLANGATE_API void plangate_estimates_set(plangate_estimates *estimates, plangate_operand operand,
                                         double value, plangate_quality quality);

/* Ends each structure that callers allocate or index. Later releases take new fields from this
 * room, with 0 as their default, so leave it zero. */
#define PLANGATE_RESERVED(words) uint64_t reserved[words]

typedef struct plangate_operand_info {
    const char *name; /* As rules spell it. */
    const char *unit; /* "cost" stands for the plan's `cost_unit`. */
    const char *meaning;
    bool is_flag;
    bool in_wms; /* A real WMS accepts it in a compilation rule. */
} plangate_operand_info;

PLANGATE_API const plangate_operand_info *plangate_operand_describe(plangate_operand operand);

/* The word that reports use. */
PLANGATE_API const char *plangate_quality_name(plangate_quality quality);

#endif
