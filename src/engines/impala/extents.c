/* Where Impala's plans start and end. */
#include "base/pattern.h"
#include "engines/impala/reader.h"
#include "input/finder.h"
#include "input/plan_marks.h"

#define OLD_FORM_REFUSAL NOT_READ "it is " FROM_OTHER_ENGINE("Impala 1, StarRocks or Doris")

static bool is_fragment(plangate_text line)
{
    return pattern_matches(line, "F%d:PLAN FRAGMENT [");
}

static bool is_old_fragment(plangate_text line)
{
    return pattern_matches(line, "PLAN FRAGMENT %d");
}

/* A profile's summary has rows that start the same way, and go on with figures. */
static bool is_operator(plangate_text line)
{
    if (is_digit(line.data[0])) {
        plangate_text words = text_skip(line, "0123456789");
        return words.size + 1 < line.size && text_starts_nocase(words, ":") &&
               impala_is_description(text_drop(words, 1));
    }
    return impala_is_description(line) &&
           (text_ends_nocase(line, " SINK") || impala_operator_named(line, true));
}

/* For a line that is an operator's. */
static bool is_known(plangate_text line)
{
    bool is_sink = !is_digit(line.data[0]);
    return impala_operator_named(is_sink ? line : text_skip(line, "0123456789:"), is_sink);
}

static bool starts_header(plangate_text line)
{
    return text_starts_nocase(line, "Max Per-Host Resource Reservation:") ||
           text_starts_nocase(line, "Per-Host Resource Reservation:") ||
           text_starts_nocase(line, "Per-Host Resource Estimates:") ||
           text_starts_nocase(line, "Estimated Per-Host Requirements:");
}

static void refuse_old_form(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number, OLD_FORM_REFUSAL);
    size_t margin = line_margin(&finder->line).size;
    while (finder_next_line(finder))
        if (line_margin(&finder->line).size <= margin && !is_old_fragment(finder->line.text)) {
            finder_unread(finder);
            break;
        }
}

static void keep_line(plangate_finder *finder, size_t margin)
{
    const struct line *line = &finder->line;
    unwrap_expand_tabs(&finder->unwrap);
    size_t own = line_margin(line).size;
    finder_start_line(finder);
    finder_keep_text(finder, text_between(line->text.data - (own > margin ? own - margin : 0),
                                          text_end(line->text)));
}

/* Returns whether a tree follows, which the finder is then at. A warning is part of the header. */
static bool keep_header(plangate_finder *finder, size_t margin)
{
    do {
        plangate_text line = finder->line.text;
        if (is_fragment(line) || is_old_fragment(line) || is_operator(line))
            return true;
        const struct client_line *said = finder_client_line(finder);
        bool is_next =
            numbered_count(&finder->plan) > 1 && text_starts_nocase(line, "Max Per-Host");
        if (is_next || is_border(line) || line.data[0] == '|' || said->role == LINE_PROMPT ||
            said->role == LINE_TRAILER || said->role == LINE_HEADING) {
            finder_unread(finder);
            return false;
        }
        keep_line(finder, margin);
    } while (finder_next_line(finder));
    return false;
}

/* The lines below a fragment's heading that may stand in the first column. */
static bool is_about_fragment(plangate_text line)
{
    return text_starts_nocase(line, "Per-Host Resources:") ||
           text_starts_nocase(line, "Per-Host Shared") ||
           text_starts_nocase(line, "Per-Instance") ||
           text_starts_nocase(line, "max-parallelism=") ||
           text_starts_nocase(line, "cost-total=") || text_starts_nocase(line, "SumCost:");
}

/* The leaf in the first column is the last operator, unless each fragment has a tree. */
static void keep_tree(plangate_finder *finder, size_t margin)
{
    bool has_operator = false;
    bool has_trees = false;
    bool has_leaf = false;
    bool is_double_spaced = true;
    const uint32_t header_lines = numbered_count(&finder->plan);
    do {
        plangate_text line = finder->line.text;
        is_double_spaced &=
            finder->line.follows_blank || numbered_count(&finder->plan) == header_lines;
        bool is_apart = line_is_apart(&finder->line, is_double_spaced);
        bool is_indented = line_indent(&finder->line) > margin;
        if (line.data[0] == '|' && !has_leaf && !is_apart) {
            /* Most lines are of this kind. */
        } else if (is_indented && !(is_apart && has_leaf)) {
            has_trees |= !has_operator && is_operator(line);
            has_leaf = has_operator && !has_trees;
            has_operator |= has_trees;
        } else if (!has_leaf && is_operator(line)) {
            plangate_text name = text_skip(line, "0123456789");
            has_leaf = text_starts_nocase(name, ":SCAN ") || text_starts_nocase(name, ":EMPTYSET");
            has_operator = true;
        } else if (!line_is_conflict(&finder->line) &&
                   (has_leaf ||
                    !(is_fragment(line) || is_about_fragment(line) || text_is_nocase(line, "|")))) {
            finder_unread(finder);
            return;
        }
        keep_line(finder, margin);
    } while (finder_next_line(finder));
}

static void add_plan(plangate_finder *finder)
{
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    finder_add_kept(finder, &impala_text, &origin);
}

static void take_plan(plangate_finder *finder)
{
    size_t margin = line_indent(&finder->line);
    bool has_header = starts_header(finder->line.text);
    uint64_t first_line = finder->line.number;
    if (!keep_header(finder, margin)) {
        entries_refuse(finder, first_line,
                       "incomplete plan: a header without operators" DUMP_AGAIN);
        return;
    }
    if (is_old_fragment(finder->line.text)) {
        refuse_old_form(finder);
        return;
    }
    keep_tree(finder, margin);
    /* A distributed plan prints the producer of a common table expression once more. */
    plangate_text text = buffer_text(&finder->plan.text);
    if (!has_header && text_starts_nocase(text, "F") &&
        text_contains_nocase(text, "\nLOCAL MULTI SINK")) {
        finder_drop_kept(finder);
        return;
    }
    add_plan(finder);
}

/* "01:USA" may be a row of any result, unless a plan's lines follow it. */
static void take_unknown_root(plangate_finder *finder)
{
    keep_tree(finder, line_indent(&finder->line));
    if (holds_plan_text(&finder->unwrap.marks, buffer_text(&finder->plan.text)))
        add_plan(finder);
    else
        finder_drop_kept(finder);
}

/* The shell repeats each statement after "Query:", whether or not it has shown a prompt. */
static void take_query(plangate_finder *finder)
{
    const struct session *session = &finder->entries.session;
    if (session->engine == &impala_engine && session->has_prompts)
        finder->entries.promise = NO_PROMISE;
    take_statement(finder, &impala_engine, text_drop(finder->line.text, strlen("Query:")), false);
}

struct plan_start impala_probe(const plangate_finder *finder, plangate_text line)
{
    (void)finder;
    if (!is_letter(line.data[0]) && !is_digit(line.data[0]))
        return (struct plan_start){NOT_A_PLAN, NULL};
    if (text_starts_nocase(line, "Query: explain"))
        return (struct plan_start){SURELY_A_PLAN, take_query};
    if (is_old_fragment(line))
        return (struct plan_start){SURELY_A_PLAN, refuse_old_form};
    if (is_operator(line))
        return is_known(line) ? (struct plan_start){SURELY_A_PLAN, take_plan}
                              : (struct plan_start){MAY_BE_A_PLAN, take_unknown_root};
    return (struct plan_start){
        starts_header(line) || is_fragment(line) ? SURELY_A_PLAN : NOT_A_PLAN, take_plan};
}
