/* Logs in CSV, in JSON and from syslog. Each record becomes what a plain log has: a line with the
 * time, the session, a label and the message, whose further lines start with a tab. */
#include "base/json_reader.h"
#include "base/number.h"
#include "base/pattern.h"
#include "input/unwrap.h"

#define TIME "%9%9%9%9-%9%9-%9%9 %9%9:%9%9:%9%9%{.0123456789} %s,"

/* The record's own severity is left out, as a server's errors are as ordinary as its notes. */
#define MESSAGE_LABEL " LOG:  "
#define DETAIL_LABEL " DETAIL:  "

static void start_entry(struct numbered_text *out, uint64_t number, plangate_text time,
                        plangate_text session, const char *label)
{
    numbered_start_line(out, number);
    buffer_add_text(&out->text, time);
    buffer_add(&out->text, session.size ? " " : "");
    buffer_add_text(&out->text, session);
    buffer_add(&out->text, label);
}

static void add_lines(struct numbered_text *out, uint64_t number, plangate_text text)
{
    for (bool is_first = true; text.size; is_first = false) {
        if (!is_first) {
            numbered_start_line(out, number);
            buffer_add_char(&out->text, '\t');
        }
        buffer_add_text(&out->text, text_take_until(&text, '\n'));
    }
}

enum {
    SESSION_FIELD = 5,
    MESSAGE_FIELD = 13,
    DETAIL_FIELD = 14,
    MAX_SESSION_ID = 32,
};

/* Takes a quoted field, which may go on over several lines, and adds it to `out` unless that is
 * NULL. Returns false if it does not end as a field does. */
static bool take_quoted_field(struct unwrap *unwrap, plangate_text *rest, struct numbered_text *out)
{
    for (*rest = text_drop(*rest, 1);;) {
        size_t size = text_span(*rest, '"');
        bool is_doubled = text_starts_nocase(text_after(*rest, size), "\"\"");
        if (out)
            buffer_add_text(&out->text, text_head(*rest, size + is_doubled));
        if (size < rest->size) {
            *rest = text_drop(*rest, size + 1 + is_doubled);
            if (!is_doubled)
                return !text_trim(*rest).size || rest->data[0] == ',';
        } else if ((out && out->text.size > PLANGATE_MAX_PLAN_BYTES) || !next_unprefixed(unwrap)) {
            return false;
        } else {
            *rest = unwrap->line.raw;
            if (out) {
                numbered_start_line(out, unwrap->line.number);
                buffer_add_char(&out->text, '\t');
            }
        }
    }
}

/* A cloud console exports a time and, in one field, the lines of an entry as a plain log has
 * them. */
bool open_csv_entry(struct unwrap *unwrap)
{
    plangate_text rest = unwrap->line.raw;
    if (!pattern_take(&rest, "%d%{-:.+ TZ0123456789},\"") || !pattern_matches(rest, "%*:  "))
        return false;
    rest = text_between(rest.data - 1, text_end(rest));
    uint64_t first_line = unwrap->line.number;
    numbered_start_line(&unwrap->envelope.lines, first_line);
    if (!take_quoted_field(unwrap, &rest, &unwrap->envelope.lines))
        unwrap->damaged_record = first_line;
    return true;
}

/* "5f3b2a1c.1a2b", if the text starts with that. */
static plangate_text session_id_at(plangate_text text)
{
    return text_head(text_between(text.data, text_skip(text, "0123456789abcdef.").data),
                     MAX_SESSION_ID);
}

bool open_csv_record(struct unwrap *unwrap)
{
    struct numbered_text *out = &unwrap->envelope.lines;
    plangate_text rest = unwrap->line.text;
    if (!pattern_take(&rest, TIME))
        return false;
    char room[PATTERN_REACH];
    plangate_text time =
        text_head(text_between(unwrap->line.text.data, rest.data - 1), sizeof room);
    time.data = memcpy(room, time.data, time.size);
    plangate_text head = rest;
    char session_room[MAX_SESSION_ID];
    plangate_text session = NO_TEXT;
    for (unsigned field = 1; field < MESSAGE_FIELD && head.size; field++) {
        if (field == SESSION_FIELD) {
            session = session_id_at(head);
            session.data = memcpy(session_room, session.data, session.size);
        }
        if (!pattern_take(&head, "\"%*\","))
            text_take_until(&head, ',');
    }
    if (!text_starts_nocase(head, "\""))
        return false;
    rest = text_between(head.data, text_end(unwrap->line.raw));
    uint64_t first_line = unwrap->line.number;
    bool is_whole = true;
    for (unsigned field = MESSAGE_FIELD; is_whole && rest.size; field++) {
        bool is_kept = field <= DETAIL_FIELD;
        if (rest.data[0] == '"') {
            if (is_kept)
                start_entry(out, unwrap->line.number, time, session,
                            field == MESSAGE_FIELD ? MESSAGE_LABEL : DETAIL_LABEL);
            is_whole = take_quoted_field(unwrap, &rest, is_kept ? out : NULL);
        }
        if (is_whole)
            text_take_until(&rest, ',');
    }
    unwrap->envelope.is_whole_record = is_whole;
    if (is_whole)
        return true;
    /* A record that was cut may have run into the next one, which starts its line. */
    unwrap->damaged_record = first_line;
    if (unwrap->line.number > first_line && pattern_matches(unwrap->line.text, TIME))
        prefixes_put_back(unwrap);
    numbered_clear(out);
    return true;
}

