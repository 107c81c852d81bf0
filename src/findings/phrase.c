#include "findings/phrase.h"

#include <utf8proc.h>

static bool is_printable(utf8proc_int32_t code)
{
    utf8proc_category_t category = utf8proc_category(code);
    return category != UTF8PROC_CATEGORY_CN && category <= UTF8PROC_CATEGORY_ZS;
}

void phrase_add_text(struct phrase *phrase, plangate_text text)
{
    while (text.size && !phrase->is_full) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data,
                                                 (utf8proc_ssize_t)text.size, &code);
        plangate_text character = text_head(text, size > 0 ? (size_t)size : 1);
        text = text_drop(text, character.size);
        if (size <= 0 || !is_printable(code)) {
            character = TEXT("?");
            phrase->is_altered = true;
        }
        if (phrase->size + character.size >= phrase->capacity) {
            phrase->is_full = phrase->is_altered = true;
            break;
        }
        memcpy(phrase->text + phrase->size, character.data, character.size);
        phrase->size += character.size;
        phrase->text[phrase->size] = '\0';
    }
}

void phrase_add_quoted(struct phrase *phrase, plangate_text name)
{
    phrase_add(phrase, "\"");
    while (text_has(name, '"')) {
        phrase_add_text(phrase, text_take_until(&name, '"'));
        phrase_add(phrase, "\"\"");
    }
    phrase_add_text(phrase, name);
    phrase_add(phrase, "\"");
}
