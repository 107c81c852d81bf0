#include "describe.h"

/* Inside double quotes, where the backslashes before zsh's own special characters survive. */
static void print_description(const char *text)
{
    print_escaped(text, "[]:\"$`", "\\");
}

/* Any option may be repeated: the last one wins, or they add up. */
static void print_specification(const struct option_info *info, unsigned command_set, bool is_short)
{
    if (is_short)
        printf(" \\\n        \"*-%c%s[", info->letter, info->argument ? "+" : "");
    else
        printf(" \\\n        \"*--%s%s[", info->name, info->argument ? "=" : "");
    print_description(info->help);
    printf("]");
    enum value_kind kind = value_kind_of(info);
    if (kind == A_WORD) {
        printf(":%s:(", info->name);
        print_words(info, command_set);
        printf(")");
    } else if (kind != NO_VALUE) {
        printf(":%s:%s", info->argument, kind == A_PATH ? "_files" : " ");
    }
    printf("\"");
}

static void print_arguments(unsigned command_set)
{
    printf("    _arguments -s -S");
    FOR_EACH_OPTION (info, command_set) {
        print_specification(info, command_set, false);
        if (info->letter)
            print_specification(info, command_set, true);
    }
}

void print_zsh_completion(void)
{
    printf("#compdef plangate\n\nlocal -a subcommands=(\n");
    for (enum command command = 0; command < COMMAND_COUNT; command++) {
        printf("    \"%s:", commands[command].name);
        print_description(commands[command].summary);
        printf("\"\n");
    }
    printf(")\n\n# The first word before the cursor that names a command.\n"
           "local -a names=(${subcommands%%%%:*}) typed=(${words[2,CURRENT-1]})\n"
           "typed=(${typed:*names})\n\n"
           "case $typed[1] in\n");
    for (enum command command = 0; command < COMMAND_COUNT; command++) {
        printf("%s)\n", commands[command].name);
        print_arguments(1U << command);
        printf(" \\\n        '1:command:' '*:path:_files'\n    ;;\n");
    }
    printf("*)\n");
    print_arguments(EVERY_COMMAND);
    printf(" \\\n        '1:command:{_describe command subcommands}'\n    ;;\nesac\n");
}
