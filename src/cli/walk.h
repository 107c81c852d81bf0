/* Turns the paths on the command line into files, in order. */
#ifndef CLI_WALK_H
#define CLI_WALK_H

#include "cli/options.h"

#include <fts.h>

/* Set the first three fields, and leave the rest zero. */
struct walk {
    const struct options *options;
    char *const *paths;
    size_t path_count;

    FTS *folder;
    const char *root;
    bool found_any;
};

/* Its strings hold until the next call. */
struct walked {
    const char *path;
    const char *relative; /* Below the folder that was named; empty for a file named outright. */
    bool is_small;        /* Not worth splitting among threads. */
    const char *problem;  /* If not NULL, a message and a hint on why the path cannot be read. */
};

bool walk_next(struct walk *walk, struct walked *walked);
void walk_end(struct walk *walk);

#endif
