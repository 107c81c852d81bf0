/* Keeps the lines of a plan in the text format, so that each node and each detail is one line. */
#include "engines/postgresql/extents.h"
#include "engines/postgresql/reader.h"
#include "input/plan_marks.h"

/* An editor's tabs come first and stand for a stop each. After a blank, one is a paste's four
 * blanks. */
static size_t width_with_tabs(plangate_text margin)
{
    size_t tabs = 0;
    while (tabs < margin.size && margin.data[tabs] == '\t')
        tabs++;
    plangate_text rest = text_drop(margin, tabs);
    return 8 * tabs + rest.size + (text_has_any(rest, "\t") ? 3 * text_count(rest, '\t') : 0);
}

ALWAYS_INLINE size_t indent_of(const struct line *line)
{
    return line->has_tabs ? width_with_tabs(line_margin(line)) : line_margin(line).size;
}

/* Keeps the current line, which stands at `column`, with `indent` blanks before it and with those
 * after it. */
ALWAYS_INLINE void keep_part(struct text_extent *extent, size_t column, size_t indent)
{
    plangate_finder *finder = extent->finder;
    const struct line *line = &finder->line;
    size_t ruler = finder->unwrap.ruler_width;
    bool keeps_margin = !line->has_tabs && indent == line_margin(line).size;
    if (!keeps_margin)
        buffer_repeat(&finder->plan.text, ' ', indent);
    finder_keep_text(
        finder, text_between(keeps_margin ? line->raw.data : line->text.data, text_end(line->raw)));
    if (text_has_any(line->text, "'\""))
        quoting_follow(&extent->quoting, latest_line(extent));
    extent->width = column + line->text.size;
    extent->widest = extent->width > extent->widest ? extent->width : extent->widest;
    extent->fills_column = text_end(line->raw)[-1] == ' ' && ruler && ruler != BROKEN_RULER &&
                           count_columns(line->raw) - ruler <= 1;
}

static bool leaves_literal_open(const struct text_extent *extent)
{
    plangate_text line = latest_line(extent);
    return !postgresql_is_summary(text_trim_start(line)) &&
           !closes_literal(text_after(line, extent->literal_break));
}

/* Checks the latest line, once nothing more can be joined to it. */
ALWAYS_INLINE void end_line(struct text_extent *extent)
{
    bool is_cut = quoting_in_literal(&extent->quoting) ||
                  (extent->literal_break && leaves_literal_open(extent));
    if (is_cut && !extent->cut_literal_line)
        extent->cut_literal_line = extent->number;
}

ALWAYS_INLINE void start_line(struct text_extent *extent, size_t indent)
{
    plangate_finder *finder = extent->finder;
    finder_start_line(finder);
    extent->start = finder->plan.text.size;
    extent->number = finder->line.number;
    extent->is_node = !extent->node_count || text_starts_nocase(finder->line.text, "->");
    extent->node_count += extent->is_node;
    extent->quoting = (struct quoting){0};
    extent->literal_break = 0;
    keep_part(extent, indent, indent);
}

__attribute__((cold)) static void join_line(struct text_extent *extent, size_t indent,
                                            enum continuation continuation)
{
    struct buffer *text = &extent->finder->plan.text;
    plangate_text line = latest_line(extent);
    if (continuation == REST_OF_ROW) { /* Each part has the margin, and a blank after it. */
        line.size--;
        indent -= indent < extent->root_indent ? indent : extent->root_indent;
        if (!indent && is_padding_for_wide(line, extent->finder->line.text))
            line.size--;
    } else if (continuation == NEXT_LINE_OF_VALUE) {
        line = text_trim_end(line);
        extent->literal_break = quoting_in_literal(&extent->quoting) ? line.size : 0;
        indent = 1;
    }
    text->size = text->failed ? text->size : extent->start + line.size;
    extent->quoting.scanned = line.size;
    keep_part(extent, indent_of(&extent->finder->line), indent);
    if (extent->node_count == 1 && extent->is_node)
        extent->has_figures = has_figures(latest_line(extent));
}

/* Returns whether something follows that only follows a whole plan. */
static bool keep_lines(struct text_extent *extent)
{
    plangate_finder *finder = extent->finder;
    for (start_line(extent, extent->root_indent); finder_next_line(finder);) {
        size_t indent = indent_of(&finder->line);
        enum continuation continuation = continuation_of(extent, indent);
        if (continuation == END_OF_PLAN) {
            finder_unread(finder);
            break;
        }
        extent->has_blank_lines |= finder->line.follows_blank;
        if (continuation == NEW_LINE) {
            end_line(extent);
            start_line(extent, indent);
        } else if (continuation != IGNORED) {
            join_line(extent, indent, continuation);
        }
    }
    end_line(extent);
    if (!finder->unwrap.again)
        return finder->line.ends_record;
    enum line_role role = finder_client_line(finder)->role;
    if (role)
        return role == LINE_TRAILER || finder->entries.log_margin;
    /* A box has its bottom, and a blank row parts the plans that rules made of one statement. */
    return extent->has_heading && (is_border(finder->line.text) ||
                                   (finder->line.follows_blank && finder->line.raw.data[0] == ' '));
}

void take_text_plan(plangate_finder *finder)
{
    struct entries *entries = &finder->entries;
    size_t ruler = finder->unwrap.ruler_width;
    plangate_text root = finder->line.text;
    struct text_extent extent = {
        .finder = finder,
        .root_indent = indent_of(&finder->line),
        .has_heading = entries->has_heading && ruler,
        .has_figures = has_figures(root),
    };
    /* A lone word such as "Result" may be any text. */
    bool is_certain = extent.has_figures || entries->promise || finder->unwrap.frame.title.size ||
                      postgresql_probe(finder, root).certainty >= LIKELY_A_PLAN;
    bool is_closed = keep_lines(&extent);
    if (!is_certain && extent.node_count == 1 &&
        !holds_plan_text(&finder->unwrap.marks, buffer_text(&finder->plan.text))) {
        finder_drop_kept(finder);
        return;
    }
    if (extent.cut_literal_line) {
        entries_refuse(finder, extent.cut_literal_line,
                       "damaged plan: a literal in this line does not end" DUMP_AGAIN);
        return;
    }
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    origin.is_closed = is_closed;
    origin.has_heading = extent.has_heading;
    if (extent.has_heading) {
        /* psql's rule is as wide as the widest line, with its margins and borders. */
        bool lacks_widest_line = ruler != BROKEN_RULER && extent.widest + 4 < ruler;
        origin.lacks_end = lacks_widest_line || (entries->closes_plans && !finder->unwrap.again);
        entries->closes_plans = is_closed;
    }
    finder_add_kept(finder, &postgresql_text, &origin);
}
