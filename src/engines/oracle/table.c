/* The table's columns and rows. */
#include "base/number.h"
#include "engines/column_table.h"
#include "engines/oracle/reader.h"

enum meaning {
    MEANS_TEXT, /* It is only kept as a token. */
    MEANS_OPERATION,
    MEANS_NAME,
    MEANS_ROWS,
    MEANS_COST,
    MEANS_TIME,
    MEANS_TEMPORARY_SPACE,
    MEANS_INSTANCE,
    MEANS_FLOW,
    MEANS_STARTS,
    MEANS_ACTUAL_ROWS,
    MEANS_ACTUAL_TIME,
    MEANS_BUFFERS,
    MEANS_USED_MEMORY,
    MEANS_USED_TEMPORARY_SPACE,
};

static const struct oracle_column {
    plangate_text name;
    enum meaning meaning;
} known_columns[] = {
    {TEXT_OF("Operation"), MEANS_OPERATION},
    {TEXT_OF("Name"), MEANS_NAME},
    {TEXT_OF("Rows"), MEANS_ROWS},
    {TEXT_OF("Bytes"), MEANS_TEXT},
    {TEXT_OF("Cost(%CPU)"), MEANS_COST},
    {TEXT_OF("Time"), MEANS_TIME},
    {TEXT_OF("Starts"), MEANS_STARTS},
    {TEXT_OF("E-Rows"), MEANS_ROWS},
    {TEXT_OF("E-Bytes"), MEANS_TEXT},
    {TEXT_OF("E-Time"), MEANS_TIME},
    {TEXT_OF("A-Rows"), MEANS_ACTUAL_ROWS},
    {TEXT_OF("A-Time"), MEANS_ACTUAL_TIME},
    {TEXT_OF("Buffers"), MEANS_BUFFERS},
    {TEXT_OF("Cost"), MEANS_COST},
    {TEXT_OF("TempSpc"), MEANS_TEMPORARY_SPACE},
    {TEXT_OF("E-Temp"), MEANS_TEMPORARY_SPACE},
    {TEXT_OF("Pstart"), MEANS_TEXT},
    {TEXT_OF("Pstop"), MEANS_TEXT},
    {TEXT_OF("TQ"), MEANS_TEXT},
    {TEXT_OF("Inst"), MEANS_INSTANCE},
    {TEXT_OF("TQ/Ins"), MEANS_INSTANCE},
    {TEXT_OF("IN-OUT"), MEANS_FLOW},
    {TEXT_OF("PQDistrib"), MEANS_TEXT},
    {TEXT_OF("Reads"), MEANS_TEXT},
    {TEXT_OF("Writes"), MEANS_TEXT},
    {TEXT_OF("OMem"), MEANS_TEXT},
    {TEXT_OF("1Mem"), MEANS_TEXT},
    {TEXT_OF("O/1/M"), MEANS_TEXT},
    {TEXT_OF("Used-Mem"), MEANS_USED_MEMORY},
    {TEXT_OF("Used-Tmp"), MEANS_USED_TEMPORARY_SPACE},
};

ALWAYS_INLINE bool take_cell(plangate_text *rest, plangate_text *cell)
{
    bool has_bar = take_barred_cell(rest, cell);
    *rest = text_drop(*rest, has_bar);
    return has_bar;
}

/* A wrap may have fallen inside a name, or taken its blank. */
static const struct oracle_column *column_named(plangate_text cell)
{
    char letters[sizeof(chunk)];
    size_t size = 0;
    for (size_t i = 0; i < cell.size && size < sizeof letters; i++)
        if (!is_blank(cell.data[i]))
            letters[size++] = cell.data[i];
    for (size_t i = 0; i < COUNT_OF(known_columns); i++)
        if (text_equal_nocase((plangate_text){letters, size}, known_columns[i].name))
            return &known_columns[i];
    return NULL;
}

/* What follows the last bar is a column that a narrow page has cut short, and is left out. */
bool oracle_heading(struct oracle_reader *reader)
{
    plangate_text rest = reader->line;
    reader->row_unit = text_ends_nocase(rest, "+") ? 1024 : 1000;
    for (plangate_text cell; take_cell(&rest, &cell);) {
        if (reader->column_count == ORACLE_MAX_COLUMNS)
            return build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                              TOO_MANY_COLUMNS DUMP_AGAIN);
        reader->columns[reader->column_count++] = column_named(cell);
    }
    return (reader->column_count && reader->columns[0] == &known_columns[0]) ||
           build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "incomplete plan: its table is cut off on the right\n"
                      "widen the page: SET LINESIZE 300, and COLUMN plan_table_output FORMAT A300");
}

