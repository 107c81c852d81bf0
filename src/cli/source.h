/* The pieces of one file. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "cli/input.h"
#include "cli/options.h"

/* It must not move while it is open. */
struct source {
    struct input input;
    plangate_finder *finder; /* NULL when it is closed. */
};

bool source_open(struct source *source, const struct options *options, const char *path,
                 plangate_error *error);

/* As plangate_finder_next. Anything but PLANGATE_OK closes the source. */
plangate_status source_next(struct source *source, plangate_piece **piece, plangate_error *error);

void source_close(struct source *source);

#endif
