/* An error or a warning as compilers print them. */
#ifndef CLI_REPORT_DIAGNOSTIC_H
#define CLI_REPORT_DIAGNOSTIC_H

#include "cli/report/report.h"

void add_diagnostic(struct page *page, const char *file, const char *severity,
                    const plangate_error *error);

#endif
