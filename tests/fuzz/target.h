/* What every fuzz target defines and uses. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <plangate.h>

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size);

/* Unlike assert, it survives NDEBUG. */
#define REQUIRE(condition) \
    ((condition)           \
         ? (void)0         \
         : ((void)fprintf(stderr, "%s:%d: not %s\n", __FILE__, __LINE__, #condition), abort()))

/* A failure must be the input's fault, and must say what it is. */
void require_explained(plangate_status status, const plangate_error *error);

/* Reads every byte, so that AddressSanitizer sees a slice that is out of bounds. */
void touch(plangate_text text);

/* Checks what plan.h promises of a plan. */
void require_sound(const plangate_plan *plan);

/* Calls `read` for each piece of the text, which must not depend on the size of the reads. */
void for_each_piece(plangate_text text, plangate_quarry quarry,
                    void (*read)(const plangate_piece *piece));

#endif
