/* All that the shared stages know of an engine. */
#ifndef ENGINES_ENGINE_H
#define ENGINES_ENGINE_H

#include <plangate/read.h>

#include "engines/client.h"
#include "sql/tokens.h"

/* What work is worth in an engine's cost unit, with the data in memory. */
struct prices {
    double statement;   /* A round trip to the server. */
    double scanned_row; /* In a full scan. */
    double lookup;      /* One descent of an index. */
    double fetched_row; /* Through an index. */
    double cold_row;    /* The most that the planner charges for that, as a page from disk. */
    double returned_row;
    double written_row;
    const char *pruned_key; /* The token of a union whose cost includes inputs that do not run. */
};

enum certainty {
    NOT_A_PLAN,
    MAY_BE_A_PLAN, /* SQL or prose may look the same. */
    LIKELY_A_PLAN,
    SURELY_A_PLAN,
};

/* An engine's answer to whether one of its plans starts at a line. */
struct plan_start {
    enum certainty certainty;
    /* Reads on to the end of the plan, and adds it to the finder. */
    void (*take)(plangate_finder *finder);
};

/* A few bytes that plans have and other text does not. They are sought by their sign, which is one
 * of MARK_SIGNS. */
struct plan_mark {
    plangate_text before;
    char sign;
    /* A pattern, as in base/pattern.h. Without `before`, it has a plain byte after any blanks. */
    const char *after;
    const char *refusal; /* For a format that is not read: what it is, then a newline and a hint. */
    bool (*confirms)(plangate_text text); /* For a mark that is not enough alone. */
};

#define NOT_READ "a plan in a format that is not read: "
#define FROM_OTHER_ENGINE(name) "from " name "\nkeep it out of the files that are checked"

#define MARK_SIGNS "=:<>|+"

struct plan_marks {
    const struct plan_mark *rows;
    size_t count;
};

// clang-format off
#define TABLE_OF(rows) {rows, COUNT_OF(rows)}
// clang-format on

struct engine {
    const char *name;
    struct sql_dialect sql;
    const struct client *client;
    /* `line` is the finder's current one, without the blanks around it. */
    struct plan_start (*probe)(const plangate_finder *finder, plangate_text line);
    /* Another engine's probe may be sure of its lines too, and is overruled. */
    bool resembles_others;
    struct {
        const struct json_shape *shape; /* For a brace on a line of its own, which any may claim. */
        bool has_common_keys; /* Other JSON may start with them, so a plan must also have a mark. */
        bool has_raw_strings; /* A string that has a line to itself may have unescaped quotes. */
    } json;
    struct plan_marks marks;

    const struct engine_predicates *predicates; /* See plan/predicates.h. */

    const char *statistics_command; /* Takes a table that a warning names. May be NULL. */

    const char *cost_unit;
    double cost_floor;           /* A change in cost below this is never material. */
    const struct prices *prices; /* NULL where costs are compared as they are printed. */
    bool names_are_handles;      /* A plan's name is the client's, and says nothing of the SQL. */

    uint32_t first_fragment_id;         /* After the master's 0. Those between are reserved. */
    plangate_quality unsized_broadcast; /* Of its rows, where it does not count its receivers. */
    bool ignores_limits; /* A scan's rows count even where a row limit stops it early. */

    /* The name of the table that an operator's table is a partition of; empty if it is none. NULL
     * for an engine whose plans name whole tables only. */
    plangate_text (*parent_table)(const plangate_plan *plan, const plangate_operator *op);

    /* What to dump to learn an estimate. */
    const char *remedies[PLANGATE_OPERAND_COUNT];
    const char *usual_remedy;
};

/* engines.c */
extern const struct engine *const engines[];
extern const size_t engine_count;

/* unread_formats.c: the marks of engines that have no reader. */
extern const struct plan_marks unread_formats;

#endif
