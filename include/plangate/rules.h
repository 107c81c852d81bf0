/* A WMS script, as it stands once all its commands have run. Include <plangate.h>. */
#ifndef PLANGATE_RULES_H
#define PLANGATE_RULES_H

#include "findings.h"

enum {
    PLANGATE_MAX_RULES = 1000,
    PLANGATE_MAX_SERVICES = 258, /* Three of them are predefined. */
    PLANGATE_MAX_CONDITIONS = 15,
    PLANGATE_MAX_SCRIPT_BYTES = 16 << 20, /* With all that it obeys. */
    PLANGATE_MAX_OBEY_DEPTH = 32,
    /* No release will have more, so arrays of these sizes keep their layout. */
    PLANGATE_MAX_ATTRIBUTES = 12,
    PLANGATE_MAX_COUNTERS = 8,
    PLANGATE_MAX_THRESHOLDS = 16,
};

typedef enum plangate_rule_type {
    PLANGATE_RULE_CONN,
    PLANGATE_RULE_COMP,
    PLANGATE_RULE_EXEC,
} plangate_rule_type;

typedef enum plangate_level {
    PLANGATE_WARN_NONE,
    PLANGATE_WARN_LOW,
    PLANGATE_WARN_MEDIUM,
    PLANGATE_WARN_HIGH,
} plangate_level;

typedef enum plangate_action {
    PLANGATE_ACTION_NONE,
    PLANGATE_ACTION_SQL,
    PLANGATE_ACTION_HOLD,
    PLANGATE_ACTION_REJECT,
    PLANGATE_ACTION_CANCEL,
} plangate_action;

/* What a connection rule can ask of a client. */
typedef enum plangate_attribute {
    PLANGATE_SESSION,
    PLANGATE_LOGIN,
    PLANGATE_APPL,
    PLANGATE_DSN,
    PLANGATE_FILE,
    PLANGATE_ATTRIBUTE_COUNT,
} plangate_attribute;

/* What an execution rule can ask of a running query, in the units that rules use. */
typedef enum plangate_counter {
    PLANGATE_USED_ROWS,
    PLANGATE_ACCESSED_ROWS,
    PLANGATE_TOTAL_MEM_ALLOC, /* KB */
    PLANGATE_CPU_TIME,        /* seconds */
    PLANGATE_ELAPSED_TIME,    /* minutes */
    PLANGATE_ROWS_RETURNED,
    PLANGATE_COUNTER_COUNT,
} plangate_counter;

typedef enum plangate_test {
    PLANGATE_TEST_ESTIMATE,  /* operand, comparison, number */
    PLANGATE_TEST_FLAG,      /* operand */
    PLANGATE_TEST_KNOWN,     /* operand */
    PLANGATE_TEST_OPERATOR,  /* value, a glob */
    PLANGATE_TEST_TABLE,     /* value, a glob */
    PLANGATE_TEST_FULL_SCAN, /* value, a glob */
    PLANGATE_TEST_DIALECT,   /* value, a glob */
    PLANGATE_TEST_FINDING,   /* check */
    PLANGATE_TEST_NOT_CANCELLABLE,
    PLANGATE_TEST_COUNTER,          /* counter, comparison, percent, number */
    PLANGATE_TEST_COUNTER_ESTIMATE, /* counter, comparison, percent, operand */
    PLANGATE_TEST_CLIENT,           /* attribute, value, any_case */
    PLANGATE_TEST_REGRESSED,
    PLANGATE_TEST_NEW_STATEMENT,
    PLANGATE_TEST_WASTEFUL,
    PLANGATE_TEST_WORK_CLASS, /* value, work_class */
} plangate_test;

/* A comparison is the set of orders that satisfy it. */
enum {
    PLANGATE_BELOW = 1,
    PLANGATE_EQUAL = 2,
    PLANGATE_ABOVE = 4,
};

