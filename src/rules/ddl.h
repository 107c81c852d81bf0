/* Db2's workload definitions, as rules. The grammar fills a draft, and a call applies it.
 *
 * A threshold or a work action becomes one rule, which applies in every service or in the one that
 * is named after its domain. Whatever has no counterpart is listed among the script's omissions. */
#ifndef RULES_DDL_H
#define RULES_DDL_H

#include <plangate/verdict.h>

struct script;
struct service;

enum ddl_measure {
    MEASURE_NONE, /* A work action that has no threshold. */
    MEASURE_COST,
    MEASURE_ROWS_READ,
    MEASURE_ROWS_RETURNED,
    MEASURE_CPU_TIME,
    MEASURE_TOTAL_TIME,
    MEASURE_OTHER,
};

enum ddl_response {
    RESPONSE_STOP,
    RESPONSE_FORCE,
    RESPONSE_CONTINUE,
    RESPONSE_REMAP,
    RESPONSE_OTHER, /* A work action that maps, counts or collects. */
};

/* Bits of a work class's types. CALL, DDL and LOAD have no plan, and so no bit. */
enum {
    WORK_READS = 1,
    WORK_WRITES = 2,
};

struct plangate_work_class {
    const char *name;
    const struct work_class_set *set;
    unsigned types;
    bool has_range;
    plangate_operand operand;
    double from;
    double to;
    bool is_opaque; /* It also asks for a data tag or a routine's schema, which no plan shows. */
    struct plangate_work_class *next; /* In the order of evaluation. */
};

struct work_class_set {
    const char *name;
    struct plangate_work_class *first;
    struct work_class_set *next;
};

/* Where a threshold, or the work actions of one set, apply. */
struct ddl_scope {
    const char *name;
    const struct service *service; /* NULL for the whole database. */
    bool is_statement;
    bool is_disabled;
    const struct work_class_set *classes;
    struct ddl_scope *next;
};

/* What a script and all that it obeys have defined. */
struct ddl_objects {
    struct work_class_set *class_sets;
    struct ddl_scope *action_sets;
    uint32_t count;
    bool has_any;
};

/* When a threshold or a work action acts, and how. */
struct ddl_control {
    enum ddl_measure measure;
    plangate_text predicate; /* All of it, as written. */
    double limit;
    uint64_t unit_seconds;
    double check_seconds;
    enum ddl_response response;
    plangate_text response_text; /* Empty to keep that of the threshold being altered. */
    plangate_text collection;
};

enum class_position {
    POSITION_LAST,
    POSITION_BEFORE,
    POSITION_AFTER,
    POSITION_AT,
};

struct ddl_draft {
    plangate_text threshold; /* The name of the one being altered. */
    struct ddl_scope *scope;
    struct work_class_set *class_set;
    struct plangate_work_class work_class;
    struct ddl_control control;
};

/* ddl.c */
bool ddl_begin(struct script *script, plangate_text verb);
/* Lists a whole statement as an omission, or only passes it. Returns its end, or NULL. */
const char *ddl_skip(struct script *script, plangate_text verb, bool is_omission);
bool ddl_omit(struct script *script, plangate_text place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Memory for one more object, set to zeros; NULL on failure. */
void *ddl_object(struct script *script, plangate_text place, size_t size);
/* `name` is empty for the database, and `superclass` for all but a service subclass. */
bool ddl_domain(struct script *script, plangate_text name, plangate_text superclass);
/* Puts the rules that apply in the service before its own. False when memory runs out. */
bool ddl_publish(plangate_rules *rules, struct service *service);

/* threshold.c */
bool threshold_create(struct script *script, plangate_text name, bool is_enabled);
bool threshold_alter(struct script *script);
bool threshold_alter_response(struct script *script);
bool threshold_enable(struct script *script, bool is_enabled);
bool threshold_drop(struct script *script, plangate_text name);
bool action_set_create(struct script *script, plangate_text name, plangate_text class_set);
bool action_set_select(struct script *script, plangate_text name);
bool work_action_add(struct script *script, plangate_text name, plangate_text work_class,
                     bool is_enabled);

/* work_class.c */
bool class_set_create(struct script *script, plangate_text name);
bool class_set_select(struct script *script, plangate_text name);
bool work_class_add(struct script *script, plangate_text name, enum class_position position,
                    plangate_text other);
/* Fails if there is none. */
const struct plangate_work_class *
work_class_named(struct script *script, const struct work_class_set *set, plangate_text name);
/* Whether it is the first class of its set that the statement fits. */
plangate_result work_class_test(const struct plangate_work_class *work_class,
                                const plangate_case *subject);

#endif
