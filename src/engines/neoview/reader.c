#include "engines/neoview/reader.h"

#include "base/number.h"
#include "plan/text_copy.h"

void neoview_start(struct neoview_reader *reader, struct builder *builder)
{
    scan_start(&reader->scan, builder->text, builder->size);
    reader->builder = builder;
    reader->node = reader->root = NULL;
    reader->big_operators_kb = 0;
    reader->exponent_digits = 0;
}

bool neoview_begin_operator(struct neoview_reader *reader, struct links links, plangate_text name,
                            bool may_be_cut)
{
    struct builder *builder = reader->builder;
    struct node *node = reader->node = build_node(builder, links.id, reader->scan.token_line);
    if (!node)
        return false;
    reader->begin_key = reader->end_key = (plangate_text){0};
    reader->last_meaning = MEANS_NOTHING;
    neoview_name_operator(builder, node, name, may_be_cut);
    if (node->op.kind == PLANGATE_KIND_ROOT)
        reader->root = node;
    bool has_left = links.left != PLANGATE_NONE;
    bool has_right = links.right != PLANGATE_NONE;
    if (node->op.kind == PLANGATE_KIND_JOIN ? !has_left || !has_right
                                            : node == reader->root && !has_left)
        return build_fail_at(builder, node,
                             "incomplete plan: operator %u (%.*s) lacks a child" DUMP_AGAIN,
                             links.id, TEXT_ARGS(node->op.name));
    if (!has_left)
        node->opens = PLANGATE_FRAGMENT_MASTER; /* The consumer of a parallel extract. */
    bool has_sides = has_right && (node->op.kind == PLANGATE_KIND_JOIN ||
                                   node->op.kind == PLANGATE_KIND_UNKNOWN);
    return (!has_left || build_edge(builder, node, links.left,
                                    has_sides ? PLANGATE_ROLE_OUTER : PLANGATE_ROLE_INPUT)) &&
           (!has_right || build_edge(builder, node, links.right,
                                     has_sides ? PLANGATE_ROLE_INNER : PLANGATE_ROLE_INPUT));
}

bool neoview_figure(struct neoview_reader *reader, plangate_text label, plangate_text value,
                    double *figure)
{
    *figure = number_parse(value);
    if (*figure < 0)
        *figure = NAN; /* The engine's way of saying that it has none. */
    else if (isnan(*figure) && !text_is_nocase(value, "?") && !text_starts_nocase(value, "#") &&
             !text_starts_nocase(value, "("))
        return build_fail(reader->builder, scan_place(&reader->scan, value),
                          "damaged plan: %.*s is not a number" DUMP_AGAIN, TEXT_ARGS(label));
    return true;
}

bool neoview_rows_cell(struct neoview_reader *reader, plangate_text cell)
{
    const size_t padded = 3; /* As in 1.68E+006. SQL/MX 2.x prints 1.68E+6. */
    const char *sign = text_last(cell, "+-");
    bool has_exponent = sign && sign > cell.data && same_letter(sign[-1], 'E');
    size_t exponent_digits = has_exponent ? (size_t)(text_end(cell) - sign - 1) : 0;
    if (reader->builder->nodes.count == 1)
        reader->exponent_digits = exponent_digits;
    if (reader->exponent_digits == padded && exponent_digits != padded &&
        !text_is_nocase(cell, "?"))
        return build_fail(reader->builder, scan_place(&reader->scan, cell),
                          "incomplete plan: the cardinality is cut short" DUMP_AGAIN);
    if (exponent_digits && cell.size < strlen("1.000000E+000"))
        reader->builder->plan->row_quality = PLANGATE_APPROXIMATE;
    return neoview_figure(reader, TEXT("the cardinality"), cell, &reader->node->op.rows);
}

