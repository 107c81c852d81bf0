/* What each command and option is, and what it sets. */
#include "base/calendar.h"
#include "base/nearest.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/worker_pool.h"

#include <iconv.h>

const struct command_info commands[COMMAND_COUNT] = {
    [COMMAND_CHECK] = {"check", "PATH...", "give a verdict on every plan: admit, hold or reject", 1,
                       SIZE_MAX, run_check, NULL},
    [COMMAND_SHOW] = {"show", "PATH...", "print each plan's tree, fragments and estimates", 1,
                      SIZE_MAX, run_show, NULL},
    [COMMAND_DIFF] = {"diff", "OLD NEW",
                      "say what changed between two dumps, and fail on a regression", 2, 2,
                      run_diff, NULL},
    [COMMAND_TOP] = {"top", "PATH...", "group a workload by statement and shape, heaviest first", 1,
                     SIZE_MAX, run_top, NULL},
    [COMMAND_REPLAY] = {"replay", "PATH...",
                        "apply a script's execution rules and time-outs to queries that ran", 1,
                        SIZE_MAX, run_replay, NULL},
    [COMMAND_RULES] = {"rules", "[FILE]",
                       "check and list a rule script, or print the bundled policy", 0, 1, run_rules,
                       NULL},
    [COMMAND_TUNE] = {"tune", "PATH...", "print a rule script whose thresholds fit a workload", 1,
                      SIZE_MAX, run_tune, NULL},
    [COMMAND_CAPTURE] =
        {"capture", "[PATH...]",
         "ask a server for the plans of SQL files or of a log, and write a dump for each", 0,
         SIZE_MAX, NULL, "plangate-capture"},
};

#define SETTER(name) static bool name(struct options *options, const char *value, unsigned choice)

/* Defines a setter that cannot fail. */
#define ASSIGNMENT(name, statement) \
    SETTER(name)                    \
    {                               \
        (void)value;                \
        (void)choice;               \
        statement;                  \
        return true;                \
    }

ASSIGNMENT(set_output, options->reports[0].path = strcmp(value, "-") ? value : NULL)
ASSIGNMENT(set_color, options->color = (enum color_choice)choice)
ASSIGNMENT(set_literals, options->mask_literals = options->masks_sql_files = choice == 0)
ASSIGNMENT(set_allow_errors, options->allows_errors = true)
ASSIGNMENT(set_database, options->capture.database = value)
ASSIGNMENT(set_list_sizes, options->capture.lists_sizes = true)
ASSIGNMENT(set_statistics, options->capture.statistics = value)
ASSIGNMENT(set_analyze, options->capture.analyzes = true)
ASSIGNMENT(set_strict, options->strict = true)
ASSIGNMENT(set_service, options->client.service = value)
ASSIGNMENT(set_login, options->client.attributes[PLANGATE_LOGIN] = value)
ASSIGNMENT(set_appl, options->client.attributes[PLANGATE_APPL] = value)
ASSIGNMENT(set_dsn, options->client.attributes[PLANGATE_DSN] = value)
ASSIGNMENT(set_session, options->client.attributes[PLANGATE_SESSION] = value)
ASSIGNMENT(set_fail_on, options->gate.fail_on = (plangate_fail_on)choice)
ASSIGNMENT(set_undecided, options->undecided_passes = choice == 1)
ASSIGNMENT(set_trust_bounds, options->gate.trust_bounds = true)
ASSIGNMENT(set_allow_missing, options->allow_missing = true)
ASSIGNMENT(set_plan, options->chosen_plan = value)
ASSIGNMENT(set_rule, options->chosen_rule = value)
ASSIGNMENT(set_summary, options->summarizes = true)

SETTER(set_timeout)
{
    (void)choice;
    const uint32_t longest = 1000000;
    uint32_t *seconds = &options->capture.timeout_seconds;
    return (count_parse(text_of_string(value), seconds) && *seconds && *seconds <= longest) ||
           complain("--timeout takes whole seconds, from 1 to %u", longest);
}

