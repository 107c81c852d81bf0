/* What `top` reports. */
#ifndef CLI_REPORT_WORKLOAD_H
#define CLI_REPORT_WORKLOAD_H

#include "cli/report/report.h"

#include <math.h>

struct group {
    struct entry worst;
    const plangate_group *figures;
};

struct workload {
    const plangate_census *census;
    size_t limit; /* How many groups and tables to list. */
};

/* NAN if no scan is known to be full, and some may be. */
static inline double full_scans_of(const plangate_scanned_table *table)
{
    return table->unknown_scans && !table->full_scans ? NAN : (double)table->full_scans;
}

#endif