/* "393", "100K" or "18E". Returns NAN, and takes nothing, if there is no figure. */
ALWAYS_INLINE double take_figure(plangate_text *cell, double unit, bool *is_rounded)
{
    static const char suffixes[] = "KMGTPE";
    double figure;
    if (!plain_number_take(cell, false, &figure))
        return NAN;
    if (!cell->size || cell->data[0] == ' ')
        return figure;
    const char *suffix = memchr(suffixes, to_upper(cell->data[0]), sizeof suffixes - 1);
    if (!suffix)
        return figure;
    for (const char *step = suffixes; step <= suffix; step++)
        figure *= unit;
    *is_rounded = true;
    *cell = text_drop(*cell, 1);
    return figure;
}

/* "00:00:01" or "00:00:06.65", in seconds. */
static double take_time(plangate_text *cell)
{
    double seconds = 0;
    for (int i = 0; i < 3; i++) {
        double part;
        if (!plain_number_take(cell, i == 2, &part) || (i < 2 && !text_take_nocase(cell, ":")))
            return NAN;
        seconds = seconds * 60 + part;
    }
    return seconds;
}

/* Takes what it understands from a cell that is not blank. Returns the figure in it, or 0. */
static double read_cell(struct oracle_reader *reader, struct node *node, enum meaning meaning,
                        plangate_text *cell)
{
    plangate_plan *plan = reader->builder->plan;
    plangate_operator *op = &node->op;
    struct oracle_facts *facts = oracle_facts_of(node);
    bool is_rounded = false;
    switch (meaning) {
    case MEANS_ROWS:
        op->rows = take_figure(cell, reader->row_unit, &is_rounded);
        plan->row_quality = is_rounded ? PLANGATE_APPROXIMATE : plan->row_quality;
        return op->rows;
    case MEANS_COST:
        op->cost = take_figure(cell, 1000, &is_rounded);
        plan->cost_quality = is_rounded ? PLANGATE_APPROXIMATE : plan->cost_quality;
        *cell = text_skip(*cell, " (");
        facts->cpu_percent = take_figure(cell, 1, &is_rounded);
        *cell = text_skip(*cell, ")");
        return op->cost;
    case MEANS_TIME:
        return facts->seconds = take_time(cell);
    case MEANS_STARTS:
        return op->actual_requests = take_figure(cell, 1000, &is_rounded);
    case MEANS_ACTUAL_ROWS:
        return op->actual_rows = take_figure(cell, 1000, &is_rounded);
    case MEANS_ACTUAL_TIME:
        return op->own_ms = op->actual_ms = take_time(cell) * 1000;
    case MEANS_BUFFERS:
        return op->actual_pages = take_figure(cell, 1000, &is_rounded);
    case MEANS_USED_MEMORY: /* The number of passes over the disk follows it. */
        op->traits |=
            text_ends_nocase(*cell, ")") && !text_ends_nocase(*cell, "(0)") ? PLANGATE_SPILLS : 0;
        break;
    case MEANS_TEMPORARY_SPACE:
    case MEANS_USED_TEMPORARY_SPACE:
        op->traits |= PLANGATE_SPILLS;
        break;
    case MEANS_INSTANCE:
        facts->instance = *cell;
        break;
    case MEANS_FLOW:
        facts->is_serial = text_starts_nocase(*cell, "S->");
        break;
    default:
        break;
    }
    return 0;
}

static bool fail_on_cells(struct oracle_reader *reader)
{
    return build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "damaged plan: this row and the heading have other columns" DUMP_AGAIN);
}