static plangate_text string_in(const struct json_value *object, const char *key)
{
    return json_string_of(json_member(object, key));
}

/* As the server's own JSON log, and the collectors that parse its CSV log, name the fields. */
static bool add_server_record(struct unwrap *unwrap, const struct json_value *record)
{
    struct numbered_text *out = &unwrap->envelope.lines;
    uint64_t number = unwrap->line.number;
    if (!json_member(record, "error_severity"))
        return false;
    plangate_text time = string_in(record, "timestamp");
    time = time.size ? time : string_in(record, "log_time");
    time.size = text_span(time, '\n');
    plangate_text session = session_id_at(string_in(record, "session_id"));
    start_entry(out, number, time, session, MESSAGE_LABEL);
    add_lines(out, number, string_in(record, "message"));
    if (string_in(record, "detail").size) {
        start_entry(out, number, time, session, DETAIL_LABEL);
        add_lines(out, number, string_in(record, "detail"));
    }
    return unwrap->envelope.is_whole_record = true;
}

bool open_json_record(struct unwrap *unwrap)
{
    plangate_text line = unwrap->line.text;
    if (!text_ends_nocase(line, "}") || !text_contains_nocase(line, "\"error_severity\""))
        return false;
    struct arena arena = {0};
    struct json_document record = {.values = &arena, .strings = &arena};
    bool is_opened =
        !lines_check_memory(&unwrap->lines, json_read(&record, line) != PLANGATE_NO_MEMORY) ||
        add_server_record(unwrap, record.root);
    FOR_EACH_JSON_MEMBER (inner, record.root)
        is_opened = is_opened || add_server_record(unwrap, inner);
    arena_free(&arena);
    return is_opened;
}

/* Drops the "[5-2] " that numbers a message's parts, and returns the part's number; 0 without. */
static uint32_t take_part_number(plangate_text *text)
{
    plangate_text rest = *text;
    uint32_t part;
    if (!pattern_take(&rest, "[%d-") || !count_take(&rest, &part) || !pattern_take(&rest, "]"))
        return 0;
    *text = text_after(rest, 1);
    return part;
}

/* syslog writes a control character as # and three octal digits. */
static void add_unescaped(struct numbered_text *out, uint64_t number, plangate_text text)
{
    while (text.size) {
        size_t size = text_span(text, '#');
        buffer_add_text(&out->text, text_head(text, size));
        text = text_after(text, size);
        if (pattern_take(&text, "#012"))
            numbered_start_line(out, number);
        else if (pattern_take(&text, "#011"))
            buffer_add_char(&out->text, '\t');
        else if (!pattern_take(&text, "#015") && pattern_take(&text, "#"))
            buffer_add_char(&out->text, '#');
    }
}

/* A long line is split before a blank, or inside a word. A new line starts with a tab. */
static bool is_rest_of_line(plangate_text *text)
{
    return take_part_number(text) > 1 && !pattern_matches(*text, "#011") &&
           !pattern_matches(*text, "\t") && !pattern_matches(*text, "        ");
}

bool open_syslog_message(struct unwrap *unwrap)
{
    struct numbered_text *out = &unwrap->envelope.lines;
    plangate_text text = unwrap->line.raw;
    bool is_numbered = take_part_number(&text);
    if (!is_numbered && !text_contains_nocase(text, "#01"))
        return false;
    numbered_start_line(out, unwrap->line.number);
    add_unescaped(out, unwrap->line.number, text);
    uint64_t source = unwrap->prefixes.entry_source = unwrap->prefixes.line_source;
    while (is_numbered && out->text.size <= PLANGATE_MAX_PLAN_BYTES && next_unprefixed(unwrap)) {
        text = unwrap->line.raw;
        if (!is_rest_of_line(&text)) {
            prefixes_put_back(unwrap);
            break;
        }
        add_unescaped(out, unwrap->line.number, text);
    }
    unwrap->prefixes.line_source = source;
    return true;
}
