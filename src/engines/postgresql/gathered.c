/* The text of the plan that is being gathered, and the line in the file of each of its lines. */
#include "input/finder.h"

#include <math.h>

/* Starts a line of the plan, and notes that it and `count - 1` more come from `first` on. */
static void start_lines(struct session *session, uint64_t first, uint32_t count)
{
    if (session->line_offsets.size)
        buffer_add_char(&session->text, '\n');
    else
        session->first_line = first;
    uint32_t *offsets = (void *)buffer_reserve(&session->line_offsets, count * sizeof *offsets);
    if (!offsets)
        return;
    for (uint32_t i = 0; i < count; i++)
        offsets[i] = (uint32_t)(first - session->first_line) + i;
    session->line_offsets.size += count * sizeof *offsets;
}

void session_start_line(plangate_finder *finder)
{
    start_lines(&finder->postgresql, finder->lines.number, 1);
    session_check_size(finder);
}

void session_add_lines(plangate_finder *finder, plangate_text text, uint64_t first, uint32_t count)
{
    start_lines(&finder->postgresql, first, count);
    buffer_add_text(&finder->postgresql.text, text);
    session_check_size(finder);
}

void session_check_size(plangate_finder *finder)
{
    if (finder->postgresql.text.size > PLANGATE_MAX_PLAN_BYTES) {
        finder->lines.fault = LINES_LONG_PLAN;
        finder->lines.number = finder->postgresql.first_line;
    }
}

void session_add_plan(plangate_finder *finder, const struct layout *layout, bool is_closed)
{
    struct session *session = &finder->postgresql;
    buffer_add_char(&session->text, '\n');
    plangate_piece piece = {.layout = layout,
                            .text = buffer_text(&session->text),
                            .line = session->first_line,
                            .line_offsets = (const void *)session->line_offsets.data,
                            .line_count =
                                (uint32_t)(session->line_offsets.size / sizeof(uint32_t))};
    if (session->run.has_run) {
        piece.origin.has_run = true;
        piece.origin.elapsed_ms = session->run.elapsed_ms;
        piece.origin.ended_at = session->run.ended_at;
    }
    piece.origin.statement = text_trim(buffer_text(&session->statement));
    piece.origin.is_closed = is_closed;
    /* Under a heading without a ruler, as in CSV, no row count need follow. */
    piece.origin.has_heading = session->has_heading && session->ruler_width;
    if (!piece.origin.has_run && finder->quarry == PLANGATE_FIND_SNAPSHOTS) {
        piece.origin.has_run = text_contains_nocase(piece.text, "Execution Time") ||
                               text_contains_nocase(piece.text, "Total runtime");
        piece.origin.elapsed_ms = NAN;
    }
    if (finder_check_memory(finder, !session->text.failed && !session->line_offsets.failed &&
                                        !session->statement.failed))
        finder_add(finder, &piece);
    session->text.size = session->line_offsets.size = 0;
    session_forget(session);
}

void session_add_fault(plangate_finder *finder, uint64_t line, const char *message)
{
    finder_add_fault(finder, line, "%s", message);
    session_forget(&finder->postgresql);
}
