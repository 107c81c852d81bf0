/* Reads the frame of a dump that `capture` wrote: its heading, its statement and its end mark. */
#include "base/dump_format.h"
#include "base/number.h"
#include "base/pattern.h"
#include "input/finder.h"

#define CAPTURE_AGAIN "\ncapture it again"

enum {
    MAX_HEADING_BYTES = 4 << 20
};

bool starts_dump(plangate_text line)
{
    return pattern_matches(line, DUMP_START "%d%$");
}

static void add_heading_line(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    plangate_text value = finder->line.text;
    if (text_take_nocase(&value, DUMP_NAME))
        buffer_add_text(&entries->session.comment_name, value);
    else if (entries->settings.size < MAX_HEADING_BYTES)
        add_statement_line(finder, &entries->settings, value);
}

/* Returns whether it has reached the plan. */
static bool take_heading(plangate_finder *finder, size_t margin)
{
    bool in_statement = false;
    size_t indent = 0;
    while (finder_next_line(finder)) {
        const struct line *line = &finder->line;
        if (in_statement && line_margin(line).size > margin) {
            indent = indent ? indent : line_margin(line).size;
            add_statement_line(finder, &finder->entries.session.sql,
                               line_margin(line).size < indent ? line->text
                                                               : text_drop(line->raw, indent));
        } else if (text_is_nocase(line->text, DUMP_PLAN)) {
            return true;
        } else if (!in_statement && text_is_nocase(line->text, DUMP_STATEMENT)) {
            in_statement = true;
        } else if (!in_statement && pattern_matches(line->text, "%w: ")) {
            add_heading_line(finder);
        } else {
            finder_unread(finder);
            break;
        }
    }
    return false;
}

/* Rules can make several plans of one statement. Returns how many it has taken. */
static unsigned take_plans(plangate_finder *finder)
{
    unsigned count = 0;
    for (; finder_next_line(finder); count++) {
        struct plan_start start = entries_probe(finder, NULL);
        if (!start.certainty) {
            finder_unread(finder);
            break;
        }
        start.take(finder);
    }
    return count;
}

/* Returns whether the end mark comes next. Otherwise it skips what is left of the dump. */
static bool take_end(plangate_finder *finder)
{
    for (bool is_next = true; finder_next_line(finder); is_next = false) {
        if (text_is_nocase(finder->line.text, DUMP_END))
            return is_next;
        if (starts_dump(finder->line.text)) {
            finder_unread(finder);
            break;
        }
    }
    return false;
}

void take_dump(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    uint64_t first_line = finder->line.number;
    size_t margin = line_margin(&finder->line).size;
    double version = number_parse(text_drop(finder->line.text, strlen(DUMP_START)));
    entries_settle(finder);
    session_forget_subject(&entries->session);
    entries->settings.size = 0;
    bool has_plan = false;
    if (version <= DUMP_VERSION && take_heading(finder, margin)) {
        entries_promise(finder, PROMISED_BY_HEADING, first_line);
        entries->in_dump = true;
        entries->log_margin = margin + 1;
        has_plan = take_plans(finder);
        entries->in_dump = entries->is_classified = false;
        entries->log_margin = 0;
    }
    entries->settings.size = 0;
    if (take_end(finder) && has_plan)
        return;
    entries_refuse(finder, first_line,
                   version > DUMP_VERSION
                       ? "this dump was written by a later version of plangate\nupgrade plangate"
                       : "this dump is cut off or edited" CAPTURE_AGAIN);
}
