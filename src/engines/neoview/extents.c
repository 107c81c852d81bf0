#include "engines/neoview/extents.h"

#include "base/number.h"
#include "engines/neoview/columns.h"
#include "engines/neoview/formatted.h"
#include "engines/neoview/statistics.h"

ALWAYS_INLINE bool is_section_title(plangate_text line, const char *title)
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

/* A prompt, a trailer or a diagnostic, each of which ends a plan. */
static bool is_client_line(plangate_finder *finder)
{
    plangate_text line = finder->line.text;
    return (!is_name_char(line.data[0]) || text_starts_nocase(line, "SQL>")) &&
           finder_client_line(finder)->engine == &neoview_engine;
}

static void add_plan(plangate_finder *finder, const struct layout *layout, plangate_text name)
{
    struct origin origin;
    entries_claim(finder, name, &origin);
    finder_add_kept(finder, layout, &origin);
}

static bool continues_formatted(const struct line *line)
{
    /* A row that has lost its shape is kept, for the grammar to point at. */
    bool starts_as_row = is_digit(line->text.data[0]) || line->text.data[0] == '.';
    return (starts_as_row && !line->follows_blank) || is_ruler(line->text) ||
           is_formatted_row(line->text) || line_is_conflict(line);
}

static void take_formatted(plangate_finder *finder)
{
    finder_keep_line(finder);
    while (finder_next_line(finder)) {
        if (!continues_formatted(&finder->line)) {
            finder_unread(finder);
            break;
        }
        finder_keep_line(finder);
    }
    add_plan(finder, &neoview_formatted, NO_TEXT);
}

