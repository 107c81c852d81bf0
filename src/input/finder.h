/* The sequential pass. It shows each line to every engine, and queues what they cut out. */
#ifndef INPUT_FINDER_H
#define INPUT_FINDER_H

#include <plangate/statistics.h>

#include "engines/db2/report.h"
#include "engines/neoview/transcript.h"
#include "engines/postgresql/session.h"
#include "input/lines.h"
#include "input/statistics_match.h"

struct plangate_finder {
    struct lines lines;
    struct transcript neoview;
    struct db2_report db2;
    struct session postgresql;

    plangate_quarry quarry;
    struct piece_queue found;
    struct piece_queue recent_plans; /* When it is snapshots that are sought. */
    plangate_text unread_text;       /* The source of a finder made from text. */
    uint64_t found_count;
    bool found_any; /* Of what is sought. */
    bool is_nested;
    bool reported_nul;
    bool finished;
};

/* Queues a copy of the piece, unless its lines are damaged in a way that every layout shares. */
void finder_add(plangate_finder *finder, const plangate_piece *piece);

/* Queues the lines being held as a piece, and releases them. */
void finder_add_held(plangate_finder *finder, const struct layout *layout, struct origin origin);

/* Queues what is found in text that the current line holds in another form. */
void finder_add_nested(plangate_finder *finder, plangate_text text);

/* Queues an error. What follows a newline in the message is the hint. */
void finder_add_fault(plangate_finder *finder, uint64_t line, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

/* Ends the search for lack of memory, unless `succeeded`, which it returns. */
bool finder_check_memory(plangate_finder *finder, bool succeeded);

#endif
