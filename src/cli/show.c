/* `show`: the plans that are asked for and, if there are rules to apply, the verdict on each. */
#include "base/number.h"
#include "cli/commands.h"
#include "cli/each_plan.h"
#include "cli/loading.h"
#include "cli/report/phrases.h"

#include <stdlib.h>
#include <unistd.h>

/* An operand such as "dumps/all.txt:120". */
struct place {
    char *file;
    uint32_t line;
};

struct viewer {
    const struct options *options;
    const plangate_rules *rules; /* NULL if it does not judge. */
    plangate_route route;
    LIST_OF(char *) paths;
    LIST_OF(struct place) places;
    bool seeks_dumps; /* As in struct options. */
    struct arena arena;
};

static bool is_named(const char *choice, const plangate_plan *plan)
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

/* Reports give the lines of operators too. */
static bool is_at(struct place place, const struct entry *entry)
{
    const plangate_operator *op;
    bool has_line = plangate_plan_summary(entry->plan)->line == place.line;
    FOR_EACH_OPERATOR (op, position, entry->plan)
        has_line |= op->line == place.line;
    return has_line && (text_equal(path_in_checkout(place.file), path_in_checkout(entry->file)) ||
                        is_same_file(place.file, entry->file));
}

static bool is_chosen(const struct viewer *viewer, const struct entry *entry)
{
    const char *choice = viewer->options->chosen_plan;
    bool is_in_place = !viewer->places.count;
    for (uint32_t i = 0; i < viewer->places.count && !is_in_place; i++)
        is_in_place = is_at(viewer->places.items[i], entry);
    return is_in_place && (!choice || is_named(choice, entry->plan));
}

/* `pair` is NULL without a baseline. */
static void show_entry(const struct viewer *viewer, struct report_batch *batch, struct entry entry,
                       const plangate_pair *pair)
{
    const struct options *options = viewer->options;
    if (!is_chosen(viewer, &entry))
        return;
    plangate_case subject = case_of(options, &entry, pair);
    plangate_verdict verdict;
    if (viewer->rules) {
        plangate_client client = options->client;
        plangate_route route = viewer->route;
        client.attributes[PLANGATE_FILE] = entry.file;
        /* It has succeeded without a file, and a file cannot make it fail. */
        plangate_rules_route(viewer->rules, &client, PLANGATE_RULE_COMP, &route, NULL);
        plangate_judge(&route, &subject, &verdict);
        entry.subject = &subject;
        entry.verdict = &verdict;
    }
    batch->totals.plans++;
    BATCH_ADD(batch, plan, &entry);
}

static void show_plan(void *context, void *notes, struct report_batch *batch,
                      struct visited_plan *item)
{
    (void)notes;
    batch->totals.plans--; /* Only those that are chosen count. */
    const struct viewer *viewer = context;
    const char *dump = viewer->seeks_dumps && *item->relative ? item->relative : NULL;
    show_entry(viewer, batch, (struct entry){.file = item->file, .plan = item->plan, .dump = dump},
               NULL);
}

static void show_group(void *context, struct report_batch *batch, const plangate_group *group,
                       const plangate_plan *plan)
{
    show_entry(context, batch, (struct entry){.file = group->file, .plan = plan}, NULL);
}

static void show_pair(void *context, struct report_batch *batch, const plangate_pair *pair)
{
    if (pair->after)
        show_entry(context, batch,
                   (struct entry){.file = pair->after->file, .plan = pair->after_plan}, pair);
}

/* It folds and pairs where `check` does, so that the verdicts are the same. */
static void show_plans(struct viewer *viewer, struct report_writer *writer)
{
    const struct options *options = viewer->options;
    if (options->baseline) {
        for_each_pair(writer, options->baseline, viewer->paths.items, viewer->paths.count,
                      show_pair, viewer);
    } else if (viewer->rules && counts_executions(plangate_rules_script(viewer->rules))) {
        for_each_folded(writer, viewer->paths.items, viewer->paths.count, show_group, viewer);
    } else {
        for_each_plan(&(struct plan_visitor){.writer = writer,
                                             .paths = viewer->paths.items,
                                             .path_count = viewer->paths.count,
                                             .context = viewer,
                                             .visit = show_plan});
    }
}

