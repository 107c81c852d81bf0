/* The lines below a node, or its fields in JSON: keeps each, and takes from it what the passes
 * need. */
#include "base/number.h"
#include "engines/postgresql/reader.h"

enum meaning {
    MEANS_NOTHING,
    MEANS_FILTER,
    MEANS_JOIN_FILTER,
    MEANS_JOIN_CONDITION,
    MEANS_KEY,
    MEANS_STORAGE_FILTER,
    MEANS_RUN_CONDITION,
    MEANS_ORDER,
    MEANS_VALUES,
    MEANS_ROWS_SCANNED,
    MEANS_REMOVED,
    MEANS_WORKERS_PLANNED,
    MEANS_WORKERS_LAUNCHED,
    MEANS_SINGLE_COPY,
    MEANS_MEMORY,
    MEANS_BUFFERS,
    MEANS_PAGES,
    MEANS_EXTRA_TEXT,
    MEANS_HEAP_BLOCKS,
    MEANS_LOSSY_BLOCKS,
    MEANS_HEAP_FETCHES,
    MEANS_DISK_KB,
    MEANS_BATCHES,
    MEANS_DISABLED,
    MEANS_REMOTE_SQL,
    MEANS_FOREIGN_FILE,
    MEANS_MERGE_KEY,
    MEANS_ROWS_OUT,
    MEANS_SETTINGS,
    MEANS_EXECUTION_TIME,
};

// clang-format off
#define KEY(name, type, meaning) {NAME(name), PLANGATE_TOKEN_##type, MEANS_##meaning}

static const struct detail {
    struct name name;
    plangate_token_type type;
    enum meaning meaning;
} rows[] = {
    KEY("batches",                       TEXT,       MEMORY),
    KEY("buckets",                       TEXT,       MEMORY),
    KEY("buffers",                       TEXT,       BUFFERS),
    KEY("cache key",                     EXPRESSION, VALUES),
    KEY("disabled",                      TEXT,       DISABLED),
    KEY("disk usage",                    NUMBER,     DISK_KB),
    KEY("execution time",                NUMBER,     EXECUTION_TIME),
    KEY("executor memory",               TEXT,       NOTHING),
    KEY("extra text",                    TEXT,       EXTRA_TEXT),
    KEY("filter",                        EXPRESSION, FILTER),
    KEY("foreign file",                  TEXT,       FOREIGN_FILE),
    KEY("full-sort groups",              TEXT,       MEMORY),
    KEY("function call",                 EXPRESSION, VALUES),
    KEY("functions",                     TEXT,       NOTHING),
    KEY("group key",                     EXPRESSION, VALUES),
    KEY("hash batches",                  NUMBER,     BATCHES),
    KEY("hash cond",                     EXPRESSION, JOIN_CONDITION),
    KEY("hash key",                      EXPRESSION, VALUES),
    KEY("hashagg batches",               NUMBER,     BATCHES),
    KEY("heap blocks",                   TEXT,       HEAP_BLOCKS),
    KEY("heap fetches",                  NUMBER,     HEAP_FETCHES),
    KEY("hits",                          TEXT,       NOTHING),
    KEY("i/o timings",                   TEXT,       NOTHING),
    KEY("index cond",                    EXPRESSION, KEY),
    KEY("index searches",                TEXT,       NOTHING),
    KEY("join filter",                   EXPRESSION, JOIN_FILTER),
    KEY("local hit blocks",              NUMBER,     PAGES),
    KEY("local read blocks",             NUMBER,     PAGES),
    KEY("lossy heap blocks",             NUMBER,     LOSSY_BLOCKS),
    KEY("memory",                        TEXT,       NOTHING),
    KEY("merge cond",                    EXPRESSION, JOIN_CONDITION),
    KEY("merge key",                     EXPRESSION, MERGE_KEY),
    KEY("one-time filter",               EXPRESSION, VALUES),
    KEY("optimizer",                     TEXT,       NOTHING),
    KEY("options",                       TEXT,       NOTHING),
    KEY("order by",                      EXPRESSION, ORDER),
    KEY("output",                        EXPRESSION, VALUES),
    KEY("partitions selected",           TEXT,       NOTHING),
    KEY("planned partitions",            TEXT,       MEMORY),
    KEY("planning time",                 TEXT,       NOTHING),
    KEY("pre-sorted groups",             TEXT,       MEMORY),
    KEY("query identifier",              TEXT,       NOTHING),
    KEY("recheck cond",                  EXPRESSION, KEY),
    KEY("remote filter",                 EXPRESSION, STORAGE_FILTER),
    KEY("remote index filter",           EXPRESSION, STORAGE_FILTER),
    KEY("remote sql",                    EXPRESSION, REMOTE_SQL),
    KEY("rows out",                      TEXT,       ROWS_OUT),
    KEY("rows removed by filter",        NUMBER,     REMOVED),
    KEY("rows removed by index recheck", NUMBER,     REMOVED),
    KEY("rows removed by join filter",   NUMBER,     REMOVED),
    KEY("run condition",                 EXPRESSION, RUN_CONDITION),
    KEY("settings",                      EXPRESSION, SETTINGS),
    KEY("shared hit blocks",             NUMBER,     PAGES),
    KEY("shared read blocks",            NUMBER,     PAGES),
    KEY("single copy",                   TEXT,       SINGLE_COPY),
    KEY("sort key",                      EXPRESSION, ORDER),
    KEY("sort method",                   TEXT,       MEMORY),
    KEY("storage",                       TEXT,       MEMORY),
    KEY("storage filter",                EXPRESSION, STORAGE_FILTER),
    KEY("storage index filter",          EXPRESSION, STORAGE_FILTER),
    KEY("storage index rows scanned",    NUMBER,     ROWS_SCANNED),
    KEY("storage table rows scanned",    NUMBER,     ROWS_SCANNED),
    KEY("subplans removed",              NUMBER,     NOTHING),
    KEY("table function call",           EXPRESSION, VALUES),
    KEY("task count",                    NUMBER,     NOTHING),
    KEY("tasks shown",                   TEXT,       NOTHING),
    KEY("temp read blocks",              NUMBER,     PAGES),
    KEY("tid cond",                      EXPRESSION, KEY),
    KEY("timing",                        TEXT,       NOTHING),
    KEY("total runtime",                 NUMBER,     EXECUTION_TIME),
    KEY("vectorized filter",             EXPRESSION, FILTER),
    KEY("wal",                           TEXT,       NOTHING),
    KEY("work_mem used",                 TEXT,       MEMORY),
    KEY("work_mem wanted",               TEXT,       MEMORY),
    KEY("workers launched",              NUMBER,     WORKERS_LAUNCHED),
    KEY("workers planned",               NUMBER,     WORKERS_PLANNED),
};
// clang-format on

