/* What `top` reports. */
#ifndef CLI_REPORT_WORKLOAD_H
#define CLI_REPORT_WORKLOAD_H

#include "cli/report/report.h"

/* The plans that one statement has in one shape. */
struct group {
    struct entry worst;
    uint64_t key;
    uint64_t shape;
    uint64_t count;
    uint64_t shapes; /* Of its statement, in this layout. Above 1, the statement flips. */
    plangate_estimate totals[PLANGATE_OPERAND_COUNT]; /* The largest, unless it adds up. */
    plangate_estimate largest[PLANGATE_OPERAND_COUNT];
    double actual_ms; /* Over those that ran; NAN if none did. */
};

/* Whether a sum over plans means anything. It does not for a peak, a flag or a count of parts. */
static inline bool adds_up(plangate_operand operand)
{
    switch (operand) {
    case PLANGATE_EST_CARDINALITY:
    case PLANGATE_EST_TOTAL_TIME:
    case PLANGATE_EST_CPU_TIME:
    case PLANGATE_EST_COST:
    case PLANGATE_EST_ACCESSED_ROWS:
    case PLANGATE_EST_USED_ROWS:
    case PLANGATE_EST_SCAN_OUTPUT_ROWS:
    case PLANGATE_EST_EXCHANGED_ROWS:
        return true;
    default:
        return false;
    }
}

struct scanned_table {
    const char *name;
    uint64_t scans;
    uint64_t full_scans;
    plangate_estimate rows;
};

/* Both lists come heaviest first. */
struct workload {
    plangate_operand by;
    size_t limit; /* How many of each to list. */
    size_t statement_count;
    size_t flipping_count; /* Of statements. */
    size_t group_count;
    const struct group *const *groups;
    size_t table_count;
    const struct scanned_table *const *tables;
};

#endif
