/* Follows a psql session or a server log, to tie each plan to its statement and to notice an
 * EXPLAIN that gave no plan. */
#ifndef ENGINES_POSTGRESQL_SESSION_H
#define ENGINES_POSTGRESQL_SESSION_H

#include "engines/postgresql/frames.h"
#include "input/piece.h"

struct session {
    struct buffer statement;
    bool is_typing;        /* The statement has not ended. */
    uint64_t owing_line;   /* Of an EXPLAIN that no plan has followed; else 0. */
    uint64_t found_before; /* How many pieces had been found by then. */
    bool ran_other;        /* The latest statement was echoed, and was no EXPLAIN. */
    bool is_log;

    /* What stands directly above the next plan. */
    bool has_heading;
    size_t ruler_width; /* In columns; 0 without a ruler of one line. */
    bool in_query_text;
    bool in_field;
    struct {
        int64_t ended_at;
        double elapsed_ms;
        bool has_run;
    } run; /* From auto_explain's "duration:". */

    /* The plan being gathered. */
    struct buffer text;
    struct buffer line_offsets;
    uint64_t first_line;
};

bool postgresql_look(plangate_finder *finder);
void postgresql_finish(plangate_finder *finder);
void postgresql_free(plangate_finder *finder);

/* "(15 rows)", in any language. */
bool is_row_count(plangate_text line);

/* A line that is no part of a plan, however it is indented: a prompt, a row count, a log's next
 * entry. */
bool is_session_line(plangate_text line);

/* Notes that a plan must follow the current line. */
void session_owe_plan(plangate_finder *finder);

/* Forgets the statement and all else that stands above the next plan. */
void session_forget(struct session *session);

/* statements.c */

/* Drops "shop=# ", "shop-> ", "shop(# " or "# ". Sets whether the line starts a statement. */
bool session_take_prompt(plangate_text *line, bool *is_first);

/* Returns whether the line was psql's. */
bool session_look_at_statement(plangate_finder *finder, plangate_text line);

/* Keeps the statement that is explained, which has ended after `size` bytes. */
void session_end_statement(plangate_finder *finder, size_t size);

/* The server's message, if the line is an error. */
plangate_text session_error_in(plangate_text line);
void session_report_error(plangate_finder *finder, plangate_text message);

/* log.c: each returns whether the line was the log's. */

bool session_look_at_log(plangate_finder *finder, plangate_text line);
bool session_look_at_query_text(plangate_finder *finder, const struct cell *cell);

/* gathered.c */

/* Starts a new line of the plan being gathered, for the finder's current line. */
void session_start_line(plangate_finder *finder);

/* Adds `count` lines that start at the file's line `first`. */
void session_add_lines(plangate_finder *finder, plangate_text text, uint64_t first, uint32_t count);

/* Stops the reading once that plan is past the limit. */
void session_check_size(plangate_finder *finder);

/* Queues the plan that has been gathered, or a fault in its place. */
void session_add_plan(plangate_finder *finder, const struct layout *layout, bool is_closed);
void session_add_fault(plangate_finder *finder, uint64_t line, const char *message);

bool starts_json(plangate_text words);

/* gather_text.c and gather_json.c: each takes a plan that starts at the current line, or returns
 * having taken little. */
void gather_text(plangate_finder *finder, struct frame frame, bool has_figures, bool is_certain);
void gather_json(plangate_finder *finder, struct frame frame);

#endif
