#include "engines/neoview/extents.h"

#include "base/number.h"
#include "engines/neoview/columns.h"
#include "engines/neoview/formatted.h"
#include "engines/neoview/statistics.h"

static bool is_section_title(plangate_text line, const char *title)
{
    return line.data[0] == '-' && text_take_end_nocase(&line, title) && is_ruler(line);
}

static bool is_operator_heading(plangate_text line)
{
    line = text_trim_gap(text_drop(line, text_span_any(line, " \t")));
    if (!text_starts_nocase(line, "=="))
        return false;
    text_take_word(&line);
    return text_starts_nocase(line, "SEQ_NO");
}

static bool follows_blank_line(const struct lines *lines)
{
    return lines->number > lines->previous_line + 1;
}

static bool continues_formatted(const struct lines *lines)
{
    plangate_text line = lines->text;
    /* A row that has lost its shape is kept, for the grammar to point at. */
    bool starts_as_row = is_digit(line.data[0]) || line.data[0] == '.';
    return (starts_as_row && !follows_blank_line(lines)) || is_formatted_row(line) ||
           is_ruler(line) || lines_at_conflict(lines);
}

static void take_formatted(plangate_finder *finder)
{
    struct lines *lines = &finder->lines;
    lines_hold(lines);
    while (lines_next(lines))
        if (!continues_formatted(lines)) {
            lines_unread(lines);
            break;
        }
    finder_add_held(finder, &neoview_formatted, transcript_claim(finder, NO_TEXT));
}

struct listing_extent {
    size_t margin;
    bool has_operator;
    bool in_description;
    bool lost_indentation;
    char name[128]; /* STATEMENT_NAME; a copy, as the window moves. */
    size_t name_size;
};

static void note_statement_name(struct listing_extent *extent, plangate_text rest)
{
    if (text_starts_nocase(rest, "..."))
        text_take_word(&rest);
    rest = text_is_nocase(rest, "NOT NAMED") ? NO_TEXT : text_head(rest, sizeof extent->name);
    memcpy(extent->name, rest.data, rest.size);
    extent->name_size = rest.size;
}

static bool continues_listing(struct listing_extent *extent, const struct lines *lines)
{
    plangate_text line = lines->text;
    const size_t deepest_key = 8;
    size_t indent = line.data == lines->raw.data ? 0 : lines_indent(lines);
    if (indent > extent->margin + (extent->in_description ? 0 : deepest_key) ||
        lines_at_conflict(lines) || text_starts_nocase(line, "***LINES"))
        return true;
    if (is_client_line(line) || is_section_title(line, "PLAN SUMMARY") ||
        is_formatted_heading(line))
        return false;
    if (is_operator_heading(line)) {
        bool is_second_root = extent->has_operator && text_starts_nocase(line, "ROOT ");
        extent->margin = indent;
        extent->has_operator = true;
        extent->in_description = false;
        return !is_second_root;
    }
    if (extent->in_description) {
        extent->lost_indentation = text_is_nocase(text_trim(lines_previous(lines)), "DESCRIPTION");
        return extent->lost_indentation;
    }
    extent->in_description = text_is_nocase(line, "DESCRIPTION");
    if (!extent->has_operator && text_take_nocase(&line, "STATEMENT_NAME "))
        note_statement_name(extent, line);
    return true;
}

static void take_listing(plangate_finder *finder)
{
    struct lines *lines = &finder->lines;
    struct listing_extent extent = {.margin = lines_indent(lines),
                                    .has_operator = is_operator_heading(lines->text)};
    uint64_t flush_line = 0;
    lines_hold(lines);
    while (lines_next(lines)) {
        if (!continues_listing(&extent, lines)) {
            lines_unread(lines);
            break;
        }
        if (extent.lost_indentation) {
            flush_line = flush_line ? flush_line : lines->number;
            extent.lost_indentation = extent.in_description = false;
        }
    }
    struct origin origin = transcript_claim(finder, (plangate_text){extent.name, extent.name_size});
    if (!flush_line) {
        finder_add_held(finder, &neoview_listing, origin);
        return;
    }
    lines_release(lines);
    finder_add_fault(finder, flush_line,
                     "the listing has lost its indentation, so wrapped values cannot be told from "
                     "keys\ncopy it again with its leading blanks");
}

