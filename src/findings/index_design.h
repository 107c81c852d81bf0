/* The index that would serve a scan. Each engine puts it into its own SQL. */
#ifndef FINDINGS_INDEX_DESIGN_H
#define FINDINGS_INDEX_DESIGN_H

#include "findings/phrase.h"
#include "plan/predicates.h"

enum {
    MAX_INDEX_KEYS = 5
};

struct index_key {
    plangate_text subject;    /* As printed, so perhaps with the table's name. */
    plangate_text column;     /* The first in it. */
    plangate_text value;      /* What it is compared with; empty for a sort key. */
    plangate_text direction;  /* As in "DESC". */
    enum predicate_form form; /* A sort key is a range. */
    bool is_expression;
};

/* A key that is a wildcard, a pattern or a containment is the only one. */
struct index_design {
    uint32_t count;
    struct index_key keys[MAX_INDEX_KEYS];
};

/* Neither designs one where a predicate is unknown, as that may be the one that matters. */

/* Equalities first, then one range. False unless that serves a predicate that no key serves yet. */
bool design_for_search(struct index_design *design, const struct predicates *predicates);

/* Equalities first, then the sort keys in `order`. False unless all are the scan's own. */
bool design_for_order(struct index_design *design, const struct predicates *predicates,
                      const plangate_plan *plan, const plangate_operator *scan,
                      plangate_text order);

struct index_key key_for(const struct predicate *predicate);

/* Adds the subject without table names, and in brackets unless it is a column or a call. */
void add_index_key(struct phrase *sql, const plangate_plan *plan, const struct index_key *key);

void add_index_direction(struct phrase *sql, const struct index_key *key);

/* Whether it can stand in SQL without quotes, but for reserved words. It may be dotted. */
bool is_plain_name(plangate_text name);

/* An engine's `write_index`, where indexes need a name and their keys must be columns. */
bool write_named_index(const plangate_plan *plan, const plangate_operator *scan,
                       const struct index_design *design, struct phrase *sql);

#endif
