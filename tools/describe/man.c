#include "describe.h"

static void print_roff(const char *text)
{
    print_escaped(text, "-\\", "\\");
}

/* "\&" keeps a line that starts with a dot from being a request. */
static void print_line(const char *text)
{
    printf("\\&");
    print_roff(text);
    printf("\n");
}

static void print_option(const struct option_info *info)
{
    printf(".TP\n");
    if (info->letter)
        printf("\\fB\\-%c\\fR, ", info->letter);
    printf("\\fB\\-\\-");
    print_roff(info->name);
    if (info->argument)
        printf(" \\fI%s", info->argument);
    printf("\\fR\n");
    print_line(info->help);
}

static void print_command(enum command command)
{
    const struct command_info *info = &commands[command];
    printf(".SS plangate %s [OPTION...] %s\n%c", info->name, info->operands,
           to_upper(info->summary[0]));
    print_roff(info->summary + 1);
    if (command != COMMAND_CAPTURE) {
        printf(".\nFormats: ");
        print_formats(1U << command, ", ");
    }
    printf(".\n");
    FOR_EACH_OPTION (option, 1U << command)
        if ((option->commands & EVERY_COMMAND) != EVERY_COMMAND)
            print_option(option);
}

static void print_estimates(void)
{
    printf(".SH ESTIMATES\nRules and options name these.\n");
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        const plangate_operand_info *info = plangate_operand_describe(operand);
        printf(".TP\n.B %s\n", info->name);
        print_line(info->meaning);
    }
}

void print_man_page(void)
{
    printf(".TH PLANGATE 1 \"\" \"plangate %s\" \"User Commands\"\n.nh\n.ad l\n",
           plangate_version());
    printf(".SH NAME\nplangate \\- gate query plans with workload rules\n");
    printf(".SH SYNOPSIS\n.B plangate\n.I COMMAND\n.RI [ OPTION ...]\n.RI [ PATH ...]\n");
    printf(".SH DESCRIPTION\n");
    print_line(help_about);
    printf(".PP\n");
    print_line(help_paths);
    printf(".SH OPTIONS\nEvery command takes these.\n");
    FOR_EACH_OPTION (option, EVERY_COMMAND)
        print_option(option);
    printf(".SH COMMANDS\n");
    for (enum command command = 0; command < COMMAND_COUNT; command++)
        print_command(command);
    print_estimates();
    printf(".SH EXIT STATUS\n");
    for (size_t i = 0; i < COUNT_OF(help_exit_statuses); i++) {
        printf(".TP\n.B %zu\n", i);
        print_line(help_exit_statuses[i]);
    }
    printf(".SH ENVIRONMENT\n"
           ".TP\n.B NO_COLOR\nturns colour off, unless \\fB\\-\\-color always\\fR is given\n"
           ".TP\n.B COLUMNS\nthe width to which text is fitted\n"
           ".TP\n.B TMPDIR\nthe folder for temporary files, in place of /tmp\n");
}
