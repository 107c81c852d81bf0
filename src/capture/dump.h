/* The text of one statement's dump. */
#ifndef CAPTURE_DUMP_H
#define CAPTURE_DUMP_H

#include "capture/driver.h"
#include "capture/statements.h"

/* Returns false, with a message and a hint in `error`, if the plan cannot be read or is for a table
 * that lacks its size. */
bool dump_write(struct buffer *out, const struct driver *driver, struct tables *tables,
                const struct statement *statement, plangate_text plan, bool masks,
                plangate_error *error);

#endif
