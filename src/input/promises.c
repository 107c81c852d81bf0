/* An EXPLAIN, a heading or a log entry promises a plan, and it is an error if none follows. */
#include "input/finder.h"
#include "plan/builder.h"

void entries_forget_promise(struct entries *entries)
{
    entries->promise = NO_PROMISE;
    entries->has_heading = entries->has_run = false;
    session_forget_subject(&entries->session);
}

void entries_settle(plangate_finder *finder)
{
    static const char *const complaints[] = {
        [PROMISED_BY_EXPLAIN] =
            "this EXPLAIN is not followed by a plan\n"
            "the transcript is cut off or filtered, or no such statement was prepared",
        [PROMISED_BY_HEADING] = "this heading is not followed by a plan" DUMP_AGAIN,
        [PROMISED_BY_BANNER] = "incomplete plan: this report has no statement" DUMP_AGAIN,
        [PROMISED_BY_LOG] = "this log entry is not followed by a plan\n"
                            "it is cut off, or a quote in its statement does not end",
    };
    struct entries *entries = &finder->entries;
    if (!entries->promise)
        return;
    if (!entries->session.blocks)
        finder_add_fault(finder, entries->promise_line, "%s", complaints[entries->promise]);
    entries_forget_promise(entries);
}

void entries_promise(plangate_finder *finder, enum promise promise, uint64_t line)
{
    finder->entries.promise = promise;
    finder->entries.promise_line = line;
}

void entries_claim(plangate_finder *finder, plangate_text printed_name, struct origin *origin)
{
    struct entries *entries = &finder->entries;
    *origin = (struct origin){
        .settings = buffer_text(&entries->settings),
        .ended_at = entries->has_run ? entries->ended_at : 0,
        .elapsed_ms = entries->has_run ? entries->elapsed_ms : NAN,
        .has_run = entries->has_run,
        .is_dump = entries->in_dump,
    };
    session_claim(finder, printed_name, origin);
    entries_forget_promise(entries);
}

void entries_refuse(plangate_finder *finder, uint64_t line, const char *message)
{
    finder_drop_kept(finder);
    entries_forget_promise(&finder->entries);
    finder_add_fault(finder, line, "%s", message);
}

void entries_note_heading(plangate_finder *finder, uint64_t line)
{
    struct entries *entries = &finder->entries;
    if (entries->promise != PROMISED_BY_EXPLAIN) {
        entries_settle(finder);
        entries_promise(finder, PROMISED_BY_HEADING, line);
    }
    entries->has_heading = true;
    entries->writer = CLIENT_WRITER;
}
