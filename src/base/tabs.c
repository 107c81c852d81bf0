#include "base/tabs.h"

size_t expand_tabs(plangate_text text, char *out)
{
    size_t size = 0;
    for (size_t line_start = 0; text.size;) {
        plangate_text run = text_head(text, text_span(text, '\t'));
        const char *line_end = text_last(run, "\n");
        if (line_end)
            line_start = size + (size_t)(line_end + 1 - run.data);
        size_t blanks = run.size < text.size ? 8 - (size + run.size - line_start) % 8 : 0;
        if (out)
            memset(mempcpy(out + size, run.data, run.size), ' ', blanks);
        size += run.size + blanks;
        text = text_after(text, run.size + 1);
    }
    return size;
}
