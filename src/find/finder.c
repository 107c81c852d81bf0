#include "find/finder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct engine {
    /* Returns whether the current line was the engine's. It may read on from there. */
    bool (*look)(plangate_finder *finder);
    /* Reports what the end of the input leaves unanswered. */
    void (*finish)(plangate_finder *finder);
    void (*free)(plangate_finder *finder);
} engines[] = {
    {transcript_look, transcript_finish, transcript_free},
};

bool finder_check_memory(plangate_finder *finder, bool succeeded)
{
    if (!succeeded)
        finder->lines.fault = LINES_NO_MEMORY;
    return succeeded;
}

static void enqueue(plangate_finder *finder, const plangate_piece *piece)
{
    plangate_piece *copy = piece_copy(piece);
    if (!finder_check_memory(finder, copy))
        return;
    *(finder->first ? &finder->last->next : &finder->first) = copy;
    finder->last = copy;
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
    if (!finder->found_any && !lines->fault)
        finder_add_fault(finder, 1,
                         "no plan found%s\n"
                         "give the output of EXPLAIN as the client printed it, with its heading",
                         lines->number ? "" : ": the input is empty");
}

static void search(plangate_finder *finder)
{
    struct lines *lines = &finder->lines;
    while (!finder->first) {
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
    *piece = finder->first;
    if (*piece) {
        finder->first = (*piece)->next;
        return PLANGATE_OK;
    }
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
    while (finder->first) {
        plangate_piece *piece = finder->first;
        finder->first = piece->next;
        plangate_piece_free(piece);
    }
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        engines[i].free(finder);
    buffer_free(&finder->lines.window);
    free(finder);
}
