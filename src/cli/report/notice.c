#include "cli/report/notice.h"

#include "cli/report/diff_status.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/terminal.h"

enum grade grade_of_verdict(const struct style *style, const plangate_verdict *verdict)
{
    if (verdict->fails || (verdict->outcome == PLANGATE_UNDECIDED && !style->undecided_passes))
        return GRADE_FAILURE;
    return is_notable(verdict) ? GRADE_WARNING : GRADE_SILENT;
}

enum grade grade_of_pair(const struct style *style, const struct pair *pair)
{
    plangate_drift status = pair->diff->drift;
    if (status == PLANGATE_DRIFT_UNDECIDED)
        return style->undecided_passes ? GRADE_WARNING : GRADE_FAILURE;
    if (pair->fails)
        return GRADE_FAILURE;
    return status == PLANGATE_DRIFT_SAME ? GRADE_SILENT : GRADE_NOTE;
}

/* The three texts are written one after the other, with a NUL between them. */
static void deliver(struct page *page, struct notice notice)
{
    plangate_text words = buffer_text(&page->words);
    notice.headline = text_take_until(&words, '\0');
    notice.subject = text_take_until(&words, '\0');
    notice.details = words;
    page->style->format->notice(page, &notice);
    page->words.size = 0;
}

/* Ends the headline, and adds the subject. */
static struct notice about(struct page *page, const struct entry *entry, enum grade grade)
{
    buffer_add_char(&page->words, '\0');
    add_subject(page, &page->words, entry->plan);
    buffer_add_char(&page->words, '\0');
    return (struct notice){.grade = grade,
                           .file = entry->file,
                           .line = plangate_plan_summary(entry->plan)->line,
                           .plan = entry->plan};
}

static bool is_wanted(const struct page *page, enum grade grade)
{
    return grade != GRADE_SILENT || page->style->format->lists_passes;
}

void notice_plan(struct page *page, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    enum grade grade = grade_of_verdict(page->style, verdict);
    if (!is_wanted(page, grade))
        return;
    add_verdict(&page->words, verdict);
    if (!verdict->route.service->predefined) {
        buffer_add(&page->words, ", in service ");
        add_plain(&page->words, text_of_string(verdict->route.service->name));
    }
    struct notice notice = about(page, entry, grade);
    notice.is_undecided = verdict->outcome == PLANGATE_UNDECIDED;
    add_reasons(page, entry, page->style->format->indent);
    deliver(page, notice);
}

void notice_pair(struct page *page, const struct pair *pair)
{
    plangate_drift status = pair->diff->drift;
    enum grade grade = grade_of_pair(page->style, pair);
    if (!is_wanted(page, grade))
        return;
    buffer_add(&page->words, plangate_drift_name(status));
    struct notice notice = about(page, pair_subject(pair), grade);
    notice.is_undecided = status == PLANGATE_DRIFT_UNDECIDED;
    add_changes(page, pair, page->style->format->indent);
    deliver(page, notice);
}

static void notice_fault(struct page *page, const char *file, const plangate_error *fault,
                         enum grade grade)
{
    const char *indent = page->style->format->indent;
    struct buffer *words = &page->words;
    buffer_add(words, grade == GRADE_ERROR ? "error" : "warning");
    buffer_repeat(words, '\0', 2);
    buffer_add(words, indent);
    add_plain(words, text_of_string(fault->message));
    if (fault->hint[0])
        buffer_printf(words, "\n%shelp: ", indent);
    add_plain(words, text_of_string(fault->hint));
    buffer_add_char(words, '\n');
    deliver(page, (struct notice){.grade = grade,
                                  .file = fault->file[0] ? fault->file : file,
                                  .line = fault->line});
}

void notice_error(struct page *page, const char *file, const plangate_error *error)
{
    notice_fault(page, file, error, GRADE_ERROR);
}

void notice_warning(struct page *page, const char *file, const plangate_error *warning)
{
    notice_fault(page, file, warning, GRADE_WARNING);
}
