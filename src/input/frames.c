/* Takes rows out of what clients draw around them: bars, row numbers, titles, quotes and wraps. */
#include "base/pattern.h"
#include "input/client_lines.h"
#include "input/unwrap.h"

#include <utf8proc.h>

/* Each mark has an ASCII form, and one or two in Unicode that take three bytes. */
struct mark {
    char ascii;
    const char *unicode[2];
};

static const struct mark bar = {'|', {"│", "║"}};
static const struct mark wrap_mark = {'.', {"…", "…"}};
static const struct mark newline_mark = {'+', {"↵", "↵"}};

ALWAYS_INLINE size_t mark_size(plangate_text text, const struct mark *mark, bool at_end)
{
    const size_t wide = strlen("│");
    if (!text.size)
        return 0;
    char edge = text.data[at_end ? text.size - 1 : 0];
    if (!(edge & 0x80) || text.size < wide)
        return edge == mark->ascii;
    const char *start = at_end ? text_end(text) - wide : text.data;
    return memcmp(start, mark->unicode[0], wide) != 0 && memcmp(start, mark->unicode[1], wide) != 0
               ? 0
               : wide;
}

ALWAYS_INLINE bool take_first_mark(plangate_text *text, const struct mark *mark)
{
    plangate_text words = text_trim_start(*text);
    size_t size = mark_size(words, mark, false);
    if (size)
        *text = text_drop(words, size);
    return size;
}

ALWAYS_INLINE bool take_last_mark(plangate_text *text, const struct mark *mark)
{
    plangate_text words = text_trim_end(*text);
    size_t size = mark_size(words, mark, true);
    if (size)
        text->size = words.size - size;
    return size;
}

bool is_border(plangate_text text)
{
    if (is_name_char(text.data[0]) && !(text.data[0] & 0x80))
        return false;
    /* Unicode's box drawing is E2 94 xx and E2 95 xx. */
    bool is_drawn =
        (text_starts_nocase(text, "\xE2\x94") || text_starts_nocase(text, "\xE2\x95")) &&
        !mark_size(text, &bar, false);
    return is_drawn || text_starts_nocase(text, "---") || text_starts_nocase(text, "+-") ||
           (text.size > 1 && text.data[1] != ' ' && pattern_matches(text, "|%{:}--%{-:|+}%$")) ||
           text_starts_nocase(text, "-[ ") || text_starts_nocase(text, "* Record ") ||
           pattern_matches(text, "-%{-}%$");
}

/* Drops a character, and returns how many columns it takes. */
static size_t take_width(plangate_text *text)
{
    utf8proc_int32_t code = ' ';
    utf8proc_ssize_t size = 0;
    if (text->size && (text->data[0] & 0x80))
        size = utf8proc_iterate((const utf8proc_uint8_t *)text->data, (utf8proc_ssize_t)text->size,
                                &code);
    *text = text_after(*text, size > 0 ? (size_t)size : 1);
    return size > 0 ? (size_t)utf8proc_charwidth(code) : 1;
}

size_t count_columns(plangate_text text)
{
    if (text_is_plain(text))
        return text.size;
    size_t count = 0;
    while (text.size)
        count += take_width(&text);
    return count;
}

bool is_padding_for_wide(plangate_text start, plangate_text rest)
{
    return text_ends_nocase(start, " ") && take_width(&rest) > 1;
}

/* Returns how many columns the number took, where it is padded to line the rows up. */
static size_t take_row_number(plangate_text *text)
{
    plangate_text rest = *text;
    if (!pattern_take(&rest, "%{ }%d"))
        return 0;
    bool is_field = pattern_take(&rest, "%[\t,]");
    if (!is_field && !take_first_mark(&rest, &bar) && !pattern_matches(rest, " "))
        return 0;
    size_t width = is_field ? 0 : text->size - rest.size;
    *text = rest;
    return width;
}

/* A title such as "EXPLAIN:" stands before the first line of its cell only. */
static bool has_title_on_each_line(const struct frame *frame)
{
    return frame->title.size && !text_ends_nocase(frame->title, ":");
}

/* In the rest of a wrapped row, the title's place is blank. */
static void take_title(plangate_text *text, plangate_text title)
{
    plangate_text rest = text_trim_start(*text);
    if (text_equal_nocase(text_head(rest, title.size), title)) {
        *text = text_drop(rest, title.size);
        if (!take_first_mark(text, &bar) &&
            (text_starts_nocase(*text, ",") || text_starts_nocase(*text, ":")))
            *text = text_drop(*text, 1);
    } else if (!take_first_mark(text, &bar) && text->size - rest.size > title.size) {
        *text = text_drop(*text, title.size);
    }
}

