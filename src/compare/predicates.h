/* The conditions that a plan prints, which identify a statement whose SQL is absent or edited. */
#ifndef COMPARE_PREDICATES_H
#define COMPARE_PREDICATES_H

#include "plan/model.h"

typedef void predicate_visitor(void *context, const plangate_plan *plan, plangate_text predicate);

/* Visits each key, filter and join condition. */
void for_each_predicate(const plangate_plan *plan, predicate_visitor *visit, void *context);

/* A hash of them all, literals included, in any order. */
uint64_t predicates_key(const plangate_plan *plan);

/* The same without their literals. */
uint64_t masked_predicates_key(const plangate_plan *plan);

/* A hash of the literals in the plan's SQL. */
uint64_t literals_key(const plangate_plan *plan);

/* Takes SQL up to its next name of a table or a column, and returns that without quotes; nothing at
 * the end. Keywords, qualifiers, functions and types are passed over. */
plangate_text take_name(const struct sql_dialect *dialect, plangate_text *sql);

bool is_keyword(plangate_text word);

#endif
