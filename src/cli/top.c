/* `top`: a workload's groups, heaviest first. */
#include "cli/commands.h"
#include "cli/loading.h"
#include "cli/report/workload.h"

static void report_group(void *workload, struct report_batch *batch, const plangate_group *figures,
                         const plangate_plan *plan)
{
    struct group group = {{.file = figures->file, .plan = plan}, figures};
    BATCH_ADD(batch, group, workload, &group);
}

static bool lists_groups(const struct report_writer *writer)
{
    bool lists = false;
    for (size_t i = 0; i < writer->report_count; i++)
        lists |= writer->reports[i].format->group != NULL;
    return lists;
}

enum exit_status run_top(const struct options *options)
{
    struct report_writer writer;
    if (!writer_open(&writer, options, NULL))
        return EXIT_TROUBLE;
    plangate_workload *ranked = plangate_workload_new_ranked(options->catalog, options->by);
    struct workload workload = {load_workload(&writer, ranked, options->paths, options->path_count),
                                options->limit};
    if (workload.census) {
        if (lists_groups(&writer))
            for_each_group(&writer, workload.census, workload.limit, report_group, &workload);
        writer.totals.plans = workload.census->executions;
        writer.summary.workload = &workload;
    }
    enum exit_status status = writer_close(&writer);
    plangate_workload_free(ranked);
    return status;
}
