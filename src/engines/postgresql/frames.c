#include "engines/postgresql/frames.h"

#include <utf8proc.h>

static size_t bar_at_start(plangate_text text)
{
    if (text_starts_nocase(text, "|"))
        return 1;
    return text_starts_nocase(text, "│") || text_starts_nocase(text, "║") ? strlen("│") : 0;
}

static size_t bar_at_end(plangate_text text)
{
    if (text_ends_nocase(text, "|"))
        return 1;
    return text_ends_nocase(text, "│") || text_ends_nocase(text, "║") ? strlen("│") : 0;
}

static bool take_bar(plangate_text *line)
{
    plangate_text words = text_trim_start(*line);
    size_t size = bar_at_start(words);
    if (size)
        *line = text_after(words, size);
    return size;
}

static bool take_row_number(plangate_text *line)
{
    plangate_text rest = text_trim_start(*line);
    size_t digits = 0;
    while (digits < rest.size && is_digit(rest.data[digits]))
        digits++;
    rest = text_after(rest, digits);
    if (!digits || !rest.size ||
        !(take_bar(&rest) || is_blank(rest.data[0]) || rest.data[0] == ','))
        return false;
    *line = text_after(rest, rest.size && (rest.data[0] == ',' || rest.data[0] == '\t'));
    return true;
}

/* In the rest of a wrapped line, the title's place is blank. */
static bool take_title(plangate_text *line, bool may_be_blank)
{
    plangate_text rest = text_trim_start(*line);
    if (!text_starts_nocase(rest, PLAN_HEADING))
        return may_be_blank &&
               (take_bar(line) || (*line = text_after(*line, strlen(PLAN_HEADING))).size);
    rest = text_after(rest, strlen(PLAN_HEADING));
    if (!take_bar(&rest) && text_starts_nocase(rest, ","))
        rest = text_after(rest, 1);
    plangate_text words = text_trim(rest);
    words.size -= bar_at_end(words);
    if (text_trim(words).size > 1 || text_starts_nocase(words, "[") || may_be_blank)
        *line = rest;
    return line->data == rest.data;
}

struct frame frame_of(plangate_text line)
{
    struct frame frame = {0};
    plangate_text words = text_trim_gap(line);
    if (!words.size || !is_letter(words.data[0]) || text_starts_nocase(words, PLAN_HEADING)) {
        frame.has_left_bar = take_bar(&line);
        frame.has_numbers = take_row_number(&line);
        frame.has_title = take_title(&line, false);
    }
    frame.has_margin = text_starts_nocase(line, " ");
    line = text_trim_gap(text_trim_end(line));
    frame.has_right_bar = bar_at_end(line);
    bool lost_first_quote = text_ends_nocase(line, ")\"") && text_count(line, '"') % 2;
    if (text_starts_nocase(line, "'") || text_starts_nocase(line, "\"") || lost_first_quote)
        frame.quote = line.data[0] == '\'' ? '\'' : '"';
    return frame;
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

/* psql's CSV quotes only the lines that need it, so any line may start with a quote. */
static void take_quotes(struct frame frame, struct cell *cell)
{
    if (!frame.quote && !text_starts_nocase(cell->text, "\""))
        return;
    plangate_text words = text_trim(cell->text);
    char quote = (char)(frame.quote ? frame.quote : '"');
    bool opens =
        words.size > 1 && words.data[0] == quote && (frame.quote || cell->text.data[0] == quote);
    bool closes = words.size && words.data[words.size - 1] == quote;
    if (!closes || !(opens || frame.quote))
        return;
    cell->text = text_between(opens ? words.data + 1 : cell->text.data, text_end(words) - 1);
    cell->doubles_quotes = quote == '"';
}

/* An editor's tabs come first and stand for a stop each. After a blank, one is a paste's four
 * blanks. */
static void measure_indent(struct cell *cell)
{
    plangate_text after_blanks = text_skip(cell->text, " ");
    plangate_text words = text_trim_start(after_blanks);
    plangate_text margin = text_head(cell->text, cell->text.size - words.size);
    cell->indent = margin.size;
    for (size_t i = 0, leading = 0; i < margin.size && words.size < after_blanks.size; i++) {
        leading += margin.data[i] == '\t' && leading == i;
        cell->indent += margin.data[i] != '\t' ? 0 : leading > i ? 7 : 3;
    }
    cell->text = words;
}

void unframe(struct frame frame, plangate_text line, struct cell *cell)
{
    *cell = (struct cell){.text = line};
    if (frame.has_left_bar)
        take_bar(&cell->text);
    size_t before = cell->text.size;
    bool is_padded = frame.has_numbers && take_row_number(&cell->text) &&
                     cell->text.data[-1] != '\t' && cell->text.data[-1] != ',';
    size_t number_width = is_padded ? before - cell->text.size : 0;
    if (frame.has_title)
        take_title(&cell->text, true);
    if (frame.has_right_bar && bar_at_end(text_trim_end(cell->text)))
        cell->text.size = text_trim_end(cell->text).size - bar_at_end(text_trim_end(cell->text));
    if (frame.in_field) {
        cell->ends_field = field_size(cell->text) < cell->text.size;
        cell->text.size = field_size(cell->text);
        cell->doubles_quotes = true;
    } else if (!frame.keeps_quotes) {
        take_quotes(frame, cell);
    }
    cell->continues = frame.has_margin &&
                      (text_starts_nocase(cell->text, ".") || text_starts_nocase(cell->text, "…"));
    measure_indent(cell);
    cell->indent += number_width;
}

void add_cell_text(struct buffer *out, const struct cell *cell)
{
    plangate_text rest = cell->text;
    for (size_t size; cell->doubles_quotes && (size = text_find_nocase(rest, "\"\"")) < rest.size;
         rest = text_after(rest, size + 2))
        buffer_add_text(out, text_head(rest, size + 1));
    buffer_add_text(out, rest);
}

bool is_frame_line(plangate_text line)
{
    if (text_starts_nocase(line, "* Record "))
        return true;
    /* Unicode's box drawing is E2 94 xx and E2 95 xx. */
    bool is_drawn =
        (text_starts_nocase(line, "\xE2\x94") || text_starts_nocase(line, "\xE2\x95")) &&
        !bar_at_start(line);
    return is_drawn || text_starts_nocase(line, "---") || text_starts_nocase(line, "+-") ||
           text_starts_nocase(line, "|--") || text_starts_nocase(line, "-[ ") ||
           text_is_nocase(line, "-") || text_is_nocase(line, "--");
}

static bool take_mark(plangate_text *text, const char *ascii, const char *unicode)
{
    plangate_text words = text_trim_end(*text);
    size_t size = text_ends_nocase(words, ascii)     ? strlen(ascii)
                  : text_ends_nocase(words, unicode) ? strlen(unicode)
                                                     : 0;
    if (size)
        text->size = words.size - size;
    return size;
}

bool take_wrap_mark(plangate_text *text)
{
    return take_mark(text, ".", "…");
}

bool take_newline_mark(plangate_text *text)
{
    return take_mark(text, "+", "↵");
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

void close_wrap(struct buffer *line, struct cell *rest)
{
    if (rest->continues)
        take_width(&rest->text);
    /* Where a wide character does not fit, psql pads the line. */
    if (text_ends_nocase(buffer_text(line), " ") &&
        take_width(&(plangate_text){rest->text.data, rest->text.size}) > 1)
        line->size--;
}

size_t count_columns(plangate_text text)
{
    size_t count = text.size - text_skip(text, "- ").size; /* Mostly it is a ruler. */
    for (text = text_after(text, count); text.size;)
        count += take_width(&text);
    return count;
}
