#include "base/error.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/each_plan.h"
#include "cli/report/phrases.h"

static bool is_chosen(const char *choice, const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    uint32_t line;
    struct buffer key = {0};
    add_key(&key, plangate_plan_key(plan));
    bool matches = (count_parse(text_of_string(choice), &line) && line == summary->line) ||
                   text_matches(summary->name, choice, true) ||
                   text_is_nocase(buffer_text(&key), choice);
    buffer_free(&key);
    return matches;
}

static void show_plan(void *context, void *notes, struct report_batch *batch,
                      struct visited_plan *item)
{
    (void)context;
    (void)notes;
    const char *choice = batch->writer->options->chosen_plan;
    if (choice && !is_chosen(choice, item->plan)) {
        batch->totals.plans--;
        return;
    }
    struct entry entry = {.file = item->file, .plan = item->plan};
    BATCH_ADD(batch, plan, &entry);
}

enum exit_status run_show(const struct options *options)
{
    struct report_writer writer;
    if (!writer_open(&writer, options, NULL))
        return EXIT_TROUBLE;
    for_each_plan(&(struct plan_visitor){.writer = &writer,
                                         .paths = options->paths,
                                         .path_count = options->path_count,
                                         .visit = show_plan});
    if (options->chosen_plan && !writer.totals.plans)
        writer.broken = !complain("no plan starts at that line, or has that name or key\n"
                                  "plangate show --format csv lists them");
    return writer_close(&writer);
}
