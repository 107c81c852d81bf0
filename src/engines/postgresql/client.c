/* What psql prints around a plan. */
#include "base/pattern.h"
#include "engines/postgresql/extents.h"
#include "engines/postgresql/reader.h"

static const struct line_form forms[] = {
    {"QUERY PLAN", LINE_HEADING},
    {"(0%{ }%w%*)%$", LINE_NO_PLAN},
    {"(%d%{ }%w)%$", LINE_TRAILER}, /* "(2 rows)", in any language. */
    {"(%d%w %w)%$", LINE_TRAILER},
    {"Query Text:", LINE_QUERY_TEXT},
    {"Query rewrites to nothing", LINE_NO_PLAN},
    {"Utility statements have no plan", LINE_NO_PLAN},
    {"Time: %d", LINE_TRAILER},
    {"#%b", LINE_PROMPT},
    {"LINE %d: ", LINE_ERROR_SEQUEL},
    /* JDBC's clients */
    {"SQL Error [", LINE_ERROR},
    {"[%w] ERROR: ", LINE_ERROR},
    {"[%d-%*] [%w] ERROR: ", LINE_ERROR},
    {"org.postgresql.util.PSQLException", LINE_ERROR},
    /* These have psql's name before them only where it runs a file. */
    {"invalid command \\", LINE_FAILURE},
    {"ungültige Anweisung \\", LINE_FAILURE},
    {"commande \\%w invalide", LINE_FAILURE},
    {"orden \\%w no ", LINE_FAILURE},
    {"неверная команда \\", LINE_FAILURE},
    {"不正なコマンド \\", LINE_FAILURE},
    {"\\%w: ", LINE_FAILURE},
    {"no rows returned for \\gset", LINE_FAILURE},
    {"more than one row returned for \\gset", LINE_FAILURE},
    {"SSL SYSCALL error", LINE_FAILURE},
    {"out of memory for query result", LINE_FAILURE},
    {"could not read from input file", LINE_FAILURE},
    {"connection to server ", LINE_FAILURE},
    {"could not connect to server", LINE_FAILURE},
    {"server closed the connection", LINE_FAILURE},
};

static const char *const error_phrases[] = {
    "No such file or directory",
    "connection to server",
    "server closed the connection",
    "invalid command",
    "command not found",
    "does not exist",
    "syntax error",
    "permission denied",
    "already exists",
    "invalid input",
    "out of range",
    "is ambiguous",
    "unrecognized",
    "timeout",
    "transaction is aborted",
    "there is no parameter",
    NULL,
};

static bool takes_any_keyword(plangate_text *sql, const char *const *keywords)
{
    char first = (char)(sql->size ? to_lower(sql->data[0]) : ' ');
    for (; *keywords; keywords++)
        if (first == **keywords && text_take_keyword(sql, *keywords))
            return true;
    return false;
}

static const char *const explainable[] = {
    "select", "insert",  "update", "delete",  "merge",   "with", "values",
    "table",  "execute", "create", "declare", "refresh", NULL,
};

/* Those that may have a literal of several lines, or that set what a plan depends on. */
static const char *const other_verbs[] = {
    "alter",    "begin", "call",  "comment",  "commit", "copy",    "deallocate",
    "do",       "drop",  "grant", "load",     "notify", "prepare", "reset",
    "rollback", "set",   "show",  "truncate", "vacuum", NULL,
};

static plangate_text without_options(plangate_text sql)
{
    static const char *const options[] = {"analyze", "analyse", "verbose", NULL};
    const struct sql_dialect *dialect = &postgresql_engine.sql;
    pattern_take(&sql, "for:"); /* Rails writes "EXPLAIN for: SELECT ...". */
    plangate_text inside = sql = sql_skip_comments(dialect, sql);
    if (text_take_nocase(&inside, "(") && !text_starts_nocase(inside, "(") &&
        !takes_any_keyword(&inside, explainable))
        text_take_until(&sql, ')');
    sql = text_trim_start(sql);
    while (takes_any_keyword(&sql, options))
        continue;
    return sql;
}

