#include "engines/postgresql/figures.h"

#include "base/number.h"

size_t figures_start(plangate_text line)
{
    /* A quoted name may hold anything, so the figures are sought from the end, up to a quote. */
    size_t start = line.size;
    for (const char *open; (open = text_last(text_head(line, start), "(\"'"));) {
        plangate_text group = text_between(open, text_end(line));
        if (text_starts_nocase(group, "(cost="))
            return (size_t)(open - line.data);
        if (!text_starts_nocase(group, "(actual") && !text_starts_nocase(group, "(never"))
            break;
        start = (size_t)(open - line.data);
    }
    return start;
}

bool figures_are_certain(plangate_text figures)
{
    double cost;
    if (text_take_nocase(&figures, "(cost="))
        return plain_number_take(&figures, true, &cost) && text_starts_nocase(figures, "..");
    return text_starts_nocase(figures, "(actual time=") ||
           text_starts_nocase(figures, "(actual rows=") ||
           text_starts_nocase(figures, "(never executed)");
}

/* A line that was broken may have lost a blank, or gained some. */
ALWAYS_INLINE bool take_label(plangate_text *text, const char *label)
{
    if (RARELY(!text_starts_nocase(*text, label))) {
        *text = text_trim_start(*text);
        return text_take_nocase(text, label + (label[0] == ' '));
    }
    *text = text_trim_start(text_drop(*text, strlen(label)));
    return true;
}

ALWAYS_INLINE bool take_figure(plangate_text *text, const char *label, double *figure)
{
    return take_label(text, label) && plain_number_take(text, true, figure);
}

/* Estimated rows are whole, so a point among them is a wrap mark that was not recognised. */
ALWAYS_INLINE bool take_estimates(plangate_text *text, struct node *node)
{
    struct node_facts *facts = facts_of(node);
    double width;
    return plain_number_take(text, true, &facts->startup_cost) &&
           take_figure(text, "..", &node->op.cost) && take_label(text, " rows=") &&
           plain_number_take(text, false, &node->op.rows) && take_label(text, " width=") &&
           plain_number_take(text, false, &width) && take_label(text, ")");
}

ALWAYS_INLINE bool take_actuals(plangate_text *text, struct node *node)
{
    double ms = NAN;
    double rows;
    double loops;
    if ((take_figure(text, " time=", &ms) && !take_figure(text, "..", &ms)) ||
        !take_figure(text, " rows=", &rows) || !take_figure(text, " loops=", &loops))
        return false;
    postgresql_actuals(node, ms, rows, loops);
    return take_label(text, ")");
}

ALWAYS_INLINE bool take_figures(plangate_text *text, struct node *node)
{
    if (text_take_nocase(text, "(cost=") && !take_estimates(text, node))
        return false;
    if (text_take_nocase(text, "(actual"))
        return take_actuals(text, node);
    if (text_take_nocase(text, "(never executed)") || text_take_nocase(text, "(neverexecuted)"))
        postgresql_actuals(node, 0, 0, 0);
    return true;
}

const char *figures_read(plangate_text figures, struct node *node)
{
    return take_figures(&figures, node) && !figures.size ? NULL : figures.data;
}
