#include "cli/commands.h"
#include "cli/pairing.h"
#include "cli/report/diff_status.h"

static struct entry entry_of(const struct loaded_plan *loaded)
{
    return loaded ? (struct entry){.file = loaded->file, .plan = loaded->plan} : (struct entry){0};
}

static void report_pair(struct report_writer *writer, struct report_batch *batch,
                        struct causes *causes, const struct loaded_plan *before,
                        const struct loaded_plan *after)
{
    struct pair pair = {.before = entry_of(before),
                        .after = entry_of(after),
                        .key = (after ? after : before)->key,
                        .before_shape = before ? before->shape : 0,
                        .after_shape = after ? after->shape : 0};
    plangate_diff *diff;
    if (plangate_plan_compare(pair.before.plan, pair.after.plan, &writer->options->tolerance,
                              &diff) != PLANGATE_OK ||
        !causes_count(causes, diff))
        writer_no_memory(writer);
    if (!diff)
        return;
    pair.diff = diff;
    batch->totals.plans++;
    batch->totals.statuses[diff->drift]++;
    batch->totals.failed += diff_status_fails(diff->drift);
    batch->totals.outcomes[PLANGATE_UNDECIDED] += diff->drift == PLANGATE_DRIFT_UNDECIDED;
    BATCH_ADD(batch, pair, &pair);
    writer_take(writer, batch);
    plangate_diff_free(diff);
}

enum exit_status run_diff(const struct options *options)
{
    struct report_writer writer;
    if (!writer_open(&writer, options, NULL))
        return EXIT_TROUBLE;
    struct collection before = {0};
    struct collection after = {0};
    collect(&before, &writer, &options->paths[0], 1);
    collect(&after, &writer, &options->paths[1], 1);
    if (!pair_up(&before, &after))
        writer_no_memory(&writer);
    struct causes causes = {0};
    struct report_batch batch;
    batch_start(&batch, &writer);
    for (const struct loaded_plan *now = after.first; now && !writer.broken; now = now->next)
        if (!now->richer)
            report_pair(&writer, &batch, &causes, now->partner, now);
    for (const struct loaded_plan *was = before.first; was && !writer.broken; was = was->next)
        if (!was->richer && !was->partner)
            report_pair(&writer, &batch, &causes, was, NULL);
    batch_free(&batch);
    causes_rank(&causes);
    writer.summary.causes = &causes;
    enum exit_status status = writer_close(&writer);
    causes_free(&causes);
    collection_free(&before);
    collection_free(&after);
    return status;
}
