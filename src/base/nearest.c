#include "base/nearest.h"

enum {
    LONGEST_WORD = 40
};

struct nearest nearest_to(plangate_text typed)
{
    return (struct nearest){.typed = typed, .distance = 2 + typed.size / 3};
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, with a swap of neighbours counted as one edit. */
static size_t distance(plangate_text a, plangate_text b)
{
    size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.size; i++)
        for (size_t j = 0; j <= b.size; j++) {
            if (!i || !j) {
                table[i][j] = i + j;
                continue;
            }
            char x = to_lower(a.data[i - 1]);
            char y = to_lower(b.data[j - 1]);
            table[i][j] = smaller(smaller(table[i - 1][j], table[i][j - 1]) + 1,
                                  table[i - 1][j - 1] + (x != y));
            if (i > 1 && j > 1 && x == to_lower(b.data[j - 2]) && y == to_lower(a.data[i - 2]))
                table[i][j] = smaller(table[i][j], table[i - 2][j - 2] + 1);
        }
    return table[a.size][b.size];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t edits = distance(text_head(nearest->typed, LONGEST_WORD),
                            text_head(text_of_string(candidate), LONGEST_WORD));
    if (edits < nearest->distance) {
        nearest->distance = edits;
        nearest->word = candidate;
    }
}
