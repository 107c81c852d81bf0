/* Puts a sample through all that the library does, and boils the results down to one number. */
#ifndef ROBUSTNESS_WORKLOAD_H
#define ROBUSTNESS_WORKLOAD_H

#include "support.h"

struct sample {
    const char *name; /* Under testdata/. */
    char *text;
};

enum {
    MAX_SAMPLES = 128
};

/* The plans and statistics under testdata/, and the files that describe a site. */
struct inputs {
    struct sample samples[MAX_SAMPLES];
    size_t sample_count;
    char *baseline;
    char *table_sizes;
    char *create_servers;
    char *syscat_servers;
};

void inputs_read(struct inputs *inputs);
void inputs_free(struct inputs *inputs);

/* What a host makes once, and shares among its threads. */
struct site {
    plangate_rules *rules;
    plangate_catalog *catalog;
    plangate_plan *baseline;
};

/* Close it also after a failure. */
plangate_status site_open(struct site *site, const struct inputs *inputs);
void site_close(struct site *site);

/* What is wrong with the text goes into the digest, so this fails only for lack of memory. */
plangate_status digest_text(const struct site *site, const char *text, uint64_t *digest);

/* Of every sample. It asserts nothing, so any thread may call it. 0 stands for a failure. */
uint64_t digest_all(const struct site *site, const struct inputs *inputs);

#endif
