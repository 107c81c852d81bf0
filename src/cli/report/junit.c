/* The junit format: a test case for each plan or pair. */
#include "cli/report/markup.h"
#include "cli/report/notice.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

static void add_attribute(struct buffer *out, const char *name, plangate_text value)
{
    buffer_printf(out, " %s=\"", name);
    add_xml(out, value);
    buffer_add_char(out, '"');
}

static void add_identity(struct page *page, struct buffer *out, const struct notice *notice)
{
    struct buffer *words = &page->scratch;
    words->size = 0;
    add_plain(words, text_of_string(notice->file));
    add_attribute(out, "classname", buffer_text(words));
    add_attribute(out, "file", buffer_text(words));
    words->size = 0;
    /* Viewers merge cases of one name, and only the line tells two renderings apart. */
    buffer_printf(words, "line %llu%s", (unsigned long long)notice->line,
                  notice->subject.size ? ": " : "");
    buffer_add_text(words, notice->subject);
    add_attribute(out, "name", buffer_text(words));
}

static void notice(struct page *page, const struct notice *notice)
{
    static const char *const elements[] = {[GRADE_NOTE] = "system-out",
                                           [GRADE_WARNING] = "system-out",
                                           [GRADE_FAILURE] = "failure",
                                           [GRADE_ERROR] = "error"};
    struct buffer *out = &page->later[0];
    buffer_add(out, "    <testcase");
    add_identity(page, out, notice);
    if (notice->grade == GRADE_SILENT) {
        buffer_add(out, "/>\n");
        return;
    }
    buffer_printf(out, ">\n      <%s", elements[notice->grade]);
    if (notice->grade >= GRADE_FAILURE)
        add_attribute(out, "message", notice->headline);
    buffer_add_char(out, '>');
    add_xml(out, notice->headline);
    buffer_add_char(out, '\n');
    add_xml(out, notice->details);
    buffer_printf(out, "</%s>\n    </testcase>\n", elements[notice->grade]);
}

static void before_later(struct page *page, const struct totals *totals)
{
    buffer_add(&page->out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    static const char *const elements[] = {"<testsuites", "  <testsuite"};
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        buffer_printf(&page->out,
                      "%s name=\"plangate %s\" tests=\"%llu\" failures=\"%llu\" errors=\"%llu\">\n",
                      elements[i], page->style->command_name,
                      (unsigned long long)totals->plans + totals->errors,
                      (unsigned long long)count_failures(page->style, totals),
                      (unsigned long long)totals->errors);
}

static void end(struct page *page, const struct totals *totals)
{
    (void)totals;
    buffer_add(&page->out, "  </testsuite>\n</testsuites>\n");
}

const struct format junit_format = {
    .name = "junit",
    .commands = FOR(CHECK) | FOR(DIFF),
    .indent = "",
    .lists_passes = true,
    .plan = notice_plan,
    .pair = notice_pair,
    .error = notice_error,
    .notice = notice,
    .before_later = before_later,
    .end = end,
};
