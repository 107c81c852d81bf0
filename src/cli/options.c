#include "cli/options.h"

#include "base/nearest.h"
#include "cli/help.h"

#include <getopt.h>
#include <stdio.h>
#include <time.h>

enum {
    MAX_OPTIONS = 64,
    FIRST_LONG_CODE = 256,
};

struct getopt_tables {
    char letters[2 * MAX_OPTIONS + 2];
    struct option names[MAX_OPTIONS + 1];
};

static void fill_tables(struct getopt_tables *tables)
{
    *tables = (struct getopt_tables){.letters = ":"};
    char *letter = tables->letters + 1;
    const struct option_info *info;
    for (size_t i = 0; (info = option_at(i)); i++) {
        tables->names[i] =
            (struct option){info->name, info->argument ? required_argument : no_argument, NULL,
                            FIRST_LONG_CODE + (int)i};
        if (info->letter)
            *letter++ = info->letter;
        if (info->letter && info->argument)
            *letter++ = ':';
    }
}

static const struct option_info *option_for(int code)
{
    const struct option_info *info;
    for (size_t i = 0; (info = option_at(i)); i++)
        if (code == info->letter || code == FIRST_LONG_CODE + (int)i)
            return info;
    return NULL;
}

static bool refuse_word(const char *what, const char *typed, const char *dashes, const char *meant)
{
    if (meant)
        return complain("unknown %s '%s'\ndid you mean %s%s?", what, typed, dashes, meant);
    return complain("unknown %s '%s'\nplangate --help lists them", what, typed);
}

static bool refuse_option(int code, const char *argument)
{
    const struct option_info *info = optopt ? option_for(optopt) : NULL;
    if (info)
        return code == ':' ? complain("--%s needs a value: %s", info->name, info->argument)
                           : complain("--%s takes no value", info->name);
    if (optopt)
        return refuse_word("option", (char[]){'-', (char)optopt, '\0'}, "", NULL);
    plangate_text name = text_after(text_of_string(argument), 2);
    struct nearest nearest = nearest_to(text_take_until(&name, '='));
    for (size_t i = 0; (info = option_at(i)); i++)
        nearest_offer(&nearest, info->name);
    char typed[64]; /* Without its value, which may hold a password. */
    (void)snprintf(typed, sizeof typed, "%.*s", (int)strcspn(argument, "="), argument);
    return refuse_word("option", typed, "--", nearest.word);
}

static bool choose_command(struct options *options, const char *name)
{
    struct nearest nearest = nearest_to(text_of_string(name));
    for (options->command = 0; options->command < COMMAND_COUNT; options->command++) {
        if (strcmp(commands[options->command].name, name) == 0)
            return true;
        nearest_offer(&nearest, commands[options->command].name);
    }
    return refuse_word("command", name, "", nearest.word);
}

/* An option as it was given. They take effect once the command is known. */
struct given {
    const struct option_info *info;
    const char *value;
};

static bool apply(struct options *options, struct given given)
{
    const struct option_info *info = given.info;
    if (!(info->commands & 1U << options->command))
        return complain("%s does not take --%s\nplangate %s --help lists its options",
                        commands[options->command].name, info->name,
                        commands[options->command].name);
    plangate_text choices = text_of_string(info->argument);
    if (!text_has(choices, '|'))
        return info->set(options, given.value, 0);
    for (unsigned choice = 0; choices.size; choice++)
        if (text_is_nocase(text_take_until(&choices, '|'), given.value))
            return info->set(options, given.value, choice);
    return complain("--%s takes %s, not '%s'", info->name, info->argument, given.value);
}

static bool check_paths(const struct options *options)
{
    const struct command_info *command = &commands[options->command];
    if (options->path_count >= command->min_paths && options->path_count <= command->max_paths)
        return true;
    return complain("too %s arguments\nusage: plangate %s [OPTION...] %s",
                    options->path_count < command->min_paths ? "few" : "many", command->name,
                    command->operands);
}

static bool check_reports(const struct options *options)
{
    for (size_t i = 1; i < options->report_count; i++)
        for (size_t j = 0; j < i; j++)
            if (options->reports[j].path &&
                strcmp(options->reports[i].path, options->reports[j].path) == 0)
                return complain("two reports would go to %s", options->reports[i].path);
    return true;
}

/* These options replace the usual report with one of their own. */
static bool check_own_report(const struct options *options)
{
    bool lists = options->listing_time != PLANGATE_NEVER;
    const char *name = options->against ? "against" : options->summarizes ? "summary" : "at";
    const struct format *format = options->reports[0].format;
    if (options->summarizes && options->against)
        return complain("give either --summary or --against");
    if (lists && options->report_count > 1)
        return complain("--at writes one report\nchoose it with --format and --output");
    if (!lists && !options->summarizes && !options->against)
        return true;
    return format == &text_format || format == &json_format ||
           complain("--%s writes text or json, not %s\n%s", name, format->name,
                    lists ? "" : "--report FORMAT=FILE writes the usual report beside it");
}

static bool print_requested(const struct options *options, char letter, enum exit_status *status)
{
    if (letter == 'V')
        printf("plangate %s\n", plangate_version());
    else
        print_help(options->command);
    *status = fflush(stdout) == 0 ? EXIT_PASSED : EXIT_TROUBLE;
    return false;
}

bool options_parse(struct options *options, int count, char **arguments, bool is_program,
                   enum exit_status *status)
{
    *status = EXIT_TROUBLE;
    *options = (struct options){.command = COMMAND_COUNT,
                                .reports = {{format_at(0), NULL}},
                                .report_count = 1,
                                .gate = {.now = time(NULL) * PLANGATE_SECOND},
                                .tolerance = plangate_default_tolerance(),
                                .by = PLANGATE_OPERAND_COUNT,
                                .limit = SIZE_MAX,
                                .listing_time = PLANGATE_NEVER,
                                .hold_percent = 5,
                                .reject_percent = 1,
                                .capture.timeout_seconds = 60};
    struct getopt_tables tables;
    fill_tables(&tables);
    LIST_OF(struct given) given = {0};
    char request = 0;
    for (int code;
         (code = getopt_long(count, arguments, tables.letters, tables.names, NULL)) != -1;) {
        const struct option_info *info = option_for(code);
        if (!info)
            return refuse_option(code, arguments[optind - 1]);
        struct given *slot = info->set ? LIST_ADD(&options->arena, given) : NULL;
        if (slot)
            *slot = (struct given){info, optarg};
        else if (info->set)
            return complain("out of memory");
        else
            request = info->letter;
    }
    if (optind < count && strcmp(arguments[optind], "help") == 0) {
        request = 'h';
        optind++;
    }
    if (optind < count && !choose_command(options, arguments[optind]))
        return false;
    if (request)
        return print_requested(options, request, status);
    if (optind == count)
        return complain(
            "no command\nusage: plangate COMMAND [OPTION...] PATH...; plangate --help says more");
    if (commands[options->command].program && !is_program)
        return true;
    options->paths = arguments + optind + 1;
    options->path_count = (size_t)(count - optind - 1);
    options->mask_literals = options->command != COMMAND_SHOW;
    for (uint32_t i = 0; i < given.count; i++)
        if (!apply(options, given.items[i]))
            return false;
    return check_paths(options) && check_reports(options) && check_own_report(options);
}

struct options options_for_own_report(const struct options *options)
{
    static const struct format blank_format = {.name = "text"};
    struct options copy = *options;
    copy.reports[0].format = &blank_format;
    return copy;
}

void options_free(struct options *options)
{
    plangate_catalog_free(options->catalog);
    arena_free(&options->arena);
}
