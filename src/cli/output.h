/* A place that a report goes to. A file appears under its name only once it is complete. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/text.h"

#include <stdio.h>

struct output {
    const char *name; /* For messages. */
    FILE *stream;
    char *target; /* What the temporary file will replace; NULL when writing in place. */
    char *temporary;
    bool failed;
};

/* A NULL path is standard output. Each of these complains of its own first failure. */
bool output_open(struct output *output, const char *path);
bool output_write(struct output *output, plangate_text text);

/* Puts the file in place if `keep` and all went well; otherwise removes it. */
bool output_close(struct output *output, bool keep);

/* A file without a name, in TMPDIR or /tmp, that is open for writing and reading; or NULL. */
FILE *open_unnamed_file(void);

/* Whether both paths lead to one regular file. */
bool is_same_file(const char *a, const char *b);

#endif
