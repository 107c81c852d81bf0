/* The parts of the text format, one for each command. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "report/report.h"

void text_show(struct page *page, const struct entry *entry);
void text_query(struct page *page, const struct outcome *outcome);
void text_ledger(struct page *page, const struct ledger *ledger);
void text_rules(struct page *page, const plangate_rules *rules);

#endif
