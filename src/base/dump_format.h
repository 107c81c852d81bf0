/* The words of a dump, which `capture` writes and the finder reads. docs/capture.md has the format.
 *
 * People keep dumps in git, so every version that has been released must stay readable. */
#ifndef BASE_DUMP_FORMAT_H
#define BASE_DUMP_FORMAT_H

#define DUMP_START "plangate dump "
#define DUMP_VERSION 1

#define DUMP_NAME "name:"
#define DUMP_SOURCE "source:" /* file:line */
#define DUMP_EXECUTIONS "executions:"
#define DUMP_TABLE "table:" /* The name, a blank and the rows. It may be repeated. */

/* Each of these two has an indented block below it. */
#define DUMP_STATEMENT "statement:"
#define DUMP_PLAN "plan:"
#define DUMP_INDENT "    "

#define DUMP_END "end of dump"

#endif
