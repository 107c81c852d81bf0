/* This program is short-lived, and the server rolls back when it ends. So where memory runs out, it
 * says so and ends. */
#ifndef CAPTURE_MEMORY_H
#define CAPTURE_MEMORY_H

#include "base/arena.h"
#include "base/buffer.h"

/* Passes on what an allocation returned. */
void *allocated(void *memory) __attribute__((returns_nonnull));

/* Returns unless the status is PLANGATE_NO_MEMORY. */
void check_memory(plangate_status status);

/* A copy with a terminator. */
const char *keep_text(struct arena *arena, plangate_text text);

/* The buffer's text with a terminator, which holds until the buffer changes. */
const char *string_of(struct buffer *buffer);

#endif
