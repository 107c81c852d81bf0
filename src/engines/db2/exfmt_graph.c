/* A db2exfmt report without Plan Details, as people paste it. Its graph is turned into the streams
 * and objects that the details would have listed. */
#include "engines/db2/drawing.h"
#include "engines/db2/exfmt.h"

#define DUMP_DETAILS \
    "\npaste it with its blanks, or dump it with db2exfmt -d DATABASE -1 -g TIC -o FILE"

enum {
    REACH = 4 /* Words are centred with their padding, so they may miss the middle by this much. */
};

struct box {
    struct node *node;
    size_t column;
    bool has_inputs;
};

struct level {
    LIST_OF(struct box) boxes;
    uint32_t next; /* Boxes before this one have all their inputs. */
};

/* All boxes have the lines that the root's has, so the levels are evenly spaced. */
struct graph {
    struct exfmt_reader *reader;
    struct drawing drawing;
    uint32_t above; /* Lines over a box's number: its name, its rows and perhaps its actual rows. */
    uint32_t below; /* Its cost and its I/O, where they are printed. */
    uint32_t line;  /* Of the numbers of the level being read. */
    uint32_t end;   /* The line after the last that was used. */
    struct level parents;
    struct level level;
};

/* New operators and errors take their line from the scanner. */
static void go_to(struct graph *graph, uint32_t line)
{
    const struct drawing *drawing = &graph->drawing;
    line = line < drawing->lines.count ? line : drawing->lines.count - 1;
    graph->reader->scan.token_line = graph->reader->graph_line + drawing->lines.items[line].number;
}

static bool fail(struct graph *graph, const char *what)
{
    return build_fail(graph->reader->builder, scan_place(&graph->reader->scan, NO_TEXT),
                      "incomplete or damaged plan: %s" DUMP_DETAILS, what);
}

static plangate_text word_at(const struct graph *graph, uint32_t line, size_t column)
{
    return drawing_word(&graph->drawing, line, column, REACH);
}

static size_t middle_of(plangate_text word, plangate_text line)
{
    return (size_t)(word.data - line.data) + word.size / 2;
}

/* The box of the level above that a line joins this column to. */
static struct box *parent_at(struct graph *graph, size_t column)
{
    uint32_t line = graph->line - graph->above - 1;
    plangate_text joint = word_at(graph, line, column);
    if (!joint.size || text_skip(joint, "|/\\+-").size)
        return NULL;
    size_t start = (size_t)(joint.data - drawing_line(&graph->drawing, line).data);
    struct level *parents = &graph->parents;
    while (parents->next < parents->boxes.count &&
           parents->boxes.items[parents->next].column + REACH < start)
        parents->next++;
    struct box *box =
        parents->next < parents->boxes.count ? &parents->boxes.items[parents->next] : NULL;
    return box && box->column < start + joint.size + REACH ? box : NULL;
}

static bool add_stream(struct graph *graph, struct stream stream)
{
    struct builder *builder = graph->reader->builder;
    struct stream *slot = build_checked(builder, LIST_ADD(builder->arena, graph->reader->streams));
    if (slot)
        *slot = stream;
    return slot;
}

/* Joins the box in this column, which is an operator or else an object, to its parent. */
static bool add_input(struct graph *graph, size_t column, uint32_t id, struct node *node,
                      plangate_text object)
{
    struct box *parent = parent_at(graph, column);
    uint32_t top = graph->line - graph->above;
    if (!parent)
        return fail(graph, "no line joins this box of the graph to another");
    struct stream input = {.number = graph->reader->streams.count,
                           .other = id,
                           .line = graph->reader->scan.token_line,
                           .is_input = node || !is_write(parent->node->op.kind),
                           .object = object,
                           .rows = db2_number(word_at(graph, top, column)),
                           .actual_rows =
                               graph->above > 2 ? db2_number(word_at(graph, top + 1, column)) : NAN,
                           .node = parent->node};
    struct stream output = input;
    output.other = parent->node->op.id;
    output.is_input = false;
    output.node = node;
    parent->has_inputs = true;
    if (!(input.rows >= 0))
        return fail(graph, "this box of the graph has no rows");
    return add_stream(graph, input) && (!node || add_stream(graph, output));
}

