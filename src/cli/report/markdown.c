/* The markdown format: a pull-request comment, with the failures first.
 *
 * Users' text stands only in code spans and code blocks, where nothing is markup, a link or a
 * mention. */
#include "cli/report/diff_status.h"
#include "cli/report/notice.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

enum {
    /* GitHub refuses a comment of over 65,536 characters. The rest is for the summary, and for the
     * item that crosses this line. */
    ITEM_BYTES = 40000,
    MAX_LINES = 12,
    LINE_WIDTH = 400, /* A failure has its cause, its figure and its fix on one line. */
    MAX_CAUSES = 10,
};

static void add_code(struct buffer *out, plangate_text text)
{
    const size_t widest = 300;
    size_t ticks = 1;
    for (size_t i = 0, run = 0; i < text.size && i < 4 * widest; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        ticks = run < ticks ? ticks : run + 1;
    }
    buffer_repeat(out, '`', ticks);
    buffer_add(out, ticks > 1 ? " " : "");
    add_fitted(out, text_head_whole(text, 4 * widest), widest);
    buffer_add(out, ticks > 1 ? " " : "");
    buffer_repeat(out, '`', ticks);
}

static void notice(struct page *page, const struct notice *notice)
{
    static const char *const labels[] = {[GRADE_NOTE] = "Passes",
                                         [GRADE_WARNING] = "Passes",
                                         [GRADE_FAILURE] = "**Fails**",
                                         [GRADE_ERROR] = "**Unread**"};
    struct buffer *out = &page->later[notice->grade < GRADE_FAILURE];
    struct buffer *place = &page->scratch;
    place->size = 0;
    add_place(place, notice->file, notice->line);
    buffer_printf(out, "- %s: ",
                  notice->plan || notice->grade == GRADE_ERROR ? labels[notice->grade] : "Waiver");
    add_code(out, buffer_text(place));
    buffer_add(out, ", ");
    add_code(out, notice->headline);
    if (notice->subject.size) {
        buffer_add(out, "  \n  ");
        add_code(out, notice->subject);
    }
    buffer_add(out, "\n\n");
    plangate_text details = notice->details;
    for (int i = 0; details.size && i < MAX_LINES; i++) {
        buffer_add(out, "      ");
        add_fitted(out, text_head_whole(text_take_until(&details, '\n'), (size_t)4 * LINE_WIDTH),
                   LINE_WIDTH);
        buffer_add_char(out, '\n');
    }
    buffer_add(out, details.size ? "      …\n\n" : "\n");
}

static void add_causes(struct page *page, const struct causes *causes)
{
    const struct cause *cause = causes->first;
    if (!cause)
        return;
    buffer_add(&page->out, "#### By cause\n\n");
    for (int i = 0; cause && i < MAX_CAUSES; i++, cause = cause->hh.next) {
        page->scratch.size = 0;
        add_cause(&page->scratch, cause);
        buffer_add(&page->out, "- ");
        add_code(&page->out, buffer_text(&page->scratch));
        buffer_add_char(&page->out, '\n');
    }
    buffer_add(&page->out, "\n#### Plans\n\n");
}

static void before_later(struct page *page, const struct totals *totals)
{
    buffer_printf(&page->out, "### plangate %s: %s\n\n", page->style->command_name,
                  totals->errors || count_failures(page->style, totals) ? "failed" : "passed");
    add_totals(page, &page->out, totals);
    buffer_add(&page->out, "\n\n");
    if (page->summary->causes)
        add_causes(page, page->summary->causes);
}

static void end(struct page *page, const struct totals *totals)
{
    (void)totals;
    if (page->left_out)
        buffer_printf(&page->out, "…and %llu more, which do not fit in a comment.\n",
                      (unsigned long long)page->left_out);
}

const struct format markdown_format = {
    .name = "markdown",
    .commands = FOR(CHECK) | FOR(DIFF),
    .indent = "",
    .max_later_bytes = ITEM_BYTES,
    .plan = notice_plan,
    .pair = notice_pair,
    .error = notice_error,
    .warning = notice_warning,
    .notice = notice,
    .before_later = before_later,
    .end = end,
};
