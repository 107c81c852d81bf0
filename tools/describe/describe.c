#include "describe.h"

const struct option_info *option_after(const struct option_info *info, unsigned command_set)
{
    size_t position = info ? (size_t)(info - option_at(0)) + 1 : 0;
    while ((info = option_at(position)) && (info->commands & command_set) != command_set)
        position++;
    return info;
}

enum value_kind value_kind_of(const struct option_info *info)
{
    plangate_text argument = text_of_string(info->argument);
    if (text_is_nocase(argument, "FILE") || text_is_nocase(argument, "PATH"))
        return A_PATH;
    if (text_is_nocase(argument, "FORMAT") || text_is_nocase(argument, "ESTIMATE") ||
        text_has(argument, '|'))
        return A_WORD;
    return argument.size ? ANY_VALUE : NO_VALUE;
}

void print_words(const struct option_info *info, unsigned command_set)
{
    plangate_text argument = text_of_string(info->argument);
    if (text_is_nocase(argument, "FORMAT"))
        print_formats(command_set, " ");
    else if (text_is_nocase(argument, "ESTIMATE"))
        for (plangate_operand i = 0; i < PLANGATE_OPERAND_COUNT; i++)
            printf("%s%s", i ? " " : "", plangate_operand_describe(i)->name);
    else
        for (size_t i = 0; i < argument.size; i++)
            putchar(argument.data[i] == '|' ? ' ' : argument.data[i]);
}

void print_escaped(const char *text, const char *special, const char *escape)
{
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

int main(int count, char **arguments)
{
    plangate_text wanted = text_of_string(count == 2 ? arguments[1] : NULL);
    if (text_is_nocase(wanted, "man")) {
        print_man_page();
    } else if (text_is_nocase(wanted, "bash")) {
        print_bash_completion();
    } else if (text_is_nocase(wanted, "zsh")) {
        print_zsh_completion();
    } else {
        (void)fputs("usage: describe man|bash|zsh\n", stderr);
        return EXIT_TROUBLE;
    }
    return fflush(stdout) == 0 ? EXIT_PASSED : EXIT_TROUBLE;
}
