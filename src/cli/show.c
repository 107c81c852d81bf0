#include "cli/commands.h"
#include "cli/survey.h"

static void show_plan(void *context, void *notes, struct sheet *sheet, const struct surveyed *item)
{
    (void)context;
    (void)notes;
    struct entry entry = {.file = item->file, .plan = item->plan};
    SHEET_ADD(sheet, plan, &entry);
}

enum exit_status run_show(const struct options *options)
{
    struct press press;
    if (!press_open(&press, options))
        return EXIT_TROUBLE;
    survey_run(&(struct survey){.press = &press, .visit = show_plan});
    return press_close(&press);
}
