/* What `top` reports. */
#ifndef REPORT_WORKLOAD_H
#define REPORT_WORKLOAD_H

#include "report/report.h"

/* The plans that one statement has in one shape. */
struct group {
    struct entry worst;
    uint64_t key;
    uint64_t shape;
    uint64_t count;
    uint64_t shapes; /* Of its statement, in this layout. Above 1, the statement flips. */
    plangate_estimate totals[PLANGATE_OPERAND_COUNT];
    plangate_estimate largest[PLANGATE_OPERAND_COUNT];
    double actual_ms; /* Over those that ran; NAN if none did. */
};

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
