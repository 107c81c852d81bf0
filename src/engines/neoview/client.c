/* What sqlci, mxci, trafci and NCI print around a plan. */
#include "base/pattern.h"
#include "engines/neoview/reader.h"

static const struct line_form forms[] = {
    {">>", LINE_PROMPT},
    {"SQL>", LINE_PROMPT},
    {"--- SQL command prepared", LINE_COMPILED},
    {"--- %w", LINE_TRAILER},
    {"***%{ }WARNING", LINE_WARNING},
    {"***%{ }ERROR[8822]", LINE_ERROR_SEQUEL}, /* "The statement was not prepared." */
    {"***%{ }ERROR", LINE_ERROR},
};

static const char *const error_phrases[] = {
    "does not exist", "syntax error",    "was not found",    "is not found",  "was not prepared",
    "already exists", "string overflow", "numeric overflow", "does not have", NULL,
};

/* Commands in these blocks are echoed, and may not be run. */
enum {
    IGNORED_BLOCK = 1 << 0,     /* Between two ?ignore. */
    CONDITIONAL_BLOCK = 1 << 1, /* Between two ?ifMX, or from #if to #endif. */
};

static struct client_command read_directive(plangate_text word)
{
    struct client_command command = {.kind = COMMAND_OTHER};
    if (text_starts_nocase(word, "ignore"))
        command.toggles_blocks = IGNORED_BLOCK;
    else if (text_starts_nocase(word, "ifM"))
        command.toggles_blocks = CONDITIONAL_BLOCK;
    else if (text_starts_nocase(word, "if"))
        command.starts_blocks = CONDITIONAL_BLOCK;
    else if (text_starts_nocase(word, "endif"))
        command.ends_blocks = CONDITIONAL_BLOCK;
    return command;
}

/* Finds the name in "... FROM TABLE(EXPLAIN(NULL, 'Q1'))". */
static struct client_command read_query(plangate_text sql)
{
    plangate_text call =
        text_has(sql, '(') ? text_after(sql, text_find_nocase(sql, "explain")) : NO_TEXT;
    while (text_take_nocase(&call, "explain") && !text_take_nocase(&call, "("))
        call = text_after(call, text_find_nocase(call, "explain"));
    if (!call.size)
        return (struct client_command){.kind = COMMAND_OTHER};
    text_take_until(&call, ',');
    text_take_until(&call, '\'');
    plangate_text name = text_take_until(&call, '\'');
    /* With a filter, no rows may be the right answer; and other columns may make no plan. */
    return (struct client_command){
        .kind = COMMAND_EXPLAIN,
        .name = text_has(name, '%') ? NO_TEXT : name,
        .owes_plan =
            !text_contains_nocase(call, "where") &&
            (text_contains_nocase(sql, "seq_num") || text_contains_nocase(sql, "select *")),
    };
}

static plangate_text fold_in_place(plangate_text name)
{
    for (size_t i = 0; i < name.size && name.data[0] != '"'; i++)
        ((char *)name.data)[i] = to_upper(name.data[i]);
    return name;
}

static struct client_command read_explain(plangate_text operand)
{
    struct client_command command = {.kind = COMMAND_EXPLAIN, .owes_plan = true};
    if (text_take_keyword(&operand, "options") && text_take_nocase(&operand, "'")) {
        text_take_until(&operand, '\'');
        operand = text_trim_start(operand);
    }
    plangate_text rest = operand;
    text_take_keyword(&rest, "statement");
    plangate_text name = text_take_identifier(&rest);
    rest = text_trim(rest);
    if (!rest.size || text_is_nocase(rest, ";"))
        command.name = fold_in_place(name);
    else if (!text_take_keyword(&operand, "for") && !text_take_keyword(&operand, "procedure"))
        command.sql = text_trim(operand);
    return command;
}

static struct client_command read_prepare(plangate_text rest)
{
    plangate_text name = text_take_identifier(&rest);
    rest = sql_skip_comments(&neoview_engine.sql, rest);
    if (!name.size || !text_take_keyword(&rest, "from"))
        return (struct client_command){.kind = COMMAND_OTHER};
    return (struct client_command){.kind = COMMAND_PREPARE, .name = name, .sql = text_trim(rest)};
}

static struct client_command read_command(plangate_text sql)
{
    if (pattern_take(&sql, "%[?#]"))
        return read_directive(sql);
    if (text_take_keyword(&sql, "prepare"))
        return read_prepare(sql);
    if (text_take_keyword(&sql, "explain") || text_take_keyword(&sql, "display_explain"))
        return read_explain(sql);
    if (text_take_keyword(&sql, "execute"))
        return (struct client_command){.kind = COMMAND_EXECUTE, .name = text_take_identifier(&sql)};
    return text_starts_nocase(sql, "select") ? read_query(sql)
                                             : (struct client_command){.kind = COMMAND_OTHER};
}

const struct client neoview_client = {
    .forms = TABLE_OF(forms),
    .error_phrases = error_phrases,
    .has_codes = true,
    .continuation_prompt = "+>",
    .always_prompts = true,
    .read_command = read_command,
    .compiles_once = true,
};
