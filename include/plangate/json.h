/* Plans and verdicts as JSON: the text that the command prints, which docs/json.md describes.
 * Include <plangate.h>.
 *
 * On PLANGATE_OK, *json is one line of UTF-8 with a terminator, which the caller gives to
 * plangate_json_free. On PLANGATE_NO_MEMORY it is NULL. */
#ifndef PLANGATE_JSON_H
#define PLANGATE_JSON_H

#include "verdict.h"

/* Options, to be combined with `|`. */
enum {
    PLANGATE_JSON_MASK_LITERALS = 1 << 0, /* As --literals mask does. */
    PLANGATE_JSON_NO_OPERATORS = 1 << 1,  /* Leaves out a plan's "operators", as `check` does. */
};

/* A line of `show --format jsonl`. `file` is the value of its "file", and may be NULL. */
PLANGATE_API plangate_status plangate_plan_json(const plangate_plan *plan, const char *file,
                                                unsigned options, char **json);

/* The "verdict" of `check --format jsonl`. `subject` is what plangate_judge was given. */
PLANGATE_API plangate_status plangate_verdict_json(const plangate_verdict *verdict,
                                                   const plangate_case *subject, unsigned options,
                                                   char **json);

PLANGATE_API void plangate_json_free(char *json);

#endif
