/* How one figure is spread over a workload, in memory that does not grow with it.
 *
 * Each value is counted at the next round number, which has two significant digits. Thresholds are
 * such numbers too, so the count of values above a threshold is exact. */
#ifndef CLI_TUNE_DISTRIBUTION_H
#define CLI_TUNE_DISTRIBUTION_H

#include <plangate.h>

#include "base/buffer.h"

enum {
    STEPS_A_DECADE = 90,
    FRACTION_DECADES = 7,
    WHOLE_DECADES = 18, /* A rule's number is below 10^19. */
    /* Step 0 is the number 0. */
    STEP_COUNT = 2 + (FRACTION_DECADES + WHOLE_DECADES) * STEPS_A_DECADE,
};

/* All zeros is an empty one. */
struct distribution {
    uint64_t known; /* Lower bounds included. */
    uint64_t bounds;
    uint64_t counts[STEP_COUNT + 1]; /* The last is for what lies above every step. */
};

/* A rule's number, and how many values are above it. */
struct threshold {
    size_t step;
    uint64_t above;
};

void distribution_add(struct distribution *distribution, plangate_estimate estimate);

/* The least round number that `share` of the values, from 0 to 1, do not exceed. */
double distribution_quantile(const struct distribution *distribution, double share);

/* The threshold that comes nearest to having `wanted` values above it. */
struct threshold distribution_cut(const struct distribution *distribution, double wanted,
                                  bool is_whole);

/* For a threshold that no value is above. */
struct threshold threshold_times_ten(struct threshold threshold);

/* As a rule wants it: digits, and a fraction only where there is one. */
void add_threshold(struct buffer *out, struct threshold threshold);

double threshold_value(struct threshold threshold);

#endif
