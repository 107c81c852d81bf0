/* One call of the EXPLAIN function can return the rows of many statements, in any order. */
#include "base/arena.h"
#include "engines/neoview/columns.h"
#include "engines/neoview/extents.h"
#include "engines/neoview/reader.h"

struct row {
    plangate_text statement;
    plangate_text plan_id;
    plangate_text text;
    uint32_t offset;       /* In lines of the file, from the heading. */
    uint32_t group_offset; /* That of its statement's first row. */
};

struct table {
    struct row head[2]; /* The heading and the ruler. */
    LIST_OF(struct row) rows;
    struct arena arena;
};

static int compare_statements(const struct row *a, const struct row *b)
{
    int order = text_order(a->statement, b->statement);
    return order ? order : text_order(a->plan_id, b->plan_id);
}

static int by_group_then_statement_then_line(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    if (a->group_offset != b->group_offset)
        return a->group_offset < b->group_offset ? -1 : 1;
    int order = compare_statements(a, b);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool read_rows(struct table *table, const struct numbered_text *lines)
{
    struct columns columns = {0};
    size_t head_lines = 0;
    plangate_text text = buffer_text(&lines->text);
    for (uint32_t i = 0; i < numbered_count(lines); i++) {
        struct row row = {.text = text_take_until(&text, '\n'),
                          .offset = numbered_offsets(lines)[i]};
        if (head_lines < COUNT_OF(table->head)) {
            table->head[head_lines++] = row;
            columns_read(&columns, table->head[0].text, table->head[1].text);
            continue;
        }
        row.statement = column_cell(columns.spans[COLUMN_STATEMENT], row.text);
        row.plan_id = column_cell(columns.spans[COLUMN_PLAN_ID], row.text);
        struct row *slot = LIST_ADD(&table->arena, table->rows);
        if (!slot)
            return false;
        *slot = row;
    }
    return true;
}

/* Brings each statement's rows together, and the statements into the order of their first rows. */
static void group_rows(struct row *rows, uint32_t count)
{
    qsort(rows, count, sizeof *rows, by_group_then_statement_then_line);
    for (uint32_t i = 0; i < count; i++)
        rows[i].group_offset = i && compare_statements(&rows[i - 1], &rows[i]) == 0
                                   ? rows[i - 1].group_offset
                                   : rows[i].offset;
    qsort(rows, count, sizeof *rows, by_group_then_statement_then_line);
}

static void keep_row(plangate_finder *finder, uint64_t first_line, const struct row *row)
{
    numbered_start_line(&finder->plan, first_line + row->offset);
    finder_keep_text(finder, row->text);
}

static void add_group(plangate_finder *finder, const struct table *table, uint64_t first_line,
                      const struct row *rows, uint32_t count)
{
    for (size_t i = 0; i < COUNT_OF(table->head); i++)
        keep_row(finder, first_line, &table->head[i]);
    for (uint32_t i = 0; i < count; i++)
        keep_row(finder, first_line, &rows[i]);
    struct origin origin;
    entries_claim(finder,
                  count && !text_is_nocase(rows->statement, "?") ? rows->statement : NO_TEXT,
                  &origin);
    finder_add_kept(finder, &neoview_function, &origin);
}

static uint32_t add_groups(plangate_finder *finder, struct table *table, uint64_t first_line)
{
    struct row *rows = table->rows.items;
    uint32_t count = table->rows.count;
    uint32_t same = 0;
    while (same < count && compare_statements(rows, &rows[same]) == 0)
        same++;
    /* Tabs shift the columns until the reader expands them, and a conflict marker is no row. */
    if (same == count || text_has(table->head[0].text, '\t') || finder->conflict_line) {
        add_group(finder, table, first_line, rows, count);
        return 1;
    }
    group_rows(rows, count);
    uint32_t groups = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end, groups++) {
        while (end < count && rows[end].group_offset == rows[first].group_offset)
            end++;
        add_group(finder, table, first_line, rows + first, end - first);
    }
    return groups;
}

uint32_t split_function_table(plangate_finder *finder)
{
    struct numbered_text lines = finder->plan;
    struct table table = {0};
    finder->plan = (struct numbered_text){0};
    uint32_t groups =
        finder_check_memory(finder, !numbered_failed(&lines) && read_rows(&table, &lines))
            ? add_groups(finder, &table, lines.first_line)
            : 0;
    arena_free(&table.arena);
    numbered_free(&lines);
    return groups;
}
