#include "describe.h"

static void print_value_case(const struct option_info *info, unsigned command_set)
{
    printf("        --%s", info->name);
    if (info->letter)
        printf(" | -%c", info->letter);
    printf(") words='");
    if (value_kind_of(info) == A_WORD)
        print_words(info, command_set);
    printf("' paths=%s ;;\n", value_kind_of(info) == A_PATH ? "true" : "false");
}

static void print_command_case(const char *pattern, unsigned command_set)
{
    printf("    %s)\n        case $previous in\n", pattern);
    FOR_EACH_OPTION (info, command_set)
        if (info->argument)
            print_value_case(info, command_set);
    printf("        *) [[ $current != -* ]] || paths=false words='");
    FOR_EACH_OPTION (info, command_set)
        printf(" --%s", info->name);
    printf("' ;;\n        esac\n        ;;\n");
}

void print_bash_completion(void)
{
    printf("# shellcheck shell=bash\n_plangate() {\n    local commands='");
    for (enum command command = 0; command < COMMAND_COUNT; command++)
        printf(" %s", commands[command].name);
    printf(" '\n"
           "    local current=$2 previous=$3 command='' word words='' paths=true\n"
           "    # bash makes three words of --name=value.\n"
           "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
           "        [[ $command || $commands != *\" $word \"* ]] || command=$word\n"
           "    done\n"
           "    [[ $command ]] || words=$commands paths=false\n"
           "    case $command in\n");
    for (enum command command = 0; command < COMMAND_COUNT; command++)
        print_command_case(commands[command].name, 1U << command);
    print_command_case("*", EVERY_COMMAND);
    printf("    esac\n"
           "    mapfile -t COMPREPLY < <(\n"
           "        if $paths; then compgen -f -- \"$current\"; else compgen -W \"$words\" -- "
           "\"$current\"; fi\n"
           "    )\n"
           "}\n"
           "complete -o filenames -F _plangate plangate\n");
}
