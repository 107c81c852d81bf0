/* Looks names up, whole or cut short and in any letter case, in a constant table.
 *
 * Each row starts with a `struct name` in lower case, and rows are sorted by it. */
#ifndef BASE_NAME_TABLE_H
#define BASE_NAME_TABLE_H

#include "base/text.h"

/* Padded with zeros, so that names compare a machine word at a time. */
struct name {
    char text[31];
    uint8_t size;
};

// clang-format off
#define NAME(literal) {literal, sizeof(literal) - 1}
#define NAME_TABLE(rows) {rows, COUNT_OF(rows), sizeof((rows)[0])}
// clang-format on

struct name_table {
    const void *rows;
    size_t count;
    size_t row_size;
};

static inline plangate_text name_text(const struct name *name)
{
    return (plangate_text){name->text, name->size};
}

static inline const struct name *name_table_row(const struct name_table *table, size_t position)
{
    return (const void *)((const char *)table->rows + position * table->row_size);
}

/* The row with this name, or NULL. */
const void *name_table_find(const struct name_table *table, plangate_text name);

/* The first row whose name starts with `prefix`, or NULL; `*count` says how many do. */
const void *name_table_complete(const struct name_table *table, plangate_text prefix,
                                size_t *count);

#endif
