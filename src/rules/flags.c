#include "rules/flags.h"

#include "findings/check.h"
#include "plan/names.h"
#include "plan/truth.h"

#include <stdio.h>

enum {
    LONGEST_NAME = 1024 /* bytes; the rest is not compared */
};

/* Drops quotes, or makes blanks and underscores alike. */
static plangate_text normalise(plangate_text name, char room[LONGEST_NAME + 1], bool is_operator)
{
    size_t size = 0;
    for (size_t i = 0; i < name.size && size < LONGEST_NAME; i++)
        if (name.data[i] != '"')
            room[size++] = (char)(is_operator && name.data[i] == ' ' ? '_' : name.data[i]);
    room[size] = '\0';
    return (plangate_text){room, size};
}

static size_t literal_prefix(const char *glob)
{
    return strcspn(glob, "*?[");
}

/* The text holds only the start of a name that was cut. */
static plangate_result match_name(plangate_text name, bool is_cut, const char *glob)
{
    if (text_matches(name, glob, true))
        return PLANGATE_RESULT_TRUE;
    plangate_text fixed = {glob, literal_prefix(glob)};
    bool has_room = glob[fixed.size] || fixed.size > name.size;
    return is_cut && has_room &&
                   text_equal_nocase(text_head(name, fixed.size), text_head(fixed, name.size))
               ? PLANGATE_RESULT_UNKNOWN
               : PLANGATE_RESULT_FALSE;
}

static plangate_result match_table(const plangate_operator *op, const char *glob)
{
    bool is_cut = op->traits & PLANGATE_NAME_CUT;
    if (!op->table.size) {
        bool uses_table = op->kind == PLANGATE_KIND_SCAN || is_write(op->kind) ||
                          (op->traits & PLANGATE_HIDES_WORK);
        return uses_table ? PLANGATE_RESULT_UNKNOWN : PLANGATE_RESULT_FALSE;
    }
    char room[LONGEST_NAME + 1];
    plangate_text name = normalise(op->table, room, false);
    size_t qualifiers = text_count(name, '.');
    if (is_cut && qualifiers) /* The cut may have come before the table's own name. */
        return result_or(match_name(name, true, glob), PLANGATE_RESULT_UNKNOWN);
    plangate_result result =
        op->traits & PLANGATE_HIDES_WORK ? PLANGATE_RESULT_UNKNOWN : PLANGATE_RESULT_FALSE;
    for (plangate_text rest = name; rest.size; text_take_until(&rest, '.'))
        result = result_or(result, match_name(rest, is_cut, glob));
    /* The glob names qualifiers that the plan does not print. */
    const char *tail = glob;
    while (text_count(text_of_string(tail), '.') > qualifiers)
        tail = strchr(tail, '.') + 1;
    plangate_result by_tail = tail == glob ? PLANGATE_RESULT_FALSE : match_name(name, is_cut, tail);
    bool tail_says_little = !literal_prefix(tail);
    return result_or(result,
                     tail_says_little ? result_and(by_tail, PLANGATE_RESULT_UNKNOWN) : by_tail);
}

/* A partition also goes by the name of its table, in the same schema. */
static plangate_result match_table_or_parent(const plangate_plan *plan, const plangate_operator *op,
                                             const char *glob)
{
    plangate_result result = match_table(op, glob);
    /* Where the statement gives no alias, the planner makes one from the table's name. */
    plangate_text alias = without_counter(op->alias);
    if (result == PLANGATE_RESULT_TRUE ||
        (op->table.size && alias.size < op->alias.size && !glob[literal_prefix(glob)] &&
         text_matches(alias, glob, true)))
        return PLANGATE_RESULT_TRUE;
    plangate_text parent = parent_table_of(plan, op);
    if (!parent.size)
        return result;
    char name[LONGEST_NAME];
    plangate_text schema = text_between(op->table.data, text_bare_name(op->table).data);
    (void)snprintf(name, sizeof name, "%.*s%.*s", TEXT_ARGS(schema), TEXT_ARGS(parent));
    plangate_operator whole = {.table = text_of_string(name)};
    return result_or(result, match_table(&whole, glob));
}

static plangate_result is_full_scan(const plangate_operator *op)
{
    if (op->traits & PLANGATE_HIDES_WORK)
        return PLANGATE_RESULT_UNKNOWN;
    return op->kind == PLANGATE_KIND_SCAN ? reads_in_full(op) : PLANGATE_RESULT_FALSE;
}

static plangate_result match_operator(const struct node *node, const char *pattern)
{
    char name[LONGEST_NAME + 1];
    char glob[LONGEST_NAME + 1];
    normalise(text_of_string(pattern), glob, true);
    plangate_result result =
        match_name(normalise(node->op.name, name, true), node->name_is_cut, glob);
    return node->base_name.size
               ? result_or(result, match_name(normalise(node->base_name, name, true), false, glob))
               : result;
}

static plangate_result match_names(const plangate_condition *condition, const plangate_plan *plan,
                                   const struct node *node)
{
    const plangate_operator *op = &node->op;
    if (condition->test == PLANGATE_TEST_OPERATOR)
        return match_operator(node, condition->value);
    plangate_result access =
        condition->test == PLANGATE_TEST_FULL_SCAN ? is_full_scan(op) : PLANGATE_RESULT_TRUE;
    if (!access)
        return access;
    plangate_result table = match_table_or_parent(plan, op, condition->value);
    return result_and(access,
                      node->may_be_alias ? result_or(table, PLANGATE_RESULT_UNKNOWN) : table);
}

plangate_result flag_at(const plangate_condition *condition, const plangate_plan *plan,
                        uint32_t position)
{
    return condition->test == PLANGATE_TEST_FINDING
               ? check_at(condition->check, plan, position, NULL)
               : match_names(condition, plan, plan->nodes[position]);
}

plangate_result flag_anywhere(const plangate_condition *condition, const plangate_plan *plan)
{
    plangate_result result = plan->is_incomplete ? PLANGATE_RESULT_UNKNOWN : PLANGATE_RESULT_FALSE;
    for (uint32_t i = 0; i < plan->summary.operator_count && result != PLANGATE_RESULT_TRUE; i++)
        result = result_or(result, flag_at(condition, plan, i));
    return result;
}
