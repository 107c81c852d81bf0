#include "capture/memory.h"

#include "cli/options.h"

#include <stdlib.h>

void *allocated(void *memory)
{
    if (memory)
        return memory;
    complain("out of memory");
    exit(EXIT_TROUBLE); // NOLINT(concurrency-mt-unsafe): this program has one thread
}

void check_memory(plangate_status status)
{
    if (status == PLANGATE_NO_MEMORY)
        allocated(NULL);
}

const char *keep_text(struct arena *arena, plangate_text text)
{
    return allocated(arena_string(arena, text));
}

const char *string_of(struct buffer *buffer)
{
    const char *string = buffer_string(buffer);
    return allocated(buffer->failed ? NULL : (char *)string);
}
