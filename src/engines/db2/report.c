#include "engines/db2/report.h"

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

static struct origin claim(plangate_finder *finder)
{
    finder->db2.heading_line = 0;
    return (struct origin){.release = finder->db2.release,
                           .sort_heap_kb = finder->db2.sort_heap_kb};
}

/* The objects are indented. What stands at the margin after them, bar the console's noise, is not
 * ours. */
static bool ends_objects(const struct lines *lines, size_t margin)
{
    plangate_text line = lines->text;
    return (size_t)(line.data - lines->raw.data) <= margin && !text_has(line, ':') &&
           !text_starts_nocase(line, "---") && !text_starts_nocase(line, "Executing Connect") &&
           !lines_at_conflict(lines) && !text_ends_nocase(line, ")");
}

static void take_exfmt(plangate_finder *finder, enum landmark reached)
{
    struct lines *lines = &finder->lines;
    size_t margin = (size_t)(lines->text.data - lines->raw.data);
    lines_hold(lines);
    while (lines_next(lines)) {
        enum landmark landmark = landmark_of(lines->text);
        if (landmark == EXPLN_SQL ||
            (!landmark && (reached != EXFMT_OBJECTS || !ends_objects(lines, margin))))
            continue;
        if (landmark <= reached || landmark >= EXFMT_TAIL) {
            lines_unread(lines);
            break;
        }
        reached = landmark;
    }
    uint64_t line = lines->held_line;
    struct origin origin = claim(finder);
    if (reached >= EXFMT_DETAILS) {
        finder_add_held(finder, &db2_exfmt, origin);
        return;
    }
    lines_release(lines);
    finder_add_fault(
        finder, line,
        "incomplete plan: this db2exfmt report has %sno Plan Details\n"
        "dump it whole, with db2exfmt -d DATABASE -1 -g TIC -o FILE; -g O prints the graph only",
        reached == EXFMT_GRAPH ? "a graph but " : "");
}

/* "Statement:" alone could be anybody's. */
static void take_expln(plangate_finder *finder, enum landmark reached)
{
    struct lines *lines = &finder->lines;
    size_t margin = lines_indent(lines);
    bool is_certain = reached != EXPLN_SQL;
    lines_hold(lines);
    while (lines_next(lines)) {
        plangate_text line = lines->text;
        enum landmark landmark = landmark_of(line);
        bool is_outside = !landmark && lines_indent(lines) <= margin && !lines_at_conflict(lines);
        bool is_ours = text_starts_nocase(line, "Section Code Page") ||
                       text_starts_nocase(line, "Error compiling");
        is_certain |= is_ours || landmark == EXPLN_COST;
        bool starts_another =
            landmark && landmark <= reached && !(landmark == EXPLN_SQL && reached == EXPLN_COST);
        bool is_past_end =
            is_outside &&
            (!is_certain || (reached == EXPLN_END && !text_is_nocase(line, "Optimizer Plan:")));
        if (starts_another || is_past_end) {
            lines_unread(lines);
            break;
        }
        reached = landmark > reached ? landmark : reached;
    }
    if (is_certain)
        finder_add_held(finder, &db2_expln, claim(finder));
    else
        lines_release(lines);
}

void db2_finish(plangate_finder *finder)
{
    if (finder->db2.heading_line)
        finder_add_fault(finder, finder->db2.heading_line,
                         "incomplete plan: this report has no statement" DUMP_AGAIN);
    finder->db2.heading_line = 0;
}

/* As in "SQL0204N  "APP.T" is an undefined name." After one, db2exfmt shows an older statement's
 * plan. */
static bool report_error(plangate_finder *finder, plangate_text line)
{
    plangate_text code = text_take_identifier(&line);
    if (code.size < strlen("SQL0000N") || !text_starts_nocase(code, "SQL") ||
        !is_digit(code.data[3]) || !is_digit(code.data[code.size - 2]) ||
        !(text_ends_nocase(code, "N") || text_ends_nocase(code, "C")))
        return false;
    finder_add_fault(finder, finder->lines.number,
                     "a statement failed with %.*s, so its plan is missing\nfix the statement and "
                     "dump its plan again",
                     TEXT_ARGS(code));
    finder->db2.heading_line = 0;
    return true;
}

static bool read_heading(plangate_finder *finder, plangate_text line)
{
    struct db2_report *report = &finder->db2;
    const double page_kb = 4;
    if (text_take_nocase(&line, "DB2_VERSION:"))
        report->release = db2_release(line);
    else if (text_take_nocase(&line, "Sort Heap size:"))
        report->sort_heap_kb = db2_number(line) * page_kb;
    else
        return text_starts_nocase(line, "SQL") && report_error(finder, line);
    return true;
}

bool db2_look(plangate_finder *finder)
{
    plangate_text line = finder->lines.text;
    enum landmark landmark = landmark_of(line);
    if (landmark == BANNER) {
        bool has_version = text_take_nocase(&line, "DB2 Universal Database Version");
        finder->db2 = (struct db2_report){has_version ? db2_release(line) : finder->db2.release, 0,
                                          finder->lines.number};
    } else if (landmark >= EXFMT_STATEMENT && landmark <= EXFMT_DETAILS) {
        take_exfmt(finder, landmark);
    } else if (landmark >= EXPLN_STATEMENT && landmark < EXPLN_END) {
        take_expln(finder, landmark);
    } else {
        return read_heading(finder, line);
    }
    return true;
}