/* Marks stand around a name: ">HSJOIN" is a left join, "^NLJOIN" ends early, "BTQ" broadcasts. */
static struct node *new_operator(struct graph *graph, uint32_t id, plangate_text marked)
{
    struct exfmt_reader *reader = graph->reader;
    plangate_text name = text_skip(marked, "<>^xp");
    while (name.size && strchr("<>^x*#", name.data[name.size - 1]))
        name.size--;
    bool is_queue = text_ends_nocase(name, "TQ");
    if (!exfmt_add_operator(reader, id, is_queue ? TEXT("tq") : name))
        return NULL;
    struct node *node = reader->node;
    plangate_operator *op = &node->op;
    node->described = false;
    bool is_left = text_has(marked, '>');
    bool is_right = text_has(marked, '<');
    if (op->kind == PLANGATE_KIND_JOIN && (is_left || is_right))
        op->join_type = !is_right ? PLANGATE_JOIN_LEFT
                        : is_left ? PLANGATE_JOIN_FULL
                                  : PLANGATE_JOIN_RIGHT;
    if (op->kind == PLANGATE_KIND_JOIN && text_has(marked, 'x'))
        op->join_type = PLANGATE_JOIN_ANTI;
    op->traits |= text_has(marked, '^') ? PLANGATE_EARLY_OUT : 0;
    op->traits |= text_starts_nocase(marked, "pGRPBY") ? PLANGATE_PARTIAL : 0;
    op->traits |= is_queue && text_has(name, 'M') ? PLANGATE_KEEPS_ORDER : 0;
    if (is_queue && (text_has(name, 'B') || text_has(name, 'D')))
        exfmt_note_partitions(reader, text_has(name, 'B'));
    return node;
}

/* A temporary table is drawn under each of its readers, but only once with its input. */
static struct node *drawn_before(const struct graph *graph, uint32_t id, plangate_text name)
{
    const struct builder *builder = graph->reader->builder;
    const uint32_t furthest = 2000;
    for (uint32_t i = 0; text_is_nocase(name, "TEMP") && i < builder->nodes.count && i < furthest;
         i++)
        if (builder->nodes.items[i]->op.id == id)
            return builder->nodes.items[i];
    return NULL;
}

static bool read_operator(struct graph *graph, uint32_t id, size_t column)
{
    struct builder *builder = graph->reader->builder;
    plangate_text name = word_at(graph, graph->line - 1, column);
    struct node *earlier = drawn_before(graph, id, name);
    if (!name.size)
        return fail(graph, "this box of the graph has no name");
    struct node *node = earlier ? earlier : new_operator(graph, id, name);
    struct box *box =
        node ? build_checked(builder, LIST_ADD(builder->arena, graph->level.boxes)) : NULL;
    if (!box)
        return false;
    *box = (struct box){node, column, false};
    graph->end = graph->line + graph->below + 1;
    if (builder->nodes.count == 1)
        return true;
    node->op.cost = graph->below ? db2_number(word_at(graph, graph->line + 1, column)) : NAN;
    return add_input(graph, column, id, node, NO_TEXT);
}

/* "TABLE: SHOP", with the name below it. */
static bool read_object(struct graph *graph, plangate_text kind, plangate_text schema)
{
    static const char *const types[][2] = {{"NICKNM:", "Nickname"},
                                           {"TABFNC:", "Table Function"},
                                           {"CO-TABLE:", "Column"},
                                           {"VECIDX:", "Vector Index"}};
    const size_t padded_schema = 8;
    struct exfmt_reader *reader = graph->reader;
    plangate_text title = {
        kind.data, kind.size + 1 + (schema.size > padded_schema ? schema.size : padded_schema)};
    size_t column = middle_of(title, drawing_line(&graph->drawing, graph->line - 1));
    plangate_text name = word_at(graph, graph->line, column);
    if (!name.size || !schema.size)
        return fail(graph, "this object in the graph has no name");
    exfmt_object_field(reader, OBJECT_SCHEMA, schema);
    exfmt_object_field(reader, OBJECT_NAME, name);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_is_nocase(kind, types[i][0]))
            exfmt_object_field(reader, OBJECT_TYPE, text_of_string(types[i][1]));
    plangate_text alias = word_at(graph, graph->line + 1, column);
    uint32_t end =
        graph->line + 1 + (alias.size > 1 && alias.data[0] == 'Q' && is_digit(alias.data[1]));
    graph->end = end > graph->end ? end : graph->end;
    return add_input(graph, column, PLANGATE_NONE, NULL,
                     build_qualified(reader->builder, schema, name));
}

