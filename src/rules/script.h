/* The state that a script's commands change, and the calls that the grammar makes. A call that
 * fails has recorded why. Every `plangate_text` parameter is a slice of the script, and so also
 * says where an error is. */
#ifndef RULES_SCRIPT_H
#define RULES_SCRIPT_H

#include <plangate/rules.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/scan.h"
#include "rules/bounds.h"
#include "rules/ddl.h"

struct rule {
    plangate_rule view; /* First, so that a pointer to it is a pointer to this. */
    struct trigger trigger;
    const struct interval *intervals; /* One for each condition. */
    uint32_t uses;                    /* In association lists. */
    bool predefined;
    bool is_deleted;
    struct ddl_scope *scope; /* NULL for a rule of WMS. */
    bool is_disabled;
    struct waiver_index *waivers; /* NULL if it has none. */
    UT_hash_handle hh;
};

struct service {
    plangate_service view;
    unsigned own_thresholds; /* A bit for each that the script set on the service itself. */
    bool exists;             /* False while it has only been named in ALTER WMS CONN. */
    const char *named_in;    /* Where that was. */
    uint64_t named_at;
    const struct service *superclass;
    UT_hash_handle hh;
};

struct plangate_rules {
    plangate_script view;
    struct rule *rules; /* By name, in the order in which they were added. */
    struct service *services;
    LIST_OF(plangate_association) associations;
    LIST_OF(const plangate_waiver *) waivers;
    LIST_OF(const plangate_inquiry *) inquiries;
    LIST_OF(const plangate_omission *) omissions;
    struct ddl_objects ddl;
    bool associates;
    struct arena arena;
};

/* Which kind of word the grammar wants next; keywords may serve as names. */
enum word_mode {
    WORDS_KEYWORDS,
    WORDS_ONE_NAME,
    WORDS_NAMES, /* Up to the end of the command. */
    WORDS_VALUE,
    WORDS_SQL,
    WORDS_DDL, /* Up to the end of the statement. */
};

/* What one script and all that it obeys have in common. */
struct script_run {
    plangate_rules *rules;
    plangate_rules_options options;
    size_t bytes_read;
    plangate_status status;
    plangate_error *error;
};

enum {
    LONGEST_GLOB = 1024
};

/* A keyword or a number, with its place. */
struct word {
    plangate_text text;
    uint64_t value;
};

/* The parts of a rule, in the order in which WMS wants them. */
enum rule_stage {
    STAGE_LOGIC,
    STAGE_CONDITIONS,
    STAGE_LEVEL,
    STAGE_ACTION,
    STAGE_AGGREGATION,
};

struct rule_draft {
    plangate_rule view;
    plangate_text name;
    plangate_condition conditions[PLANGATE_MAX_CONDITIONS];
    enum rule_stage stage;
    bool has_level;
    bool has_action;
    bool has_aggregation;
    bool replaces;
};

/* One file of a script. */
struct script {
    struct scan scan;
    struct script_run *run;
    const struct script *obeyed_by;
    const char *path;
    const char *identity; /* The file and the section, for finding cycles. */
    uint64_t first_line;
    const char *counted_to; /* Lines are counted only when one is asked for. */
    uint64_t counted_lines;

    enum word_mode mode;
    plangate_text last_token;
    bool in_command;
    bool prompted; /* The file has shown a prompt, so output may follow a command. */
    bool in_sql_mode;
    bool in_ddl; /* The latest command is Db2's. */

    struct rule_draft draft;
    struct ddl_draft ddl;
    struct service *service; /* The one being changed. */
    LIST_OF(const plangate_rule *) listed;
};