static bool find_format(const struct options *options, plangate_text name,
                        const struct format **found)
{
    struct buffer known = {0};
    const struct format *format;
    *found = NULL;
    for (size_t i = 0; (format = format_at(i)); i++) {
        if (!(format->commands & 1U << options->command))
            continue;
        buffer_printf(&known, "%s%s", known.size ? ", " : "", format->name);
        if (text_is_nocase(name, format->name))
            *found = format;
    }
    if (!*found)
        complain("%s has no format '%.*s'\nits formats are %s", commands[options->command].name,
                 TEXT_ARGS(name), buffer_string(&known));
    buffer_free(&known);
    return *found;
}

SETTER(set_format)
{
    (void)choice;
    return find_format(options, text_of_string(value), &options->reports[0].format);
}

SETTER(add_report)
{
    (void)choice;
    plangate_text path = text_of_string(value);
    plangate_text name = text_take_until(&path, '=');
    if (!path.size || text_is_nocase(path, "-"))
        return complain(
            "--report takes FORMAT=FILE, not '%s'\n--format chooses what goes to standard output",
            value);
    if (options->report_count == MAX_REPORTS)
        return complain("one run can write at most %d reports", MAX_REPORTS);
    struct report_request *request = &options->reports[options->report_count++];
    request->path = path.data;
    return find_format(options, name, &request->format);
}

static bool find_operand(plangate_text name, plangate_operand *operand)
{
    struct nearest nearest = nearest_to(name);
    for (*operand = 0; *operand < PLANGATE_OPERAND_COUNT; ++*operand) {
        if (text_is_nocase(name, plangate_operand_describe(*operand)->name))
            return true;
        nearest_offer(&nearest, plangate_operand_describe(*operand)->name);
    }
    if (nearest.word)
        return complain("unknown estimate '%.*s'\ndid you mean %s?", TEXT_ARGS(name), nearest.word);
    return complain("unknown estimate '%.*s'\nplangate show lists them", TEXT_ARGS(name));
}

SETTER(set_by)
{
    (void)choice;
    return find_operand(text_of_string(value), &options->by);
}

SETTER(set_limit)
{
    (void)choice;
    uint32_t limit = 0;
    bool is_count = count_parse(text_of_string(value), &limit) && limit;
    options->limit = limit;
    return is_count || complain("--limit takes a number from 1, not '%s'", value);
}

SETTER(set_ratio)
{
    (void)choice;
    options->tolerance.growth_ratio = options->tolerance.ratio =
        number_parse(text_of_string(value));
    return options->tolerance.ratio >= 1 ||
           complain("--ratio takes a number from 1, not '%s'", value);
}

SETTER(set_floor)
{
    (void)choice;
    plangate_text figure = text_of_string(value);
    plangate_text name = text_take_until(&figure, '=');
    double floor = number_parse(figure);
    plangate_operand operand;
    if (!(floor >= 0))
        return complain("--floor takes ESTIMATE=NUMBER, not '%s'", value);
    if (!find_operand(name, &operand))
        return false;
    options->tolerance.floors[operand] = floor;
    return true;
}

SETTER(set_check_interval)
{
    (void)choice;
    double seconds = number_parse(text_of_string(value));
    if (!(seconds >= 0.001 && seconds <= 3600))
        return complain("--check-every takes seconds from 0.001 to 3600, not '%s'", value);
    options->check_interval = llround(seconds * PLANGATE_SECOND);
    return true;
}

SETTER(set_listing_time)
{
    (void)choice;
    const double latest_second = 1e10;
    plangate_text time = text_of_string(value);
    double seconds = number_parse(time);
    if (seconds >= 0 && seconds <= latest_second) {
        options->listing_time = llround(seconds * PLANGATE_SECOND);
        return true;
    }
    return (timestamp_take(&time, &options->listing_time) &&
            (!time.size || text_is_nocase(time, "Z"))) ||
           complain("--at takes seconds, or a time such as 2027-03-01T09:30:00, not '%s'", value);
}

static bool read_percent(const char *name, const char *value, double *percent)
{
    plangate_text figure = text_of_string(value);
    text_take_end_nocase(&figure, "%");
    *percent = number_parse(figure);
    return (*percent >= 0 && *percent <= 100) ||
           complain("--%s takes a percentage from 0 to 100, not '%s'", name, value);
}

SETTER(set_hold)
{
    (void)choice;
    return read_percent("hold", value, &options->hold_percent);
}

SETTER(set_reject)
{
    (void)choice;
    return read_percent("reject", value, &options->reject_percent);
}

