#include "cli/options.h"

#include <limits.h>
#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

/* The program is installed beside this one. Returns only if it cannot be started. */
static enum exit_status start_program(const struct command_info *command, char **arguments)
{
    char self[PATH_MAX];
    char path[PATH_MAX + NAME_MAX];
    ssize_t size = readlink("/proc/self/exe", self, sizeof self);
    const char *slash = size > 0 ? text_last((plangate_text){self, (size_t)size}, "/") : NULL;
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - self) : 0, self,
                   command->program);
    execvp(path, arguments);
    complain("%s needs the program %s, which cannot be started\n"
             "install it, or build plangate where libpq and MariaDB Connector/C are installed",
             command->name, path);
    return EXIT_TROUBLE;
}

/* By default malloc returns each batch's memory to the kernel, and faults it in for the next. */
static void retain_freed_memory(void)
{
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
}

int main(int count, char **arguments)
{
    retain_freed_memory();
    struct options options;
    enum exit_status status;
    if (options_parse(&options, count, arguments, false, &status)) {
        const struct command_info *command = &commands[options.command];
        status = command->program ? start_program(command, arguments) : command->run(&options);
    }
    options_free(&options);
    return (int)status;
}
