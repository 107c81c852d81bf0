/* Gathers a plan in the text format, so that each node and each detail is one line. */
#include "engines/postgresql/gathering.h"
#include "engines/postgresql/reader.h"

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

/* Returns the line that `words` starts, unless it leaves a literal open or has not been read whole.
 */
ALWAYS_INLINE plangate_text closed_line(plangate_text words, bool is_node)
{
    size_t size = text_span_far(words, "\n'\"");
    if (size < words.size && words.data[size] != '\n') {
        struct quoting quoting = {.scanned = size};
        size += text_span(text_drop(words, size), '\n');
        quoting_follow(&quoting, text_head(words, size));
        size = is_node || quoting_in_literal(&quoting) ? words.size : size;
    }
    return size < words.size ? (plangate_text){words.data, size} : NO_TEXT;
}

ALWAYS_INLINE bool starts_detail(const struct gathering *gathering, plangate_text words,
                                 size_t indent)
{
    return words.size && is_letter(words.data[0]) &&
           (indent >= gathering->root_indent + POSTGRESQL_MIN_STEP || starts_summary(words));
}

/* Most lines have no frame, and plainly are a node or a detail of their own, so a run of them is
 * copied at once. It starts at the next line, or at the current one if that is the root. */
static void add_plain_lines(plangate_finder *finder, struct gathering *gathering, bool from_root)
{
    struct lines *lines = &finder->lines;
    plangate_text ahead = lines_ahead(lines, from_root);
    plangate_text rest = ahead;
    plangate_text last = NO_TEXT;
    bool is_open = !from_root && gathering_lacks_figures(
                                     gathering, text_trim_end(current_line(gathering)), NO_TEXT);
    uint32_t count = 0;
    for (bool is_root = from_root;; count++, is_root = false) {
        plangate_text words = text_skip_far(rest, " ");
        size_t indent = rest.size - words.size;
        bool is_node = is_root ? words.data == lines->text.data : text_starts_nocase(words, "->");
        if (!is_node && (is_root || is_open || !starts_detail(gathering, words, indent)))
            break;
        words = closed_line(words, is_node);
        if (!words.size)
            break;
        last = (plangate_text){rest.data, indent + words.size};
        rest = text_drop(rest, last.size + 1);
        note_width(gathering, &(struct cell){.text = words, .indent = indent});
        gathering->line_is_node = is_node;
        gathering->node_count += is_node;
        is_open = is_node && !text_ends_nocase(words, ")");
    }
    if (!count)
        return;
    end_line(gathering);
    session_add_lines(finder, text_between(ahead.data, text_end(last)), lines->number + !from_root,
                      count);
    if (!lines->fault)
        lines_advance(lines, last, count - from_root);
    start_line(gathering, lines, last.size);
}

static void add_root(plangate_finder *finder, struct gathering *gathering, struct cell *cell)
{
    unframe(gathering->frame, finder->lines.raw, cell);
    gathering->root_indent = cell->indent;
    gathering->line_is_node = true;
    gathering->node_count = 1;
    add_line(finder, gathering, cell);
}

void gather_text(plangate_finder *finder, struct frame frame, bool has_figures, bool is_certain)
{
    struct lines *lines = &finder->lines;
    struct gathering gathering = {.session = &finder->postgresql,
                                  .frame = frame,
                                  .root_indent = (size_t)(lines->text.data - lines->raw.data),
                                  .has_figures = has_figures};
    /* Without a margin, only the width of a line shows that psql has wrapped it. */
    bool is_bare = frame_is_bare(frame) && (frame.has_margin || !gathering.session->ruler_width);
    struct cell cell = {0};
    if (is_bare)
        add_plain_lines(finder, &gathering, true);
    if (!gathering.node_count)
        add_root(finder, &gathering, &cell);
    bool has_row_count = false;
    while (!cell.ends_field && !lines->fault && lines_next(lines)) {
        has_row_count =
            is_bare && !quoting_in_literal(&gathering.quoting) && is_row_count(lines->raw);
        if (has_row_count)
            break;
        unframe(frame, lines->raw, &cell);
        enum relation relation = gathering_relate(&gathering, lines, &cell);
        if (relation >= END_OF_PLAN) {
            has_row_count = relation == CLOSES_PLAN && text_starts_nocase(lines->text, "(");
            lines_unread(lines);
            break;
        }
        if (relation == NEW_LINE) {
            end_line(&gathering);
            gathering.line_is_node = text_starts_nocase(cell.text, "->");
            gathering.node_count += gathering.line_is_node;
            add_line(finder, &gathering, &cell);
        } else if (relation != IGNORED) {
            join_line(&gathering, cell, relation);
            session_check_size(finder);
        }
        if (is_bare && !quoting_in_literal(&gathering.quoting) && !lines->fault)
            add_plain_lines(finder, &gathering, false);
    }
    end_line(&gathering);
    is_certain |= gathering.node_count > 1;
    if (is_certain && gathering.cut_literal_line)
        session_add_fault(finder, gathering.cut_literal_line,
                          "damaged plan: a literal in this line does not end" DUMP_AGAIN);
    else if (is_certain)
        session_add_plan(finder, &postgresql_text, has_row_count || cell.ends_field);
    finder->postgresql.text.size = finder->postgresql.line_offsets.size = 0;
}