/* Returns a bit for each of our columns. */
static unsigned columns_in(plangate_text heading)
{
    unsigned columns = 0;
    while (heading.size)
        columns |= 1U << column_named(text_take_word(&heading));
    return columns;
}

static void check_row_count(plangate_finder *finder, uint32_t rows)
{
    plangate_text trailer = finder->lines.text;
    uint32_t selected;
    if (text_take_nocase(&trailer, "--- ") && count_take(&trailer, &selected) && selected != rows)
        finder_add_fault(
            finder, finder->lines.number,
            "incomplete plan: the client selected %u rows, and the table has %u" DUMP_AGAIN,
            selected, rows);
}

static bool take_function_table(plangate_finder *finder)
{
    const unsigned children = 1U << COLUMN_LEFT | 1U << COLUMN_RIGHT;
    struct lines *lines = &finder->lines;
    unsigned columns = columns_in(lines_previous(lines));
    if (!(columns & 1U << COLUMN_OPERATOR) && (columns & children) != children)
        return false;
    uint32_t rows = 0;
    lines_hold_previous(lines);
    while (lines_next(lines)) {
        /* A user's own table may have a column called OPERATOR. */
        bool in_doubt = !rows || follows_blank_line(lines);
        if (is_client_line(lines->text) || is_formatted_heading(lines->text) ||
            (in_doubt && !neoview_names_an_operator(lines->text) && !lines_at_conflict(lines) &&
             (rows || (columns & children) != children))) {
            lines_unread(lines);
            break;
        }
        rows++;
    }
    uint64_t line = lines->held_line;
    plangate_text table = lines_release(lines);
    if (!rows && (columns & children) != children)
        return true;
    size_t found_before = finder->found.count;
    split_function_table(finder, table, line);
    /* Where rows of one statement are missing its tree says so; this catches a whole one lost. */
    if (finder->found.count > found_before + 1 && lines->again)
        check_row_count(finder, rows);
    return true;
}

static bool starts_statistics(plangate_text line)
{
    return text_take_keyword(&line, "Qid") && text_take_word(&line).size && !line.size;
}

/* Its trailer stays with it, as nothing else shows that a table of statistics is whole. */
static void take_statistics(plangate_finder *finder)
{
    struct lines *lines = &finder->lines;
    lines_hold(lines);
    while (lines_next(lines) &&
           !(text_starts_nocase(lines->text, "--- ") && is_client_line(lines->text)))
        if (is_client_line(lines->text) || starts_statistics(lines->text) ||
            is_formatted_heading(lines->text) || is_section_title(lines->text, "PLAN SUMMARY")) {
            lines_unread(lines);
            break;
        }
    plangate_piece piece = {.layout = &neoview_statistics, .line = lines->held_line};
    piece.text = lines_release(lines);
    piece.origin.statement = statistics_source(piece.text);
    if (finder->quarry == PLANGATE_FIND_SNAPSHOTS ||
        (lines->conflict_line < piece.line && text_contains_nocase(piece.text, " ExId ")))
        finder_add(finder, &piece);
}

/* What is left of an 'f' table after grep, or of one that lost its heading. */
static bool is_stray_row(plangate_text line)
{
    const size_t exponent = strlen("E+000");
    return line.size > exponent && to_lower(line.data[line.size - exponent]) == 'e' &&
           is_formatted_row(line) && neoview_names_an_operator(line);
}

bool extents_look(plangate_finder *finder)
{
    plangate_text line = finder->lines.text;
    char first = line.data[0];
    if (first == '-' && is_ruler(line))
        return take_function_table(finder);
    if (is_digit(first) || first == '.' ? is_stray_row(line) : is_formatted_heading(line))
        take_formatted(finder);
    else if (is_section_title(line, "PLAN SUMMARY") || is_section_title(line, "NODE LISTING") ||
             (is_letter(first) && is_operator_heading(line)))
        take_listing(finder);
    else if (finder->quarry != PLANGATE_FIND_PLANS && starts_statistics(line))
        take_statistics(finder);
    else
        return false;
    return true;
}
