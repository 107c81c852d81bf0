#include "engines/mysql/table.h"

#include "base/number.h"
#include "engines/column_table.h"

static const plangate_text column_names[COLUMN_COUNT] = {
    [COLUMN_ID] = TEXT_OF("id"),
    [COLUMN_SELECT_TYPE] = TEXT_OF("select_type"),
    [COLUMN_TABLE] = TEXT_OF("table"),
    [COLUMN_PARTITIONS] = TEXT_OF("partitions"),
    [COLUMN_TYPE] = TEXT_OF("type"),
    [COLUMN_POSSIBLE_KEYS] = TEXT_OF("possible_keys"),
    [COLUMN_KEY] = TEXT_OF("key"),
    [COLUMN_REF] = TEXT_OF("ref"),
    [COLUMN_ROWS] = TEXT_OF("rows"),
    [COLUMN_R_ROWS] = TEXT_OF("r_rows"),
    [COLUMN_FILTERED] = TEXT_OF("filtered"),
    [COLUMN_R_FILTERED] = TEXT_OF("r_filtered"),
    [COLUMN_EXTRA] = TEXT_OF("Extra"),
};

static enum column column_named(plangate_text name)
{
#pragma GCC unroll 16
    for (enum column column = COLUMN_ID; column < COLUMN_COUNT; column++)
        if (text_equal_nocase(name, column_names[column]))
            return column;
    return COLUMN_OTHER;
}

/* MariaDB writes "ref|filter" and "a|b" inside the cells of a box. */
ALWAYS_INLINE plangate_text take_boxed_cell(plangate_text *rest, bool is_padded)
{
    plangate_text cell;
    take_barred_cell(rest, &cell);
    while (RARELY(text_end(cell) == rest->data) && is_padded && cell.size && rest->size) {
        plangate_text more;
        *rest = text_drop(*rest, 1);
        take_barred_cell(rest, &more);
        cell = text_between(cell.data, text_end(more));
    }
    return cell;
}

static plangate_text take_csv_field(plangate_text *rest)
{
    plangate_text field = text_skip(*rest, " ");
    size_t size = 0;
    if (text_starts_nocase(field, "\"") || text_starts_nocase(field, "'"))
        size = 1 + text_span_any(text_drop(field, 1), "\"'");
    size += text_span_any(text_drop(field, size), ",");
    *rest = text_drop(field, size);
    return text_unquote(text_trim_end(text_head(field, size)));
}

/* A terminal turns tabs into blanks. Few cells have blanks of their own, and the last is one. */
static plangate_text take_words_of_cell(plangate_text *rest, enum column column)
{
    plangate_text first = text_take_word(rest);
    plangate_text ahead = *rest;
    plangate_text second = text_take_word(&ahead);
    bool has_two = column == COLUMN_SELECT_TYPE
                       ? is_among_words(first, TEXT(SELECT_TYPE_QUALIFIERS)) ||
                             text_is_nocase(second, "RESULT")
                       : text_starts_nocase(second, "(");
    if (column == COLUMN_EXTRA)
        *rest = text_drop(*rest, rest->size);
    else if (has_two)
        *rest = ahead;
    return text_trim_end(text_between(first.data, rest->data));
}

ALWAYS_INLINE plangate_text take_cell(const struct table_reader *reader, plangate_text *rest,
                                      enum column column)
{
    plangate_text cell;
    if (reader->separator == '|') {
        cell = take_boxed_cell(rest, reader->is_padded);
    } else if (reader->separator == '\t') {
        cell = text_head(*rest, text_span_any(*rest, "\t"));
        *rest = text_drop(*rest, cell.size);
    } else if (reader->separator == ' ') {
        return take_words_of_cell(rest, column);
    } else {
        cell = take_csv_field(rest);
    }
    *rest = text_drop(*rest, rest->size > 0);
    return cell;
}

static plangate_text cells_of_line(const struct table_reader *reader)
{
    plangate_text line = reader->scan.token;
    return text_drop(line, reader->has_left_bar && text_starts_nocase(line, "|"));
}

