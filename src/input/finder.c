#include "input/finder.h"

#include "plan/builder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static bool has_run(const plangate_piece *piece)
{
    return piece->origin.has_run || (piece->layout->has_run && piece->layout->has_run(piece->text));
}

void finder_add(plangate_finder *finder, const plangate_piece *piece)
{
    bool is_statistics = piece->layout && piece->layout->is_statistics;
    bool seeks_snapshots = finder->quarry == PLANGATE_FIND_SNAPSHOTS;
    if (is_statistics && !seeks_snapshots) {
        finder_check_memory(finder, give_statistics_to_plans(&finder->found, piece));
        return;
    }
    plangate_piece *copy = piece_copy(piece);
    if (!finder_check_memory(finder, copy))
        return;
    copy->is_plain = !finder->unwrap.lines.met_other_bytes;
    bool is_plan = piece->layout && !is_statistics;
    if (seeks_snapshots && is_plan && !(copy->origin.has_run = has_run(piece))) {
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
    finder_add(finder, &(plangate_piece){.text = text_of_string(message), .line = line});
}

void finder_add_quoted_fault(plangate_finder *finder, uint64_t line, const char *message,
                             plangate_text excerpt)
{
    finder_add(finder,
               &(plangate_piece){.text = text_of_string(message),
                                 .line = line,
                                 .origin.statement = text_head(excerpt, sizeof(plangate_error))});
}

void finder_refuse_long_plan(plangate_finder *finder)
{
    struct lines *lines = &finder->unwrap.lines;
    if (lines->fault)
        return;
    lines->fault = LINES_LONG_PLAN;
    lines->next = lines->whole;
    finder_add_fault(finder, finder->plan.first_line,
                     "a plan is larger than the limit of %d MiB; the rest was not read",
                     PLANGATE_MAX_PLAN_BYTES >> 20);
}

void finder_drop_kept(plangate_finder *finder)
{
    finder_check_memory(finder, !numbered_failed(&finder->plan));
    numbered_clear(&finder->plan);
    finder->conflict_line = 0;
}

void finder_add_kept(plangate_finder *finder, const struct layout *layout,
                     const struct origin *origin)
{
    struct numbered_text *plan = &finder->plan;
    buffer_add_char(&plan->text, '\n');
    finder_check_memory(finder, !numbered_failed(plan));
    if (finder->conflict_line)
        finder_add_fault(finder, finder->conflict_line,
                         "git conflict marker inside the plan that starts at line %llu\n"
                         "resolve the conflict, or dump the plan again",
                         (unsigned long long)plan->first_line);
    else if (!finder->unwrap.lines.fault) /* The plan may go on past where the reading stopped. */
        finder_add(finder, &(plangate_piece){.layout = layout,
                                             .text = buffer_text(&plan->text),
                                             .line = plan->first_line,
                                             .line_offsets = numbered_offsets(plan),
                                             .line_count = numbered_count(plan),
                                             .origin = *origin});
    finder_drop_kept(finder);
}

static void report_nul(plangate_finder *finder)
{
    finder->reported_nul = true;
    finder_add_fault(finder, finder->unwrap.lines.nul_line,
                     "NUL bytes: this is a binary file, or text that is not UTF-8\n"
                     "if it is text, name its encoding, as in --encoding UTF-16");
}

static void finish(plangate_finder *finder)
{
    const struct lines *lines = &finder->unwrap.lines;
    finder->finished = true;
    if (lines->nul_line && !finder->reported_nul)
        report_nul(finder);
    if (lines->fault == LINES_LONG_LINE)
        finder_add_fault(finder, lines->count + 1,
                         "a line is longer than the limit of %d MiB; the rest was not read",
                         PLANGATE_MAX_LINE_BYTES >> 20);
    if (!lines->fault)
        entries_finish(finder);
    if (finder->found_any || lines->fault)
        return;
    if (finder->quarry == PLANGATE_FIND_SNAPSHOTS)
        finder_add_fault(finder, 1,
                         "no run-time statistics found\n"
                         "give the output of GET STATISTICS or EXPLAIN ANALYZE, an auto_explain "
                         "log, or a trace of events");
    else if (finder->quarry == PLANGATE_FIND_STATEMENTS)
        finder_add_fault(finder, 1,
                         "no statement found\n"
                         "give SQL, a log of auto_explain, or one of log_statement in English");
    else
        finder_add_fault(finder, 1,
                         "no plan found%s\n"
                         "give the output of EXPLAIN with its heading; for SQL, or a log of "
                         "statements, plangate capture gets the plans",
                         lines->count ? "" : ": the input is empty");
}

static void search(plangate_finder *finder)
{
    const struct lines *lines = &finder->unwrap.lines;
    bool looks_ahead = finder->quarry == PLANGATE_FIND_PLANS_WITH_ACTUALS;
    while (looks_ahead ? !queue_is_long(&finder->found) : !finder->found.first) {
        if (lines->nul_line && lines->nul_line <= lines->count && !finder->reported_nul)
            report_nul(finder);
        if (lines->fault || !entries_take_next(finder)) {
            finish(finder);
            return;
        }
    }
}

plangate_status plangate_finder_next(plangate_finder *finder, plangate_piece **piece)
{
    if (!finder->finished)
        search(finder);
    *piece = queue_pop(&finder->found);
    if (*piece)
        return PLANGATE_OK;
    enum lines_fault fault = finder->unwrap.lines.fault;
    finder->unwrap.lines.fault = LINES_FINE;
    if (fault == LINES_NO_MEMORY)
        return PLANGATE_NO_MEMORY;
    return fault == LINES_READ_FAILED ? PLANGATE_READ_FAILED : PLANGATE_END;
}

plangate_finder *plangate_finder_new(plangate_read_fn *read, void *source)
{
    plangate_finder *finder = calloc(1, sizeof *finder);
    if (finder) {
        finder->unwrap.lines.read = read;
        finder->unwrap.lines.source = source;
        mark_index_fill(&finder->unwrap.marks);
        form_index_fill(&finder->unwrap.forms);
    }
    return finder;
}

void plangate_finder_seek(plangate_finder *finder, plangate_quarry quarry)
{
    finder->quarry = quarry;
}

void plangate_finder_allow_errors(plangate_finder *finder, bool allowed)
{
    finder->allows_errors = allowed;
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
        finder->unwrap.lines.source = &finder->unread_text;
    }
    return finder;
}

void plangate_finder_free(plangate_finder *finder)
{
    if (!finder)
        return;
    queue_clear(&finder->found);
    queue_clear(&finder->recent_plans);
    entries_free(&finder->entries);
    unwrap_free(&finder->unwrap);
    numbered_free(&finder->plan);
    free(finder);
}
