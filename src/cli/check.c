#include "base/error.h"
#include "cli/check/moves.h"
#include "cli/check/rule_counts.h"
#include "cli/check/undecided.h"
#include "cli/commands.h"
#include "cli/each_plan.h"
#include "cli/loading.h"
#include "cli/report/json_model.h"

#include <stdatomic.h>
#include <stdlib.h>

struct policy {
    plangate_rules *rules;
    plangate_route route; /* Unless connection rules choose one for each file. */
    bool routes_by_file;
};

/* Consecutive plans mostly share a file, and so a route. */
struct last_route {
    struct buffer file;
    plangate_route route;
};

/* What a thread keeps. */
struct notes {
    struct last_route route;
    struct last_route old_route;
    struct undecided_plans undecided;
    struct moves moves;
};

struct gate {
    const struct options *options;
    struct report_writer *writer;
    struct policy policy;
    struct policy old_policy; /* That of --against. */
    const plangate_script *script;
    atomic_bool *waivers_used;
    bool has_own_report; /* The first report is that of --summary or --against. */
    bool is_text;        /* The first report is. */
    struct rule_counts *rule_counts;
    struct undecided_groups undecided;
    struct moves moves;
    struct notes notes; /* For judging on one thread. */
};

static const plangate_route *route_for(const struct gate *gate, const struct policy *policy,
                                       struct last_route *last, const char *file)
{
    if (!policy->routes_by_file)
        return &policy->route;
    if (!text_equal(buffer_text(&last->file), text_of_string(file))) {
        plangate_client client = gate->options->client;
        client.attributes[PLANGATE_FILE] = file;
        /* It has succeeded without a file, and a file cannot make it fail. */
        plangate_rules_route(policy->rules, &client, PLANGATE_RULE_COMP, &last->route, NULL);
        last->file.size = 0;
        buffer_add(&last->file, file);
    }
    return &last->route;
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

static void add_to_own_report(const struct gate *gate, struct notes *notes, struct page *page,
                              const struct entry *entry)
{
    if (gate->rule_counts) {
        rule_counts_add(gate->rule_counts, entry->verdict);
        if (entry->verdict->outcome == PLANGATE_UNDECIDED)
            undecided_note(&notes->undecided, entry, 0, 0);
        return;
    }
    plangate_verdict before;
    plangate_judge(route_for(gate, &gate->old_policy, &notes->old_route, entry->file),
                   entry->subject, &before);
    moves_note(&notes->moves, page, entry, &before, !gate->is_text);
}

static void report(const struct gate *gate, struct notes *notes, struct report_batch *batch,
                   const struct entry *entry)
{
    const struct buffer *out = &batch->pages[0].out;
    size_t start = out->size;
    if (gate->has_own_report)
        add_to_own_report(gate, notes, &batch->pages[0], entry);
    for (size_t i = gate->has_own_report; i < batch->writer->report_count; i++)
        if (batch->writer->reports[i].format->plan)
            batch->writer->reports[i].format->plan(&batch->pages[i], entry);
    if (entry->verdict->outcome == PLANGATE_UNDECIDED && gate->is_text && !gate->has_own_report)
        undecided_note(&notes->undecided, entry, start, out->size);
}

static void collect(void *context, void *thread_notes, struct report_batch *batch)
{
    struct gate *gate = context;
    struct notes *notes = thread_notes;
    if (!undecided_collect(&gate->undecided, &notes->undecided, &batch->pages[0].out))
        writer_no_memory(gate->writer);
    if (gate->old_policy.rules)
        moves_collect(&gate->moves, &notes->moves);
}

/* `pair` is NULL without a baseline. */
static void judge(const struct gate *gate, struct notes *notes, struct report_batch *batch,
                  struct entry entry, const plangate_pair *pair)
{
    plangate_case subject = case_of(gate->options, &entry, pair);
    plangate_verdict verdict;
    plangate_judge(route_for(gate, &gate->policy, &notes->route, entry.file), &subject, &verdict);
    entry.subject = &subject;
    entry.verdict = &verdict;
    count_verdict(gate, &batch->totals, &entry);
    report(gate, notes, batch, &entry);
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
    collect(gate, &gate->notes, batch);
}

static void check_pair(void *context, struct report_batch *batch, const plangate_pair *pair)
{
    struct gate *gate = context;
    batch->totals.statuses[pair->diff->drift]++;
    batch->totals.plans += pair->after != NULL;
    if (pair->after)
        judge(gate, &gate->notes, batch,
              (struct entry){.file = pair->after->file, .plan = pair->after_plan}, pair);
    collect(gate, &gate->notes, batch);
}

static void free_notes(void *thread_notes)
{
    struct notes *notes = thread_notes;
    buffer_free(&notes->route.file);
    buffer_free(&notes->old_route.file);
    undecided_plans_free(&notes->undecided);
    moves_free(&notes->moves);
}

static bool tests_executions(const plangate_rules *rules)
{
    return rules && counts_executions(plangate_rules_script(rules));
}

/* Pairing and counting need all of the input, so only a check without them streams. */
static void check_plans(struct gate *gate, struct report_writer *writer)
{
    const struct options *options = gate->options;
    if (options->baseline) {
        for_each_pair(writer, options->baseline, options->paths, options->path_count, check_pair,
                      gate);
    } else if (tests_executions(gate->policy.rules) || tests_executions(gate->old_policy.rules)) {
        for_each_folded(writer, options->paths, options->path_count, check_group, gate);
    } else {
        for_each_plan(&(struct plan_visitor){.writer = writer,
                                             .paths = options->paths,
                                             .path_count = options->path_count,
                                             .context = gate,
                                             .notes_size = sizeof(struct notes),
                                             .visit = check_plan,
                                             .collect = collect,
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

static void end_own_json(struct page *page, const struct totals *totals)
{
    const struct run_summary *run = page->summary;
    buffer_add(&page->out, "\n],\"summary\":");
    json_write(&page->out,
               JSON_ADD(json_totals(page, totals),
                        {"services", run->rule_counts ? json_rule_counts(run->rule_counts) : NULL},
                        {"reasons", run->rule_counts ? json_undecided(run->undecided) : NULL},
                        {"moves", run->rule_counts ? NULL : json_moves(run->moves)}));
    buffer_add(&page->out, "}\n");
}

static void end_text(const struct gate *gate, struct page *page)
{
    if (gate->rule_counts)
        text_rule_counts(page, gate->rule_counts);
    text_undecided(page, &gate->undecided, !gate->rule_counts);
    if (gate->old_policy.rules)
        text_moves(page, &gate->moves);
}

static enum exit_status check_with(struct gate *gate)
{
    struct options options = *gate->options;
    struct format own_json = json_format;
    own_json.end = end_own_json;
    if (gate->has_own_report && !gate->is_text)
        options.reports[0].format = &own_json;
    struct report_writer writer;
    if (!writer_open(&writer, &options, gate->script))
        return EXIT_TROUBLE;
    gate->writer = &writer;
    writer.summary.rule_counts = gate->rule_counts;
    writer.summary.undecided = &gate->undecided;
    writer.summary.moves = &gate->moves;
    struct report_batch batch;
    batch_start(&batch, &writer);
    check_plans(gate, &writer);
    review_waivers(gate, &batch);
    if (gate->is_text)
        end_text(gate, &batch.pages[0]);
    writer_take(&writer, &batch);
    batch_free(&batch);
    gate->writer = NULL;
    return writer_close(&writer);
}

/* `path` is NULL for the bundled policy. Complains on failure. */
static bool load_policy(struct policy *policy, const struct options *options, const char *path)
{
    plangate_error error;
    if (!(policy->rules = load_rules(options, path)))
        return false;
    policy->routes_by_file = plangate_rules_script(policy->rules)->association_count;
    if (plangate_rules_route(policy->rules, &options->client, PLANGATE_RULE_COMP, &policy->route,
                             &error) == PLANGATE_OK)
        return true;
    complain_about(options, path ? path : "plangate", "error", &error);
    return false;
}

static bool set_up(struct gate *gate)
{
    const struct options *options = gate->options;
    if (!load_policy(&gate->policy, options, options->rules) ||
        (options->against && !load_policy(&gate->old_policy, options, options->against)))
        return false;
    gate->script = plangate_rules_script(gate->policy.rules);
    gate->waivers_used = calloc(gate->script->waiver_count + 1, sizeof(atomic_bool));
    gate->rule_counts = options->summarizes ? rule_counts_new(gate->script) : NULL;
    return (gate->waivers_used && (gate->rule_counts || !options->summarizes)) ||
           complain("out of memory");
}

enum exit_status run_check(const struct options *options)
{
    struct gate gate = {.options = options,
                        .has_own_report = options->summarizes || options->against,
                        .is_text = options->reports[0].format == &text_format};
    enum exit_status status = set_up(&gate) ? check_with(&gate) : EXIT_TROUBLE;
    moves_free(&gate.moves);
    undecided_groups_free(&gate.undecided);
    free(gate.rule_counts);
    free(gate.waivers_used);
    plangate_rules_free(gate.old_policy.rules);
    plangate_rules_free(gate.policy.rules);
    return status;
}
