#include "engines/postgresql/literals.h"

/* Triggers, CTEs and files are named without quotes, so "it's" opens nothing. */
static bool opens_quote(plangate_text line, size_t offset)
{
    char before = (char)(offset ? line.data[offset - 1] : ' ');
    return line.data[offset] == '"' ||
           (line.data[offset] == '\'' && (!is_name_char(before) || before == 'E'));
}

void quoting_follow(struct quoting *quoting, plangate_text line)
{
    for (;
         (quoting->scanned += text_span_any(text_drop(line, quoting->scanned), "'\"")) < line.size;
         quoting->scanned++) {
        if (quoting->quote == line.data[quoting->scanned])
            quoting->quote = 0;
        else if (!quoting->quote && opens_quote(line, quoting->scanned))
            quoting->quote = line.data[quoting->scanned];
    }
}

bool closes_literal(plangate_text rest)
{
    do
        rest = text_after(rest, text_span(rest, '\''));
    while (text_take_nocase(&rest, "''"));
    return text_starts_nocase(rest, "'::") || text_starts_nocase(rest, "')") ||
           text_starts_nocase(rest, "',");
}
