/* The whole command, for what the library lacks: traces, the player and the reports. */
#include "target.h"

#include "cli/options.h"

#include <getopt.h>
#include <sys/mman.h>
#include <unistd.h>

static void run(enum command command, const struct format *format, char *path)
{
    char *arguments[] = {"plangate", (char *)commands[command].name, "-j1", "-o/dev/null",
                         "-f",       (char *)format->name,           path,  NULL,
                         NULL};
    int count = COUNT_OF(arguments) - 2;
    if (command == COMMAND_REPLAY)
        arguments[count++] = "-r" SITE_RULES;
    else if (commands[command].min_paths == 2)
        arguments[count++] = path;
    struct options options;
    enum exit_status status;
    optind = 0;
    REQUIRE(options_parse(&options, count, arguments, false, &status));
    commands[command].run(&options);
    options_free(&options);
}

/* The size chooses the format, so that an input stays a plain file that the command can be
 * given. */
static const struct format *format_for(enum command command, size_t size)
{
    size_t count = 1;
    while (format_at(count))
        count++;
    for (;; size++)
        if (format_at(size % count)->commands & 1U << command)
            return format_at(size % count);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    int file = memfd_create("input", 0);
    REQUIRE(write(file, data, size) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", file);
    for (enum command command = 0; command < COMMAND_COUNT; command++)
        if (COMMANDS & 1U << command)
            run(command, format_for(command, size), path);
    close(file);
    return 0;
}
