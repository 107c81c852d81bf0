/* The data of an HTML report: lists of JSON values, in blocks that are compressed unless they are
 * small. page/data.js reads them. */
#ifndef CLI_PICTURE_BLOCKS_H
#define CLI_PICTURE_BLOCKS_H

#include "cli/report/collector.h"
#include "cli/report/json_values.h"

enum page_list {
    PAGE_ROWS,
    PAGE_DETAILS,
    PAGE_FAULTS,
    PAGE_LIST_COUNT,
};

/* Writes the line that `block_collector` takes. */
void add_to_page_list(struct page *page, enum page_list list, const json_t *value);

/* Writes JSON as a block that is not compressed. */
void add_plain_block(struct buffer *out, const char *class, size_t count, plangate_text json);

extern const struct collector block_collector;

#endif
