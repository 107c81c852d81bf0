#include "cli/help.h"

#include "cli/report/terminal.h"

#include <stdio.h>

enum {
    HELP_WIDTH = 100,
    HELP_COLUMN = 26,
};

const char help_about[] =
    "Reads EXPLAIN output and says what workload rules would do with each query.";

const char help_paths[] =
    "A PATH is a file (plain or gzip), a folder, or - for standard input. Folders are "
    "walked in sorted order, leaving out hidden entries, *.sql, *.md and *.wms.";

static const char help_capture_paths[] = "A PATH is a SQL file, a folder of *.sql files, a log of "
                                         "auto_explain or log_statement, or - for "
                                         "standard input. A comment \"-- name: x\" names a "
                                         "statement, and \"-- params: 42, 'open'\" gives "
                                         "sample values. Everything is rolled back.";

const char *const help_exit_statuses[] = {
    [EXIT_PASSED] = "everything was read and passes",
    [EXIT_GATE_FAILED] = "the gate failed",
    [EXIT_TROUBLE] = "bad usage, a bad rule script, or input that could not be read",
    [EXIT_UNDECIDED] = "nothing failed, but a verdict is undecided",
};

void print_formats(unsigned command_set, const char *separator)
{
    const struct format *format;
    for (size_t i = 0; (format = format_at(i)); i++)
        if (format->commands & command_set && (command_set != FOR(TUNE) || format == &text_format))
            printf("%s%s", i ? separator : "", format->name);
}

static void print_paragraph(const char *text)
{
    struct style style = {.width = HELP_WIDTH};
    struct page page = {.style = &style};
    add_wrapped(&page, &page.out, text_of_string(text), 0);
    printf("\n%s", buffer_string(&page.out));
    page_free(&page);
}

static void print_item(int used, const char *help)
{
    if (used > HELP_COLUMN - 2)
        used = printf("\n") - 1;
    printf("%*s%s\n", HELP_COLUMN - used, "", help);
}

static void print_options(unsigned command_set)
{
    const struct option_info *info;
    for (size_t i = 0; (info = option_at(i)); i++) {
        if ((info->commands & command_set) != command_set)
            continue;
        int used = info->letter ? printf("  -%c, ", info->letter) : printf("      ");
        used += printf("--%s%s%s", info->name, info->argument ? " " : "",
                       info->argument ? info->argument : "");
        print_item(used, info->help);
    }
}

static void print_program_help(void)
{
    printf("Usage: plangate COMMAND [OPTION...] [PATH...]\n");
    print_paragraph(help_about);
    printf("\nCommands:\n");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        print_item(printf("  %s %s", commands[i].name, commands[i].operands), commands[i].summary);
    printf("\nCommon options; plangate COMMAND --help lists the rest:\n");
    print_options((1U << COMMAND_COUNT) - 1);
}

void print_help(enum command command)
{
    if (command == COMMAND_COUNT) {
        print_program_help();
    } else {
        const struct command_info *info = &commands[command];
        printf("Usage: plangate %s [OPTION...] %s\n\n%c%s.\n\nOptions:\n", info->name,
               info->operands, to_upper(info->summary[0]), info->summary + 1);
        print_options(1U << command);
    }
    if (command < COMMAND_COUNT && command != COMMAND_CAPTURE) {
        printf("\nFormats: ");
        print_formats(1U << command, ", ");
        printf("\n");
    }
    if (command != COMMAND_RULES)
        print_paragraph(command == COMMAND_CAPTURE ? help_capture_paths : help_paths);
    printf("\nExit status:\n");
    for (size_t i = 0; i < COUNT_OF(help_exit_statuses); i++)
        if (command != COMMAND_CAPTURE || i == EXIT_PASSED || i == EXIT_TROUBLE)
            printf("  %zu  %s\n", i, help_exit_statuses[i]);
}
