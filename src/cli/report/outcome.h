/* What a replay reports. */
#ifndef CLI_REPORT_OUTCOME_H
#define CLI_REPORT_OUTCOME_H

#include "cli/report/report.h"

/* A state that a query entered. */
struct phase {
    plangate_time time;
    plangate_state state;
    bool is_cancelling;
};

struct outcome {
    const char *file;
    uint64_t line;
    plangate_text id;
    plangate_text statement;
    const plangate_record *record;
    const plangate_plan *plan; /* May be NULL. */
    bool fails;
    bool grew_evenly;            /* Its counters between two known points are interpolated. */
    uint32_t segments_cancelled; /* Remote ones that a cancellation reached. */
    uint64_t never_asked;        /* Later executions of its statement, stuck behind this one. */
    const struct phase *phases;  /* None where the record stands for several executions. */
    size_t phase_count;
};

enum service_tally {
    TALLY_QUERIES,
    TALLY_EXECUTIONS,
    TALLY_COMPLETED,
    TALLY_WAITED,
    TALLY_HELD,
    TALLY_REJECTED,
    TALLY_CANCELLED,
    TALLY_WARNED,
    TALLY_UNDECIDED,
    TALLY_UNFINISHED,
    TALLY_BYPASSED,
    TALLY_COUNT,
};

enum rule_tally {
    RULE_TRUE,
    RULE_UNKNOWN,
    RULE_TOO_EARLY,
    RULE_TALLY_COUNT,
};

/* By the positions of the script's services and rules. */
struct replay_totals {
    const plangate_script *script;
    uint64_t services[PLANGATE_MAX_SERVICES][TALLY_COUNT];
    uint64_t rules[PLANGATE_MAX_RULES][RULE_TALLY_COUNT];
    uint64_t aggregated_executions;
    uint64_t aggregated_records;
    uint64_t totals_sent; /* At WMS_INTERVAL. */
    bool grew_evenly;
};

extern const char *const service_tally_names[TALLY_COUNT];
extern const char *const rule_tally_names[RULE_TALLY_COUNT];

/* The counters' names in traces and in reports. */
extern const char *const counter_fields[PLANGATE_COUNTER_COUNT];

extern const char even_growth_note[];

uint64_t replay_total(const struct replay_totals *replayed, enum service_tally tally);

/* Rejected, cancelled, or cut short by MAX_ROWS_FETCHED. */
bool was_stopped(const plangate_record *record);

/* "cancelled", "completed", "still waiting". */
const char *outcome_word(const plangate_record *record);

/* Whether there is something to say of the rule. */
bool is_telling(const plangate_record *record, const plangate_ruling *ruling);

/* "RUNAWAY (WARN-HIGH, CANCEL) after 0:11:00: USED_ROWS > 5; USED_ROWS is 7". */
void add_ruling(struct buffer *out, const plangate_record *record, const plangate_ruling *ruling);

#endif
