#include "engines/db2/drawing.h"

#include "base/number.h"

bool drawing_load(struct builder *builder, struct drawing *drawing, plangate_text text)
{
    for (uint32_t number = 0; text.size; number++) {
        plangate_text line = text_take_until(&text, '\n');
        if (!text_trim(line).size)
            continue;
        struct drawn_line *slot = build_checked(builder, LIST_ADD(builder->arena, drawing->lines));
        if (!slot)
            return false;
        *slot = (struct drawn_line){line, number};
    }
    return true;
}

static plangate_text word_covering(plangate_text line, size_t column)
{
    const size_t longest = 4096; /* Keeps a line of many boxes linear. */
    if (column >= line.size || is_space(line.data[column]))
        return NO_TEXT;
    size_t start = column;
    while (start && column - start < longest && !is_space(line.data[start - 1]))
        start--;
    plangate_text rest = text_head(text_drop(line, start), 2 * longest);
    return text_take_word(&rest);
}

plangate_text drawing_word(const struct drawing *drawing, uint32_t line, size_t column,
                           size_t reach)
{
    plangate_text text = drawing_line(drawing, line);
    plangate_text word = word_covering(text, column);
    for (size_t step = 1; step <= reach && !word.size; step++) {
        word = step <= column ? word_covering(text, column - step) : NO_TEXT;
        word = word.size ? word : word_covering(text, column + step);
    }
    return word;
}

plangate_text take_box_number(plangate_text *line, uint32_t *number)
{
    while (text_has(*line, '(')) {
        const char *start = line->data + text_take_until(line, '(').size;
        plangate_text inside = text_trim_start(*line);
        if (count_take(&inside, number) && text_starts_nocase(inside, ")"))
            return text_between(start, inside.data + 1);
    }
    return NO_TEXT;
}