struct listing_extent {
    size_t margin;
    bool has_operator;
    bool in_description;
    bool starts_description; /* The latest line is its title. */
    uint64_t flush_line;     /* The first that has lost its indentation, or 0. */
    char name[128];          /* STATEMENT_NAME; a copy, as the window moves. */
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

static bool continues_listing(plangate_finder *finder, struct listing_extent *extent)
{
    plangate_text line = finder->line.text;
    const size_t deepest_key = 8;
    size_t indent = line_indent(&finder->line);
    bool follows_title = extent->starts_description;
    extent->starts_description = false;
    if (indent > extent->margin + (extent->in_description ? 0 : deepest_key) ||
        line_is_conflict(&finder->line) || text_starts_nocase(line, "***LINES"))
        return true;
    if (is_client_line(finder) || is_section_title(line, "PLAN SUMMARY") ||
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
        extent->flush_line =
            extent->flush_line || !follows_title ? extent->flush_line : finder->line.number;
        extent->in_description = false;
        return follows_title;
    }
    extent->in_description = extent->starts_description = text_is_nocase(line, "DESCRIPTION");
    if (!extent->has_operator && text_take_nocase(&line, "STATEMENT_NAME "))
        note_statement_name(extent, line);
    return true;
}

static void take_listing(plangate_finder *finder)
{
    struct listing_extent extent = {.margin = line_indent(&finder->line),
                                    .has_operator = is_operator_heading(finder->line.text)};
    finder_keep_line(finder);
    while (finder_next_line(finder)) {
        if (!continues_listing(finder, &extent)) {
            finder_unread(finder);
            break;
        }
        finder_keep_line(finder);
    }
    if (extent.flush_line)
        entries_refuse(finder, extent.flush_line,
                       "the listing has lost its indentation, so wrapped values cannot be told "
                       "from keys\ncopy it again with its leading blanks");
    else
        add_plan(finder, &neoview_listing, (plangate_text){extent.name, extent.name_size});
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
    plangate_text trailer = finder->line.text;
    uint32_t selected;
    if (text_take_nocase(&trailer, "--- ") && count_take(&trailer, &selected) && selected != rows)
        finder_add_fault(
            finder, finder->line.number,
            "incomplete plan: the client selected %u rows, and the table has %u" DUMP_AGAIN,
            selected, rows);
}

static bool has_children(unsigned columns)
{
    const unsigned children = 1U << COLUMN_LEFT | 1U << COLUMN_RIGHT;
    return (columns & children) == children;
}

static bool is_function_heading(plangate_text line)
{
    unsigned columns = columns_in(line);
    return (columns & 1U << COLUMN_OPERATOR) || has_children(columns);
}

/* The current line is the ruler. A user's own table may have a column called OPERATOR. */
static void take_function_table(plangate_finder *finder)
{
    plangate_text heading = buffer_text(&finder->entries.previous);
    const struct session *session = &finder->entries.session;
    bool is_foreign = session->has_prompts && session->engine != &neoview_engine;
    bool is_sure = has_children(columns_in(heading)) && !is_foreign;
    uint32_t rows = 0;
    numbered_start_line(&finder->plan, finder->entries.previous_line);
    finder_keep_text(finder, heading);
    finder_keep_line(finder);
    for (; finder_next_line(finder); rows++) {
        const struct line *line = &finder->line;
        bool in_doubt = rows ? line->follows_blank : !is_sure;
        if (is_client_line(finder) || is_formatted_heading(line->text) ||
            (in_doubt && !neoview_names_an_operator(line->text) && !line_is_conflict(line))) {
            finder_unread(finder);
            break;
        }
        finder_keep_line(finder);
    }
    /* Where rows of one statement are missing its tree says so; this catches a whole one lost. */
    if (!rows && !is_sure)
        finder_drop_kept(finder);
    else if (split_function_table(finder) > 1 && finder->unwrap.again)
        check_row_count(finder, rows);
}

static bool starts_statistics(plangate_text line)
{
    return text_take_keyword(&line, "Qid") && text_take_word(&line).size && !line.size;
}

/* Its trailer stays with it, as nothing else shows that a table of statistics is whole. */
static void take_statistics(plangate_finder *finder)
{
    bool has_trailer = false;
    finder_keep_line(finder);
    while (!has_trailer && finder_next_line(finder)) {
        plangate_text line = finder->line.text;
        has_trailer = text_starts_nocase(line, "--- ") && is_client_line(finder);
        if (!has_trailer && (is_client_line(finder) || starts_statistics(line) ||
                             is_formatted_heading(line) || is_section_title(line, "PLAN SUMMARY") ||
                             entries_probe(finder, &neoview_engine).certainty == SURELY_A_PLAN)) {
            finder_unread(finder);
            break;
        }
        finder_keep_line(finder);
    }
    plangate_text text = buffer_text(&finder->plan.text);
    if (finder->quarry != PLANGATE_FIND_SNAPSHOTS &&
        (finder->conflict_line || !text_contains_nocase(text, " ExId "))) {
        finder_drop_kept(finder);
        return;
    }
    /* Ending the last line may move the text. */
    if (finder_check_memory(finder, buffer_reserve(&finder->plan.text, 1)))
        finder_add_kept(
            finder, &neoview_statistics,
            &(struct origin){.statement = statistics_source(buffer_text(&finder->plan.text))});
}

/* What is left of an 'f' table after grep, or of one that lost its heading. */
static bool is_stray_row(plangate_text line)
{
    const size_t exponent = strlen("E+000");
    return line.size > exponent && to_lower(line.data[line.size - exponent]) == 'e' &&
           is_formatted_row(line) && neoview_names_an_operator(line);
}

struct plan_start neoview_probe(const plangate_finder *finder, plangate_text line)
{
    char first = line.data[0];
    if (first == '-' && is_ruler(line) &&
        is_function_heading(buffer_text(&finder->entries.previous)))
        return (struct plan_start){LIKELY_A_PLAN, take_function_table};
    if (is_digit(first) || first == '.' ? is_stray_row(line) : is_formatted_heading(line))
        return (struct plan_start){SURELY_A_PLAN, take_formatted};
    if (is_section_title(line, "PLAN SUMMARY") || is_section_title(line, "NODE LISTING") ||
        (is_letter(first) && is_operator_heading(line)))
        return (struct plan_start){SURELY_A_PLAN, take_listing};
    if (finder->quarry != PLANGATE_FIND_PLANS && finder->quarry != PLANGATE_FIND_STATEMENTS &&
        starts_statistics(line))
        return (struct plan_start){LIKELY_A_PLAN, take_statistics};
    return (struct plan_start){NOT_A_PLAN, NULL};
}
