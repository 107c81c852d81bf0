/* `top`: folds a workload into groups. Memory follows the number of groups, not of plans. */
#include "base/hash.h"
#include "base/keyed.h"
#include "cli/commands.h"
#include "cli/loading.h"
#include "cli/report/phrases.h"
#include "cli/report/workload.h"

#include <math.h>
#include <stdlib.h>

/* A row of any of the census's tables. */
struct row {
    uint64_t id;
    UT_hash_handle hh;
    union {
        struct {
            struct group group;
            struct loaded_plan *worst;
            const struct row *statement;
        };
        struct scanned_table table;
        uint64_t shapes; /* Of a statement in one layout. */
    };
};

struct census {
    struct report_writer *writer;
    struct row *groups;
    struct row *statements;
    struct row *tables;
    const char *dialect;
    bool costs_compare; /* Every plan has a cost, and all in one unit. */
    struct arena arena;
};

/* Finds the row, or adds one of zeros. NULL when memory runs out. */
static struct row *row_for(struct census *census, struct row **table, uint64_t id)
{
    struct row *row;
    HASH_FIND(hh, *table, &id, sizeof id, row);
    if (row || !(row = ARENA_ARRAY(&census->arena, struct row, 1)))
        return row;
    memset(row, 0, sizeof *row);
    row->id = id;
    HASH_ADD(hh, *table, id, sizeof id, row);
    return row->hh.tbl ? row : NULL;
}

/* Folds the `count`th part into a sum or a maximum. An unknown part leaves a lower bound. */
static void fold(plangate_estimate *whole, plangate_estimate part, uint64_t count, bool is_sum)
{
    if (count == 1 || (whole->quality == PLANGATE_UNKNOWN && part.quality == PLANGATE_UNKNOWN)) {
        *whole = part;
        return;
    }
    whole->value =
        is_sum ? fmax(0, whole->value) + fmax(0, part.value) : fmax(whole->value, part.value);
    whole->quality = whole->quality > part.quality ? whole->quality : part.quality;
    whole->quality = whole->quality == PLANGATE_UNKNOWN ? PLANGATE_AT_LEAST : whole->quality;
}

static bool count_scans(struct census *census, const plangate_plan *plan)
{
    const plangate_operator *op;
    FOR_EACH_OPERATOR (op, position, plan) {
        plangate_text name = text_bare_name(op->table.size ? op->table : op->index);
        if (op->kind != PLANGATE_KIND_SCAN || (op->traits & PLANGATE_FEEDS_FETCH) || !name.size)
            continue;
        struct row *row = row_for(census, &census->tables, key_with_text(0, name));
        if (!row || (!row->table.name && !(row->table.name = arena_string(&census->arena, name))))
            return false;
        row->table.full_scans += op->access == PLANGATE_ACCESS_FULL;
        fold(&row->table.rows, op->accessed, ++row->table.scans, true);
    }
    return true;
}

static bool is_heavier(const struct options *options, const plangate_plan *plan,
                       const plangate_plan *than)
{
    const plangate_estimate *estimates = plangate_plan_summary(plan)->estimates;
    plangate_operand by = options->by;
    if (by == PLANGATE_OPERAND_COUNT)
        by = isnan(estimates[PLANGATE_EST_COST].value) ? PLANGATE_EST_PEAK_ROWS : PLANGATE_EST_COST;
    /* Any figure outweighs an unknown one. */
    return estimates[by].value > fmax(-1, plangate_plan_summary(than)->estimates[by].value);
}

static bool join_group(struct census *census, struct row *row, const struct loaded_plan *loaded)
{
    const plangate_summary *summary = plangate_plan_summary(loaded->plan);
    struct group *group = &row->group;
    if (!group->count) {
        /* Layouts differ in what they tell of a shape, so only plans in one layout can flip. */
        struct row *statement =
            row_for(census, &census->statements,
                    key_with_text(loaded->key, text_of_string(summary->layout)));
        if (!statement)
            return false;
        statement->shapes++;
        row->statement = statement;
        *group = (struct group){.key = loaded->key, .shape = loaded->shape, .actual_ms = NAN};
    }
    group->count++;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        fold(&group->totals[operand], summary->estimates[operand], group->count, adds_up(operand));
        fold(&group->largest[operand], summary->estimates[operand], group->count, false);
    }
    double ms = plangate_plan_operator(loaded->plan, 0)->actual_ms;
    if (!isnan(ms))
        group->actual_ms = fmax(0, group->actual_ms) + ms;
    census->costs_compare &= summary->estimates[PLANGATE_EST_COST].quality != PLANGATE_UNKNOWN &&
                             (!census->dialect || strcmp(census->dialect, summary->dialect) == 0);
    census->dialect = summary->dialect;
    return true;
}

