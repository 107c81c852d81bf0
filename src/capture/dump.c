#include "capture/dump.h"

#include "base/dump_format.h"
#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* A heading's value is one line. */
static void add_field(struct buffer *out, const char *label, const char *value)
{
    buffer_printf(out, "%s ", label);
    for (; *value; value++)
        buffer_add_char(out, (char)(is_space(*value) ? ' ' : *value));
}

static void add_block(struct buffer *out, const char *label, plangate_text text)
{
    buffer_printf(out, "%s\n", label);
    for (text = text_trim_end(text); text.size;) {
        plangate_text line = text_trim_end(text_take_until(&text, '\n'));
        buffer_add(out, line.size ? DUMP_INDENT : "");
        buffer_add_text(out, line);
        buffer_add_char(out, '\n');
    }
}

static void add_body(struct buffer *out, const struct driver *driver,
                     const struct statement *statement, plangate_text plan, bool masks)
{
    struct buffer masked = {0};
    if (masks) {
        masked.size = sql_mask(&driver->sql, statement->sql,
                               allocated(buffer_reserve(&masked, statement->sql.size)), NULL);
        add_block(out, DUMP_STATEMENT, buffer_text(&masked));
        masked.size = 0;
    } else {
        add_block(out, DUMP_STATEMENT, statement->sql);
    }
    if (masks && driver->mask_plan) {
        driver->mask_plan(plan, &masked);
        plan = text_of_string(string_of(&masked));
    }
    add_block(out, DUMP_PLAN, plan);
    buffer_add(out, DUMP_END "\n");
    buffer_free(&masked);
}

/* Positions among the server's tables, perhaps with repeats. */
struct used_tables {
    LIST_OF(uint32_t) positions;
    struct arena arena;
};

static void note_tables(const struct tables *tables, const plangate_plan *plan,
                        struct used_tables *used)
{
    const plangate_operator *op;
    for (uint32_t i = 0; (op = plangate_plan_operator(plan, i)); i++)
        for (const struct named_item *item = name_index_find(&tables->by_name, op->table); item;
             item = item->namesake)
            *(uint32_t *)allocated(LIST_ADD(&used->arena, used->positions)) = item->position;
}

/* Reads the dump as `check` will, and notes the tables of its plans. */
static bool find_tables(const struct tables *tables, plangate_text dump, struct used_tables *used,
                        plangate_error *error)
{
    plangate_finder *finder = allocated(plangate_finder_from_text(dump.data, dump.size));
    plangate_status status = PLANGATE_OK;
    for (plangate_piece *piece;
         status == PLANGATE_OK && (status = plangate_finder_next(finder, &piece)) == PLANGATE_OK;) {
        plangate_plan *plan;
        status = plangate_piece_read(piece, NULL, &plan, error);
        if (plan)
            note_tables(tables, plan, used);
        plangate_plan_free(plan);
        plangate_piece_free(piece);
    }
    plangate_finder_free(finder);
    check_memory(status);
    return status == PLANGATE_END;
}

static int by_position(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static bool add_tables(struct buffer *out, struct tables *tables, struct used_tables *used,
                       plangate_error *error)
{
    uint32_t *positions = used->positions.items;
    if (positions)
        qsort(positions, used->positions.count, sizeof *positions, by_position);
    for (uint32_t i = 0; positions && i < used->positions.count; i++) {
        struct table *table = &tables->all.items[positions[i]];
        table->is_planned = true;
        if (table->failure)
            return !error_set(error, PLANGATE_REFUSED, 0,
                              "it is not captured, as %s lacks its size", table->name);
        if (table->has_partitions || (i && positions[i] == positions[i - 1]))
            continue;
        /* 0 stands for unknown, and keeps a namesake's size from passing for this table's. */
        if (table->rows > 0 || name_index_find(&tables->by_name, table->bare_name)->namesake) {
            add_field(out, DUMP_TABLE, table->name);
            buffer_printf(out, " %.0f\n", fmax(0, table->rows));
        }
    }
    return true;
}

bool dump_write(struct buffer *out, const struct driver *driver, struct tables *tables,
                const struct statement *statement, plangate_text plan, bool masks,
                plangate_error *error)
{
    buffer_printf(out, DUMP_START "%d\n" DUMP_NAME " %s\n", DUMP_VERSION, statement->name);
    if (statement->is_logged) {
        buffer_printf(out, DUMP_EXECUTIONS " %llu\n",
                      (unsigned long long)statement_executions(statement));
    } else {
        add_field(out, DUMP_SOURCE, statement->file);
        buffer_printf(out, ":%llu\n", (unsigned long long)statement->line);
    }
    size_t heading_size = out->size;
    struct buffer body = {0};
    struct used_tables used = {0};
    add_body(&body, driver, statement, plan, masks);
    buffer_add(out, string_of(&body));
    bool is_sound = find_tables(tables, text_of_string(string_of(out)), &used, error);
    out->size = heading_size;
    is_sound = is_sound && add_tables(out, tables, &used, error);
    buffer_add_text(out, buffer_text(&body));
    buffer_free(&body);
    arena_free(&used.arena);
    return is_sound;
}