bool table_heading(struct table_reader *reader)
{
    for (plangate_text rest = text_skip(cells_of_line(reader), "#"); rest.size;) {
        if (reader->column_count == MAX_COLUMNS)
            return build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                              TOO_MANY_COLUMNS DUMP_AGAIN);
        enum column column = column_named(take_cell(reader, &rest, COLUMN_OTHER));
        reader->columns[reader->column_count++] = (uint8_t)column;
        reader->seen_columns |= 1U << column;
    }
    return true;
}

void table_field(struct table_reader *reader)
{
    plangate_text line = reader->scan.token;
    enum column column = column_named(text_take_until(&line, ':'));
    if (!reader->seen_columns)
        reader->line = reader->scan.token_line;
    reader->cells[column] = text_trim_gap(line);
    reader->seen_columns |= 1U << column;
}

static unsigned flags_of_note(plangate_text note)
{
    if (!text_take_nocase(&note, "Using "))
        return text_starts_nocase(note, "FirstMatch")       ? ACCESS_SEMI
               : text_is_nocase(note, "Not exists")         ? ACCESS_ANTI
               : text_starts_nocase(note, "Range checked")  ? ACCESS_REPLANNED | ACCESS_FILTERS
               : text_starts_nocase(note, "Table function") ? ACCESS_FUNCTION
               : text_is_nocase(note, "Recursive")          ? ACCESS_RECURSIVE
                                                            : 0;
    if (text_take_nocase(&note, "join buffer"))
        return mysql_flag_of_buffer(note);
    return text_starts_nocase(note, "where")             ? ACCESS_FILTERS
           : text_is_nocase(note, "index")               ? ACCESS_COVERS
           : text_starts_nocase(note, "index condition") ? ACCESS_PUSHES_DOWN
           : text_starts_nocase(note, "index for ")      ? ACCESS_SKIPS
           : text_is_nocase(note, "filesort")            ? ACCESS_SORTED
           : text_is_nocase(note, "temporary")           ? ACCESS_TEMPORARY
                                                         : 0;
}

/* Clients have several words for NULL. */
static plangate_text value_of(const struct table_reader *reader, enum column column)
{
    plangate_text cell = reader->cells[column];
    bool is_null = text_is_nocase(cell, "NULL") || text_is_nocase(cell, "<null>") ||
                   text_is_nocase(cell, "(null)") || text_is_nocase(cell, "\\N");
    return is_null ? NO_TEXT : cell;
}

/* MariaDB follows a figure with the share that a rowid filter keeps: "50 (8%)". */
static bool read_figure(struct table_reader *reader, enum column column, double *figure)
{
    plangate_text rest = value_of(reader, column);
    if (!rest.size)
        return true;
    *figure = number_take(&rest);
    return (*figure >= 0 && (!rest.size || text_starts_nocase(rest, " ("))) ||
           build_fail(reader->builder, (struct place){reader->line, reader->cells[column]},
                      "damaged plan: a figure of this row is not a number" DUMP_AGAIN);
}