/* The comments in plangate_test say which fields apply. */
typedef struct plangate_condition {
    const char *text; /* As WMS prints it: "EST_USED_ROWS > 50000". */
    plangate_test test;
    bool negated;
    bool any_case;
    plangate_operand operand;
    plangate_counter counter;
    plangate_attribute attribute;
    unsigned comparison;
    unsigned percent; /* The right side counts this many hundredths; 100 without the % operator. */
    uint64_t number;
    const char *value;
    const plangate_check *check;
    double threshold; /* `number` with its fraction. */
    bool certain;     /* CERTAIN: an unknown result counts as false. */
    const struct plangate_work_class *work_class;
    PLANGATE_RESERVED(2);
} plangate_condition;

typedef enum plangate_query_type {
    PLANGATE_SELECT,
    PLANGATE_INSERT,
    PLANGATE_UPDATE,
    PLANGATE_DELETE,
    PLANGATE_OTHER_STATEMENT, /* CONTROL, SET, DDL: WMS does not manage these. */
} plangate_query_type;

typedef struct plangate_aggregation {
    unsigned query_types; /* A bit for each plangate_query_type; none when aggregation is off. */
    unsigned wms_minutes;
    unsigned repository_minutes;
    unsigned execution_minutes;
} plangate_aggregation;

/* Strings that a script does not give are NULL. */
typedef struct plangate_rule {
    const char *name;
    uint32_t position; /* Among the script's rules. */
    plangate_rule_type type;
    bool any; /* OR: one true condition is enough. */
    uint32_t condition_count;
    const plangate_condition *conditions;
    plangate_level level;
    plangate_action action;
    const char *sql;
    const char *comment;
    plangate_aggregation aggregation;
    const char *file;
    uint64_t line;
    unsigned check_seconds; /* How often a Db2 threshold is checked; 0 for a rule of WMS. */
} plangate_rule;

/* WAIVE: lets the plans that match past one compilation rule, for a time. */
typedef struct plangate_waiver {
    const plangate_rule *rule;
    uint32_t position; /* Among the script's waivers. */
    const char *glob;  /* For a plan's file, name or key. */
    const char *until; /* Its last day: "2027-06-30". */
    int64_t expires;   /* The end of that day in UTC, in microseconds from 1970. */
    const char *comment;
    const char *file;
    uint64_t line;
} plangate_waiver;

/* A value of 0 turns the check off. */
typedef enum plangate_threshold {
    PLANGATE_MAX_CPU_BUSY,  /* percent */
    PLANGATE_MAX_MEM_USAGE, /* percent */
    PLANGATE_MAX_ROWS_FETCHED,
    PLANGATE_EXEC_TIMEOUT, /* minutes, as are the next two */
    PLANGATE_WAIT_TIMEOUT,
    PLANGATE_HOLD_TIMEOUT,
    PLANGATE_THRESHOLD_COUNT,
} plangate_threshold;

enum {
    PLANGATE_DEFAULT_MAX_CPU_BUSY = 100,
    PLANGATE_DEFAULT_MAX_MEM_USAGE = 85,
};

typedef enum plangate_service_state {
    PLANGATE_SERVICE_ACTIVE,
    PLANGATE_SERVICE_HOLD,
    PLANGATE_SERVICE_STOPPING, /* Stopped, with queries still executing. */
    PLANGATE_SERVICE_STOPPED,
} plangate_service_state;

typedef struct plangate_rule_list {
    uint32_t count;
    const plangate_rule *const *items; /* In the order of evaluation. */
} plangate_rule_list;

typedef struct plangate_service {
    const char *name;
    uint32_t position; /* Among the script's services. */
    bool predefined;
    unsigned priority; /* Its weight: from 1 for LOW to 6 for URGENT. */
    uint64_t thresholds[PLANGATE_MAX_THRESHOLDS];
    unsigned active_from; /* Minutes of the day; both ends are included. */
    unsigned active_to;
    bool keeps_plan;
    bool keeps_text;
    const char *sql_defaults;
    const char *comment;
    plangate_service_state state;
    plangate_rule_list compilation;
    plangate_rule_list execution;
} plangate_service;

typedef struct plangate_association {
    const plangate_rule *rule;
    const plangate_service *service;
} plangate_association;

