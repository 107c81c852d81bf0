/* db2expln's steps have no row counts; its graph has. Boxes are numbered in preorder, so where
 * their names spell the same sequence as the operators', they are the same operators. */
#include "engines/db2/drawing.h"
#include "engines/db2/expln.h"

#include <stdlib.h>

/* Around the line with a box's "( n)". */
enum {
    ROWS_LINE = -2,
    NAME_LINE = -1,
    COST_LINE = 1,
    LEAF_ROWS_LINE = 3,
    LEAF_KIND_LINE = 4,
};

struct box {
    uint32_t id;
    plangate_text name;
    double rows;
    double cost;
    double table_rows;
};

struct graph {
    struct drawing drawing;
    LIST_OF(struct box) boxes;
    bool has_index_scan;
};

static plangate_text word_at(const struct graph *graph, uint32_t line, int offset, size_t column)
{
    return drawing_word(&graph->drawing, line + (uint32_t)offset, column, 1);
}

static bool find_boxes(struct builder *builder, struct graph *graph, uint32_t line)
{
    plangate_text text = drawing_line(&graph->drawing, line);
    plangate_text rest = text;
    uint32_t id;
    for (plangate_text number; (number = take_box_number(&rest, &id)).size;) {
        size_t column = (size_t)(number.data - text.data) + 1;
        struct box *box = build_checked(builder, LIST_ADD(builder->arena, graph->boxes));
        if (!box)
            return false;
        bool reads_table = text_is_nocase(word_at(graph, line, LEAF_KIND_LINE, column), "Table:");
        *box = (struct box){id, word_at(graph, line, NAME_LINE, column),
                            db2_number(word_at(graph, line, ROWS_LINE, column)),
                            db2_number(word_at(graph, line, COST_LINE, column)),
                            reads_table ? db2_number(word_at(graph, line, LEAF_ROWS_LINE, column))
                                        : NAN};
        graph->has_index_scan |= text_contains_nocase(box->name, "ixscan");
    }
    return true;
}

static int by_id(const void *a, const void *b)
{
    uint32_t first = ((const struct box *)a)->id;
    uint32_t second = ((const struct box *)b)->id;
    return (first > second) - (first < second);
}

/* The boxes that stand for an operator. Either may be NULL. */
struct match {
    const struct box *box;
    const struct box *fetch; /* The steps show an index scan and its fetch as one access. */
};

static bool is_named(const struct box *box, const char *name)
{
    /* Marks, such as ^ or the p of pGRPBY, stand around the name. */
    return box && box->rows >= 0 && text_contains_nocase(box->name, name);
}

static const struct box *take_box(const struct graph *graph, uint32_t *next, const char *name)
{
    const struct box *box = *next < graph->boxes.count ? &graph->boxes.items[*next] : NULL;
    if (!is_named(box, name))
        return NULL;
    ++*next;
    return box;
}

static struct match take_match(const struct graph *graph, uint32_t *next, const struct node *node)
{
    const struct box *fetch =
        node->op.traits & PLANGATE_VIA_INDEX ? take_box(graph, next, "fetch") : NULL;
    bool is_known = node->op.kind != PLANGATE_KIND_UNKNOWN;
    return (struct match){is_known ? take_box(graph, next, node->op.name.data) : NULL, fetch};
}

/* A fetch may have a box without a number, or a star for one. An index scan may be a star too;
 * where only some are, the names cannot tell which, and the boxes do not match. */
static bool needs_box(const struct graph *graph, const struct node *node)
{
    return !(node->op.traits & PLANGATE_FETCHES) &&
           (graph->has_index_scan || !(node->op.traits & PLANGATE_VIA_INDEX));
}

static bool boxes_match(const plangate_plan *plan, const struct graph *graph)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++)
        if (!take_match(graph, &next, plan->nodes[i]).box && needs_box(graph, plan->nodes[i]))
            return false;
    return next == graph->boxes.count;
}

/* An operator without a box takes the number after the one before it, if that is free, and else one
 * past them all. */
static void copy_boxes(plangate_plan *plan, const struct graph *graph)
{
    uint32_t next = 0;
    uint32_t previous = 0;
    uint32_t spare = graph->boxes.items[graph->boxes.count - 1].id;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        struct match match = take_match(graph, &next, node);
        const struct box *top = match.fetch ? match.fetch : match.box;
        const struct box *own = match.box ? match.box : match.fetch;
        if (own)
            node->op.id = previous = own->id;
        else if (next < graph->boxes.count && previous + 1 < graph->boxes.items[next].id)
            node->op.id = ++previous;
        else
            node->op.id = ++spare;
        if (top && i) {
            node->op.rows = top->rows;
            node->op.cost = top->cost;
        }
        if (match.box && node->op.access == PLANGATE_ACCESS_FULL)
            node->reads = estimate_of(match.box->table_rows, PLANGATE_APPROXIMATE);
        else if (match.box && match.fetch)
            node->reads = estimate_of(match.box->rows, PLANGATE_AT_LEAST);
    }
}

static bool has_unique_ids(const struct graph *graph)
{
    for (uint32_t i = 1; i < graph->boxes.count; i++)
        if (graph->boxes.items[i].id == graph->boxes.items[i - 1].id)
            return false;
    return true;
}

/* A plain nested join returns all that its inner side finds for each outer row. */
static double rows_per_probe(const plangate_plan *plan, const struct node *inner)
{
    const plangate_operator *join = &plan->nodes[inner->op.parent]->op;
    double probes = plan->nodes[inner->op.parent + 1]->op.rows;
    bool is_plain = join->join_method == PLANGATE_JOIN_NESTED &&
                    join->join_type == PLANGATE_JOIN_INNER &&
                    !(join->traits & (PLANGATE_HAS_CONDITION | PLANGATE_EARLY_OUT));
    return is_plain && probes > 0 ? join->rows / probes : NAN;
}

static void infer_boxless_rows(plangate_plan *plan)
{
    /* A fetch returns at most what it is given. */
    for (uint32_t i = plan->summary.operator_count; i-- > 0;) {
        plangate_operator *op = &plan->nodes[i]->op;
        if ((op->traits & PLANGATE_FETCHES) && isnan(op->rows) && i + 1 < op->end)
            op->rows = plan->nodes[op->parent ? i + 1 : 0]->op.rows;
    }
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        if (isnan(node->op.rows) && node->op.role == PLANGATE_ROLE_INNER &&
            (node->op.traits & PLANGATE_VIA_INDEX))
            node->op.rows = rows_per_probe(plan, node);
    }
}

bool expln_read_graph(struct builder *builder, plangate_text text)
{
    struct graph graph = {0};
    if (!drawing_load(builder, &graph.drawing, text))
        return false;
    for (uint32_t line = 0; line < graph.drawing.lines.count; line++)
        if (!find_boxes(builder, &graph, line))
            return false;
    if (graph.boxes.count) {
        qsort(graph.boxes.items, graph.boxes.count, sizeof *graph.boxes.items, by_id);
        if (has_unique_ids(&graph) && boxes_match(builder->plan, &graph)) {
            copy_boxes(builder->plan, &graph);
            infer_boxless_rows(builder->plan);
        }
    }
    return builder->status == PLANGATE_OK;
}
