/* The pieces of one file. */
#ifndef CLI_PIECE_READER_H
#define CLI_PIECE_READER_H

#include "cli/input.h"
#include "cli/options.h"

/* It must not move while it is open. */
struct piece_reader {
    struct input input;
    plangate_finder *finder; /* NULL when it is closed. */
};

bool piece_reader_open(struct piece_reader *reader, const struct options *options, const char *path,
                       plangate_error *error);

/* As plangate_finder_next. Anything but PLANGATE_OK closes the reader. */
plangate_status piece_reader_next(struct piece_reader *reader, plangate_piece **piece,
                                  plangate_error *error);

void piece_reader_close(struct piece_reader *reader);

#endif
