#include "input/client_lines.h"

#include "base/pattern.h"

void form_index_fill(struct form_index *index)
{
    uint8_t count = 0;
    for (size_t i = engine_count; i-- > 0;)
        for (size_t row = engines[i]->client->forms.count; row-- > 0 && count < MAX_FORMS;) {
            char first = engines[i]->client->forms.rows[row].pattern[0];
            index->forms[++count] =
                (struct indexed_form){(uint8_t)i, (uint8_t)row, index->first[(uint8_t)first]};
            index->first[(uint8_t)to_lower(first)] = index->first[(uint8_t)to_upper(first)] = count;
        }
}

static bool match_form(const struct form_index *index, plangate_text line, struct client_line *said)
{
    const struct engine *declined = NULL; /* By a row that says that the line is not its own. */
    for (uint8_t i = index->first[(uint8_t)line.data[0]]; i; i = index->forms[i].next) {
        const struct engine *engine = engines[index->forms[i].engine];
        const struct line_form *form = &engine->client->forms.rows[index->forms[i].row];
        plangate_text rest = text_drop(line, 1);
        if (engine == declined || !pattern_take(&rest, form->pattern + 1) ||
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
    *said = (struct client_line){.role = LINE_OTHER};
    for (size_t i = 0; i < engine_count; i++) {
        const struct client *client = engines[i]->client;
        said->engine = engines[i];
        if (client->read_line && client->read_line(line, said))
            return;
    }
    *said = (struct client_line){.role = LINE_OTHER};
}

plangate_text heading_at_start(plangate_text text)
{
    for (size_t i = 0; i < engine_count; i++) {
        /* A client lists its headings first, each plain text that starts with a capital. */
        const struct line_form *form = engines[i]->client->forms.rows;
        for (; form->role == LINE_HEADING; form++)
            if (text.size && to_upper(text.data[0]) == form->pattern[0] &&
                text_starts_nocase(text, form->pattern))
                return text_of_string(form->pattern);
    }
    return NO_TEXT;
}
