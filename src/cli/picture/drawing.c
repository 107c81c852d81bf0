#include "cli/picture/drawing.h"

#include "cli/picture/layout.h"
#include "cli/picture/marks.h"
#include "cli/report/markup.h"
#include "cli/report/phrases.h"
#include "cli/report/terminal.h"

#include <math.h>
#include <stdlib.h>

/* Text is set in a monospaced font, so its width is known without measuring it. */
enum {
    COLUMNS = 29,
    PADDING = 8,
    HALO = 5, /* How far a fragment's region reaches past its boxes. */
    BADGE_HEIGHT = 14,
    BADGE_COLUMN = 6,
    ELBOW = 14, /* How far below a box its edges run sideways. */
};

struct pen {
    struct page *page;
    struct buffer *out;
    const plangate_plan *plan;
    struct layout layout;
    struct marks marks;
    const bool *differs;
};

static struct buffer *new_words(const struct pen *pen)
{
    pen->page->scratch.size = 0;
    return &pen->page->scratch;
}

/* Writes the words, cut to `room` columns. Returns how many that leaves, less a gap. */
static size_t put_words(const struct pen *pen, const char *class, int x, int y, size_t room)
{
    struct buffer *scratch = &pen->page->scratch;
    size_t size = scratch->size;
    if (!size || !buffer_reserve(scratch, size + 16))
        return room;
    add_fitted(scratch, (plangate_text){scratch->data, size}, room);
    plangate_text fitted = text_after(buffer_text(scratch), size);
    buffer_printf(pen->out, "<text class='%s' x='%d' y='%d'>", class, x, y);
    add_xml(pen->out, fitted);
    buffer_add(pen->out, "</text>");
    size_t used = display_width(fitted) + 1;
    return used < room ? room - used : 0;
}

static void put_edge(const struct pen *pen, const plangate_operator *op, uint32_t position)
{
    struct spot from = pen->layout.spots[op->parent];
    struct spot to = pen->layout.spots[position];
    buffer_printf(pen->out, " d='M%ld %ld", from.x + BOX_WIDTH / 2, from.y + BOX_HEIGHT);
    if (from.x != to.x)
        buffer_printf(pen->out, "v%dH%ld", ELBOW, to.x + BOX_WIDTH / 2);
    buffer_printf(pen->out, "V%ld'/>", to.y);
}

/* A region is the halos of a fragment's boxes and of the edges between them, so no two overlap. */
static void put_region(const struct pen *pen, const plangate_operator *op, uint32_t position)
{
    struct spot spot = pen->layout.spots[position];
    bool is_top = is_labelled(pen->plan, position);
    const plangate_operator *parent = plangate_plan_operator(pen->plan, op->parent);
    bool is_only_child = parent && op->parent + 1 == position && parent->end == op->end;
    long above = is_top ? LABEL_HEIGHT : HALO;
    if (is_only_child && !is_top)
        above = spot.y - pen->layout.spots[op->parent].y - BOX_HEIGHT / 2;
    buffer_printf(pen->out,
                  "<g class='region hue%u' data-at='%u'><rect x='%ld' y='%ld' width='%d' "
                  "height='%ld' rx='8'/>",
                  fragment_hue(pen->plan, op->fragment), position, spot.x - HALO, spot.y - above,
                  BOX_WIDTH + 2 * HALO, BOX_HEIGHT + HALO + above);
    if (parent && !is_top && !is_only_child) {
        buffer_add(pen->out, "<path");
        put_edge(pen, op, position);
    }
    buffer_add(pen->out, "</g>");
}

/* Badges sit on the top edge, from the right. Returns where the next one ends. */
static int put_badge(const struct pen *pen, const char *class, const char *words, int right)
{
    int width = (int)display_width(text_of_string(words)) * BADGE_COLUMN + 6;
    buffer_printf(pen->out,
                  "<g class='badge %s'><rect x='%d' y='%d' width='%d' height='%d' rx='3'/>"
                  "<text x='%d' y='0'>%s</text></g>",
                  class, right - width, 4 - BADGE_HEIGHT, width, BADGE_HEIGHT - 1,
                  right - width / 2, words);
    return right - width - 2;
}