SETTER(set_today)
{
    (void)choice;
    plangate_text date = text_of_string(value);
    return (timestamp_take(&date, &options->gate.now) && !date.size) ||
           complain("--today takes a date such as 2027-06-30, not '%s'", value);
}

SETTER(set_jobs)
{
    (void)choice;
    return (count_parse(text_of_string(value), &options->jobs) && options->jobs &&
            options->jobs <= MAX_THREADS) ||
           complain("--jobs takes a number from 1 to %d, not '%s'", MAX_THREADS, value);
}

static bool is_encoding(const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);
    bool is_open = (intptr_t)converter != -1;
    if (is_open)
        iconv_close(converter);
    return (is_open && *name) ||
           complain("unknown encoding '%s'\n`iconv -l` lists the names", name);
}

SETTER(set_encoding)
{
    (void)choice;
    options->encoding = value;
    return is_encoding(value);
}

SETTER(set_rules_encoding)
{
    (void)choice;
    options->rules_encoding = value;
    return is_encoding(value);
}

static bool add_string(struct options *options, string_list *list, const char *value)
{
    const char **slot = LIST_ADD(&options->arena, *list);
    if (slot)
        *slot = value;
    return slot || complain("out of memory");
}

bool options_note_input(struct options *options, const char *path)
{
    return add_string(options, &options->other_inputs, path);
}

SETTER(set_rules)
{
    (void)choice;
    options->rules = value;
    return options_note_input(options, value);
}

SETTER(set_against)
{
    (void)choice;
    options->against = value;
    return options_note_input(options, value);
}

SETTER(set_baseline)
{
    (void)choice;
    options->baseline = (char *)value;
    return options_note_input(options, value);
}

SETTER(add_include)
{
    (void)choice;
    return add_string(options, &options->includes, value);
}

SETTER(add_exclude)
{
    (void)choice;
    return add_string(options, &options->excludes, value);
}

#define ALL (~0U)
#define REPORTERS (~FOR(CAPTURE))
#define WALKERS (~FOR(RULES))
#define READERS (WALKERS & REPORTERS)
#define JUDGES (FOR(CHECK) | FOR(REPLAY))
#define COMPARERS (FOR(CHECK) | FOR(DIFF))

