/* A line on a terminal that shows a long run to be alive. One thread at a time may call these. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdint.h>

/* Draws the line, once a second has passed since the first call, and then ten times a second. */
void progress_show(uint64_t count, const char *noun);

/* Removes it, so that other text can be written. */
void progress_clear(void);

#endif
