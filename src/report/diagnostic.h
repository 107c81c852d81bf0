/* An error or a warning as compilers print them. */
#ifndef REPORT_DIAGNOSTIC_H
#define REPORT_DIAGNOSTIC_H

#include "report/report.h"

void add_diagnostic(struct page *page, const char *file, const char *severity,
                    const plangate_error *error);

#endif