/* script.c */
bool wms_run(struct script *script);
bool script_run_text(struct script_run *run, struct script *script, plangate_text text);
uint64_t script_line(struct script *script, plangate_text place);
bool script_fail(struct script *script, plangate_text place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool script_no_memory(struct script_run *run);
const char *script_keep(struct script *script, plangate_text text);

/* Fails under `strict`. */
bool script_extension(struct script *script, plangate_text place);

/* words.c */

/* A name, folded to upper case unless it is quoted; NULL on failure. */
const char *script_name(struct script *script, plangate_text name);

/* "owner.name"; NULL on failure. */
const char *script_qualified_name(struct script *script, const char *owner, const char *name);

/* A kept copy without its quotes, if it has no more than `most` characters; otherwise NULL. */
const char *script_string(struct script *script, plangate_text string, size_t most,
                          const char *what);
const char *script_sql(struct script *script, plangate_text string);
const char *script_comment(struct script *script, plangate_text string);
bool script_in_range(struct script *script, struct word number, plangate_text what, uint64_t least,
                     uint64_t most);

/* obey.c */
bool script_obey(struct script *script, plangate_text operand);

/* rule.c */
enum cycle_interval {
    CYCLE_WMS,
    CYCLE_REPOSITORY,
    CYCLE_EXECUTION,
    CYCLE_INTERVAL_COUNT,
};
bool rule_begin(struct script *script, bool replaces, plangate_rule_type type, plangate_text name);
bool rule_logic(struct script *script, struct word logic);
bool rule_level(struct script *script, struct word level);
bool rule_action(struct script *script, struct word action, plangate_text sql);
bool rule_aggregate(struct script *script, plangate_text place, bool is_on);
bool rule_aggregate_interval(struct script *script, struct word interval, struct word minutes);
bool rule_end(struct script *script, plangate_text comment);
bool rule_delete(struct script *script, plangate_text name);
bool rule_remove(struct script *script, struct rule *rule, plangate_text place);
struct rule *rule_named(struct script *script, plangate_text name);
struct rule *rule_find(const plangate_rules *rules, const char *name);
bool rules_predefine(plangate_rules *rules);

/* Enters a stage of the written order, which only `strict` enforces. */
bool rule_enter(struct script *script, enum rule_stage stage, plangate_text place);

/* waiver.c */
bool waiver_add(struct script *script, plangate_text name, plangate_text glob, plangate_text date,
                plangate_text comment);

/* Drops those of deleted rules, and indexes the rest. False when memory runs out. */
bool waivers_publish(plangate_rules *rules);

/* inquiry.c: `command` is a whole INFO or STATUS command. */
bool inquiry_add(struct script *script, plangate_text command);

/* condition.c */
struct comparison {
    plangate_text text;
    unsigned orders;
    unsigned percent;
};
bool condition_estimate(struct script *script, struct word operand, struct comparison comparison,
                        struct word number);
bool condition_flag(struct script *script, plangate_test test, struct word keyword,
                    struct word operand);
bool condition_glob(struct script *script, struct word keyword, plangate_text glob);
/* Puts NOT, or else CERTAIN, before the last condition. */
bool condition_qualify(struct script *script, plangate_text place, bool negates);
bool condition_counter(struct script *script, struct word counter, struct comparison comparison,
                       struct word right, bool is_estimate);
bool condition_client(struct script *script, struct word attribute, plangate_text value,
                      bool any_case);

/* service.c */
enum system_interval {
    INTERVAL_STATISTICS,
    INTERVAL_RULES,
    INTERVAL_RULE_DELAY,
};
enum service_flag {
    SERVICE_NO_PLAN,
    SERVICE_PLAN,
    SERVICE_NO_TEXT,
    SERVICE_TEXT,
};
bool services_predefine(plangate_rules *rules);
/* Finds the service, or enters it: it may exist on the server. NULL on failure. */
struct service *service_named(struct script *script, plangate_text name);
/* The same for a name that is kept and folded already. */
struct service *service_called(struct script *script, const char *folded, plangate_text name);
bool service_add(struct script *script, plangate_text name);
bool service_select(struct script *script, plangate_text name);
bool service_delete(struct script *script, plangate_text name);
bool service_set_state(struct script *script, plangate_text name, plangate_service_state state);
/* A NULL service stands for the system. */
bool service_threshold(struct script *script, struct service *service, struct word threshold,
                       struct word number);
bool service_window(struct script *script, struct word from, struct word to);
void service_flag(struct script *script, enum service_flag flag);
bool system_interval(struct script *script, struct word interval, struct word number);

/* association.c */
bool list_rule(struct script *script, plangate_rule_type type, plangate_text name);
void list_end(struct script *script, plangate_rule_type type);
void connections_begin(struct script *script);
bool connections_add(struct script *script, plangate_text service_name);
void associations_drop(plangate_rules *rules, const plangate_service *service);

/* publish.c */
void script_publish(struct script_run *run);

#endif
