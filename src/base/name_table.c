/* Nearly every line of a plan comes through here, so the search compares the first eight bytes of
 * names as one number. */
#include "base/name_table.h"

/* A number that sorts as the name's first eight bytes do. */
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

/* A name in lower case, as a row would hold it. */
struct sought {
    chunk head;
    chunk tail;
};

ALWAYS_INLINE struct sought sought_of(plangate_text name)
{
    struct sought sought = {.head = chunk_to_lower(chunk_of(name.data, name.size))};
    if (name.size > sizeof(chunk))
        sought.tail =
            chunk_to_lower(chunk_of(name.data + sizeof(chunk), name.size - sizeof(chunk)));
    return sought;
}

ALWAYS_INLINE uint64_t key_of(struct sought sought)
{
    return key_at((const char *)&sought.head);
}

/* How many bytes the two have in common at their start. */
ALWAYS_INLINE size_t common_size(struct sought sought, const char *row)
{
    uint64_t same = chunk_bits(sought.head == chunk_at(row)) |
                    chunk_bits(sought.tail == chunk_at(row + sizeof(chunk))) << sizeof(chunk);
    return lowest_bit(~same);
}

static size_t size_at(const char *row)
{
    return ((const struct name *)row)->size;
}

const void *name_table_find(const struct name_table *table, plangate_text name)
{
    struct sought sought = sought_of(name);
    for (const char *row = seek(table, key_of(sought)); key_at(row) == key_of(sought);
         row += table->row_size) {
        if (size_at(row) == name.size && common_size(sought, row) >= name.size)
            return row;
        if (row == last_row(table))
            break;
    }
    return NULL;
}

const void *name_table_complete(const struct name_table *table, plangate_text prefix, size_t *count)
{
    const void *first = NULL;
    struct sought sought = sought_of(prefix);
    *count = 0;
    for (const char *row = seek(table, key_of(sought)); prefix.size && row <= last_row(table);
         row += table->row_size) {
        if (size_at(row) >= prefix.size && common_size(sought, row) >= prefix.size)
            first = (*count)++ ? first : row;
        else if (first || key_at(row) != key_of(sought))
            break;
    }
    return first;
}
