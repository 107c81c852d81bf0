/* Searches that need no bounds, in text that ends in a newline and has a block of readable bytes
 * after it. Lines and their indentation vary by several chunks, so a block at a time leaves the
 * processor fewer branches to guess. */
#ifndef BASE_PADDED_H
#define BASE_PADDED_H

#include "base/bytes.h"

/* The first byte that is in `set`, a short literal that includes the newline. */
ALWAYS_INLINE const char *padded_find(const char *from, const char *set)
{
    for (;; from += BLOCK_SIZE) {
        uint64_t found = block_find(from, set);
        if (found)
            return from + lowest_bit(found);
    }
}

/* The first byte that is no blank. */
ALWAYS_INLINE const char *padded_skip_blanks(const char *from)
{
    for (;; from += BLOCK_SIZE) {
        uint64_t others = ~block_find(from, " ");
        if (others)
            return from + lowest_bit(others);
    }
}

#endif
