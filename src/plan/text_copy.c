#include "plan/text_copy.h"
#include "base/tabs.h"

#include "base/scan.h"

#include <utf8proc.h>

#define NAME_THE_ENCODING "\nname the file's encoding, as in --encoding ISO-8859-1"

/* Engines cut and wrap by bytes, so a character may break at the edge of a field or a line. */
static size_t broken_character_at(plangate_text text, size_t offset)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    bool is_tail = (bytes[offset] & 0xC0) == 0x80;
    size_t end = offset + 1;
    while (end < text.size && end < offset + 3 && (bytes[end] & 0xC0) == 0x80)
        end++;
    plangate_text after = text_after(text, end);
    bool at_edge = is_tail ? offset >= 2 && text_starts_nocase(text_after(text, offset - 2), "  ")
                           : text_starts_nocase(after, "\n") || text_starts_nocase(after, "  ");
    return at_edge ? end - offset : 0;
}

/* How many bytes stand before the first that is NUL or not ASCII. */
static size_t ascii_span(plangate_text text)
{
    for (size_t size = 0;; size += sizeof(chunk)) {
        unsigned others = chunk_bits(chunk_of(text.data + size, text.size - size) <= 0);
        if (others)
            return size + (size_t)__builtin_ctz(others);
    }
}

static size_t first_undecodable(plangate_text text)
{
    size_t offset = text_is_plain(text) ? text.size : 0;
    while (offset < text.size && (offset += ascii_span(text_drop(text, offset))) < text.size &&
           text.data[offset]) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text.data + offset,
                                                 (utf8proc_ssize_t)(text.size - offset), &code);
        size_t step = size > 0 ? (size_t)size : broken_character_at(text, offset);
        if (!step)
            break;
        offset += step;
    }
    return offset;
}

static bool check_encoding(struct builder *builder)
{
    const plangate_piece *piece = builder->piece;
    plangate_text statement = piece->origin.statement;
    if (statement.size && first_undecodable(statement) < statement.size)
        return build_fail(builder, (struct place){0},
                          "the statement of this plan is not UTF-8 text" NAME_THE_ENCODING);
    size_t offset = first_undecodable(piece->text);
    if (offset == piece->text.size)
        return true;
    struct place place = {.line = (uint32_t)text_count(text_head(piece->text, offset), '\n')};
    return build_fail(builder, place, "this line is not UTF-8 text" NAME_THE_ENCODING);
}

plangate_text build_copy(struct builder *builder, plangate_text text)
{
    char *copy = text.size ? build_checked(builder, arena_string(builder->arena, text)) : NULL;
    return copy ? (plangate_text){copy, text.size} : NO_TEXT;
}

bool build_load_text(struct builder *builder)
{
    const plangate_piece *piece = builder->piece;
    if (!piece->is_plain && !check_encoding(builder))
        return false;
    bool expand = piece->layout->uses_columns && text_has(piece->text, '\t');
    builder->size = expand ? expand_tabs(piece->text, NULL) : piece->text.size;
    if (expand && builder->size > PLANGATE_MAX_PLAN_BYTES)
        return build_fail(builder, (struct place){0},
                          "with its tabs expanded, the plan is larger than the limit of %d MiB",
                          PLANGATE_MAX_PLAN_BYTES >> 20);
    builder->text = BUILD_ARRAY(builder, char, builder->size + sizeof scan_padding);
    if (!builder->text)
        return false;
    if (expand)
        expand_tabs(piece->text, builder->text);
    else
        memcpy(builder->text, piece->text.data, builder->size);
    memcpy(builder->text + builder->size, scan_padding, sizeof scan_padding);
    builder->plan->summary.name = build_copy(builder, piece->origin.name);
    builder->plan->summary.statement = build_copy(builder, piece->origin.statement);
    builder->plan->summary.parameters = build_copy(builder, piece->origin.parameters);
    return builder->status == PLANGATE_OK;
}
