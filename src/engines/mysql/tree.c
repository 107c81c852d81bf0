#include "engines/mysql/tree.h"
#include "engines/phrases.h"

static bool starts_figures(plangate_text line, const char *bracket)
{
    plangate_text rest = text_between(bracket, text_end(line));
    return text_starts_nocase(rest, "(cost=") || text_starts_nocase(rest, "(actual time") ||
           text_starts_nocase(rest, "(never exec") ||
           (text_starts_nocase(rest, "(rows=") &&
            text_ends_nocase(text_between(line.data, bracket), "  "));
}

/* They are sought from the end, as a literal or a name may look like them. */
size_t mysql_figures_start(plangate_text line)
{
    size_t start = line.size;
    for (int i = 0; i < 2 && line.size; i++) {
        const char *bracket = text_last(text_head(line, line.size - 1), "()");
        if (!bracket || !starts_figures(line, bracket))
            break;
        start = (size_t)(bracket - line.data);
        if (to_lower(bracket[1]) == 'c')
            break;
        line = text_trim_end(text_head(line, start));
    }
    return start;
}

/* The root's own indentation says nothing, as a frame may have stood before it. */
static bool check_step(struct tree_reader *reader)
{
    size_t above = reader->above_indent;
    reader->above_indent = reader->indent;
    if (reader->builder->nodes.count + (reader->heading.size > 0) < 2 || reader->indent <= above)
        return true;
    reader->step = reader->step ? reader->step : reader->indent - above;
    return reader->indent - above == reader->step ||
           build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "damaged plan: a level is missing above or near this line" DUMP_AGAIN);
}

static bool fail_on_heading(struct tree_reader *reader)
{
    return build_fail(reader->builder, scan_place(&reader->scan, NO_TEXT),
                      "incomplete plan: a heading has no operator below it" DUMP_AGAIN);
}

bool tree_heading(struct tree_reader *reader)
{
    if (reader->heading.size)
        return reader->indent > reader->above_indent ? check_step(reader) : fail_on_heading(reader);
    /* A subquery of a select list is indented like the operator that it belongs to. */
    size_t step = text_contains_nocase(reader->description, "in projection") ? 0 : 1;
    reader->heading_owner = outline_owner(&reader->outline, reader->indent, step)->node;
    bool is_in_step = check_step(reader);
    reader->heading = reader->description;
    return is_in_step;
}

bool tree_operator(struct tree_reader *reader)
{
    struct builder *builder = reader->builder;
    plangate_text heading = reader->heading;
    if (heading.size && reader->indent <= reader->above_indent)
        return fail_on_heading(reader);
    if (!check_step(reader))
        return false;
    const struct open_node *owner = outline_owner(&reader->outline, reader->indent, 1);
    struct node *parent = heading.size ? reader->heading_owner : owner ? owner->node : NULL;
    plangate_role role = mysql_role_under(heading);
    reader->heading = NO_TEXT;
    if (role != PLANGATE_ROLE_INPUT)
        reader->latest_subquery = builder->nodes.count;
    reader->node =
        mysql_add_operator(builder, parent, role, reader->description, reader->scan.token_line);
    return reader->node && outline_open(&reader->outline, builder, reader->node, reader->indent) &&
           mysql_add_token(builder, reader->node, TEXT("heading"), heading, PLANGATE_TOKEN_TEXT);
}

/* A derived table goes by its alias. It has the server's own index, or else most of the cost of its
 * scan comes before the first row. */
static bool reads_temporary_table(const struct tree_reader *reader)
{
    const double few_rows = 10; /* Of so few, the first is a large part anyway. */
    const double cost_of_few = 10;
    const plangate_operator *scan = &reader->node->op;
    bool is_large = scan->rows > few_rows ||
                    (scan->cost > cost_of_few && !reader->builder->piece->origin.is_closed);
    return text_starts_nocase(scan->table, "<") || text_starts_nocase(scan->index, "<auto_") ||
           (text_is_nocase(scan->name, "table scan") && is_large &&
            reader->first_row_cost > scan->cost / 2);
}

/* A plan that is cut inside its last line has lost figures that the other lines have. */
static bool check_last_line(struct tree_reader *reader)
{
    struct builder *builder = reader->builder;
    const plangate_operator *last = &reader->node->op;
    if (last->kind == PLANGATE_KIND_SCAN && reads_temporary_table(reader))
        return build_fail_at(builder, reader->node,
                             "incomplete plan: nothing fills this temporary table" DUMP_AGAIN);
    if (builder->piece->origin.is_closed && last->kind != PLANGATE_KIND_UNKNOWN)
        return true;
    const plangate_operator *parent =
        last->parent == PLANGATE_NONE ? last : &builder->nodes.items[last->parent]->op;
    bool has_estimates = false;
    for (uint32_t i = 0; i < builder->nodes.count && isnan(last->rows); i++)
        has_estimates |= !isnan(builder->nodes.items[i]->op.rows);
    bool needs_estimate =
        last->kind == PLANGATE_KIND_UNKNOWN ||
        (last->kind == PLANGATE_KIND_SCAN && !mysql_facts_of(reader->node)->returns_one_row &&
         (has_estimates || last != parent));
    bool lacks_actuals = isnan(last->actual_rows) && !isnan(parent->actual_rows) &&
                         last->kind == PLANGATE_KIND_SCAN &&
                         !text_ends_nocase(parent->name, "row id");
    /* Even beside its actual rows, a scan of a real table has an estimate. */
    bool lacks_estimate = needs_estimate && isnan(last->rows) &&
                          (isnan(last->actual_rows) || text_is_nocase(last->name, "table scan"));
    return !(lacks_estimate || lacks_actuals) ||
           build_fail_at(builder, reader->node,
                         "incomplete plan: this operator has no figures" DUMP_AGAIN);
}

/* The subqueries of a filter follow its input, so a cut there leaves a tree that looks whole. */
static bool check_subqueries(struct builder *builder, const struct node *node)
{
    if (!mysql_is_filter(node) || !node->op.token_count || !text_has(node->op.tokens[0].value, '#'))
        return true;
    struct sql_lexer lexer = {.dialect = &mysql_engine.sql};
    for (plangate_text rest = node->op.tokens[0].value; rest.size; sql_take(&lexer, &rest))
        if (text_starts_nocase(rest, "(select #"))
            return build_fail_at(
                builder, node,
                "incomplete plan: the subquery of this filter is missing" DUMP_AGAIN);
    return true;
}

static bool parse(struct builder *builder)
{
    struct tree_reader reader;
    memset(&reader.builder, 0, sizeof reader - offsetof(struct tree_reader, builder));
    reader.builder = builder;
    scan_start(&reader.scan, builder->text, builder->size);
    if (!mysql_tree_run(&reader))
        return false;
    if (reader.heading.size)
        return fail_on_heading(&reader);
    mysql_facts_of(builder->nodes.items[0])->is_trees_root = true;
    /* Only the operators that are still open can have lost a child to a cut. */
    for (uint32_t i = reader.outline.open.count; i-- > 0;) {
        const struct node *node = reader.outline.open.items[i].node;
        if (node->op.id >= reader.latest_subquery && !check_subqueries(builder, node))
            return false;
    }
    return check_last_line(&reader) && mysql_check_tree_end(builder);
}

static bool has_run(plangate_text plan)
{
    return text_contains_nocase(plan, " (actual time=");
}

const struct layout mysql_tree = {
    .name = "text",
    .engine = &mysql_engine,
    .parse = parse,
    .interpret = mysql_interpret,
    .has_run = has_run,
    .is_outline = true,
};