static void settle_scan(struct neoview_reader *reader)
{
    struct node *node = reader->node;
    plangate_operator *op = &node->op;
    bool has_keys = reader->begin_key.data && reader->end_key.data;
    if (op->access == PLANGATE_ACCESS_UNKNOWN && has_keys)
        op->access = neoview_keys_are_open(reader->begin_key, reader->end_key)
                         ? PLANGATE_ACCESS_FULL
                         : PLANGATE_ACCESS_RANGE;
    /* Keys are printed after the filter, so they show that a missing filter was not cut off. */
    bool plain_index =
        has_keys && node->described &&
        (op->traits & (PLANGATE_VIA_INDEX | PLANGATE_FILTERED)) == PLANGATE_VIA_INDEX;
    node->reads = estimate_of(op->rows, op->access == PLANGATE_ACCESS_UNIQUE || plain_index
                                            ? PLANGATE_APPROXIMATE
                                            : PLANGATE_AT_LEAST);
    /* The engine always prints more after this figure, so it may have lost digits. */
    if (reader->last_meaning == MEANS_ROWS_ACCESSED && op->access == PLANGATE_ACCESS_UNKNOWN)
        op->accessed = estimate_of(op->accessed.value, PLANGATE_AT_LEAST);
}

void neoview_end_operator(struct neoview_reader *reader)
{
    if (reader->node->op.kind == PLANGATE_KIND_SCAN)
        settle_scan(reader);
}

void neoview_finish(struct neoview_reader *reader)
{
    /* From Trafodion 2.3 the root prints a total for the big operators only. What they do not
     * account for themselves is put down to the root. */
    if (reader->root && reader->root->op.memory_kb == 0 && reader->big_operators_kb > 0)
        reader->root->op.memory_kb = reader->big_operators_kb;
}

static bool read_warnings(struct builder *builder)
{
    const struct origin *origin = &builder->piece->origin;
    plangate_plan *plan = builder->plan;
    if (origin->saw_compilation)
        plan->missing_statistics = estimate_of(0, PLANGATE_EXACT);
    if (!origin->warnings.size)
        return true;
    plangate_text rest = build_copy(builder, origin->warnings);
    plangate_warning *warning = BUILD_ARRAY(builder, plangate_warning, text_count(rest, '\n'));
    for (plan->summary.warnings = warning; warning && rest.size; warning++) {
        plangate_text line = text_take_until(&rest, '\n');
        warning->line = (uint64_t)number_take(&line);
        text_take_until(&line, '[');
        warning->code = text_take_until(&line, ']');
        warning->message = text_trim(line);
        bool one_column =
            text_is_nocase(warning->code, "6008") || text_is_nocase(warning->code, "6011");
        warning->missing_statistics = one_column || text_is_nocase(warning->code, "6007") ||
                                      text_is_nocase(warning->code, "6010");
        if (one_column) /* WMS does not count the other two. */
            plan->missing_statistics = estimate_of(1, PLANGATE_EXACT);
        plan->summary.warning_count++;
    }
    return builder->status == PLANGATE_OK;
}

bool neoview_interpret(struct builder *builder)
{
    plangate_plan *plan = builder->plan;
    const struct node *root = plan->nodes[0];
    if (root->op.kind != PLANGATE_KIND_ROOT)
        return build_fail_at(
            builder, root, "incomplete plan: there is no ROOT above operator %u (%.*s)" DUMP_AGAIN,
            root->op.id, TEXT_ARGS(root->op.name));
    plan->seconds = estimate_of(root->op.cost, PLANGATE_EXACT);
    uint32_t inner_end = 0; /* Operators before this position are probed by a nested join. */
    for (uint32_t i = 1; i < plan->summary.operator_count; i++) {
        struct node *node = plan->nodes[i];
        plangate_operator *op = &node->op;
        const struct node *parent = plan->nodes[op->parent];
        if (op->role == PLANGATE_ROLE_INNER && parent->op.join_method == PLANGATE_JOIN_NESTED &&
            op->end > inner_end)
            inner_end = op->end;
        if (i < inner_end && neoview_uses_outer_values(node))
            op->traits |= PLANGATE_CORRELATED;
        if (is_write(op->kind)) /* The engine counts a write's rows once, however often it runs. */
            op->accessed = estimate_of(op->rows, plan->row_quality);
        /* [LAST n] uses the same operator, and reads every row. */
        if (op->kind == PLANGATE_KIND_LIMIT &&
            text_contains_nocase(plan->summary.statement, "[last"))
            op->traits |= PLANGATE_BLOCKING;
    }
    neoview_name_stages(plan);
    return read_warnings(builder);
}
