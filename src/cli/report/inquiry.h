/* One rule, and the services that use it. */
#ifndef CLI_REPORT_INQUIRY_H
#define CLI_REPORT_INQUIRY_H

#include "cli/report/json_values.h"

void text_inquiry(struct page *page, const plangate_inquiry *inquiry);
json_t *json_inquiry(const plangate_inquiry *inquiry);

#endif
