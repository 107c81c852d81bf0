/* The walk through a service's compilation rules. */
#include "rules/judge.h"

#include "compare/weighing.h"
#include "rules/exemptions.h"
#include "rules/flags.h"
#include "rules/logic.h"
#include "rules/script.h"

void plangate_estimates_set(plangate_estimates *estimates, plangate_operand operand, double value,
                            plangate_quality quality)
{
    if ((unsigned)operand >= PLANGATE_MAX_OPERANDS)
        return;
    estimates->are_set |= UINT64_C(1) << operand;
    estimates->values[operand] = (plangate_estimate){value, quality};
}

static plangate_estimate given_estimate(const plangate_estimates *given, plangate_operand operand)
{
    plangate_estimate estimate = given->values[operand];
    return given->are_set >> operand & 1 ? estimate_of(estimate.value, estimate.quality)
                                         : UNKNOWN_ESTIMATE;
}

plangate_estimate case_estimate(const plangate_case *subject, plangate_operand operand)
{
    if (operand == PLANGATE_OPERAND_COUNT)
        return UNKNOWN_ESTIMATE;
    if (subject->given)
        return given_estimate(subject->given, operand);
    return subject->plan ? subject->plan->estimates[operand] : UNKNOWN_ESTIMATE;
}

ALWAYS_INLINE plangate_result test_estimate(const plangate_case *subject,
                                            const plangate_condition *condition,
                                            unsigned comparison)
{
    plangate_estimate estimate = case_estimate(subject, condition->operand);
    if (estimate.quality == PLANGATE_UNKNOWN)
        return PLANGATE_RESULT_UNKNOWN;
    bool is_bound = estimate.quality == PLANGATE_AT_LEAST && !subject->trust_bounds;
    /* Most estimates are well below their limit, which needs no long double to see. */
    unsigned order = estimate.value < condition->threshold
                         ? PLANGATE_BELOW
                         : order_of(estimate.value, constant_in(condition));
    return compare(order, is_bound, comparison, false);
}

static plangate_result test_change(plangate_test test, const plangate_case *subject)
{
    const plangate_diff *diff = subject->diff;
    if (test == PLANGATE_TEST_NEW_STATEMENT)
        return result_of(diff && diff->drift == PLANGATE_DRIFT_ADDED);
    if (test == PLANGATE_TEST_WASTEFUL)
        return result_of(diff && diff->is_wasteful);
    if (diff)
        return diff->drift == PLANGATE_DRIFT_UNDECIDED
                   ? PLANGATE_RESULT_UNKNOWN
                   : result_of(diff->drift == PLANGATE_DRIFT_REGRESSED);
    if (!subject->baseline || !subject->plan)
        return PLANGATE_RESULT_FALSE;
    struct weighing weighing = weigh(subject->baseline, subject->plan, subject->tolerance, NULL);
    return weighing.is_compared ? result_of(weighing.is_worse) : PLANGATE_RESULT_UNKNOWN;
}

static plangate_result test_plan(const plangate_condition *condition, const plangate_plan *plan)
{
    plangate_cancelling cancelling = plan->summary.cancelling;
    if (condition->test == PLANGATE_TEST_NOT_CANCELLABLE)
        return cancelling == PLANGATE_MAYBE_CANCELLABLE
                   ? PLANGATE_RESULT_UNKNOWN
                   : result_of(cancelling == PLANGATE_NOT_CANCELLABLE);
    if (condition->test == PLANGATE_TEST_DIALECT)
        return result_of(
            text_matches(text_of_string(plan->summary.dialect), condition->value, true));
    return flag_anywhere(condition, plan);
}

static plangate_result test_flag(const plangate_condition *condition, const plangate_case *subject)
{
    plangate_result result = PLANGATE_RESULT_UNKNOWN;
    if (condition->test == PLANGATE_TEST_FLAG)
        result = test_estimate(subject, condition, PLANGATE_ABOVE);
    else if (condition->test == PLANGATE_TEST_KNOWN)
        result = result_of(case_estimate(subject, condition->operand).quality != PLANGATE_UNKNOWN);
    else if (condition->test == PLANGATE_TEST_WORK_CLASS)
        result = work_class_test(condition->work_class, subject);
    else if (tests_change(condition))
        result = test_change(condition->test, subject);
    else if (subject->plan && condition->test < PLANGATE_TEST_COUNTER)
        result = test_plan(condition, subject->plan);
    return condition->negated ? result_not(result) : result;
}

static inline plangate_result test_condition(const plangate_condition *condition,
                                             const void *subject)
{
    plangate_result result = condition->test == PLANGATE_TEST_ESTIMATE
                                 ? test_estimate(subject, condition, condition->comparison)
                                 : test_flag(condition, subject);
    return condition->certain ? result_of(result == PLANGATE_RESULT_TRUE) : result;
}

plangate_result plangate_condition_test(const plangate_condition *condition,
                                        const plangate_case *subject)
{
    return test_condition(condition, subject);
}

