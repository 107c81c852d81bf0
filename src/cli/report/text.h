/* The parts of the text format, one for each command. */
#ifndef CLI_REPORT_TEXT_H
#define CLI_REPORT_TEXT_H

#include "cli/report/report.h"

/* A bold line after an empty one. */
void add_title(struct page *page, const char *title);

void text_show(struct page *page, const struct entry *entry);
void text_workload(struct page *page, const struct workload *workload);
void text_query(struct page *page, const struct outcome *outcome);
void text_replay_totals(struct page *page, const struct replay_totals *replayed);
void text_rules(struct page *page, const plangate_rules *rules);

#endif
