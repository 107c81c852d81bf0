/* `top` as text. */
#include "base/number.h"
#include "cli/report/grid.h"
#include "cli/report/phrases.h"
#include "cli/report/text.h"
#include "cli/report/workload.h"

enum {
    USUAL_LIMIT = 20
};

static void add_bound(struct grid *grid, plangate_operand operand, plangate_estimate estimate)
{
    struct buffer *cell = grid_cell(grid);
    buffer_add(cell, estimate.quality == PLANGATE_AT_LEAST ? "≥" : "");
    buffer_add(cell, number_format(round_rows(operand, estimate.value)).text);
}

/* NULL when memory runs out, which spoils the page. */
static plangate_plan *read_worst(struct page *page, const plangate_group *group)
{
    plangate_plan *plan;
    page->out.failed |= plangate_group_read(group, &plan) != PLANGATE_OK;
    return plan;
}

struct listing {
    const plangate_census *census;
    size_t start;
    size_t end;
    size_t limit;
    bool only_flips;
    bool is_narrow; /* Places stand below their rows. */
    size_t statement_width;
};

static void add_group(struct page *page, struct grid *grid, const struct listing *listing,
                      const plangate_group *group, const plangate_plan *worst)
{
    const int digits = 8;
    plangate_operand by = listing->census->by;
    if (plangate_operand_adds_up(by))
        add_bound(grid, by, group->totals[by]);
    else
        grid_cell(grid);
    add_bound(grid, by, group->largest[by]);
    grid_number(grid, (double)group->executions);
    grid_number(grid, by == PLANGATE_ACTUAL_TIME ? NAN : group->totals[PLANGATE_ACTUAL_TIME].value);
    const uint64_t keys[] = {group->key, group->shape};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct buffer *cell = grid_cell(grid);
        if (listing->only_flips && (!i || !listing->is_narrow))
            buffer_printf(cell, "%0*llx", digits, (unsigned long long)keys[i] >> (64 - 4 * digits));
    }
    const plangate_summary *summary = plangate_plan_summary(worst);
    struct buffer *cell = grid_cell(grid);
    if (!listing->is_narrow)
        add_place(cell, group->file, summary->line);
    size_t name_width = summary->name.size ? summary->name.size + strlen(": ") : 0;
    size_t room = listing->statement_width > name_width ? listing->statement_width - name_width : 0;
    add_subject_within(page, grid_cell(grid), worst, listing->is_narrow ? room : SAMPLE_BYTES);
    if (listing->is_narrow)
        add_place(grid_footnote(grid), group->file, summary->line);
}

static void fill(struct page *page, struct grid *grid, const struct listing *listing)
{
    grid->cells.size = 0;
    for (size_t i = listing->start, listed = 0; i < listing->end && listed < listing->limit; i++) {
        const plangate_group *group = listing->census->groups[i];
        plangate_plan *worst =
            !listing->only_flips || group->shapes > 1 ? read_worst(page, group) : NULL;
        if (worst)
            add_group(page, grid, listing, group, worst);
        listed += worst != NULL;
        plangate_plan_free(worst);
    }
}

static void add_groups(struct page *page, struct listing listing)
{
    static const struct grid_column columns[] = {
        {"total", ALIGN_RIGHT},      {"worst", ALIGN_RIGHT},      {"plans", ALIGN_RIGHT},
        {"ran for ms", ALIGN_RIGHT}, {"key", ALIGN_LEFT},         {"shape", ALIGN_LEFT},
        {"worst at", ALIGN_LEFT},    {"statement", ALIGN_ELASTIC}};
    struct grid grid = {columns, COUNT_OF(columns), {0}};
    fill(page, &grid, &listing);
    listing.statement_width = page->style->width;
    /* The first narrow try shows how much room the figures leave. */
    for (int tries = 0; tries < 2 && grid_overflow(page, &grid); tries++) {
        if (listing.is_narrow)
            listing.statement_width = grid_room_in_last(page, &grid);
        listing.is_narrow = true;
        fill(page, &grid, &listing);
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
        add_bound(&grid, PLANGATE_EST_ACCESSED_ROWS, table->rows);
        grid_number(&grid, (double)table->scans);
        bool is_bound = table->full_scans && table->unknown_scans;
        add_bound(&grid, PLANGATE_EXECUTIONS,
                  (plangate_estimate){full_scans_of(table),
                                      is_bound ? PLANGATE_AT_LEAST : PLANGATE_EXACT});
        add_plain(grid_cell(&grid), text_of_string(table->name));
    }
    add_title(page, "Tables scanned most");
    grid_print(page, &grid);
}

/* The groups whose figures have one unit. */
static void add_ranking(struct page *page, struct listing listing)
{
    plangate_operand by = listing.census->by;
    plangate_plan *heaviest = read_worst(page, listing.census->groups[listing.start]);
    if (!heaviest)
        return;
    buffer_add(&page->out, listing.start ? "\n" : "");
    add_color(page, &page->out, COLOR_BOLD);
    buffer_printf(&page->out, "Heaviest by %s", plangate_operand_describe(by)->name);
    add_color(page, &page->out, COLOR_NONE);
    buffer_printf(&page->out, ", in %s", unit_of(heaviest, by));
    plangate_plan_free(heaviest);
    size_t count = listing.end - listing.start;
    if (count > listing.limit)
        buffer_printf(&page->out, " (%zu of %zu groups; see --limit)", listing.limit, count);
    buffer_add_char(&page->out, '\n');
    add_groups(page, listing);
}

void text_workload(struct page *page, const struct workload *workload)
{
    const plangate_census *census = workload->census;
    struct listing listing = {.census = census,
                              .limit = workload->limit == SIZE_MAX ? USUAL_LIMIT : workload->limit};
    if (!census->group_count)
        return;
    while (listing.end < census->group_count) {
        listing.start = listing.end++;
        while (listing.end < census->group_count && census->groups[listing.end]->rank)
            listing.end++;
        add_ranking(page, listing);
    }
    if (census->flipping_count) {
        add_title(page, "Statements that flip between shapes");
        listing.start = 0;
        listing.only_flips = true;
        add_groups(page, listing);
    }
    if (census->table_count)
        add_tables(page, census, listing.limit);
    buffer_add_char(&page->out, '\n');
}
