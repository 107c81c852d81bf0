#include "engines/postgresql/text.h"

#include "engines/postgresql/figures.h"

static struct open_node *owner_at(struct outline_reader *reader, size_t indent)
{
    while (reader->open.count > 1 &&
           reader->open.items[reader->open.count - 1].indent + POSTGRESQL_MIN_STEP > indent)
        reader->open.count--;
    return reader->open.count ? &reader->open.items[reader->open.count - 1] : NULL;
}

static bool read_figures(struct outline_reader *reader, plangate_text figures)
{
    struct builder *builder = reader->common.builder;
    const plangate_operator *root = &reader->open.items[0].node->op;
    const char *fault = figures_read(figures, reader->node);
    if (fault && !text_has(figures, ')'))
        return build_fail(builder, scan_place(&reader->scan, figures),
                          "incomplete plan: the figures of this node are cut short" DUMP_AGAIN);
    if (fault)
        return build_fail(builder,
                          scan_place(&reader->scan, text_between(fault, text_end(figures))),
                          "damaged plan: the figures of this node are not understood" DUMP_AGAIN);
    return isnan(reader->node->op.rows) == isnan(root->rows) ||
           build_fail_at(
               builder, reader->node,
               "damaged plan: only one of this node and the root has its costs" DUMP_AGAIN);
}

bool outline_node(struct outline_reader *reader)
{
    struct builder *builder = reader->common.builder;
    struct place place = scan_place(&reader->scan, NO_TEXT);
    const struct open_node *owner = owner_at(reader, reader->indent);
    if (reader->in_summary)
        return build_fail(builder, place,
                          "damaged plan: this node comes after the plan's summary" DUMP_AGAIN);
    if (builder->plan->lacks_root && owner && reader->indent < owner->indent + POSTGRESQL_MIN_STEP)
        return build_fail(
            builder, (struct place){0},
            "incomplete plan: it starts below its root, with several branches" DUMP_AGAIN);
    bool is_labelled = owner && reader->indent > owner->label_indent;
    struct node *node = reader->node =
        postgresql_add_node(&reader->common, owner ? owner->node : NULL,
                            is_labelled ? owner->label : NO_TEXT, place.line);
    struct open_node *open =
        node ? build_checked(builder, LIST_ADD(builder->arena, reader->open)) : NULL;
    if (!open)
        return false;
    *open = (struct open_node){node, reader->indent, NO_TEXT, SIZE_MAX};
    size_t size = figures_start(reader->line);
    plangate_text description = {reader->line.data, size};
    while (description.size && is_blank(description.data[description.size - 1]))
        description.size--;
    return postgresql_describe(&reader->common, node, description) &&
           read_figures(reader, text_drop(reader->line, size)) &&
           (size < reader->line.size || node->op.kind != PLANGATE_KIND_UNKNOWN ||
            build_fail_at(builder, node, "this line is not understood as a node" DUMP_AGAIN));
}

bool outline_excerpt(struct outline_reader *reader)
{
    reader->common.builder->plan->lacks_root = true;
    return outline_node(reader);
}

void outline_label(struct outline_reader *reader)
{
    struct open_node *owner = owner_at(reader, reader->indent);
    owner->label = reader->line;
    owner->label_indent = reader->indent;
}

static bool has_costs(plangate_text line)
{
    return text_ends_nocase(line, ")") &&
           text_starts_nocase(text_drop(line, figures_start(line)), "(cost=");
}

bool outline_detail(struct outline_reader *reader)
{
    struct open_node *root = &reader->open.items[0];
    plangate_text line = reader->line;
    if (has_costs(line))
        return build_fail(
            reader->common.builder, scan_place(&reader->scan, NO_TEXT),
            "damaged plan: this line has costs, but does not start with \"->\"" DUMP_AGAIN);
    reader->in_summary |= reader->indent < root->indent + POSTGRESQL_MIN_STEP;
    reader->common.has_trailer |= reader->in_summary;
    plangate_text key = {line.data, text_span_any(line, ":")};
    plangate_text value = text_after(line, key.size + 1);
    if (key.size == line.size || text_starts_nocase(value, ":")) {
        key = TEXT("note");
        value = line;
    }
    struct node *node = reader->in_summary ? root->node : reader->node;
    return postgresql_detail(&reader->common, node, key, text_trim_gap(value));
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
    .engine = &postgresql_engine,
    .parse = parse,
    .interpret = postgresql_interpret,
    .is_outline = true,
};
