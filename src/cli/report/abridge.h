/* Shortens SQL for a list, keeping what tells one statement from another. */
#ifndef CLI_REPORT_ABRIDGE_H
#define CLI_REPORT_ABRIDGE_H

#include "base/buffer.h"

/* Cuts the statement that fills `out` from `start` on to about `most` bytes, with "…" for each
 * part left out. It must be on one line, and already masked if it is to be. */
void abridge_sql(struct buffer *out, size_t start, size_t most);

#endif
