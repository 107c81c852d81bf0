/* The plan model, which is the same for every engine. Include <plangate.h>.
 *
 * A figure that the text does not give is NAN. The library allocates these structures and only
 * ever adds fields at their end. */
#ifndef PLANGATE_PLAN_H
#define PLANGATE_PLAN_H

#include "estimates.h"

/* In place of an operator's or a fragment's position: there is none. */
#define PLANGATE_NONE UINT32_MAX

typedef enum plangate_kind {
    PLANGATE_KIND_OTHER,
    PLANGATE_KIND_ROOT,
    PLANGATE_KIND_SCAN, /* Reads a table or an index. */
    PLANGATE_KIND_JOIN,
    PLANGATE_KIND_EXCHANGE,
    PLANGATE_KIND_AGGREGATE,
    PLANGATE_KIND_SORT,
    PLANGATE_KIND_UNION,
    PLANGATE_KIND_LIMIT,
    PLANGATE_KIND_MATERIALIZE,
    PLANGATE_KIND_VALUES,
    PLANGATE_KIND_INSERT,
    PLANGATE_KIND_UPDATE,
    PLANGATE_KIND_DELETE,
    PLANGATE_KIND_ROUTINE,
    PLANGATE_KIND_UTILITY,
    PLANGATE_KIND_CONTROL,
    PLANGATE_KIND_UNKNOWN, /* Not in the engine's table of operators. */
} plangate_kind;

/* What an operator is to its parent. */
typedef enum plangate_role {
    PLANGATE_ROLE_INPUT,
    PLANGATE_ROLE_OUTER,
    PLANGATE_ROLE_INNER,
    PLANGATE_ROLE_SUBPLAN,
    PLANGATE_ROLE_INITPLAN,
    PLANGATE_ROLE_CTE,
} plangate_role;

typedef enum plangate_join_method {
    PLANGATE_JOIN_NO_METHOD,
    PLANGATE_JOIN_NESTED,
    PLANGATE_JOIN_MERGE,
    PLANGATE_JOIN_HASH,
    PLANGATE_JOIN_STAR,
} plangate_join_method;

typedef enum plangate_join_type {
    PLANGATE_JOIN_INNER,
    PLANGATE_JOIN_LEFT,
    PLANGATE_JOIN_RIGHT,
    PLANGATE_JOIN_FULL,
    PLANGATE_JOIN_SEMI,
    PLANGATE_JOIN_ANTI,
    PLANGATE_JOIN_UNION,
} plangate_join_type;

/* How much of its table or index a scan reads. */
typedef enum plangate_access {
    PLANGATE_ACCESS_UNKNOWN,
    PLANGATE_ACCESS_FULL,
    PLANGATE_ACCESS_RANGE,
    PLANGATE_ACCESS_MDAM,
    PLANGATE_ACCESS_UNIQUE,
    PLANGATE_ACCESS_FULL_INDEX, /* No key bounds it, and it is not counted as a full table scan. */
} plangate_access;

typedef enum plangate_fragment_type {
    PLANGATE_FRAGMENT_MASTER,
    PLANGATE_FRAGMENT_ESP,
    PLANGATE_FRAGMENT_DAM,
    PLANGATE_FRAGMENT_PARALLEL,
    PLANGATE_FRAGMENT_REMOTE,
} plangate_fragment_type;

/* Bits of plangate_operator.traits. */
enum {
    PLANGATE_BLOCKING = 1 << 0,    /* Reads all its input before it returns a row. */
    PLANGATE_BROADCAST = 1 << 1,   /* Sends every row to every receiver. */
    PLANGATE_KEEPS_ORDER = 1 << 2, /* An exchange that merges, or a hash join that cannot spill. */
    PLANGATE_FILTERED = 1 << 3,    /* Applies a predicate that is no key. */
    PLANGATE_HAS_CONDITION = 1 << 4, /* A join that prints a predicate of its own. */
    PLANGATE_CORRELATED = 1 << 5,    /* Uses outer values. Sought where it changes a figure. */
    PLANGATE_PRODUCT = 1 << 6,       /* A join that seems to pair every row with every row. */
    PLANGATE_PARTIAL = 1 << 7,       /* One stage of an aggregate that has several. */
    PLANGATE_NATURAL = 1 << 8,       /* A natural join. */
    PLANGATE_VIA_INDEX = 1 << 9,     /* A scan of an index. */
    PLANGATE_NAME_CUT = 1 << 10,     /* `table` or `index` may be only the start of the name. */
    PLANGATE_HIDES_WORK = 1 << 11,   /* May read rows that the plan does not show. */
    PLANGATE_ROW_BY_ROW = 1 << 12,   /* A write that finds its rows through a cursor. */
    PLANGATE_STEERED = 1 << 13,      /* On the root: the shape was forced by hand. */
    PLANGATE_KEEPS_ROWS = 1 << 14,   /* Runs its input once, however often it is asked itself. */
    PLANGATE_FETCHES = 1 << 15,      /* A scan that gets rows for the row ids from below. */
    PLANGATE_FEEDS_FETCH = 1 << 16,  /* An index scan whose rows are counted at that fetch. */
    PLANGATE_EARLY_OUT = 1 << 17,    /* A join for which one match is enough. */
    PLANGATE_SPILLS = 1 << 18,       /* It wrote to disk, or is expected to. */
    PLANGATE_DISABLED = 1 << 19,     /* The planner used it although a setting forbids that. */
    PLANGATE_WINDOW = 1 << 20,       /* Computes window functions. */
};

