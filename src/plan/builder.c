#include "plan/builder.h"

#include "base/error.h"

static plangate_text line_at(plangate_text text, uint32_t index)
{
    for (; index; index--)
        text_take_until(&text, '\n');
    return text_take_until(&text, '\n');
}

__attribute__((format(printf, 3, 0))) static void
record(struct builder *builder, struct place place, const char *format, va_list arguments)
{
    if (builder->status != PLANGATE_OK)
        return;
    const plangate_piece *piece = builder->piece;
    builder->status = error_vset(builder->error, PLANGATE_BAD_INPUT,
                                 piece_line_number(piece, place.line), format, arguments);
    /* Readers join wrapped lines in their copy, so the quotation comes from the piece. */
    plangate_text line = line_at(piece->text, place.line);
    plangate_text span = text_trim(line);
    size_t offset = span.size ? (size_t)(span.data - line.data) : 0;
    if (place.span.size && builder->size == piece->text.size) {
        size_t from_start = (size_t)(place.span.data - builder->text);
        size_t column = from_start - (size_t)(line.data - piece->text.data);
        if (column < line.size) {
            offset = column;
            span = place.span;
        }
    }
    error_quote(builder->error, line, offset, span.size);
}

bool build_fail(struct builder *builder, struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(builder, place, format, arguments);
    va_end(arguments);
    return false;
}

bool build_fail_at(struct builder *builder, const struct node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    record(builder, (struct place){.line = node->text_line}, format, arguments);
    va_end(arguments);
    return false;
}

bool build_no_memory(struct builder *builder)
{
    if (builder->status == PLANGATE_OK)
        builder->status = error_no_memory(builder->error);
    return false;
}

static const struct node blank_node = {
    .op = {.parent = PLANGATE_NONE,
           .rows = NAN,
           .requests = NAN,
           .total_rows = {NAN, PLANGATE_UNKNOWN},
           .accessed = {NAN, PLANGATE_UNKNOWN},
           .cost = NAN,
           .own_cost = NAN,
           .memory_kb = NAN,
           .memory_quota_kb = NAN,
           .max_rows = NAN,
           .actual_rows = NAN},
    .claim = {.id = PLANGATE_NONE, .parent = PLANGATE_NONE},
    .reads = {NAN, PLANGATE_UNKNOWN},
    .share = 1,
    .position = PLANGATE_NONE,
};

struct node *build_node(struct builder *builder, uint32_t id, uint32_t line)
{
    if (builder->nodes.count == PLANGATE_MAX_OPERATORS) {
        build_fail(builder, (struct place){.line = line},
                   "the plan has more operators than the limit of %d", PLANGATE_MAX_OPERATORS);
        return NULL;
    }
    struct node *node = BUILD_ARRAY(builder, struct node, 1);
    struct node **slot = build_checked(builder, LIST_ADD(builder->arena, builder->nodes));
    if (!node || !slot)
        return NULL;
    *node = blank_node;
    node->op.id = id;
    node->op.line = piece_line_number(builder->piece, line);
    node->text_line = line;
    *slot = node;
    return node;
}

bool build_edge(struct builder *builder, struct node *parent, uint32_t child, plangate_role role)
{
    struct edge *edge = BUILD_ARRAY(builder, struct edge, 1);
    if (!edge)
        return false;
    *edge = (struct edge){.child = child, .role = role};
    *(parent->first_edge ? &parent->last_edge->next : &parent->first_edge) = edge;
    parent->last_edge = edge;
    return true;
}

bool build_more_tokens(struct builder *builder, struct node *node)
{
    return arena_grow_list(builder->arena, &node->op.tokens, &node->token_capacity,
                           sizeof *node->op.tokens) ||
           build_no_memory(builder);
}

plangate_text build_lower_case(struct builder *builder, plangate_text text)
{
    char *copy = BUILD_ARRAY(builder, char, text.size);
    if (!copy)
        return NO_TEXT;
    for (size_t i = 0; i < text.size; i++)
        copy[i] = to_lower(text.data[i]);
    return (plangate_text){copy, text.size};
}
