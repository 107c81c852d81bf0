/* `plangate capture`: the one program that talks to a server. */
#include "base/error.h"
#include "capture/dump.h"
#include "capture/folder.h"
#include "capture/parameters.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/report/phrases.h"

#include <math.h>

#define GIVE_VALUES "give sample values in a comment: -- params: 42, 'open'"

struct capture {
    const struct options *options;
    const struct driver *driver;
    struct connection *connection;
    struct statements statements;
    struct tables tables;
    uint64_t captured;
    bool has_failures;
};

static bool check_options(const struct options *options, const struct driver *driver)
{
    const struct capture_options *capture = &options->capture;
    for (size_t i = 0; i < options->path_count; i++)
        if (strstr(options->paths[i], "://"))
            return complain("a URL is no path\ngive the server with --db");
    if (capture->lists_sizes)
        return (!options->path_count && !options->catalog && !capture->analyzes &&
                !capture->statistics) ||
               complain("--list-sizes takes no path, and only --db, --timeout and --output");
    if (!options->path_count || !options->reports[0].path)
        return complain(
            "capture needs a folder for its dumps, and SQL files or a log\n"
            "usage: plangate capture [--db URL] [--table-sizes FILE] -o FOLDER PATH...");
    if (options->catalog && capture->analyzes)
        return complain("--table-sizes cannot be combined with --analyze\n"
                        "a statement would run on few rows, and seem fast");
    if (options->catalog && !driver->impose_sizes)
        return complain(
            "this kind of server cannot be given --table-sizes without a lasting change\n"
            "capture from a database that is about as large as production's");
    return !capture->statistics || options->catalog || complain("--statistics needs --table-sizes");
}

static bool list_sizes(struct capture *capture)
{
    struct buffer text = {0};
    struct output output;
    tables_add_up_partitions(&capture->tables);
    tables_list(&capture->tables, &text);
    bool is_written = output_open(&output, capture->options->reports[0].path) &&
                      output_write(&output, text_of_string(string_of(&text)));
    buffer_free(&text);
    return output_close(&output, is_written) && is_written;
}

static bool impose_sizes(struct capture *capture)
{
    struct tables *tables = &capture->tables;
    if (!tables_take_sizes(tables, capture->options->catalog))
        return complain("--table-sizes gives the size of no table of this database\n"
                        "run the migrations first, and check the names of the schemas");
    if (!capture->driver->impose_sizes(capture->connection, tables))
        return false;
    for (uint32_t i = 0; i < tables->all.count; i++) {
        const struct table *table = &tables->all.items[i];
        if (table->failure)
            capture->has_failures |=
                !complain("cannot give %s its size: %s\n--table-sizes needs a superuser",
                          table->name, table->failure);
    }
    return true;
}

__attribute__((format(printf, 4, 5))) static void report(struct capture *capture,
                                                         const struct statement *statement,
                                                         const char *severity, const char *format,
                                                         ...)
{
    plangate_error error;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&error, PLANGATE_BAD_INPUT, statement->line, format, arguments);
    va_end(arguments);
    progress_clear();
    complain_about(capture->options, statement->file, severity, &error);
    capture->has_failures |= strcmp(severity, "error") == 0;
}

static void keep_answer(struct capture *capture, struct statement *statement,
                        struct request request, struct answer *answer)
{
    bool masks = request.masks;
    struct buffer dump = {0};
    plangate_error error;
    const char *severity =
        capture->options->allows_errors && !answer->is_fatal ? "warning" : "error";
    if (answer->error.size && masks && !answer->error_is_safe)
        report(capture, statement, severity,
               "%s failed with SQLSTATE %s\n--literals keep shows the message", statement->name,
               answer->code);
    else if (answer->error.size)
        report(capture, statement, severity, "%s failed: %s%s", statement->name,
               string_of(&answer->error), request.unbound ? "\n" GIVE_VALUES : "");
    else if (!dump_write(&dump, capture->driver, &capture->tables, statement,
                         text_of_string(string_of(&answer->plan)), masks, &error))
        report(capture, statement, "error", "%s: %s", statement->name, error.message);
    else
        statement->dump = keep_text(&capture->statements.arena, text_of_string(string_of(&dump)));
    if (statement->dump && answer->warning && !statement->is_logged)
        report(capture, statement, "warning", "%s: %s", statement->name, answer->warning);
    capture->captured += statement->dump != NULL;
    buffer_free(&dump);
}

