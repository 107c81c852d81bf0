/* Neoview, NonStop SQL/MX and Trafodion. */
#include "engines/neoview/extents.h"
#include "engines/neoview/formatted.h"

#define NOT_MEASURED "EXPLAIN prints no measured time or pages; guard the rule with KNOWN"

extern const struct engine_predicates neoview_predicates; /* predicates.c */

static const struct plan_mark marks[] = {
    {TEXT_OF("="), '=', "%bSEQ_NO%b%d", NULL, NULL},
    {TEXT_OF("E"), '+', "0%9%9%[ \t\n\"',<|\\]", NULL, neoview_has_formatted_row},
    {TEXT_OF("E"), '+', "0%9%9%$", NULL, neoview_has_formatted_row},
};

const struct engine neoview_engine = {
    .name = "neoview",
    .client = &neoview_client,
    .probe = neoview_probe,
    .marks = TABLE_OF(marks),
    .predicates = &neoview_predicates,
    .cost_unit = "seconds",
    .cost_floor = 1,
    .names_are_handles = true,
    .first_fragment_id = 2, /* 1 is the stored plan's. */
    .ignores_limits = true, /* As WMS's own formula does. */
    .unsized_broadcast = PLANGATE_APPROXIMATE,
    .usual_remedy = "dump the plan with EXPLAIN OPTIONS 'n', unmasked and compiled with statistics",
    .remedies =
        {
            [PLANGATE_EST_CPU_TIME] = "dump the plan with EXPLAIN OPTIONS 'e'",
            [PLANGATE_EST_TOTAL_MEMORY] =
                "EXPLAIN OPTIONS 'n' prints it as est_memory_per_cpu, where the release has that",
            [PLANGATE_EST_ACCESSED_ROWS] =
                "EXPLAIN OPTIONS 'n' prints it as rows_accessed, where the release has that",
            [PLANGATE_EST_USED_ROWS] =
                "EXPLAIN OPTIONS 'n' prints it as rows_accessed, where the release has that",
            [PLANGATE_SCAN_SIZE] = "EXPLAIN OPTIONS 'n' prints each scan's keys and rows_accessed",
            [PLANGATE_UPDATE_STATS_WARNING] = "keep the PREPARE and its warnings above the EXPLAIN",
            [PLANGATE_NUM_JOINS] =
                "the plan has an operator of unknown kind; select OPERATOR uncut",
            [PLANGATE_ACTUAL_TIME] = NOT_MEASURED,
            [PLANGATE_ACTUAL_ROWS_READ] =
                "keep the statistics after the plan, or guard the rule with KNOWN",
            [PLANGATE_ACTUAL_PAGES] = NOT_MEASURED,
        },
};
