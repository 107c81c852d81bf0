/* The searches that look at many bytes at once, with what they seek at every place in texts of
 * every size up to two blocks. Each text has an allocation of its own, so that AddressSanitizer
 * sees a read past its end. */
#include "support.h"

enum {
    LONGEST = 2 * BLOCK_SIZE + 3
};

typedef void check_fn(plangate_text text, size_t place);

static void spans(plangate_text text, size_t place)
{
    assert_int_equal(text_span_any(text, "()"), place);
    assert_int_equal(text_span_far(text, "()"), place);
    assert_int_equal(text_has_any(text, "()"), place < text.size);
}

/* The filler is an `a`, and what stands out a `b`. */
static void finds_phrase(plangate_text text, size_t place)
{
    bool fits = place >= 2 && place + 1 < text.size;
    assert_int_equal(text_find_nocase(text, "AABA"), fits ? place - 2 : text.size);
    assert_int_equal(text_find_nocase(text, "b"), place);
    assert_int_equal(text_find_nocase(text, "b "), text.size);
}

static void finds_last(plangate_text text, size_t place)
{
    assert_ptr_equal(text_last(text, "()"), place < text.size ? text.data + place : NULL);
}

static void skips(plangate_text text, size_t place)
{
    assert_int_equal(text_skip(text, " -").size, text.size - place);
    assert_int_equal(text_skip_far(text, " -").size, text.size - place);
}

static void trims(plangate_text text, size_t place)
{
    assert_int_equal(text_trim_start(text).size, text.size - place);
    assert_int_equal(text_trim_gap(text).size, text.size - place);
    assert_int_equal(text_trim_end(text).size, place < text.size ? place + 1 : 0);
}

static void counts(plangate_text text, size_t place)
{
    assert_int_equal(text_count(text, 'a'), text.size - (place < text.size));
}

static void judges_plainness(plangate_text text, size_t place)
{
    assert_int_equal(text_is_plain(text), place == text.size);
}

static void compares(plangate_text text, size_t place)
{
    char capitals[LONGEST];
    for (size_t i = 0; i < text.size; i++)
        capitals[i] = i == place ? '@' : 'A';
    assert_int_equal(text_equal_nocase(text, (plangate_text){capitals, text.size}),
                     place == text.size);
}

static const struct search {
    const char *name;
    check_fn *check;
    char filler;
    char sought;
} searches[] = {
    {"the first of a set", spans, '\xA9', ')'},
    {"a phrase", finds_phrase, 'a', 'b'},
    {"the last of a set", finds_last, 'a', '('},
    {"the end of a run", skips, '-', '\xAD'},
    {"the word among blanks", trims, ' ', 'a'},
    {"a NUL among line ends", trims, '\n', '\0'},
    {"all but one", counts, 'a', 'A'},
    {"a NUL is not plain", judges_plainness, '\n', '\0'},
    {"a CR is not plain", judges_plainness, '\t', '\r'},
    {"UTF-8 is not plain", judges_plainness, '~', '\xC3'},
    {"only letters have a case", compares, 'a', '`'},
};

static void holds_at_every_place(void **state)
{
    const struct search *search = *state;
    for (size_t size = 1; size <= LONGEST; size++) {
        char *bytes = malloc(size);
        assert_non_null(bytes);
        for (size_t place = 0; place <= size; place++) {
            memset(bytes, search->filler, size);
            if (place < size)
                bytes[place] = search->sought;
            search->check((plangate_text){bytes, size}, place);
        }
        free(bytes);
    }
    search->check(NO_TEXT, 0);
}

int main(void)
{
    return RUN_TABLE(searches, holds_at_every_place);
}
