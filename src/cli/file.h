/* The bytes of a file, which may be compressed with gzip. */
#ifndef CLI_FILE_H
#define CLI_FILE_H

#include <plangate/base.h>

#include <zlib.h>

struct file {
    int descriptor;
    unsigned char start[2]; /* What was read to tell whether it is compressed. */
    size_t start_size;
    unsigned char *compressed; /* NULL for a plain file. */
    z_stream stream;
    bool is_between_members;
};

/* "-" is standard input. The file needs closing only if this succeeds. */
bool file_open(struct file *file, const char *path, plangate_error *error);

/* Returns how many bytes it has read, 0 at the end, or -1. */
ptrdiff_t file_read(struct file *file, char *buffer, size_t capacity, plangate_error *error);

void file_close(struct file *file);

#endif
