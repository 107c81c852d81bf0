/* Turns tabs into blanks, with a stop every eight columns. */
#ifndef BASE_TABS_H
#define BASE_TABS_H

#include "base/text.h"

/* Returns the expanded size. With a NULL `out` it only measures. */
size_t expand_tabs(plangate_text text, char *out);

#endif
