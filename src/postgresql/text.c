#include "postgresql/text.h"

#include "base/number.h"

static struct open_node *owner_at(struct outline_reader *reader, size_t indent)
{
    while (reader->open.count > 1 &&
           reader->open.items[reader->open.count - 1].indent + POSTGRESQL_LEAST_STEP > indent)
        reader->open.count--;
    return reader->open.count ? &reader->open.items[reader->open.count - 1] : NULL;
}

bool outline_node(struct outline_reader *reader, plangate_text description, bool has_arrow)
{
    struct builder *builder = reader->common.builder;
    struct place place = scan_place(&reader->scan, NO_TEXT);
    const struct open_node *owner = owner_at(reader, reader->indent);
    if (!owner && has_arrow)
        return build_fail(builder, place, "incomplete plan: it starts below its root" DUMP_AGAIN);
    if (reader->in_summary)
        return build_fail(builder, place,
                          "damaged plan: this node comes after the plan's summary" DUMP_AGAIN);
    bool is_labelled = owner && reader->indent > owner->label_indent;
    struct node *node = reader->node =
        postgresql_add_node(&reader->common, owner ? owner->node : NULL,
                            is_labelled ? owner->label : NO_TEXT, place.line);
    struct open_node *open =
        node ? build_checked(builder, LIST_ADD(builder->arena, reader->open)) : NULL;
    if (!open)
        return false;
    *open = (struct open_node){node, reader->indent, NO_TEXT, SIZE_MAX};
    return postgresql_describe(&reader->common, node, description);
}

/* What the root prints, every node does. */
bool outline_end_node(struct outline_reader *reader)
{
    const plangate_operator *root = &reader->open.items[0].node->op;
    const plangate_operator *op = &reader->node->op;
    bool has_figures = !isnan(op->rows) || !isnan(op->actual_requests);
    if (isnan(op->rows) != isnan(root->rows))
        return build_fail_at(
            reader->common.builder, reader->node,
            "damaged plan: only one of this node and the root has its costs" DUMP_AGAIN);
    return has_figures || op->kind != PLANGATE_KIND_UNKNOWN ||
           build_fail_at(reader->common.builder, reader->node,
                         "this line is not understood as a node" DUMP_AGAIN);
}

/* A line that was broken at a blank may have lost it. */
FOLDED bool take_figure(plangate_text *text, const char *label, double *figure)
{
    *text = text_trim_start(*text);
    return text_take(text, label) && (*figure = number_take(text)) >= 0;
}

static bool check_figures(struct outline_reader *reader, bool are_whole, plangate_text rest)
{
    return (are_whole && !text_trim(rest).size) ||
           build_fail(reader->common.builder, scan_place(&reader->scan, rest),
                      "damaged plan: the figures of this node are not understood" DUMP_AGAIN);
}

bool outline_estimates(struct outline_reader *reader, plangate_text figures)
{
    plangate_operator *op = &reader->node->op;
    struct node_facts *facts = reader->node->facts;
    double width;
    /* Estimated rows are whole, so a point among them is a wrap mark that was not recognised. */
    bool are_whole = take_figure(&figures, "", &facts->startup_cost) &&
                     take_figure(&figures, "..", &op->cost) && !text_has(figures, '.') &&
                     take_figure(&figures, "rows=", &op->rows) &&
                     take_figure(&figures, "width=", &width);
    return check_figures(reader, are_whole, figures);
}

bool outline_actuals(struct outline_reader *reader, plangate_text figures)
{
    double ms = NAN;
    double rows = 0;
    double loops = 0;
    bool has_time = take_figure(&figures, "time=", &ms);
    bool are_whole = (!has_time || take_figure(&figures, "..", &ms)) &&
                     take_figure(&figures, "rows=", &rows) &&
                     take_figure(&figures, "loops=", &loops);
    postgresql_actuals(reader->node, ms, rows, loops);
    return check_figures(reader, are_whole, figures);
}

void outline_label(struct outline_reader *reader, plangate_text label)
{
    struct open_node *owner = owner_at(reader, reader->indent);
    owner->label = label;
    owner->label_indent = reader->indent;
}

bool outline_detail(struct outline_reader *reader, plangate_text line)
{
    struct open_node *root = &reader->open.items[0];
    if (text_ends(line, ")") && !text_has(line, '\'') &&
        text_starts(text_trim_start(text_after(line, postgresql_before_figures(line).size)),
                    "(cost="))
        return build_fail(
            reader->common.builder, scan_place(&reader->scan, NO_TEXT),
            "damaged plan: this line has costs, but does not start with \"->\"" DUMP_AGAIN);
    reader->in_summary |= reader->indent < root->indent + POSTGRESQL_LEAST_STEP;
    reader->common.has_trailer |= reader->in_summary;
    plangate_text value = line;
    plangate_text key = text_take_until(&value, ':');
    if (key.size == line.size || text_starts(value, ":")) {
        key = TEXT("note");
        value = line;
    }
    struct node *node = reader->in_summary ? root->node : reader->node;
    return postgresql_detail(&reader->common, node, key, text_trim_start(value));
}

static bool parse(struct builder *builder)
{
    struct outline_reader *reader =
        (struct outline_reader *)postgresql_start(builder, sizeof *reader);
    if (!reader)
        return false;
    memset(&reader->indent, 0, sizeof *reader - offsetof(struct outline_reader, indent));
    return postgresql_text_run(reader);
}

const struct layout postgresql_text = {
    .name = "text",
    .dialect = &postgresql_dialect,
    .parse = parse,
    .interpret = postgresql_interpret,
    .lacks_ids = true,
};
