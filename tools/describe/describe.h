/* Prints the man page and the shell completions from the tables that --help uses. */
#ifndef TOOLS_DESCRIBE_H
#define TOOLS_DESCRIBE_H

#include "cli/help.h"

#include <stdio.h>

void print_man_page(void);
void print_bash_completion(void);
void print_zsh_completion(void);

/* Goes through the options that every command in the set takes. */
#define FOR_EACH_OPTION(info, command_set) \
    for (const struct option_info *info = NULL; (info = option_after(info, command_set));)
const struct option_info *option_after(const struct option_info *info, unsigned command_set);

#define EVERY_COMMAND ((1U << COMMAND_COUNT) - 1)

enum value_kind {
    NO_VALUE,
    ANY_VALUE,
    A_PATH,
    A_WORD, /* One of those that print_words prints. */
};

enum value_kind value_kind_of(const struct option_info *info);

/* The values that an option has under any of these commands, with blanks between them. */
void print_words(const struct option_info *info, unsigned command_set);

/* Prints `escape` before each character that is one of `special`. */
void print_escaped(const char *text, const char *special, const char *escape);

#endif
