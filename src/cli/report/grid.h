/* Aligned columns of text. */
#ifndef CLI_REPORT_GRID_H
#define CLI_REPORT_GRID_H

#include "cli/report/terminal.h"

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT,
    ALIGN_ELASTIC, /* Left, and cut short if the page is too narrow. */
};

struct grid_column {
    const char *heading; /* NULL in the first column means that there is no line of headings. */
    enum alignment alignment;
};

/* Set `columns` and `count`, and leave the rest zero. A column without any text is left out. */
struct grid {
    const struct grid_column *columns;
    size_t count;
    struct buffer cells; /* Each starts with a NUL. */
};

/* Starts the next cell, in reading order, and returns where to write it. */
static inline struct buffer *grid_cell(struct grid *grid)
{
    buffer_add_char(&grid->cells, '\0');
    return &grid->cells;
}

/* Starts a line of its own below the row, after the row's last cell. */
struct buffer *grid_footnote(struct grid *grid);

void grid_text(struct grid *grid, const char *text);

/* An empty cell for NAN. */
void grid_number(struct grid *grid, double value);

/* How many columns too wide the grid is for the page. */
size_t grid_overflow(const struct page *page, const struct grid *grid);

/* How wide the last column can be beside the others. */
size_t grid_room_in_last(const struct page *page, const struct grid *grid);

/* Adds it to the page, and frees it. */
void grid_print(struct page *page, struct grid *grid);

#endif
