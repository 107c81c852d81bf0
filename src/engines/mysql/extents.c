/* Tells the layouts apart by a line's first byte. */
#include "engines/mysql/extents.h"

#include "engines/json_extent.h"

static void take_json(plangate_finder *finder)
{
    take_json_plans(finder, &mysql_json_shape);
}

struct plan_start mysql_probe(const plangate_finder *finder, plangate_text line)
{
    char first = line.data[0];
    if (first == '-' || first == '<')
        return mysql_probe_tree(finder, line);
    if ((first != '{' && first != '"') || text_starts_nocase(line, "\"id\"") ||
        text_starts_nocase(line, "\"1\""))
        return mysql_probe_table(finder, line);
    if (text_starts_nocase(line, "{\\n")) /* In batch mode, and not yet decoded. */
        return (struct plan_start){LIKELY_A_PLAN, take_json};
    enum certainty certainty = json_plan_certainty(&mysql_json_shape, line);
    return (struct plan_start){certainty == LIKELY_A_PLAN ? MAY_BE_A_PLAN : certainty, take_json};
}