static bool add_row(struct table_reader *reader)
{
    const unsigned needed = 1U << COLUMN_ID | 1U << COLUMN_SELECT_TYPE | 1U << COLUMN_TABLE |
                            1U << COLUMN_TYPE | 1U << COLUMN_ROWS | 1U << COLUMN_EXTRA;
    struct builder *builder = reader->builder;
    struct place place = {.line = reader->line};
    if ((reader->seen_columns & needed) != needed)
        return build_fail(builder, place, "incomplete plan: it lacks the column %s" DUMP_AGAIN,
                          column_names[lowest_bit(needed & ~reader->seen_columns)].data);
    if (reader->rows.count == PLANGATE_MAX_OPERATORS)
        return build_fail(builder, place, "the plan has more rows than the limit of %d",
                          PLANGATE_MAX_OPERATORS);
    struct access *access = build_checked(builder, LIST_ADD(builder->arena, reader->accesses));
    struct table_row *row = build_checked(builder, LIST_ADD(builder->arena, reader->rows));
    if (!access || !row)
        return false;
    *row = (struct table_row){PLANGATE_NONE, value_of(reader, COLUMN_SELECT_TYPE)};
    plangate_text id = value_of(reader, COLUMN_ID);
    if (id.size && !count_parse(id, &row->id))
        return build_fail(builder, place, "damaged plan: this row's id is no number" DUMP_AGAIN);
    *access = blank_access;
    access->line = reader->line;
    access->table = value_of(reader, COLUMN_TABLE);
    access->type = value_of(reader, COLUMN_TYPE);
    access->key = value_of(reader, COLUMN_KEY);
    access->ref = value_of(reader, COLUMN_REF);
    access->partitions = value_of(reader, COLUMN_PARTITIONS);
    access->possible_keys = value_of(reader, COLUMN_POSSIBLE_KEYS);
    access->extra = value_of(reader, COLUMN_EXTRA);
    for (plangate_text notes = access->extra; notes.size;)
        access->flags |= flags_of_note(text_trim_gap(text_take_until(&notes, ';')));
    return read_figure(reader, COLUMN_ROWS, &access->rows) &&
           read_figure(reader, COLUMN_FILTERED, &access->filtered) &&
           read_figure(reader, COLUMN_R_ROWS, &access->actual_rows) &&
           read_figure(reader, COLUMN_R_FILTERED, &access->actual_filtered);
}

bool table_row(struct table_reader *reader)
{
    uint32_t count = 0;
    for (plangate_text rest = cells_of_line(reader); rest.size; count++) {
        enum column column = count < reader->column_count ? reader->columns[count] : COLUMN_OTHER;
        reader->cells[column] = take_cell(reader, &rest, column);
    }
    /* MariaDB's last cell may be empty, which leaves no trace where no bar closes it. */
    if (count + 1 == reader->column_count && !reader->has_left_bar &&
        (!(reader->seen_columns & 1U << COLUMN_PARTITIONS) ||
         reader->builder->piece->origin.is_closed))
        reader->cells[reader->columns[count++]] = NO_TEXT;
    reader->line = reader->scan.token_line;
    if (count != reader->column_count && reader->separator == ' ')
        return build_fail(reader->builder, (struct place){.line = reader->line},
                          "only blanks part the cells of this row, and some are empty or missing\n"
                          "copy the plan with its tabs or its box");
    if (count != reader->column_count)
        return build_fail(reader->builder, (struct place){.line = reader->line},
                          "%s plan: this row has %u cells, and the heading %u" DUMP_AGAIN,
                          count < reader->column_count ? "incomplete" : "damaged", count,
                          reader->column_count);
    return add_row(reader);
}

bool table_end_record(struct table_reader *reader)
{
    bool is_added = add_row(reader);
    memset(reader->cells, 0, sizeof reader->cells);
    reader->seen_columns = 0;
    return is_added;
}

/* A row without a table, such as "Impossible WHERE", stands for any number of them. */
static bool check_end(const struct table_reader *reader)
{
    for (uint32_t i = 0; i < reader->accesses.count; i++)
        if (!reader->accesses.items[i].table.size)
            return true;
    return mysql_check_table_end(reader->builder, reader->accesses.count);
}

static bool parse(struct builder *builder)
{
    struct table_reader reader;
    memset(&reader.builder, 0, sizeof reader - offsetof(struct table_reader, builder));
    reader.builder = builder;
    scan_start(&reader.scan, builder->text, builder->size);
    plangate_text heading = scan_line_at(&reader.scan, builder->text);
    reader.has_left_bar = text_starts_nocase(heading, "|");
    reader.is_padded = text_starts_nocase(heading, "| ");
    size_t first_size = text_span_any(heading, "|\t,:");
    reader.separator = (char)(first_size < heading.size ? heading.data[first_size] : ' ');
    return mysql_table_run(&reader) && check_end(&reader) && table_add_blocks(&reader);
}

const struct layout mysql_table = {
    .name = "table",
    .engine = &mysql_engine,
    .parse = parse,
    .interpret = mysql_interpret,
    .is_outline = true,
};