/* A title may start with the same word, as "Explain plan" and "Update: it is slow" do. */
static bool starts_statement(plangate_text line)
{
    if (text_starts_nocase(line, "/*")) {
        line = sql_skip_comments(&postgresql_engine.sql, line);
        if (!line.size)
            return false;
    }
    plangate_text rest = line;
    if (!line.size || !is_letter(line.data[0]))
        return false;
    if (takes_any_keyword(&rest, explainable) || takes_any_keyword(&rest, other_verbs))
        return !pattern_matches(rest, "%[:,]") && !node_name_certainty(line) &&
               !pattern_matches(rest, "INTO %*\"QUERY PLAN\""); /* A plan, exported as SQL. */
    if (!text_take_keyword(&line, "explain"))
        return false;
    line = sql_skip_comments(&postgresql_engine.sql, without_options(line));
    return !line.size || line.data[0] == '(' || takes_any_keyword(&line, explainable) ||
           text_ends_nocase(line, ";");
}

/* The values after psql's \bind need no quotes. A literal may hold the same letters. */
static size_t size_before_bind(plangate_text sql)
{
    if (!text_contains_nocase(sql, "\\bind"))
        return sql.size;
    struct sql_lexer lexer = {.dialect = &postgresql_engine.sql};
    plangate_text rest = sql;
    while (rest.size && !text_starts_nocase(rest, "\\bind"))
        sql_take(&lexer, &rest);
    return sql.size - rest.size;
}

/* Rails and Ecto add the values of the parameters, in double quotes. */
static size_t size_without_values(plangate_text sql)
{
    sql.size = size_before_bind(sql);
    if (text_ends_nocase(text_trim(sql), ";"))
        return sql.size;
    sql.size = text_find_nocase(sql, " [[");
    plangate_text rest = text_drop(sql, text_find_nocase(sql, "$1"));
    return text_ends_nocase(text_trim_end(rest), "]")
               ? (size_t)(rest.data - sql.data) + text_find_nocase(rest, " [")
               : sql.size;
}

static struct client_command read_explain(plangate_text sql)
{
    struct client_command command = {.kind = COMMAND_EXPLAIN, .sql = without_options(sql)};
    plangate_text rest = command.sql;
    /* Other engines' EXPLAIN PLAN and EXPLAIN ALL print nothing by themselves. */
    if (text_take_keyword(&rest, "plan") || text_take_keyword(&rest, "all"))
        return (struct client_command){.kind = COMMAND_OTHER};
    command.owes_plan = true;
    command.sql.size = size_without_values(rest);
    if (text_take_keyword(&rest, "execute"))
        command.name = text_take_identifier(&rest);
    return command;
}

/* "PREPARE name (int, numeric(9, 2)) AS ..." */
static struct client_command read_prepare(plangate_text sql)
{
    struct sql_lexer lexer = {.dialect = &postgresql_engine.sql};
    plangate_text name = text_take_identifier(&sql);
    while (name.size && sql.size)
        if (text_is_nocase(sql_take(&lexer, &sql).text, "as"))
            return (struct client_command){
                .kind = COMMAND_PREPARE, .name = name, .sql = text_trim(sql)};
    return (struct client_command){.kind = COMMAND_OTHER};
}

static struct client_command read_command(plangate_text sql)
{
    if (text_take_keyword(&sql, "explain"))
        return read_explain(sql);
    return text_take_keyword(&sql, "prepare") ? read_prepare(sql)
                                              : (struct client_command){.kind = COMMAND_OTHER};
}

/* Where input is not echoed, an answer follows the prompt. */
static bool read_after_prompt(struct client_line *said)
{
    struct client_line message = *said;
    bool is_error = postgresql_read_message(said->rest, &message) && message.role == LINE_ERROR &&
                    !message.prefix.size;
    said->role = is_error ? LINE_ERROR : LINE_PROMPT;
    return true;
}

static bool read_line(plangate_text line, struct client_line *said)
{
    if (!text_has_any(line, ":#>"))
        return false;
    said->rest = line;
    bool may_be_prompt = text_span_any(line, "= ") < text_span_any(line, " ");
    if (may_be_prompt && pattern_take(&said->rest, "%s=%{*!}%[#>]%b"))
        return read_after_prompt(said);
    /* A statement may have the words of a message in a literal. */
    return postgresql_read_message(line, said) && !(said->prefix.size && starts_statement(line));
}

const struct client postgresql_client = {
    .forms = TABLE_OF(forms),
    .read_line = read_line,
    .has_server_log = true,
    .error_phrases = error_phrases,
    .continuation_prompt = "%s%[-('\"$*]%{*!}%[#>]%b",
    .starts_statement = starts_statement,
    .read_command = read_command,
    .parameters_label = "%{Query }Parameters:",
};
