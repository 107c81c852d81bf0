/* The table that the suites of the readers share: a text, and what the library must make of it. */
#ifndef TESTS_READINGS_H
#define TESTS_READINGS_H

#include "support.h"

/* What is NULL is not tested. */
struct reading {
    const char *name;
    const char *text;
    const char *file;    /* Under testdata/, in place of `text`. */
    const char *edit[2]; /* The first of the one is replaced by the other. */
    const char *cut_at;  /* The text ends where this starts. */

    /* In preorder, as in "hash join 50 (scan A 7, scan B 9 x7)": each operator's name, table and
     * rows, and its requests unless they are 1. */
    const char *tree;
    const char *estimates; /* "NUM_JOINS=1 SCAN_SIZE=>=7", with values as for assert_estimate. */
    const char *fragments; /* "master x1, parallel x8" */
    const char *error;     /* A part of the message. */
};

/* For RUN_TABLE. */
void check_reading(void **state);

#endif
