/* Where a PostgreSQL plan ends, and which of its lines are the rest of the one before. */
#include "find/finder.h"
#include "postgresql/figures.h"
#include "postgresql/literals.h"

enum {
    NARROWEST_WRAP = 30, /* No terminal breaks a line before this. */
};

struct gathering {
    struct session *session;
    struct frame frame;
    size_t line_start; /* In the session's text. */
    size_t last_width; /* Of the latest line in the file, in bytes. */
    size_t widest;
    size_t root_indent;
    bool line_is_node;
    bool has_figures;
    uint64_t line_number;
    struct quoting quoting;
    size_t literal_break; /* Where in the latest line a literal went on to another; else 0. */
    uint64_t cut_literal_line;
};

enum relation {
    NEW_LINE,
    REST_OF_LINE,
    REST_OF_LITERAL,
    REST_AFTER_MARK,    /* psql has wrapped the line. */
    REST_AFTER_PADDING, /* The same, in a style without marks. */
    IGNORED,
    END_OF_PLAN,
    CLOSES_PLAN,
};

static plangate_text current_line(const struct gathering *gathering)
{
    return text_after(buffer_text(&gathering->session->text), gathering->line_start);
}

static void note_width(struct gathering *gathering, const struct cell *cell)
{
    gathering->last_width = cell->indent + text_trim_end(cell->text).size;
    gathering->widest =
        gathering->last_width > gathering->widest ? gathering->last_width : gathering->widest;
}

static void add_text(struct gathering *gathering, const struct cell *cell)
{
    struct buffer *text = &gathering->session->text;
    /* A join may have taken a mark or blanks from the end of the line. */
    gathering->quoting.scanned =
        text_head(current_line(gathering), gathering->quoting.scanned).size;
    buffer_repeat(text, ' ', cell->indent);
    add_cell_text(text, cell);
    quoting_follow(&gathering->quoting, current_line(gathering));
}

/* `size` bytes of the new line are in the session's text already. */
static void start_line(struct gathering *gathering, const struct lines *lines, size_t size)
{
    gathering->line_start =
        gathering->session->text.size - (gathering->session->text.failed ? 0 : size);
    gathering->line_number = lines->number;
    gathering->quoting = (struct quoting){0};
    gathering->literal_break = 0;
}

static void add_line(plangate_finder *finder, struct gathering *gathering, const struct cell *cell)
{
    session_start_line(finder);
    start_line(gathering, &finder->lines, 0);
    add_text(gathering, cell);
    note_width(gathering, cell);
}

static void join_line(struct gathering *gathering, struct cell cell, enum relation relation)
{
    struct buffer *text = &gathering->session->text;
    plangate_text line = current_line(gathering);
    note_width(gathering, &cell);
    if (relation == REST_AFTER_MARK || relation == REST_AFTER_PADDING) {
        /* psql starts the rest of a line at the same margin as the first part. */
        bool has_mark = relation == REST_AFTER_MARK && take_wrap_mark(&line);
        line.size -= !has_mark;
        cell.continues &= has_mark;
        cell.indent -= cell.indent < gathering->root_indent ? cell.indent : gathering->root_indent;
        text->size = gathering->line_start + line.size;
        close_wrap(text, &cell);
    } else if (relation == REST_OF_LITERAL) {
        gathering->literal_break = text_trim_end(line).size;
        text->size = gathering->line_start + gathering->literal_break;
        cell.indent = 1;
    }
    add_text(gathering, &cell);
}

static bool is_unbalanced(plangate_text line)
{
    int depth = 0;
    char quote = 0;
    for (size_t i = 0; i < line.size; i++) {
        char c = line.data[i];
        if (quote || c == '\'' || c == '"')
            quote = (char)(!quote ? c : quote == c ? 0 : quote);
        else
            depth += (c == '(') - (c == ')');
    }
    return quote || depth > 0;
}

static bool starts_summary(plangate_text words)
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
        if (text_starts(words, starts[i]))
            return true;
    return false;
}

