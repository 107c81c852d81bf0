/* Keeps the lines of the classic table: its heading and rows, or its vertical records. */
#include "base/number.h"
#include "base/pattern.h"
#include "engines/mysql/extents.h"

/* The client's "2 rows in set" shows whether any are missing. */
static void add_table(plangate_finder *finder, uint32_t rows)
{
    plangate_text trailer = finder->unwrap.again ? finder->line.text : NO_TEXT;
    uint32_t count;
    if (count_take(&trailer, &count) && count > rows && text_starts_nocase(trailer, " rows in set"))
        entries_refuse(finder, finder->plan.first_line,
                       "incomplete plan: it has fewer rows than the client has counted" DUMP_AGAIN);
    else
        mysql_add_plan(finder, &mysql_table);
}

/* Only without bars do tabs part the cells. */
static void keep_trimmed(plangate_finder *finder)
{
    if (finder->line.text.data[0] == '|')
        unwrap_expand_tabs(&finder->unwrap);
    finder_start_line(finder);
    finder_keep_text(finder, finder->line.text);
}

/* Where blanks part the cells, only the select_type tells a row from "2 rows in set". */
static bool is_row_of_words(plangate_text line)
{
    return (pattern_take(&line, "%d%b") || pattern_take(&line, "NULL%b")) &&
           is_among_words(text_take_word(&line),
                          TEXT(SELECT_TYPE_QUALIFIERS
                               " simple primary union subquery derived "
                               "materialized update delete insert replace intersect except"));
}

/* An id, or a word for NULL, and then a separator. */
static bool is_row(plangate_text line)
{
    line = text_skip(line, "| \"'");
    if (!line.size)
        return false;
    if (is_digit(line.data[0]))
        line = text_skip(line, "0123456789 \"'");
    else if (text_starts_nocase(line, "id") || line.data[0] == '-')
        return false;
    else if (!pattern_take(&line, "%{<(}NULL%{>) \"'}") && !pattern_take(&line, "\\N"))
        return pattern_matches(line, "%{\t,}%w RESULT");
    return line.size && !text_span_any(line, "|\t,");
}

static bool is_markdown_rule(plangate_text line)
{
    line = text_skip(line, "| :");
    return text_starts_nocase(line, "--") || pattern_matches(line, "-%{: }|");
}

static void take_rows(plangate_finder *finder)
{
    bool is_boxed = finder->unwrap.ruler_width && finder->unwrap.frame.has_left_bar;
    unwrap_restore_frame(&finder->unwrap);
    bool (*is_next_row)(plangate_text) =
        text_has_any(finder->line.text, "|\t,") ? is_row : is_row_of_words;
    keep_trimmed(finder);
    uint32_t rows = 0;
    for (bool is_double_spaced = true; finder_next_line(finder);) {
        plangate_text line = finder->line.text;
        is_double_spaced &= finder->line.follows_blank;
        bool is_apart = line_is_apart(&finder->line, is_double_spaced);
        if (is_border(line) || is_markdown_rule(line)) {
            is_boxed &= !rows;
        } else if ((is_next_row(line) && !(is_apart && rows && !is_boxed)) ||
                   line_is_conflict(&finder->line)) {
            rows++;
            keep_trimmed(finder);
        } else {
            finder_unread(finder);
            break;
        }
    }
    if (is_boxed)
        entries_refuse(finder, finder->plan.first_line, OPEN_BOX);
    else
        add_table(finder, rows);
}

static bool starts_later_record(plangate_text line)
{
    return pattern_take(&line, "****%* ") && !text_starts_nocase(line, "1.") &&
           pattern_matches(line, "%d. row");
}

/* Returns how many it has kept. Other results have an id too, so only the second field shows that
 * this is a plan. */
static uint32_t keep_records(plangate_finder *finder)
{
    uint32_t rows = 1;
    keep_trimmed(finder);
    for (bool is_in_record = true; finder_next_line(finder);) {
        plangate_text line = finder->line.text;
        bool is_field = is_in_record && pattern_matches(line, "%w:");
        if (numbered_count(&finder->plan) == 1 ? !text_starts_nocase(line, "select_type:")
                                               : !is_field && !starts_later_record(line)) {
            finder_unread(finder);
            break;
        }
        rows += !is_field;
        is_in_record = !text_starts_nocase(line, "Extra:");
        keep_trimmed(finder);
    }
    if (numbered_count(&finder->plan) > 1)
        return rows;
    finder_drop_kept(finder);
    return 0;
}

