#include "cli/report/markup.h"

void add_escaped(struct buffer *out, plangate_text text, const char *special,
                 const char *const *replacements)
{
    for (size_t size; (size = text_span_any(text, special)) < text.size;
         text = text_drop(text, size + 1)) {
        buffer_add_text(out, text_head(text, size));
        buffer_add(out, replacements[strchr(special, text.data[size]) - special]);
    }
    buffer_add_text(out, text);
}

void add_xml(struct buffer *out, plangate_text text)
{
    add_escaped(out, text, "&<>\"'",
                (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"});
}
