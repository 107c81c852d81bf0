#include "capture/tables.h"

#include <math.h>

void tables_add(struct tables *tables, struct table table)
{
    name_index_add(&tables->by_name, table.bare_name, tables->all.count);
    if (!text_equal(table.bare_name, text_of_string(table.name)))
        name_index_add(&tables->by_name, text_of_string(table.name), tables->all.count);
    *(struct table *)allocated(LIST_ADD(&tables->arena, tables->all)) = table;
}

void tables_free(struct tables *tables)
{
    name_index_free(&tables->by_name);
    arena_free(&tables->arena);
}

void tables_add_up_partitions(struct tables *tables)
{
    struct table *all = tables->all.items;
    for (uint32_t i = 0; i < tables->all.count; i++)
        all[i].rows = all[i].has_partitions ? NAN : all[i].rows;
    for (uint32_t i = tables->all.count; i-- > 0;)
        if (all[i].parent != PLANGATE_NONE && !isnan(all[i].rows))
            all[all[i].parent].rows = fmax(0, all[all[i].parent].rows) + all[i].rows;
}

uint32_t tables_take_sizes(struct tables *tables, const plangate_catalog *catalog)
{
    struct table *all = tables->all.items;
    struct share {
        double rows;
        double takers;
    } *shares = allocated(ARENA_ARRAY(&tables->arena, struct share, tables->all.count + 1));
    for (uint32_t i = 0; i < tables->all.count; i++) {
        all[i].wanted = plangate_catalog_table_rows(catalog, text_of_string(all[i].name));
        shares[i] = (struct share){0, 0};
        if (all[i].parent != PLANGATE_NONE) {
            shares[all[i].parent].rows += fmax(0, all[i].wanted);
            shares[all[i].parent].takers += isnan(all[i].wanted);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < tables->all.count; i++) {
        uint32_t parent = all[i].parent;
        if (parent != PLANGATE_NONE && isnan(all[i].wanted) &&
            all[parent].wanted > shares[parent].rows)
            all[i].wanted =
                floor((all[parent].wanted - shares[parent].rows) / shares[parent].takers);
        count += all[i].wanted >= 0;
    }
    return count;
}

/* A column is listed as if it were a table, under a name that no plan has. */
static plangate_text name_column(struct buffer *name, const struct table *table,
                                 plangate_text column)
{
    name->size = 0;
    buffer_printf(name, "%s(%.*s)", table->name, TEXT_ARGS(column));
    return text_of_string(string_of(name));
}

double table_column_count(const struct table *table, plangate_text column,
                          const plangate_catalog *catalog)
{
    struct buffer name = {0};
    double count = plangate_catalog_table_rows(catalog, name_column(&name, table, column));
    buffer_free(&name);
    return count;
}

bool tables_are_full_size(const struct tables *tables)
{
    double wanted = 0;
    double present = 0;
    for (uint32_t i = 0; i < tables->all.count; i++) {
        const struct table *table = &tables->all.items[i];
        if (!table->has_partitions && table->wanted > 0) {
            wanted += table->wanted;
            present += fmin(table->wanted, fmax(0, table->rows));
        }
    }
    return present > wanted / 2;
}

static void add_field(struct buffer *out, plangate_text field)
{
    bool needs_quotes = text_span_any(field, ",\"\n") < field.size;
    buffer_add(out, needs_quotes ? "\"" : "");
    for (size_t i = 0; i < field.size; i++)
        buffer_repeat(out, field.data[i], field.data[i] == '"' ? 2 : 1);
    buffer_add(out, needs_quotes ? "\"" : "");
}

void tables_list(const struct tables *tables, struct buffer *out)
{
    struct buffer name = {0};
    buffer_add(out, "name,rows\n");
    for (uint32_t i = 0; i < tables->all.count; i++) {
        const struct table *table = &tables->all.items[i];
        add_field(out, text_of_string(table->name));
        buffer_printf(out, ",%.0f\n", isnan(table->rows) ? -1 : table->rows);
        for (plangate_text counts = text_of_string(table->column_counts); counts.size;) {
            add_field(out, name_column(&name, table, text_take_word(&counts)));
            plangate_text count = text_take_word(&counts);
            buffer_printf(out, ",%.*s\n", TEXT_ARGS(count));
        }
    }
    buffer_free(&name);
}