/* Returns false if the connection is lost. */
static bool capture_statement(struct capture *capture, struct statement *statement)
{
    struct buffer sql = {0};
    const struct options *options = capture->options;
    struct request request = {.settings = statement->settings,
                              .masks = statement->is_logged ? options->mask_literals
                                                            : options->masks_sql_files};
    struct answer answer = {0};
    plangate_text spare = bind_parameters(&capture->driver->sql, statement->sql, statement->values,
                                          &sql, &request.unbound);
    request.sql = text_of_string(string_of(&sql));
    if (spare.size && !statement->is_logged) {
        report(capture, statement, "error",
               "%s: a sample value belongs to no parameter\n"
               "give values in order, or as name = value",
               statement->name);
    } else if (request.unbound &&
               (options->capture.analyzes || !capture->driver->has_generic_plans)) {
        report(capture, statement, "error",
               "%s: it cannot %s without values for its parameters\n" GIVE_VALUES, statement->name,
               options->capture.analyzes ? "run" : "be planned");
    } else {
        capture->driver->explain(capture->connection, request, &answer);
        keep_answer(capture, statement, request, &answer);
    }
    buffer_free(&sql);
    buffer_free(&answer.plan);
    buffer_free(&answer.error);
    return !answer.is_fatal;
}

static bool capture_all(struct capture *capture)
{
    if (capture->options->catalog && !impose_sizes(capture))
        return false;
    for (uint32_t i = 0; i < capture->statements.all.count; i++) {
        if (!capture_statement(capture, capture->statements.all.items[i]))
            return complain("the connection is lost, so no dump was written");
        progress_show(i + 1, "statements");
    }
    progress_clear();
    return true;
}

static void warn_of_unsized_tables(const struct capture *capture)
{
    for (uint32_t i = 0; capture->options->catalog && i < capture->tables.all.count; i++) {
        const struct table *table = &capture->tables.all.items[i];
        if (!table->is_planned || table->has_partitions || !isnan(table->wanted))
            continue;
        plangate_error warning;
        error_set(&warning, PLANGATE_OK, 0,
                  "--table-sizes gives no size for %s, so harm to it may go unseen", table->name);
        complain_about(capture->options, "plangate", "warning", &warning);
    }
}

static bool write_dumps(const struct capture *capture)
{
    const char *folder = capture->options->reports[0].path;
    uint64_t removed = 0;
    uint64_t resized = 0;
    uint64_t failed = capture->statements.all.count - capture->captured;
    warn_of_unsized_tables(capture);
    bool is_written = folder_update(folder, &capture->statements, &removed);
    for (uint32_t i = 0; i < capture->tables.all.count; i++)
        resized += capture->tables.all.items[i].is_resized;
    struct buffer line = {0};
    add_count(&line, capture->captured, "statement");
    buffer_add(&line, " captured");
    if (capture->options->catalog) {
        buffer_add(&line, ", with ");
        add_count(&line, resized, "table");
        buffer_add(&line, " resized");
    }
    if (failed)
        buffer_printf(&line, "; %llu failed", (unsigned long long)failed);
    if (removed) {
        buffer_add(&line, "; ");
        add_count(&line, removed, "old dump");
        buffer_add(&line, " removed");
    }
    is_written &= puts(string_of(&line)) >= 0 && fflush(stdout) == 0;
    buffer_free(&line);
    return is_written;
}

static bool read_statements(struct capture *capture)
{
    struct statements *statements = &capture->statements;
    *statements = (struct statements){.options = capture->options, .driver = capture->driver};
    statements_read(statements);
    if (!statements->all.count)
        return !statements->is_incomplete && complain("no statement that has a plan was found");
    return folder_prepare(capture->options->reports[0].path);
}

/* The server is left before any file is written, so an interruption changes nothing. */
static bool run(struct capture *capture)
{
    const struct driver *driver = capture->driver;
    bool lists_sizes = capture->options->capture.lists_sizes;
    if (!check_options(capture->options, driver) || (!lists_sizes && !read_statements(capture)) ||
        !(capture->connection = driver->connect(capture->options)))
        return false;
    bool is_done = driver->list_tables(capture->connection, &capture->tables) &&
                   (lists_sizes || capture_all(capture));
    driver->close(capture->connection);
    return is_done && (lists_sizes ? list_sizes(capture) : write_dumps(capture));
}

int main(int count, char **arguments)
{
    struct options options;
    enum exit_status status;
    struct capture capture = {.options = &options};
    if (options_parse(&options, count, arguments, true, &status)) {
        bool is_done = (options.command == COMMAND_CAPTURE ||
                        complain("this program is run as: plangate capture")) &&
                       (capture.driver = driver_for(options.capture.database)) && run(&capture);
        status = is_done && !capture.has_failures && !capture.statements.is_incomplete
                     ? EXIT_PASSED
                     : EXIT_TROUBLE;
    }
    statements_free(&capture.statements);
    tables_free(&capture.tables);
    options_free(&options);
    return (int)status;
}
