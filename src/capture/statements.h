/* The statements to capture, each with the name of its dump. */
#ifndef CAPTURE_STATEMENTS_H
#define CAPTURE_STATEMENTS_H

#include "capture/driver.h"
#include "capture/verbs.h"

/* A server may log one execution in several ways, so each way is counted apart. */
enum log_kind {
    LOGGED_AT_START,
    LOGGED_AT_END,
    LOGGED_WITH_PLAN,
    LOG_KIND_COUNT,
};

/* A connection that a log tells of. */
struct logged_session {
    uint64_t id; /* 0 stands for all that the log does not tell apart. */
    struct session_state session;
    uint64_t latest_start; /* A hash of the SQL that it was last logged to start. */
    bool is_lost;          /* Its settings are not known, so its statements cannot be planned. */
    UT_hash_handle hh;
};

struct statement {
    const char *name; /* It holds no slash, and does not start with a dot. */
    const char *file;
    const char *stem; /* The file's name below the folder that was given, without ".sql". */
    uint64_t line;
    plangate_text sql;    /* Without its `;`. */
    plangate_text values; /* Of its parameters: "1, 'a'", or "$1 = 1" or "id = 1". */
    struct settings settings;
    uint64_t key; /* Of its SQL and, if it is logged, its settings. */
    bool is_logged;
    uint64_t counts[LOG_KIND_COUNT];
    const char *dump; /* Once it has been captured. */
    UT_hash_handle hh;
};

/* Set the first two fields, and leave the rest zero. */
struct statements {
    const struct options *options;
    const struct driver *driver;
    LIST_OF(struct statement *) all;
    struct statement *logged;        /* By key. */
    struct logged_session *sessions; /* They go on from one file of a log to the next. */
    struct name_index setting_pool;
    struct name_index by_name; /* Once all have been read, as is the next. */
    struct name_index by_file;
    bool has_log;
    bool is_incomplete; /* Some input could not be read. */
    struct arena arena;
};

/* Reads the paths of the command line, and names each statement. Complains of what it cannot
 * read. */
void statements_read(struct statements *statements);

/* Adds a statement that has its own copies of `sql` and `values`. */
struct statement *statements_add(struct statements *statements, const char *file, uint64_t line,
                                 plangate_text sql, plangate_text values);

/* Keeps a name, with a dash for each byte that a file's name should not have. */
const char *statements_keep_name(struct statements *statements, plangate_text name);

/* One that has no settings yet. */
struct session_state statements_new_session(struct statements *statements);

uint64_t statement_executions(const struct statement *statement);

void statements_free(struct statements *statements);

struct input;

/* sql_files.c and logs.c */
void read_sql_file(struct statements *statements, struct input *input, const char *path,
                   const char *stem);
void read_log(struct statements *statements, struct input *input, const char *file);

#endif
