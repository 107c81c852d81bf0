/* The text format, and its reports for `check` and `diff`. */
#include "cli/report/text.h"

#include "cli/report/diff_status.h"
#include "cli/report/notice.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

enum {
    MAX_CAUSES = 20
};

static void notice(struct page *page, const struct notice *notice)
{
    static const enum color colors[] = {
        [GRADE_NOTE] = COLOR_CYAN, [GRADE_WARNING] = COLOR_YELLOW, [GRADE_FAILURE] = COLOR_RED};
    struct buffer *out = &page->out;
    size_t start = out->size;
    add_color(page, out, COLOR_BOLD);
    add_place(out, notice->file, notice->line);
    buffer_add(out, ": ");
    add_color(page, out, notice->is_undecided ? COLOR_MAGENTA : colors[notice->grade]);
    buffer_add_text(out, notice->headline);
    add_color(page, out, COLOR_NONE);
    size_t width = page->style->width;
    bool fits = !width || display_width(text_after(buffer_text(out), start)) + strlen(": ") +
                                  display_width(notice->subject) <=
                              width;
    if (notice->subject.size)
        buffer_add(out, fits ? ": " : ":\n    ");
    buffer_add_text(out, notice->subject);
    buffer_add_char(out, '\n');
    buffer_add_text(out, notice->details);
}

static void plan(struct page *page, const struct entry *entry)
{
    (page->style->command == COMMAND_SHOW ? text_show : notice_plan)(page, entry);
}

void add_title(struct page *page, const char *title)
{
    buffer_add_char(&page->out, '\n');
    add_colored(page, &page->out, COLOR_BOLD, title);
    buffer_add_char(&page->out, '\n');
}

static void text_causes(struct page *page, const struct causes *causes)
{
    const struct cause *cause = causes->first;
    if (!cause)
        return;
    add_title(page, "By cause");
    for (int i = 0; cause && i < MAX_CAUSES; i++, cause = cause->hh.next) {
        buffer_add(&page->out, "  ");
        add_cause(&page->out, cause);
        buffer_add_char(&page->out, '\n');
    }
    if (cause)
        buffer_printf(&page->out, "  and %u more\n", HASH_COUNT(causes->first) - MAX_CAUSES);
    buffer_add_char(&page->out, '\n');
}

static void end(struct page *page, const struct totals *totals)
{
    const struct run_summary *summary = page->summary;
    enum command command = page->style->command;
    if (command == COMMAND_RULES || (command == COMMAND_SHOW && totals->plans + totals->errors < 2))
        return;
    if (summary->replayed)
        text_replay_totals(page, summary->replayed);
    if (summary->causes)
        text_causes(page, summary->causes);
    if (summary->workload)
        text_workload(page, summary->workload);
    add_color(page, &page->out, COLOR_BOLD);
    add_totals(page, &page->out, totals);
    add_color(page, &page->out, COLOR_NONE);
    buffer_add_char(&page->out, '\n');
}

const struct format text_format = {
    .name = "text",
    .commands = ~0U,
    .indent = "  ",
    .plan = plan,
    .pair = notice_pair,
    .query = text_query,
    .rules = text_rules,
    .notice = notice,
    .end = end,
};
