/* Apache Impala. */
#include "engines/impala/reader.h"
#include "plan/predicates.h"

#define NO_TIME "Impala prints no estimate of time or of cost; guard the rule with KNOWN"
#define LEVEL_2 "dump the plan after SET EXPLAIN_LEVEL=2"
#define FILTER_HIDES_SIZE \
    "a filter hides what a scan reads: SET EXPLAIN_LEVEL=2, or give --table-sizes FILE"
#define NOT_RUN "a profile's measurements are not read; guard the rule with KNOWN"

static const struct plan_mark marks[] = {
    {TEXT_OF(""), ':', "SCAN %w [", NULL, NULL},
    {TEXT_OF(""), ':', "PLAN FRAGMENT [", NULL, NULL},
    {TEXT_OF(""), ':', "HASH JOIN [", NULL, NULL},
    {TEXT_OF("row-size"), '=', "%d", NULL, NULL},
};

static enum clause clause_in(const plangate_token *token)
{
    plangate_text key = token->key;
    if (text_is_nocase(key, "predicates") || text_is_nocase(key, "kudu predicates") ||
        text_is_nocase(key, "data source predicates"))
        return CLAUSE_FILTER;
    if (text_is_nocase(key, "hash predicates") || text_ends_nocase(key, "join predicates"))
        return CLAUSE_JOIN;
    return text_is_nocase(key, "order by") ? CLAUSE_ORDER : CLAUSE_NONE;
}

/* Impala has no indexes. */
static const struct engine_predicates predicates = {.clause_of = clause_in};

const struct engine impala_engine = {
    .name = "impala",
    .sql = {.escapes_always = true, .has_double_strings = true},
    .client = &impala_client,
    .probe = impala_probe,
    .marks = TABLE_OF(marks),
    .predicates = &predicates,
    .statistics_command = "COMPUTE STATS",
    .cost_unit = "cost units",
    .first_fragment_id = 1,
    .unsized_broadcast = PLANGATE_AT_LEAST,
    .usual_remedy = "run COMPUTE STATS on its tables, and SET EXPLAIN_LEVEL=2",
    .remedies =
        {
            [PLANGATE_EST_TOTAL_TIME] = NO_TIME,
            [PLANGATE_EST_CPU_TIME] = NO_TIME,
            [PLANGATE_EST_COST] = NO_TIME,
            [PLANGATE_EST_TOTAL_MEMORY] = "dump the whole plan, with its header",
            [PLANGATE_UPDATE_STATS_WARNING] = "dump the whole plan, with its header",
            [PLANGATE_EST_ACCESSED_ROWS] = FILTER_HIDES_SIZE,
            [PLANGATE_EST_USED_ROWS] = FILTER_HIDES_SIZE,
            [PLANGATE_SCAN_SIZE] = FILTER_HIDES_SIZE,
            [PLANGATE_NUM_ESPS] = LEVEL_2,
            [PLANGATE_MAX_DOP] = LEVEL_2,
            [PLANGATE_ACTUAL_TIME] = NOT_RUN,
            [PLANGATE_ACTUAL_ROWS_READ] = NOT_RUN,
            [PLANGATE_ACTUAL_PAGES] = NOT_RUN,
        },
};
