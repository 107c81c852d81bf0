/* What impala-shell prints around a plan. */
#include "engines/impala/reader.h"

static const struct line_form forms[] = {
    {"Explain String", LINE_HEADING},
    {"[%w:%d] >%b", LINE_PROMPT},
    {"[%w:%d] %w>%b", LINE_PROMPT},
    {"Fetched %d row(s)", LINE_TRAILER},
    {"Returned %d row(s)", LINE_TRAILER},
    {"ERROR: %sException:", LINE_ERROR},
    {"ERROR: Query %w:%w failed", LINE_ERROR},
    {"Error connecting: ", LINE_FAILURE},
    {"Not connected to Impala", LINE_FAILURE},
};

static const char *const error_phrases[] = {
    "Could not resolve", "Syntax error",     "does not exist", "does not have privileges",
    "is ambiguous",      "Error connecting", "Not connected",  NULL,
};

static struct client_command read_command(plangate_text sql)
{
    if (!text_take_keyword(&sql, "explain"))
        return (struct client_command){.kind = COMMAND_OTHER};
    return (struct client_command){.kind = COMMAND_EXPLAIN, .sql = sql, .owes_plan = true};
}

const struct client impala_client = {
    .forms = TABLE_OF(forms),
    .error_phrases = error_phrases,
    .continuation_prompt = ">%b",
    .read_command = read_command,
};
