/* What text picks up in a terminal, a mail or an editor, and nobody sees. */
#ifndef BASE_NOISE_H
#define BASE_NOISE_H

#include <stddef.h>

/* Drops byte-order marks and terminal control sequences, and makes no-break spaces plain ones.
 * Lines keep their numbers. Returns the new size. */
size_t noise_remove(char *text, size_t size);

#endif
