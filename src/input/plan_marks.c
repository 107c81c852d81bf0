#include "input/plan_marks.h"

#include "base/pattern.h"

static const struct plan_mark *mark_at(const struct plan_marks *marks, plangate_text text,
                                       size_t offset)
{
    for (size_t i = 0; i < marks->count; i++) {
        const struct plan_mark *mark = &marks->rows[i];
        if (mark->sign == text.data[offset] && mark->before.size <= offset &&
            (!mark->before.size ||
             same_letter(text.data[offset - 1], text_end(mark->before)[-1])) &&
            text_equal_nocase(text_drop(text_head(text, offset), offset - mark->before.size),
                              mark->before) &&
            pattern_matches(text_drop(text, offset + 1), mark->after) &&
            (!mark->confirms || mark->confirms(text)))
            return mark;
    }
    return NULL;
}

const struct plan_mark *find_plan_mark(plangate_text text)
{
    if (text_starts_nocase(text, "+-") && !text_skip_far(text, "+-").size)
        return NULL; /* A border is full of signs. */
    for (size_t i = 0; (i += text_span_far(text_after(text, i), MARK_SIGNS)) < text.size; i++) {
        if (i && i + 1 < text.size && is_digit(text.data[i - 1]) && is_digit(text.data[i + 1]))
            continue; /* Results are full of times of day. */
        const struct plan_mark *mark = mark_at(&unread_formats, text, i);
        for (size_t j = 0; j < engine_count && !mark; j++)
            mark = mark_at(&engines[j]->marks, text, i);
        if (mark)
            return mark;
    }
    return NULL;
}