const struct name_table postgresql_details = NAME_TABLE(rows);

static double figure_after(plangate_text text, const char *label)
{
    text = text_after(text, text_find_nocase(text, label));
    return text_take_nocase(&text, label) ? number_take(&text) : NAN;
}

static void add_to(double *sum, double more)
{
    if (!isnan(more))
        *sum = isnan(*sum) ? more : *sum + more;
}

static void note_disk(plangate_operator *op, double kb)
{
    if (kb > 0) {
        add_to(&op->spilled_kb, kb);
        op->traits |= PLANGATE_SPILLS;
    }
}

/* As in "external merge  Disk: 2304kB", "65536  Batches: 256" or "5  Disk Usage: 712kB". */
static void read_memory(plangate_operator *op, plangate_text key, plangate_text value)
{
    note_disk(op, figure_after(value, "Disk:"));
    note_disk(op, figure_after(value, "Disk Usage:"));
    double batches =
        text_is_nocase(key, "Batches") ? number_take(&value) : figure_after(value, "Batches:");
    if (batches > 1 || text_is_nocase(key, "Work_mem wanted") || text_starts_nocase(value, "Disk"))
        op->traits |= PLANGATE_SPILLS;
}

/* As in "shared hit=3 read=7 dirtied=1, temp read=2 written=2". The root's first line is its own,
 * and a second is that of planning. */
static void read_buffers(plangate_operator *op, plangate_text value)
{
    if (!isnan(op->actual_pages) || isnan(op->actual_requests))
        return;
    for (size_t size; (size = text_span_any(value, "=")) < value.size;) {
        plangate_text before = text_head(value, size);
        value = text_drop(value, size + 1);
        if (text_ends_nocase(before, " hit") || text_ends_nocase(before, " read"))
            add_to(&op->actual_pages, number_take(&value));
    }
}

/* Greenplum's "Avg 50.0 rows x 2 workers" or "7 rows". */
static void read_rows_out(plangate_operator *op, plangate_text value)
{
    bool is_average = text_take_nocase(&value, "Avg");
    double rows_out = number_take(&value);
    op->actual_rows = is_average ? rows_out * figure_after(value, " x") : rows_out;
}

static void read_condition(struct node *node, enum meaning meaning, plangate_text value)
{
    plangate_operator *op = &node->op;
    bool is_join = op->kind == PLANGATE_KIND_JOIN;
    if (is_join && !text_is_nocase(value, "true")) {
        op->traits |= PLANGATE_HAS_CONDITION;
        op->condition = op->condition.size ? op->condition : value;
    }
    if (meaning == MEANS_FILTER || meaning == MEANS_STORAGE_FILTER)
        op->traits |= PLANGATE_FILTERED;
    facts_of(node)->hides_removed_rows |= meaning == MEANS_STORAGE_FILTER;
    if (meaning == MEANS_KEY && op->kind == PLANGATE_KIND_SCAN)
        op->access = PLANGATE_ACCESS_RANGE;
}

/* A write of a foreign table is named like any other, and shows itself by its remote SQL. */
static void read_remote_sql(struct builder *builder, struct node *node, plangate_text sql)
{
    if (is_write(node->op.kind) && build_remote(builder, node))
        node->opens = PLANGATE_FRAGMENT_REMOTE;
    if (node->remote)
        node->remote->statement = sql;
}

