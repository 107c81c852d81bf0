/* The members of a node's object that are asked for by name. One pass finds them all. */
#ifndef ENGINES_POSTGRESQL_JSON_FIELDS_H
#define ENGINES_POSTGRESQL_JSON_FIELDS_H

#include "base/json_reader.h"

/* The commonest come first, as keys are tried in this order. */
enum field {
    FIELD_NODE_TYPE,
    FIELD_PARENT_RELATIONSHIP,
    FIELD_PARALLEL_AWARE,
    FIELD_ASYNC_CAPABLE,
    FIELD_STARTUP_COST,
    FIELD_TOTAL_COST,
    FIELD_PLAN_ROWS,
    FIELD_PLAN_WIDTH,
    FIELD_PLANS,
    FIELD_RELATION_NAME,
    FIELD_ALIAS,
    FIELD_ACTUAL_TOTAL_TIME,
    FIELD_ACTUAL_ROWS,
    FIELD_ACTUAL_LOOPS,
    FIELD_JOIN_TYPE,
    FIELD_SCAN_DIRECTION,
    FIELD_INDEX_NAME,
    FIELD_SCHEMA,
    FIELD_STRATEGY,
    FIELD_PARTIAL_MODE,
    FIELD_SUBPLAN_NAME,
    FIELD_OPERATION,
    FIELD_COMMAND,
    FIELD_CTE_NAME,
    FIELD_FUNCTION_NAME,
    FIELD_TABLE_FUNCTION_NAME,
    FIELD_TUPLESTORE_NAME,
    FIELD_CUSTOM_PLAN_PROVIDER,
    FIELD_SORT_SPACE_TYPE,
    FIELD_SORT_SPACE_USED,
    FIELD_WORKERS,
    FIELD_SENDERS,
    FIELD_RECEIVERS,
    FIELD_SLICE,
    FIELD_DISTRIBUTED_QUERY,
    FIELD_REMOTE_PLAN,
    FIELD_PLANNED_STMT,
    FIELD_COUNT,
};

struct fields {
    const struct json_value *object;
    const struct json_value *of[FIELD_COUNT]; /* NULL for each that the object lacks. */
    bool repeats; /* It has two types or two lists of inputs, as where nodes have run together. */
};

/* FIELD_COUNT if it is none. Unrolled, the loop compares a few constant words. */
static inline enum field field_named(plangate_text key)
{
    static const plangate_text keys[FIELD_COUNT] = {
        [FIELD_NODE_TYPE] = TEXT_OF("Node Type"),
        [FIELD_PARENT_RELATIONSHIP] = TEXT_OF("Parent Relationship"),
        [FIELD_PARALLEL_AWARE] = TEXT_OF("Parallel Aware"),
        [FIELD_ASYNC_CAPABLE] = TEXT_OF("Async Capable"),
        [FIELD_STARTUP_COST] = TEXT_OF("Startup Cost"),
        [FIELD_TOTAL_COST] = TEXT_OF("Total Cost"),
        [FIELD_PLAN_ROWS] = TEXT_OF("Plan Rows"),
        [FIELD_PLAN_WIDTH] = TEXT_OF("Plan Width"),
        [FIELD_PLANS] = TEXT_OF("Plans"),
        [FIELD_RELATION_NAME] = TEXT_OF("Relation Name"),
        [FIELD_ALIAS] = TEXT_OF("Alias"),
        [FIELD_ACTUAL_TOTAL_TIME] = TEXT_OF("Actual Total Time"),
        [FIELD_ACTUAL_ROWS] = TEXT_OF("Actual Rows"),
        [FIELD_ACTUAL_LOOPS] = TEXT_OF("Actual Loops"),
        [FIELD_JOIN_TYPE] = TEXT_OF("Join Type"),
        [FIELD_SCAN_DIRECTION] = TEXT_OF("Scan Direction"),
        [FIELD_INDEX_NAME] = TEXT_OF("Index Name"),
        [FIELD_SCHEMA] = TEXT_OF("Schema"),
        [FIELD_STRATEGY] = TEXT_OF("Strategy"),
        [FIELD_PARTIAL_MODE] = TEXT_OF("Partial Mode"),
        [FIELD_SUBPLAN_NAME] = TEXT_OF("Subplan Name"),
        [FIELD_OPERATION] = TEXT_OF("Operation"),
        [FIELD_COMMAND] = TEXT_OF("Command"),
        [FIELD_CTE_NAME] = TEXT_OF("CTE Name"),
        [FIELD_FUNCTION_NAME] = TEXT_OF("Function Name"),
        [FIELD_TABLE_FUNCTION_NAME] = TEXT_OF("Table Function Name"),
        [FIELD_TUPLESTORE_NAME] = TEXT_OF("Tuplestore Name"),
        [FIELD_CUSTOM_PLAN_PROVIDER] = TEXT_OF("Custom Plan Provider"),
        [FIELD_SORT_SPACE_TYPE] = TEXT_OF("Sort Space Type"),
        [FIELD_SORT_SPACE_USED] = TEXT_OF("Sort Space Used"),
        [FIELD_WORKERS] = TEXT_OF("Workers"),
        [FIELD_SENDERS] = TEXT_OF("Senders"),
        [FIELD_RECEIVERS] = TEXT_OF("Receivers"),
        [FIELD_SLICE] = TEXT_OF("Slice"),
        [FIELD_DISTRIBUTED_QUERY] = TEXT_OF("Distributed Query"),
        [FIELD_REMOTE_PLAN] = TEXT_OF("Remote Plan"),
        [FIELD_PLANNED_STMT] = TEXT_OF("PlannedStmt"),
    };
#pragma GCC unroll 64
    for (enum field field = 0; field < FIELD_COUNT; field++)
        if (text_equal(keys[field], key))
            return field;
    return FIELD_COUNT;
}

static inline void find_fields(struct fields *fields, const struct json_value *object)
{
    *fields = (struct fields){.object = object};
    FOR_EACH_JSON_MEMBER (member, object) {
        enum field field = field_named(member->key);
        if (field == FIELD_COUNT)
            continue;
        fields->repeats |= fields->of[field] && (field == FIELD_NODE_TYPE || field == FIELD_PLANS);
        fields->of[field] = member;
    }
}

static inline plangate_text string_in(const struct fields *fields, enum field field)
{
    return json_string_of(fields->of[field]);
}

static inline double number_in(const struct fields *fields, enum field field)
{
    return json_number_of(fields->of[field]);
}

#endif