static bool read_level(struct graph *graph)
{
    plangate_text numbers = drawing_line(&graph->drawing, graph->line);
    plangate_text rest = numbers;
    uint32_t id;
    go_to(graph, graph->line - 1);
    for (plangate_text number; (number = take_box_number(&rest, &id)).size;)
        if (!read_operator(graph, id, middle_of(number, numbers)))
            return false;
    graph->parents.next = 0;
    for (rest = text_trim(drawing_line(&graph->drawing, graph->line - 1)); rest.size;) {
        plangate_text word = text_take_word(&rest);
        if (text_ends_nocase(word, ":") && !read_object(graph, word, text_take_word(&rest)))
            return false;
    }
    return graph->reader->builder->status == PLANGATE_OK;
}

/* Every operator reads something, so one that does not shows where the graph was cut. */
static bool check_parents(struct graph *graph)
{
    for (uint32_t i = 0; i < graph->parents.boxes.count; i++) {
        const struct box *box = &graph->parents.boxes.items[i];
        if (!box->has_inputs && !text_is_nocase(box->node->op.name, "temp"))
            return build_fail_at(graph->reader->builder, box->node,
                                 "incomplete plan: the graph ends at operator %u" DUMP_DETAILS,
                                 box->node->op.id);
    }
    return true;
}

/* The root's box has titles in place of figures. Returns the plan's cost, which stands above it. */
static double find_root(struct graph *graph)
{
    double cost = NAN;
    for (uint32_t i = 0; i < graph->drawing.lines.count && !graph->line; i++) {
        plangate_text line = text_trim(drawing_line(&graph->drawing, i));
        if (text_take_nocase(&line, "Total Cost:"))
            cost = db2_number(line);
        else if (text_is_nocase(line, "RETURN"))
            graph->line = i + 1;
        else
            graph->above = text_starts_nocase(line, "Rows") ? graph->above + 1 : 0;
    }
    graph->above++;
    while (is_among_words(text_trim(drawing_line(&graph->drawing, graph->line + graph->below + 1)),
                          TEXT("Cost I/O CPU")))
        graph->below++;
    return cost;
}

static bool ends_graph(plangate_text line)
{
    line = text_trim(line);
    return !line.size || text_starts_nocase(line, "Operator Symbols") ||
           text_starts_nocase(line, "Extended Diagnostic") ||
           text_starts_nocase(line, "Executing Connect");
}

bool exfmt_read_graph(struct exfmt_reader *reader)
{
    struct builder *builder = reader->builder;
    struct graph graph = {.reader = reader};
    if (!drawing_load(builder, &graph.drawing, reader->graph))
        return false;
    double cost = find_root(&graph);
    if (!graph.line || graph.above < 2)
        return fail(&graph, "this report has neither Plan Details nor a graph with rows");
    do {
        graph.parents = graph.level;
        graph.level = (struct level){0};
        if (!read_level(&graph) || !check_parents(&graph))
            return false;
        graph.line += graph.below + 1 + graph.above + 1;
    } while (graph.level.boxes.count);
    go_to(&graph, graph.end);
    if (!builder->nodes.count || !ends_graph(drawing_line(&graph.drawing, graph.end)))
        return fail(&graph, "this line is no part of the graph");
    builder->nodes.items[0]->op.cost = cost;
    builder->plan->remedy = "the graph alone does not tell this: dump the Plan Details too";
    return true;
}
