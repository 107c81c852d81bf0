/* Goes through the checks. */
#include "findings/check.h"

static const struct check *const groups[] = {
    plan_checks, scan_checks, condition_checks, limit_checks, join_checks, flow_checks, run_checks};

/* The first follows NULL, and NULL the last. */
static const plangate_check *check_after(const plangate_check *view)
{
    if (!view)
        return &groups[0]->view;
    const struct check *next = (const struct check *)view + 1;
    if (next->view.id)
        return &next->view;
    for (size_t i = 0; i + 1 < COUNT_OF(groups); i++)
        for (const struct check *check = groups[i]; check->view.id; check++)
            if (&check->view == view)
                return &groups[i + 1]->view;
    return NULL;
}

const plangate_check *plangate_check_at(size_t position)
{
    const plangate_check *check = check_after(NULL);
    for (; check && position; position--)
        check = check_after(check);
    return check;
}

static plangate_result run_check(const plangate_check *check, struct target target)
{
    const struct check *row = (const struct check *)check;
    bool applies =
        row->kinds == WHOLE_PLAN ? target.node->position == 0 : row->kinds & 1U << target.op->kind;
    return applies ? row->test(&target) : PLANGATE_RESULT_FALSE;
}

plangate_result check_at(const plangate_check *check, const plangate_plan *plan, uint32_t position,
                         plangate_finding *finding)
{
    const struct node *node = plan->nodes[position];
    return run_check(check, (struct target){plan, node, &node->op, finding, NULL});
}

static void find_remedy(const plangate_plan *plan, const plangate_finding *finding,
                        struct remedy *remedy)
{
    const struct node *node = plan->nodes[finding->position];
    remedy->advice = NULL;
    remedy->fix[0] = '\0';
    run_check(finding->check, (struct target){plan, node, &node->op, NULL, remedy});
}

const char *plangate_finding_advice(const plangate_plan *plan, const plangate_finding *finding)
{
    struct remedy remedy;
    find_remedy(plan, finding, &remedy);
    return remedy.advice ? remedy.advice : finding->check->advice;
}

bool plangate_finding_fix(const plangate_plan *plan, const plangate_finding *finding,
                          bool mask_literals, char fix[PLANGATE_FIX_SIZE])
{
    struct remedy remedy;
    find_remedy(plan, finding, &remedy);
    plangate_text statement = text_of_string(remedy.fix);
    if (mask_literals)
        fix[plangate_plan_mask(plan, statement, fix, NULL)] = '\0';
    else
        memcpy(fix, remedy.fix, statement.size + 1);
    return statement.size;
}

bool plangate_plan_next_finding(const plangate_plan *plan, plangate_finding *finding)
{
    uint32_t position = finding->check ? finding->position + 1 : 0;
    for (const plangate_check *check = finding->check ? finding->check : check_after(NULL); check;
         check = check_after(check), position = 0)
        for (; position < plan->summary.operator_count; position++)
            if (check_at(check, plan, position, finding) == PLANGATE_RESULT_TRUE) {
                finding->check = check;
                finding->position = position;
                return true;
            }
    return false;
}

const char *plangate_severity_name(plangate_severity severity)
{
    static const char *const names[] = {"note", "warning"};
    return names[severity];
}
