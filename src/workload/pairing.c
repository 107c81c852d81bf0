/* From matched statements to pairs of plans. */
#include "base/heap.h"
#include "base/keyed.h"
#include "compare/diff.h"
#include "workload/matching.h"

#include <stdlib.h>

struct plangate_pairing {
    const plangate_workload *before;
    const plangate_workload *after;
    struct matches matches;
    LIST_OF(const struct statement *) missing;
    double usual_growth;
    struct arena arena;
};

struct pair {
    plangate_pair view; /* First, so that a pointer to it is a pointer to this. */
    plangate_plan *before;
    plangate_plan *after;
    plangate_diff *diff;
};

/* A longer log, or a larger test suite, runs most statements more often. The median says how much,
 * once there are enough for it not to be one of the culprits. */
static bool find_usual_growth(plangate_pairing *pairing)
{
    const size_t enough = 5;
    const double unit = 1 << 20;
    uint32_t statements = pairing->after->statements.count;
    struct keyed *growths = ARENA_ARRAY(&pairing->arena, struct keyed, statements);
    size_t count = 0;
    for (uint32_t i = 0; growths && i < statements; i++) {
        const struct statement *partner = pairing->matches.after[i].partner;
        double now = (double)pairing->after->statements.items[i]->executions;
        if (partner)
            growths[count++] = (struct keyed){
                (uint64_t)fmin(1e18, ceil(unit * now / (double)partner->executions)), i};
    }
    keyed_sort(growths, count);
    size_t middle = (count - 1) / 2;
    pairing->usual_growth = count < enough ? 1 : (double)growths[middle].key / unit;
    return growths;
}

static bool list_missing(plangate_pairing *pairing)
{
    for (uint32_t i = 0; i < pairing->before->statements.count; i++) {
        if (pairing->matches.before[i].partner)
            continue;
        const struct statement **slot = LIST_ADD(&pairing->arena, pairing->missing);
        if (!slot)
            return false;
        *slot = pairing->before->statements.items[i];
    }
    return true;
}

plangate_status plangate_pairing_new(const plangate_workload *before,
                                     const plangate_workload *after, plangate_pairing **pairing)
{
    *pairing = NULL;
    if (before->is_ranked || after->is_ranked || !before->census.groups || !after->census.groups)
        return PLANGATE_REFUSED;
    plangate_pairing *made = calloc(1, sizeof *made);
    if (!made)
        return PLANGATE_NO_MEMORY;
    made->before = before;
    made->after = after;
    if (!match_statements(&made->matches, before, after, &made->arena) ||
        !find_usual_growth(made) || !list_missing(made)) {
        plangate_pairing_free(made);
        return PLANGATE_NO_MEMORY;
    }
    *pairing = made;
    return PLANGATE_OK;
}

void plangate_pairing_free(plangate_pairing *pairing)
{
    if (pairing)
        arena_free(&pairing->arena);
    free(pairing);
}

/* Of the groups in that shape, the one with the same literals, or else the nearest in weight. */
static const struct group *find_in_shape(const struct statement *statement,
                                         const struct group *wanted)
{
    const struct group *best = group_in_shape(statement, wanted->view.shape);
    for (const struct group *group = best; group; group = group->other_literals) {
        if (group->literals == wanted->literals)
            return group;
        if (fabs(group->weight - wanted->weight) < fabs(best->weight - wanted->weight))
            best = group;
    }
    return best;
}

/* A dump is compared with that of the same literals. Failing that, a shape that the statement had
 * before is compared with itself, and a new one with the worst so far. `wanted` may be NULL. */
static const struct group *counterpart_in(const struct statement *statement,
                                          const struct group *wanted)
{
    const unsigned max_searched = 256;
    const struct group *alike = wanted ? find_in_shape(statement, wanted) : NULL;
    if (alike && (alike->view.is_logged || alike->literals == wanted->literals))
        return alike;
    const struct group *heaviest = NULL;
    const struct group *group = statement->groups;
    for (unsigned i = 0; group && (i < max_searched || !heaviest); i++, group = group->sibling) {
        if (!is_kept(group->kept))
            continue;
        if (wanted && !wanted->view.is_logged && group->literals == wanted->literals)
            return group;
        heaviest = !heaviest || group->weight >= heaviest->weight ? group : heaviest;
    }
    return alike ? alike : heaviest;
}

static plangate_status read_side(const struct group *group, const plangate_group **view,
                                 plangate_plan **plan)
{
    *view = group ? &group->view : NULL;
    return group ? plangate_group_read(*view, plan) : PLANGATE_OK;
}

plangate_status plangate_pairing_read(const plangate_pairing *pairing, size_t position,
                                      const plangate_tolerance *tolerance, plangate_pair **pair)
{
    *pair = NULL;
    const plangate_census *census = &pairing->after->census;
    if (position >= census->group_count + pairing->missing.count)
        return PLANGATE_END;
    const struct group *now = NULL;
    struct match match = {0};
    struct traffic traffic = {.usual_growth = pairing->usual_growth};
    if (position < census->group_count) {
        now = OWNER_OF(census->groups[position], const struct group, view);
        match = pairing->matches.after[now->statement->position];
        traffic.loop = (double)now->statement->longest_loop;
        traffic.old_loop = match.partner ? (double)match.partner->longest_loop : 0;
        traffic.is_counted = !now->sibling; /* The statement's first. */
    } else {
        match.partner = pairing->missing.items[position - census->group_count];
    }
    struct pair *made = calloc(1, sizeof *made);
    if (!made)
        return PLANGATE_NO_MEMORY;
    plangate_pair *view = &made->view;
    const struct group *was = match.partner ? counterpart_in(match.partner, now) : NULL;
    plangate_status status = read_side(was, &view->before, &made->before);
    if (status == PLANGATE_OK)
        status = read_side(now, &view->after, &made->after);
    if (status == PLANGATE_OK)
        status = compare_in_traffic(made->before, made->after, tolerance, traffic, &made->diff);
    view->before_plan = made->before;
    view->after_plan = made->after;
    view->baseline = match.has_other_filter ? NULL : made->before;
    view->diff = made->diff;
    if (status == PLANGATE_OK)
        *pair = view;
    else
        plangate_pair_free(view);
    return status;
}

void plangate_pair_free(plangate_pair *pair)
{
    struct pair *whole = (struct pair *)pair;
    if (!whole)
        return;
    plangate_diff_free(whole->diff);
    plangate_plan_free(whole->before);
    plangate_plan_free(whole->after);
    free(whole);
}