const char *case_reason(const plangate_rule *rule, const plangate_case *subject)
{
    const char *reason;
    test_rule(rule, test_condition, subject, &reason);
    return reason;
}

static plangate_outcome outcome_of(plangate_action action)
{
    if (action == PLANGATE_ACTION_REJECT)
        return PLANGATE_REJECT;
    return action == PLANGATE_ACTION_HOLD ? PLANGATE_HOLD : PLANGATE_ADMIT;
}

bool plangate_fails(plangate_fail_on fail_on, plangate_outcome outcome, plangate_level warning)
{
    if (fail_on == PLANGATE_FAIL_ON_REJECT)
        return outcome == PLANGATE_REJECT;
    return outcome != PLANGATE_ADMIT ||
           (fail_on != PLANGATE_FAIL_ON_HOLD && (int)warning >= (int)fail_on);
}

static void record(plangate_verdict *verdict, const plangate_rule *rule, plangate_result result)
{
    if (result != PLANGATE_RESULT_TRUE && result != PLANGATE_RESULT_UNKNOWN)
        return;
    if (outcome_of(rule->action) > verdict->worst)
        verdict->worst = outcome_of(rule->action);
    if (rule->level > verdict->worst_warning)
        verdict->worst_warning = rule->level;
    if (result == PLANGATE_RESULT_UNKNOWN)
        return;
    if (rule->level > verdict->warning)
        verdict->warning = rule->level;
    if (rule->action != PLANGATE_ACTION_NONE) {
        verdict->outcome = outcome_of(rule->action);
        verdict->stopped_by = rule;
    }
}

static bool cancels(const plangate_service *service)
{
    bool has_rule = false;
    for (uint32_t i = 0; i < service->execution.count; i++)
        has_rule |= service->execution.items[i]->action == PLANGATE_ACTION_CANCEL;
    return has_rule || service->thresholds[PLANGATE_EXEC_TIMEOUT];
}

/* Out of line, so that the loop over the triggers keeps its values in registers. */
__attribute__((noinline)) static plangate_result
apply_rule(const plangate_rule *rule, const plangate_case *subject, plangate_verdict *verdict)
{
    plangate_result result = test_rule(rule, test_condition, subject, NULL);
    if (result == PLANGATE_RESULT_FALSE)
        return result;
    result = apply_exemptions(rule, subject, result);
    record(verdict, rule, result);
    return result;
}

static void walk_rules(plangate_rule_list rules, const plangate_case *subject,
                       plangate_verdict *verdict)
{
    plangate_estimate own[PLANGATE_OPERAND_COUNT];
    const plangate_estimate *estimates =
        subject->plan && !subject->given ? subject->plan->estimates : own;
    for (plangate_operand i = 0; estimates == own && i < PLANGATE_OPERAND_COUNT; i++)
        own[i] = case_estimate(subject, i);
    memset(verdict->results, PLANGATE_RESULT_FALSE, rules.count);
    for (size_t i = 0; i < rules.count; i++) {
        const struct trigger *trigger = &((const struct rule *)rules.items[i])->trigger;
        if (falls_short(trigger, estimates[trigger->operand]) ||
            (trigger->needs_baseline && !subject->baseline && !subject->diff))
            continue;
        verdict->results[i] = (uint8_t)apply_rule(rules.items[i], subject, verdict);
        if (verdict->stopped_by) {
            memset(verdict->results + i + 1, PLANGATE_RESULT_SKIPPED, rules.count - i - 1);
            return;
        }
    }
}

void plangate_judge(const plangate_route *route, const plangate_case *subject,
                    plangate_verdict *verdict)
{
    const plangate_rule_list *rules = &route->service->compilation;
    memset(verdict, 0, offsetof(plangate_verdict, results));
    verdict->route = *route;
    verdict->warning = verdict->worst_warning = route->warning;
    walk_rules(*rules, subject, verdict);
    if (route->fell_through && !rules->count)
        verdict->worst = PLANGATE_REJECT; /* Nobody has said what should happen to this query. */
    verdict->may_outlive_cancel = subject->plan &&
                                  subject->plan->summary.cancelling >= PLANGATE_MAYBE_CANCELLABLE &&
                                  cancels(route->service);
    verdict->fails = plangate_fails(subject->fail_on, verdict->outcome, verdict->warning);
    if (!verdict->fails && plangate_fails(subject->fail_on, verdict->worst, verdict->worst_warning))
        verdict->outcome = PLANGATE_UNDECIDED;
}

const char *plangate_outcome_name(plangate_outcome outcome)
{
    static const char *const names[] = {"admit", "hold", "reject", "undecided"};
    return names[outcome];
}

const char *plangate_result_name(plangate_result result)
{
    static const char *const names[] = {"false",   "unknown", "true",
                                        "skipped", "waived",  "baselined"};
    return names[result];
}