/* Where a CSV field ends: at a quote that is not doubled. */
static size_t field_size(plangate_text text)
{
    size_t size = 0;
    while ((size += text_span(text_after(text, size), '"')) < text.size &&
           text_starts_nocase(text_after(text, size), "\"\""))
        size += 2;
    return size < text.size ? size : text.size;
}

static bool is_one_field(plangate_text text)
{
    return text_starts_nocase(text, "\"") && field_size(text_drop(text, 1)) + 2 == text.size;
}

static void find_quotes(struct frame *frame, plangate_text row)
{
    plangate_text words = text_trim(row);
    if (!words.size)
        return;
    char first = words.data[0];
    bool is_enclosed = words.size > 1 && text_end(words)[-1] == first;
    bool lost_first_quote = text_ends_nocase(words, ")\"") && text_count(words, '"') % 2;
    if (first == '"' && field_size(text_drop(words, 1)) == words.size - 1)
        frame->in_field = true;
    else if (first == '\'' && is_enclosed)
        frame->quote = '\'';
    else if (lost_first_quote ||
             (first == '"' && is_enclosed && !text_contains_nocase(words, "\": ")) ||
             is_one_field(words))
        frame->quote = '"';
}

static bool is_drawn_on_each_line(const struct frame *frame)
{
    return frame->has_left_bar || frame->has_right_bar || frame->has_row_numbers ||
           has_title_on_each_line(frame) || frame->has_newline_marks || frame->quote ||
           frame->in_field;
}

void frame_find(struct unwrap *unwrap)
{
    struct frame *frame = &unwrap->frame;
    plangate_text row = unwrap->line.text;
    *frame = (struct frame){0};
    if (unwrap->is_border)
        return;
    frame->has_left_bar = take_first_mark(&row, &bar);
    frame->has_right_bar = take_last_mark(&row, &bar);
    /* Results have numbers too, so only the first row's own is taken for one. */
    plangate_text start = frame->has_left_bar ? text_trim_gap(row) : row;
    frame->has_row_numbers = (text_starts_nocase(start, "0") || text_starts_nocase(start, "1")) &&
                             pattern_matches(row, "%{ }%[01]%[ \t,|\xE2]") &&
                             !pattern_matches(row, "%{ }%9%b%[0123456789.]");
    if (frame->has_row_numbers)
        take_row_number(&row);
    plangate_text title = heading_at_start(&unwrap->forms, text_trim_start(row));
    if (title.size && text_trim(row).size > title.size) {
        frame->title = title;
        take_title(&row, title);
    }
    plangate_text marked = row;
    frame->has_newline_marks =
        take_last_mark(&marked, &newline_mark) &&
        (unwrap->ruler_width || frame->title.size || text_ends_nocase(marked, "  "));
    plangate_text padded = row.data == unwrap->line.text.data ? unwrap->line.raw : row;
    frame->margin = padded.size - text_skip(padded, " ").size;
    find_quotes(frame, row);
    frame->is_drawn = frame->title.size || is_drawn_on_each_line(frame);
}

struct cell {
    plangate_text text;
    size_t padding; /* Blanks in place of a row number. */
    bool doubles_quotes;
};

static void take_quotes(struct unwrap *unwrap, struct cell *cell, bool is_first)
{
    struct frame *frame = &unwrap->frame;
    plangate_text words = text_trim(cell->text);
    if (frame->in_field) {
        cell->text = is_first ? text_drop(words, 1) : cell->text;
        frame->in_field = field_size(cell->text) == cell->text.size;
        unwrap->line.ends_record |= !frame->in_field;
        cell->text.size = field_size(cell->text);
        cell->doubles_quotes = true;
    } else if (frame->quote && words.size && text_end(words)[-1] == frame->quote) {
        bool opens = words.size > 1 && words.data[0] == frame->quote;
        cell->text = text_between(opens ? words.data + 1 : cell->text.data, text_end(words) - 1);
        cell->doubles_quotes = frame->quote == '"';
    } else if (words.data == cell->text.data && is_one_field(words)) {
        /* CSV quotes only the rows that need it. */
        plangate_text inside = {words.data + 1, words.size - 2};
        cell->doubles_quotes = text_span_any(inside, ",\"") < inside.size;
        cell->text = cell->doubles_quotes ? inside : cell->text;
    }
}