// clang-format off
static const struct option_info options[] = {
    {"rules", 'r', "FILE", JUDGES | FOR(SHOW), "the WMS script to apply; check defaults to the bundled policy", set_rules},
    {"rules-encoding", 0, "NAME", JUDGES | FOR(SHOW), "that script's encoding, such as UTF-16 (default: UTF-8)", set_rules_encoding},
    {"service", 0, "NAME", JUDGES | FOR(SHOW), "apply this service's rules, whatever the connection rules say", set_service},
    {"login", 0, "ROLE", JUDGES | FOR(SHOW), "the client's role, for connection rules", set_login},
    {"appl", 0, "NAME", JUDGES | FOR(SHOW), "the client's application, for connection rules", set_appl},
    {"dsn", 0, "NAME", JUDGES | FOR(SHOW), "the client's data source, for connection rules", set_dsn},
    {"session", 0, "NAME", JUDGES | FOR(SHOW), "the client's session, for connection rules", set_session},
    {"fail-on", 0, "hold|low|medium|high|reject", JUDGES, "the least that fails the gate (default: hold)", set_fail_on},
    {"undecided", 0, "fail|warn", JUDGES | FOR(DIFF), "whether an undecided result exits with 3 or 0 (default: fail)", set_undecided},
    {"trust-bounds", 0, NULL, JUDGES | FOR(SHOW), "compare a lower bound as if it were the value", set_trust_bounds},
    {"check-every", 0, "SECONDS", FOR(REPLAY), "check execution rules this often, and not by WMS's whole minutes", set_check_interval},
    {"at", 0, "TIME", FOR(REPLAY), "list the connections and queries as they stand at this time", set_listing_time},
    {"summary", 0, NULL, FOR(CHECK), "print only the counts by service and rule", set_summary},
    {"against", 0, "OLD.wms", FOR(CHECK), "print only the plans whose verdict differs under that script", set_against},
    {"hold", 0, "PERCENT", FOR(TUNE), "the share of plans to hold, and of executions to warn of (default: 5)", set_hold},
    {"reject", 0, "PERCENT", FOR(TUNE), "the share of plans to reject, and of executions to cancel (default: 1)", set_reject},
    {"rule", 0, "NAME", FOR(RULES), "show only this rule, and the services that use it", set_rule},
    {"strict", 0, NULL, FOR(RULES), "refuse whatever a real WMS would", set_strict},

    {"baseline", 0, "PATH", FOR(CHECK) | FOR(SHOW), "accepted dumps: what regressed or is new and wasteful fails, and old violations pass", set_baseline},
    {"ratio", 0, "N", COMPARERS | FOR(SHOW), "a material change is by more than this factor (default: 3, or 12 for growth of the data)", set_ratio},
    {"floor", 0, "ESTIMATE=N", COMPARERS | FOR(SHOW), "and by at least this much; may be repeated", set_floor},
    {"allow-missing", 0, NULL, FOR(DIFF), "let a statement that only OLD has pass", set_allow_missing},
    {"today", 0, "DATE", FOR(CHECK) | FOR(SHOW), "the day against which waivers expire (default: today in UTC)", set_today},
    {"plan", 0, "WHICH", FOR(SHOW), "only the plans with this first line, name or key", set_plan},
    {"by", 0, "ESTIMATE", FOR(TOP), "what to rank by (default: ACTUAL_TIME, EST_COST or EST_PEAK_ROWS, if all have it)", set_by},
    {"limit", 0, "N", FOR(TOP), "how many groups and tables to list (default: 20 as text, else all)", set_limit},

    {"db", 0, "URL", FOR(CAPTURE), "the server, as postgresql://... or mysql://... (default: libpq's PG variables)", set_database},
    {"list-sizes", 0, NULL, FOR(CAPTURE), "print that server's tables and their rows, for --table-sizes", set_list_sizes},
    {"statistics", 0, "FILE", FOR(CAPTURE), "also plan with the column statistics of pg_dump --statistics-only", set_statistics},
    {"analyze", 0, NULL, FOR(CAPTURE), "run each statement, and roll it back", set_analyze},
    {"timeout", 0, "SECONDS", FOR(CAPTURE), "how long one statement may take (default: 60)", set_timeout},

    {"table-sizes", 0, "FILE", WALKERS, "CSV of tables and their rows, for full scans with a filter; capture plans for these sizes", option_read_tables},
    {"server", 0, "NAME=TYPE", READERS, "a Db2 federated server's type; may be repeated", option_add_server},
    {"servers", 0, "FILE", READERS, "CREATE SERVER statements, or a listing of SYSCAT.SERVERS", option_read_servers},
    {"asynchrony", 0, NULL, READERS, "declare that Db2's federated asynchrony is enabled", option_set_asynchrony},

    {"include", 0, "GLOB", WALKERS, "in folders, read only the files that match; may be repeated", add_include},
    {"exclude", 0, "GLOB", WALKERS, "in folders, leave out what matches; may be repeated", add_exclude},
    {"allow-errors", 0, NULL, FOR(CHECK) | FOR(DIFF) | FOR(CAPTURE), "let statements fail, as in a test suite's log; a transcript's EXPLAIN still must not", set_allow_errors},
    {"encoding", 0, "NAME", ALL, "the input's encoding, such as UTF-16 (default: UTF-8)", set_encoding},
    {"jobs", 'j', "N", REPORTERS, "how many threads to use (default: one for each core)", set_jobs},

    {"format", 'f', "FORMAT", REPORTERS, "the format of the output (default: text)", set_format},
    {"output", 'o', "FILE", ALL, "write there, and replace the file only once it is complete; for capture, a folder", set_output},
    {"report", 0, "FORMAT=FILE", READERS & ~FOR(TUNE), "also write this report; may be repeated", add_report},
    {"literals", 0, "mask|keep", ALL, "what to do with SQL literals (default: keep for show and in SQL files, else mask)", set_literals},
    {"color", 0, "auto|always|never", ALL, "when to use colour; auto honours NO_COLOR (default: auto)", set_color},
    {"help", 'h', NULL, ALL, "print this help", NULL},
    {"version", 'V', NULL, ALL, "print the version", NULL},
};
// clang-format on

const struct option_info *option_at(size_t position)
{
    return position < COUNT_OF(options) ? &options[position] : NULL;
}
