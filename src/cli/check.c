#include "base/error.h"
#include "cli/commands.h"
#include "cli/each_plan.h"
#include "cli/loading.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Consecutive plans mostly share a file, and so a route. */
struct notes {
    struct buffer file;
    plangate_route route;
};

struct gate {
    const struct options *options;
    const plangate_rules *rules;
    const plangate_script *script;
    plangate_route route; /* Unless connection rules choose one for each file. */
    atomic_bool *waivers_used;
    struct notes notes; /* For judging on one thread. */
};

static const plangate_route *route_for(const struct gate *gate, struct notes *notes,
                                       const char *file)
{
    if (!gate->script->association_count)
        return &gate->route;
    if (!text_equal(buffer_text(&notes->file), text_of_string(file))) {
        plangate_client client = gate->options->client;
        client.attributes[PLANGATE_FILE] = file;
        /* It has succeeded without a file, and a file cannot make it fail. */
        plangate_rules_route(gate->rules, &client, PLANGATE_RULE_COMP, &notes->route, NULL);
        notes->file.size = 0;
        buffer_add(&notes->file, file);
    }
    return &notes->route;
}

static void count_verdict(const struct gate *gate, struct totals *totals, const struct entry *entry)
{
    const plangate_verdict *verdict = entry->verdict;
    const plangate_rule_list *rules = &verdict->route.service->compilation;
    totals->outcomes[verdict->outcome]++;
    totals->warned += verdict->outcome == PLANGATE_ADMIT && verdict->warning != PLANGATE_WARN_NONE;
    totals->failed += verdict->fails;
    bool has_exemptions = entry->subject->baseline || gate->script->waiver_count;
    for (uint32_t i = 0; has_exemptions && i < rules->count; i++) {
        totals->baselined += verdict->results[i] == PLANGATE_RESULT_BASELINED;
        if (verdict->results[i] != PLANGATE_RESULT_WAIVED)
            continue;
        totals->waived++;
        gate->waivers_used[plangate_rule_waiver(rules->items[i], entry->subject)->position] = true;
    }
}

/* `pair` is NULL without a baseline. */
static void judge(const struct gate *gate, struct notes *notes, struct report_batch *batch,
                  struct entry entry, const plangate_pair *pair)
{
    plangate_case subject = gate->options->gate;
    subject.plan = entry.plan;
    subject.file = entry.file;
    subject.baseline = pair ? pair->baseline : NULL;
    subject.diff = pair ? pair->diff : NULL;
    subject.tolerance = &gate->options->tolerance;
    plangate_verdict verdict;
    plangate_judge(route_for(gate, notes, entry.file), &subject, &verdict);
    entry.subject = &subject;
    entry.verdict = &verdict;
    count_verdict(gate, &batch->totals, &entry);
    BATCH_ADD(batch, plan, &entry);
}

static void check_plan(void *context, void *notes, struct report_batch *batch,
                       struct visited_plan *item)
{
    judge(context, notes, batch, (struct entry){.file = item->file, .plan = item->plan}, NULL);
}

static void check_group(void *context, struct report_batch *batch, const plangate_group *group,
                        const plangate_plan *plan)
{
    struct gate *gate = context;
    batch->totals.plans++;
    judge(gate, &gate->notes, batch, (struct entry){.file = group->file, .plan = plan}, NULL);
}

static void check_pair(void *context, struct report_batch *batch, const plangate_pair *pair)
{
    struct gate *gate = context;
    batch->totals.statuses[pair->diff->drift]++;
    batch->totals.plans += pair->after != NULL;
    if (pair->after)
        judge(gate, &gate->notes, batch,
              (struct entry){.file = pair->after->file, .plan = pair->after_plan}, pair);
}

static void free_notes(void *notes)
{
    buffer_free(&((struct notes *)notes)->file);
}

static bool tests_executions(const plangate_script *script)
{
    for (uint32_t i = 0; i < script->rules.count; i++)
        for (uint32_t j = 0; j < script->rules.items[i]->condition_count; j++)
            if (script->rules.items[i]->conditions[j].operand == PLANGATE_EXECUTIONS)
                return true;
    return false;
}

/* Pairing and counting need all of the input, so only a check without them streams. */
static void check_plans(struct gate *gate, struct report_writer *writer)
{
    const struct options *options = gate->options;
    if (options->baseline) {
        for_each_pair(writer, options->baseline, options->paths, options->path_count, check_pair,
                      gate);
    } else if (tests_executions(gate->script)) {
        plangate_workload *workload = plangate_workload_new(options->catalog);
        const plangate_census *census =
            load_workload(writer, workload, options->paths, options->path_count);
        if (census)
            for_each_group(writer, census, SIZE_MAX, check_group, gate);
        plangate_workload_free(workload);
    } else {
        for_each_plan(&(struct plan_visitor){.writer = writer,
                                             .paths = options->paths,
                                             .path_count = options->path_count,
                                             .context = gate,
                                             .notes_size = sizeof(struct notes),
                                             .visit = check_plan,
                                             .free_notes = free_notes});
    }
    free_notes(&gate->notes);
}

static void review_waivers(const struct gate *gate, struct report_batch *batch)
{
    const plangate_script *script = gate->script;
    for (uint32_t i = 0; i < script->waiver_count; i++) {
        const plangate_waiver *waiver = script->waivers[i];
        plangate_error warning;
        if (gate->waivers_used[i])
            continue;
        if (plangate_waiver_holds(waiver, gate->options->gate.now)) {
            batch->totals.unused_waivers++;
            error_set(&warning, PLANGATE_OK, waiver->line,
                      "the waiver of %s for \"%s\" is unused\nremove it, unless plans that were "
                      "not checked need it",
                      waiver->rule->name, waiver->glob);
        } else {
            batch->totals.expired_waivers++;
            error_set(&warning, PLANGATE_OK, waiver->line,
                      "the waiver of %s for \"%s\" expired after %s\nmend the plan and remove it, "
                      "or give it a later date",
                      waiver->rule->name, waiver->glob, waiver->until);
        }
        batch_warning(batch, waiver->file, &warning);
    }
}

static enum exit_status check_with(struct gate *gate)
{
    const struct options *options = gate->options;
    plangate_error error;
    if (plangate_rules_route(gate->rules, &options->client, PLANGATE_RULE_COMP, &gate->route,
                             &error) != PLANGATE_OK) {
        complain_about(options, options->rules ? options->rules : "plangate", "error", &error);
        return EXIT_TROUBLE;
    }
    struct report_writer writer;
    if (!writer_open(&writer, options, gate->script))
        return EXIT_TROUBLE;
    struct report_batch batch;
    batch_start(&batch, &writer);
    check_plans(gate, &writer);
    review_waivers(gate, &batch);
    writer_take(&writer, &batch);
    batch_free(&batch);
    return writer_close(&writer);
}

enum exit_status run_check(const struct options *options)
{
    plangate_rules *rules = load_rules(options, options->rules);
    if (!rules)
        return EXIT_TROUBLE;
    struct gate gate = {.options = options,
                        .rules = rules,
                        .script = plangate_rules_script(rules),
                        .waivers_used = calloc(plangate_rules_script(rules)->waiver_count + 1,
                                               sizeof(atomic_bool))};
    enum exit_status status =
        gate.waivers_used || complain("out of memory") ? check_with(&gate) : EXIT_TROUBLE;
    free(gate.waivers_used);
    plangate_rules_free(rules);
    return status;
}
