#include "input/plan_marks.h"

#include "base/pattern.h"

static uint8_t *chain_of(struct mark_index *index, const struct plan_mark *mark)
{
    if (mark->before.size)
        return &index->by_last[(uint8_t)to_lower(text_end(mark->before)[-1])];
    const char *next = mark->after;
    while (next[0] == ' ' || next[0] == '%')
        next = next[0] == ' '   ? next + 1
               : next[1] == '{' ? strchr(next, '}') + 1
                                : next + strlen("%b");
    return &index->by_next[(uint8_t)to_lower(next[0])];
}

void mark_index_fill(struct mark_index *index)
{
    uint8_t count = 0;
    for (size_t i = engine_count + 1; i-- > 0;) {
        const struct plan_marks *marks = i ? &engines[i - 1]->marks : &unread_formats;
        for (size_t row = marks->count; row-- > 0 && count < MAX_MARKS;) {
            uint8_t *first = chain_of(index, &marks->rows[row]);
            index->marks[++count] = &marks->rows[row];
            index->next[count] = *first;
            *first = count;
        }
    }
}

static bool stands_at(const struct plan_mark *mark, plangate_text text, size_t offset)
{
    return mark->before.size <= offset &&
           text_equal_nocase(text_drop(text_head(text, offset), offset - mark->before.size),
                             mark->before) &&
           pattern_matches(text_drop(text, offset + 1), mark->after) &&
           (!mark->confirms || mark->confirms(text));
}

ALWAYS_INLINE const struct plan_mark *mark_in_chain(const struct mark_index *index, uint8_t first,
                                                    plangate_text text, size_t offset)
{
    for (uint8_t i = first; i; i = index->next[i])
        if (index->marks[i]->sign == text.data[offset] && stands_at(index->marks[i], text, offset))
            return index->marks[i];
    return NULL;
}

static const struct plan_mark *mark_at(const struct mark_index *index, plangate_text text,
                                       size_t offset)
{
    uint8_t first = offset ? index->by_last[(uint8_t)to_lower(text.data[offset - 1])] : 0;
    const struct plan_mark *mark = mark_in_chain(index, first, text, offset);
    plangate_text after = text_skip(text_drop(text, offset + 1), " \t");
    if (mark || !after.size)
        return mark;
    return mark_in_chain(index, index->by_next[(uint8_t)to_lower(after.data[0])], text, offset);
}

const struct plan_mark *find_plan_mark(const struct mark_index *index, plangate_text text)
{
    if (text_starts_nocase(text, "+-") && !text_skip_far(text, "+-").size)
        return NULL; /* A border is full of signs. */
    for (size_t i = 0; (i += text_span_any(text_after(text, i), MARK_SIGNS)) < text.size; i++) {
        const struct plan_mark *mark = mark_at(index, text, i);
        if (mark)
            return mark;
    }
    return NULL;
}
