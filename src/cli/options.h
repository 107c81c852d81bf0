/* The command line. One table of commands and one of options feed the parser, --help, the man page
 * and shell completion. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/arena.h"
#include "cli/report/report.h"

enum exit_status {
    EXIT_PASSED,
    EXIT_GATE_FAILED,
    EXIT_TROUBLE,
    EXIT_UNDECIDED,
};

enum {
    MAX_REPORTS = 12
};

enum color_choice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER,
};

typedef LIST_OF(const char *) string_list;

struct report_request {
    const struct format *format;
    const char *path; /* NULL for standard output. */
};

struct options {
    enum command command;
    char **paths;
    size_t path_count;
    string_list includes;
    string_list excludes;
    /* The path "." stands for the captured dumps below it, but for the baseline. */
    bool seeks_dumps;
    const char *encoding;
    unsigned jobs;
    plangate_catalog *catalog; /* NULL if no option fills one. */
    string_list other_inputs;  /* Files that options name, which no report may replace. */

    struct report_request reports[MAX_REPORTS]; /* The first is --format and --output. */
    size_t report_count;
    enum color_choice color;
    bool mask_literals;
    bool masks_sql_files; /* Only if that is asked for. */
    bool allows_errors;

    const char *rules;
    const char *rules_encoding;
    bool strict;
    plangate_client client;
    plangate_case gate;
    bool undecided_passes;
    char *baseline;
    plangate_tolerance tolerance;
    bool allow_missing;
    plangate_time check_interval;
    plangate_time listing_time; /* PLANGATE_NEVER without --at. */
    bool summarizes;
    const char *against;
    const char *chosen_rule;
    double hold_percent;
    double reject_percent;

    const char *chosen_plan;
    plangate_operand by; /* PLANGATE_OPERAND_COUNT leaves the choice to `top`. */
    size_t limit;

    struct capture_options {
        const char *database;
        const char *statistics;
        bool lists_sizes;
        bool analyzes;
        uint32_t timeout_seconds;
    } capture;

    struct arena arena;
};

struct command_info {
    const char *name;
    const char *operands;
    const char *summary;
    size_t min_paths;
    size_t max_paths;
    enum exit_status (*run)(const struct options *options);
    const char *program; /* In place of `run`, for a command that needs libraries of its own. */
};

extern const struct command_info commands[COMMAND_COUNT];

struct option_info {
    const char *name;
    char letter;
    const char *argument; /* NULL for a switch; "a|b" for a choice. */
    unsigned commands;
    const char *help;
    /* Returns false once it has said what is wrong. `choice` counts among the choices, if any. */
    bool (*set)(struct options *options, const char *value, unsigned choice);
};

/* NULL past the last. */
const struct option_info *option_at(size_t position);

/* Returns false if the command is not to run, with the status to exit with. A command that has a
 * program gets its options only there, where `is_program`, as they may name a pipe. */
bool options_parse(struct options *options, int count, char **arguments, bool is_program,
                   enum exit_status *status);

void options_free(struct options *options);

/* A copy in which the first report's format adds nothing, for a command that writes it itself. */
struct options options_for_own_report(const struct options *options);

bool options_note_input(struct options *options, const char *path);

/* catalog_options.c */
bool option_add_server(struct options *options, const char *value, unsigned choice);
bool option_read_servers(struct options *options, const char *value, unsigned choice);
bool option_read_tables(struct options *options, const char *value, unsigned choice);
bool option_set_asynchrony(struct options *options, const char *value, unsigned choice);

/* complain.c */

/* Prints "plangate: error: ..." and returns false. What follows a newline is the hint. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints an error or a warning about a file, quoting its line. */
void complain_about(const struct options *options, const char *file, const char *severity,
                    const plangate_error *error);

bool wants_color(const struct options *options, int descriptor);

#endif
