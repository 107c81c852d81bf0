/* Tells the first line of a plan from other text. */
#include "base/pattern.h"
#include "engines/json_extent.h"
#include "engines/postgresql/extents.h"
#include "engines/postgresql/reader.h"

/* A tool that the plan has passed through may have put any of them first. */
static const char *const top_keys[] = {
    "Plan",     "Query Text",    "Query Parameters", "Query Identifier",
    "Planning", "Planning Time", "Execution Time",   "JIT",
    "Settings", "Triggers",      "Serialization",    NULL,
};

static const struct json_shape json_shape = {&postgresql_json, top_keys, "Plan"};

static void take_json(plangate_finder *finder)
{
    take_json_plans(finder, &json_shape);
}

/* "0.00..", or "0.." where a tool has rounded it. SQL may have "(cost=5)". */
static bool starts_with_range(plangate_text text)
{
    size_t size = 0;
    while (size < text.size && is_digit(text.data[size]))
        size++;
    if (size + 1 < text.size && text.data[size] == '.' && is_digit(text.data[size + 1]))
        for (size++; size < text.size && is_digit(text.data[size]);)
            size++;
    return size && text_starts_nocase(text_drop(text, size), ".");
}

bool has_figures(plangate_text line)
{
    for (size_t i = 0; (i += text_span_any(text_drop(line, i), "(")) < line.size; i++) {
        plangate_text rest = text_drop(line, i + 1);
        if (text_starts_nocase(rest, "cost=") ? starts_with_range(text_drop(rest, strlen("cost=")))
                                              : text_starts_nocase(rest, "actual time=") ||
                                                    text_starts_nocase(rest, "actual rows=") ||
                                                    text_starts_nocase(rest, "never executed)"))
            return true;
    }
    return false;
}

enum certainty node_name_certainty(plangate_text line)
{
    size_t first_word = text_span_any(line, " (:");
    size_t count;
    bool is_qualified =
        first_word < line.size && postgresql_is_qualifier(text_head(line, first_word));
    if (first_word < strlen("Seq") ||
        (!is_qualified &&
         !name_table_complete(&postgresql_nodes, text_head(line, first_word), &count)))
        return NOT_A_PLAN;
    plangate_text name = text_head(line, text_span_any(line, "(:0123456789"));
    size_t object = text_find_nocase(name, " on ");
    object = text_find_nocase(text_head(name, object), " using ");
    const struct operator_row *row = postgresql_node_named(text_trim_end(text_head(name, object)));
    if (!row || text_starts_nocase(text_after(line, object), ":"))
        return NOT_A_PLAN;
    if (object < name.size)
        return text_ends_nocase(name_text(&row->name), "scan") ? LIKELY_A_PLAN
               : is_write(row->kind)                           ? MAY_BE_A_PLAN
                                                               : NOT_A_PLAN;
    plangate_text rest = text_drop(line, name.size);
    if (pattern_matches(rest, "(cost") || pattern_matches(rest, "(actual") ||
        (rest.size && text_ends_nocase(name, "  ")))
        return LIKELY_A_PLAN;
    return !rest.size || row->opens || row->kind == PLANGATE_KIND_SCAN ? MAY_BE_A_PLAN : NOT_A_PLAN;
}

enum certainty postgresql_root_certainty(plangate_text line, bool has_heading)
{
    if (!line.size || !is_letter(line.data[0]))
        return NOT_A_PLAN;
    if (has_figures(line))
        return SURELY_A_PLAN;
    enum certainty certainty = node_name_certainty(line);
    return certainty && has_heading ? SURELY_A_PLAN : certainty;
}

/* A dash parts its two costs. */
static bool is_grid_row(const struct line *line)
{
    return text_contains_nocase(line->text, " - ");
}

/* Its rows have no indentation, so the tree is lost. */
static void refuse_grid(plangate_finder *finder)
{
    entries_refuse(finder, finder->line.number,
                   NOT_READ "it is a copy of DBeaver's grid\n"
                            "run EXPLAIN as a query, and copy its result");
    finder_skip_while(finder, is_grid_row);
}

struct plan_start postgresql_probe(const plangate_finder *finder, plangate_text line)
{
    if (pattern_matches(line, "Node%bType%bEntity%bCost") ||
        pattern_matches(line, "-- Node Type%bEntity%bCost"))
        return (struct plan_start){SURELY_A_PLAN, refuse_grid};
    bool has_arrow = text_take_nocase(&line, "->");
    enum certainty certainty = postgresql_root_certainty(line, finder->entries.has_heading);
    if (certainty)
        return (struct plan_start){
            has_arrow && certainty < LIKELY_A_PLAN ? LIKELY_A_PLAN : certainty, take_text_plan};
    return (struct plan_start){has_arrow ? NOT_A_PLAN : json_plan_certainty(&json_shape, line),
                               take_json};
}
