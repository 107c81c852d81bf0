#include "cli/report/grid.h"

#include "base/number.h"

enum {
    MAX_COLUMNS = 16,
    GAP = 2, /* Also before the first column. */
    NARROWEST_ELASTIC = 8,
};

struct buffer *grid_footnote(struct grid *grid)
{
    buffer_add_char(&grid->cells, '\n');
    return &grid->cells;
}

void grid_text(struct grid *grid, const char *text)
{
    add_plain(grid_cell(grid), text_of_string(text));
}

void grid_number(struct grid *grid, double value)
{
    struct buffer *cell = grid_cell(grid);
    if (!isnan(value))
        buffer_add(cell, number_format(value).text);
}

struct cell {
    plangate_text text;
    size_t width;
    plangate_text footnote;
};

ALWAYS_INLINE struct cell take_cell(plangate_text *cells)
{
    plangate_text rest = text_after(*cells, 1);
    size_t size = printable_span(rest);
    struct cell cell = {{rest.data, size}, size, NO_TEXT};
    if (size < rest.size && rest.data[size]) {
        size = text_span(rest, '\0');
        cell.footnote = text_head(rest, size);
        cell.text = text_take_until(&cell.footnote, '\n');
        cell.width = display_width(cell.text);
    }
    *cells = text_drop(rest, size);
    return cell;
}

/* Returns the width of the whole. */
static size_t measure(const struct grid *grid, size_t widths[MAX_COLUMNS])
{
    memset(widths, 0, MAX_COLUMNS * sizeof *widths);
    for (plangate_text rest = buffer_text(&grid->cells); rest.size;)
        for (size_t column = 0; column < grid->count; column++) {
            size_t width = take_cell(&rest).width;
            widths[column] = width > widths[column] ? width : widths[column];
        }
    size_t total = 0;
    for (size_t column = 0; column < grid->count; column++) {
        size_t heading = text_of_string(grid->columns[column].heading).size;
        if (widths[column] && heading > widths[column])
            widths[column] = heading;
        total += widths[column] ? GAP + widths[column] : 0;
    }
    return total;
}

static size_t overflow_of(const struct page *page, size_t total)
{
    return page->style->width && total > page->style->width ? total - page->style->width : 0;
}

size_t grid_overflow(const struct page *page, const struct grid *grid)
{
    size_t widths[MAX_COLUMNS];
    return page->style->width ? overflow_of(page, measure(grid, widths)) : 0;
}

size_t grid_room_in_last(const struct page *page, const struct grid *grid)
{
    size_t widths[MAX_COLUMNS];
    size_t others = measure(grid, widths) - widths[grid->count - 1];
    return others + NARROWEST_ELASTIC < page->style->width ? page->style->width - others
                                                           : NARROWEST_ELASTIC;
}

/* Blanks are only counted until text follows them, as many cells are empty. */
struct row {
    struct buffer *out;
    size_t blanks;
};

ALWAYS_INLINE void add_cell(struct row *row, struct cell cell, size_t width,
                            enum alignment alignment)
{
    if (!width)
        return;
    if (!cell.text.size) {
        row->blanks += GAP + width;
        return;
    }
    size_t padding = cell.width < width ? width - cell.width : 0;
    buffer_repeat(row->out, ' ', row->blanks + GAP + (alignment == ALIGN_RIGHT ? padding : 0));
    row->blanks = alignment == ALIGN_RIGHT ? 0 : padding;
    if (cell.width <= width) {
        buffer_add_text(row->out, cell.text);
        return;
    }
    size_t start = row->out->size;
    add_fitted(row->out, cell.text, width);
    row->blanks = width - display_width(text_after(buffer_text(row->out), start));
}

static void add_headings(struct page *page, const struct grid *grid, const size_t *widths)
{
    struct row row = {&page->out, 0};
    add_color(page, &page->out, COLOR_DIM);
    for (size_t column = 0; column < grid->count; column++) {
        plangate_text heading = text_of_string(grid->columns[column].heading);
        add_cell(&row, (struct cell){heading, heading.size, NO_TEXT}, widths[column],
                 grid->columns[column].alignment);
    }
    add_color(page, &page->out, COLOR_NONE);
    buffer_add_char(&page->out, '\n');
}

/* The elastic columns give way, from the right. */
static void fit_columns(const struct page *page, const struct grid *grid,
                        size_t widths[MAX_COLUMNS])
{
    size_t overflow = overflow_of(page, measure(grid, widths));
    for (size_t column = grid->count; overflow && column-- > 0;) {
        bool yields =
            grid->columns[column].alignment == ALIGN_ELASTIC && widths[column] > NARROWEST_ELASTIC;
        size_t slack = yields ? widths[column] - NARROWEST_ELASTIC : 0;
        size_t cut = overflow < slack ? overflow : slack;
        widths[column] -= cut;
        overflow -= cut;
    }
}

void grid_print(struct page *page, struct grid *grid)
{
    struct buffer *out = &page->out;
    size_t widths[MAX_COLUMNS];
    fit_columns(page, grid, widths);
    if (grid->columns[0].heading && grid->cells.size)
        add_headings(page, grid, widths);
    for (plangate_text rest = buffer_text(&grid->cells); rest.size;) {
        struct row row = {out, 0};
        struct cell cell = {0};
        for (size_t column = 0; column < grid->count; column++) {
            cell = take_cell(&rest);
            add_cell(&row, cell, widths[column], grid->columns[column].alignment);
        }
        while (out->size && out->data[out->size - 1] == ' ')
            out->size--;
        buffer_add_char(out, '\n');
        if (cell.footnote.size)
            buffer_printf(out, "%*s%.*s\n", 2 * GAP, "", TEXT_ARGS(cell.footnote));
    }
    out->failed |= grid->cells.failed;
    buffer_free(&grid->cells);
}
