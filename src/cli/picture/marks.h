/* What a picture points out on each operator. */
#ifndef CLI_PICTURE_MARKS_H
#define CLI_PICTURE_MARKS_H

#include "cli/report/report.h"

struct mark {
    double heat; /* Its share of the whole, from 0 to 1. */
    unsigned findings;
    bool breaks_rule;
};

struct marks {
    struct mark *items;  /* For each position. The caller frees it. */
    const char *measure; /* What the heat is a share of; NULL if the plan has no figures. */
    uint32_t worst;      /* PLANGATE_NONE then. */
    uint32_t cause;      /* Most to blame for the gravest true rule, or PLANGATE_NONE. */
};

enum {
    HEAT_STEPS = 4,
    FRAGMENT_HUES = 7,
};

/* Both return false when memory runs out. The first sets only `breaks_rule` and `cause`. */
bool mark_blamed(struct marks *marks, const struct entry *entry);
bool mark_operators(struct marks *marks, const struct entry *entry);

/* From 0, for an operator that is not worth a look. */
unsigned heat_step(const struct marks *marks, uint32_t position);

/* 0 for the master. No fragment has its parent's. */
unsigned fragment_hue(const plangate_plan *plan, uint32_t position);

/* Three digits and a prefix: "8.04M". */
void add_short_figure(struct buffer *out, double value);

/* The actual rows if it ran, else the estimate. */
double rows_drawn(const plangate_operator *op);

/* From 1 for a single row to 11 for ten billion. */
double edge_width(const plangate_operator *op);

#endif
