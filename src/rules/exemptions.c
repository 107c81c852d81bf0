#include "rules/exemptions.h"

#include "compare/tables.h"
#include "compare/tolerance.h"
#include "rules/flags.h"
#include "rules/logic.h"
#include "rules/script.h"
#include "rules/waiver_index.h"

#include <inttypes.h>
#include <stdio.h>

bool plangate_waiver_holds(const plangate_waiver *waiver, int64_t now)
{
    return now > 0 && now < waiver->expires;
}

struct waiver_search {
    plangate_text name;
    bool is_path;
    const plangate_waiver *best;
};

static void offer_waiver(void *context, const plangate_waiver *waiver)
{
    struct waiver_search *search = context;
    const plangate_waiver *best = search->best;
    bool is_better = !best || waiver->expires > best->expires ||
                     (waiver->expires == best->expires && waiver->position < best->position);
    if (is_better && (search->is_path ? path_matches(search->name, waiver->glob, false)
                                      : text_matches(search->name, waiver->glob, true)))
        search->best = waiver;
}

const plangate_waiver *plangate_rule_waiver(const plangate_rule *rule, const plangate_case *subject)
{
    const struct waiver_index *index = ((const struct rule *)rule)->waivers;
    if (!index)
        return NULL;
    char key[17] = "";
    if (subject->plan)
        (void)snprintf(key, sizeof key, "%016" PRIx64, plangate_plan_key(subject->plan));
    const plangate_text names[] = {
        text_of_string(subject->file),
        subject->plan ? plangate_plan_summary(subject->plan)->name : NO_TEXT, text_of_string(key)};
    struct waiver_search search = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        search.name = names[i];
        search.is_path = i == 0;
        if (search.name.size)
            waiver_index_search(index, search.name, offer_waiver, &search);
    }
    return search.best;
}

/* Judging allocates nothing, so culprits are counted in a hash table on the stack. */
enum {
    TALLY_SLOTS = 1 << 11,
    MAX_PROBES = 64, /* Past this, which takes over a thousand tables, two share a count. */
};

struct tally {
    uint32_t table; /* 0 in a free slot. */
    int32_t culprits;
};

static struct tally *tally_for(struct tally *tallies, uint64_t key)
{
    uint32_t table = (uint32_t)(key >> 32) | 1;
    struct tally *tally = &tallies[key % TALLY_SLOTS];
    for (unsigned probe = 1; probe < MAX_PROBES && tally->table && tally->table != table; probe++)
        tally = &tallies[(key + probe) % TALLY_SLOTS];
    if (!tally->table)
        tally->table = table;
    return tally;
}

/* Adds `step` to its table's count for each operator that makes the flag true. Returns false if a
 * count falls below 0. */
static bool count_culprits(struct tally *tallies, const plangate_condition *condition,
                           const plangate_plan *plan, int32_t step)
{
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        if (is_culprit(condition, plan, i) &&
            (tally_for(tallies, table_at(plan, i, SIZE_MAX).key)->culprits += step) < 0)
            return false;
    return true;
}

static bool has_new_culprit(const plangate_condition *condition, const plangate_plan *before,
                            const plangate_plan *after)
{
    struct tally tallies[TALLY_SLOTS] = {0};
    count_culprits(tallies, condition, before, 1);
    return !count_culprits(tallies, condition, after, -1);
}

/* For a condition that is true of both plans. */
static bool may_have_worsened(const plangate_condition *condition, const plangate_case *subject)
{
    const plangate_plan *before = subject->baseline;
    if (condition->test == PLANGATE_TEST_ESTIMATE) {
        enum trend trend = trend_of(before, subject->plan, condition->operand, subject->tolerance);
        bool wants_less =
            !(condition->comparison & PLANGATE_BELOW) || (condition->comparison & PLANGATE_ABOVE);
        return trend == TREND_UNKNOWN || trend == (wants_less ? TREND_UP : TREND_DOWN);
    }
    if (condition->test == PLANGATE_TEST_KNOWN || condition->test == PLANGATE_TEST_DIALECT ||
        condition->test == PLANGATE_TEST_WORK_CLASS || tests_change(condition))
        return false;
    /* A flag has no size of its own. */
    return has_new_culprit(condition, before, subject->plan) ||
           plangate_condition_test(&(plangate_condition){.test = PLANGATE_TEST_REGRESSED},
                                   subject) == PLANGATE_RESULT_TRUE;
}

static bool is_baselined(const plangate_rule *rule, const plangate_case *subject)
{
    plangate_case earlier = {.plan = subject->baseline, .trust_bounds = subject->trust_bounds};
    for (uint32_t i = 0; i < rule->condition_count; i++) {
        const plangate_condition *condition = &rule->conditions[i];
        if (plangate_condition_test(condition, subject) == PLANGATE_RESULT_TRUE &&
            (plangate_condition_test(condition, &earlier) != PLANGATE_RESULT_TRUE ||
             may_have_worsened(condition, subject)))
            return false;
    }
    return true;
}

plangate_result apply_exemptions(const plangate_rule *rule, const plangate_case *subject,
                                 plangate_result result)
{
    const plangate_waiver *waiver =
        ((const struct rule *)rule)->waivers ? plangate_rule_waiver(rule, subject) : NULL;
    if (waiver && plangate_waiver_holds(waiver, subject->now))
        return PLANGATE_RESULT_WAIVED;
    /* SQL_CMD is no violation, and the walk must still end at it. */
    bool may_be_baselined = result == PLANGATE_RESULT_TRUE && subject->baseline && subject->plan &&
                            rule->action != PLANGATE_ACTION_SQL;
    return may_be_baselined && is_baselined(rule, subject) ? PLANGATE_RESULT_BASELINED : result;
}