static void put_badges(const struct pen *pen, uint32_t position)
{
    const struct mark *mark = &pen->marks.items[position];
    int right = BOX_WIDTH - 2;
    if (position == pen->marks.worst)
        right = put_badge(pen, "worst", "worst", right);
    if (pen->differs && pen->differs[position])
        right = put_badge(pen, "differs", "changed", right);
    if (mark->breaks_rule)
        right = put_badge(pen, "rule", "rule", right);
    if (mark->findings)
        put_badge(pen, "finding", mark->findings > 1 ? "!!" : "!", right);
}

static void add_detail(struct buffer *out, const plangate_operator *op)
{
    if (op->role >= PLANGATE_ROLE_SUBPLAN)
        buffer_printf(out, "%s ", plangate_role_name(op->role));
    add_object(out, op, false);
    if (op->senders && op->receivers)
        buffer_printf(out, "%u→%u ", op->senders, op->receivers);
    buffer_add(out, op->traits & PLANGATE_BROADCAST ? "broadcast" : "");
}

static void put_lines(const struct pen *pen, const plangate_operator *op, uint32_t position)
{
    const int baselines[] = {17, 32};
    const int right = BOX_WIDTH - PADDING;
    double heat = pen->marks.items[position].heat;
    double rows = whole_rows(rows_drawn(op));
    struct buffer *words = new_words(pen);
    if (heat_step(&pen->marks, position))
        buffer_printf(words, "%.0f%%", 100 * heat);
    size_t room = put_words(pen, "name end", right, baselines[0], COLUMNS);
    buffer_printf(new_words(pen), "%u ", op->id);
    add_plain(words, op->name);
    put_words(pen, "name", PADDING, baselines[0], room);
    new_words(pen);
    if (!isnan(rows)) {
        add_short_figure(words, rows);
        const char *unit = rows == 1 ? " row" : " rows";
        buffer_add(words, isnan(op->actual_rows) ? unit : " actual");
    }
    room = put_words(pen, "end", right, baselines[1], COLUMNS);
    add_detail(new_words(pen), op);
    put_words(pen, "detail", PADDING, baselines[1], room);
}

static void put_box(const struct pen *pen, const plangate_operator *op, uint32_t position)
{
    const size_t label_columns = 17; /* Up to the edge that comes in at the middle. */
    struct spot spot = pen->layout.spots[position];
    buffer_printf(
        pen->out, "<g class='box heat%u%s' data-at='%u' transform='translate(%ld %ld)'><title>",
        heat_step(&pen->marks, position), pen->differs && pen->differs[position] ? " differs" : "",
        position, spot.x, spot.y);
    add_operator(new_words(pen), op);
    add_xml(pen->out, buffer_text(&pen->page->scratch));
    buffer_printf(pen->out, "</title><rect width='%d' height='%d' rx='4'/>", BOX_WIDTH, BOX_HEIGHT);
    if (is_labelled(pen->plan, position)) {
        add_fragment(new_words(pen), plangate_plan_fragment(pen->plan, op->fragment));
        put_words(pen, "label", 1, -4, label_columns);
    }
    put_lines(pen, op, position);
    put_badges(pen, position);
    buffer_add(pen->out, "</g>\n");
}

static void put_layers(const struct pen *pen)
{
    const plangate_operator *op;
    if (plangate_plan_summary(pen->plan)->fragment_count > 1)
        FOR_EACH_OPERATOR (op, position, pen->plan)
            put_region(pen, op, position);
    FOR_EACH_OPERATOR (op, position, pen->plan) {
        if (!position)
            continue;
        buffer_printf(pen->out, "<path class='edge%s' data-at='%u' stroke-width='%.1f'",
                      op->role >= PLANGATE_ROLE_SUBPLAN ? " aside" : "", position, edge_width(op));
        put_edge(pen, op, position);
    }
    FOR_EACH_OPERATOR (op, position, pen->plan)
        put_box(pen, op, position);
}

struct drawing draw_plan(struct page *page, struct buffer *out, const struct entry *entry,
                         const bool *differs)
{
    struct pen pen = {.page = page, .out = out, .plan = entry->plan, .differs = differs};
    if (lay_out(&pen.layout, entry->plan) && mark_operators(&pen.marks, entry))
        put_layers(&pen);
    else
        page->out.failed = true;
    free(pen.layout.spots);
    free(pen.marks.items);
    return (struct drawing){pen.layout.width, pen.layout.height, pen.marks.measure, pen.marks.worst,
                            pen.marks.cause};
}
