/* Reads documents that each follow a line with their size. Prints each again, or "!" and its
 * fault. */
#include "rewrite.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        struct arena arena = {0};
        size_t size = strtoul(line, NULL, 10);
        char *text = arena_alloc(&arena, size);
        if (!text || fread(text, 1, size, stdin) != size)
            abort();
        struct json_document document = {.values = &arena,
                                         .strings = &arena,
                                         .rejects_duplicates =
                                             count > 1 && strcmp(arguments[1], "--unique") == 0};
        struct buffer out = {0};
        if (json_read(&document, (plangate_text){text, size}) == PLANGATE_OK)
            rewrite(&out, document.root, true);
        else
            buffer_printf(&out, "!%u %s", document.fault_line + 1, document.fault);
        puts(buffer_string(&out));
        buffer_free(&out);
        arena_free(&arena);
    }
    return 0;
}