static void take_records(plangate_finder *finder)
{
    uint32_t rows = keep_records(finder);
    if (rows)
        add_table(finder, rows);
}

/* It may be any result's. A plan's would have been taken with the records before it. */
static void take_later_record(plangate_finder *finder)
{
    uint64_t line = finder->line.number;
    if (!finder_next_line(finder))
        return;
    if (!pattern_matches(finder->line.text, "id: %w%$")) {
        finder_unread(finder);
    } else if (keep_records(finder)) {
        entries_refuse(finder, line,
                       "incomplete plan: this row does not follow the rows before it\n"
                       "keep all rows of the plan together, with no text between them");
    }
}

static void refuse_quoted_cells(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   NOT_READ "its cells are a list of strings\n"
                            "export it without quotes, or as the client prints it");
}

static bool has_semicolon(const struct line *line)
{
    return pattern_matches(line->text, "%{\"}%d%{\"};");
}

static void refuse_semicolons(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   NOT_READ "semicolons part its cells\nexport it with commas or tabs");
    finder_skip_while(finder, has_semicolon);
}

static bool holds_row(const struct line *line)
{
    return is_row(line->text);
}

static void refuse_bare_rows(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   "these rows of a plan have no heading to name their columns\n"
                   "leave out the client's option -N, and keep the heading");
    unwrap_restore_frame(&finder->unwrap);
    finder_skip_while(finder, holds_row);
}

static bool is_bare_row(plangate_text line)
{
    return pattern_take(&line, "%{| '\"}1%{ '\"}%[|\t,;]%{ '\"}") &&
           (pattern_take(&line, "SIMPLE") || pattern_take(&line, "PRIMARY") ||
            pattern_take(&line, "UPDATE") || pattern_take(&line, "DELETE")) &&
           pattern_matches(line, "%{ '\"}%[|\t,;]") &&
           text_count(line, '|') + text_count(line, '\t') + text_count(line, ',') +
                   text_count(line, ';') >=
               7 &&
           (text_contains_nocase(line, "NULL") || text_contains_nocase(line, "ref") ||
            text_contains_nocase(line, "ALL") || text_contains_nocase(line, "Using "));
}

/* Prose may start the same way, but has no NULL. */
static bool is_bare_row_of_words(plangate_text line)
{
    return pattern_matches(line, "1%b") && is_row_of_words(line) && text_count(line, ' ') >= 7 &&
           text_contains_nocase(line, " NULL ");
}

static bool is_heading(plangate_text line)
{
    line = text_skip(line, "|# \"");
    return pattern_take(&line, "id%{ }") &&
           (pattern_matches(line, "%{\"}%[|\t,]")
                ? text_starts_nocase(text_skip(line, " \"|\t,"), "select_type")
                : pattern_matches(line, "select_type%btable%b"));
}

static struct plan_start sure_if(bool is_plan, void (*take)(plangate_finder *))
{
    return (struct plan_start){is_plan ? SURELY_A_PLAN : NOT_A_PLAN, take};
}

struct plan_start mysql_probe_table(const plangate_finder *finder, plangate_text line)
{
    const struct line *framed = &finder->unwrap.framed;
    if (RARELY(finder->unwrap.frame.has_row_numbers) && framed->raw.size &&
        (is_bare_row(framed->text) || is_bare_row_of_words(framed->text)))
        return sure_if(true, refuse_bare_rows);
    switch (to_lower(line.data[0])) {
    case '1':
    case '\'':
        return sure_if(is_bare_row(line), refuse_bare_rows);
    case '*':
        return (struct plan_start){starts_later_record(line) ? LIKELY_A_PLAN : NOT_A_PLAN,
                                   take_later_record};
    case 's':
        return sure_if(finder->line.is_decoded && text_is_nocase(line, "select_type"),
                       refuse_quoted_cells);
    case 'i':
    case '|':
    case '#':
    case '"':
        if (line.data[0] == '"' && is_bare_row(line))
            return sure_if(true, refuse_bare_rows);
        if (pattern_matches(line, "%{\"}id%{\"};%{\"}select_type"))
            return sure_if(true, refuse_semicolons);
        return text_is_nocase(line, "id: 1") ? (struct plan_start){LIKELY_A_PLAN, take_records}
                                             : sure_if(is_heading(line), take_rows);
    default:
        return (struct plan_start){NOT_A_PLAN, NULL};
    }
}
