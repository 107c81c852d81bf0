/* Nearly every line of a plan comes through here, so names are folded and compared a machine word
 * at a time, and the search has no branch to mispredict. */
#include "base/name_table.h"

#include <endian.h>

enum {
    WORD = sizeof(uint64_t),
    WORDS = sizeof(struct name) / WORD,
};

/* A name's bytes, the first the most significant, padded with zeros. */
struct folded {
    uint64_t words[WORDS];
};

static uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return be64toh(word);
}

/* The first eight bytes of a text that is not empty, read without passing its end. */
static uint64_t first_word(plangate_text text)
{
    if (text.size >= WORD)
        return word_at(text.data);
    uint64_t word = 0;
    for (size_t i = 0; i < text.size; i++)
        word = word << 8 | (uint8_t)text.data[i];
    return word << 8 * (WORD - text.size);
}

FOLDED struct folded fold(plangate_text text)
{
    struct folded folded = {{word_to_lower(first_word(text))}};
    for (size_t i = 1; i * WORD < text.size; i++) {
        size_t missing = (i + 1) * WORD > text.size ? (i + 1) * WORD - text.size : 0;
        folded.words[i] = word_to_lower(word_at(text.data + i * WORD - missing) << 8 * missing);
    }
    return folded;
}

/* Whether the row's first `size` bytes are the name's. */
FOLDED bool starts_with(const char *row, const struct folded *name, size_t size)
{
    uint64_t differences = 0;
    size_t i = 0;
    for (; (i + 1) * WORD < size; i++)
        differences |= word_at(row + i * WORD) ^ name->words[i];
    return !(differences |
             (word_at(row + i * WORD) ^ name->words[i]) >> 8 * ((i + 1) * WORD - size));
}

static const char *end_of(const struct name_table *table)
{
    return (const char *)name_table_row(table, table->count);
}

/* The first row that starts with the name, or NULL. */
FOLDED const char *first_match(const struct name_table *table, const struct folded *name,
                               size_t size)
{
    const char *row = table->rows;
    for (size_t count = table->count; count > 1; count -= count / 2) {
        size_t half = count / 2 * table->row_size;
        row += half & -(size_t)(word_at(row + half - table->row_size) < name->words[0]);
    }
    for (; row < end_of(table); row += table->row_size) {
        if (starts_with(row, name, size))
            return row;
        if (word_at(row) != name->words[0])
            break;
    }
    return NULL;
}

static bool fits(plangate_text name)
{
    return name.size && name.size < sizeof(struct name);
}

const void *name_table_find(const struct name_table *table, plangate_text name)
{
    if (!fits(name))
        return NULL;
    struct folded folded = fold(name);
    const struct name *row = (const void *)first_match(table, &folded, name.size);
    return row && row->size == name.size ? row : NULL;
}

const void *name_table_complete(const struct name_table *table, plangate_text prefix, size_t *count)
{
    *count = 0;
    if (!fits(prefix))
        return NULL;
    struct folded folded = fold(prefix);
    const char *first = first_match(table, &folded, prefix.size);
    for (const char *row = first;
         row && row < end_of(table) && starts_with(row, &folded, prefix.size);
         row += table->row_size)
        ++*count;
    return first;
}
