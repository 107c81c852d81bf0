/* What the scanner and the grammar of expressions share. */
#ifndef SQL_EXPRESSION_PARSER_H
#define SQL_EXPRESSION_PARSER_H

#include "base/scan.h"
#include "sql/expression.h"

struct expression_parser {
    const struct sql_dialect *dialect;
    struct expression *expression;
    plangate_text rest;   /* What follows the latest token. */
    plangate_text unread; /* What flex has yet to copy into its window. */
    struct scan scan;     /* Only for flex's memory. */
};

bool sql_expression_run(struct expression_parser *parser);

/* Adds a term, whose operands are the terms so far that stand within `text`. False at the limit. */
bool expression_add(struct expression_parser *parser, enum term_kind kind, plangate_text text,
                    plangate_text name);

/* Adds a column or a subplan, whose name is the end of its text. */
bool expression_add_named(struct expression_parser *parser, enum term_kind kind, plangate_text text,
                          plangate_text name);

/* Forgets the latest item of a list if both it and the one before it are constant. */
void expression_fold_constants(struct expression_parser *parser, plangate_text list);

#endif
