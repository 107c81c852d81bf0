/* The folder of dumps. No file in it is touched that `capture` did not write. */
#ifndef CAPTURE_FOLDER_H
#define CAPTURE_FOLDER_H

#include "capture/statements.h"

/* Makes it if it is missing. These complain of each failure. */
bool folder_prepare(const char *folder);

/* Writes the dump of each statement that has one, and removes those that are out of date. */
bool folder_update(const char *folder, const struct statements *statements, uint64_t *removed);

#endif
