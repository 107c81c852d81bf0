#include "base/noise.h"

#include "base/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define CONTROL_SEQUENCE "\033["

/* The size of the one that the text starts with, such as a colour; otherwise 0. */
static size_t control_sequence_size(plangate_text text)
{
    if (!text_starts_nocase(text, CONTROL_SEQUENCE))
        return 0;
    size_t size = strlen(CONTROL_SEQUENCE);
    while (size < text.size && text.data[size] >= '0' && text.data[size] <= '?')
        size++;
    return size < text.size && is_letter(text.data[size]) ? size + 1 : 0;
}

/* Nearly all text has none, which memchr proves far sooner than a loop over its bytes. */
static size_t quiet_span(plangate_text text)
{
    text.size = text_span(text, BYTE_ORDER_MARK[0]);
    text.size = text_span(text, NO_BREAK_SPACE[0]);
    return text_span(text, CONTROL_SEQUENCE[0]);
}

size_t noise_remove(char *text, size_t size)
{
    plangate_text rest = {text, size};
    size_t kept = quiet_span(rest);
    for (rest = text_after(rest, kept); rest.size;) {
        size_t taken = control_sequence_size(rest);
        if (text_starts_nocase(rest, BYTE_ORDER_MARK)) {
            taken = strlen(BYTE_ORDER_MARK);
        } else if (text_starts_nocase(rest, NO_BREAK_SPACE)) {
            taken = strlen(NO_BREAK_SPACE);
            text[kept++] = ' ';
        } else if (!taken) {
            taken = 1;
            text[kept++] = rest.data[0];
        }
        rest = text_after(rest, taken);
    }
    return kept;
}
