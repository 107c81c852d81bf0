/* Folds plans into groups as they arrive. */
#include "workload/workload.h"

#include "base/heap.h"
#include "base/keyed.h"
#include "compare/predicates.h"
#include "input/piece.h"
#include "workload/likeness.h"

#include <stdlib.h>

enum {
    /* A statement that is dumped more often than this is taken for a log's, whose literals do not
     * identify anything. */
    MAX_DUMPS = 16,
    /* A loop's body may run this many statements. */
    MAX_LOOP_BODY = 4,
};

plangate_workload *plangate_workload_new(const plangate_catalog *catalog)
{
    plangate_workload *workload = calloc(1, sizeof *workload);
    if (workload) {
        workload->catalog = catalog;
        workload->census.by = PLANGATE_OPERAND_COUNT;
    }
    return workload;
}

plangate_workload *plangate_workload_new_ranked(const plangate_catalog *catalog,
                                                plangate_operand by)
{
    plangate_workload *workload = plangate_workload_new(catalog);
    if (workload) {
        workload->is_ranked = true;
        workload->census.by = by < PLANGATE_OPERAND_COUNT ? by : PLANGATE_OPERAND_COUNT;
    }
    return workload;
}

void plangate_workload_use_store(plangate_workload *workload, plangate_store_write_fn *write,
                                 plangate_store_read_fn *read, void *context)
{
    workload->store = (struct store){write, read, context};
}

void plangate_workload_free(plangate_workload *workload)
{
    if (!workload)
        return;
    for (uint32_t i = 0; i < workload->groups.count; i++)
        kept_piece_free(workload->groups.items[i]->kept);
    HASH_CLEAR(hh, workload->statement_table);
    HASH_CLEAR(hh, workload->group_table);
    HASH_CLEAR(hh, workload->tables);
    arena_free(&workload->arena);
    free(workload);
}

struct record *record_find(struct record *table, uint64_t id)
{
    struct record *record;
    HASH_FIND(hh, table, &id, sizeof id, record);
    return record;
}

