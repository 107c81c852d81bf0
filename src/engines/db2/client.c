/* What Db2's command line processor and its explain tools print around a plan. */
#include "base/pattern.h"
#include "engines/db2/reader.h"

#define PRODUCT "DB2 Universal Database Version"
#define VERSION "DB2_VERSION:"
#define SORT_HEAP "Sort Heap size:"

/* After any error, db2exfmt shows the plan of an older statement. */
static const struct line_form forms[] = {
    {"db2 =>%b", LINE_PROMPT},
    {PRODUCT, LINE_BANNER},
    {"***%{*} EXPLAIN INSTANCE *", LINE_BANNER},
    {VERSION, LINE_SETTING},
    {SORT_HEAP, LINE_SETTING},
    {"SQL%9%9%9%d%[NC]%b", LINE_FAILURE},
    {"DB2%9%9%9%d%[E]%b", LINE_FAILURE},
};

static const char *const error_phrases[] = {
    "is an undefined name",
    "unexpected token",
    "does not have the",
    "is not valid in the context",
    "connection does not exist",
    "could not be found",
    NULL,
};

/* EXPLAIN PLAN prints nothing by itself, and a report has its own statement. */
static struct client_command read_command(plangate_text sql)
{
    (void)sql;
    return (struct client_command){.kind = COMMAND_OTHER};
}

const struct client db2_client = {
    .forms = TABLE_OF(forms),
    .error_phrases = error_phrases,
    .has_codes = true,
    .continuation_prompt = "db2 (cont.) =>",
    .always_prompts = true,
    .read_command = read_command,
};

/* What follows the label in the last line that has it. */
static plangate_text setting(const plangate_piece *piece, const char *label)
{
    plangate_text value = NO_TEXT;
    for (plangate_text rest = piece->origin.settings; rest.size;) {
        plangate_text line = text_take_until(&rest, '\n');
        value = pattern_take(&line, label) ? text_trim(line) : value;
    }
    return value;
}

unsigned db2_report_release(const plangate_piece *piece)
{
    plangate_text version = setting(piece, VERSION);
    return db2_release(version.size ? version : setting(piece, PRODUCT));
}

double db2_report_sort_heap_kb(const plangate_piece *piece)
{
    const double page_kb = 4;
    double pages = db2_number(setting(piece, SORT_HEAP));
    return pages > 0 ? pages * page_kb : NAN;
}
