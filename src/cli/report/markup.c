#include "cli/report/markup.h"

void add_escaped(struct buffer *out, plangate_text text, const char *special,
                 const char *const *replacements)
{
    size_t start = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *found =
            is_letter(text.data[i]) || !text.data[i] ? NULL : strchr(special, text.data[i]);
        if (!found)
            continue;
        buffer_add_text(out, text_between(text.data + start, text.data + i));
        buffer_add(out, replacements[found - special]);
        start = i + 1;
    }
    buffer_add_text(out, text_after(text, start));
}

void add_xml(struct buffer *out, plangate_text text)
{
    add_escaped(out, text, "&<>\"'",
                (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"});
}