static bool add_path(struct viewer *viewer, char *path)
{
    for (uint32_t i = 0; viewer->places.count && i < viewer->paths.count; i++)
        if (strcmp(viewer->paths.items[i], path) == 0)
            return true;
    char **slot = LIST_ADD(&viewer->arena, viewer->paths);
    return slot && (*slot = path);
}

/* A file that has such a name itself comes first. The colon that `check` prints may follow. */
static bool add_operand(struct viewer *viewer, char *operand)
{
    plangate_text text = text_of_string(operand);
    text_take_end_nocase(&text, ":");
    const char *colon = text_last(text, ":");
    uint32_t line;
    if (!colon || !count_parse(text_between(colon + 1, text_end(text)), &line) ||
        access(operand, F_OK) == 0)
        return add_path(viewer, operand);
    char *file = arena_string(&viewer->arena, text_between(text.data, colon));
    struct place *place = file ? LIST_ADD(&viewer->arena, viewer->places) : NULL;
    if (place)
        *place = (struct place){file, line};
    return place;
}

/* Without another path, the files of places are read. A dump's place is in its SQL file, which does
 * not lead to the dump. */
static bool sort_operands(struct viewer *viewer)
{
    static char current_folder[] = ".";
    bool is_sorted = true;
    for (size_t i = 0; i < viewer->options->path_count && is_sorted; i++)
        is_sorted = add_operand(viewer, viewer->options->paths[i]);
    bool has_paths = viewer->paths.count;
    for (uint32_t i = 0; !has_paths && i < viewer->places.count && is_sorted; i++) {
        char *file = viewer->places.items[i].file;
        viewer->seeks_dumps |= text_ends_nocase(text_of_string(file), ".sql");
        is_sorted = add_path(viewer, file);
    }
    if (is_sorted && viewer->seeks_dumps)
        is_sorted = add_path(viewer, current_folder);
    return is_sorted || complain("out of memory");
}

static void complain_of_choice(const struct viewer *viewer)
{
    if (!viewer->places.count) {
        complain("no plan starts at that line, or has that name or key\n"
                 "plangate show --format csv lists them");
        return;
    }
    struct place place = viewer->places.items[0];
    complain("no plan is at %s:%u\nif it was captured to another folder, also name the dumps: "
             "plangate show DUMPS %s:%u",
             place.file, place.line, place.file, place.line);
}

static enum exit_status show_with(struct viewer *viewer)
{
    /* The writer keeps reports from replacing the files that are really read. */
    struct options options = *viewer->options;
    options.paths = viewer->paths.items;
    options.path_count = viewer->paths.count;
    options.seeks_dumps = viewer->seeks_dumps;
    plangate_error error;
    if (viewer->rules && plangate_rules_route(viewer->rules, &options.client, PLANGATE_RULE_COMP,
                                              &viewer->route, &error) != PLANGATE_OK) {
        complain_about(&options, options.rules ? options.rules : "plangate", "error", &error);
        return EXIT_TROUBLE;
    }
    struct report_writer writer;
    if (!writer_open(&writer, &options,
                     viewer->rules ? plangate_rules_script(viewer->rules) : NULL))
        return EXIT_TROUBLE;
    uint32_t line = viewer->places.count ? viewer->places.items[0].line : 0;
    if (!line)
        count_parse(text_of_string(options.chosen_plan), &line);
    bool chooses = options.chosen_plan || viewer->places.count;
    writer.holds_errors = chooses;
    writer.held_from = line;
    show_plans(viewer, &writer);
    if (chooses && !writer.totals.plans && !writer.broken) {
        writer_release_error(&writer);
        complain_of_choice(viewer);
        writer.broken = true;
    }
    return writer_close(&writer);
}

enum exit_status run_show(const struct options *options)
{
    struct viewer viewer = {.options = options};
    plangate_rules *rules = NULL;
    bool is_ready = sort_operands(&viewer);
    if (is_ready && (options->rules || options->baseline || viewer.places.count))
        is_ready = (viewer.rules = rules = load_rules(options, options->rules));
    enum exit_status status = is_ready ? show_with(&viewer) : EXIT_TROUBLE;
    plangate_rules_free(rules);
    arena_free(&viewer.arena);
    return status;
}
