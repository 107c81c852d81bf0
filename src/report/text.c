/* The text format, and its report for `check`. */
#include "report/text.h"

#include "report/phrases.h"
#include "report/reasons.h"
#include "report/terminal.h"

enum {
    STATEMENT_SAMPLE = 72
};

static enum color color_of(const plangate_verdict *verdict)
{
    if (verdict->fails)
        return COLOR_RED;
    return verdict->outcome == PLANGATE_UNDECIDED ? COLOR_MAGENTA : COLOR_YELLOW;
}

static void text_check(struct page *page, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    if (!is_notable(verdict))
        return;
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    struct buffer *out = &page->out;
    add_color(page, out, COLOR_BOLD);
    add_place(out, entry->file, summary->line);
    buffer_add(out, ": ");
    add_color(page, out, color_of(verdict));
    add_verdict(out, verdict);
    add_color(page, out, COLOR_NONE);
    if (!verdict->route.service->predefined) {
        buffer_add(out, ", in service ");
        add_plain(out, text_of_string(verdict->route.service->name));
    }
    buffer_add(out, summary->name.size ? ": " : "");
    add_plain(out, summary->name);
    buffer_add(out, summary->statement.size ? ": " : "");
    add_sql(page, out, summary->statement, STATEMENT_SAMPLE);
    buffer_add_char(out, '\n');
    add_reasons(out, entry, "  ");
}

static void plan(struct page *page, const struct entry *entry)
{
    (entry->verdict ? text_check : text_show)(page, entry);
}

static void end(struct page *page, const struct totals *totals)
{
    enum command command = page->style->command;
    if (command == COMMAND_RULES || (command == COMMAND_SHOW && totals->plans + totals->errors < 2))
        return;
    if (page->ledger)
        text_ledger(page, page->ledger);
    add_color(page, &page->out, COLOR_BOLD);
    add_totals(page, &page->out, totals);
    add_color(page, &page->out, COLOR_NONE);
    buffer_add_char(&page->out, '\n');
}

const struct format text_format = {
    .name = "text",
    .commands = ~0U,
    .plan = plan,
    .query = text_query,
    .rules = text_rules,
    .end = end,
};
