#include "plan/builder.h"

#include "base/error.h"

#include <stdio.h>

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
           .actual_rows = NAN,
           .actual_requests = NAN,
           .removed_rows = NAN,
           .actual_ms = NAN,
           .own_ms = NAN,
           .spilled_kb = NAN,
           .lossy_blocks = NAN,
           .heap_fetches = NAN,
           .missing_workers = NAN,
           .actual_pages = NAN},
    .actual_rows_each = NAN,
    .claim = {.id = PLANGATE_NONE, .parent = PLANGATE_NONE},
    .reads = {NAN, PLANGATE_UNKNOWN},
    .runs_per_request = 1,
    .copies = 1,
    .shared_by = 1,
    .position = PLANGATE_NONE,
};

struct node *build_node(struct builder *builder, uint32_t id, uint32_t line)
{
    if (builder->nodes.count == PLANGATE_MAX_OPERATORS) {
        build_fail(builder, (struct place){.line = line},
                   "the plan has more operators than the limit of %d", PLANGATE_MAX_OPERATORS);
        return NULL;
    }
    struct node *node = arena_copy(builder->arena, &blank_node, sizeof blank_node);
    struct node **slot = node ? LIST_ADD(builder->arena, builder->nodes) : NULL;
    if (!slot)
        return build_checked(builder, NULL);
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

bool build_check_details(struct builder *builder, size_t count)
{
    return count <= PLANGATE_MAX_DETAILS ||
           build_fail(builder, (struct place){0}, "the plan has more details than the limit of %d",
                      PLANGATE_MAX_DETAILS);
}

bool build_more_tokens(struct builder *builder, struct node *node)
{
    if (!build_check_details(builder, builder->token_count))
        return false;
    return arena_grow_list(builder->arena, &node->op.tokens, &node->token_capacity,
                           sizeof *node->op.tokens) ||
           build_no_memory(builder);
}

struct remote *build_remote(struct builder *builder, struct node *node)
{
    if (!node->remote && (node->remote = BUILD_ARRAY(builder, struct remote, 1)))
        *node->remote = (struct remote){0};
    return node->remote;
}

void build_cancel_reason(struct builder *builder, plangate_cancelling verdict, const char *format,
                         ...)
{
    char reason[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    plangate_summary *summary = &builder->plan->summary;
    uint32_t count = summary->cancel_reason_count;
    summary->cancelling = verdict > summary->cancelling ? verdict : summary->cancelling;
    if (count && strcmp(summary->cancel_reasons[count - 1], reason) == 0)
        return;
    const char *kept = arena_string(builder->arena, text_of_string(reason));
    if (kept && (count < builder->cancel_reason_capacity ||
                 arena_grow_list(builder->arena, &summary->cancel_reasons,
                                 &builder->cancel_reason_capacity, sizeof kept)))
        ((const char **)summary->cancel_reasons)[summary->cancel_reason_count++] = kept;
    else
        build_no_memory(builder);
}

plangate_text build_qualified(struct builder *builder, plangate_text schema, plangate_text name)
{
    char *joined = schema.size ? BUILD_ARRAY(builder, char, schema.size + 1 + name.size) : NULL;
    if (!joined)
        return schema.size ? NO_TEXT : name;
    char *dot = mempcpy(joined, schema.data, schema.size);
    *dot = '.';
    return text_between(joined, name.size ? mempcpy(dot + 1, name.data, name.size) : dot);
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
