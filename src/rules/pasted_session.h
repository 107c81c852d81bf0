/* Skips what a pasted client transcript has besides the commands that change rules. */
#ifndef RULES_PASTED_SESSION_H
#define RULES_PASTED_SESSION_H

#include "rules/script.h"

/* Where the commands start, after the client's banner. */
const char *skip_banner(const struct script *script);

/* Where the script goes on after a command that changes nothing, and after its output. NULL, with
 * a recorded error, if the command does not end. */
const char *skip_command(struct script *script, plangate_text start);

#endif
