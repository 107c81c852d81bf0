#include "cli/report/abridge.h"

#include "cli/report/terminal.h"

#define ELLIPSIS "…"

enum {
    SHORTEST_CUT = 16, /* As "count(*)" says more than an ellipsis. */
    MAX_PER_PART = 4,
};

/* What stands between two words, which are in lower case. */
struct part {
    plangate_text after;
    plangate_text before;
    bool keeps_name; /* Its first word names a table or a column, and stays. */
};

struct draft {
    struct buffer *out;
    size_t start;
    size_t most;
};

static size_t excess(const struct draft *draft)
{
    size_t size = draft->out->size - draft->start;
    return size > draft->most ? size - draft->most : 0;
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"' || c == '`';
}

static bool is_word_at(plangate_text text, size_t position, plangate_text word)
{
    size_t end = position + word.size;
    return text_equal_nocase(text_head(text_drop(text, position), word.size), word) &&
           (!position || !is_name_char(text.data[position - 1])) &&
           (end == text.size || !is_name_char(text.data[end]));
}

/* The position of the next quote or parenthesis, or of the first two letters of `word`. */
static size_t next_stop(plangate_text text, size_t from, plangate_text word)
{
    for (; from < text.size; from += sizeof(chunk)) {
        chunk bytes = chunk_of(text.data + from, text.size - from);
        chunk following = chunk_of(text.data + from + 1, text.size - from - 1);
        unsigned stops = chunk_find(bytes, "'\"`()") |
                         chunk_bits(((bytes | 0x20) == (signed char)word.data[0]) &
                                    ((following | 0x20) == (signed char)word.data[1]));
        if (stops)
            return from + (size_t)__builtin_ctz(stops);
    }
    return text.size;
}

/* Returns the text's size if there is none. With `is_level`, it minds parentheses. */
static size_t find_word(plangate_text text, size_t from, plangate_text word, bool is_level)
{
    long depth = 0;
    for (size_t i = from; depth >= 0 && (i = next_stop(text, i, word)) < text.size; i++) {
        char c = text.data[i];
        if (is_quote(c))
            i += text_span(text_after(text, i + 1), c) + 1;
        else if (c == '(' || c == ')')
            depth += !is_level ? 0 : c == '(' ? 1 : -1;
        else if (!depth && is_word_at(text, i, word))
            return i;
    }
    return text.size;
}

/* Takes no more from the end of each such part than it must. */
static void shorten(const struct draft *draft, struct part part)
{
    struct buffer *out = draft->out;
    size_t from = draft->start;
    for (int i = 0; i < MAX_PER_PART && excess(draft); i++) {
        plangate_text text = buffer_text(out);
        from = find_word(text, from, part.after, false) + part.after.size;
        if (from >= text.size)
            return;
        size_t end = find_word(text, from, part.before, true);
        size_t first = from + 1;
        if (part.keeps_name)
            first += text_span(text_after(text, first), ' ') + 1;
        if (end == text.size || end < first + SHORTEST_CUT)
            continue;
        end -= text.data[end - 1] == ' ';
        size_t wanted = excess(draft) + strlen(ELLIPSIS);
        size_t cut = end - first > wanted ? end - wanted : first;
        while (cut > first && text.data[cut - 1] != ' ')
            cut--;
        memcpy(out->data + cut, ELLIPSIS, strlen(ELLIPSIS));
        memmove(out->data + cut + strlen(ELLIPSIS), out->data + end, text.size - end);
        out->size -= end - cut - strlen(ELLIPSIS);
    }
}

/* An ORM writes "shop_order"."id" for each column. */
static void drop_qualifiers(const struct draft *draft)
{
    plangate_text rest = text_after(buffer_text(draft->out), draft->start);
    draft->out->size = draft->start;
    while (rest.size) {
        char c = rest.data[0];
        bool is_name = is_quote(c) && c != '\'';
        size_t size =
            is_quote(c) ? text_span(text_after(rest, 1), c) + 2 : text_span_any(rest, "'\"`");
        plangate_text token = text_head(rest, size);
        rest = text_after(rest, size);
        if (is_name && text_take_nocase(&rest, "."))
            continue;
        memmove(draft->out->data + draft->out->size, token.data, token.size);
        draft->out->size += token.size;
    }
}

void abridge_sql(struct buffer *out, size_t start, size_t most)
{
    /* In the order in which they give way. */
    static const struct part parts[] = {{TEXT_OF("select"), TEXT_OF("from"), false},
                                        {TEXT_OF("into"), TEXT_OF("values"), true},
                                        {TEXT_OF("with"), TEXT_OF("select"), true},
                                        {TEXT_OF("set"), TEXT_OF("where"), true},
                                        {TEXT_OF("from"), TEXT_OF("where"), true}};
    const struct draft draft = {out, start, most};
    if (excess(&draft))
        drop_qualifiers(&draft);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        shorten(&draft, parts[i]);
    if (!excess(&draft))
        return;
    out->size = text_head_whole(buffer_text(out), start + most).size;
    buffer_add(out, ELLIPSIS);
}
