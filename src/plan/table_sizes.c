/* Reads a list of table sizes: CSV, or the table that a client prints. */
#include "base/error.h"
#include "base/number.h"
#include "plan/catalog.h"
#include "plan/names.h"

#include <stdio.h>

#define PLAIN_DIGITS "\nwrite the number in plain digits, as in public.orders,600000"
#define BOX_BAR "\xE2\x94\x82"

enum {
    MAX_COLUMNS = 64,
    NO_COLUMN = MAX_COLUMNS,
};

struct row {
    size_t count;
    plangate_text cells[MAX_COLUMNS + 1]; /* Those from `count` on are empty. */
};

struct columns {
    size_t schema;
    size_t name;
    size_t rows;
    size_t count;
};

static const struct columns name_and_rows = {NO_COLUMN, 0, 1, 2};

/* A name may hold one too, as in "a|b,7". Then a letter follows it, and a comma comes later. */
static bool separates(plangate_text line, char separator)
{
    size_t end = text_span(line, separator);
    return end < line.size &&
           !(end + 1 < line.size && is_letter(line.data[end + 1]) && text_has(line, ','));
}

static char separator_of(plangate_text line)
{
    const char *separator = ";\t|";
    while (*separator && !separates(line, *separator))
        separator++;
    return (char)(*separator ? *separator : ',');
}

static plangate_text take_boxed_cell(plangate_text *line)
{
    plangate_text cell = text_head(*line, text_find_nocase(*line, BOX_BAR));
    *line = text_after(*line, cell.size + strlen(BOX_BAR));
    return text_trim(cell);
}

static void split_row(struct row *row, plangate_text line)
{
    bool is_boxed = text_contains_nocase(line, BOX_BAR);
    char separator = separator_of(line);
    if (!text_take_nocase(&line, "|"))
        text_take_nocase(&line, BOX_BAR);
    *row = (struct row){0};
    for (size_t i = 0; line.size && i < MAX_COLUMNS; i++) {
        row->cells[i] = is_boxed ? take_boxed_cell(&line) : take_cell(&line, separator);
        row->count = row->cells[i].size ? i + 1 : row->count;
    }
}

/* A rule between the rows, or a count of them such as "(3 rows)". */
static bool is_decoration(plangate_text line)
{
    bool is_box_line = text_starts_nocase(line, "\xE2\x94") && !text_starts_nocase(line, BOX_BAR);
    return is_box_line || !text_skip(line, "-+=| ").size ||
           (text_starts_nocase(line, "(") && text_ends_nocase(line, ")"));
}

static size_t column_headed(const struct row *heading, plangate_text titles)
{
    while (titles.size) {
        plangate_text title = text_take_word(&titles);
        for (size_t i = 0; i < heading->count; i++)
            if (text_equal_nocase(heading->cells[i], title))
                return i;
    }
    return NO_COLUMN;
}

/* Two columns may have any headings, unless those say that the figures are no rows. */
static struct columns columns_under(const struct row *heading)
{
    struct columns columns = {
        column_headed(heading, TEXT("schema schemaname schema_name nspname table_schema tabschema "
                                    "owner")),
        column_headed(heading, TEXT("name table table_name tablename relname tabname relation")),
        column_headed(heading, TEXT("rows reltuples n_live_tup table_rows num_rows card "
                                    "cardinality row_count rowcount row_estimate estimated_rows "
                                    "estimate count")),
        heading->count};
    if (heading->count != 2 || columns.schema != NO_COLUMN)
        return columns;
    bool is_swapped = columns.name == 1 || columns.rows == 0;
    plangate_text title = heading->cells[!is_swapped];
    bool counts_space =
        text_contains_nocase(title, "bytes") || text_contains_nocase(title, "pages");
    return (struct columns){NO_COLUMN, is_swapped, counts_space ? NO_COLUMN : !is_swapped, 2};
}

static bool has_figure(const struct row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        plangate_text cell = row->cells[i];
        if (i ? cell.size && (is_digit(cell.data[0]) || cell.data[0] == '-')
              : !isnan(number_parse(cell)))
            return true;
    }
    return false;
}

/* "1.234" could be a thousand or one. */
static bool is_ambiguous(plangate_text figure)
{
    const char *point = text_last(figure, ".");
    return point && text_end(figure) - point == 4 && figure.size <= 7 &&
           !text_contains_nocase(figure, "e");
}

/* Sets `*fault` where the row is refused. */
static plangate_status add_row(plangate_catalog *catalog, const struct row *row,
                               struct columns columns, const char **fault)
{
    plangate_text schema = row->cells[columns.schema];
    plangate_text name = row->cells[columns.name];
    plangate_text figure = row->cells[columns.rows];
    double rows = number_parse(figure);
    char qualified[CATALOG_LONGEST_NAME];
    if (schema.size && name.size) {
        (void)snprintf(qualified, sizeof qualified, "%.*s.%.*s", TEXT_ARGS(schema),
                       TEXT_ARGS(name));
        name = text_of_string(qualified);
    }
    if (columns.name == NO_COLUMN || columns.rows == NO_COLUMN)
        *fault = "the heading does not say which columns hold a table's name and its number of "
                 "rows\nhead them name and rows";
    else if (isnan(rows) || !name.size || row->count > columns.count || is_ambiguous(figure))
        *fault = "expected a table's name and its number of rows" PLAIN_DIGITS;
    else if (catalog_contradicts(catalog, name, rows))
        *fault = "this table was listed before, with another size\nlist each table once, with its "
                 "schema, as in public.orders,600000";
    return *fault ? PLANGATE_BAD_INPUT : plangate_catalog_add_table(catalog, name, rows);
}

plangate_status plangate_catalog_read_tables(plangate_catalog *catalog, plangate_text text,
                                             plangate_error *error)
{
    text = without_byte_order_mark(text);
    char line_end = text_has(text, '\n') ? '\n' : '\r';
    bool has_tables = false;
    struct columns columns = name_and_rows;
    for (uint64_t number = 1; text.size; number++) {
        plangate_text line = text_take_until(&text, line_end);
        if (is_decoration(text_trim(line)))
            continue;
        struct row row;
        split_row(&row, text_trim(line));
        if (!row.count || (!has_tables && !has_figure(&row))) {
            columns = row.count > 1 ? columns_under(&row) : columns;
            continue;
        }
        const char *fault = NULL;
        plangate_status status = add_row(catalog, &row, columns, &fault);
        if (fault) {
            error_set(error, status, number, "%s", fault);
            error_quote(error, line, 0, line.size);
        }
        if (status != PLANGATE_OK)
            return fault ? status : error_no_memory(error);
        has_tables = true;
    }
    return has_tables ? PLANGATE_OK
                      : error_set(error, PLANGATE_BAD_INPUT, 1,
                                  "no table found\ngive a table and its rows to a line, as in "
                                  "public.orders,600000");
}
