/* Takes the literals out of a plan's text, and leaves its figures. */
#include "capture/postgresql.h"

/* Every other detail is taken to be an expression. */
static bool has_figures_only(plangate_text key)
{
    static const char *const starts[] = {
        "Batches",      "Buckets",  "Buffers",     "Estimates",  "Execution",
        "Full-sort",    "Heap ",    "Hits",        "I/O",        "Index Searches",
        "Memory",       "Planned",  "Planning",    "Pre-sorted", "Query Identifier",
        "Rows Removed", "Settings", "Sort Method", "Storage",    "Subplans Removed",
        "Trigger",      "Tuples",   "Conflicting", "Worker",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(key, starts[i]))
            return true;
    return false;
}

/* Takes an expression, which ends with the first line that leaves no quote open. A masked literal
 * is still a literal, and keeps a leading wildcard, as that decides whether an index can serve. */
static void add_expression(plangate_text *plan, struct buffer *out)
{
    struct sql_lexer lexer = {.dialect = &postgresql_driver.sql};
    for (bool is_label = false; plan->size;) {
        plangate_text rest = *plan;
        struct sql_token token = sql_take(&lexer, &rest);
        if (token.kind == SQL_SPACE && text_has(token.text, '\n'))
            return;
        if (token.kind == SQL_LITERAL && !is_label)
            buffer_add(out, text_starts_nocase(token.text, "'%") ? "'%?'" : "'?'");
        else
            buffer_add_text(out, token.text);
        if (token.kind != SQL_SPACE)
            is_label =
                text_is_nocase(token.text, "SubPlan") || text_is_nocase(token.text, "InitPlan");
        *plan = rest;
    }
}

void postgresql_mask_plan(plangate_text plan, struct buffer *out)
{
    for (bool is_root = true; plan.size; is_root = false) {
        plangate_text line = text_head(plan, text_span(plan, '\n'));
        plangate_text words = text_trim_start(line);
        bool is_kept = is_root || text_starts_nocase(words, "->") || !text_has(line, ':') ||
                       text_contains_nocase(text_head(line, text_span(line, ':')), "  (cost=") ||
                       has_figures_only(words);
        if (!is_kept)
            add_expression(&plan, out);
        buffer_add_text(out, text_take_until(&plan, '\n'));
        buffer_add_char(out, '\n');
    }
}
