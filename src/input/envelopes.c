/* Serves the lines that are inside records and strings. */
#include "input/unwrap.h"

#include "base/noise.h"

static bool try_open(struct unwrap *unwrap, open_envelope_fn *open)
{
    struct envelope *envelope = &unwrap->envelope;
    numbered_clear(&envelope->lines);
    envelope->next_byte = envelope->next_line = 0;
    envelope->is_whole_record = false;
    envelope->open = open(unwrap) ? open : NULL;
    if (!envelope->open)
        return false;
    /* An escape may stand for any byte. */
    struct buffer *text = &envelope->lines.text;
    if (!text_is_plain(buffer_text(text))) {
        unwrap->lines.met_other_bytes = true;
        for (size_t i = 0; i < text->size; i++)
            text->data[i] = (char)(text->data[i] == '\r' ? ' ' : text->data[i]);
        text->size = noise_remove(text->data, text->size);
    }
    if (!lines_check_memory(&unwrap->lines, !numbered_failed(&envelope->lines)))
        numbered_clear(&envelope->lines);
    return true;
}

bool envelope_find(struct unwrap *unwrap)
{
    char first = unwrap->line.text.data[0];
    unwrap->envelope.open = NULL;
    return (unwrap->line.had_prefix && unwrap->prefixes.has_syslog &&
            try_open(unwrap, open_syslog_message)) ||
           (first == '{' && try_open(unwrap, open_json_record)) ||
           (is_digit(first) && text_has(unwrap->line.text, '"') &&
            (try_open(unwrap, open_csv_record) || try_open(unwrap, open_csv_entry))) ||
           (!is_name_char(first) && first != '-' && first != '>' &&
            try_open(unwrap, open_row_list)) ||
           (text_has(unwrap->line.text, '\\') && try_open(unwrap, open_escaped_line));
}

static bool serve_decoded(struct unwrap *unwrap)
{
    struct envelope *envelope = &unwrap->envelope;
    const struct numbered_text *lines = &envelope->lines;
    for (bool follows_blank = false; envelope->next_line < numbered_count(lines);
         follows_blank = true) {
        plangate_text rest = text_after(buffer_text(&lines->text), envelope->next_byte);
        plangate_text raw = text_take_until(&rest, '\n');
        envelope->next_byte += raw.size + 1;
        unwrap->line = (struct line){
            .number = lines->first_line + numbered_offsets(lines)[envelope->next_line++],
            .follows_blank = follows_blank,
            .is_decoded = true,
            .ends_record = envelope->is_whole_record && !rest.size,
        };
        line_set(&unwrap->line, raw);
        if (unwrap->line.text.size)
            return true;
    }
    return false;
}

bool envelope_next(struct unwrap *unwrap)
{
    while (!serve_decoded(unwrap)) {
        if (unwrap->lines.fault || !next_unprefixed(unwrap))
            return false;
        if (!try_open(unwrap, unwrap->envelope.open))
            break;
    }
    return true;
}
