#include "base/name_table.h"

#include <endian.h>

enum {
    WORDS = sizeof(struct name) / sizeof(uint64_t)
};

static uint64_t word_of(const struct name *name, size_t position)
{
    uint64_t word;
    memcpy(&word, (const char *)name + position * sizeof word, sizeof word);
    return be64toh(word);
}

static bool sorts_before(const struct name *a, const struct name *b)
{
    size_t i = 0;
    while (i < WORDS - 1 && word_of(a, i) == word_of(b, i))
        i++;
    return word_of(a, i) < word_of(b, i);
}

static struct name fold(plangate_text text)
{
    struct name name = {.size = (uint8_t)text.size};
    for (size_t i = 0; i < text.size; i++)
        name.text[i] = to_lower(text.data[i]);
    return name;
}

/* bsearch finds only equal rows, and a cut name needs the first that is not smaller. */
static size_t lower_bound(const struct name_table *table, const struct name *name)
{
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (sorts_before(name_table_row(table, middle), name))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool fits(plangate_text name)
{
    return name.size && name.size < sizeof(struct name);
}

const void *name_table_find(const struct name_table *table, plangate_text name)
{
    if (!fits(name))
        return NULL;
    struct name folded = fold(name);
    size_t position = lower_bound(table, &folded);
    if (position == table->count)
        return NULL;
    const struct name *row = name_table_row(table, position);
    return memcmp(row, &folded, sizeof folded) == 0 ? row : NULL;
}

const void *name_table_complete(const struct name_table *table, plangate_text prefix, size_t *count)
{
    *count = 0;
    if (!fits(prefix))
        return NULL;
    struct name folded = fold(prefix);
    size_t first = lower_bound(table, &folded);
    while (first + *count < table->count &&
           memcmp(name_table_row(table, first + *count)->text, folded.text, prefix.size) == 0)
        ++*count;
    return *count ? name_table_row(table, first) : NULL;
}
