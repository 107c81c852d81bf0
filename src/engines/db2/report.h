/* Where the statements of Db2's reports start and end. */
#ifndef ENGINES_DB2_REPORT_H
#define ENGINES_DB2_REPORT_H

#include <plangate/read.h>

/* What the latest heading says of the statements below it. */
struct db2_report {
    unsigned release;
    double sort_heap_kb;
    uint64_t heading_line; /* 0 once a statement has followed it. */
};

bool db2_look(plangate_finder *finder);
void db2_finish(plangate_finder *finder);

#endif
