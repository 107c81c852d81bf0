/* Where MySQL's plans start and end, with a file to each layout that is not JSON. */
#ifndef ENGINES_MYSQL_EXTENTS_H
#define ENGINES_MYSQL_EXTENTS_H

#include "engines/mysql/reader.h"
#include "input/finder.h"

#define OPEN_BOX "incomplete plan: its box has no bottom" DUMP_AGAIN

/* Queues the kept lines. */
static inline void mysql_add_plan(plangate_finder *finder, const struct layout *layout)
{
    struct origin origin;
    entries_claim(finder, NO_TEXT, &origin);
    origin.is_closed = finder->unwrap.again || finder->line.ends_record;
    finder_add_kept(finder, layout, &origin);
}

/* tree_extent.c: for a line that starts with `-` or `<`. */
struct plan_start mysql_probe_tree(const plangate_finder *finder, plangate_text line);

/* table_extent.c: for any line. */
struct plan_start mysql_probe_table(const plangate_finder *finder, plangate_text line);

#endif
