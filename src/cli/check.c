#include "cli/commands.h"
#include "cli/survey.h"

struct gate {
    const struct options *options;
    const plangate_rules *rules;
    plangate_route route; /* Unless connection rules choose one for each file. */
};

/* Consecutive plans mostly share a file, and so a route. */
struct notes {
    struct buffer file;
    plangate_route route;
};

static const plangate_route *route_for(const struct gate *gate, struct notes *notes,
                                       const char *file)
{
    if (!plangate_rules_script(gate->rules)->association_count)
        return &gate->route;
    if (!text_same(buffer_text(&notes->file), text_of_string(file))) {
        plangate_client client = gate->options->client;
        client.attributes[PLANGATE_FILE] = file;
        /* It has succeeded without a file, and a file cannot make it fail. */
        plangate_rules_route(gate->rules, &client, PLANGATE_RULE_COMP, &notes->route, NULL);
        notes->file.size = 0;
        buffer_add(&notes->file, file);
    }
    return &notes->route;
}

static void check_plan(void *context, void *notes, struct sheet *sheet, const struct surveyed *item)
{
    const struct gate *gate = context;
    plangate_case subject = gate->options->gate;
    subject.plan = item->plan;
    plangate_verdict verdict;
    plangate_judge(route_for(gate, notes, item->file), &subject, &verdict);
    sheet->totals.outcomes[verdict.outcome]++;
    sheet->totals.warned +=
        verdict.outcome == PLANGATE_ADMIT && verdict.warning != PLANGATE_WARN_NONE;
    sheet->totals.failed += verdict.fails;
    struct entry entry = {
        .file = item->file, .plan = item->plan, .subject = &subject, .verdict = &verdict};
    SHEET_ADD(sheet, plan, &entry);
}

static void free_notes(void *notes)
{
    buffer_free(&((struct notes *)notes)->file);
}

static enum exit_status check_with(const struct options *options, const plangate_rules *rules)
{
    struct gate gate = {.options = options, .rules = rules};
    plangate_error error;
    if (plangate_rules_route(rules, &options->client, PLANGATE_RULE_COMP, &gate.route, &error) !=
        PLANGATE_OK) {
        complain_about(options, options->rules ? options->rules : "plangate", "error", &error);
        return EXIT_TROUBLE;
    }
    struct press press;
    if (!press_open(&press, options))
        return EXIT_TROUBLE;
    survey_run(&(struct survey){.press = &press,
                                .context = &gate,
                                .notes_size = sizeof(struct notes),
                                .visit = check_plan,
                                .free_notes = free_notes});
    return press_close(&press);
}

enum exit_status run_check(const struct options *options)
{
    plangate_rules *rules = load_rules(options, options->rules);
    enum exit_status status = rules ? check_with(options, rules) : EXIT_TROUBLE;
    plangate_rules_free(rules);
    return status;
}