static bool read_cells(struct oracle_reader *reader, struct node *node, plangate_text operation,
                       plangate_text rest)
{
    struct builder *builder = reader->builder;
    plangate_text name = NO_TEXT;
    for (uint32_t i = 1; i < reader->column_count; i++) {
        const struct oracle_column *column = reader->columns[i];
        plangate_text cell;
        if (!take_cell(&rest, &cell))
            return fail_on_cells(reader);
        if (!cell.size || !column)
            continue;
        if (column->meaning == MEANS_NAME) {
            name = cell;
            continue;
        }
        plangate_text left = cell;
        double figure = read_cell(reader, node, column->meaning, &left);
        if (isnan(figure) || (left.size && left.size < cell.size))
            return build_fail(builder, scan_place(&reader->scan, cell),
                              "damaged plan: this figure is not understood" DUMP_AGAIN);
        if ((left.size || column->meaning == MEANS_TIME) &&
            !build_token(builder, node, (plangate_token){column->name, cell, PLANGATE_TOKEN_TEXT}))
            return false;
    }
    return rest.size && text_has(rest, '|') ? fail_on_cells(reader)
                                            : oracle_describe(builder, node, operation, name);
}

/* Each level is one blank further in. Returns false for a line that has no place in the tree. */
static bool find_parent(struct oracle_reader *reader, size_t indent, struct node **parent)
{
    const struct open_node *owner = outline_owner(&reader->outline, indent, 1);
    *parent = owner ? owner->node : NULL;
    /* The reports of the tuning packages put two blanks below the root. */
    if (!owner || indent == owner->indent + 1 ||
        (indent == owner->indent + 2 && reader->outline.open.count == 1))
        return true;
    return build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "damaged plan: the indentation of this operation fits no parent\n"
                      "a web page or an editor has changed its blanks: dump the plan again");
}

bool oracle_row(struct oracle_reader *reader, plangate_text id_cell)
{
    struct builder *builder = reader->builder;
    plangate_text rest = reader->line;
    plangate_text digits = text_skip(id_cell, "|-* ");
    plangate_text operation;
    uint32_t id = PLANGATE_NONE;
    count_take(&digits, &id);
    if (id != reader->by_id.count)
        return build_fail(builder, scan_place(&reader->scan, NO_TEXT),
                          "incomplete plan: the row with the id %u is missing here" DUMP_AGAIN,
                          reader->by_id.count);
    if (!take_cell(&rest, &operation) || !operation.size)
        return fail_on_cells(reader);
    size_t indent = (size_t)(operation.data - reader->line.data);
    struct node *parent;
    struct node **slot = build_checked(builder, LIST_ADD(builder->arena, reader->by_id));
    if (!slot || !find_parent(reader, indent, &parent))
        return false;
    /* The children of an inactive row go to its parent. */
    *slot = NULL;
    if (parent && text_span_any(id_cell, "-") < id_cell.size)
        return outline_open(&reader->outline, builder, parent, indent);
    struct node *node = *slot =
        build_child(builder, parent, PLANGATE_ROLE_INPUT, reader->scan.token_line);
    struct oracle_facts *facts = node ? BUILD_ARRAY(builder, struct oracle_facts, 1) : NULL;
    if (!facts)
        return false;
    *facts = (struct oracle_facts){.id = id,
                                   .is_starred = text_span_any(id_cell, "*") < id_cell.size,
                                   .seconds = NAN,
                                   .cpu_percent = NAN,
                                   .limit = NAN};
    node->facts = facts;
    if (parent)
        oracle_facts_of(parent)->children++;
    return outline_open(&reader->outline, builder, node, indent) &&
           read_cells(reader, node, operation, rest);
}

static bool parse(struct builder *builder)
{
    struct oracle_reader *reader = builder->facts = BUILD_ARRAY(builder, struct oracle_reader, 1);
    if (!reader)
        return false;
    memset(&reader->outline, 0, sizeof *reader - offsetof(struct oracle_reader, outline));
    reader->builder = builder;
    reader->column_count = 0;
    builder->plan->missing_statistics = estimate_of(0, PLANGATE_APPROXIMATE);
    scan_start(&reader->scan, builder->text, builder->size);
    return oracle_table_run(reader) && oracle_end_sections(reader) && oracle_assign_roles(reader);
}

static bool has_run(plangate_text plan)
{
    return text_contains_nocase(text_take_until(&plan, '\n'), "A-Time");
}

const struct layout oracle_table = {
    .name = "table",
    .engine = &oracle_engine,
    .parse = parse,
    .interpret = oracle_interpret,
    .has_run = has_run,
    .is_outline = true,
};
