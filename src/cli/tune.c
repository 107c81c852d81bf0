#include "cli/commands.h"
#include "cli/tune/proposal.h"

static bool check_options(const struct options *options)
{
    if (options->reports[0].format != &text_format)
        return complain("tune writes a rule script, which is text\n"
                        "plangate rules --format json turns a script into JSON");
    double share = options->hold_percent + options->reject_percent;
    return (share > 0 && share <= 100) ||
           complain("--hold and --reject must add up to more than 0, and to 100 at most");
}

enum exit_status run_tune(const struct options *options)
{
    static struct measures measures;
    const struct options own = options_for_own_report(options);
    struct report_writer writer;
    if (!check_options(options) || !writer_open(&writer, &own, NULL))
        return EXIT_TROUBLE;
    measures_read(&measures, &writer);
    struct report_batch batch;
    batch_start(&batch, &writer);
    /* A script without rules must not replace one that has some. */
    if (!add_proposal(&batch.pages[0].out, &measures, options))
        writer.broken = !complain("the input has no estimates of work, and no executions\n"
                                  "plangate show says what to dump to get them");
    writer_take(&writer, &batch);
    batch_free(&batch);
    measures_free(&measures);
    measures = (struct measures){0};
    return writer_close(&writer);
}
