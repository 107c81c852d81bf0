#include "engines/postgresql/references.h"

#include "engines/postgresql/reader.h"

static plangate_text take_token(plangate_text *text)
{
    struct sql_lexer lexer = {.dialect = &postgresql_engine.sql};
    return sql_take(&lexer, text).text;
}

/* A name, a number, or the * of a whole row. It is empty before any other sign. */
static plangate_text take_word(plangate_text *text)
{
    if (text_starts_nocase(*text, "\"") || text_starts_nocase(*text, "*"))
        return take_token(text);
    size_t size = 0;
    while (size < text->size && is_name_char(text->data[size]))
        size++;
    plangate_text word = text_head(*text, size);
    *text = text_drop(*text, size);
    return word;
}

/* Takes the rest of a dotted name that starts with `word`. Returns its last part but one. */
static plangate_text take_qualifier(plangate_text *text, plangate_text word)
{
    plangate_text qualifier = NO_TEXT;
    while (word.size && text_starts_nocase(*text, ".")) {
        *text = text_drop(*text, 1);
        qualifier = word;
        word = take_word(text);
    }
    return word.size ? qualifier : NO_TEXT;
}

/* `word` stands between `before` and the text. */
static struct reference take_at_word(plangate_text *text, plangate_text before, plangate_text word)
{
    if (word.data[0] == '$')
        return (struct reference){word.size > 1 ? TO_PARAMETER : NO_REFERENCE, word};
    bool is_subplan = text_is_nocase(word, "SubPlan");
    if ((is_subplan || text_is_nocase(word, "InitPlan")) && text_take_nocase(text, " "))
        return (struct reference){is_subplan ? TO_SUBPLAN : TO_INITPLAN,
                                  text_between(word.data, text_end(take_word(text)))};
    plangate_text qualifier = take_qualifier(text, word);
    /* Functions, types and collations have a schema before their dot. */
    if (!qualifier.size || is_digit(word.data[0]) || text_starts_nocase(*text, "(") ||
        text_ends_nocase(before, "::") || text_ends_nocase(before, "COLLATE "))
        return (struct reference){NO_REFERENCE, NO_TEXT};
    return (struct reference){TO_COLUMN,
                              qualifier.data[0] == '"' ? text_bare_name(qualifier) : qualifier};
}

struct reference take_reference(plangate_text *text)
{
    /* Only a word with one of these signs can be a reference, or hide one in quotes. */
    for (size_t sign; (sign = text_span_any(*text, ".$P'\"")) < text->size;) {
        size_t start = sign;
        while (start && is_name_char(text->data[start - 1]))
            start--;
        plangate_text before = text_head(*text, start);
        bool is_literal = text->data[sign] == '\'';
        *text = text_drop(*text, start);
        plangate_text word = is_literal ? NO_TEXT : take_word(text);
        if (!word.size) {
            take_token(text);
            continue;
        }
        struct reference reference = take_at_word(text, before, word);
        if (reference.kind)
            return reference;
    }
    *text = NO_TEXT;
    return (struct reference){NO_REFERENCE, NO_TEXT};
}
