/* Where a plan ends, and which of its lines are the rest of the one before. */
#include "engines/postgresql/figures.h"
#include "engines/postgresql/gathering.h"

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

bool starts_summary(plangate_text words)
{
    static const char *const starts[] = {"Planning",
                                         "Execution Time:",
                                         "Total runtime:",
                                         "JIT:",
                                         "Settings:",
                                         "Trigger ",
                                         "Optimizer",
                                         "Query Identifier:",
                                         "Serialization:",
                                         "Slice statistics:",
                                         "Statement statistics:",
                                         "Memory used:",
                                         "Memory wanted:",
                                         "Dispatcher statistics:",
                                         "Data locality statistics:",
                                         "(slice"};
#pragma GCC unroll 16
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_nocase(words, starts[i]))
            return true;
    return false;
}

static bool is_label(plangate_text words)
{
    return text_starts_nocase(words, "CTE ") || text_starts_nocase(words, "InitPlan") ||
           text_starts_nocase(words, "SubPlan");
}

static bool is_root(plangate_text words)
{
    plangate_text description = text_head(words, figures_start(words));
    enum resemblance resemblance = postgresql_resemblance(description);
    return resemblance == NODE_WITH_OBJECT || (resemblance && description.size < words.size);
}

/* Whether psql's wrapped format has filled the line to the width of its heading. */
static bool is_full(const struct gathering *gathering, plangate_text previous)
{
    size_t ruler = gathering->session->ruler_width;
    return ruler && ruler != SIZE_MAX && previous.size >= ruler &&
           count_columns(previous) <= ruler + 1 && count_columns(previous) >= ruler;
}

bool gathering_lacks_figures(const struct gathering *gathering, plangate_text line,
                             plangate_text words)
{
    return gathering->line_is_node && gathering->has_figures &&
           (!text_ends_nocase(line, ")") || text_starts_nocase(words, "(") ||
            (text_has(line, '"') && is_unbalanced(line)));
}

static enum relation relate_shallow(const struct gathering *gathering, const struct lines *lines,
                                    const struct cell *cell)
{
    plangate_text words = text_trim_end(cell->text);
    plangate_text line = text_trim_end(current_line(gathering));
    if (starts_summary(words))
        return NEW_LINE;
    if (is_session_line(lines->text) || is_root(words))
        return CLOSES_PLAN;
    if (cell->indent > gathering->root_indent && is_label(words))
        return NEW_LINE;
    bool is_adjacent = lines->number == lines->previous_line + 1;
    bool was_cut_to_width = is_adjacent && gathering->last_width >= NARROWEST_WRAP &&
                            gathering->last_width + 1 >= gathering->widest;
    bool is_whole_node = gathering->line_is_node && gathering->has_figures;
    if (is_unbalanced(line) ||
        (!is_whole_node && (was_cut_to_width || (is_adjacent && text_ends_nocase(line, ",")))))
        return REST_OF_LINE;
    return END_OF_PLAN;
}

static bool is_marked_as_wrapped(const struct gathering *gathering, const struct lines *lines,
                                 const struct cell *cell)
{
    plangate_text line = current_line(gathering);
    size_t ruler = gathering->session->ruler_width;
    if (gathering->frame.has_margin && !cell->continues)
        return false;
    bool is_padded = text_ends_nocase(line, " ");
    if (!take_wrap_mark(&line) || (is_padded && is_full(gathering, lines_previous(lines))))
        return false;
    if (!gathering->frame.has_margin) /* Only the mark reaches past the ruler. */
        return ruler && count_columns(lines_previous(lines)) - 1 == ruler;
    /* A terminal that broke the ruler may have broken a node's figures between two dots. */
    return ruler != SIZE_MAX || !gathering->line_is_node || text_starts_nocase(cell->text, "…");
}

/* A literal that was cut short must not swallow the plans that follow. */
static enum relation relate_in_literal(const struct gathering *gathering, const struct lines *lines,
                                       const struct cell *cell)
{
    bool is_outside = cell->indent < gathering->root_indent && is_session_line(lines->text);
    if (is_outside || is_root(text_trim_end(cell->text)))
        return CLOSES_PLAN;
    return text_starts_nocase(lines->text, "-[ RECORD") ||
                   text_starts_nocase(lines->text, "* Record") ||
                   (gathering->frame.has_left_bar && is_frame_line(lines->text))
               ? IGNORED
               : REST_OF_LITERAL;
}

static enum relation relate_outside_literal(const struct gathering *gathering,
                                            const struct lines *lines, const struct cell *cell)
{
    plangate_text words = text_trim_end(cell->text);
    plangate_text line = text_trim_end(current_line(gathering));
    if (is_frame_line(lines->text) || !words.size)
        return IGNORED;
    if (text_starts_nocase(words, "->") && line.size)
        return NEW_LINE;
    bool is_deep = cell->indent >= gathering->root_indent + POSTGRESQL_MIN_STEP;
    if (gathering_lacks_figures(gathering, line, words) &&
        (is_deep || !is_session_line(lines->text)))
        return REST_OF_LINE;
    return is_deep ? NEW_LINE : relate_shallow(gathering, lines, cell);
}

enum relation gathering_relate(const struct gathering *gathering, const struct lines *lines,
                               const struct cell *cell)
{
    if (is_marked_as_wrapped(gathering, lines, cell))
        return REST_AFTER_MARK;
    if (lines_at_conflict(lines))
        return NEW_LINE;
    enum relation relation = quoting_in_literal(&gathering->quoting)
                                 ? relate_in_literal(gathering, lines, cell)
                                 : relate_outside_literal(gathering, lines, cell);
    /* The old ASCII style has no mark: a line that fills the width is all there is to go by. */
    bool is_padded = gathering->frame.has_right_bar
                         ? relation == REST_OF_LINE
                         : (relation == REST_OF_LINE || relation == REST_OF_LITERAL) &&
                               is_full(gathering, lines_previous(lines));
    return is_padded && text_ends_nocase(current_line(gathering), " ") ? REST_AFTER_PADDING
                                                                       : relation;
}
