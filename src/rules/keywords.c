#include "rules/keywords.h"

#include "wms.tab.h"

// clang-format off
static const struct keyword keywords[] = {
    {"ADD", ADD, 0}, {"ALTER", ALTER, 0}, {"DELETE", DELETE, PLANGATE_DELETE},
    {"START", START, 0}, {"STOP", STOP, 0}, {"RELEASE", RELEASE, 0}, {"IMMEDIATE", IMMEDIATE, 0},
    {"RULE", RULE, 0}, {"SERVICE", SERVICE, 0}, {"WMS", WMS, 0}, {"ADMIN", ADMIN, 0},
    {"COMMENT", COMMENT, 0}, {"RESET", RESET, 0}, {"STATS", STATS, 0},

    {"CONN", CONN, PLANGATE_RULE_CONN}, {"COMP", COMP, PLANGATE_RULE_COMP}, {"EXEC", EXEC, PLANGATE_RULE_EXEC},
    {"AND", LOGIC, false}, {"OR", LOGIC, true}, {"NOT", NOT, 0}, {"KNOWN", KNOWN, 0},

    {"NO-WARN", LEVEL, PLANGATE_WARN_NONE},
    {"WARN-LOW", LEVEL, PLANGATE_WARN_LOW},
    {"WARN-MEDIUM", LEVEL, PLANGATE_WARN_MEDIUM},
    {"WARN-HIGH", LEVEL, PLANGATE_WARN_HIGH},

    {"NO-ACTION", NO_ACTION, PLANGATE_ACTION_NONE},
    {"SQL_CMD", SQL_CMD, PLANGATE_ACTION_SQL},
    {"HOLD", HOLD, PLANGATE_ACTION_HOLD},
    {"REJECT", ACTION, PLANGATE_ACTION_REJECT},
    {"CANCEL", ACTION, PLANGATE_ACTION_CANCEL},

    {"CERTAIN", CERTAIN, 0},
    {"NOT_CANCELLABLE", OWN_FLAG, PLANGATE_TEST_NOT_CANCELLABLE},
    {"REGRESSED", OWN_FLAG, PLANGATE_TEST_REGRESSED},
    {"NEW_STATEMENT", OWN_FLAG, PLANGATE_TEST_NEW_STATEMENT},
    {"WASTEFUL", OWN_FLAG, PLANGATE_TEST_WASTEFUL},
    {"OPERATOR", GLOB_FLAG, PLANGATE_TEST_OPERATOR},
    {"TABLE", GLOB_FLAG, PLANGATE_TEST_TABLE},
    {"FULL_SCAN", GLOB_FLAG, PLANGATE_TEST_FULL_SCAN},
    {"DIALECT", GLOB_FLAG, PLANGATE_TEST_DIALECT},
    {"FINDING", GLOB_FLAG, PLANGATE_TEST_FINDING},
    {"WAIVE", WAIVE, 0}, {"FOR", FOR, 0}, {"UNTIL", UNTIL, 0},

    {"SESSION", ATTRIBUTE, PLANGATE_SESSION},
    {"LOGIN", ATTRIBUTE, PLANGATE_LOGIN},
    {"APPL", ATTRIBUTE, PLANGATE_APPL},
    {"DSN", ATTRIBUTE, PLANGATE_DSN},
    {"FILE", ATTRIBUTE, PLANGATE_FILE},

    {"USED_ROWS", COUNTER, PLANGATE_USED_ROWS},
    {"ACCESSED_ROWS", COUNTER, PLANGATE_ACCESSED_ROWS},
    {"TOTAL_MEM_ALLOC", COUNTER, PLANGATE_TOTAL_MEM_ALLOC},
    {"CPU_TIME", COUNTER, PLANGATE_CPU_TIME},
    {"ELAPSED_TIME", COUNTER, PLANGATE_ELAPSED_TIME},
    {"ROWS_RETURNED", COUNTER, PLANGATE_ROWS_RETURNED},

    {"AGGREGATE", AGGREGATE, 0}, {"QUERY_TYPE", QUERY_TYPE, 0},
    {"SELECT", STATEMENT_TYPE, PLANGATE_SELECT},
    {"INSERT", STATEMENT_TYPE, PLANGATE_INSERT},
    {"UPDATE", STATEMENT_TYPE, PLANGATE_UPDATE},
    {"WMS_INTERVAL", CYCLE_INTERVAL, CYCLE_WMS},
    {"REPOS_INTERVAL", CYCLE_INTERVAL, CYCLE_REPOSITORY},
    {"EXEC_INTERVAL", CYCLE_INTERVAL, CYCLE_EXECUTION},

    {"PRIORITY", PRIORITY, 0},
    {"LOW", RANK, 1}, {"LOW-MEDIUM", RANK, 2}, {"MEDIUM", RANK, 3},
    {"MEDIUM-HIGH", RANK, 4}, {"HIGH", RANK, 5}, {"URGENT", RANK, 6},

    {"MAX_CPU_BUSY", THRESHOLD, PLANGATE_MAX_CPU_BUSY},
    {"MAX_MEM_USAGE", THRESHOLD, PLANGATE_MAX_MEM_USAGE},
    {"MAX_ROWS_FETCHED", THRESHOLD, PLANGATE_MAX_ROWS_FETCHED},
    {"EXEC_TIMEOUT", THRESHOLD, PLANGATE_EXEC_TIMEOUT},
    {"WAIT_TIMEOUT", THRESHOLD, PLANGATE_WAIT_TIMEOUT},
    {"HOLD_TIMEOUT", THRESHOLD, PLANGATE_HOLD_TIMEOUT},

    {"ACTIVE", ACTIVE, 0}, {"TO", TO, 0}, {"SQL_DEFAULTS", SQL_DEFAULTS, 0},
    {"PLAN", KEEP, SERVICE_PLAN}, {"NO_PLAN", KEEP, SERVICE_NO_PLAN},
    {"TEXT", KEEP, SERVICE_TEXT}, {"NO_TEXT", KEEP, SERVICE_NO_TEXT},

    {"STATS_INTERVAL", SYSTEM_INTERVAL, INTERVAL_STATISTICS},
    {"RULE_INTERVAL", SYSTEM_INTERVAL, INTERVAL_RULES},
    {"RULE_INTERVAL_QUERY_EXEC_TIME", SYSTEM_INTERVAL, INTERVAL_RULE_DELAY},
};
// clang-format on

