/* One line of text in room of a fixed size. Plans are shown in terminals, so a character that could
 * steer one is written as `?`. */
#ifndef FINDINGS_PHRASE_H
#define FINDINGS_PHRASE_H

#include "base/text.h"

/* `text` always has a terminator. */
struct phrase {
    char *text;
    size_t capacity;
    size_t size;
    bool is_full;
    bool is_altered; /* Something was left out or replaced. */
};

/* Goes on after the string that `text` holds. */
static inline struct phrase phrase_in(char *text, size_t capacity)
{
    return (struct phrase){.text = text, .capacity = capacity, .size = strlen(text)};
}

void phrase_add_text(struct phrase *phrase, plangate_text text);

static inline void phrase_add(struct phrase *phrase, const char *words)
{
    phrase_add_text(phrase, text_of_string(words));
}

/* As a SQL name in double quotes. */
void phrase_add_quoted(struct phrase *phrase, plangate_text name);

#endif
