#include "base/error.h"
#include "base/number.h"
#include "cli/commands.h"
#include "cli/survey.h"
#include "report/phrases.h"

static bool is_chosen(const char *choice, const plangate_plan *plan)
{
    const plangate_summary *summary = plangate_plan_summary(plan);
    uint32_t line;
    struct buffer key = {0};
    add_key(&key, plangate_plan_key(plan));
    bool matches = (count_parse(text_of_string(choice), &line) && line == summary->line) ||
                   text_matches(summary->name, choice, true) || text_is(buffer_text(&key), choice);
    buffer_free(&key);
    return matches;
}

static void show_plan(void *context, void *notes, struct sheet *sheet, struct surveyed *item)
{
    (void)context;
    (void)notes;
    const char *choice = sheet->press->options->chosen_plan;
    if (choice && !is_chosen(choice, item->plan)) {
        sheet->totals.plans--;
        return;
    }
    struct entry entry = {.file = item->file, .plan = item->plan};
    SHEET_ADD(sheet, plan, &entry);
}

enum exit_status run_show(const struct options *options)
{
    struct press press;
    if (!press_open(&press, options, NULL))
        return EXIT_TROUBLE;
    survey_run(&(struct survey){.press = &press,
                                .paths = options->paths,
                                .path_count = options->path_count,
                                .visit = show_plan});
    if (options->chosen_plan && !press.totals.plans)
        press.broken = !complain("no plan starts at that line, or has that name or key\n"
                                 "plangate show --format csv lists them");
    return press_close(&press);
}
