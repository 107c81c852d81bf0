/* The entries of auto_explain in a server's log. */
#include "base/calendar.h"
#include "base/json_load.h"
#include "base/number.h"
#include "input/finder.h"
#include "plan/builder.h"

#include <jansson.h>

/* Any log_line_prefix may stand before "duration: 1.5 ms  plan:". The time in it is that of the
 * end. */
static void start_log_entry(plangate_finder *finder, plangate_text line, size_t duration)
{
    struct session *session = &finder->postgresql;
    postgresql_finish(finder);
    session_owe_plan(finder);
    plangate_text figure = text_after(line, duration + strlen("duration: "));
    session->is_log = true;
    session->in_field = duration && line.data[duration - 1] == '"';
    session->run.has_run = true;
    session->run.elapsed_ms = number_take(&figure);
    session->run.ended_at = 0;
    for (plangate_text prefix = text_head(line, duration); prefix.size;
         prefix = text_after(prefix, 1))
        if (is_digit(prefix.data[0]) &&
            timestamp_take(&(plangate_text){prefix.data, prefix.size}, &session->run.ended_at))
            break;
}

/* An entry of a jsonlog file holds the whole of what a stderr log would have had. */
static void read_json_entry(plangate_finder *finder, plangate_text line)
{
    json_t *entry;
    if (!finder_check_memory(finder, json_load_text(line, 0, &entry, NULL) != PLANGATE_NO_MEMORY))
        return;
    const char *message = json_string_value(json_object_get(entry, "message"));
    struct buffer text = {0};
    buffer_add(&text, json_string_value(json_object_get(entry, "timestamp")));
    buffer_printf(&text, " LOG:  %s\nLOG:  end\n", message ? message : "");
    json_decref(entry);
    finder->postgresql.is_log = true;
    if (!message)
        finder_add_fault(finder, finder->lines.number,
                         "this log entry is cut off or damaged" DUMP_AGAIN);
    else if (finder_check_memory(finder, !text.failed))
        finder_add_nested(finder, buffer_text(&text));
    buffer_free(&text);
}

bool session_look_at_log(plangate_finder *finder, plangate_text line)
{
    if (line.data[0] == '{' && text_starts_nocase(line, "{\"timestamp\"")) {
        finder->postgresql.is_log = true;
        if (text_contains_nocase(line, " ms  plan:\\n"))
            read_json_entry(finder, line);
        return true;
    }
    size_t duration =
        text_ends_nocase(line, "plan:") ? text_find_nocase(line, "duration: ") : line.size;
    if (duration < line.size)
        start_log_entry(finder, line, duration);
    return duration < line.size;
}

bool session_look_at_query_text(plangate_finder *finder, const struct cell *cell)
{
    struct session *session = &finder->postgresql;
    struct cell rest = *cell;
    bool starts = text_take_nocase(&rest.text, "Query Text:");
    if (starts)
        session->statement.size = 0;
    session->in_query_text =
        starts || (session->in_query_text && !text_starts_nocase(rest.text, "Query Parameters:"));
    if (session->in_query_text && session->statement.size < PLANGATE_MAX_LINE_BYTES) {
        add_cell_text(&session->statement, &rest);
        buffer_add_char(&session->statement, '\n');
    }
    return session->in_query_text;
}
