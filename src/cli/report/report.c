#include "cli/report/report.h"

const struct format *format_at(size_t position)
{
    static const struct format *const formats[] = {
        &text_format,   &json_format,     &jsonl_format, &csv_format, &sarif_format, &junit_format,
        &github_format, &markdown_format, &html_format,  &svg_format, &dot_format};
    return position < COUNT_OF(formats) ? formats[position] : NULL;
}

void page_free(struct page *page)
{
    buffer_free(&page->out);
    for (size_t i = 0; i < LATER_PARTS; i++)
        buffer_free(&page->later[i]);
    buffer_free(&page->words);
    buffer_free(&page->scratch);
}
