/* What the mysql and mariadb clients, and MySQL Shell, print around a plan. */
#include "base/pattern.h"
#include "engines/mysql/reader.h"

static const struct line_form forms[] = {
    {"EXPLAIN:", LINE_HEADING},
    {"ANALYZE:", LINE_HEADING},
    {"mysql>%b", LINE_PROMPT},
    {"mysql%s>%b", LINE_PROMPT},
    {"MariaDB [%*]>%b", LINE_PROMPT},
    {"MySQL [%*]>%b", LINE_PROMPT},
    {"MySQL %* SQL >%b", LINE_PROMPT},
    {"****%* 1. row *", LINE_TRAILER},
    {"Query OK, %d", LINE_TRAILER},
    {"%d row%{s} in set", LINE_TRAILER},
    {"Empty set", LINE_TRAILER},
    {"Note (Code %d):", LINE_NOTICE},
    {"Warning (Code %d):", LINE_NOTICE},
    /* A `;` after \G sends an empty statement, which does no harm. */
    {"ERROR:%$", LINE_NOTICE},
    {"ERROR: No query specified", LINE_NOTICE},
    {"ERROR 20%9%9 (", LINE_FAILURE},
    {"ERROR 1045 (", LINE_FAILURE},
    {"ERROR %d (%w)", LINE_ERROR},
};

static const char *const error_phrases[] = {
    "doesn't exist",
    "error in your SQL syntax",
    "Unknown column",
    "Unknown database",
    "Unknown EXPLAIN",
    "No database selected",
    "is ambiguous",
    "denied",
    "already exists",
    "Can't connect",
    "has gone away",
    "Lost connection",
    NULL,
};

static bool is_explainable(plangate_text sql)
{
    sql = sql_skip_comments(&mysql_engine.sql, sql);
    return text_starts_nocase(sql, "(") || text_take_keyword(&sql, "select") ||
           text_take_keyword(&sql, "with") || text_take_keyword(&sql, "update") ||
           text_take_keyword(&sql, "delete") || text_take_keyword(&sql, "insert") ||
           text_take_keyword(&sql, "replace");
}

/* FORMAT = 'TREE', with or without the blanks and the quotes. */
static bool take_format(plangate_text *sql)
{
    plangate_text rest = *sql;
    if (!text_take_nocase(&rest, "format") || !text_take_nocase(&rest, "="))
        return false;
    while (rest.size && (is_name_char(rest.data[0]) || rest.data[0] == '\'' || rest.data[0] == '"'))
        rest = text_drop(rest, 1);
    *sql = rest;
    return true;
}

/* Drops the options that only this engine has, and returns whether there were any. */
static bool take_options(plangate_text *sql)
{
    plangate_text rest = *sql;
    text_take_keyword(&rest, "analyze");
    bool has_own = take_format(&rest) || text_take_keyword(&rest, "extended") ||
                   text_take_keyword(&rest, "partitions");
    *sql = text_trim_gap(rest);
    return has_own;
}

/* DESCRIBE and ANALYZE also take a table, and so does EXPLAIN. */
static bool take_synonym(plangate_text *sql)
{
    return text_take_keyword(sql, "analyze") || text_take_keyword(sql, "describe") ||
           text_take_keyword(sql, "desc");
}

static bool ends_statement(plangate_text line)
{
    return text_ends_nocase(line, "\\g") || text_ends_nocase(line, "\\g;");
}

/* What is standard SQL as well is left to the engine that comes later in the list. */
static bool starts_statement(plangate_text line)
{
    if (text_take_keyword(&line, "explain"))
        return take_options(&line) || (ends_statement(line) && is_explainable(line));
    bool is_analyze = text_starts_nocase(line, "analyze");
    return take_synonym(&line) &&
           ((is_analyze && !line.size) || take_options(&line) || is_explainable(line));
}

static struct client_command read_command(plangate_text sql)
{
    if (!text_take_keyword(&sql, "explain") && !take_synonym(&sql))
        return (struct client_command){.kind = COMMAND_OTHER};
    take_options(&sql);
    /* The plan goes into a variable, which is shown later if at all. */
    bool is_stored = pattern_take(&sql, "into%b@%w%b");
    pattern_take(&sql, "for%bschema%b%w%b");
    if (!is_explainable(sql) && !pattern_matches(sql, "table%b%w%{ }%[;\\]") &&
        !pattern_matches(sql, "for%bconnection"))
        return (struct client_command){.kind = COMMAND_OTHER};
    if (!text_take_end_nocase(&sql, "\\g;"))
        text_take_end_nocase(&sql, "\\g");
    return (struct client_command){
        .kind = COMMAND_EXPLAIN,
        .sql = text_starts_nocase(sql, "for") ? NO_TEXT : sql,
        .owes_plan = !is_stored && !text_starts_nocase(sql, "table"),
    };
}

const struct client mysql_client = {
    .forms = TABLE_OF(forms),
    .error_phrases = error_phrases,
    .continuation_prompt = "%[-'\"`/]%{*}>%b",
    .starts_statement = starts_statement,
    .ends_statement = ends_statement,
    .read_command = read_command,
};
