#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/options.h"

/* The help for one command, or for the program if that is COMMAND_COUNT. */
void print_help(enum command command);

/* "text, json, jsonl": the formats of any of these commands. */
void print_formats(unsigned command_set, const char *separator);

extern const char help_about[];
extern const char help_paths[];
extern const char *const help_exit_statuses[EXIT_UNDECIDED + 1];

#endif
