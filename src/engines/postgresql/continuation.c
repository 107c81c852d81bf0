/* Where a plan ends, and which of its lines a terminal or a literal has broken off the one
 * before. */
#include "base/pattern.h"
#include "engines/postgresql/extents.h"
#include "engines/postgresql/reader.h"
#include "input/plan_marks.h"

enum {
    NARROWEST_WRAP = 30, /* No terminal breaks a line before this. */
};

static bool is_unbalanced(plangate_text line)
{
    int depth = 0;
    char quote = 0;
    for (size_t i = 0; (i += text_span_any(text_after(line, i), "()'\"")) < line.size; i++) {
        char c = line.data[i];
        if (quote || c == '\'' || c == '"')
            quote = (char)(!quote ? c : quote == c ? 0 : quote);
        else
            depth += (c == '(') - (c == ')');
    }
    return quote || depth > 0;
}

static bool is_label(plangate_text words)
{
    return text_starts_nocase(words, "CTE ") || text_starts_nocase(words, "InitPlan") ||
           text_starts_nocase(words, "SubPlan");
}

/* Whether the latest line is a node that was broken before `words`. */
static bool is_broken_node(const struct text_extent *extent, plangate_text line,
                           plangate_text words)
{
    if (!extent->is_node)
        return false;
    if (words.data[0] == '(')
        return extent->has_figures || has_figures(words);
    return (!text_ends_nocase(line, ")") || text_has_any(line, "\"")) && is_unbalanced(line);
}

/* A rest such as "ble  (cost=..." has figures too, but no node's name. */
static bool is_root(plangate_text words)
{
    enum certainty certainty = node_name_certainty(words);
    return certainty >= LIKELY_A_PLAN || (certainty && has_figures(words));
}

/* As where a prefix that is not known stands before every line. */
static bool repeats_first_word(const struct text_extent *extent, plangate_text words)
{
    plangate_text root = buffer_text(&extent->finder->plan.text);
    plangate_text first = text_take_word(&root);
    return text_equal(text_take_word(&words), first);
}

static bool is_detail(plangate_text words)
{
    return text_has(words, ':') &&
           name_table_find(&postgresql_details, text_head(words, text_span(words, ':')));
}

/* Whether a line at the root's level starts something other than a part of this plan. */
static bool starts_other(const struct text_extent *extent, plangate_text words, bool is_open)
{
    const plangate_finder *finder = extent->finder;
    if (is_border(words) && !is_open)
        return extent->has_heading || finder->line.follows_blank;
    return is_root(words) || starts_dump(words) || pattern_matches(words, "--%b") ||
           (!is_open && postgresql_client.starts_statement(words));
}

/* Nothing shows that the latest line is unfinished, but a terminal may have broken it all the
 * same. */
static bool may_be_wrapped(const struct text_extent *extent, plangate_text line)
{
    const plangate_finder *finder = extent->finder;
    bool is_widest = !finder->entries.has_run && extent->width >= NARROWEST_WRAP &&
                     extent->width + 1 >= extent->widest;
    if (finder->line.follows_blank || finder->line.had_prefix != finder->unwrap.prefixes.are_active)
        return false;
    return (extent->is_node ? !extent->has_figures
                            : !holds_plan_text(&finder->unwrap.marks, finder->line.text)) &&
           (is_widest || text_ends_nocase(line, ","));
}

