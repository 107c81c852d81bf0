/* Where the statements of Db2's reports start and end. */
#include "base/pattern.h"
#include "engines/db2/reader.h"
#include "input/finder.h"

/* In the order in which a report has them. */
enum landmark {
    NO_LANDMARK,
    BANNER,
    EXFMT_STATEMENT,
    EXFMT_SQL,
    EXFMT_GRAPH,
    EXFMT_DETAILS,
    EXFMT_OBJECTS,
    EXFMT_TAIL,
    EXPLN_STATEMENT,
    EXPLN_SQL,
    EXPLN_COST,
    EXPLN_END,
};

static enum landmark framed_landmark(plangate_text line)
{
    plangate_text title = line;
    if (text_take_word(&title).size < 4)
        return NO_LANDMARK;
    if (line.data[0] == '*')
        return text_starts_nocase(title, "EXPLAIN INSTANCE") ? BANNER : NO_LANDMARK;
    if (text_take_nocase(&title, "STATEMENT "))
        return line.data[0] == '='                      ? EXPLN_STATEMENT
               : text_contains_nocase(title, "SECTION") ? EXFMT_STATEMENT
                                                        : NO_LANDMARK;
    return text_starts_nocase(title, "SECTION -") ? EXPLN_STATEMENT : NO_LANDMARK;
}

static enum landmark heading_landmark(plangate_text line)
{
    static const struct {
        plangate_text text;
        enum landmark landmark;
    } headings[] = {
        {TEXT_OF("Original Statement:"), EXFMT_SQL},
        {TEXT_OF("Access Plan:"), EXFMT_GRAPH},
        {TEXT_OF("Plan Details:"), EXFMT_DETAILS},
        {TEXT_OF("Objects Used in Access Plan:"), EXFMT_OBJECTS},
        {TEXT_OF("Runtime statistics for objects Used in Access Plan:"), EXFMT_TAIL},
        {TEXT_OF("Extended Statistics Information:"), EXFMT_TAIL},
        {TEXT_OF("Statement:"), EXPLN_SQL},
    };
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        if (text_equal_nocase(line, headings[i].text))
            return headings[i].landmark;
    return NO_LANDMARK;
}

static inline enum landmark landmark_of(plangate_text line)
{
    char first = to_lower(line.data[0]);
    char last = line.data[line.size - 1];
    if (last == ':')
        return heading_landmark(line);
    if (first == 'd')
        return text_starts_nocase(line, "DB2 Universal Database Version") ? BANNER : NO_LANDMARK;
    if (first == 'e')
        return text_starts_nocase(line, "Estimated Cost ") ? EXPLN_COST
               : text_is_nocase(line, "End of section")    ? EXPLN_END
                                                           : NO_LANDMARK;
    if (first == last && (first == '-' || first == '=' || first == '*') && text_has(line, ' '))
        return framed_landmark(line);
    return NO_LANDMARK;
}

static void add_plan(plangate_finder *finder, const struct layout *layout)
{
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    origin.name = origin.statement = NO_TEXT; /* The report has its own. */
    finder_add_kept(finder, layout, &origin);
}

/* The objects are indented. What stands at the margin after them, bar the console's noise, is not
 * ours. */
static bool ends_objects(const struct line *line)
{
    return !text_has(line->text, ':') && !text_starts_nocase(line->text, "---") &&
           !text_starts_nocase(line->text, "Executing Connect") && !line_is_conflict(line) &&
           !text_ends_nocase(line->text, ")");
}

/* Whether a line that is no landmark ends a db2exfmt report. SQL may look like anything. */
static bool ends_exfmt(plangate_finder *finder, enum landmark reached, size_t margin)
{
    plangate_text indent = line_margin(&finder->line);
    if (reached == EXFMT_SQL || (indent.size > margin && text_end(indent)[-1] == '\t'))
        return false;
    return (reached == EXFMT_OBJECTS && indent.size <= margin && ends_objects(&finder->line)) ||
           finder_starts_other(finder, &db2_engine);
}

static void take_exfmt(plangate_finder *finder)
{
    enum landmark reached = landmark_of(finder->line.text);
    size_t margin = line_margin(&finder->line).size;
    finder_keep_line(finder);
    while (finder_next_line(finder)) {
        enum landmark landmark = landmark_of(finder->line.text);
        landmark = landmark == EXPLN_SQL ? NO_LANDMARK : landmark;
        if (landmark ? landmark <= reached || landmark >= EXFMT_TAIL
                     : ends_exfmt(finder, reached, margin)) {
            finder_unread(finder);
            break;
        }
        reached = landmark ? landmark : reached;
        finder_keep_line(finder);
    }
    if (reached >= EXFMT_GRAPH)
        add_plan(finder, &db2_exfmt);
    else
        entries_refuse(finder, finder->plan.first_line,
                       "incomplete plan: this db2exfmt report has no Plan Details\n"
                       "dump it whole, with db2exfmt -d DATABASE -1 -g TIC -o FILE");
}

/* "Statement:" alone could be anybody's. */
static void take_expln(plangate_finder *finder)
{
    enum landmark reached = landmark_of(finder->line.text);
    size_t margin = line_indent(&finder->line);
    bool is_certain = reached != EXPLN_SQL;
    finder_keep_line(finder);
    while (finder_next_line(finder)) {
        plangate_text line = finder->line.text;
        enum landmark landmark = landmark_of(line);
        bool is_outside =
            !landmark && line_indent(&finder->line) <= margin && !line_is_conflict(&finder->line);
        is_certain |= landmark == EXPLN_COST || text_starts_nocase(line, "Section Code Page") ||
                      text_starts_nocase(line, "Error compiling");
        bool starts_another =
            landmark
                ? landmark <= reached && !(landmark == EXPLN_SQL && reached == EXPLN_COST)
                : (reached != EXPLN_SQL || !is_certain) && finder_starts_other(finder, &db2_engine);
        bool is_past_end =
            is_outside &&
            (!is_certain || (reached == EXPLN_END && !text_is_nocase(line, "Optimizer Plan:")));
        if (starts_another || is_past_end) {
            finder_unread(finder);
            break;
        }
        reached = landmark > reached ? landmark : reached;
        finder_keep_line(finder);
    }
    if (is_certain)
        add_plan(finder, &db2_expln);
    else
        finder_drop_kept(finder);
}

static void refuse_bare_graph(plangate_finder *finder)
{
    entries_refuse(finder, finder->entries.previous_line,
                   "incomplete plan: this db2exfmt graph has no heading\n"
                   "copy it from the line \"Access Plan:\" on");
}

struct plan_start db2_probe(const plangate_finder *finder, plangate_text line)
{
    if (pattern_matches(line, "(%{ }1)") &&
        text_is_nocase(text_trim(buffer_text(&finder->entries.previous)), "RETURN"))
        return (struct plan_start){SURELY_A_PLAN, refuse_bare_graph};
    enum landmark landmark = landmark_of(line);
    if (landmark >= EXFMT_STATEMENT && landmark <= EXFMT_DETAILS)
        return (struct plan_start){SURELY_A_PLAN, take_exfmt};
    if (landmark >= EXPLN_STATEMENT && landmark < EXPLN_END)
        return (struct plan_start){landmark == EXPLN_SQL ? MAY_BE_A_PLAN : SURELY_A_PLAN,
                                   take_expln};
    return (struct plan_start){NOT_A_PLAN, NULL};
}
