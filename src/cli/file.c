/* zlib's gzread would do all this, but it drops whatever follows the last member without a word. */
#include "cli/file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define GZIP_MAGIC "\x1F\x8B"
#define COPY_AGAIN "\ncopy or compress the file again"

enum {
    COMPRESSED_BYTES = 32 << 10,
    GZIP_ONLY = MAX_WBITS + 16,
};

static ptrdiff_t fail_with_errno(plangate_error *error)
{
    char reason[128];
    error_set(error, PLANGATE_READ_FAILED, 0, "cannot read it: %s",
              strerror_r(errno, reason, sizeof reason));
    return -1;
}

static ptrdiff_t read_some(const struct file *file, void *buffer, size_t capacity,
                           plangate_error *error)
{
    ptrdiff_t size = TEMP_FAILURE_RETRY(read(file->descriptor, buffer, capacity));
    return size < 0 ? fail_with_errno(error) : size;
}

static bool read_start(struct file *file, plangate_error *error)
{
    for (ptrdiff_t size = 1; size && file->start_size < sizeof file->start;
         file->start_size += (size_t)size)
        if ((size = read_some(file, file->start + file->start_size,
                              sizeof file->start - file->start_size, error)) < 0)
            return false;
    if (memcmp(file->start, GZIP_MAGIC, sizeof file->start) != 0)
        return true;
    file->compressed = malloc(COMPRESSED_BYTES);
    if (!file->compressed || inflateInit2(&file->stream, GZIP_ONLY) != Z_OK)
        return !error_no_memory(error);
    file->stream.next_in = memcpy(file->compressed, file->start, sizeof file->start);
    file->stream.avail_in = sizeof file->start;
    return true;
}

bool file_open(struct file *file, const char *path, plangate_error *error)
{
    *file = (struct file){.descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC)
                                                          : dup(STDIN_FILENO)};
    if (file->descriptor < 0)
        return !fail_with_errno(error);
    if (read_start(file, error))
        return true;
    file_close(file);
    return false;
}

static ptrdiff_t fail_to_inflate(const char *message, plangate_error *error)
{
    error_set(error, PLANGATE_READ_FAILED, 0, "%s", message);
    return -1;
}

static ptrdiff_t read_compressed(struct file *file, char *buffer, size_t capacity,
                                 plangate_error *error)
{
    z_stream *stream = &file->stream;
    stream->next_out = (unsigned char *)buffer;
    stream->avail_out = (unsigned)capacity;
    while (stream->avail_out == capacity) {
        if (!stream->avail_in) {
            ptrdiff_t size = read_some(file, file->compressed, COMPRESSED_BYTES, error);
            if (size <= 0)
                return size || file->is_between_members
                           ? size
                           : fail_to_inflate("the gzip data is cut off" COPY_AGAIN, error);
            stream->next_in = file->compressed;
            stream->avail_in = (unsigned)size;
        }
        if (file->is_between_members && stream->next_in[0] != (unsigned char)GZIP_MAGIC[0])
            return fail_to_inflate("other bytes follow the gzip data, and were not read\n"
                                   "unpack the file, or compress what was added to it",
                                   error);
        int code = inflate(stream, Z_NO_FLUSH);
        if (code != Z_OK && code != Z_STREAM_END && stream->avail_out == capacity)
            return fail_to_inflate("the gzip data is damaged" COPY_AGAIN, error);
        file->is_between_members = code == Z_STREAM_END && inflateReset(stream) == Z_OK;
    }
    return (ptrdiff_t)(capacity - stream->avail_out);
}

ptrdiff_t file_read(struct file *file, char *buffer, size_t capacity, plangate_error *error)
{
    if (file->compressed)
        return read_compressed(file, buffer, capacity, error);
    size_t kept = file->start_size < capacity ? file->start_size : capacity;
    memcpy(buffer, file->start, kept);
    file->start[0] = file->start[1];
    file->start_size -= kept;
    ptrdiff_t size = kept < capacity ? read_some(file, buffer + kept, capacity - kept, error) : 0;
    return size < 0 ? size : size + (ptrdiff_t)kept;
}

void file_close(struct file *file)
{
    if (file->compressed)
        inflateEnd(&file->stream);
    free(file->compressed);
    close(file->descriptor);
}
