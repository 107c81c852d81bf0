/* `top` as text. */
#include "base/number.h"
#include "cli/report/grid.h"
#include "cli/report/phrases.h"
#include "cli/report/text.h"
#include "cli/report/workload.h"

enum {
    USUAL_LIMIT = 20
};

static void add_bound(struct grid *grid, plangate_estimate estimate)
{
    struct buffer *cell = grid_cell(grid);
    buffer_add(cell, estimate.quality == PLANGATE_AT_LEAST ? "≥" : "");
    buffer_add(cell, number_format(estimate.value).text);
}

/* NULL when memory runs out, which spoils the page. */
static plangate_plan *read_worst(struct page *page, const plangate_group *group)
{
    plangate_plan *plan;
    page->out.failed |= plangate_group_read(group, &plan) != PLANGATE_OK;
    return plan;
}

/* All groups, or only those of statements that flip. */
static void add_groups(struct page *page, const plangate_census *census, size_t limit,
                       bool only_flips)
{
    static const struct grid_column columns[] = {
        {"total", ALIGN_RIGHT},      {"worst", ALIGN_RIGHT},      {"plans", ALIGN_RIGHT},
        {"ran for ms", ALIGN_RIGHT}, {"key", ALIGN_LEFT},         {"shape", ALIGN_LEFT},
        {"worst at", ALIGN_LEFT},    {"statement", ALIGN_ELASTIC}};
    const size_t digits = 8;
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    for (size_t i = 0, listed = 0; i < census->group_count && listed < limit; i++) {
        const plangate_group *group = census->groups[i];
        if (only_flips && group->shapes < 2)
            continue;
        plangate_plan *worst = read_worst(page, group);
        if (!worst)
            break;
        listed++;
        if (plangate_operand_adds_up(census->by))
            add_bound(&grid, group->totals[census->by]);
        else
            grid_cell(&grid);
        add_bound(&grid, group->largest[census->by]);
        grid_number(&grid, (double)group->executions);
        grid_number(&grid, census->by == PLANGATE_ACTUAL_TIME
                               ? NAN
                               : group->totals[PLANGATE_ACTUAL_TIME].value);
        const uint64_t keys[] = {group->key, group->shape};
        for (size_t j = 0; j < COUNT_OF(keys); j++) {
            struct buffer *cell = grid_cell(&grid);
            if (only_flips)
                buffer_printf(cell, "%0*llx", (int)digits,
                              (unsigned long long)keys[j] >> (64 - 4 * digits));
        }
        add_place(grid_cell(&grid), group->file, plangate_plan_summary(worst)->line);
        add_subject(page, grid_cell(&grid), worst);
        plangate_plan_free(worst);
    }
    grid_print(page, &grid);
}

static void add_tables(struct page *page, const plangate_census *census, size_t limit)
{
    static const struct grid_column columns[] = {{"rows accessed", ALIGN_RIGHT},
                                                 {"scans", ALIGN_RIGHT},
                                                 {"full", ALIGN_RIGHT},
                                                 {"table", ALIGN_ELASTIC}};
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    for (size_t i = 0; i < census->table_count && i < limit; i++) {
        const plangate_scanned_table *table = census->tables[i];
        add_bound(&grid, table->rows);
        grid_number(&grid, (double)table->scans);
        grid_number(&grid, (double)table->full_scans);
        add_plain(grid_cell(&grid), text_of_string(table->name));
    }
    add_title(page, "Tables scanned most");
    grid_print(page, &grid);
}

void text_workload(struct page *page, const struct workload *workload)
{
    size_t limit = workload->limit == SIZE_MAX ? USUAL_LIMIT : workload->limit;
    const plangate_census *census = workload->census;
    plangate_plan *heaviest = census->group_count ? read_worst(page, census->groups[0]) : NULL;
    if (!heaviest)
        return;
    add_color(page, &page->out, COLOR_BOLD);
    buffer_printf(&page->out, "Heaviest by %s", plangate_operand_describe(census->by)->name);
    add_color(page, &page->out, COLOR_NONE);
    buffer_printf(&page->out, ", in %s", unit_of(heaviest, census->by));
    plangate_plan_free(heaviest);
    if (census->group_count > limit)
        buffer_printf(&page->out, " (%zu of %zu groups; see --limit)", limit, census->group_count);
    buffer_add_char(&page->out, '\n');
    add_groups(page, census, limit, false);
    if (census->flipping_count) {
        add_title(page, "Statements that flip between shapes");
        add_groups(page, census, limit, true);
    }
    if (census->table_count)
        add_tables(page, census, limit);
    buffer_add_char(&page->out, '\n');
}
