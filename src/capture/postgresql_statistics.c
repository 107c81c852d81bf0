/* Gives resized tables the column statistics in the output of pg_dump --statistics-only. */
#include "base/pattern.h"
#include "capture/postgresql.h"
#include "cli/input.h"

#define CALL "SELECT * FROM pg_catalog.pg_restore_attribute_stats("

enum {
    FIRST_VERSION = 180000,
    LARGEST_FILE = 1 << 30,
};

struct call {
    plangate_text schema;
    plangate_text table;
};

/* Reads the arguments, and returns whether they are all literals, so that the call runs nothing
 * else. */
static bool read_arguments(plangate_text text, struct call *call)
{
    struct sql_lexer lexer = {.dialect = &postgresql_driver.sql};
    plangate_text key = NO_TEXT;
    for (bool follows_cast = false; (text = text_trim_start(text)).size;) {
        if (pattern_matches(text, ")%{; }%$"))
            return true;
        struct sql_token token = sql_take(&lexer, &text);
        if (token.kind == SQL_LITERAL) {
            plangate_text value = text_unquote(token.text);
            call->schema = text_is_nocase(key, "schemaname") ? value : call->schema;
            call->table = text_is_nocase(key, "relname") ? value : call->table;
            key = value;
        } else if (token.kind == SQL_NAME
                       ? !follows_cast
                       : !strchr(",:[]", token.text.data[0]) || token.kind != SQL_SYMBOL) {
            return false;
        }
        follows_cast = text_is_nocase(token.text, ":") || (follows_cast && token.kind == SQL_NAME);
    }
    return false;
}

/* A partitioned table has statistics of its own, and counts as resized if a partition is. */
static bool is_resized(const struct tables *tables, const struct call *call)
{
    const struct table *all = tables->all.items;
    for (const struct named_item *item = name_index_find(&tables->by_name, call->table); item;
         item = item->namesake) {
        uint32_t position = item->position;
        plangate_text name = text_of_string(all[position].name);
        if (!text_equal(text_head(name, name.size - call->table.size - 1), call->schema))
            continue;
        for (uint32_t i = position;
             i < tables->all.count &&
             (i == position || (all[i].parent != PLANGATE_NONE && all[i].parent >= position));
             i++)
            if (all[i].is_resized)
                return true;
    }
    return false;
}

/* psql's own commands, such as \restrict, end with their line. */
static plangate_text skip_to_statement(plangate_text text)
{
    while (text_starts_nocase(text = sql_skip_comments(&postgresql_driver.sql, text), "\\"))
        text_take_until(&text, '\n');
    return text;
}

static bool run_calls(struct connection *connection, const struct tables *tables,
                      plangate_text text)
{
    const char *path = connection->options->capture.statistics;
    const char *start = text.data;
    bool has_calls = false;
    while ((text = skip_to_statement(text)).size) {
        plangate_text sql = sql_take_statement(&postgresql_driver.sql, &text);
        plangate_text arguments = sql;
        struct call call = {0};
        if (!text_take_nocase(&arguments, CALL))
            continue;
        has_calls = true;
        if (!read_arguments(arguments, &call))
            return complain("%s:%zu: this call is not as pg_dump writes it", path,
                            1 + text_count(text_between(start, sql.data), '\n'));
        /* The message could quote a value of the column. */
        if (is_resized(tables, &call) &&
            !succeeded(postgresql_query(connection, "%.*s", TEXT_ARGS(sql))))
            return complain("%s:%zu: the server refuses these statistics", path,
                            1 + text_count(text_between(start, sql.data), '\n'));
    }
    return has_calls ||
           complain("%s holds no column statistics\nmake it with pg_dump --statistics-only", path);
}

bool postgresql_impose_statistics(struct connection *connection, const struct tables *tables)
{
    const struct options *options = connection->options;
    if (PQserverVersion(connection->server) < FIRST_VERSION)
        return complain("--statistics needs PostgreSQL 18 or later");
    struct buffer text = {0};
    plangate_error error = {.message = "the file is larger than the limit of 1 GiB"};
    bool is_read = input_read_all(options->capture.statistics, NULL, LARGEST_FILE, &text, &error) &&
                   text.size <= LARGEST_FILE;
    if (!is_read)
        complain_about(options, options->capture.statistics, "error", &error);
    bool is_imposed = is_read && run_calls(connection, tables, buffer_text(&text));
    buffer_free(&text);
    return is_imposed;
}
