#include "input/client_lines.h"

#include "base/pattern.h"

void first_bytes_fill(struct first_bytes *first_bytes)
{
    for (size_t i = 0; i < engine_count; i++)
        for (size_t j = 0; j < engines[i]->client->forms.count; j++) {
            char first = engines[i]->client->forms.rows[j].pattern[0];
            first_bytes->engines[(uint8_t)to_lower(first)] |= (uint16_t)(1U << i);
            first_bytes->engines[(uint8_t)to_upper(first)] |= (uint16_t)(1U << i);
        }
}

static bool match_form(const struct client *client, plangate_text line, struct client_line *said)
{
    for (size_t i = 0; i < client->forms.count; i++) {
        const struct line_form *form = &client->forms.rows[i];
        plangate_text rest = line;
        if (pattern_take(&rest, form->pattern) && (form->role != LINE_HEADING || !rest.size)) {
            said->role = form->role;
            said->rest = rest;
            return true;
        }
    }
    return false;
}

void read_client_line(const struct first_bytes *first_bytes, plangate_text line,
                      struct client_line *said)
{
    *said = (struct client_line){.role = LINE_OTHER};
    for (unsigned left = first_bytes->engines[(uint8_t)line.data[0]]; left; left &= left - 1) {
        said->engine = engines[__builtin_ctz(left)];
        if (match_form(said->engine->client, line, said))
            return;
    }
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