typedef enum plangate_token_type {
    PLANGATE_TOKEN_TEXT,       /* The engine's own words and names. */
    PLANGATE_TOKEN_NUMBER,     /* A figure, perhaps with a unit. */
    PLANGATE_TOKEN_EXPRESSION, /* SQL, which may hold literals. */
    PLANGATE_TOKEN_DATA,       /* Column values without quotes. */
} plangate_token_type;

/* One thing that the engine printed about an operator. Keys may repeat. */
typedef struct plangate_token {
    plangate_text key;   /* Whole, where a cut key has one reading. */
    plangate_text value; /* Wrapped lines are joined. */
    plangate_token_type type;
} plangate_token;

/* Operators stand in preorder: the root is at position 0, an operator's first child follows it,
 * and each further child stands at the `end` of the one before. */
typedef struct plangate_operator {
    uint32_t id;       /* The engine's own number, or counted from 1. */
    uint32_t parent;   /* A position; PLANGATE_NONE for the root. */
    uint32_t end;      /* The position after its last descendant. */
    uint32_t fragment; /* A position among the plan's fragments. */
    uint64_t line;

    plangate_text name;  /* In lower case. */
    plangate_text table; /* As fully qualified as the text has it. */
    plangate_text alias;
    plangate_text index;
    plangate_text condition; /* A join's predicate. */

    plangate_kind kind;
    plangate_role role;
    plangate_join_method join_method;
    plangate_join_type join_type;
    plangate_access access;
    uint32_t traits;
    uint32_t parallel_join_type; /* 1: matching partitions; 2: one side is replicated; else 0. */
    uint32_t senders;            /* An exchange's instances below; 0 if not printed. */
    uint32_t receivers;          /* An exchange's instances above; 0 if not printed. */
    uint32_t token_count;
    const plangate_token *tokens;
    const uint32_t *refs; /* Positions of shared or recursive subplans that it also reads. */
    uint32_t ref_count;

    double rows;                  /* Per request, as printed. */
    double requests;              /* How often it runs: printed, or derived from tree and costs. */
    plangate_estimate total_rows; /* Over all requests and processes, and within any row limit. */
    plangate_estimate accessed;   /* Rows that a scan reads or a write changes. */
    double cost;                  /* Its inputs included. */
    double own_cost;
    double memory_kb;
    double memory_quota_kb;
    double max_rows;    /* The optimizer's upper bound on its total rows. */
    double actual_rows; /* Over all requests, when the statement ran; as are the rest. */
    double actual_requests;
    double removed_rows; /* By its filter. */
    double actual_ms;    /* Its inputs included. */
    double own_ms;
    double spilled_kb;
    double lossy_blocks;
    double heap_fetches;
    double missing_workers; /* Planned, and not launched. */
    double actual_pages;    /* Found in the cache or read, its inputs included. */
} plangate_operator;

/* A part of the plan that runs in processes of its own. A parent stands before its children. */
typedef struct plangate_fragment {
    uint32_t id;     /* The engine's own number where it has one. */
    uint32_t parent; /* A position; PLANGATE_NONE for the master. */
    uint32_t top;    /* The position of its topmost operator; 0 for a master that has none. */
    plangate_fragment_type type;
    uint32_t instances;   /* 0 if the text does not say. */
    plangate_text server; /* These three are a remote fragment's, where they are known. */
    plangate_text server_type;
    plangate_text statement;
} plangate_fragment;

/* A warning that the compiler gave for the statement. */
typedef struct plangate_warning {
    plangate_text code;
    plangate_text message;
    uint64_t line;
    bool missing_statistics;
} plangate_warning;

