/* Tables whose columns are marked by a ruler of dashes under the heading, or parted by bars. */
#ifndef ENGINES_COLUMN_TABLE_H
#define ENGINES_COLUMN_TABLE_H

#include "base/text.h"

/* In bytes. A column that the table lacks has no width. */
struct span {
    uint32_t start;
    uint32_t width;
    bool is_last; /* Its cells run to the end of the line, whatever the ruler says. */
};

/* Only dashes and blanks. */
bool is_ruler(plangate_text line);

/* Moves `span`, which starts as zeros, on to the ruler's next column. False after the last. */
bool column_next(struct span *span, plangate_text ruler);

plangate_text column_cell(struct span span, plangate_text line);

/* Whether no word of the line crosses an edge of the column. */
bool column_lines_up(struct span span, plangate_text line);

#define TOO_MANY_COLUMNS "this heading has more columns than a plan does"

/* Gives what stands before the next bar, without the blanks around it, and leaves `row` at that
 * bar. Returns false if the row has ended first. */
ALWAYS_INLINE bool take_barred_cell(plangate_text *row, plangate_text *cell)
{
    *cell = text_head(*row, 0);
    for (;; *row = text_drop(*row, sizeof(chunk))) {
        chunk bytes = chunk_of(row->data, row->size);
        unsigned ends = chunk_find(bytes, "|") | (row->size < sizeof(chunk) ? 1U << row->size : 0);
        unsigned words = (chunk_find(bytes, " ") ^ 0xFFFF) & (ends - 1) & ~ends;
        if (words)
            *cell = text_between(cell->size ? cell->data : row->data + lowest_bit(words),
                                 row->data + highest_bit(words) + 1);
        if (ends) {
            *row = text_drop(*row, lowest_bit(ends));
            return row->size;
        }
    }
}

#endif
