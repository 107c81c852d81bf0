/* The dot format: a Graphviz graph for each plan, with its fragments as clusters. */
#include "base/keyed.h"
#include "cli/picture/marks.h"
#include "cli/report/markup.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

#include <math.h>
#include <stdlib.h>

enum {
    LONGEST_LINE = 400 /* Graphviz refuses very long strings. */
};

/* Adds the words as one line of a label. Graphviz reads entities even in plain strings. */
static void put_line(struct page *page)
{
    if (!page->words.size)
        return;
    add_escaped(&page->out, text_head_whole(buffer_text(&page->words), LONGEST_LINE), "\\\"&",
                (const char *const[]){"\\\\", "\\\"", "&amp;"});
    buffer_add(&page->out, "\\n");
    page->words.size = 0;
}

static void put_node(struct page *page, const plangate_plan *plan, const struct marks *marks,
                     uint32_t position)
{
    static const char *const fills[HEAT_STEPS] = {"#ffffff", "#fff3c9", "#ffcf99", "#ff9a8f"};
    const plangate_operator *op = plangate_plan_operator(plan, position);
    const struct mark *mark = &marks->items[position];
    struct buffer *words = &page->words;
    buffer_printf(&page->out, "    n%u [fillcolor=\"%s\", label=\"", position,
                  fills[heat_step(marks, position)]);
    buffer_printf(words, "%u ", op->id);
    add_plain(words, op->name);
    put_line(page);
    add_object(words, op, false);
    put_line(page);
    if (heat_step(marks, position))
        buffer_printf(words, "%.0f%% of %s", 100 * mark->heat, marks->measure);
    put_line(page);
    if (mark->findings)
        add_count(words, mark->findings, "finding");
    if (mark->breaks_rule)
        buffer_add(words, mark->findings ? ", breaks a rule" : "breaks a rule");
    put_line(page);
    buffer_add(&page->out, "\"];\n");
}

static void put_clusters(struct page *page, const plangate_plan *plan, const struct marks *marks,
                         struct keyed *members)
{
    static const char *const fills[FRAGMENT_HUES] = {"#e3e6eb", "#e9dfcf", "#c6defb", "#c8ebd0",
                                                     "#e2d3f7", "#bfe9ec", "#f6d3e6"};
    uint32_t count = plangate_plan_summary(plan)->operator_count;
    for (uint32_t i = 0; i < count; i++)
        members[i] = (struct keyed){plangate_plan_operator(plan, i)->fragment, i};
    keyed_sort(members, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t fragment = (uint32_t)members[i].key;
        if (!i || members[i - 1].key != fragment) {
            buffer_printf(
                &page->out,
                "  subgraph cluster_%u {\n    style=\"filled,rounded\"; color=\"%s\"; label=\"",
                fragment, fills[fragment_hue(plan, fragment)]);
            add_fragment(&page->out, plangate_plan_fragment(plan, fragment));
            buffer_add(&page->out, "\";\n");
        }
        put_node(page, plan, marks, (uint32_t)members[i].position);
        if (i + 1 == count || members[i + 1].key != fragment)
            buffer_add(&page->out, "  }\n");
    }
}

static void put_edges(struct page *page, const plangate_plan *plan)
{
    struct buffer *out = &page->out;
    const plangate_operator *op;
    FOR_EACH_OPERATOR (op, position, plan) {
        for (uint32_t i = 0; i < op->ref_count; i++)
            buffer_printf(out, "  n%u -> n%u [style=dotted, constraint=false];\n", position,
                          op->refs[i]);
        if (!position)
            continue;
        buffer_printf(out, "  n%u -> n%u [penwidth=%.1f, %slabel=\" ", op->parent, position,
                      edge_width(op) / 2 + 0.5,
                      op->role >= PLANGATE_ROLE_SUBPLAN ? "style=dashed, " : "");
        if (!isnan(op->total_rows.value))
            add_short_figure(out, whole_rows(op->total_rows.value));
        buffer_add(out, "\"];\n");
    }
}

static void plan(struct page *page, const struct entry *entry)
{
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    struct marks marks = {0};
    struct keyed *members = calloc(summary->operator_count, sizeof *members);
    if (members && mark_operators(&marks, entry)) {
        buffer_add(
            &page->out,
            "digraph plan {\n  graph [fontname=\"sans-serif\", labelloc=t, labeljust=l, label=\"");
        add_place(&page->words, entry->file, summary->line);
        put_line(page);
        add_subject(page, &page->words, entry->plan);
        put_line(page);
        buffer_add(&page->out, "\"];\n  node [fontname=\"sans-serif\", shape=box, "
                               "style=\"filled,rounded\", ordering=out];\n"
                               "  edge [fontname=\"sans-serif\", dir=back, color=\"#8892a0\"];\n");
        put_clusters(page, entry->plan, &marks, members);
        put_edges(page, entry->plan);
        buffer_add(&page->out, "}\n");
    } else {
        page->out.failed = true;
    }
    free(marks.items);
    free(members);
}

const struct format dot_format = {
    .name = "dot",
    .commands = FOR(SHOW) | FOR(CHECK),
    .plan = plan,
};
