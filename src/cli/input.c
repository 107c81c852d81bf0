#include "cli/input.h"

#include "base/error.h"

#include <errno.h>

enum {
    CHUNK = 32 << 10
};

bool input_open(struct input *input, const char *path, const char *encoding)
{
    input->encoding = NULL;
    input->raw = input->ahead = (struct buffer){0};
    input->lines_converted = input->taken = 0;
    input->failed = false;
    if (!file_open(&input->file, path, &input->error))
        return false;
    if (encoding && (intptr_t)(input->converter = iconv_open("UTF-8", encoding)) == -1) {
        error_set(&input->error, PLANGATE_READ_FAILED, 0, "cannot convert it from %s", encoding);
        file_close(&input->file);
        return false;
    }
    input->encoding = encoding;
    return true;
}

static ptrdiff_t read_bytes(struct input *input, char *buffer, size_t capacity)
{
    return file_read(&input->file, buffer, capacity, &input->error);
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

static ptrdiff_t read_text(struct input *input, char *buffer, size_t capacity)
{
    ptrdiff_t size = input->failed
                         ? -1
                         : (input->encoding ? read_converted : read_bytes)(input, buffer, capacity);
    input->failed = size < 0;
    return size;
}

static plangate_text text_ahead(const struct input *input)
{
    return text_after(buffer_text(&input->ahead), input->taken);
}

static bool read_ahead(struct input *input)
{
    plangate_text left = text_ahead(input);
    if (left.size)
        memmove(input->ahead.data, left.data, left.size);
    input->ahead.size = left.size;
    input->taken = 0;
    char *room = buffer_reserve(&input->ahead, CHUNK);
    if (!room)
        input->failed = error_no_memory(&input->error);
    ptrdiff_t size = read_text(input, room, CHUNK);
    input->ahead.size += size > 0 ? (size_t)size : 0;
    return size > 0;
}

plangate_text input_peek(struct input *input)
{
    read_ahead(input);
    return text_ahead(input);
}

plangate_status input_line(struct input *input, plangate_text *line)
{
    while (!text_has(text_ahead(input), '\n') &&
           text_ahead(input).size <= PLANGATE_MAX_LINE_BYTES && read_ahead(input))
        continue;
    plangate_text left = text_ahead(input);
    *line = text_head(left, text_span(left, '\n'));
    if (line->size > PLANGATE_MAX_LINE_BYTES)
        return error_set(&input->error, PLANGATE_BAD_INPUT, 0,
                         "a line is longer than the limit of %d MiB; the rest was not read",
                         PLANGATE_MAX_LINE_BYTES >> 20);
    if (line->size == left.size && input->failed)
        return PLANGATE_READ_FAILED;
    input->taken += text_head(left, line->size + 1).size;
    return left.size ? PLANGATE_OK : PLANGATE_END;
}

ptrdiff_t input_read(void *source, char *buffer, size_t capacity)
{
    struct input *input = source;
    plangate_text part = text_head(text_ahead(input), capacity);
    if (!part.size)
        return read_text(input, buffer, capacity);
    memcpy(buffer, part.data, part.size);
    input->taken += part.size;
    return (ptrdiff_t)part.size;
}

void input_close(struct input *input)
{
    file_close(&input->file);
    if (input->encoding)
        iconv_close(input->converter);
    buffer_free(&input->raw);
    buffer_free(&input->ahead);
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