/* For a line that is not indented below the root. */
__attribute__((noinline)) static enum continuation
shallow_continuation(const struct text_extent *extent, size_t indent)
{
    plangate_finder *finder = extent->finder;
    plangate_text words = finder->line.text;
    if (finder_client_line(finder)->role)
        return END_OF_PLAN;
    bool is_outside_log_entry = line_margin(&finder->line).size < finder->entries.log_margin;
    if (postgresql_is_summary(words) && !is_outside_log_entry)
        return NEW_LINE;
    if (pattern_matches(words, "(seg%d")) /* Greenplum's Extra Text has several lines. */
        return NEXT_LINE_OF_VALUE;
    plangate_text line = text_trim_end(latest_line(extent));
    bool is_open = is_unbalanced(line);
    if (starts_other(extent, words, is_open))
        return END_OF_PLAN;
    if (is_border(words) && !is_open)
        return IGNORED;
    if (is_open || is_broken_node(extent, line, words) ||
        (extent->is_node && extent->has_figures && !text_ends_nocase(line, ")")))
        return REST_OF_LINE;
    if (is_outside_log_entry || entries_probe(finder, &postgresql_engine).certainty)
        return END_OF_PLAN;
    if ((is_label(words) && (indent > extent->root_indent || !finder->line.follows_blank)) ||
        is_detail(words) || (extent->node_count == 1 && repeats_first_word(extent, words)))
        return NEW_LINE;
    return may_be_wrapped(extent, line) ? REST_OF_LINE : END_OF_PLAN;
}

/* A literal may hold any text, so only what encloses the plan can end it. Where nothing does, a
 * literal that was cut short must not swallow the plans that follow. */
static bool ends_inside_literal(const struct text_extent *extent, size_t indent)
{
    plangate_finder *finder = extent->finder;
    if (finder->entries.log_margin)
        return false;
    bool is_outside = indent < extent->root_indent;
    if (is_outside && (finder_client_line(finder)->role || is_border(finder->line.text)))
        return true;
    return !(extent->has_heading && extent->root_indent) &&
           (finder_client_line(finder)->role == LINE_HEADING || is_root(finder->line.text));
}

/* After a blank line, a root may stand at any column, and another engine's may have an arrow. */
static bool starts_next_plan(const struct text_extent *extent, size_t indent)
{
    plangate_finder *finder = extent->finder;
    if (!text_starts_nocase(finder->line.text, "->"))
        return !extent->has_blank_lines && has_figures(finder->line.text) &&
               is_root(finder->line.text);
    return indent < extent->root_indent + POSTGRESQL_MIN_STEP && !has_figures(finder->line.text) &&
           entries_probe(finder, &postgresql_engine).certainty >= LIKELY_A_PLAN;
}

static enum continuation plain_continuation(const struct text_extent *extent, size_t indent)
{
    const struct line *next = &extent->finder->line;
    if (quoting_in_literal(&extent->quoting))
        return ends_inside_literal(extent, indent) ? END_OF_PLAN : NEXT_LINE_OF_VALUE;
    if (RARELY(next->follows_blank) && starts_next_plan(extent, indent))
        return END_OF_PLAN;
    if (text_starts_nocase(next->text, "->") || line_is_conflict(next))
        return NEW_LINE;
    if (indent < extent->root_indent + POSTGRESQL_MIN_STEP)
        return shallow_continuation(extent, indent);
    if (is_broken_node(extent, text_trim_end(latest_line(extent)), next->text))
        return REST_OF_LINE;
    /* The next plan's heading is centred. */
    bool may_be_heading =
        !extent->finder->entries.log_margin && text_span_any(next->text, ":") == next->text.size;
    return may_be_heading && finder_client_line(extent->finder)->role == LINE_HEADING ? END_OF_PLAN
                                                                                      : NEW_LINE;
}

enum continuation continuation_of(const struct text_extent *extent, size_t indent)
{
    enum continuation continuation = plain_continuation(extent, indent);
    /* The old ASCII style has no mark: a line that fills the width is all there is to go by. */
    bool is_padded =
        extent->finder->unwrap.frame.has_right_bar
            ? continuation == REST_OF_LINE && text_ends_nocase(latest_line(extent), " ")
            : (continuation == REST_OF_LINE || continuation == NEXT_LINE_OF_VALUE) &&
                  extent->fills_column;
    return is_padded ? REST_OF_ROW : continuation;
}