void postgresql_worker_time(struct node *node, double ms, double loops)
{
    struct node_facts *facts = facts_of(node);
    if (!(ms * loops >= 0))
        return;
    facts->has_worker_times = true;
    facts->workers_ms += ms * loops;
    facts->slowest_worker_ms = fmax(facts->slowest_worker_ms, ms * loops);
}

static void read_figure(struct node *node, enum meaning meaning, double figure)
{
    plangate_operator *op = &node->op;
    struct node_facts *facts = facts_of(node);
    if (meaning == MEANS_REMOVED)
        add_to(&op->removed_rows, figure * op->actual_requests);
    else if (meaning == MEANS_WORKERS_PLANNED && figure >= 0 && figure < 1e6)
        op->senders = (uint32_t)figure;
    else if (meaning == MEANS_WORKERS_LAUNCHED)
        facts->workers_launched = figure;
    else if (meaning == MEANS_ROWS_SCANNED)
        facts->rows_scanned = fmax(facts->rows_scanned, figure);
    else if (meaning == MEANS_LOSSY_BLOCKS)
        add_to(&op->lossy_blocks, figure);
    else if (meaning == MEANS_PAGES)
        add_to(&op->actual_pages, figure);
    else if (meaning == MEANS_HEAP_FETCHES)
        op->heap_fetches = figure;
    else if (meaning == MEANS_DISK_KB)
        note_disk(op, figure);
    else if (meaning == MEANS_BATCHES && figure > 1)
        op->traits |= PLANGATE_SPILLS;
}

static void read_fact(struct postgresql_reader *reader, struct node *node, enum meaning meaning,
                      plangate_text key, plangate_text value)
{
    plangate_operator *op = &node->op;
    struct node_facts *facts = facts_of(node);
    switch (meaning) {
    case MEANS_NOTHING:
    case MEANS_RUN_CONDITION:
    case MEANS_ORDER:
    case MEANS_VALUES:
        break;
    case MEANS_FILTER:
    case MEANS_JOIN_FILTER:
    case MEANS_JOIN_CONDITION:
    case MEANS_KEY:
    case MEANS_STORAGE_FILTER:
        read_condition(node, meaning, value);
        break;
    case MEANS_MEMORY:
        read_memory(op, key, value);
        break;
    case MEANS_BUFFERS:
        read_buffers(op, value);
        break;
    case MEANS_EXTRA_TEXT:
        op->traits |= text_contains_nocase(value, "workfile") ? PLANGATE_SPILLS : 0;
        break;
    case MEANS_HEAP_BLOCKS:
        add_to(&op->lossy_blocks, figure_after(value, "lossy="));
        break;
    case MEANS_SINGLE_COPY:
        facts->is_single_copy = text_is_nocase(value, "true");
        break;
    case MEANS_DISABLED:
        op->traits |= text_is_nocase(value, "true") ? PLANGATE_DISABLED : 0;
        break;
    case MEANS_REMOTE_SQL:
        read_remote_sql(reader->builder, node, value);
        break;
    case MEANS_FOREIGN_FILE:
        facts->is_file = true;
        break;
    case MEANS_MERGE_KEY:
        op->traits |= PLANGATE_KEEPS_ORDER;
        break;
    case MEANS_ROWS_OUT:
        read_rows_out(op, value);
        break;
    case MEANS_SETTINGS:
        reader->leader_idles = text_contains_nocase(value, "parallel_leader_participation = 'off'");
        break;
    case MEANS_EXECUTION_TIME:
        reader->builder->plan->elapsed_ms = number_take(&value);
        break;
    default:
        read_figure(node, meaning, number_take(&value));
    }
}

bool postgresql_detail(struct postgresql_reader *reader, struct node *node, plangate_text key,
                       plangate_text value)
{
    plangate_token token = {key, value, PLANGATE_TOKEN_EXPRESSION};
    if (text_starts_nocase(key, "Worker ")) { /* Its own detail follows on the same line. */
        if (text_starts_nocase(value, "actual time="))
            postgresql_worker_time(node, figure_after(value, ".."), figure_after(value, "loops="));
        key = text_take_until(&value, ':');
        value = text_trim_start(value);
        token.type = PLANGATE_TOKEN_TEXT;
    }
    const struct detail *detail = name_table_find(&postgresql_details, key);
    if (detail) {
        token.type = detail->type;
        read_fact(reader, node, detail->meaning, key, value);
    }
    return build_token(reader->builder, node, token);
}

enum clause postgresql_clause_of(const plangate_token *token)
{
    const struct detail *detail = name_table_find(&postgresql_details, token->key);
    switch (detail ? detail->meaning : MEANS_NOTHING) {
    case MEANS_FILTER:
    case MEANS_STORAGE_FILTER:
    case MEANS_RUN_CONDITION:
        return CLAUSE_FILTER;
    case MEANS_JOIN_FILTER:
    case MEANS_JOIN_CONDITION:
        return CLAUSE_JOIN;
    case MEANS_KEY:
        return CLAUSE_KEY;
    case MEANS_ORDER:
        return CLAUSE_ORDER;
    case MEANS_VALUES:
        return CLAUSE_VALUES;
    default:
        return CLAUSE_NONE;
    }
}
