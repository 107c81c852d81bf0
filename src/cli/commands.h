#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "cli/options.h"

enum exit_status run_check(const struct options *options);
enum exit_status run_show(const struct options *options);
enum exit_status run_diff(const struct options *options);
enum exit_status run_top(const struct options *options);
enum exit_status run_replay(const struct options *options);
enum exit_status run_rules(const struct options *options);
enum exit_status run_tune(const struct options *options);

/* Parses the script at `path`, or the bundled policy if that is NULL. Complains and returns NULL on
 * failure. */
plangate_rules *load_rules(const struct options *options, const char *path);

#endif
