/* The pieces of one file, with only the richest rendering of each PREPARE. */
#ifndef CLI_PLAN_SOURCE_H
#define CLI_PLAN_SOURCE_H

#include "cli/piece_reader.h"

/* All zeros is a closed one. It must not move while it is open. */
struct plan_source {
    struct piece_reader reader;
    plangate_renderings *renderings; /* NULL for `show`, which prints every rendering. */
    bool is_open;
    plangate_status status; /* Of the reader, whose failure must wait for the pieces before it. */
    plangate_error error;
};

/* These are as those of piece_reader.h. */
bool plan_source_open(struct plan_source *source, const struct options *options, const char *path,
                      plangate_error *error);
plangate_status plan_source_next(struct plan_source *source, plangate_piece **piece,
                                 plangate_error *error);
void plan_source_close(struct plan_source *source);

#endif
