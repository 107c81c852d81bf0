/* The github format: workflow commands that GitHub Actions turns into annotations. */
#include "cli/report/markup.h"
#include "cli/report/notice.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

static const char *const escapes[] = {"%25", "%0A", "%3A", "%2C"};

static void add_message(struct buffer *out, plangate_text text)
{
    add_escaped(out, text, "%\n", escapes);
}

static void add_property(struct buffer *out, plangate_text text)
{
    add_escaped(out, text, "%\n:,", escapes);
}

static void notice(struct page *page, const struct notice *notice)
{
    static const char *const commands[] = {[GRADE_NOTE] = "notice",
                                           [GRADE_WARNING] = "warning",
                                           [GRADE_FAILURE] = "error",
                                           [GRADE_ERROR] = "error"};
    struct buffer *out = &page->out;
    page->scratch.size = 0;
    add_plain(&page->scratch, path_in_checkout(notice->file));
    buffer_printf(out, "::%s file=", commands[notice->grade]);
    add_property(out, buffer_text(&page->scratch));
    if (notice->line)
        buffer_printf(out, ",line=%llu", (unsigned long long)notice->line);
    buffer_add(out, ",title=plangate%3A ");
    add_property(out, notice->headline);
    buffer_add(out, "::");
    add_message(out, notice->subject);
    add_message(out, notice->subject.size && notice->details.size ? TEXT("\n") : NO_TEXT);
    add_message(out, text_trim_end(notice->details));
    buffer_add_char(out, '\n');
}

static void end(struct page *page, const struct totals *totals)
{
    add_totals(page, &page->out, totals);
    buffer_add_char(&page->out, '\n');
}

const struct format github_format = {
    .name = "github",
    .commands = FOR(CHECK) | FOR(DIFF),
    .indent = "",
    .plan = notice_plan,
    .pair = notice_pair,
    .error = notice_error,
    .warning = notice_warning,
    .notice = notice,
    .end = end,
};
