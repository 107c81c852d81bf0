#include "engines/neoview/function.h"

#include "base/number.h"

static plangate_text cell(const struct function_reader *reader, enum column column)
{
    return column_cell(reader->columns.spans[column], reader->row);
}

static bool fills_column(const struct function_reader *reader, enum column column)
{
    return cell(reader, column).size == reader->columns.spans[column].width;
}

bool function_heading(struct function_reader *reader, plangate_text heading, plangate_text ruler)
{
    static const char *const needed[] = {
        [COLUMN_NUMBER] = "SEQ_NUM",
        [COLUMN_OPERATOR] = "OPERATOR",
        [COLUMN_LEFT] = "LEFT_CHILD_SEQ_NUM",
        [COLUMN_RIGHT] = "RIGHT_CHILD_SEQ_NUM",
    };
    struct builder *builder = reader->common.builder;
    columns_read(&reader->columns, heading, ruler);
    builder->plan->hides_broadcasts = !reader->columns.spans[COLUMN_DESCRIPTION].width;
    if (!reader->columns.spans[COLUMN_ROWS].width)
        builder->plan->row_quality = PLANGATE_UNKNOWN;
    for (size_t column = 0; column < COUNT_OF(needed); column++)
        if (!reader->columns.spans[column].width)
            return build_fail(builder, (struct place){0},
                              "this table from the EXPLAIN function holds no tree: it has no %s "
                              "column\nselect SEQ_NUM, OPERATOR, LEFT_CHILD_SEQ_NUM and "
                              "RIGHT_CHILD_SEQ_NUM, or use EXPLAIN OPTIONS 'm'",
                              needed[column]);
    return true;
}

/* Where the next key starts. Unlike the engine, this does not take a ": " in a literal for one. */
static size_t next_key(plangate_text text)
{
    for (size_t from = 0;;) {
        size_t colon = from + text_span(text_after(text, from), ':');
        if (colon == text.size)
            return colon;
        size_t quote = from + text_span(text_after(text_head(text, colon), from), '\'');
        size_t closing =
            quote < colon ? quote + 1 + text_span(text_after(text, quote + 1), '\'') : 0;
        from = (closing && closing < text.size ? closing : colon) + 1;
        if (from != colon + 1 || (from < text.size && text.data[from] != ' '))
            continue;
        size_t start = colon;
        while (start && text.data[start - 1] != ' ')
            start--;
        if (start < colon)
            return start;
    }
}

plangate_text function_take_value(struct function_reader *reader, const char *start)
{
    plangate_text rest = text_between(start, text_end(reader->description));
    size_t size = next_key(rest);
    reader->description = text_after(rest, size);
    return text_trim(text_head(rest, size));
}

void function_select_row(struct function_reader *reader, plangate_text row)
{
    reader->row = row;
    reader->description = cell(reader, COLUMN_DESCRIPTION);
    if (!reader->description.size)
        return;
    if (fills_column(reader, COLUMN_DESCRIPTION)) {
        /* It was cut, so its last token cannot be trusted. */
        const char *colon = text_last(reader->description, ":");
        size_t size = colon ? (size_t)(colon - reader->description.data) : 0;
        while (size && reader->description.data[size - 1] != ' ')
            size--;
        reader->description.size = size;
    }
    function_take_value(reader, reader->description.data);
}

static bool read_link(struct function_reader *reader, enum column column, uint32_t *id)
{
    plangate_text text = cell(reader, column);
    *id = PLANGATE_NONE;
    bool is_null = !text.size || text_is_nocase(text, "?") || text_is_nocase(text, ".") ||
                   text_is_nocase(text, "NULL");
    return (is_null && column != COLUMN_NUMBER) || count_parse(text, id) ||
           build_fail(reader->common.builder, scan_place(&reader->scan, text),
                      "damaged plan: a sequence number is missing or is not a number" DUMP_AGAIN);
}

static bool read_cost(struct function_reader *reader, enum column column, double *cost)
{
    return !reader->columns.spans[column].width ||
           neoview_figure(&reader->common, TEXT("a cost"), cell(reader, column), cost);
}

static bool check_row(struct function_reader *reader)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct span span = reader->columns.spans[column];
        bool is_never_empty = column == COLUMN_OPERATOR || column == COLUMN_ROWS;
        if (!column_lines_up(span, reader->row) ||
            (is_never_empty && span.width && !cell(reader, column).size))
            return build_fail(
                reader->common.builder,
                scan_place(&reader->scan,
                           text_head(text_after(reader->row, span.start), span.width)),
                "damaged plan: the row does not line up with the heading's columns" DUMP_AGAIN);
    }
    return true;
}

bool function_begin_operator(struct function_reader *reader)
{
    struct neoview_reader *common = &reader->common;
    struct links links;
    if (!check_row(reader) || !read_link(reader, COLUMN_NUMBER, &links.id) ||
        !read_link(reader, COLUMN_LEFT, &links.left) ||
        !read_link(reader, COLUMN_RIGHT, &links.right) ||
        !neoview_begin_operator(common, links, cell(reader, COLUMN_OPERATOR),
                                fills_column(reader, COLUMN_OPERATOR)))
        return false;
    struct node *node = common->node;
    node->described =
        cell(reader, COLUMN_DESCRIPTION).size && !fills_column(reader, COLUMN_DESCRIPTION);
    if (!text_is_nocase(cell(reader, COLUMN_TABLE), "?"))
        neoview_set_table(node, cell(reader, COLUMN_TABLE));
    if (node->op.table.size && fills_column(reader, COLUMN_TABLE))
        node->op.traits |= PLANGATE_NAME_CUT;
    plangate_text rows = cell(reader, COLUMN_ROWS);
    return (!rows.size || neoview_rows_cell(common, rows)) &&
           read_cost(reader, COLUMN_OWN_COST, &node->op.own_cost) &&
           read_cost(reader, COLUMN_COST, &node->op.cost);
}

bool function_end_operator(struct function_reader *reader)
{
    struct neoview_reader *common = &reader->common;
    neoview_end_operator(common);
    plangate_text costs =
        fills_column(reader, COLUMN_DETAIL_COST) ? NO_TEXT : cell(reader, COLUMN_DETAIL_COST);
    while (costs.size) {
        plangate_text key = text_take_until(&costs, ':');
        plangate_text value = text_take_word(&costs);
        if (text_is_nocase(key, "PROBES")
                ? !neoview_figure(common, key, value, &common->node->op.requests)
                : !neoview_add_token(common, key, value))
            return false;
    }
    return true;
}

static bool parse(struct builder *builder)
{
    struct function_reader reader;
    neoview_start(&reader.common, builder);
    if (!neoview_function_run(&reader))
        return false;
    neoview_finish(&reader.common);
    return true;
}

const struct layout neoview_function = {
    .name = "function",
    .engine = &neoview_engine,
    .parse = parse,
    .interpret = neoview_interpret,
    .uses_columns = true,
};
