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
        buffer_printf(out, "%s%.*s\n", line.size ? DUMP_INDENT : "", TEXT_ARGS(line));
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

static void mark_tables(const struct tables *tables, const plangate_plan *plan, bool *is_used)
{
    const plangate_operator *op;
    for (uint32_t i = 0; (op = plangate_plan_operator(plan, i)); i++)
        for (uint32_t position = PLANGATE_NONE;
             op->table.size && tables_next_named(tables, op->table, &position);)
            is_used[position] = true;
}

/* Reads the dump as `check` will, and notes the tables of its plans. */
static bool find_tables(const struct tables *tables, plangate_text dump, bool *is_used,
                        plangate_error *error)
{
    plangate_finder *finder = allocated(plangate_finder_from_text(dump.data, dump.size));
    plangate_status status = PLANGATE_OK;
    for (plangate_piece *piece;
         status == PLANGATE_OK && (status = plangate_finder_next(finder, &piece)) == PLANGATE_OK;) {
        plangate_plan *plan;
        status = plangate_piece_read(piece, NULL, &plan, error);
        if (plan)
            mark_tables(tables, plan, is_used);
        plangate_plan_free(plan);
        plangate_piece_free(piece);
    }
    plangate_finder_free(finder);
    allocated(status == PLANGATE_NO_MEMORY ? NULL : is_used);
    return status == PLANGATE_END;
}

static bool add_tables(struct buffer *out, struct tables *tables, const bool *is_used,
                       plangate_error *error)
{
    for (uint32_t i = 0; i < tables->all.count; i++) {
        struct table *table = &tables->all.items[i];
        table->is_planned |= is_used[i];
        if (is_used[i] && table->failure)
            return !error_set(error, PLANGATE_REFUSED, 0,
                              "it is not captured, as %s lacks its size", table->name);
        if (is_used[i] && table->rows > 0 && !table->has_partitions) {
            add_field(out, DUMP_TABLE, table->name);
            buffer_printf(out, " %.0f\n", table->rows);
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
    add_body(out, driver, statement, plan, masks);
    bool *is_used = allocated(calloc(tables->all.count + 1, sizeof *is_used));
    bool is_sound = find_tables(tables, text_of_string(string_of(out)), is_used, error);
    out->size = heading_size;
    is_sound = is_sound && add_tables(out, tables, is_used, error);
    add_body(out, driver, statement, plan, masks);
    free(is_used);
    return is_sound;
}
