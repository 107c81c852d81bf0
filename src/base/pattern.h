/* Matches the start of a line against its shape, for tables of prompts, prefixes and the like.
 *
 * A byte stands for itself, and outside brackets a letter for both its cases, except:
 *   %d  digits                     %b      blanks, or the end of the text
 *   %9  one digit                  %[...]  one of these bytes
 *   %w  a word, with any - and .   %{...}  any number of these bytes
 *   %s  as few bytes as will do,   %$      the end of the text
 *       and no blank               %*      as few bytes as will do, of any kind
 * A pattern has one %s or %* at most, which looks at PATTERN_REACH bytes at most. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/text.h"

enum {
    PATTERN_REACH = 256
};

bool pattern_take_whole(plangate_text *text, const char *pattern);

/* Drops what the pattern matches, if the text starts so. Most texts fail on its first item, which
 * is therefore tested in line. */
ALWAYS_INLINE bool pattern_take(plangate_text *text, const char *pattern)
{
    char first = (char)(text->size ? text->data[0] : '\0');
    bool may_match = pattern[0] == '%' ? (pattern[1] != 'd' && pattern[1] != '9') || is_digit(first)
                                       : !pattern[0] || (first | 0x20) == (pattern[0] | 0x20);
    return may_match && pattern_take_whole(text, pattern);
}

ALWAYS_INLINE bool pattern_matches(plangate_text text, const char *pattern)
{
    return pattern_take(&text, pattern);
}

#endif
