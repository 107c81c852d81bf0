/* Comparing plans and pairing workloads. Expected results follow from the rules in docs/diff.md. */
#include "support.h"

#define COSTS(cost, rows) "  (cost=0.00.." #cost " rows=" #rows " width=8)"
#define LOOKUP(table, test, cost, rows) \
    "Index Scan using " table "_key on " table COSTS(cost, rows) "\n  Index Cond: (" test ")\n"
#define SCAN(table, test, cost, rows) \
    "Seq Scan on " table COSTS(cost, rows) "\n  Filter: (" test ")\n"
#define DUMP(sql, plan) "EXPLAIN " sql ";\n" plan "\n"
#define SELECT(columns, table, test, how, cost, rows) \
    DUMP("SELECT " columns " FROM " table " WHERE " test, how(table, test, cost, rows))
#define ORDERS(test, how, cost, rows) SELECT("*", "orders", test, how, cost, rows)

#define BY_KEY ORDERS("id = 1", LOOKUP, 8, 1)
#define HEAVY(columns, table, test) SELECT(columns, table, test, SCAN, 20000, 1)
#define BY_NOTE HEAVY("id, total", "orders", "note = 'x'")

#define INPUT(name, cost, rows) "  ->  " name COSTS(cost, rows) "\n"
#define DETAIL(line) "        " line "\n"
#define APPEND(inputs) "Append" COSTS(50, 50) "\n" inputs
#define MONTH(n) INPUT("Seq Scan on events_2027_" #n, 3000, 1) DETAIL("Filter: (at > now())")
#define SALES(month, n) \
    INPUT("Index Scan using sales_2027_" #month "_pkey on sales_2027_" #month " sales_" #n, 10, 10)
#define COUNT_ABOVE(n, rows)                                                       \
    DUMP("SELECT count(*) FROM orders WHERE id > " #n,                             \
         "Aggregate" COSTS(21000, 1) "\n" INPUT("Seq Scan on orders", 20000, rows) \
             DETAIL("Filter: (id > " #n ")"))
#define FIRST(cost, input) \
    DUMP("SELECT * FROM orders WHERE id = 1 LIMIT 1", "Limit" COSTS(cost, 1) "\n" input)
#define KEYED(cost, rows) \
    INPUT("Index Scan using orders_key on orders", cost, rows) DETAIL("Index Cond: (id = 1)")
#define FILTERED(rows) INPUT("Seq Scan on orders", 20000, rows) DETAIL("Filter: (id = 1)")
#define EXISTS(test, input, label)                                    \
    DUMP("SELECT EXISTS (SELECT FROM orders WHERE " test ")",         \
         "Result" COSTS(8, 1) "\n  InitPlan 1 (returns $0)\n  " input \
                              "  " DETAIL(label ": (" test ")"))

#define RUN_OF(columns, cost, plan_ms, ms, pages)                                               \
    DUMP("SELECT " columns " FROM orders WHERE id = 1",                                         \
         "Index Scan using orders_key on orders" COSTS(                                         \
             cost, 1) " (actual time=0.010.." #plan_ms                                          \
                      " rows=1 loops=1)\n  Index Cond: (id = 1)\n  Buffers: shared hit=" #pages \
                      "\nExecution Time: " #ms " ms\n")
#define RUN(ms, pages) RUN_OF("*", 8, ms, ms, pages)

#define LOG_ENTRY(ms, sql) \
    "2027-01-02 10:00:00.000 UTC [7] LOG:  duration: " #ms " ms  plan:\n\tQuery Text: " sql "\n\t"
#define LOGGED_IN(table, ms)                              \
    LOG_ENTRY(ms, "SELECT * FROM " table " WHERE id = @") \
    "Index Scan using " table "_key on " table COSTS(8, 1) "\n\t  Index Cond: (id = @)\n"
#define LOGGED(table) LOGGED_IN(table, 0.02)
#define LOGGED_INSERT                               \
    LOG_ENTRY(0.02, "INSERT INTO other VALUES (@)") \
    "Insert on other" COSTS(0.01, 0) "\n\t" INPUT("Result", 0.01, 1)
#define SIX_STATEMENTS LOGGED("a") LOGGED("b") LOGGED("c") LOGGED("d") LOGGED("e") LOGGED("f")

/* A text that stands `times` times in a file, with the number of each repeat in place of "@". */
struct part {
    const char *text;
    unsigned times;
};

enum {
    MAX_PARTS = 2
};

static char *file_of(const struct part parts[MAX_PARTS])
{
    struct buffer file = {0};
    for (size_t i = 0; i < MAX_PARTS; i++)
        for (unsigned repeat = 0; repeat < parts[i].times; repeat++)
            for (const char *c = parts[i].text; *c; c++)
                if (*c == '@')
                    buffer_add_integer(&file, repeat);
                else
                    buffer_add_char(&file, *c);
    buffer_string(&file);
    return file.data;
}

/* Returns the first failure. */
static plangate_status add_file(plangate_workload *workload, const struct part parts[MAX_PARTS])
{
    char *text = file_of(parts);
    plangate_finder *finder = plangate_finder_from_text(text, strlen(text));
    plangate_status status = PLANGATE_OK;
    for (plangate_piece *piece;
         status == PLANGATE_OK && plangate_finder_next(finder, &piece) == PLANGATE_OK;) {
        plangate_plan *plan;
        plangate_error error;
        if (plangate_piece_read(piece, NULL, &plan, &error) != PLANGATE_OK)
            fail_msg("line %llu: %s", (unsigned long long)error.line, error.message);
        status = plangate_workload_add(workload, "plans.txt", NULL, piece, plan);
        plangate_plan_free(plan);
    }
    plangate_finder_free(finder);
    free(text);
    return status;
}

static const plangate_census *fill(plangate_workload *workload, const struct part parts[MAX_PARTS])
{
    assert_int_equal(add_file(workload, parts), PLANGATE_OK);
    const plangate_census *census = plangate_workload_finish(workload);
    assert_non_null(census);
    return census;
}

static void add_words(struct buffer *words, const plangate_diff *diff)
{
    buffer_printf(words, "%s\n", diff->sql_change ? diff->sql_change : "");
    for (uint32_t i = 0; i < diff->change_count; i++)
        buffer_printf(words, "%s\n", diff->changes[i].message);
}

/* Two plans. */

static const struct comparison {
    const char *name;
    const char *before;
    const char *after;
    const char *status;
    const char *words; /* That it must use or, after "!", must not. May be NULL. */
} comparisons[] = {
    {"a scan of a small table", BY_KEY, ORDERS("id = 1", SCAN, 900, 1), "changed",
     "lost index orders_key on orders"},
    {"a lost index needs half the floor", BY_KEY, ORDERS("id = 1", SCAN, 1100, 1), "regressed",
     "8 → 1,100 cost units"},
    {"a new index", ORDERS("id = 1", SCAN, 20000, 1), BY_KEY, "improved", "got a lower EST_COST"},
    {"a longer IN list", ORDERS("id IN (1)", LOOKUP, 8, 1),
     ORDERS("id IN (1, 2, 3)", LOOKUP, 8000, 2000), "same", NULL},
    {"other literals, without the SQL", LOOKUP("orders", "id > 9", 8, 1),
     LOOKUP("orders", "id > 1", 9000, 8000), "same", NULL},
    {"another filter, without the SQL", LOOKUP("orders", "id > 9", 8, 1),
     LOOKUP("orders", "id > 9 OR id < 0", 9000, 8000), "regressed", NULL},
    {"a lost index that the planner priced alike", ORDERS("id = 1", LOOKUP, 9000, 2500),
     ORDERS("id = 1", SCAN, 12000, 2500), "regressed", "adjusted cost"},
    {"a walk along the whole index", ORDERS("id = 1", LOOKUP, 900, 900),
     ORDERS("id = 1", LOOKUP, 7000, 900), "regressed", NULL},
    {"a table that grew tenfold", ORDERS("id = 1", SCAN, 20000, 1),
     ORDERS("id = 1", SCAN, 200000, 1), "same", NULL},
    {"a lost filter", ORDERS("id = 1", SCAN, 20000, 1),
     DUMP("SELECT * FROM orders", "Seq Scan on orders" COSTS(18000, 900000) "\n"), "regressed",
     "SQL lost WHERE id = ?"},
    {"a wider filter under a count", COUNT_ABOVE(9, 10), COUNT_ABOVE(1, 500000), "same", NULL},
    {"a limit on a common value", FIRST(1, KEYED(3000, 300000)), FIRST(0.07, FILTERED(300000)),
     "changed", NULL},
    {"a limit on a rare value", FIRST(1, KEYED(5, 500)), FIRST(40, FILTERED(500)), "regressed",
     "if no row matches"},
    {"a scan under EXISTS",
     EXISTS("id = 1", INPUT("Index Scan using orders_key on orders", 8, 1), "Index Cond"),
     EXISTS("abs(id) = 1", INPUT("Seq Scan on orders", 20000, 2500), "Filter"), "regressed", NULL},
    {"partitions that are no longer pruned at run time",
     "Append" COSTS(12000, 4) "\n  Subplans Removed: 3\n" MONTH(01),
     "Append" COSTS(12000, 4) "\n" MONTH(01) MONTH(02) MONTH(03) MONTH(04), "regressed",
     "1 partition → 4"},
    {"other partitions and aliases", APPEND(SALES(01, 1) SALES(02, 2)),
     APPEND(SALES(05, 3) SALES(06, 4) SALES(07, 5)), "same", NULL},
    {"one partition loses its index", APPEND(SALES(01, 1) SALES(02, 2)),
     APPEND(SALES(01, 1) INPUT("Seq Scan on sales_2027_02 sales_2", 10, 10)), "changed",
     "gained a full scan"},
    {"tables that only start alike",
     APPEND(INPUT("Seq Scan on order_items o", 10, 10) INPUT("Seq Scan on part", 10, 10)),
     APPEND(INPUT("Seq Scan on order_archive o", 10, 10) INPUT("Seq Scan on part", 10, 10)),
     "changed", "lost a scan of order_items"},
    {"an index that moves into a bitmap", "Index Scan using orders_b on orders" COSTS(10, 10) "\n",
     "Bitmap Heap Scan on orders" COSTS(10, 10) "\n" INPUT("BitmapAnd", 10, 10) "      " INPUT(
         "Bitmap Index Scan on orders_a", 10, 10) "      " INPUT("Bitmap Index Scan on orders_b",
                                                                 10, 10),
     "changed", "!lost index"},
    {"no figure in common", DUMP("SELECT 1", "Seq Scan on orders\n"), BY_KEY, "undecided", NULL},
    {"an edit is told without its literals", BY_KEY,
     ORDERS("id = 1 OR note = 'secret'", LOOKUP, 8, 1), "same", "SQL gained OR note = ?"},

    {"a rise in time that nothing explains", RUN(0.1, 4), RUN(25, 4), "same", NULL},
    {"a larger one", RUN(0.1, 4), RUN(40, 4), "regressed", "0.1 → 40 ms"},
    {"one that a cold cache could explain", RUN(0.1, 4), RUN(40, 2000), "same", NULL},
    {"one that an edit explains", RUN(0.1, 4), RUN_OF("slow(id)", 8, 25, 25, 4), "regressed", NULL},
    {"one that a trigger explains", RUN(0.1, 4), RUN_OF("*", 8, 0.1, 25, 4), "regressed", NULL},
    {"one that pages bear out", RUN(0.1, 4), RUN(16, 6000), "regressed", NULL},
    {"a baseline from a slow machine", RUN(30, 4), RUN(30, 9000), "regressed",
     "ACTUAL_PAGES: 4 → 9,000"},
    {"a fast run outranks a high estimate", RUN(0.1, 4), RUN_OF("id", 90000, 0.2, 0.2, 4), "same",
     NULL},
};

static void assert_words(struct buffer *words, const char *expected)
{
    if (expected && *expected == '!')
        assert_null(strstr(buffer_string(words), expected + 1));
    else if (expected)
        assert_mentions(buffer_string(words), expected);
    buffer_free(words);
}

static void plans_compare(void **state)
{
    const struct comparison *row = *state;
    plangate_plan *before = plan_of(row->before);
    plangate_plan *after = plan_of(row->after);
    plangate_diff *diff;
    assert_int_equal(plangate_plan_compare(before, after, NULL, &diff), PLANGATE_OK);
    plangate_plan_free(before);
    plangate_plan_free(after);
    assert_string_equal(plangate_drift_name(diff->drift), row->status);
    struct buffer words = {0};
    add_words(&words, diff);
    assert_words(&words, row->words);
    plangate_diff_free(diff);
}

/* Keys. */

#define STATEMENT(sql) DUMP(sql, "Result" COSTS(1, 1) "\n")

static const struct key_case {
    const char *name;
    const char *first;
    const char *second;
    bool are_one;
} key_cases[] = {
    {"literals, comments and case", STATEMENT("SELECT a FROM t WHERE b = 1"),
     STATEMENT("select A /* why */ from T where B='x'"), true},
    {"batches of any size", STATEMENT("INSERT INTO t VALUES (1, f(2)) RETURNING id"),
     STATEMENT("INSERT INTO t VALUES (1, f(2)), (3, f(4)),\n(5, NULL) RETURNING id"), true},
    {"another first row", STATEMENT("INSERT INTO t VALUES (1, f(2))"),
     STATEMENT("INSERT INTO t VALUES (1, g(2))"), false},
};

static void keys_tell_statements_apart(void **state)
{
    const struct key_case *row = *state;
    plangate_plan *first = plan_of(row->first);
    plangate_plan *second = plan_of(row->second);
    assert_int_equal(plangate_plan_key(first) == plangate_plan_key(second), row->are_one);
    plangate_plan_free(first);
    plangate_plan_free(second);
}

/* Two workloads. */

#define ONCE(text)  \
    {               \
        {           \
            text, 1 \
        }           \
    }

static const struct pairing_case {
    const char *name;
    struct part before[MAX_PARTS];
    struct part after[MAX_PARTS];
    const char *statuses; /* Of the pairs in order, with a count after each run of several. */
    const char *words;
} pairing_cases[] = {
    {"one more column", ONCE(BY_NOTE), ONCE(HEAVY("id, total, status", "orders", "note = 'x'")),
     "same", "SQL gained status"},
    {"a renamed table", ONCE(BY_NOTE), ONCE(HEAVY("id, total", "purchases", "note = 'x'")),
     "changed", NULL},
    {"a renamed column", ONCE(BY_NOTE), ONCE(HEAVY("id, total", "orders", "remark = 'x'")), "same",
     "SQL: note → remark"},
    {"a new alias", ONCE(BY_NOTE),
     ONCE(DUMP("SELECT id, total FROM orders o WHERE o.note = 'x'",
               SCAN("orders", "note = 'x'", 20000, 1))),
     "same", NULL},
    {"a renamed table that loses its index", ONCE(BY_KEY), ONCE(HEAVY("*", "purchases", "id = 1")),
     "regressed", NULL},
    {"another filter is another statement", ONCE(BY_NOTE),
     ONCE(HEAVY("id, total", "orders", "total > 5")), "wasteful missing", NULL},
    {"so is another verb", ONCE(BY_KEY),
     ONCE(DUMP("DELETE FROM orders WHERE id = 1", "Delete on orders" COSTS(8, 0) "\n" KEYED(8, 1))),
     "added missing", NULL},
    {"each literal of a few dumps has its own pair", ONCE(BY_KEY HEAVY("*", "orders", "id = 2")),
     ONCE(HEAVY("*", "orders", "id = 2") HEAVY("*", "orders", "id = 1")), "same regressed", NULL},
    {"thousands of edits on one table",
     {{SELECT("id", "orders", "c@ = 1", LOOKUP, 8, 1), 3000}},
     {{SELECT("id, added", "orders", "c@ = 1", LOOKUP, 8, 1), 3000}},
     "same×3000",
     NULL},

    {"many more executions",
     ONCE(LOGGED("a")),
     {{LOGGED("a"), 300}},
     "regressed",
     "EXECUTIONS: 1 → 300 times"},
    {"many fewer", {{LOGGED("a"), 300}}, ONCE(LOGGED("a")), "improved", NULL},
    {"a few more", {{LOGGED("a"), 3}}, {{LOGGED("a"), 9}}, "same", NULL},
    {"dumps count too", ONCE(BY_KEY), {{ORDERS("id = @", LOOKUP, 8, 1), 300}}, "regressed", NULL},
    {"a longer log", {{SIX_STATEMENTS, 10}}, {{SIX_STATEMENTS, 80}}, "same×6", NULL},
    {"a new loop in a common statement",
     {{SIX_STATEMENTS, 100}},
     {{SIX_STATEMENTS, 100}, {LOGGED("a"), 60}},
     "regressed same×5",
     "100 → 160 times"},
    {"a new statement in a loop",
     ONCE(SIX_STATEMENTS),
     {{SIX_STATEMENTS, 1}, {LOGGED("other"), 60}},
     "same×6 wasteful",
     "60 times"},
    {"a new statement among others",
     {{SIX_STATEMENTS, 60}},
     {{SIX_STATEMENTS LOGGED("other"), 60}},
     "same×6 added",
     NULL},
    {"a new INSERT in a loop",
     ONCE(SIX_STATEMENTS),
     {{SIX_STATEMENTS, 1}, {LOGGED_INSERT, 60}},
     "same×6 added",
     NULL},
    {"one slow run",
     {{LOGGED("a"), 20}},
     {{LOGGED("a"), 19}, {LOGGED_IN("a", 400), 1}},
     "same",
     NULL},
    {"one slow run that comes first",
     {{LOGGED("a"), 20}},
     {{LOGGED_IN("a", 400), 1}, {LOGGED("a"), 19}},
     "same",
     NULL},
    {"a small rise in every run",
     {{LOGGED("a"), 20}},
     {{LOGGED_IN("a", 3), 20}},
     "regressed",
     "0.02 → 3 ms"},
};

struct tally {
    struct buffer statuses;
    const char *last;
    unsigned count;
};

/* A status of "" ends the tally. */
static void tally_status(struct tally *tally, const char *status)
{
    if (tally->count && strcmp(status, tally->last) != 0) {
        buffer_printf(&tally->statuses, "%s%s", tally->statuses.size ? " " : "", tally->last);
        if (tally->count > 1)
            buffer_printf(&tally->statuses, "×%u", tally->count);
        tally->count = 0;
    }
    tally->last = status;
    tally->count++;
}

static void workloads_pair(void **state)
{
    const struct pairing_case *row = *state;
    plangate_workload *before = plangate_workload_new(NULL);
    plangate_workload *after = plangate_workload_new(NULL);
    fill(before, row->before);
    fill(after, row->after);
    plangate_pairing *pairing;
    assert_int_equal(plangate_pairing_new(before, after, &pairing), PLANGATE_OK);
    struct tally tally = {0};
    struct buffer words = {0};
    plangate_pair *pair;
    for (size_t i = 0; plangate_pairing_read(pairing, i, NULL, &pair) == PLANGATE_OK; i++) {
        const plangate_diff *diff = pair->diff;
        tally_status(&tally, diff->is_wasteful ? "wasteful" : plangate_drift_name(diff->drift));
        add_words(&words, diff);
        plangate_pair_free(pair);
    }
    tally_status(&tally, "");
    assert_string_equal(buffer_string(&tally.statuses), row->statuses);
    assert_words(&words, row->words);
    buffer_free(&tally.statuses);
    plangate_pairing_free(pairing);
    plangate_workload_free(before);
    plangate_workload_free(after);
}

/* One workload. */

static void ranking_sums_work_and_keeps_the_largest_peak(void **state)
{
    (void)state;
    plangate_workload *workload = plangate_workload_new_ranked(NULL, PLANGATE_EST_COST);
    const plangate_census *census =
        fill(workload, (struct part[MAX_PARTS])ONCE(ORDERS("id = 1", SCAN, 300, 7)
                                                        SELECT("*", "part", "id = 1", SCAN, 400, 1)
                                                            ORDERS("id = 2", SCAN, 200, 9) BY_KEY));
    assert_int_equal(census->group_count, 3);
    assert_int_equal(census->statement_count, 2);
    assert_int_equal(census->flipping_count, 1);
    const plangate_group *heaviest = census->groups[0];
    assert_int_equal(heaviest->executions, 2);
    assert_near(heaviest->totals[PLANGATE_EST_COST].value, 500);
    assert_near(heaviest->largest[PLANGATE_EST_COST].value, 300);
    assert_near(heaviest->totals[PLANGATE_EST_PEAK_ROWS].value, 9);
    assert_near(census->groups[1]->totals[PLANGATE_EST_COST].value, 400);
    assert_int_equal(census->groups[2]->rank, 2);
    plangate_pairing *pairing;
    assert_int_equal(plangate_pairing_new(workload, workload, &pairing), PLANGATE_REFUSED);
    plangate_workload_free(workload);
}

struct memory_store {
    struct buffer bytes;
    bool is_lost;
};

static bool store_write(void *context, const void *bytes, size_t size, uint64_t *address)
{
    struct memory_store *store = context;
    *address = store->bytes.size;
    buffer_add_text(&store->bytes, (plangate_text){bytes, size});
    return true;
}

static bool store_read(void *context, uint64_t address, void *bytes, size_t size)
{
    const struct memory_store *store = context;
    memcpy(bytes, store->bytes.data + address, size);
    return !store->is_lost;
}

static const struct part repeated[MAX_PARTS] =
    ONCE(ORDERS("id = 1", SCAN, 200, 9) ORDERS("id = 1", SCAN, 300, 7));

static void a_stored_group_comes_back_with_its_largest_estimates(void **state)
{
    (void)state;
    struct memory_store store = {0};
    plangate_workload *workload = plangate_workload_new(NULL);
    plangate_workload_use_store(workload, store_write, store_read, &store);
    const plangate_census *census = fill(workload, repeated);
    assert_int_equal(census->group_count, 1);
    plangate_plan *plan;
    assert_int_equal(plangate_group_read(census->groups[0], &plan), PLANGATE_OK);
    assert_near(plangate_plan_operator(plan, 0)->rows, 7);
    assert_estimate(plan, PLANGATE_EST_COST, "300");
    assert_estimate(plan, PLANGATE_EST_PEAK_ROWS, "9");
    assert_estimate(plan, PLANGATE_EXECUTIONS, "2");
    plangate_plan_free(plan);
    store.is_lost = true;
    assert_int_equal(plangate_group_read(census->groups[0], &plan), PLANGATE_READ_FAILED);
    plangate_workload_free(workload);
    buffer_free(&store.bytes);
}

static void folding_fails_with_the_store(void **state)
{
    (void)state;
    struct memory_store store = {.is_lost = true};
    plangate_workload *workload = plangate_workload_new(NULL);
    plangate_workload_use_store(workload, store_write, store_read, &store);
    assert_int_equal(add_file(workload, repeated), PLANGATE_READ_FAILED);
    plangate_workload_free(workload);
    buffer_free(&store.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranking_sums_work_and_keeps_the_largest_peak),
        cmocka_unit_test(a_stored_group_comes_back_with_its_largest_estimates),
        cmocka_unit_test(folding_fails_with_the_store),
    };
    return RUN_TABLE(comparisons, plans_compare) +
           RUN_TABLE(key_cases, keys_tell_statements_apart) +
           RUN_TABLE(pairing_cases, workloads_pair) + cmocka_run_group_tests(tests, NULL, NULL);
}
