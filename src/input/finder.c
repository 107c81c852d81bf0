#include "input/finder.h"

#include "plan/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct looker {
    /* Returns whether the current line was the engine's. It may read on from there. */
    bool (*look)(plangate_finder *finder);
    /* Reports what the end of the input leaves unanswered. */
    void (*finish)(plangate_finder *finder);
    void (*free)(plangate_finder *finder);
} engines[] = {
    {transcript_look, transcript_finish, transcript_free},
    {db2_look, db2_finish, NULL},
    {postgresql_look, postgresql_finish, postgresql_free},
};

bool finder_check_memory(plangate_finder *finder, bool succeeded)
{
    if (!succeeded)
        finder->lines.fault = LINES_NO_MEMORY;
    return succeeded;
}

static void enqueue(plangate_finder *finder, const plangate_piece *piece)
{
    bool is_statistics = piece->layout && piece->layout->is_statistics;
    bool seeks_snapshots = finder->quarry == PLANGATE_FIND_SNAPSHOTS;
    finder->found_count++;
    if (is_statistics && !seeks_snapshots) {
        finder_check_memory(finder, give_statistics_to_plans(&finder->found, piece));
        return;
    }
    plangate_piece *copy = piece_copy(piece);
    if (!finder_check_memory(finder, copy))
        return;
    copy->is_plain = !finder->lines.met_other_bytes;
    if (seeks_snapshots && piece->layout && !is_statistics && !piece->origin.has_run) {
        queue_push(&finder->recent_plans, copy);
        while (queue_is_long(&finder->recent_plans))
            plangate_piece_free(queue_pop(&finder->recent_plans));
        return;
    }
    if (is_statistics)
        finder_check_memory(finder, give_plan_to_statistics(&finder->recent_plans, copy));
    queue_push(&finder->found, copy);
    finder->found_any = true;
}

