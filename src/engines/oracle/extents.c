/* Where Oracle's plans start and end. A plan is kept as its heading, its rows and three of its
 * sections, with each row on one line whatever SQL*Plus has made of it. */
#include "base/pattern.h"
#include "base/tabs.h"
#include "engines/oracle/reader.h"
#include "engines/phrases.h"
#include "input/finder.h"
#include "input/plan_marks.h"

#define MONITOR_REFUSAL                        \
    NOT_READ "it is a report of SQL Monitor\n" \
             "dump the plan with DBMS_XPLAN.DISPLAY_CURSOR"

static bool is_heading(plangate_text line)
{
    return line.data[0] == '|' && pattern_matches(line, "|%{ \t}Id%{ \t}|%{ \t}Operation");
}

static bool is_rule(plangate_text line)
{
    return line.data[0] == '-' && !text_skip_far(line, "-+").size;
}

/* Moves on, past a page's heading and the rule below it. */
static bool next_line(plangate_finder *finder)
{
    bool has_line = finder_next_line(finder);
    while (has_line && RARELY(text_is_nocase(finder->line.text, "PLAN_TABLE_OUTPUT")))
        has_line =
            finder_next_line(finder) && (!is_rule(finder->line.text) || finder_next_line(finder));
    return has_line;
}

static void refuse_monitor_report(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number, MONITOR_REFUSAL);
    unwrap_restore_frame(&finder->unwrap);
    while (next_line(finder))
        if (finder->line.text.data[0] != '|' && finder->line.text.data[0] != '=') {
            finder_unread(finder);
            break;
        }
}

/* How the table stands on the page, which its sections then do too. */
struct page {
    size_t margin;
    size_t width;   /* Where SQL*Plus has broken each line, as the rule below the heading shows. */
    uint32_t parts; /* Of each line. */
    bool is_double_spaced;
};

static bool keep_heading(plangate_finder *finder, struct page *page)
{
    const uint32_t max_parts = 16;
    const size_t default_width = 80; /* A narrow table may still have predicates that wrap. */
    finder_start_line(finder);
    *page = (struct page){.is_double_spaced = true};
    for (uint32_t parts = 0; !is_rule(finder->line.text) && finder->line.text.data[0] != '=' &&
                             !(parts && pattern_matches(finder->line.text, "|%{-* \t}0%{ \t}|"));) {
        finder_keep_text(finder, finder->line.text);
        if (++parts > max_parts || !next_line(finder))
            return false;
    }
    if (text_has(finder->line.text, '+')) /* So that the reader knows an optimizer's trace. */
        finder_keep_text(finder, TEXT("+"));
    for (; is_rule(finder->line.text); page->parts++) {
        page->width = page->parts ? page->width : finder->line.text.size;
        if (!next_line(finder))
            return false;
    }
    page->width = page->parts > 1 ? page->width : default_width;
    return true;
}

/* Returns whether the table has its last rule, which the finder is then at. */
static bool keep_rows(plangate_finder *finder, struct page *page)
{
    const struct line *line = &finder->line;
    do {
        if (line->text.data[0] != '|' && !line_is_conflict(line)) {
            finder_unread(finder);
            return is_rule(line->text) || finder->unwrap.frame.has_right_bar;
        }
        unwrap_expand_tabs(&finder->unwrap);
        page->margin = line_margin(line).size;
        page->is_double_spaced &= line->follows_blank;
        finder_start_line(finder);
        plangate_text text = line->text;
        finder_keep_text(finder, text);
        for (uint32_t part = 1; part < page->parts; part++) {
            buffer_repeat(&finder->plan.text, ' ',
                          text.size < page->width ? page->width - text.size : 0);
            if (!next_line(finder))
                return false;
            unwrap_expand_tabs(&finder->unwrap);
            page->is_double_spaced &= line->follows_blank;
            text = text_trim_end(line->raw);
            finder_keep_text(finder, text);
        }
    } while (next_line(finder));
    return false;
}

