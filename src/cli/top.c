/* `top`: folds a workload into groups. Memory follows the number of groups, not of plans. */
#include "base/hash.h"
#include "base/keyed.h"
#include "cli/commands.h"
#include "cli/gather.h"
#include "report/phrases.h"
#include "report/workload.h"

#include <math.h>
#include <stdlib.h>

/* A row of any of the census's tables. */
struct row {
    uint64_t id;
    UT_hash_handle hh;
    union {
        struct {
            struct group group;
            struct specimen *worst;
            const struct row *statement;
        };
        struct scanned_table table;
        uint64_t shapes; /* Of a statement in one layout. */
    };
};

struct census {
    struct press *press;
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

static bool join_group(struct census *census, struct row *row, const struct specimen *specimen)
{
    const plangate_summary *summary = plangate_plan_summary(specimen->plan);
    struct group *group = &row->group;
    if (!group->count) {
        /* Layouts differ in what they tell of a shape, so only plans in one layout can flip. */
        struct row *statement =
            row_for(census, &census->statements,
                    key_with_text(specimen->key, text_of_string(summary->layout)));
        if (!statement)
            return false;
        statement->shapes++;
        row->statement = statement;
        *group = (struct group){.key = specimen->key, .shape = specimen->shape, .actual_ms = NAN};
    }
    group->count++;
    for (plangate_operand operand = 0; operand < PLANGATE_OPERAND_COUNT; operand++) {
        fold(&group->totals[operand], summary->estimates[operand], group->count, adds_up(operand));
        fold(&group->largest[operand], summary->estimates[operand], group->count, false);
    }
    double ms = plangate_plan_operator(specimen->plan, 0)->actual_ms;
    if (!isnan(ms))
        group->actual_ms = fmax(0, group->actual_ms) + ms;
    census->costs_compare &= summary->estimates[PLANGATE_EST_COST].quality != PLANGATE_UNKNOWN &&
                             (!census->dialect || strcmp(census->dialect, summary->dialect) == 0);
    census->dialect = summary->dialect;
    return true;
}

static bool count_plan(void *context, struct specimen *specimen)
{
    struct census *census = context;
    bool is_counted = specimen->richer;
    if (!is_counted) {
        struct row *row =
            row_for(census, &census->groups, key_with(specimen->key, specimen->shape));
        is_counted =
            row && join_group(census, row, specimen) && count_scans(census, specimen->plan);
        if (is_counted &&
            (!row->worst || is_heavier(census->press->options, specimen->plan, row->worst->plan))) {
            struct specimen *lighter = row->worst;
            row->worst = specimen;
            row->group.worst = (struct entry){.file = specimen->file, .plan = specimen->plan};
            specimen = lighter;
        }
    }
    specimen_free(specimen);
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
        census->press->totals.plans += row->group.count;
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

static void report_groups(struct press *press, const struct workload *workload)
{
    struct sheet sheet;
    sheet_start(&sheet, press);
    for (size_t i = 0; i < workload->group_count && i < workload->limit && !press->broken; i++) {
        SHEET_ADD(&sheet, group, workload, workload->groups[i]);
        press_take(press, &sheet);
    }
    sheet_free(&sheet);
}

enum exit_status run_top(const struct options *options)
{
    struct press press;
    if (!press_open(&press, options, NULL))
        return EXIT_TROUBLE;
    struct census census = {.press = &press, .costs_compare = true};
    gather(&press, options->paths, options->path_count, count_plan, &census);
    struct workload workload = {.by = options->by, .limit = options->limit};
    if (workload.by == PLANGATE_OPERAND_COUNT)
        workload.by = census.costs_compare ? PLANGATE_EST_COST : PLANGATE_EST_PEAK_ROWS;
    if (press.broken || !rank_groups(&census, &workload) || !rank_tables(&census, &workload))
        press_no_memory(&press);
    report_groups(&press, &workload);
    press.closing.workload = &workload;
    enum exit_status status = press_close(&press);
    for (struct row *row = census.groups; row; row = row->hh.next)
        specimen_free(row->worst);
    HASH_CLEAR(hh, census.groups);
    HASH_CLEAR(hh, census.statements);
    HASH_CLEAR(hh, census.tables);
    arena_free(&census.arena);
    return status;
}
