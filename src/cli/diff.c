#include "cli/commands.h"
#include "cli/pairing.h"
#include "report/drift.h"

static struct entry entry_of(const struct specimen *specimen)
{
    return specimen ? (struct entry){.file = specimen->file, .plan = specimen->plan}
                    : (struct entry){0};
}

static void report_pair(struct press *press, struct sheet *sheet, struct causes *causes,
                        const struct specimen *before, const struct specimen *after)
{
    struct pair pair = {.before = entry_of(before),
                        .after = entry_of(after),
                        .key = (after ? after : before)->key,
                        .before_shape = before ? before->shape : 0,
                        .after_shape = after ? after->shape : 0};
    plangate_diff *diff;
    if (plangate_plan_compare(pair.before.plan, pair.after.plan, &press->options->tolerance,
                              &diff) != PLANGATE_OK ||
        !causes_count(causes, diff))
        press_no_memory(press);
    if (!diff)
        return;
    pair.diff = diff;
    sheet->totals.plans++;
    sheet->totals.drifts[diff->drift]++;
    sheet->totals.failed += drift_fails(diff->drift);
    sheet->totals.outcomes[PLANGATE_UNDECIDED] += diff->drift == PLANGATE_DRIFT_UNDECIDED;
    SHEET_ADD(sheet, pair, &pair);
    press_take(press, sheet);
    plangate_diff_free(diff);
}

enum exit_status run_diff(const struct options *options)
{
    struct press press;
    if (!press_open(&press, options, NULL))
        return EXIT_TROUBLE;
    struct collection before = {0};
    struct collection after = {0};
    collect(&before, &press, &options->paths[0], 1);
    collect(&after, &press, &options->paths[1], 1);
    if (!pair_up(&before, &after))
        press_no_memory(&press);
    struct causes causes = {0};
    struct sheet sheet;
    sheet_start(&sheet, &press);
    for (const struct specimen *now = after.first; now && !press.broken; now = now->next)
        if (!now->richer)
            report_pair(&press, &sheet, &causes, now->partner, now);
    for (const struct specimen *was = before.first; was && !press.broken; was = was->next)
        if (!was->richer && !was->partner)
            report_pair(&press, &sheet, &causes, was, NULL);
    sheet_free(&sheet);
    causes_rank(&causes);
    press.closing.causes = &causes;
    enum exit_status status = press_close(&press);
    causes_free(&causes);
    collection_free(&before);
    collection_free(&after);
    return status;
}