static bool is_kept_title(plangate_text line)
{
    return text_starts_nocase(line, "Predicate Information") || text_is_nocase(line, "Note") ||
           text_starts_nocase(line, "Remote SQL Information");
}

/* Each release adds sections, so any short line of words may be a title if a rule follows. */
static bool may_be_title(const plangate_finder *finder, plangate_text line)
{
    return is_letter(line.data[0]) && !text_has(line, ';') && !echoing_engine(line) &&
           !holds_plan_text(&finder->unwrap.marks, line);
}

static void keep_section_line(plangate_finder *finder, struct page page, size_t last_width)
{
    const struct line *line = &finder->line;
    bool is_rest = last_width == page.width && !line_is_apart(line, page.is_double_spaced) &&
                   line_indent(line) < page.margin + 2;
    if (is_rest) {
        finder_keep_text(finder, line_indent(line) > page.margin ? TEXT(" ") : NO_TEXT);
        finder_keep_text(finder, line->text);
        return;
    }
    finder_start_line(finder);
    finder_keep_text(finder, TEXT(" "));
    /* The reports of the tuning packages repeat the star before a predicate. */
    bool has_star = pattern_matches(line->text, "* %d - ");
    finder_keep_text(finder, text_drop(line->text, has_star ? 2 : 0));
}

static size_t width_of(const struct line *line)
{
    plangate_text text = text_between(line->raw.data, text_end(line->text));
    return text_has_any(text, "\t") ? expand_tabs(text, NULL) : text.size;
}

static void keep_sections(plangate_finder *finder, struct page page)
{
    enum {
        AT_RULE,
        AFTER_TITLE,
        IN_SECTION
    } state = AT_RULE;
    bool is_in_kept = false;
    bool has_section = false;
    bool has_line;
    for (size_t width = 0; (has_line = next_line(finder));
         width = width_of(&finder->line) - page.margin) {
        plangate_text line = finder->line.text;
        bool follows_blank = line_is_apart(&finder->line, page.is_double_spaced);
        if (is_rule(line) && (state != IN_SECTION || !is_in_kept) &&
            (!follows_blank || !has_section)) {
            state = AT_RULE;
            continue;
        }
        bool is_apart = (follows_blank && state != AT_RULE) || text_is_nocase(line, "Statistics");
        bool is_title = is_kept_title(line);
        bool is_entry = is_in_kept && !is_apart && pattern_matches(line, "%d - ");
        if (!is_title && !is_entry &&
            (state == AFTER_TITLE || is_rule(line) || finder_client_line(finder)->role ||
             starts_dump(line) || entries_probe(finder, NULL).certainty >= LIKELY_A_PLAN))
            break;
        bool is_content =
            has_section && (!is_apart || line_indent(&finder->line) > page.margin) && !is_title &&
            !(is_in_kept && text_contains_nocase(line, "(identified by operation id"));
        if (is_content) {
            if (is_in_kept)
                keep_section_line(finder, page, width);
            state = IN_SECTION;
            continue;
        }
        if (!is_title && !may_be_title(finder, line))
            break;
        if (is_title) {
            finder_start_line(finder);
            finder_keep_text(finder, line);
        }
        is_in_kept = is_title;
        has_section = true;
        state = finder->unwrap.frame.has_right_bar ? AT_RULE : AFTER_TITLE;
    }
    if (has_line)
        finder_unread(finder);
}

static void take_table(plangate_finder *finder)
{
    uint64_t first_line = finder->line.number;
    struct page page;
    bool has_heading = keep_heading(finder, &page);
    if (has_heading && finder->line.text.data[0] == '=') {
        refuse_monitor_report(finder);
        return;
    }
    if (!has_heading || !keep_rows(finder, &page)) {
        entries_refuse(finder, first_line,
                       "incomplete plan: its table has no rule at its end" DUMP_AGAIN);
        return;
    }
    keep_sections(finder, page);
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    /* A client that prompts always prints something after a plan. */
    origin.is_closed = finder->unwrap.again || !finder->entries.session.has_prompts;
    finder_add_kept(finder, &oracle_table, &origin);
}

