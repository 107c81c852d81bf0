/* Where a PostgreSQL plan in JSON starts and ends. */
#include "engines/postgresql/reader.h"
#include "input/finder.h"

struct nesting {
    int depth;
    bool in_string;
    bool is_escaped;
};

/* Returns how much of the text the object takes: all, unless it closes there. */
static size_t follow(struct nesting *nesting, plangate_text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (nesting->is_escaped) {
            nesting->is_escaped = false;
            continue;
        }
        i += text_span_any(text_drop(text, i), "\"{}\\");
        if (i == text.size)
            break;
        char c = text.data[i];
        nesting->is_escaped = nesting->in_string && c == '\\';
        nesting->in_string ^= c == '"';
        nesting->depth += nesting->in_string ? 0 : (c == '{') - (c == '}');
        if (!nesting->depth)
            return i + 1;
    }
    return text.size;
}

/* After the opening quote. A tool that the plan has passed through may have put any of them first.
 */
static bool starts_top_key(plangate_text text)
{
    static const char *const keys[] = {
        "Plan",     "Query Text",    "Query Parameters", "Query Identifier",
        "Planning", "Planning Time", "Execution Time",   "JIT",
        "Settings", "Triggers",      "Serialization"};
    plangate_text key = text_take_until(&text, '"');
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_is_nocase(key, keys[i]))
            return true;
    return false;
}

bool starts_json(plangate_text words)
{
    text_take_nocase(&words, "\"");
    if (!text_take_nocase(&words, "[") && !text_starts_nocase(words, "{"))
        return false;
    text_take_nocase(&words, "{");
    take_newline_mark(&words);
    while (text_take_nocase(&words, "\""))
        continue;
    return !words.size || starts_top_key(words);
}

static bool is_plan_json(plangate_text text)
{
    text_take_nocase(&text, "{");
    return !text.size || (text_take_nocase(&text, "\"") && starts_top_key(text));
}

/* A list holds a plan for each statement that rules made of one. Returns whether it goes on. */
static bool add_json_line(plangate_finder *finder, struct nesting *nesting, plangate_text words,
                          bool is_new_line)
{
    struct session *session = &finder->postgresql;
    for (;; is_new_line = true) {
        while (!nesting->depth && (text_take_nocase(&words, "[") || text_take_nocase(&words, ",")))
            continue;
        if (!nesting->depth && !text_starts_nocase(words, "{"))
            return !text_trim(words).size;
        if (is_new_line)
            session_start_line(finder);
        size_t size = follow(nesting, words);
        buffer_add_text(&session->text, text_head(words, size));
        if (nesting->depth)
            return session->line_offsets.size > 2 * sizeof(uint32_t) ||
                   is_plan_json(text_trim(buffer_text(&session->text)));
        session_add_plan(finder, &postgresql_json, true);
        words = text_trim_start(text_after(words, size));
    }
}

static bool continues_json(const struct nesting *nesting, const struct lines *lines,
                           plangate_text words)
{
    if (!nesting->depth)
        return text_starts_nocase(words, "{");
    return text_starts_nocase(words, "\"") || lines_at_conflict(lines) ||
           !(is_session_line(lines->text) || is_frame_line(lines->text));
}

void gather_json(plangate_finder *finder, struct frame frame)
{
    struct lines *lines = &finder->lines;
    struct session *session = &finder->postgresql;
    struct nesting nesting = {0};
    struct buffer line = {0};
    /* CSV and pgAdmin put the whole of it, newlines and all, in one pair of quotes. */
    bool opens_field = frame.quote == '"';
    frame.in_field |= opens_field;
    frame.has_title &= frame.has_margin;
    frame.keeps_quotes = true;
    bool was_wrapped = false;
    bool goes_on = true;
    uint64_t first_line = lines->number;
    do {
        plangate_text raw =
            opens_field ? text_after(lines->raw, text_span(lines->raw, '"') + 1) : lines->raw;
        opens_field = false;
        struct cell cell;
        unframe(frame, raw, &cell);
        if (lines->number > first_line &&
            !(was_wrapped || continues_json(&nesting, lines, cell.text))) {
            lines_unread(lines);
            break;
        }
        if (was_wrapped)
            close_wrap(&session->text, &cell);
        bool is_wrapped = !take_newline_mark(&cell.text) && take_wrap_mark(&cell.text);
        line.size = 0;
        add_cell_text(&line, &cell);
        goes_on =
            add_json_line(finder, &nesting, buffer_text(&line), !was_wrapped) && !cell.ends_field;
        was_wrapped = is_wrapped;
    } while (goes_on && !lines->fault && lines_next(lines));
    finder_check_memory(finder, !line.failed);
    buffer_free(&line);
    if (session->text.size > 1 && is_plan_json(text_trim(buffer_text(&session->text))))
        session_add_plan(finder, &postgresql_json, false);
    session->text.size = session->line_offsets.size = 0;
}
