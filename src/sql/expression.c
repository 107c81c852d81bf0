#include "sql/expression_parser.h"

static bool starts_within(const struct term *term, plangate_text text)
{
    return term->text.data >= text.data;
}

bool expression_add(struct expression_parser *parser, enum term_kind kind, plangate_text text,
                    plangate_text name)
{
    struct expression *expression = parser->expression;
    if (expression->count == SQL_MAX_TERMS)
        return false;
    uint32_t first = expression->count;
    while (first && starts_within(&expression->terms[first - 1], text))
        first -= expression->terms[first - 1].size;
    expression->terms[expression->count] =
        (struct term){text, name, text_head(text, 0), kind, expression->count + 1 - first};
    expression->count++;
    return true;
}

bool expression_add_named(struct expression_parser *parser, enum term_kind kind, plangate_text text,
                          plangate_text name)
{
    if (!expression_add(parser, kind, text, name))
        return false;
    plangate_text qualifier = text_trim_end(text_between(text.data, name.data));
    text_take_end_nocase(&qualifier, ".");
    parser->expression->terms[parser->expression->count - 1].qualifier = qualifier;
    return true;
}

static bool is_constant(const struct term *term)
{
    while (term->kind == TERM_CAST && term->size > 1)
        term--;
    return term->kind == TERM_CONSTANT || term->kind == TERM_PARAMETER;
}

void expression_fold_constants(struct expression_parser *parser, plangate_text list)
{
    struct expression *expression = parser->expression;
    const struct term *last = &expression->terms[expression->count - 1];
    /* A parameter may be a subplan's result, so they are forgotten only in a very long list. */
    if (last->size == expression->count ||
        (find_part(last, TERM_PARAMETER) && expression->count < SQL_MAX_TERMS / 2))
        return;
    const struct term *before = last - last->size;
    if (starts_within(before, list) && is_constant(before) && is_constant(last))
        expression->count -= last->size;
}

const struct term *expression_take(struct expression *expression, const struct sql_dialect *dialect,
                                   plangate_text *list)
{
    struct expression_parser parser;
    parser.dialect = dialect;
    parser.expression = expression;
    parser.rest = parser.unread = *list;
    scan_start(&parser.scan, NULL, 0);
    expression->count = 0;
    bool is_parsed = list->size && sql_expression_run(&parser);
    *list = is_parsed ? text_trim_start(parser.rest) : NO_TEXT;
    return is_parsed ? &expression->terms[expression->count - 1] : NULL;
}

const struct term *find_part(const struct term *term, enum term_kind kind)
{
    for (const struct term *part = first_part(term); part <= term; part++)
        if (part->kind == kind)
            return part;
    return NULL;
}
