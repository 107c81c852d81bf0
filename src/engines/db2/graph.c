/* db2expln's steps have no row counts; its graph has. Boxes are numbered in preorder, so where
 * their names spell the same sequence as the operators', they are the same operators. */
#include "base/number.h"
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
    LIST_OF(plangate_text) lines;
    LIST_OF(struct box) boxes;
    bool has_index_scan;
};

/* The word that covers the column, or stands next to it. */
static plangate_text word_at(const struct graph *graph, uint32_t line, int offset, size_t column)
{
    uint32_t position = line + (uint32_t)offset;
    plangate_text text = position < graph->lines.count ? graph->lines.items[position] : NO_TEXT;
    for (size_t near = column - (column > 0); near <= column + 1 && near < text.size; near++) {
        size_t start = near;
        while (start && text.data[start] != ' ' && text.data[start - 1] != ' ')
            start--;
        plangate_text rest = text_after(text, start);
        if (text.data[near] != ' ')
            return text_take_word(&rest);
    }
    return NO_TEXT;
}

static bool find_boxes(struct builder *builder, struct graph *graph, uint32_t line)
{
    plangate_text text = graph->lines.items[line];
    for (plangate_text rest = text; text_has(rest, '(');) {
        text_take_until(&rest, '(');
        size_t column = (size_t)(rest.data - text.data);
        plangate_text inside = text_trim_start(rest);
        uint32_t id;
        if (!count_take(&inside, &id) || !text_starts_nocase(inside, ")"))
            continue;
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

/* A fetch has a box without a number, or a star for one. An index scan may be a star too; where
 * only some are, the names cannot tell which, and the boxes do not match. */
static bool has_box(const struct graph *graph, const struct node *node)
{
    return !(node->op.traits & PLANGATE_FETCHES) &&
           (graph->has_index_scan || !(node->op.traits & PLANGATE_VIA_INDEX));
}

static bool boxes_match(const plangate_plan *plan, const struct graph *graph)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        if (!has_box(graph, plan->nodes[i]))
            continue;
        const struct box *box = next < graph->boxes.count ? &graph->boxes.items[next++] : NULL;
        plangate_text name = plan->nodes[i]->op.name;
        /* Marks, such as ^ or the p of pGRPBY, stand around the name. */
        if (!box || !(box->rows >= 0) || plan->nodes[i]->op.kind == PLANGATE_KIND_UNKNOWN ||
            !text_contains_nocase(box->name, name.data))
            return false;
    }
    return next == graph->boxes.count;
}

static void copy_boxes(plangate_plan *plan, const struct graph *graph)
{
    const struct box *box = graph->boxes.items;
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        if (!has_box(graph, node))
            continue;
        if (i) {
            node->op.rows = box->rows;
            node->op.cost = box->cost;
        }
        if (node->op.access == PLANGATE_ACCESS_FULL)
            node->reads = estimate_of(box->table_rows, PLANGATE_APPROXIMATE);
        box++;
    }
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

static void infer_boxless_rows(plangate_plan *plan, const struct graph *graph)
{
    /* A fetch returns at most what it is given. */
    for (uint32_t i = plan->summary.operator_count; i-- > 0;) {
        plangate_operator *op = &plan->nodes[i]->op;
        if ((op->traits & PLANGATE_FETCHES) && i + 1 < op->end)
            op->rows = plan->nodes[op->parent ? i + 1 : 0]->op.rows;
    }
    for (uint32_t i = 0; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        if (!has_box(graph, node) && node->op.role == PLANGATE_ROLE_INNER &&
            (node->op.traits & PLANGATE_VIA_INDEX))
            node->op.rows = rows_per_probe(plan, node);
    }
}

bool expln_read_graph(struct builder *builder, plangate_text text)
{
    struct graph graph = {0};
    while (text.size) {
        plangate_text line = text_take_until(&text, '\n');
        plangate_text *slot = text_trim(line).size
                                  ? build_checked(builder, LIST_ADD(builder->arena, graph.lines))
                                  : NULL;
        if (slot)
            *slot = line;
    }
    for (uint32_t line = 0; line < graph.lines.count; line++)
        if (!find_boxes(builder, &graph, line))
            return false;
    if (graph.boxes.count) {
        qsort(graph.boxes.items, graph.boxes.count, sizeof *graph.boxes.items, by_id);
        if (boxes_match(builder->plan, &graph)) {
            copy_boxes(builder->plan, &graph);
            infer_boxless_rows(builder->plan, &graph);
        }
    }
    return builder->status == PLANGATE_OK;
}
