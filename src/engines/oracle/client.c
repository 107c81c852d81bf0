/* What SQL*Plus and SQLcl print around a plan. */
#include "base/pattern.h"
#include "engines/oracle/reader.h"
#include "engines/phrases.h"

static const struct line_form forms[] = {
    /* Another engine's client has the same prompt, mostly without the blank. */
    {"SQL> prepare ", LINE_OTHER},
    {"SQL> explain options ", LINE_OTHER},
    {"SQL> explain %w;", LINE_OTHER},
    {"SQL> explain select ", LINE_OTHER},
    {"SQL> get statistics", LINE_OTHER},
    {"SQL>%[ \t]", LINE_PROMPT},
    /* It comes again at every page break, so it cannot promise a plan. */
    {"PLAN_TABLE_OUTPUT", LINE_TRAILER},
    {"%d row%{s} selected.", LINE_TRAILER},
    {"Explained.", LINE_TRAILER},
    {"Elapsed: %d:", LINE_TRAILER},
    {"ERROR at line %d:", LINE_TRAILER}, /* The error itself follows. */
    {"ORA-06512:", LINE_ERROR_SEQUEL},
    {"ORA-01017:", LINE_FAILURE},
    {"ORA-12%[15]%9%9:", LINE_FAILURE},
    {"ORA-%d:", LINE_ERROR},
    {"SP2-0310:", LINE_FAILURE},
    {"SP2-%d:", LINE_ERROR},
    {"Error: cannot fetch ", LINE_FAILURE},
    {"NOTE: cannot fetch plan", LINE_FAILURE},
    {"User has no SELECT privilege", LINE_FAILURE},
};

static const char *const error_phrases[] = {
    "cannot fetch",
    "does not exist",
    "invalid identifier",
    "insufficient privileges",
    "no SELECT privilege",
    "missing expression",
    "not properly ended",
    "unable to open file",
    "logon denied",
    "ambiguously defined",
    NULL,
};

static bool starts_statement(plangate_text line)
{
    return pattern_take(&line, "explain%bplan%b") &&
           (text_take_keyword(&line, "for") || pattern_matches(line, "set%bstatement_id"));
}

static bool ends_statement(plangate_text line)
{
    return text_is_nocase(line, "/");
}

/* "EXPLAIN PLAN SET STATEMENT_ID = 'x' INTO t FOR ...". Its plan is shown by a later query. */
static struct client_command read_explain(plangate_text sql)
{
    struct client_command command = {.kind = COMMAND_EXPLAIN};
    for (struct sql_lexer lexer = {.dialect = &oracle_engine.sql}; sql.size;)
        if (text_is_nocase(sql_take(&lexer, &sql).text, "for"))
            break;
    command.sql = text_trim(sql);
    return command;
}

static struct client_command read_command(plangate_text sql)
{
    sql = text_trim(sql);
    if (text_ends_nocase(sql, "\n/"))
        text_take_end_nocase(&sql, "/");
    plangate_text rest = sql;
    if (pattern_take(&rest, "explain%bplan"))
        return read_explain(rest);
    bool is_query = text_take_keyword(&rest, "select") || text_take_keyword(&rest, "with");
    if (is_query && text_contains_nocase(rest, "dbms_xplan.display"))
        return (struct client_command){
            .kind = COMMAND_EXPLAIN, .owes_plan = true, .keeps_subject = true};
    bool has_plan = is_query || text_take_keyword(&rest, "insert") ||
                    text_take_keyword(&rest, "update") || text_take_keyword(&rest, "delete") ||
                    text_take_keyword(&rest, "merge");
    return (struct client_command){.kind = COMMAND_OTHER, .sql = has_plan ? sql : NO_TEXT};
}

const struct client oracle_client = {
    .forms = TABLE_OF(forms),
    .error_phrases = error_phrases,
    .has_codes = true,
    .continuation_prompt = "%d%[ *\t]%[ \t]",
    .always_prompts = true,
    .starts_statement = starts_statement,
    .ends_statement = ends_statement,
    .read_command = read_command,
};
