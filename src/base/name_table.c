/* Nearly every line of a plan comes through here, so the search compares the first eight bytes of
 * names as one number. */
#include "base/name_table.h"

/* A number that sorts as the name's first eight bytes do. */
ALWAYS_INLINE uint64_t key_of(plangate_text name)
{
    uint64_t word = word_of(name.data, name.size);
    return __builtin_bswap64(word | word_case_bits(word));
}

static uint64_t key_at(const char *row)
{
    return __builtin_bswap64(load_word(row, 8));
}

static const char *last_row(const struct name_table *table)
{
    return (const char *)name_table_row(table, table->count - 1);
}

/* The first row whose key is not below `key`, or else the last row. */
ALWAYS_INLINE const char *seek(const struct name_table *table, uint64_t key)
{
    const size_t row_size = table->row_size;
    size_t step = row_size << (63 - __builtin_clzll(table->count));
    /* Of the two overlapping runs of rows whose length is a power of two, the one that holds it. */
    const char *row = table->rows;
    row = key_at(row + step - row_size) < key ? last_row(table) + row_size - step : row;
    /* Plans repeat their names, so a branch is guessed sooner than a conditional move is worked
     * out. */
    while ((step /= 2) >= row_size)
        if (__builtin_expect_with_probability(key_at(row + step - row_size) < key, true, 0.01))
            row += step;
    return row;
}

const void *name_table_find(const struct name_table *table, plangate_text name)
{
    uint64_t key = key_of(name);
    for (const char *row = seek(table, key); row <= last_row(table) && key_at(row) == key;
         row += table->row_size)
        if (((const struct name *)row)->size == name.size &&
            (name.size <= 8 || same_words(name.data, row, name.size)))
            return row;
    return NULL;
}

const void *name_table_complete(const struct name_table *table, plangate_text prefix, size_t *count)
{
    const void *first = NULL;
    uint64_t key = key_of(prefix);
    *count = 0;
    for (const char *row = seek(table, key); prefix.size && row <= last_row(table);
         row += table->row_size) {
        if (((const struct name *)row)->size >= prefix.size &&
            same_words(prefix.data, row, prefix.size))
            first = (*count)++ ? first : row;
        else if (first || key_at(row) != key)
            break;
    }
    return first;
}
