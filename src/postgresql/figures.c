#include "postgresql/figures.h"

#include "base/number.h"

size_t figures_start(plangate_text line)
{
    /* A quoted name may hold anything, so the figures are sought from the end, up to a quote. */
    size_t start = line.size;
    for (const char *open; (open = text_last(text_head(line, start), "(\"'"));) {
        plangate_text group = text_between(open, text_end(line));
        if (text_starts(group, "(cost="))
            return (size_t)(open - line.data);
        if (!text_starts(group, "(actual") && !text_starts(group, "(never"))
            break;
        start = (size_t)(open - line.data);
    }
    return start;
}

/* A line that was broken at a blank may have lost it, or gained more. */
FOLDED bool take_label(plangate_text *text, const char *label)
{
    if (text_starts(*text, " "))
        *text = text_after(*text, 1);
    *text = text_trim_start(*text);
    return text_take(text, label);
}

FOLDED bool take_figure(plangate_text *text, const char *label, double *figure)
{
    return take_label(text, label) && (*figure = number_take(text)) >= 0;
}

/* Estimated rows are whole, so a point among them is a wrap mark that was not recognised. */
static bool take_estimates(plangate_text *text, struct node *node)
{
    struct node_facts *facts = node->facts;
    return (facts->startup_cost = number_take(text)) >= 0 &&
           take_figure(text, "..", &node->op.cost) && take_label(text, "rows=") &&
           (node->op.rows = whole_take(text)) >= 0 && take_label(text, "width=") &&
           whole_take(text) >= 0 && take_label(text, ")");
}

static bool take_actuals(plangate_text *text, struct node *node)
{
    double ms = NAN;
    double rows;
    double loops;
    if ((take_figure(text, "time=", &ms) && !take_figure(text, "..", &ms)) ||
        !take_figure(text, "rows=", &rows) || !take_figure(text, "loops=", &loops))
        return false;
    postgresql_actuals(node, ms, rows, loops);
    return take_label(text, ")");
}

bool figures_take(plangate_text *figures, struct node *node)
{
    if (text_take(figures, "(cost=") && !take_estimates(figures, node))
        return false;
    if (text_take(figures, "(actual") && !take_actuals(figures, node))
        return false;
    if (isnan(node->op.actual_requests) &&
        (text_take(figures, "(never executed)") || text_take(figures, "(neverexecuted)")))
        postgresql_actuals(node, 0, 0, 0);
    return !figures->size;
}
