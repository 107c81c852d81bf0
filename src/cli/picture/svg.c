/* The svg format: the plans one below the other, each under a caption. */
#include "cli/picture/drawing.h"
#include "cli/picture/layout.h"
#include "cli/picture/stylesheet.h"
#include "cli/report/markup.h"
#include "cli/report/phrases.h"
#include "cli/report/reasons.h"
#include "cli/report/terminal.h"

#include <math.h>

enum {
    CAPTION_HEIGHT = 44,
    NARROWEST = 560,
    COLUMN_WIDTH = 7,
};

static void add_caption(struct page *page, struct buffer *out, const struct entry *entry,
                        struct drawing drawing)
{
    struct buffer *words = &page->words;
    const plangate_summary *summary = plangate_plan_summary(entry->plan);
    add_place(words, entry->file, summary->line);
    buffer_add(words, summary->name.size ? ": " : "");
    add_plain(words, summary->name);
    if (entry->verdict) {
        buffer_add(words, ": ");
        add_verdict(words, entry->verdict);
    }
    struct canvas *canvas = page->style->canvas;
    double caption_width = (double)display_width(buffer_text(words)) * COLUMN_WIDTH + 2 * MARGIN;
    canvas->width =
        fmax(fmax(canvas->width, caption_width), fmax(NARROWEST, (double)drawing.width));
    buffer_printf(out, "<text class='caption' x='%d' y='-22'>", MARGIN);
    add_xml(out, buffer_text(words));
    buffer_printf(out, "</text><text class='legend' x='%d' y='-6'>Edge width: rows. !: a finding.",
                  MARGIN);
    if (drawing.measure)
        buffer_printf(out, " Heat and %%: share of %s.", drawing.measure);
    buffer_add(out, "</text>");
    words->size = 0;
}

static void plan(struct page *page, const struct entry *entry)
{
    struct buffer *out = &page->later[0];
    struct canvas *canvas = page->style->canvas;
    canvas->height += CAPTION_HEIGHT;
    buffer_printf(out, "<g transform='translate(0 %.0f)'>\n", canvas->height);
    struct drawing drawing = draw_plan(page, out, entry, NULL);
    add_caption(page, out, entry, drawing);
    buffer_add(out, "</g>\n");
    canvas->height += (double)drawing.height;
}

static void before_later(struct page *page, const struct totals *totals)
{
    (void)totals;
    const struct canvas *canvas = page->style->canvas;
    buffer_printf(&page->out,
                  "<svg xmlns='http://www.w3.org/2000/svg' class='picture' width='%.0f' "
                  "height='%.0f' viewBox='0 0 %.0f %.0f'>\n<style>\n",
                  canvas->width, canvas->height, canvas->width, canvas->height);
    add_plain_stylesheet(&page->out);
    buffer_add(&page->out, "</style>\n<rect class='paper' width='100%' height='100%'/>\n");
}

static void end(struct page *page, const struct totals *totals)
{
    (void)totals;
    buffer_add(&page->out, "</svg>\n");
}

const struct format svg_format = {
    .name = "svg",
    .commands = FOR(SHOW) | FOR(CHECK),
    .is_serial = true,
    .plan = plan,
    .before_later = before_later,
    .end = end,
};