static bool count_plan(void *context, struct loaded_plan *loaded)
{
    struct census *census = context;
    bool is_counted = loaded->richer;
    if (!is_counted) {
        struct row *row = row_for(census, &census->groups, key_with(loaded->key, loaded->shape));
        is_counted = row && join_group(census, row, loaded) && count_scans(census, loaded->plan);
        if (is_counted &&
            (!row->worst || is_heavier(census->writer->options, loaded->plan, row->worst->plan))) {
            struct loaded_plan *lighter = row->worst;
            row->worst = loaded;
            row->group.worst = (struct entry){.file = loaded->file, .plan = loaded->plan};
            loaded = lighter;
        }
    }
    loaded_plan_free(loaded);
    return is_counted;
}

static int heaviest_first(double a, double b, uint64_t count_a, uint64_t count_b)
{
    a = fmax(a, -1);
    b = fmax(b, -1);
    return a != b ? (a < b) - (a > b) : (count_a < count_b) - (count_a > count_b);
}

/* The sorts are stable, so ties stay in input order. */
#define BY_WEIGHT(a, b)                                                                        \
    heaviest_first((a)->group.totals[by].value, (b)->group.totals[by].value, (a)->group.count, \
                   (b)->group.count)
#define BY_ROWS(a, b) \
    heaviest_first((a)->table.rows.value, (b)->table.rows.value, (a)->table.scans, (b)->table.scans)

static bool rank_groups(struct census *census, struct workload *workload)
{
    plangate_operand by = workload->by;
    HASH_SORT(census->groups, BY_WEIGHT);
    const struct group **groups =
        ARENA_ARRAY(&census->arena, const struct group *, HASH_COUNT(census->groups));
    for (struct row *row = census->groups; row && groups; row = row->hh.next) {
        row->group.shapes = row->statement->shapes;
        groups[workload->group_count++] = &row->group;
        census->writer->totals.plans += row->group.count;
    }
    for (const struct row *row = census->statements; row; row = row->hh.next) {
        workload->statement_count++;
        workload->flipping_count += row->shapes > 1;
    }
    workload->groups = groups;
    return groups;
}

static bool rank_tables(struct census *census, struct workload *workload)
{
    HASH_SORT(census->tables, BY_ROWS);
    const struct scanned_table **tables =
        ARENA_ARRAY(&census->arena, const struct scanned_table *, HASH_COUNT(census->tables));
    for (struct row *row = census->tables; row && tables; row = row->hh.next)
        tables[workload->table_count++] = &row->table;
    workload->tables = tables;
    return tables;
}

static void report_groups(struct report_writer *writer, const struct workload *workload)
{
    struct report_batch batch;
    batch_start(&batch, writer);
    for (size_t i = 0; i < workload->group_count && i < workload->limit && !writer->broken; i++) {
        BATCH_ADD(&batch, group, workload, workload->groups[i]);
        writer_take(writer, &batch);
    }
    batch_free(&batch);
}

enum exit_status run_top(const struct options *options)
{
    struct report_writer writer;
    if (!writer_open(&writer, options, NULL))
        return EXIT_TROUBLE;
    struct census census = {.writer = &writer, .costs_compare = true};
    load_plans(&writer, options->paths, options->path_count, count_plan, &census);
    struct workload workload = {.by = options->by, .limit = options->limit};
    if (workload.by == PLANGATE_OPERAND_COUNT)
        workload.by = census.costs_compare ? PLANGATE_EST_COST : PLANGATE_EST_PEAK_ROWS;
    if (writer.broken || !rank_groups(&census, &workload) || !rank_tables(&census, &workload))
        writer_no_memory(&writer);
    report_groups(&writer, &workload);
    writer.summary.workload = &workload;
    enum exit_status status = writer_close(&writer);
    for (struct row *row = census.groups; row; row = row->hh.next)
        loaded_plan_free(row->worst);
    HASH_CLEAR(hh, census.groups);
    HASH_CLEAR(hh, census.statements);
    HASH_CLEAR(hh, census.tables);
    arena_free(&census.arena);
    return status;
}
