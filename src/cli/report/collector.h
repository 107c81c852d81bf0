/* For a format whose items depend on those before them. Any thread renders an item, as a line; the
 * collector then gets the lines in input order, and decides what is written. */
#ifndef CLI_REPORT_COLLECTOR_H
#define CLI_REPORT_COLLECTOR_H

#include "base/buffer.h"

/* Both functions report a lack of memory through `out->failed`. */
struct collector {
    size_t state_size; /* The state starts as zeros. */
    void (*take)(void *state, plangate_text line, struct buffer *out);
    /* Writes what it has held back, and frees what the state points to. */
    void (*finish)(void *state, struct buffer *out);
};

#endif
