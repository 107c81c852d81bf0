#include "cli/commands.h"
#include "cli/loading.h"
#include "cli/report/diff_status.h"

struct differ {
    struct report_writer writer;
    struct causes causes;
};

/* A dump that is gone may have been forgotten, but a log only shows what ran. */
static bool fails(const struct options *options, const plangate_pair *pair)
{
    if (pair->before && !pair->after)
        return !options->allow_missing && !pair->before->is_logged;
    return pair->diff->drift == PLANGATE_DRIFT_REGRESSED || pair->diff->is_wasteful;
}

static void report_pair(void *context, struct report_batch *batch, const plangate_pair *compared)
{
    struct differ *differ = context;
    const plangate_diff *diff = compared->diff;
    struct pair pair = {.diff = diff, .fails = fails(differ->writer.options, compared)};
    if (compared->before) {
        pair.before = (struct entry){compared->before->file, .plan = compared->before_plan};
        pair.before_shape = compared->before->shape;
        pair.key = compared->before->key;
    }
    if (compared->after) {
        pair.after = (struct entry){compared->after->file, .plan = compared->after_plan};
        pair.after_shape = compared->after->shape;
        pair.key = compared->after->key;
    }
    if (!causes_count(&differ->causes, diff))
        writer_no_memory(&differ->writer);
    batch->totals.plans++;
    batch->totals.statuses[diff->drift]++;
    batch->totals.failed += pair.fails;
    batch->totals.wasteful += diff->is_wasteful;
    batch->totals.outcomes[PLANGATE_UNDECIDED] += diff->drift == PLANGATE_DRIFT_UNDECIDED;
    BATCH_ADD(batch, pair, &pair);
}

enum exit_status run_diff(const struct options *options)
{
    struct differ differ = {0};
    if (!writer_open(&differ.writer, options, NULL))
        return EXIT_TROUBLE;
    for_each_pair(&differ.writer, options->paths[0], &options->paths[1], 1, report_pair, &differ);
    causes_rank(&differ.causes);
    differ.writer.summary.causes = &differ.causes;
    enum exit_status status = writer_close(&differ.writer);
    causes_free(&differ.causes);
    return status;
}
