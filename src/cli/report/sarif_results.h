/* The results of a SARIF run: gravest first, each with a fingerprint of its own, and no more than
 * GitHub accepts. */
#ifndef CLI_REPORT_SARIF_RESULTS_H
#define CLI_REPORT_SARIF_RESULTS_H

#include "cli/report/collector.h"
#include "cli/report/json_values.h"
#include "cli/report/notice.h"

/* Writes the line that `sarif_collector` takes. */
void add_sarif_result(struct page *page, enum grade grade, uint64_t fingerprint,
                      const json_t *result);

/* Writes the run's "results" and "invocations". */
extern const struct collector sarif_collector;

#endif
