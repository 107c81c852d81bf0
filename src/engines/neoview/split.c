/* One call of the EXPLAIN function can return the rows of many statements, in any order. */
#include "base/arena.h"
#include "engines/neoview/columns.h"
#include "engines/neoview/extents.h"
#include "engines/neoview/reader.h"

struct row {
    plangate_text statement;
    plangate_text plan_id;
    plangate_text text;
    uint32_t offset;       /* In lines, from the heading. */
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

static bool read_rows(struct table *table, plangate_text text)
{
    struct columns columns = {0};
    size_t head_lines = 0;
    for (uint32_t offset = 0; text.size; offset++) {
        struct row row = {.text = text_take_until(&text, '\n'), .offset = offset};
        if (!text_trim(row.text).size)
            continue;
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

static bool add_group(plangate_finder *finder, struct table *table, uint64_t line,
                      const struct row *rows, uint32_t count)
{
    uint32_t line_count = count + COUNT_OF(table->head);
    uint32_t *offsets = ARENA_ARRAY(&table->arena, uint32_t, line_count);
    struct buffer text = {0};
    for (uint32_t i = 0; offsets && i < line_count; i++) {
        const struct row *row =
            i < COUNT_OF(table->head) ? &table->head[i] : &rows[i - COUNT_OF(table->head)];
        offsets[i] = row->offset;
        buffer_add_text(&text, row->text);
        buffer_add_char(&text, '\n');
    }
    bool built = offsets && !text.failed;
    plangate_text name = count && !text_is_nocase(rows->statement, "?") ? rows->statement : NO_TEXT;
    if (built)
        finder_add(finder, &(plangate_piece){.layout = &neoview_function,
                                             .text = buffer_text(&text),
                                             .line = line,
                                             .line_offsets = offsets,
                                             .line_count = line_count,
                                             .origin = transcript_claim(finder, name)});
    buffer_free(&text);
    return built;
}

static bool add_groups(plangate_finder *finder, struct table *table, uint64_t line)
{
    struct row *rows = table->rows.items;
    uint32_t count = table->rows.count;
    uint32_t same = 0;
    while (same < count && compare_statements(rows, &rows[same]) == 0)
        same++;
    /* Tabs shift the columns until the reader expands them, and a conflict marker is no row. */
    if (same == count || text_has(table->head[0].text, '\t') || finder->lines.conflict_line >= line)
        return add_group(finder, table, line, rows, count);
    group_rows(rows, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && rows[end].group_offset == rows[first].group_offset)
            end++;
        if (!add_group(finder, table, line, rows + first, end - first))
            return false;
    }
    return true;
}

void split_function_table(plangate_finder *finder, plangate_text table, uint64_t line)
{
    struct table rows = {0};
    finder_check_memory(finder, read_rows(&rows, table) && add_groups(finder, &rows, line));
    arena_free(&rows.arena);
}