void finder_add_fault(plangate_finder *finder, uint64_t line, const char *format, ...)
{
    char message[sizeof(plangate_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    enqueue(finder, &(plangate_piece){.text = text_of_string(message), .line = line});
}

static void report_conflict(plangate_finder *finder, const plangate_piece *piece)
{
    plangate_text rest = piece->text;
    uint32_t index = 0;
    while (rest.size && !is_conflict_marker(text_take_until(&rest, '\n')))
        index++;
    finder_add_fault(finder, piece_line_number(piece, index),
                     "git conflict marker inside the plan that starts at line %llu\n"
                     "resolve the conflict, or dump the plan again",
                     (unsigned long long)piece->line);
}

void finder_add(plangate_finder *finder, const plangate_piece *piece)
{
    const struct lines *lines = &finder->lines;
    if (lines->fault)
        return; /* The plan may go on past the point where reading stopped. */
    if (lines->conflict_line >= piece->line && !(lines->again && lines_at_conflict(lines)))
        report_conflict(finder, piece);
    else
        enqueue(finder, piece);
}

void finder_add_held(plangate_finder *finder, const struct layout *layout, struct origin origin)
{
    plangate_piece piece = {.layout = layout, .line = finder->lines.held_line, .origin = origin};
    uint64_t first_line = piece.line;
    piece.text = lines_release(&finder->lines);
    if (finder->lines.fault == LINES_LONG_PLAN)
        finder->lines.number = first_line;
    finder_add(finder, &piece);
}

void finder_add_nested(plangate_finder *finder, plangate_text text)
{
    if (finder->is_nested)
        return;
    plangate_finder *nested = plangate_finder_from_text(text.data, text.size);
    plangate_status status = PLANGATE_NO_MEMORY;
    if (nested)
        nested->is_nested = true;
    for (plangate_piece *piece;
         nested && (status = plangate_finder_next(nested, &piece)) == PLANGATE_OK;) {
        finder->lines.met_other_bytes |= nested->lines.met_other_bytes;
        piece->line = finder->lines.number;
        piece->line_offsets = &(const uint32_t){0};
        piece->line_count = 1;
        enqueue(finder, piece);
        plangate_piece_free(piece);
    }
    finder_check_memory(finder, status == PLANGATE_END);
    plangate_finder_free(nested);
}

static void report_nul(plangate_finder *finder)
{
    finder->reported_nul = true;
    finder_add_fault(finder, finder->lines.nul_line,
                     "NUL bytes: this is a binary file, or text that is not UTF-8\n"
                     "if it is text, name its encoding, as in --encoding UTF-16");
}

static void finish(plangate_finder *finder)
{
    const struct lines *lines = &finder->lines;
    finder->finished = true;
    if (lines->nul_line && !finder->reported_nul)
        report_nul(finder);
    if (lines->fault == LINES_LONG_LINE)
        finder_add_fault(finder, lines->number + 1,
                         "a line is longer than the limit of %d MiB; the rest was not read",
                         PLANGATE_MAX_LINE_BYTES >> 20);
    if (lines->fault == LINES_LONG_PLAN)
        finder_add_fault(finder, lines->number,
                         "a plan is larger than the limit of %d MiB; the rest was not read",
                         PLANGATE_MAX_PLAN_BYTES >> 20);
    for (size_t i = 0; i < COUNT_OF(engines) && !lines->fault; i++)
        engines[i].finish(finder);
    if (finder->found_any || lines->fault)
        return;
    if (finder->quarry == PLANGATE_FIND_SNAPSHOTS)
        finder_add_fault(finder, 1,
                         "no run-time statistics found\n"
                         "give the output of GET STATISTICS or EXPLAIN ANALYZE, an auto_explain "
                         "log, or a trace of events");
    else
        finder_add_fault(finder, 1,
                         "no plan found%s\n"
                         "give the output of EXPLAIN as the client printed it, with its heading",
                         lines->number ? "" : ": the input is empty");
}

static void search(plangate_finder *finder)
{
    struct lines *lines = &finder->lines;
    bool looks_ahead = finder->quarry == PLANGATE_FIND_PLANS_WITH_ACTUALS;
    while (looks_ahead ? !queue_is_long(&finder->found) : !finder->found.first) {
        if (lines->fault || !lines_next(lines)) {
            finish(finder);
            return;
        }
        if (lines->nul_line && lines->nul_line <= lines->number && !finder->reported_nul)
            report_nul(finder);
        for (size_t i = 0; i < COUNT_OF(engines) && !engines[i].look(finder); i++)
            continue;
    }
}

plangate_status plangate_finder_next(plangate_finder *finder, plangate_piece **piece)
{
    if (!finder->finished)
        search(finder);
    *piece = queue_pop(&finder->found);
    if (*piece)
        return PLANGATE_OK;
    enum lines_fault fault = finder->lines.fault;
    finder->lines.fault = LINES_FINE;
    if (fault == LINES_NO_MEMORY)
        return PLANGATE_NO_MEMORY;
    return fault == LINES_READ_FAILED ? PLANGATE_READ_FAILED : PLANGATE_END;
}

plangate_finder *plangate_finder_new(plangate_read_fn *read, void *source)
{
    plangate_finder *finder = calloc(1, sizeof *finder);
    if (finder) {
        finder->lines.read = read;
        finder->lines.source = source;
    }
    return finder;
}

void plangate_finder_seek(plangate_finder *finder, plangate_quarry quarry)
{
    finder->quarry = quarry;
}

static ptrdiff_t read_text(void *source, char *buffer, size_t capacity)
{
    plangate_text *unread = source;
    plangate_text part = text_head(*unread, capacity);
    if (part.size)
        memcpy(buffer, part.data, part.size);
    *unread = text_after(*unread, part.size);
    return (ptrdiff_t)part.size;
}

plangate_finder *plangate_finder_from_text(const char *text, size_t size)
{
    plangate_finder *finder = plangate_finder_new(read_text, NULL);
    if (finder) {
        finder->unread_text = (plangate_text){text, size};
        finder->lines.source = &finder->unread_text;
    }
    return finder;
}

void plangate_finder_free(plangate_finder *finder)
{
    if (!finder)
        return;
    queue_clear(&finder->found);
    queue_clear(&finder->recent_plans);
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        if (engines[i].free)
            engines[i].free(finder);
    buffer_free(&finder->lines.window);
    free(finder);
}
