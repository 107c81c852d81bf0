#include "engines/column_table.h"

bool is_ruler(plangate_text line)
{
    return line.size && !text_skip(line, "- \t").size;
}

bool column_next(struct span *span, plangate_text ruler)
{
    plangate_text rest = text_after(ruler, span->start + span->width);
    plangate_text dashes = text_take_word(&rest);
    if (dashes.size)
        *span = (struct span){.start = (uint32_t)(dashes.data - ruler.data),
                              .width = (uint32_t)dashes.size,
                              .is_last = !rest.size};
    return dashes.size;
}

plangate_text column_cell(struct span span, plangate_text line)
{
    plangate_text rest = text_after(line, span.start);
    return text_trim(span.is_last ? rest : text_head(rest, span.width));
}

bool column_lines_up(struct span span, plangate_text line)
{
    size_t end = span.start + span.width;
    return (!span.start || span.start > line.size || is_blank(line.data[span.start - 1])) &&
           (!span.width || span.is_last || end >= line.size || is_blank(line.data[end]));
}
