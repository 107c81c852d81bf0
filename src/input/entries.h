/* Gives every line an owner: a statement, a message, a plan, or other text.
 *
 * An entry is one of those, with all its lines. Where it ends is decided by structure: an open
 * quote, a prompt, a log's indentation. Other text that looks like part of a plan is an error. */
#ifndef INPUT_ENTRIES_H
#define INPUT_ENTRIES_H

#include "input/client_lines.h"
#include "input/prepared.h"

/* Why a plan must follow. */
enum promise {
    NO_PROMISE,
    PROMISED_BY_EXPLAIN,
    PROMISED_BY_HEADING,
    PROMISED_BY_BANNER,
    PROMISED_BY_LOG,
};

enum writer {
    UNKNOWN_WRITER,
    CLIENT_WRITER,
    SERVER_WRITER,
};

/* The commands that a client has echoed. */
struct session {
    const struct engine *engine; /* Of the latest. */
    bool has_prompts;
    enum command_kind kind;
    uint64_t line;
    bool has_failed; /* An error of it has been reported. */
    unsigned blocks; /* As in struct client_command. */

    struct buffer typed;
    size_t next_typed; /* Commands from here on wait for the plan of an EXPLAIN on their line. */

    /* What the next plan is of. */
    struct buffer name;
    struct buffer comment_name; /* From "-- name: x". It outranks the other. */
    struct buffer sql;
    struct buffer latest_run; /* A client may show its plan without being asked. */
    struct buffer parameters;
    struct buffer warnings; /* Those that belong to no PREPARE. */

    struct prepared_set prepared;
};

struct entries {
    struct client_line said; /* By the current line, if `is_classified`. */
    bool is_classified;
    size_t latest_engine; /* The position of the one that was last sure. It is asked first. */
    enum writer writer;
    bool log_has_prefix;
    struct session session;

    enum promise promise;
    uint64_t promise_line;
    bool closes_plans; /* The client's trailer followed the latest plan that had a heading. */
    bool has_heading;  /* Only borders stand between it and the current line. */
    struct buffer settings;

    /* While in an entry of a log. */
    size_t log_margin; /* Its further lines are indented by this many bytes at least; or 0. */
    bool in_dump;      /* Which is indented likewise. */
    bool has_run;
    double elapsed_ms;
    int64_t ended_at;

    struct buffer previous; /* The line before the current one, if that was other text. */
    uint64_t previous_line;
    size_t row_margin;  /* The indentation of the rows of the latest result; 0 after it. */
    bool follows_stray; /* So more of the same is part of the same error. */
};

/* entries.c */

/* Takes the next entry. False if there is none. */
bool entries_take_next(plangate_finder *finder);

/* Reports what the end of the input leaves unanswered. */
void entries_finish(plangate_finder *finder);
void entries_free(struct entries *entries);

/* probing.c */

/* The surest engine's answer for the current line. `except` may be NULL. */
struct plan_start entries_probe(plangate_finder *finder, const struct engine *except);

/* The engine whose client may have echoed a statement in this line, without a prompt; or NULL. */
const struct engine *echoing_engine(plangate_text line);

/* promises.c */

void entries_note_heading(plangate_finder *finder, uint64_t line);

void entries_promise(plangate_finder *finder, enum promise promise, uint64_t line);

void entries_forget_promise(struct entries *entries);

/* Reports a promise that no plan has kept. */
void entries_settle(plangate_finder *finder);

/* Says what is known of a plan that has been found, or of a fault in its place, and counts the
 * promise as kept. `printed_name` is the name that the plan itself gives, if any. The result holds
 * until the next entry. */
void entries_claim(plangate_finder *finder, plangate_text printed_name, struct origin *origin);

/* Queues an error in place of the plan whose lines were being kept. */
void entries_refuse(plangate_finder *finder, uint64_t line, const char *message);

/* statements.c: each starts at the current line, of which `text` is the statement's part. */

void take_statement(plangate_finder *finder, const struct engine *engine, plangate_text text,
                    bool has_prompt);

/* Returns what the engines make of the line that has ended the statement, if any. */
struct plan_start take_query_text(plangate_finder *finder, const struct engine *engine,
                                  plangate_text text);

/* Whether it has the mark of a plan before any quote or comment. */
bool is_plan_text(const plangate_finder *finder, plangate_text line);

/* What goes past the limit of a line is left out. */
void add_statement_line(plangate_finder *finder, struct buffer *statement, plangate_text text);

/* A log has a PREPARE or an EXPLAIN as it was sent. This is the statement that it is about. */
plangate_text logged_subject(const struct engine *engine, plangate_text sql);

/* session.c */

/* Acts on the commands in `session.typed`, up to the first that owes a plan. */
void session_run(plangate_finder *finder);
void session_note_name(struct session *session, const struct sql_dialect *dialect,
                       plangate_text sql);
void session_add_warning(plangate_finder *finder);
void session_claim(plangate_finder *finder, plangate_text printed_name, struct origin *origin);
void session_forget_subject(struct session *session);
void session_free(struct session *session);

/* dumps.c */

bool starts_dump(plangate_text line);
void take_dump(plangate_finder *finder);

/* messages.c */

/* A server starts each further line of a message with a tab. `margin` is that of its first. */
bool continues_message(const plangate_finder *finder, size_t margin);

/* Starts at the current line, as do the two that follow. */
void take_message(plangate_finder *finder);

/* log_entries.c */

void take_logged_statement(plangate_finder *finder, const struct client_line *said);
void take_logged_plan(plangate_finder *finder);

/* Whether the current line still belongs to the log's entry. If not, it is left unread. */
bool entries_is_in_log_entry(plangate_finder *finder);

#endif
