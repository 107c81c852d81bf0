#include "cli/input.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    CHUNK = 32 << 10
};

static bool fail_with_errno(struct input *input)
{
    char reason[128];
    error_set(&input->error, PLANGATE_READ_FAILED, 0, "cannot read it: %s",
              strerror_r(errno, reason, sizeof reason));
    return false;
}

bool input_open(struct input *input, const char *path, const char *encoding)
{
    input->encoding = NULL;
    input->raw = (struct buffer){0};
    input->lines_converted = 0;
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (descriptor < 0)
        return fail_with_errno(input);
    input->file = gzdopen(descriptor, "rb");
    if (input->file &&
        (!encoding || (intptr_t)(input->converter = iconv_open("UTF-8", encoding)) != -1)) {
        input->encoding = encoding;
        return true;
    }
    fail_with_errno(input);
    if (input->file)
        gzclose_r(input->file);
    else
        close(descriptor);
    return false;
}

static ptrdiff_t read_bytes(struct input *input, char *buffer, size_t capacity)
{
    int size = gzread(input->file, buffer, (unsigned)capacity);
    int code = Z_OK;
    if (size <= 0)
        gzerror(input->file, &code);
    if (code == Z_OK)
        return size;
    if (code == Z_ERRNO)
        fail_with_errno(input);
    else
        error_set(&input->error, PLANGATE_READ_FAILED, 0,
                  "the gzip data is %s\ncopy or compress the file again",
                  code == Z_BUF_ERROR ? "cut off" : "damaged");
    return -1;
}

static ptrdiff_t fail_to_decode(struct input *input)
{
    error_set(&input->error, PLANGATE_READ_FAILED, input->lines_converted + 1,
              "this is not %s text\nname the file's true encoding with --encoding",
              input->encoding);
    return -1;
}

static ptrdiff_t read_converted(struct input *input, char *buffer, size_t capacity)
{
    for (struct buffer *raw = &input->raw;;) {
        char *in = raw->data;
        char *out = buffer;
        bool is_invalid = raw->size &&
                          iconv(input->converter, &in, &raw->size, &out, &capacity) == (size_t)-1 &&
                          errno == EILSEQ;
        if (raw->size)
            memmove(raw->data, in, raw->size);
        input->lines_converted += text_count(text_between(buffer, out), '\n');
        if (out > buffer)
            return out - buffer;
        if (is_invalid)
            return fail_to_decode(input);
        char *room = buffer_reserve(raw, CHUNK);
        ptrdiff_t size = room ? read_bytes(input, room, CHUNK) : -1;
        if (!room)
            error_no_memory(&input->error);
        if (size <= 0)
            return size == 0 && raw->size ? fail_to_decode(input) : size;
        raw->size += (size_t)size;
    }
}

ptrdiff_t input_read(void *source, char *buffer, size_t capacity)
{
    struct input *input = source;
    return (input->encoding ? read_converted : read_bytes)(input, buffer, capacity);
}

void input_close(struct input *input)
{
    gzclose_r(input->file);
    if (input->encoding)
        iconv_close(input->converter);
    buffer_free(&input->raw);
}

bool input_read_all(const char *path, const char *encoding, size_t limit, struct buffer *text,
                    plangate_error *error)
{
    struct input input;
    ptrdiff_t size = -1;
    if (input_open(&input, path, encoding)) {
        char *room;
        while (text->size <= limit && (room = buffer_reserve(text, CHUNK)) &&
               (size = input_read(&input, room, CHUNK)) > 0)
            text->size += (size_t)size;
        input_close(&input);
    }
    if (text->failed)
        error_no_memory(error);
    else if (size < 0)
        *error = input.error;
    return size >= 0 && !text->failed;
}