static void take_bare_table(plangate_finder *finder)
{
    if (!finder->unwrap.frame.quote)
        unwrap_restore_frame(&finder->unwrap);
    take_table(finder);
}

/* Moves from "Plan hash value", or from the end of what stands above it, to the table. */
static void take_from_hash(plangate_finder *finder, uint64_t first_line)
{
    bool has_line = true;
    while (has_line &&
           (is_rule(finder->line.text) || text_starts_nocase(finder->line.text, "Plan hash value")))
        has_line = next_line(finder);
    if (has_line && is_heading(finder->line.text)) {
        take_table(finder);
        return;
    }
    if (has_line)
        finder_unread(finder);
    if (!has_line || finder_client_line(finder)->role != LINE_FAILURE)
        entries_refuse(finder, first_line, "incomplete plan: it has no table" DUMP_AGAIN);
}

static void take_explained(plangate_finder *finder)
{
    take_from_hash(finder, finder->line.number);
}

/* A cursor's plan has its statement above it, wrapped anew. */
static void take_cursor(plangate_finder *finder)
{
    struct buffer *sql = &finder->entries.session.sql;
    uint64_t first_line = finder->line.number;
    sql->size = 0;
    while (next_line(finder)) {
        plangate_text line = finder->line.text;
        if (text_starts_nocase(line, "Plan hash value") || is_heading(line) ||
            text_starts_nocase(line, "SQL_ID ") || finder_client_line(finder)->role) {
            take_from_hash(finder, first_line);
            return;
        }
        if (!is_rule(line))
            add_statement_line(finder, sql, line);
    }
    entries_refuse(finder, first_line, "incomplete plan: it has no table" DUMP_AGAIN);
}

/* Autotrace shows the plan of the statement that has just run. Prose has the same title. */
static void take_autotrace(plangate_finder *finder)
{
    struct session *session = &finder->entries.session;
    bool has_line = next_line(finder);
    while (has_line && is_rule(finder->line.text))
        has_line = next_line(finder);
    if (!has_line)
        return;
    if (text_starts_nocase(finder->line.text, "Plan hash value") || is_heading(finder->line.text)) {
        session->sql.size = 0;
        add_statement_line(finder, &session->sql, buffer_text(&session->latest_run));
        session->latest_run.size = 0;
    }
    finder_unread(finder);
}

struct plan_start oracle_probe(const plangate_finder *finder, plangate_text line)
{
    const struct line *framed = &finder->unwrap.framed;
    struct plan_start start = {SURELY_A_PLAN, NULL};
    switch (to_upper(line.data[0])) {
    case 'P':
        start.take = pattern_matches(line, "Plan hash value:%b%d") ? take_explained : NULL;
        break;
    case 'S':
        start.take = !text_starts_nocase(line, "SQL") ? NULL
                     : pattern_matches(line, "SQL_ID%b%w, child number") ||
                             pattern_matches(line, "SQL_ID %w%$")
                         ? take_cursor
                     : text_starts_nocase(line, "SQL Plan Monitoring Details")
                         ? refuse_monitor_report
                         : NULL;
        break;
    case 'E':
        start.certainty = LIKELY_A_PLAN;
        start.take = text_is_nocase(line, "Execution Plan") ? take_autotrace : NULL;
        break;
    case 'I':
    case '|':
        start.take = is_heading(line) || (framed->raw.size && is_heading(framed->text))
                         ? take_bare_table
                         : NULL;
        break;
    default:
        break;
    }
    return start.take ? start : (struct plan_start){NOT_A_PLAN, NULL};
}
