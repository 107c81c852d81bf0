/* The SET statements of a SQL file that bear on the plans of the statements after them. */
#ifndef CAPTURE_SETTINGS_H
#define CAPTURE_SETTINGS_H

#include "capture/memory.h"

struct setting {
    const char *name; /* "use" for a USE statement. */
    const char *sql;
    bool is_local;
};

/* In the order in which they were made. A change makes a new array, so statements can share one. */
struct settings {
    const struct setting *items;
    uint32_t count;
};

/* Follows a statement that has no plan. Returns whether that is all there is to it: it starts or
 * ends a transaction, or sets or resets one of the `wanted`, which are globs that end with NULL. */
bool settings_follow(struct settings *settings, plangate_text sql, const char *const *wanted,
                     struct arena *arena);

#endif
