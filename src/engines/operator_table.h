/* An engine's table of operators: from its own names to neutral facts. */
#ifndef ENGINES_OPERATOR_TABLE_H
#define ENGINES_OPERATOR_TABLE_H

#include "base/name_table.h"
#include "plan/model.h"

struct operator_row {
    struct name name;
    plangate_kind kind;
    plangate_join_method join_method;
    plangate_join_type join_type;
    plangate_access access;
    plangate_fragment_type opens;
    uint32_t traits;
    /* The fewest that it has, where only their number shows that a plan is whole. */
    uint32_t inputs;
};

/* Shorthands for the rows. */
#define KIND(name) .kind = PLANGATE_KIND_##name
#define TRAIT(name) .traits = PLANGATE_##name
#define SCAN(how) KIND(SCAN), .access = PLANGATE_ACCESS_##how
#define JOIN(method, type) \
    KIND(JOIN), .join_method = PLANGATE_JOIN_##method, .join_type = PLANGATE_JOIN_##type
#define EXCHANGE(type) KIND(EXCHANGE), .opens = PLANGATE_FRAGMENT_##type

static inline void node_take_facts(struct node *node, const struct operator_row *row)
{
    node->op.name = name_text(&row->name);
    node->op.kind = row->kind;
    node->op.join_method = row->join_method;
    node->op.join_type = row->join_type;
    node->op.access = row->access;
    node->op.traits |= row->traits;
    node->opens = row->opens;
}

#endif