static struct cell cell_of(struct unwrap *unwrap, bool is_first)
{
    const struct frame *frame = &unwrap->frame;
    struct cell cell = {.text = unwrap->line.raw};
    if (frame->has_left_bar)
        take_first_mark(&cell.text, &bar);
    if (frame->has_row_numbers)
        cell.padding = take_row_number(&cell.text);
    if (is_first ? frame->title.size : has_title_on_each_line(frame))
        take_title(&cell.text, frame->title);
    if (frame->has_right_bar)
        take_last_mark(&cell.text, &bar);
    if (frame->has_newline_marks && take_last_mark(&cell.text, &newline_mark))
        cell.text = text_trim_end(cell.text);
    if (frame->in_field || frame->quote || text_starts_nocase(cell.text, "\""))
        take_quotes(unwrap, &cell, is_first);
    return cell;
}

static void add_cell(struct buffer *out, struct cell cell)
{
    buffer_repeat(out, ' ', cell.padding);
    for (size_t size;
         cell.doubles_quotes && (size = text_find_nocase(cell.text, "\"\"")) < cell.text.size;
         cell.text = text_after(cell.text, size + 2))
        buffer_add_text(out, text_head(cell.text, size + 1));
    buffer_add_text(out, cell.text);
}

/* Whether psql may have wrapped the current line, which ends in `row`. */
ALWAYS_INLINE bool may_be_wrapped(const struct unwrap *unwrap, plangate_text row)
{
    size_t ruler = unwrap->ruler_width;
    size_t size = mark_size(text_trim_end(row), &wrap_mark, true);
    if (!size || unwrap->is_border)
        return false;
    if (!unwrap->frame.margin) /* Only the mark reaches past the ruler. */
        return ruler && !text_ends_nocase(row, " ") && count_columns(unwrap->line.raw) - 1 == ruler;
    /* A terminal that broke the ruler may have broken a range of figures between its two dots. */
    return ruler != BROKEN_RULER || size > 1;
}

/* Joins the next line to the cell if it is the rest of it, and otherwise keeps it for later. */
static bool join_rest(struct unwrap *unwrap, plangate_text *row)
{
    size_t margin = unwrap->frame.margin;
    if (!next_decoded(unwrap))
        return false;
    struct frame frame = unwrap->frame;
    struct cell rest = cell_of(unwrap, false);
    if (margin && (text_trim_start(rest.text).size + margin != rest.text.size + 1 ||
                   !take_first_mark(&rest.text, &wrap_mark))) {
        unwrap->frame = frame;
        unwrap->ahead = unwrap->line;
        return false;
    }
    plangate_text start = buffer_text(&unwrap->cell);
    take_last_mark(&start, &wrap_mark);
    unwrap->cell.size = start.size - is_padding_for_wide(start, rest.text);
    add_cell(&unwrap->cell, rest);
    *row = rest.text;
    return true;
}

bool frame_remove(struct unwrap *unwrap, bool is_first)
{
    struct frame *frame = &unwrap->frame;
    bool has_borders =
        frame->is_drawn && (frame->has_left_bar || frame->has_right_bar || frame->title.size);
    if (is_first)
        frame->is_drawn = is_drawn_on_each_line(frame);
    bool followed_border = frame->follows_border;
    frame->follows_border = has_borders && is_border(unwrap->line.text);
    if (frame->follows_border)
        return false;
    if (frame->has_left_bar) /* Tab stops count from the start of the line, not of the cell. */
        unwrap_expand_tabs(unwrap);
    struct line line = unwrap->framed = unwrap->line;
    if (followed_border && frame->has_left_bar) /* Below a box, indentation makes no detail. */
        unwrap->line.raw = text_between(line.text.data, text_end(line.raw));
    struct cell cell = cell_of(unwrap, is_first);
    if (!cell.padding && !cell.doubles_quotes && !may_be_wrapped(unwrap, cell.text)) {
        if (cell.text.size < line.raw.size)
            line_set(&unwrap->line, cell.text);
        return unwrap->line.text.size;
    }
    line.ends_record = unwrap->line.ends_record;
    unwrap->cell.size = 0;
    add_cell(&unwrap->cell, cell);
    for (plangate_text row = cell.text; may_be_wrapped(unwrap, row);) {
        unwrap->is_joined = true;
        if (unwrap->cell.size > PLANGATE_MAX_LINE_BYTES)
            unwrap->lines.fault = LINES_LONG_LINE;
        if (unwrap->lines.fault || !join_rest(unwrap, &row))
            break;
    }
    if (unwrap->is_joined) /* Looking ahead may have moved the text that it points to. */
        unwrap->framed.raw.size = 0;
    unwrap->line = line;
    line_set(&unwrap->line, buffer_text(&unwrap->cell));
    return lines_check_memory(&unwrap->lines, !unwrap->cell.failed) && unwrap->line.text.size;
}
