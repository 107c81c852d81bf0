/* Db2's work classes. A statement belongs to the first class of a set that it fits. */
#include "base/number.h"
#include "plan/model.h"
#include "plan/truth.h"
#include "rules/judge.h"
#include "rules/script.h"
#include "sql/tokens.h"

static struct work_class_set *find_set(const struct script *script, const char *name)
{
    struct work_class_set *set = script->run->rules->ddl.class_sets;
    while (set && strcmp(set->name, name) != 0)
        set = set->next;
    return set;
}

bool class_set_create(struct script *script, plangate_text name)
{
    struct ddl_objects *objects = &script->run->rules->ddl;
    struct work_class_set *set = script->ddl.class_set = ddl_object(script, name, sizeof *set);
    if (!set || !(set->name = script_name(script, name)))
        return false;
    if (find_set(script, set->name))
        return script_fail(script, name, "work class set %s already exists", set->name);
    set->next = objects->class_sets;
    objects->class_sets = set;
    return true;
}

bool class_set_select(struct script *script, plangate_text name)
{
    const char *folded = script_name(script, name);
    script->ddl.class_set = folded ? find_set(script, folded) : NULL;
    return script->ddl.class_set ||
           script_fail(script, name,
                       "there is no such work class set\ncreate it before this statement");
}

static const struct plangate_work_class *find_class(const struct work_class_set *set,
                                                    const char *name)
{
    const struct plangate_work_class *found = set->first;
    while (found && strcmp(found->name, name) != 0)
        found = found->next;
    return found;
}

const struct plangate_work_class *
work_class_named(struct script *script, const struct work_class_set *set, plangate_text name)
{
    const char *folded = script_name(script, name);
    const struct plangate_work_class *found = folded ? find_class(set, folded) : NULL;
    if (!found)
        script_fail(script, name, "work class set %s has no such work class", set->name);
    return found;
}

bool work_class_add(struct script *script, plangate_text name, enum class_position position,
                    plangate_text other)
{
    struct work_class_set *set = script->ddl.class_set;
    struct plangate_work_class *added = ddl_object(script, name, sizeof *added);
    if (!added)
        return false;
    *added = script->ddl.work_class;
    added->set = set;
    if (!(added->name = script_name(script, name)))
        return false;
    if (find_class(set, added->name))
        return script_fail(script, name, "work class %s already exists", added->name);
    if (added->has_range && added->from > added->to)
        return script_fail(script, name, "this work class's range ends before it starts");
    const struct plangate_work_class *next = NULL;
    if ((position == POSITION_BEFORE || position == POSITION_AFTER) &&
        !(next = work_class_named(script, set, other)))
        return false;
    next = position == POSITION_AFTER ? next->next : next;
    double place = position == POSITION_AT ? number_parse(other) : INFINITY;
    struct plangate_work_class **link = &set->first;
    for (uint32_t passed = 1; *link && *link != next && passed < place; passed++)
        link = &(*link)->next;
    added->next = *link;
    *link = added;
    return true;
}

/* A statement that is shipped whole to a remote source writes without an operator that says so. */
static bool writes(const plangate_plan *plan)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        plangate_kind kind = plan->nodes[i]->op.kind;
        if (kind == PLANGATE_KIND_INSERT || kind == PLANGATE_KIND_UPDATE ||
            kind == PLANGATE_KIND_DELETE)
            return true;
    }
    plangate_text sql = sql_skip_comments(&sql_any_dialect, plan->summary.statement);
    return text_take_keyword(&sql, "INSERT") || text_take_keyword(&sql, "UPDATE") ||
           text_take_keyword(&sql, "DELETE") || text_take_keyword(&sql, "MERGE");
}

static plangate_result fits_type(unsigned types, const plangate_case *subject)
{
    if (!types || types == (WORK_READS | WORK_WRITES))
        return result_of(types);
    if (!subject->plan && !subject->type)
        return PLANGATE_RESULT_UNKNOWN;
    bool is_write = subject->plan ? writes(subject->plan) : *subject->type != PLANGATE_SELECT;
    return result_of(types & (is_write ? WORK_WRITES : WORK_READS));
}

static plangate_result fits_bound(const struct plangate_work_class *work_class, unsigned side,
                                  double bound, const plangate_case *subject)
{
    if (!work_class->has_range || isinf(bound) || (side == PLANGATE_ABOVE && bound <= 0))
        return PLANGATE_RESULT_TRUE;
    return plangate_condition_test(&(plangate_condition){.test = PLANGATE_TEST_ESTIMATE,
                                                         .operand = work_class->operand,
                                                         .comparison = side | PLANGATE_EQUAL,
                                                         .threshold = bound},
                                   subject);
}

static plangate_result fits(const struct plangate_work_class *work_class,
                            const plangate_case *subject)
{
    plangate_result result =
        result_and(fits_bound(work_class, PLANGATE_ABOVE, work_class->from, subject),
                   fits_bound(work_class, PLANGATE_BELOW, work_class->to, subject));
    result = result_and(result, fits_type(work_class->types, subject));
    return work_class->is_opaque ? result_and(result, PLANGATE_RESULT_UNKNOWN) : result;
}

plangate_result work_class_test(const struct plangate_work_class *work_class,
                                const plangate_case *subject)
{
    plangate_result result = fits(work_class, subject);
    for (const struct plangate_work_class *earlier = work_class->set->first;
         earlier != work_class && result != PLANGATE_RESULT_FALSE; earlier = earlier->next)
        result = result_and(result, result_not(fits(earlier, subject)));
    return result;
}