/* The answer to INFO RULE or STATUS RULE with a name, as things stood at that command. */
typedef struct plangate_inquiry {
    const char *name;
    const plangate_rule *rule; /* NULL if the script had added no such rule. */
    uint32_t service_count;
    const char *const *services; /* Those that used it. */
    const char *file;
    uint64_t line;
} plangate_inquiry;

/* A part of Db2's workload definitions that has no counterpart here, and so is not applied. */
typedef struct plangate_omission {
    const char *message;
    const char *file;
    uint64_t line;
} plangate_omission;

typedef struct plangate_script {
    plangate_rule_list rules; /* In the order in which they were added. */
    uint32_t service_count;
    const plangate_service *const *services; /* HP_DEFAULT_SERVICE first. */
    uint32_t association_count;
    const plangate_association *associations; /* ALTER WMS CONN, without the HPS_ rules. */
    bool in_file_order; /* The script associates nothing, so every service has all its rules. */

    plangate_service_state state;
    uint64_t thresholds[PLANGATE_MAX_THRESHOLDS];
    unsigned statistics_seconds; /* STATS_INTERVAL */
    unsigned rule_seconds;       /* RULE_INTERVAL */
    unsigned rule_delay_minutes; /* RULE_INTERVAL_QUERY_EXEC_TIME */

    uint32_t waiver_count;
    const plangate_waiver *const *waivers;
    uint32_t inquiry_count;
    const plangate_inquiry *const *inquiries;
    uint32_t omission_count;
    const plangate_omission *const *omissions;
} plangate_script;

/* Never changes once parsed, so threads may share it. It owns everything that it hands out. */
typedef struct plangate_rules plangate_rules;

typedef struct plangate_rules_options {
    const char *path; /* Names the script in errors; OBEY looks beside it. */
    bool allow_obey;  /* Lets the script read any file that the process can. */
    bool strict;      /* Refuses whatever a real WMS would. */
    PLANGATE_RESERVED(4);
} plangate_rules_options;

/* Runs the script in `size` bytes of UTF-8 `text`, which is not kept. `options` may be NULL.
 * On PLANGATE_OK the caller owns *rules; otherwise it is NULL. */
PLANGATE_API plangate_status plangate_rules_parse(const char *text, size_t size,
                                                  const plangate_rules_options *options,
                                                  plangate_rules **rules, plangate_error *error);

PLANGATE_API void plangate_rules_free(plangate_rules *rules);

PLANGATE_API const plangate_script *plangate_rules_script(const plangate_rules *rules);

/* A service by its exact name or, failing that, in any letter case; NULL if there is none. */
PLANGATE_API const plangate_service *plangate_rules_service(const plangate_rules *rules,
                                                            const char *name);

/* A rule by its name in any letter case; NULL if there is none. */
PLANGATE_API const plangate_rule *plangate_rules_rule(const plangate_rules *rules,
                                                      const char *name);

/* Whether one of the service's lists has the rule, or the rule leads clients to the service. */
PLANGATE_API bool plangate_service_uses(const plangate_rules *rules,
                                        const plangate_service *service, const plangate_rule *rule);

/* Calls `report` for each rule that is never associated, can never be true, or is hidden by an
 * earlier one. The warning holds during the call. */
PLANGATE_API void plangate_rules_review(const plangate_rules *rules,
                                        void (*report)(void *context, const plangate_rule *rule,
                                                       const plangate_error *warning),
                                        void *context);

/* The script that applies when a user gives none. */
PLANGATE_API plangate_text plangate_bundled_policy(void);

/* The words that scripts and reports use for these values. */
PLANGATE_API const char *plangate_rule_type_name(plangate_rule_type type);
PLANGATE_API const char *plangate_level_name(plangate_level level);
PLANGATE_API const char *plangate_action_name(plangate_action action);
PLANGATE_API const char *plangate_counter_name(plangate_counter counter);
PLANGATE_API const char *plangate_query_type_name(plangate_query_type type);
PLANGATE_API const char *plangate_threshold_name(plangate_threshold threshold);
PLANGATE_API const char *plangate_priority_name(unsigned priority);
PLANGATE_API const char *plangate_service_state_name(plangate_service_state state);

#endif