bool keyword_at(size_t position, struct keyword *keyword)
{
    if (position < COUNT_OF(keywords)) {
        *keyword = keywords[position];
        return true;
    }
    plangate_operand operand = (plangate_operand)(position - COUNT_OF(keywords));
    const plangate_operand_info *info = plangate_operand_describe(operand);
    if (info)
        *keyword = (struct keyword){info->name, info->is_flag ? FLAG : OPERAND, operand};
    return info;
}

int keyword_token(struct word *word)
{
    struct keyword keyword;
    char initial = to_upper(word->text.data[0]);
    for (size_t i = 0; keyword_at(i, &keyword); i++)
        if (keyword.word[0] == initial && text_is_nocase(word->text, keyword.word)) {
            word->value = keyword.value;
            return keyword.token;
        }
    return UNKNOWN_WORD;
}

static const char *word_for(int token, unsigned value)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i].token == token && keywords[i].value == value)
            return keywords[i].word;
    return NULL;
}

plangate_operand counter_partner(plangate_counter counter)
{
    static const plangate_operand partners[PLANGATE_COUNTER_COUNT] = {
        [PLANGATE_USED_ROWS] = PLANGATE_EST_USED_ROWS,
        [PLANGATE_ACCESSED_ROWS] = PLANGATE_EST_ACCESSED_ROWS,
        [PLANGATE_TOTAL_MEM_ALLOC] = PLANGATE_EST_TOTAL_MEMORY,
        [PLANGATE_CPU_TIME] = PLANGATE_EST_CPU_TIME,
        [PLANGATE_ELAPSED_TIME] = PLANGATE_OPERAND_COUNT,
        [PLANGATE_ROWS_RETURNED] = PLANGATE_EST_CARDINALITY,
    };
    return partners[counter];
}

const char *plangate_rule_type_name(plangate_rule_type type)
{
    static const char *const names[] = {"CONN", "COMP", "EXEC"};
    return names[type];
}

const char *plangate_level_name(plangate_level level)
{
    static const char *const names[] = {"none", "low", "medium", "high"};
    return names[level];
}

const char *plangate_action_name(plangate_action action)
{
    static const char *const names[] = {"NO-ACTION", "SQL_CMD", "HOLD", "REJECT", "CANCEL"};
    return names[action];
}

const char *plangate_counter_name(plangate_counter counter)
{
    return word_for(COUNTER, counter);
}

const char *plangate_query_type_name(plangate_query_type type)
{
    static const char *const names[] = {"SELECT", "INSERT", "UPDATE", "DELETE", "OTHER"};
    return names[type];
}

const char *plangate_threshold_name(plangate_threshold threshold)
{
    return word_for(THRESHOLD, threshold);
}

const char *plangate_priority_name(unsigned priority)
{
    return word_for(RANK, priority);
}

const char *plangate_service_state_name(plangate_service_state state)
{
    static const char *const names[] = {"ACTIVE", "HOLD", "STOPPING", "STOPPED"};
    return names[state];
}
