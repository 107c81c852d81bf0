/* What `top` reports. */
#ifndef CLI_REPORT_WORKLOAD_H
#define CLI_REPORT_WORKLOAD_H

#include "cli/report/report.h"

struct group {
    struct entry worst;
    const plangate_group *figures;
};

struct workload {
    const plangate_census *census;
    size_t limit; /* How many groups and tables to list. */
};

#endif