static void *zeros(plangate_workload *workload, size_t size)
{
    void *memory = arena_alloc(&workload->arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

struct record *record_for(plangate_workload *workload, struct record **table, uint64_t id,
                          size_t size)
{
    struct record *record = record_find(*table, id);
    if (record || !(record = zeros(workload, size)))
        return record;
    record->id = id;
    HASH_ADD(hh, *table, id, sizeof id, record);
    return record->hh.tbl ? record : NULL;
}

bool plangate_operand_adds_up(plangate_operand operand)
{
    switch (operand) {
    case PLANGATE_EST_CARDINALITY:
    case PLANGATE_EST_TOTAL_TIME:
    case PLANGATE_EST_CPU_TIME:
    case PLANGATE_EST_COST:
    case PLANGATE_EST_ACCESSED_ROWS:
    case PLANGATE_EST_USED_ROWS:
    case PLANGATE_EST_SCAN_OUTPUT_ROWS:
    case PLANGATE_EST_EXCHANGED_ROWS:
    case PLANGATE_ACTUAL_TIME:
    case PLANGATE_ACTUAL_ROWS_READ:
    case PLANGATE_ACTUAL_PAGES:
        return true;
    default:
        return false;
    }
}

void fold_estimate(plangate_estimate *whole, plangate_estimate part, bool is_sum)
{
    if (whole->quality == PLANGATE_UNKNOWN && part.quality == PLANGATE_UNKNOWN)
        return;
    whole->value =
        is_sum ? fmax(0, whole->value) + fmax(0, part.value) : fmax(whole->value, part.value);
    whole->quality = worse_quality(whole->quality, part.quality);
    whole->quality = whole->quality == PLANGATE_UNKNOWN ? PLANGATE_AT_LEAST : whole->quality;
}

/* Any figure outweighs an unknown one. */
static double weight_of(const plangate_workload *workload, const plangate_plan *plan)
{
    const plangate_estimate *estimates = plan->estimates;
    plangate_operand by = workload->census.by;
    if (by == PLANGATE_OPERAND_COUNT && workload->is_ranked &&
        !isnan(estimates[PLANGATE_ACTUAL_TIME].value))
        by = PLANGATE_ACTUAL_TIME;
    if (by == PLANGATE_OPERAND_COUNT)
        by = isnan(estimates[PLANGATE_EST_COST].value) ? PLANGATE_EST_PEAK_ROWS : PLANGATE_EST_COST;
    return fmax(-1, estimates[by].value);
}

/* Two dumps that lack their SQL may differ only in their figures. */
static uint64_t literals_of(const plangate_plan *plan)
{
    if (plan->summary.statement.size)
        return literals_key(plan);
    uint64_t rows;
    memcpy(&rows, &plan->estimates[PLANGATE_EST_PEAK_ROWS].value, sizeof rows);
    return key_with(predicates_key(plan), rows);
}

static uint64_t path_key(const char *file, const char *path)
{
    plangate_text name = text_of_string(path && *path ? path : basename(file));
    text_take_end_nocase(&name, ".gz");
    return key_with_text(1, name);
}

static bool has_own_name(const plangate_plan *plan)
{
    return plan->summary.name.size && !plan->engine->names_are_handles;
}

/* What a ranked workload folds by. Without SQL or a name, nothing shows that two plans of different
 * shapes, or with different predicates, are of one statement. */
static uint64_t ranked_key(const plangate_plan *plan, const plangate_group *view)
{
    uint64_t key = key_with_text(view->key, text_of_string(plan->summary.cost_unit));
    if (plan->summary.statement.size || has_own_name(plan))
        return key;
    return key_with(key_with(key, view->shape), identity_without_sql(plan));
}

static struct statement *statement_for(plangate_workload *workload, const plangate_plan *plan,
                                       uint64_t key, const char *path)
{
    const plangate_summary *summary = &plan->summary;
    uint64_t name = summary->name.size ? key_with_text(1, summary->name) : 0;
    uint64_t identity = summary->statement.size ? key : identity_without_sql(plan);
    /* Layouts differ in what they tell of a shape, so only plans in one layout can flip. */
    uint64_t id = workload->is_ranked ? key_with_text(key, text_of_string(summary->layout))
                                      : key_with(key_with(workload->file_count, name), identity);
    struct statement *statement =
        (struct statement *)record_for(workload, &workload->statement_table, id, sizeof *statement);
    if (!statement || statement->groups)
        return statement;
    struct statement **slot = LIST_ADD(&workload->arena, workload->statements);
    if (!slot)
        return NULL;
    statement->position = workload->statements.count - 1;
    statement->identity = identity;
    statement->name = name;
    statement->path = path_key(workload->file, path);
    statement->has_sql = summary->statement.size;
    statement->has_own_name = has_own_name(plan);
    return *slot = statement;
}

static void count_executions(plangate_workload *workload, struct statement *statement,
                             uint64_t executions)
{
    bool goes_on = workload->census.executions - statement->last_seen < MAX_LOOP_BODY;
    statement->loop = executions + (goes_on ? statement->loop : 0);
    if (statement->loop > statement->longest_loop)
        statement->longest_loop = statement->loop;
    statement->executions += executions;
    statement->last_seen = workload->census.executions += executions;
}

enum {
    ESTIMATES_SIZE = PLANGATE_OPERAND_COUNT * sizeof(plangate_estimate)
};

/* Moves `part` into `group`, which keeps the heavier of their pieces. */
static bool fold_group(plangate_workload *workload, struct group *group, struct group *part)
{
    plangate_estimate *totals = group->totals == group->largest
                                    ? arena_copy(&workload->arena, group->largest, ESTIMATES_SIZE)
                                    : group->totals;
    if (!totals)
        return false;
    group->totals = totals;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        fold_estimate(&totals[operand], part->totals[operand], plangate_operand_adds_up(operand));
        fold_estimate(&group->largest[operand], part->largest[operand], false);
    }
    group->view.executions += part->view.executions;
    struct kept_piece lighter = part->kept;
    if (part->weight > group->weight) {
        lighter = group->kept;
        group->kept = part->kept;
        kept_piece_store(&group->kept, &workload->store);
        group->weight = part->weight;
        group->view.file = part->view.file;
    }
    kept_piece_free(lighter);
    part->kept = (struct kept_piece){0};
    return true;
}

static bool start_group(plangate_workload *workload, struct group *group, struct group *first)
{
    plangate_estimate *largest = arena_copy(&workload->arena, first->largest, ESTIMATES_SIZE);
    plangate_estimate *totals = first->view.executions > 1
                                    ? arena_copy(&workload->arena, first->totals, ESTIMATES_SIZE)
                                    : largest;
    struct group **slot = largest && totals ? LIST_ADD(&workload->arena, workload->groups) : NULL;
    if (!slot)
        return false;
    first->record = group->record;
    *group = *first;
    group->largest = largest;
    group->totals = totals;
    group->sibling = group->statement->groups;
    group->statement->groups = *slot = group;
    first->kept = (struct kept_piece){0};
    kept_piece_store(&group->kept, &workload->store);
    return true;
}

static bool forget_literals(plangate_workload *workload, struct group *group)
{
    for (struct group *other; (other = group->other_literals);
         group->other_literals = other->other_literals)
        if (!fold_group(workload, group, other))
            return false;
    return true;
}

/* `part` is a group of one plan. */
static bool join_group(plangate_workload *workload, struct group *part, uint64_t key)
{
    struct statement *statement = part->statement;
    uint64_t id = key_with(workload->is_ranked ? key : statement->record.id, part->view.shape);
    struct group *group =
        (struct group *)record_for(workload, &workload->group_table, id, sizeof *group);
    if (!group)
        return false;
    if (!is_kept(group->kept)) {
        statement->shapes++;
        return start_group(workload, group, part);
    }
    if (workload->is_ranked || part->view.is_logged || statement->executions > MAX_DUMPS)
        return forget_literals(workload, group) && fold_group(workload, group, part);
    while (group->literals != part->literals && group->other_literals)
        group = group->other_literals;
    if (group->literals == part->literals)
        return fold_group(workload, group, part);
    group->other_literals = zeros(workload, sizeof *group);
    return group->other_literals && start_group(workload, group->other_literals, part);
}

static bool note_file(plangate_workload *workload, const char *file)
{
    if (workload->file && strcmp(workload->file, file) == 0)
        return true;
    workload->file_count++;
    return (workload->file = arena_string(&workload->arena, text_of_string(file)));
}

static void note_figures(plangate_workload *workload, const plangate_plan *plan)
{
    workload->lacks_times |= isnan(plan->estimates[PLANGATE_ACTUAL_TIME].value);
    workload->costs_differ |= isnan(plan->estimates[PLANGATE_EST_COST].value) ||
                              (workload->engine && workload->engine != plan->engine);
    workload->engine = plan->engine;
}

plangate_status plangate_workload_add(plangate_workload *workload, const char *file,
                                      const char *path, plangate_piece *piece,
                                      const plangate_plan *plan)
{
    if (workload->census.groups) {
        plangate_piece_free(piece);
        return PLANGATE_REFUSED;
    }
    plangate_estimate largest[PLANGATE_OPERAND_COUNT];
    plangate_estimate totals[PLANGATE_OPERAND_COUNT];
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        totals[operand] = largest[operand] = plan->estimates[operand];
        if (plangate_operand_adds_up(operand))
            totals[operand].value *= (double)plan->summary.executions;
    }
    struct group part = {.view = {.key = plangate_plan_key(plan),
                                  .executions = plan->summary.executions,
                                  .is_logged = piece->origin.has_run},
                         .workload = workload,
                         .kept = {.piece = piece},
                         .cost_unit = plan->summary.cost_unit,
                         .literals = workload->is_ranked ? 0 : literals_of(plan),
                         .weight = weight_of(workload, plan),
                         .totals = totals,
                         .largest = largest};
    bool is_added = plangate_plan_shape(plan, &part.view.shape) == PLANGATE_OK;
    uint64_t key = workload->is_ranked ? ranked_key(plan, &part.view) : part.view.key;
    is_added = is_added && note_file(workload, file) && count_tables(workload, plan) &&
               (part.statement = statement_for(workload, plan, key, path));
    if (is_added) {
        part.view.file = workload->file;
        note_figures(workload, plan);
        count_executions(workload, part.statement, plan->summary.executions);
        is_added = join_group(workload, &part, key);
    }
    kept_piece_free(part.kept);
    return is_added ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}

plangate_status plangate_group_read(const plangate_group *view, plangate_plan **plan)
{
    const struct group *group = OWNER_OF(view, const struct group, view);
    plangate_status status =
        kept_piece_read(group->kept, &group->workload->store, group->workload->catalog, plan);
    if (status != PLANGATE_OK)
        return status;
    memcpy((*plan)->estimates, group->largest, ESTIMATES_SIZE);
    (*plan)->summary.executions = view->executions;
    /* The slowest run is left out of the usual time, as one hiccup is common. */
    double others =
        group->totals[PLANGATE_ACTUAL_TIME].value - group->largest[PLANGATE_ACTUAL_TIME].value;
    if (view->executions > 1 && group->totals[PLANGATE_ACTUAL_TIME].quality < PLANGATE_AT_LEAST)
        (*plan)->elapsed_ms = others / (double)(view->executions - 1);
    return PLANGATE_OK;
}
