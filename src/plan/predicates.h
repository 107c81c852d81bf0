/* What an operator's conditions test, in terms that hold for every engine. Each call parses them
 * anew and allocates nothing, so ask only once the figures have shown that it matters. */
#ifndef PLAN_PREDICATES_H
#define PLAN_PREDICATES_H

#include "plan/model.h"
#include "sql/expression.h"

/* What the expressions in a token are for. Several can be asked for at once. */
enum clause {
    CLAUSE_NONE = 0,
    CLAUSE_FILTER = 1 << 0,
    CLAUSE_KEY = 1 << 1, /* It bounds the part of an index that is read. */
    CLAUSE_JOIN = 1 << 2,
    CLAUSE_ORDER = 1 << 3,
    CLAUSE_VALUES = 1 << 4, /* Outputs, groups, arguments and the like. */
    CLAUSE_CONDITIONS = CLAUSE_FILTER | CLAUSE_KEY | CLAUSE_JOIN,
};

struct index_design;
struct phrase;

/* An engine's part in reading predicates, and in mending them. */
struct engine_predicates {
    enum clause (*clause_of)(const plangate_token *token);
    /* Whether plans show a cast to this type on strings that nobody has cast. May be NULL. */
    bool (*is_implied_cast)(plangate_text type);
    /* Writes the statement that creates an index. False if the engine cannot have such an index. */
    bool (*write_index)(const plangate_plan *plan, const plangate_operator *scan,
                        const struct index_design *design, struct phrase *sql);
};

/* The first five can bound an ordered index, and are in the order in which one should list them. */
enum predicate_form {
    FORM_EQUALITY,
    FORM_FLAG, /* True, false or null. */
    FORM_LIST, /* One of several values. */
    FORM_RANGE,
    FORM_PREFIX,      /* A pattern that starts with fixed text. */
    FORM_WILDCARD,    /* A pattern that starts with a wildcard. */
    FORM_PATTERN,     /* A regular expression, or a pattern in any letter case. */
    FORM_CONTAINMENT, /* Of an array, a document or a text. */
    FORM_DISJUNCTION, /* An OR of conditions on `column` and on `other_column`. */
    FORM_NOT_IN,      /* `value` names the subplan. */
    FORM_OTHER,
    FORM_UNKNOWN, /* It was not understood, and may be anything. */
};

/* One of the conditions that AND joins. Its texts are the plan's, and empty where they do not
 * apply. `subject` and `value` may hold literals. */
struct predicate {
    enum clause clause;
    enum predicate_form form;
    plangate_text subject; /* What is tested: the column, or an expression of it. */
    plangate_text column;  /* The first in the subject, without its table. */
    plangate_text value;
    plangate_text other_column;
    plangate_text wrapper; /* The function, type or operator that the column stands in. */
    enum term_kind wrapper_kind;
    bool is_doubtful; /* The wrapper is a cast that changes nothing if the column is a string. */
};

enum {
    MAX_PREDICATES = SQL_MAX_TERMS / 2, /* As many as one expression can join. */
};

struct predicates {
    uint32_t count;
    struct predicate items[MAX_PREDICATES]; /* If there are more, the last is of an unknown form. */
};

/* Whether some are not understood, or are left out. */
bool has_unknown_predicates(const struct predicates *list);

/* The statement, to be searched for what its plan does not show. A part of it could mislead, so one
 * that is too long to search for each operator counts as absent. */
static inline plangate_text searchable_statement(const plangate_plan *plan)
{
    const size_t max_size = 16 << 10;
    return plan->summary.statement.size <= max_size ? plan->summary.statement : NO_TEXT;
}

/* Adds the predicates in these `clauses` of `op`, with those of its filter where that is an
 * operator, as printed from left to right. Subjects are made of the columns of `scan`, which may be
 * `op`; or, if that is NULL, of any columns. */
void add_predicates(struct predicates *list, const plangate_plan *plan, const plangate_operator *op,
                    enum clause clauses, const plangate_operator *scan);

/* Whether a column can be one of those that the scan reads. */
bool is_column_of(const struct term *column, const plangate_operator *scan);

/* Whether a term has columns, all of them the scan's, and no value that can change. */
bool depends_only_on(const struct term *term, const plangate_operator *scan);

static inline enum clause clause_of(const plangate_plan *plan, const plangate_token *token)
{
    return token->type == PLANGATE_TOKEN_EXPRESSION ? plan->engine->predicates->clause_of(token)
                                                    : CLAUSE_NONE;
}

#endif
