#include "cli/report/grid.h"

#include "base/number.h"

enum {
    MAX_COLUMNS = 16,
    GAP = 2, /* Also before the first column. */
    NARROWEST_ELASTIC = 8,
};

struct buffer *grid_cell(struct grid *grid)
{
    buffer_add_char(&grid->cells, '\0');
    return &grid->cells;
}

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
    buffer_add(grid_cell(grid), isnan(value) ? "" : number_format(value).text);
}

/* Returns the width of the whole. */
static size_t measure(const struct grid *grid, size_t widths[MAX_COLUMNS])
{
    memset(widths, 0, MAX_COLUMNS * sizeof *widths);
    plangate_text rest = text_after(buffer_text(&grid->cells), 1);
    for (size_t column = 0; rest.size; column = (column + 1) % grid->count) {
        plangate_text cell = text_take_until(&rest, '\0');
        size_t width = display_width(text_take_until(&cell, '\n'));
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

size_t grid_overflow(const struct page *page, const struct grid *grid)
{
    size_t widths[MAX_COLUMNS];
    size_t total = page->style->width ? measure(grid, widths) : 0;
    return total > page->style->width ? total - page->style->width : 0;
}

size_t grid_room_in_last(const struct page *page, const struct grid *grid)
{
    size_t widths[MAX_COLUMNS];
    size_t others = measure(grid, widths) - widths[grid->count - 1];
    return others + NARROWEST_ELASTIC < page->style->width ? page->style->width - others
                                                           : NARROWEST_ELASTIC;
}

static void add_cell(struct buffer *out, plangate_text cell, size_t width, enum alignment alignment)
{
    if (!width)
        return;
    buffer_repeat(out, ' ', GAP);
    if (alignment == ALIGN_RIGHT)
        buffer_repeat(out, ' ', width - display_width(cell));
    size_t start = out->size;
    add_fitted(out, cell, width);
    if (alignment != ALIGN_RIGHT)
        buffer_repeat(out, ' ', width - display_width(text_after(buffer_text(out), start)));
}

static void end_row(struct buffer *out)
{
    while (out->size && out->data[out->size - 1] == ' ')
        out->size--;
}

static void add_headings(struct page *page, const struct grid *grid, const size_t *widths)
{
    add_color(page, &page->out, COLOR_DIM);
    for (size_t column = 0; column < grid->count; column++)
        add_cell(&page->out, text_of_string(grid->columns[column].heading), widths[column],
                 grid->columns[column].alignment);
    end_row(&page->out);
    add_color(page, &page->out, COLOR_NONE);
    buffer_add_char(&page->out, '\n');
}

void grid_print(struct page *page, struct grid *grid)
{
    size_t widths[MAX_COLUMNS];
    measure(grid, widths);
    size_t overflow = grid_overflow(page, grid);
    for (size_t column = grid->count; column-- > 0;) {
        bool yields =
            grid->columns[column].alignment == ALIGN_ELASTIC && widths[column] > NARROWEST_ELASTIC;
        size_t slack = yields ? widths[column] - NARROWEST_ELASTIC : 0;
        size_t cut = overflow < slack ? overflow : slack;
        widths[column] -= cut;
        overflow -= cut;
    }
    if (grid->columns[0].heading && grid->cells.size)
        add_headings(page, grid, widths);
    for (plangate_text rest = buffer_text(&grid->cells); rest.size;) {
        plangate_text cell = NO_TEXT;
        for (size_t column = 0; column < grid->count; column++) {
            rest = text_after(rest, 1);
            cell = text_head(rest, text_span(rest, '\0'));
            rest = text_after(rest, cell.size);
            add_cell(&page->out, text_take_until(&cell, '\n'), widths[column],
                     grid->columns[column].alignment);
        }
        end_row(&page->out);
        buffer_add_char(&page->out, '\n');
        if (cell.size)
            buffer_printf(&page->out, "%*s%.*s\n", 2 * GAP, "", TEXT_ARGS(cell));
    }
    page->out.failed |= grid->cells.failed;
    buffer_free(&grid->cells);
}
