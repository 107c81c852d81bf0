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

/* What is known of a statement while plans are being added. */
struct statement_record {
    struct record record;
    struct statement *statement;
    uint64_t last_seen; /* The workload's executions at that time. */
    uint64_t loop;      /* Executions that have followed each other closely up to then. */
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
    for (uint32_t i = 0; i < workload->statements.count; i++)
        for (const struct group *group = workload->statements.items[i]->groups; group;
             group = group->sibling)
            kept_piece_free(group->kept);
    HASH_CLEAR(hh, workload->statement_table);
    HASH_CLEAR(hh, workload->shape_table);
    HASH_CLEAR(hh, workload->tables);
    arena_free(&workload->arena);
    arena_free(&workload->adding);
    free(workload);
}

struct record *record_find(struct record *table, uint64_t id)
{
    struct record *record;
    HASH_FIND(hh, table, &id, sizeof id, record);
    return record;
}

static void *zeros(struct arena *arena, size_t size)
{
    void *memory = arena_alloc(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

struct record *record_for(struct arena *arena, struct record **table, uint64_t id, size_t size)
{
    struct record *record = record_find(*table, id);
    if (record || !(record = zeros(arena, size)))
        return record;
    record->id = id;
    HASH_ADD(hh, *table, id, sizeof id, record);
    return record->hh.tbl ? record : NULL;
}

struct group *group_in_shape(const struct statement *statement, uint64_t shape)
{
    struct group *first = statement->first;
    if (!first || first->view.shape == shape)
        return first;
    const struct record *record =
        record_find(first->workload->shape_table, key_with(statement->position, shape));
    return record ? ((const struct shape_record *)record)->group : NULL;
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

static struct statement_record *statement_for(plangate_workload *workload,
                                              const plangate_plan *plan, uint64_t key,
                                              const char *path)
{
    const plangate_summary *summary = &plan->summary;
    uint64_t name = summary->name.size ? key_with_text(1, summary->name) : 0;
    uint64_t identity = summary->statement.size ? key : identity_without_sql(plan);
    /* Layouts differ in what they tell of a shape, so only plans in one layout can flip. */
    uint64_t id = workload->is_ranked ? key_with_text(key, text_of_string(summary->layout))
                                      : key_with(key_with(workload->file_count, name), identity);
    struct statement_record *record = (struct statement_record *)record_for(
        &workload->adding, &workload->statement_table, id, sizeof *record);
    if (!record || record->statement)
        return record;
    struct statement *statement = ARENA_ARRAY(&workload->arena, struct statement, 1);
    struct statement **slot = statement ? LIST_ADD(&workload->adding, workload->statements) : NULL;
    if (!slot)
        return NULL;
    *statement = (struct statement){.identity = identity,
                                    .name = name,
                                    .path = path_key(workload->file, path),
                                    .position = workload->statements.count - 1,
                                    .has_sql = summary->statement.size,
                                    .has_own_name = has_own_name(plan)};
    *slot = record->statement = statement;
    return record;
}

static void count_executions(plangate_workload *workload, struct statement_record *record,
                             uint64_t executions)
{
    struct statement *statement = record->statement;
    bool goes_on = workload->census.executions - record->last_seen < MAX_LOOP_BODY;
    record->loop = executions + (goes_on ? record->loop : 0);
    if (record->loop > statement->longest_loop)
        statement->longest_loop = record->loop;
    statement->executions += executions;
    record->last_seen = workload->census.executions += executions;
}

static plangate_status read_kept(const struct group *group, plangate_plan **plan)
{
    return kept_piece_read(group->kept, &group->workload->store, group->workload->catalog, plan);
}

static plangate_status recover_figures(plangate_workload *workload, struct group *group)
{
    if (group->figures)
        return PLANGATE_OK;
    plangate_plan *plan;
    plangate_status status = read_kept(group, &plan);
    if (status != PLANGATE_OK)
        return status;
    group->figures = ARENA_ARRAY(&workload->arena, struct figures, 1);
    if (group->figures)
        figures_of_plan(group->figures, plan, NULL);
    plangate_plan_free(plan);
    return group->figures ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}

/* Moves `part` into `group`, which keeps the heavier of their pieces. */
static plangate_status fold_group(plangate_workload *workload, struct group *group,
                                  struct group *part)
{
    plangate_status status = recover_figures(workload, group);
    if (status == PLANGATE_OK)
        status = recover_figures(workload, part);
    if (status != PLANGATE_OK)
        return status;
    if (!figures_fold(group->figures, part->figures, &workload->arena))
        return PLANGATE_NO_MEMORY;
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
    return PLANGATE_OK;
}

/* Moves `first` into a new group. NULL when memory runs out. */
static struct group *start_group(plangate_workload *workload, struct group *first)
{
    struct group *group = arena_copy(&workload->arena, first, sizeof *first);
    if (!group)
        return NULL;
    group->figures = workload->is_ranked ? figures_copy(first->figures, &workload->arena) : NULL;
    struct group **slot = group->figures || !workload->is_ranked
                              ? LIST_ADD(&workload->adding, workload->groups)
                              : NULL;
    if (!slot)
        return NULL;
    struct statement *statement = group->statement;
    group->sibling = statement->groups;
    statement->groups = *slot = group;
    statement->first = statement->first ? statement->first : group;
    first->kept = (struct kept_piece){0};
    kept_piece_store(&group->kept, &workload->store);
    return group;
}

static plangate_status start_shape(plangate_workload *workload, struct group *first, uint64_t id)
{
    struct group *group = start_group(workload, first);
    if (!group)
        return PLANGATE_NO_MEMORY;
    if (!group->statement->shapes++ && !workload->is_ranked)
        return PLANGATE_OK;
    struct shape_record *record = (struct shape_record *)record_for(
        &workload->arena, &workload->shape_table, id, sizeof *record);
    if (record)
        record->group = group;
    return record ? PLANGATE_OK : PLANGATE_NO_MEMORY;
}

static plangate_status forget_literals(plangate_workload *workload, struct group *group)
{
    plangate_status status = PLANGATE_OK;
    for (struct group *other; status == PLANGATE_OK && (other = group->other_literals);
         group->other_literals = other->other_literals)
        status = fold_group(workload, group, other);
    return status;
}

/* In these two, `part` is a group of one plan. */

static plangate_status join_ranked(plangate_workload *workload, struct group *part, uint64_t key)
{
    uint64_t id = key_with(key, part->view.shape);
    const struct record *record = record_find(workload->shape_table, id);
    return record ? fold_group(workload, ((const struct shape_record *)record)->group, part)
                  : start_shape(workload, part, id);
}

static plangate_status join_statement(plangate_workload *workload, struct group *part)
{
    const struct statement *statement = part->statement;
    struct group *group = group_in_shape(statement, part->view.shape);
    if (!group)
        return start_shape(workload, part, key_with(statement->position, part->view.shape));
    if (part->view.is_logged || statement->executions > MAX_DUMPS) {
        plangate_status status = forget_literals(workload, group);
        return status == PLANGATE_OK ? fold_group(workload, group, part) : status;
    }
    while (group->literals != part->literals && group->other_literals)
        group = group->other_literals;
    if (group->literals == part->literals)
        return fold_group(workload, group, part);
    group->other_literals = start_group(workload, part);
    return group->other_literals ? PLANGATE_OK : PLANGATE_NO_MEMORY;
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

static plangate_status add_part(plangate_workload *workload, struct group *part, const char *file,
                                const char *path, const plangate_plan *plan)
{
    if (plangate_plan_shape(plan, &part->view.shape) != PLANGATE_OK || !note_file(workload, file) ||
        !count_tables(workload, plan))
        return PLANGATE_NO_MEMORY;
    uint64_t key = workload->is_ranked ? ranked_key(plan, &part->view) : part->view.key;
    struct statement_record *record = statement_for(workload, plan, key, path);
    if (!record)
        return PLANGATE_NO_MEMORY;
    part->statement = record->statement;
    part->view.file = workload->file;
    note_figures(workload, plan);
    count_executions(workload, record, plan->summary.executions);
    return workload->is_ranked ? join_ranked(workload, part, key) : join_statement(workload, part);
}

plangate_status plangate_workload_add(plangate_workload *workload, const char *file,
                                      const char *path, plangate_piece *piece,
                                      const plangate_plan *plan)
{
    struct figures figures;
    plangate_estimate totals[PLANGATE_OPERAND_COUNT];
    figures_of_plan(&figures, plan, workload->is_ranked ? totals : NULL);
    struct group part = {.view = {.key = plangate_plan_key(plan),
                                  .executions = plan->summary.executions,
                                  .is_logged = piece->origin.has_run},
                         .workload = workload,
                         .kept = {.piece = piece},
                         .figures = &figures,
                         .literals = workload->is_ranked ? 0 : literals_of(plan),
                         .weight = weight_of(workload, plan)};
    plangate_status status =
        workload->census.groups ? PLANGATE_REFUSED : add_part(workload, &part, file, path, plan);
    kept_piece_free(part.kept);
    return status;
}

plangate_status plangate_group_read(const plangate_group *view, plangate_plan **plan)
{
    const struct group *group = OWNER_OF(view, const struct group, view);
    plangate_status status = read_kept(group, plan);
    if (status != PLANGATE_OK)
        return status;
    plangate_estimate *estimates = (*plan)->estimates;
    struct figures own;
    if (!group->figures)
        figures_of_plan(&own, *plan, NULL);
    const struct figures *figures = group->figures ? group->figures : &own;
    memcpy(estimates, figures->largest, sizeof figures->largest);
    estimates[PLANGATE_EXECUTIONS] = executions_of(group);
    (*plan)->summary.executions = view->executions;
    /* The slowest run is left out of the usual time, as one hiccup is common. */
    double others = figures->total_ms.value - estimates[PLANGATE_ACTUAL_TIME].value;
    if (view->executions > 1 && figures->total_ms.quality < PLANGATE_AT_LEAST)
        (*plan)->elapsed_ms = others / (double)(view->executions - 1);
    return PLANGATE_OK;
}
