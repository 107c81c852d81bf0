#include "input/client_lines.h"

#include "base/pattern.h"

/* Lines that start with a digit share a chain. */
static uint8_t chain_of(char first)
{
    return (uint8_t)(is_digit(first) ? '0' : to_lower(first));
}

/* Chains are by the first item, so it is not compared again. */
static const char *after_first_item(const struct line_form *form)
{
    return form->pattern + (form->pattern[0] == '%' ? strlen("%d") : 1);
}

void form_index_fill(struct form_index *index)
{
    uint8_t count = 0;
    for (size_t i = 0; i < engine_count; i++)
        index->line_readers |= (unsigned)(engines[i]->client->read_line != NULL) << i;
    for (size_t i = engine_count; i-- > 0;)
        for (size_t row = engines[i]->client->forms.count; row-- > 0 && count < MAX_FORMS;) {
            const struct line_form *form = &engines[i]->client->forms.rows[row];
            uint8_t *first =
                &index->first[form->pattern[0] == '%' ? chain_of('0') : chain_of(form->pattern[0])];
            char second = to_lower(after_first_item(form)[0]);
            index->forms[++count] = (struct indexed_form){(uint8_t)i, (uint8_t)row, *first, second};
            *first = count;
            index->starts_heading[chain_of(form->pattern[0])] |= form->role == LINE_HEADING;
        }
}

/* The rows that a line's first two items leave. */
struct candidates {
    const struct form_index *index;
    plangate_text rest; /* After the line's first item. */
    uint8_t next;
    char second;
};

ALWAYS_INLINE struct candidates candidates_for(const struct form_index *index, plangate_text line)
{
    size_t size = 1;
    while (is_digit(line.data[0]) && size < line.size && is_digit(line.data[size]))
        size++;
    return (struct candidates){index, text_drop(line, size), index->first[chain_of(line.data[0])],
                               (char)(size < line.size ? to_lower(line.data[size]) : '\0')};
}

/* NULL after the last. */
ALWAYS_INLINE const struct indexed_form *next_candidate(struct candidates *candidates)
{
    while (candidates->next) {
        const struct indexed_form *entry = &candidates->index->forms[candidates->next];
        candidates->next = entry->next;
        if (entry->second == candidates->second || entry->second == '%')
            return entry;
    }
    return NULL;
}

static const struct line_form *form_at(const struct indexed_form *entry)
{
    return &engines[entry->engine]->client->forms.rows[entry->row];
}

/* The plain bytes that a pattern starts with are compared at once. */
ALWAYS_INLINE bool take_form(plangate_text *rest, const struct line_form *form)
{
    const char *pattern = after_first_item(form);
    chunk wanted = chunk_at(pattern);
    chunk same = chunk_to_lower(wanted) == chunk_to_lower(chunk_of(rest->data, rest->size));
    size_t plain = lowest_bit(chunk_bits((wanted == '%') | (wanted == 0)) | 1U << sizeof(chunk));
    if (lowest_bit(~chunk_bits(same)) < plain)
        return false;
    *rest = text_drop(*rest, plain);
    return !pattern[plain] || pattern_take(rest, pattern + plain);
}

static bool match_form(const struct form_index *index, plangate_text line, struct client_line *said)
{
    const struct engine *declined = NULL; /* By a row that says that the line is not its own. */
    struct candidates candidates = candidates_for(index, line);
    for (const struct indexed_form *entry; (entry = next_candidate(&candidates));) {
        const struct engine *engine = engines[entry->engine];
        const struct line_form *form = form_at(entry);
        plangate_text rest = candidates.rest;
        if (engine == declined || !take_form(&rest, form) ||
            (form->role == LINE_HEADING && rest.size))
            continue;
        if (form->role) {
            *said = (struct client_line){.role = form->role, .engine = engine, .rest = rest};
            return true;
        }
        declined = engine;
    }
    return false;
}

void read_client_line(const struct form_index *index, plangate_text line, struct client_line *said)
{
    if (match_form(index, line, said))
        return;
    for (unsigned left = index->line_readers; left; left &= left - 1) {
        *said = (struct client_line){.engine = engines[lowest_bit(left)]};
        if (said->engine->client->read_line(line, said))
            return;
    }
    *said = (struct client_line){.role = LINE_OTHER};
}

plangate_text heading_at_start(const struct form_index *index, plangate_text text)
{
    if (!text.size || !index->starts_heading[chain_of(text.data[0])])
        return NO_TEXT;
    struct candidates candidates = candidates_for(index, text);
    for (const struct indexed_form *entry; (entry = next_candidate(&candidates));) {
        const struct line_form *form = form_at(entry);
        plangate_text rest = candidates.rest;
        if (form->role == LINE_HEADING && take_form(&rest, form))
            return (plangate_text){form->pattern, text.size - rest.size};
    }
    return NO_TEXT;
}
