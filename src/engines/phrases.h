/* Takes apart the free text that follows an operator's name. */
#ifndef ENGINES_PHRASES_H
#define ENGINES_PHRASES_H

#include "base/text.h"

/* Returns what stands before the phrase, and drops both; all of the text, if it is not there. */
ALWAYS_INLINE plangate_text take_before(plangate_text *text, const char *phrase)
{
    plangate_text part = text_head(*text, text_find_nocase(*text, phrase));
    *text = text_after(*text, part.size + strlen(phrase));
    return part;
}

/* Empty if the phrase is not there. */
ALWAYS_INLINE plangate_text after_phrase(plangate_text text, const char *phrase)
{
    take_before(&text, phrase);
    return text;
}

/* For a slice of the builder's text, which is the plan's own copy. */
static inline void lower_in_place(plangate_text text)
{
    char *bytes = (char *)text.data;
    const size_t word_size = sizeof(uint64_t);
    for (size_t i = 0; i < text.size && text.size < word_size; i++)
        bytes[i] = to_lower(bytes[i]);
    for (size_t i = 0; i < text.size && text.size >= word_size; i += word_size) {
        char *start = bytes + (i + word_size < text.size ? i : text.size - word_size);
        uint64_t word = load_word(start, word_size);
        word = htole64(word | word_case_bits(word));
        memcpy(start, &word, word_size);
    }
}

#endif
