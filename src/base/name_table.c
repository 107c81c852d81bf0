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

static uint64_t word_of(const struct name *row, size_t position)
{
    uint64_t word = word_at((const char *)row + position * WORD);
    return position == WORDS - 1 ? word & ~UINT64_C(0xFF) : word; /* Without the size. */
}

/* Whether the row's first `size` bytes are the name's. */
static bool starts_with(const struct name *row, const struct folded *name, size_t size)
{
    uint64_t differences = 0;
    size_t i = 0;
    for (; (i + 1) * WORD < size; i++)
        differences |= word_of(row, i) ^ name->words[i];
    return !(differences | (word_of(row, i) ^ name->words[i]) >> 8 * ((i + 1) * WORD - size));
}

/* The first row that starts with the name, or `table->count`. */
FOLDED size_t first_match(const struct name_table *table, const struct folded *name, size_t size)
{
    size_t low = 0;
    for (size_t count = table->count; count > 1; count -= count / 2)
        low +=
            word_of(name_table_row(table, low + count / 2 - 1), 0) < name->words[0] ? count / 2 : 0;
    for (; low < table->count; low++) {
        const struct name *row = name_table_row(table, low);
        if (starts_with(row, name, size))
            return low;
        if (word_of(row, 0) != name->words[0])
            break;
    }
    return table->count;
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
    size_t first = first_match(table, &folded, name.size);
    return first < table->count && name_table_row(table, first)->size == name.size
               ? name_table_row(table, first)
               : NULL;
}

const void *name_table_complete(const struct name_table *table, plangate_text prefix, size_t *count)
{
    *count = 0;
    if (!fits(prefix))
        return NULL;
    struct folded folded = fold(prefix);
    size_t first = first_match(table, &folded, prefix.size);
    while (first + *count < table->count &&
           starts_with(name_table_row(table, first + *count), &folded, prefix.size))
        ++*count;
    return *count ? name_table_row(table, first) : NULL;
}
