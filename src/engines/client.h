/* What an engine's clients and its server write around plans. */
#ifndef ENGINES_CLIENT_H
#define ENGINES_CLIENT_H

#include "base/text.h"

enum line_role {
    LINE_OTHER,
    LINE_PROMPT,
    LINE_QUERY_TEXT, /* A label before the statement of the plan that follows. */
    LINE_HEADING,    /* Of a result that is a plan. */
    LINE_BANNER,     /* Of a report, which has a plan further on. */
    LINE_SETTING,    /* It bears on all the plans of the report. */
    LINE_NO_PLAN,    /* The answer for a statement that has none. */
    LINE_TRAILER,
    LINE_COMPILED, /* The trailer of a PREPARE that succeeded. */
    LINE_WARNING,  /* The compiler's, which is kept with the plan. */
    LINE_NOTICE,
    LINE_ERROR,
    LINE_ERROR_SEQUEL, /* It is part of the message before it, and an error if there is none. */
    LINE_FAILURE,      /* An error that hides plans, whichever statement it is about. */
    LINE_DETAIL,       /* More on the message before it. */
    LINE_CAUSE,        /* The statement that caused that message. Only a server's log has it. */
    LINE_LOG,          /* Any other entry that only a server's log has. */
    LINE_LOGGED_STATEMENT,
    /* One that is logged with its duration. It may have been logged before. */
    LINE_TIMED_STATEMENT,
    LINE_LOGGED_PLAN,
};

/* What a line says. */
struct client_line {
    enum line_role role;
    const struct engine *engine;
    plangate_text prefix; /* What a log puts before a message. */
    plangate_text rest;   /* After the prompt or the label. Of a logged plan, its duration. */
    bool is_from_client;  /* The client has put its name before a message. */
};

struct line_form {
    /* As in base/pattern.h. It starts with %d, or a byte that stands for itself. */
    char pattern[44];
    enum line_role role; /* LINE_OTHER leaves the line to other clients. */
};

enum command_kind {
    COMMAND_UNSEEN, /* The client does not echo its commands. */
    COMMAND_OTHER,
    COMMAND_PREPARE,
    COMMAND_EXPLAIN,
    COMMAND_EXECUTE, /* Of a prepared statement, which may itself ask for a plan. */
};

struct client_command {
    enum command_kind kind;
    plangate_text name; /* Of the statement that it prepares, explains or executes. */
    plangate_text sql;  /* What it prepares or explains, or what a client may show a plan of. */
    bool owes_plan;
    bool keeps_subject; /* It shows the plan of what an earlier command has explained. */
    /* A directive can start or end a block whose commands are echoed but may not run. Each kind of
     * block has a bit. */
    unsigned starts_blocks;
    unsigned ends_blocks;
    unsigned toggles_blocks;
};

struct client {
    struct {
        const struct line_form *rows;
        size_t count;
    } forms;

    /* For prompts and messages that can start with any text. Returns whether the line is one. May
     * be NULL. */
    bool (*read_line)(plangate_text line, struct client_line *said);
    bool has_server_log; /* Its errors may be the server's, which are ordinary. */

    /* Phrases of error messages that say why, and hold no value. A blank parts the code of an error
     * from its text if `has_codes`. The list ends with NULL. */
    const char *const *error_phrases;
    bool has_codes;

    const char *continuation_prompt; /* A pattern. */
    bool always_prompts;             /* A line without a prompt is no part of a statement. */

    /* Whether a line without a prompt starts a statement. NULL if there is no such echo. */
    bool (*starts_statement)(plangate_text line);

    /* Whether a line that leaves no quote open ends its statement without a `;`. May be NULL. */
    bool (*ends_statement)(plangate_text line);

    /* `sql` is one statement, and may be changed in place. */
    struct client_command (*read_command)(plangate_text sql);

    const char *parameters_label; /* A pattern, before a logged statement's parameters. */
    bool compiles_once;           /* All the plans of one PREPARE are the same plan. */
};

#endif
