/* The sequential pass, which cuts the input into pieces. This is what engines see of it. */
#ifndef INPUT_FINDER_H
#define INPUT_FINDER_H

#include <plangate/statistics.h>

#include "input/entries.h"
#include "input/statistics_match.h"
#include "input/unwrap.h"

struct plangate_finder {
    union {
        struct unwrap unwrap;
        const struct line line; /* The current one. */
    };
    struct entries entries;
    struct numbered_text plan; /* The lines that have been kept for the next piece. */
    uint64_t conflict_line;    /* Of the first conflict marker among them, or 0. */

    plangate_quarry quarry;
    bool allows_errors;
    struct piece_queue found;
    struct piece_queue recent_plans; /* When it is snapshots that are sought. */
    plangate_text unread_text;       /* The source of a finder made from text. */
    bool found_any;                  /* Of what is sought. */
    bool reported_nul;
    bool finished;
};

/* Moves to the next line of the entry. False at its end, or at the end of the input. */
static inline bool finder_next_line(plangate_finder *finder)
{
    if (RARELY(finder->line.ends_record && !finder->unwrap.again))
        return false;
    finder->entries.is_classified &= finder->unwrap.again;
    return unwrap_next(&finder->unwrap) &&
           (!finder->entries.log_margin || entries_is_in_log_entry(finder));
}

/* Leaves the current line for whoever reads next. */
static inline void finder_unread(plangate_finder *finder)
{
    unwrap_unread(&finder->unwrap);
}

/* Moves past the further lines of what has been refused, so that they are no errors of their own.
 */
static inline void finder_skip_while(plangate_finder *finder, bool (*belongs)(const struct line *))
{
    while (finder_next_line(finder))
        if (!belongs(&finder->line)) {
            finder_unread(finder);
            break;
        }
}

/* What a client or a server means by the current line. */
const struct client_line *finder_client_line(plangate_finder *finder);

/* Whether the current line is any client's, or surely starts a plan that is not `engine`'s. */
bool finder_starts_other(plangate_finder *finder, const struct engine *engine);

/* Stops the reading once the kept lines are past the limit. */
void finder_refuse_long_plan(plangate_finder *finder) __attribute__((cold));

/* Adds text to the last of the kept lines. */
static inline void finder_keep_text(plangate_finder *finder, plangate_text text)
{
    buffer_add_text(&finder->plan.text, text);
    if (RARELY(finder->plan.text.size > PLANGATE_MAX_PLAN_BYTES))
        finder_refuse_long_plan(finder);
}

/* Starts a kept line that has the current line's number. */
static inline void finder_start_line(plangate_finder *finder)
{
    numbered_start_line(&finder->plan, finder->line.number);
    if (RARELY(line_is_conflict(&finder->line)) && !finder->conflict_line)
        finder->conflict_line = finder->line.number;
}

static inline void finder_keep_line(plangate_finder *finder)
{
    finder_start_line(finder);
    finder_keep_text(finder, finder->line.raw);
}

/* Queues a copy. */
void finder_add(plangate_finder *finder, const plangate_piece *piece);

/* Queues the kept lines as a piece, and forgets them. */
void finder_add_kept(plangate_finder *finder, const struct layout *layout,
                     const struct origin *origin);

void finder_drop_kept(plangate_finder *finder);

/* Queues an error. What follows a newline in the message is the hint. */
void finder_add_fault(plangate_finder *finder, uint64_t line, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

/* The same, with input to quote where literals may be shown. */
void finder_add_quoted_fault(plangate_finder *finder, uint64_t line, const char *message,
                             plangate_text excerpt) __attribute__((cold));

/* Ends the search for lack of memory, unless `succeeded`, which it returns. */
static inline bool finder_check_memory(plangate_finder *finder, bool succeeded)
{
    return lines_check_memory(&finder->unwrap.lines, succeeded);
}

#endif
