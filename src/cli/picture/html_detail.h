/* What the HTML page shows of an item once it is opened. */
#ifndef CLI_PICTURE_HTML_DETAIL_H
#define CLI_PICTURE_HTML_DETAIL_H

#include "cli/report/json_values.h"

/* Takes what has been written in `page->words`. */
json_t *json_words(struct page *page);

json_t *json_plan_detail(struct page *page, const struct entry *entry);
json_t *json_pair_detail(struct page *page, const struct pair *pair);

#endif
