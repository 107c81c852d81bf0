/* Follows a session of sqlci, mxci, trafci or NCI, to tie each plan to its statement and to notice
 * an EXPLAIN that gave no plan. */
#ifndef ENGINES_NEOVIEW_TRANSCRIPT_H
#define ENGINES_NEOVIEW_TRANSCRIPT_H

#include "engines/neoview/statements.h"

enum command_kind {
    COMMAND_UNSEEN, /* The client does not echo its commands. */
    COMMAND_OTHER,
    COMMAND_PREPARE,
    COMMAND_EXPLAIN,
    COMMAND_EXECUTE, /* Of a statement that may select from the EXPLAIN function. */
};

struct transcript {
    struct statements statements;

    /* The latest command. */
    struct buffer typed;
    uint64_t line;
    bool is_typing;
    enum command_kind kind;
    plangate_text subject_name; /* What it explains: slices of `typed` or of a statement. */
    plangate_text subject_sql;
    bool owes_plan;
    struct buffer warnings; /* Those that belong to no PREPARE. */

    struct statement *latest; /* From the latest PREPARE. */
    uint64_t error_line;      /* Of the latest error reported. */
    bool is_ignoring;         /* Between two ?ignore, where commands are echoed but not run. */
    bool in_condition;        /* The same may hold between #if and #endif. */
};

bool transcript_look(plangate_finder *finder);
void transcript_finish(plangate_finder *finder);
void transcript_free(plangate_finder *finder);

/* Whether a line is a prompt, a trailer or a diagnostic, each of which ends a plan. */
bool is_client_line(plangate_text line);

/* Says what is known of the statement of a plan that has been found, and counts the latest command
 * as answered. `printed_name` is the name that the plan itself gives, if any. The result holds
 * until the next line is looked at. */
struct origin transcript_claim(plangate_finder *finder, plangate_text printed_name);

#endif