static bool is_label(plangate_text words)
{
    return text_starts(words, "CTE ") || text_starts(words, "InitPlan") ||
           text_starts(words, "SubPlan");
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

static bool lacks_figures(const struct gathering *gathering, plangate_text line,
                          plangate_text words)
{
    return gathering->line_is_node && gathering->has_figures &&
           (!text_ends(line, ")") || text_starts(words, "(") ||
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
        (!is_whole_node && (was_cut_to_width || (is_adjacent && text_ends(line, ",")))))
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
    bool is_padded = text_ends(line, " ");
    if (!take_wrap_mark(&line) || (is_padded && is_full(gathering, lines_previous(lines))))
        return false;
    if (!gathering->frame.has_margin) /* Only the mark reaches past the ruler. */
        return ruler && count_columns(lines_previous(lines)) - 1 == ruler;
    /* A terminal that broke the ruler may have broken a node's figures between two dots. */
    return ruler != SIZE_MAX || !gathering->line_is_node || text_starts(cell->text, "…");
}

/* A literal that was cut short must not swallow the plans that follow. */
static enum relation relate_in_literal(const struct gathering *gathering, const struct lines *lines,
                                       const struct cell *cell)
{
    bool is_outside = cell->indent < gathering->root_indent && is_session_line(lines->text);
    if (is_outside || is_root(text_trim_end(cell->text)))
        return CLOSES_PLAN;
    return text_starts(lines->text, "-[ RECORD") || text_starts(lines->text, "* Record") ||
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
    if (text_starts(words, "->") && line.size)
        return NEW_LINE;
    bool is_deep = cell->indent >= gathering->root_indent + POSTGRESQL_LEAST_STEP;
    if (lacks_figures(gathering, line, words) && (is_deep || !is_session_line(lines->text)))
        return REST_OF_LINE;
    return is_deep ? NEW_LINE : relate_shallow(gathering, lines, cell);
}

static enum relation relate(const struct gathering *gathering, const struct lines *lines,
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
    return is_padded && text_ends(current_line(gathering), " ") ? REST_AFTER_PADDING : relation;
}

/* Checks the latest line, once nothing more can be joined to it. */
static void end_line(struct gathering *gathering)
{
    plangate_text line = current_line(gathering);
    bool is_cut = quoting_in_literal(&gathering->quoting) ||
                  (gathering->literal_break && !starts_summary(text_trim_start(line)) &&
                   !closes_literal(text_after(line, gathering->literal_break)));
    if (is_cut && !gathering->cut_literal_line)
        gathering->cut_literal_line = gathering->line_number;
}

/* Whether a line needs no second look: it holds nothing to unframe, leaves no literal open, and
 * cannot be the rest of the one before. Returns it without its end, or an empty text. */
FOLDED plangate_text plain_line(const struct gathering *gathering, plangate_text words,
                                size_t indent, bool follows_open_node)
{
    bool is_node = text_starts(words, "->");
    bool is_detail =
        words.size && is_letter(words.data[0]) && !follows_open_node &&
        (indent >= gathering->root_indent + POSTGRESQL_LEAST_STEP || starts_summary(words));
    size_t size = is_node || is_detail ? text_span_far(words, "\n'\"") : words.size;
    if (size < words.size && words.data[size] != '\n') {
        struct quoting quoting = {.scanned = size};
        size += text_span(text_after(words, size), '\n');
        quoting_follow(&quoting, text_head(words, size));
        size = is_node || quoting_in_literal(&quoting) ? words.size : size;
    }
    return size < words.size ? (plangate_text){words.data, size} : NO_TEXT;
}

/* Most plans are plain lines from the root on, and a run of those is copied at once. */
static bool add_plain_lines(plangate_finder *finder, struct gathering *gathering)
{
    struct lines *lines = &finder->lines;
    plangate_text ahead = lines_ahead(lines);
    plangate_text rest = ahead;
    plangate_text last = NO_TEXT;
    uint32_t count = 0;
    bool has_node = false;
    bool is_open = lacks_figures(gathering, text_trim_end(current_line(gathering)), NO_TEXT);
    for (;; count++) {
        plangate_text words = text_skip_far(rest, " ");
        size_t indent = rest.size - words.size;
        words = plain_line(gathering, words, indent, is_open);
        if (!words.size)
            break;
        last = (plangate_text){rest.data, indent + words.size};
        rest = (plangate_text){text_end(last) + 1, rest.size - last.size - 1};
        note_width(gathering, &(struct cell){.text = words, .indent = indent});
        has_node |= gathering->line_is_node = words.data[0] == '-';
        is_open = gathering->line_is_node && !text_ends(words, ")");
    }
    if (!count)
        return false;
    end_line(gathering);
    session_add_lines(finder, text_between(ahead.data, text_end(last)), count);
    if (!lines->fault)
        lines_advance(lines, last, count);
    start_line(gathering, lines, last.size);
    return has_node;
}

void gather_text(plangate_finder *finder, struct frame frame, bool has_figures, bool is_certain)
{
    struct lines *lines = &finder->lines;
    struct cell cell;
    unframe(frame, lines->raw, &cell);
    struct gathering gathering = {.session = &finder->postgresql,
                                  .frame = frame,
                                  .root_indent = cell.indent,
                                  .line_is_node = true,
                                  .has_figures = has_figures};
    add_line(finder, &gathering, &cell);
    bool has_row_count = false;
    bool is_bare = frame_is_bare(frame) && (frame.has_margin || !gathering.session->ruler_width);
    while (!cell.ends_field && !lines->fault) {
        bool takes_runs = is_bare && !quoting_in_literal(&gathering.quoting);
        if (takes_runs)
            is_certain |= add_plain_lines(finder, &gathering);
        if (!lines_next(lines))
            break;
        if ((has_row_count = takes_runs && is_row_count(lines->raw)))
            break;
        unframe(frame, lines->raw, &cell);
        enum relation relation = relate(&gathering, lines, &cell);
        if (relation >= END_OF_PLAN) {
            has_row_count = relation == CLOSES_PLAN && text_starts(lines->text, "(");
            lines_unread(lines);
            break;
        }
        if (relation == NEW_LINE) {
            end_line(&gathering);
            gathering.line_is_node = text_starts(cell.text, "->");
            is_certain |= gathering.line_is_node;
            add_line(finder, &gathering, &cell);
        } else if (relation != IGNORED) {
            join_line(&gathering, cell, relation);
            session_check_size(finder);
        }
    }
    end_line(&gathering);
    if (is_certain && gathering.cut_literal_line)
        session_add_fault(finder, gathering.cut_literal_line,
                          "damaged plan: a literal in this line does not end" DUMP_AGAIN);
    else if (is_certain)
        session_add_plan(finder, &postgresql_text, has_row_count || cell.ends_field);
    finder->postgresql.text.size = finder->postgresql.line_offsets.size = 0;
}
