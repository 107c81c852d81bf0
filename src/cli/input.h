/* One input file as UTF-8 text, whether or not it is compressed. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <plangate/read.h>

#include "base/buffer.h"
#include "cli/file.h"

#include <iconv.h>

struct input {
    struct file file;
    const char *encoding; /* NULL for UTF-8. */
    iconv_t converter;
    struct buffer raw; /* Read, and not yet converted. */
    uint64_t lines_converted;
    struct buffer ahead; /* Text that has been looked at, and not yet taken. */
    size_t taken;
    bool failed;
    plangate_error error; /* Why the latest call failed. */
};

/* "-" is standard input. The input needs closing only if this succeeds. */
bool input_open(struct input *input, const char *path, const char *encoding);

/* A plangate_read_fn. */
ptrdiff_t input_read(void *source, char *buffer, size_t capacity);

/* The start of the text, which stays to be read. */
plangate_text input_peek(struct input *input);

/* The next line, without its end. It holds until the next call. */
plangate_status input_line(struct input *input, plangate_text *line);

void input_close(struct input *input);

/* Reads a whole file, or stops just past `limit` bytes. */
bool input_read_all(const char *path, const char *encoding, size_t limit, struct buffer *text,
                    plangate_error *error);

#endif
