/* The expressions that plans print, as trees: lexer/sql_expression.l and parser/sql_expression.y.
 *
 * Parsing allocates nothing, and changes nothing in the text, so any thread may do it at any time.
 * What is not understood, or is too large, has no tree: callers must take it as unknown. */
#ifndef SQL_EXPRESSION_H
#define SQL_EXPRESSION_H

#include "sql/tokens.h"

enum {
    SQL_MAX_TERMS = 256 /* Of one expression. A run of constants in a list counts as one. */
};

/* With what each has as its `name`. */
enum term_kind {
    TERM_CONSTANT,
    TERM_PARAMETER, /* $1, :name, ? or CURRENT_DATE */
    TERM_COLUMN,    /* As printed, with any quotes; or * for a whole row. */
    TERM_SUBPLAN,   /* "SubPlan 2" or "InitPlan 1". Its `qualifier` may be "hashed". */
    TERM_CALL,      /* The function. */
    TERM_CAST,      /* The type. */
    TERM_OPERATION, /* The operator: "=", "LIKE", "IS NULL", "IN" and so on. */
    TERM_AND,
    TERM_OR,
    TERM_NOT,
    TERM_QUANTIFIER, /* ANY or ALL. */
    TERM_ORDERING,   /* As in "DESC NULLS LAST". */
    TERM_OTHER,      /* A CASE, a row, an array, a subscript, a field or a window. */
};

struct term {
    plangate_text text; /* All of it, without the brackets around it. */
    plangate_text name;
    plangate_text qualifier; /* A column's table, as printed. */
    enum term_kind kind;
    uint32_t size; /* How many terms it is made of, itself included. */
};

/* Terms stand in postorder, so the parts of a term are the ones just before it. */
struct expression {
    uint32_t count;
    struct term terms[SQL_MAX_TERMS];
};

/* Parses the first of a list of expressions, and drops it with its comma. Returns its top term; or
 * NULL, having dropped the whole list. */
const struct term *expression_take(struct expression *expression, const struct sql_dialect *dialect,
                                   plangate_text *list);

/* A term is made of all those from this one up to itself. */
static inline const struct term *first_part(const struct term *term)
{
    return term + 1 - term->size;
}

/* NULL if it has none. */
static inline const struct term *last_operand(const struct term *term)
{
    return term->size > 1 ? term - 1 : NULL;
}

/* NULL before the first. */
static inline const struct term *operand_before(const struct term *term, const struct term *operand)
{
    return (size_t)(term - operand) + operand->size < term->size ? operand - operand->size : NULL;
}

/* NULL if it has none. */
static inline const struct term *first_operand(const struct term *term)
{
    const struct term *operand = last_operand(term);
    while (operand && operand_before(term, operand))
        operand = operand_before(term, operand);
    return operand;
}

/* The last of the terms that a run of ANDs, or of ORs, joins; or else the term itself, which may be
 * NULL. Applied to `operand_before`, it gives the others. */
static inline const struct term *last_joined(const struct term *term, enum term_kind junction)
{
    while (term && term->kind == junction)
        term--;
    return term;
}

/* The first part of this kind, or NULL. */
const struct term *find_part(const struct term *term, enum term_kind kind);

#endif