/* Whether a statement can be cancelled while it waits for a remote source. From best to worst. */
typedef enum plangate_cancelling {
    PLANGATE_NOT_REMOTE, /* It has no remote fragment, so the question does not arise. */
    PLANGATE_CANCELLABLE,
    PLANGATE_MAYBE_CANCELLABLE,
    PLANGATE_NOT_CANCELLABLE,
} plangate_cancelling;

typedef struct plangate_summary {
    const char *dialect;   /* "neoview", "db2", "postgresql", "mysql", "oracle" or "impala" */
    const char *layout;    /* "f", "n", "function", "exfmt", "expln", "text", "table" or "json" */
    const char *cost_unit; /* "seconds", "timerons" or "cost units" */
    uint64_t line;
    plangate_text name;
    plangate_text statement;
    uint64_t prepare_line; /* Renderings of one PREPARE share it; 0 if the text has none. */
    uint32_t operator_count;
    uint32_t fragment_count;
    uint32_t warning_count;
    const plangate_warning *warnings;
    const plangate_estimate *estimates; /* One for each plangate_operand. */
    const char *remark;                 /* On how to read the figures; may be NULL. */
    plangate_cancelling cancelling;
    uint32_t cancel_reason_count;
    const char *const *cancel_reasons;
    uint64_t executions; /* How many runs of the statement this one plan stands for; mostly 1. */
    plangate_text parameters; /* Their values, where a log has them. They are literals. */
    /* The SQL file that a dump names as its statement's. If there is one, `line` and the lines of
     * all operators are the statement's in that file. Otherwise NULL. */
    const char *source_file;
} plangate_summary;

/* Never changes once read, so threads may share it. It owns everything that it hands out. */
typedef struct plangate_plan plangate_plan;

PLANGATE_API void plangate_plan_free(plangate_plan *plan);

PLANGATE_API const plangate_summary *plangate_plan_summary(const plangate_plan *plan);

/* Both return NULL for a position past the last, PLANGATE_NONE included. */
PLANGATE_API const plangate_operator *plangate_plan_operator(const plangate_plan *plan,
                                                             uint32_t position);
PLANGATE_API const plangate_fragment *plangate_plan_fragment(const plangate_plan *plan,
                                                             uint32_t position);

/* Identifies the statement: a hash of its SQL without literals, comments, blanks and letter case;
 * failing that, of its name or its tables. */
PLANGATE_API uint64_t plangate_plan_key(const plangate_plan *plan);

/* The same for SQL without a plan. */
PLANGATE_API uint64_t plangate_sql_key(plangate_text sql);

/* Whether an estimate came from the operator at `position`. If so, `*part` is what that operator
 * gave to it; an unknown part shows where the text falls short. */
PLANGATE_API bool plangate_plan_source(const plangate_plan *plan, plangate_operand operand,
                                       uint32_t position, plangate_estimate *part);

/* What to dump to learn an estimate that this plan lacks or only bounds. */
PLANGATE_API const char *plangate_plan_remedy(const plangate_plan *plan, plangate_operand operand);

/* An operator's first token with this key, in any letter case; NULL if it has none. */
PLANGATE_API const plangate_token *plangate_operator_token(const plangate_operator *op,
                                                           const char *key);

/* The figure that a token starts with, or NAN. */
PLANGATE_API double plangate_token_number(const plangate_token *token);

/* Copies SQL to `out`, with `?` for each literal and a blank for each comment, and returns the size
 * written, which is at most `sql.size`. An engine may cut a literal across two tokens: pass the
 * same `in_literal`, false at first, for all the tokens of an operator. It may be NULL. */
PLANGATE_API size_t plangate_mask_literals(plangate_text sql, char *out, bool *in_literal);

/* The same by the quoting rules of the plan's own engine. `plan` may be NULL. */
PLANGATE_API size_t plangate_plan_mask(const plangate_plan *plan, plangate_text sql, char *out,
                                       bool *in_literal);

/* The words that reports use for these values. */
PLANGATE_API const char *plangate_kind_name(plangate_kind kind);
PLANGATE_API const char *plangate_role_name(plangate_role role);
PLANGATE_API const char *plangate_join_method_name(plangate_join_method method);
PLANGATE_API const char *plangate_join_type_name(plangate_join_type type);
PLANGATE_API const char *plangate_access_name(plangate_access access);
PLANGATE_API const char *plangate_cancelling_name(plangate_cancelling cancelling);
PLANGATE_API const char *plangate_fragment_type_name(plangate_fragment_type type);

#endif
