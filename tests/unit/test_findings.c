/* Each finding on a model-written plan at its threshold in docs/findings.md, and just short of
 * it. */
#include "support.h"

#include "findings/check.h"

// clang-format off

/* PostgreSQL's text. A summary closes it, so that no cost is taken for the sign of a cut. */
#define PLANNED(name, rows) name "  (cost=0.00..10.00 rows=" rows " width=4)\n"
#define RAN(name, rows, actual) \
    name "  (cost=0.00..10.00 rows=" rows " width=4) (actual rows=" actual " loops=1)\n"
#define END "Planning Time: 0.1 ms\n"
#define FILTERED(condition, removed) \
    RAN("Seq Scan on t", "1", "1") "  Filter: " condition "\n  Rows Removed by Filter: " removed "\n" END
#define PARTITION(number) \
    "  ->  " RAN("Seq Scan on t_p" number " t_" number, "1", "0") \
    "        Filter: (a = 1)\n        Rows Removed by Filter: @\n"
#define HASH_JOIN(rows, outer, inner) \
    PLANNED("Hash Join", rows) "  Hash Cond: (a.x = b.x)\n" \
    "  ->  " PLANNED("Seq Scan on a", outer) \
    "  ->  " PLANNED("Hash", inner) "        ->  " PLANNED("Seq Scan on b", inner) END
#define LOOP(outer, inner) \
    PLANNED("Nested Loop", "1") "  ->  " PLANNED("Seq Scan on a", outer) "  ->  " inner END
#define GATHERED(top, rows, sent) \
    PLANNED(top, rows) "  ->  " PLANNED("Gather Motion 1:1  (slice1)", sent) \
    "        ->  " PLANNED("Seq Scan on t", sent) END
#define TO_MASTER PLANNED("Gather Motion 1:1  (slice9)", "1")

/* The Neoview family's two layouts. */
#define TABLE(rows) \
    "LC   RC   OP   OPERATOR              OPT       DESCRIPTION           CARD\n" \
    "---- ---- ---- --------------------  --------  --------------------  ---------\n\n" \
    rows "\n--- SQL operation complete.\n"
#define LISTING(root_token, scan_rows, scan_token) \
    "------------------------------------------------------------------ NODE LISTING\n" \
    "ROOT ======================================  SEQ_NO 2        ONLY CHILD 1\n" \
    "REQUESTS_IN .............. 1\nROWS_OUT ................. 5\nDESCRIPTION\n  " root_token "\n\n" \
    "FILE_SCAN =================================  SEQ_NO 1        NO CHILDREN\n" \
    "TABLE_NAME ............... NEO.SHOP.PART\n" \
    "REQUESTS_IN .............. 1\nROWS_OUT ................. " scan_rows "\nDESCRIPTION\n  " scan_token "\n\n" \
    "--- SQL operation complete.\n"
#define READ_ONLY "xn_access_mode ......... read_only"

static const struct finding_case {
    const char *id;
    const char *trips;  /* What each @ in the plan stands for. */
    const char *misses;
    uint32_t position;
    const char *evidence;
    const char *plan;
} cases[] = {
    {"missing-statistics", "6008", "6007", 0, "1 warning of missing statistics, for NEO.SHOP.PART",
     ">>prepare s from select 1;\n\n"
     "*** WARNING[@] Statistics for column (A) from table NEO.SHOP.PART were not available.\n\n"
     "--- SQL command prepared.\n>>explain s;\n" LISTING(READ_ONLY, "5", READ_ONLY)},
    {"serial-plan", "10000000", "9999999", 0, "one process handles 10,000,000 rows",
     PLANNED("Seq Scan on t", "@") END},
    {"too-many-esps", "500", "499", 0, "needs 500 parallel instances",
     PLANNED("Gather", "1") "  Workers Planned: @\n  ->  " PLANNED("Parallel Seq Scan on t", "1") END},
    {"forced-shape", "100,000", "99,999", 0, "up to 100,000 rows",
     LISTING("must_match ............. forced scan", "@", READ_ONLY)},
    {"uncertain-estimate", "100,000,000", "99,999,999", 1, "7 rows, but there may be 100,000,000",
     LISTING(READ_ONLY, "7", "max_card_est ........... @")},
    {"disabled-node", "true", "false", 0, "a setting forbids",
     PLANNED("Seq Scan on t", "1") "  Disabled: @\n" END},

    {"full-scan", "1000000", "999999", 0, "a full scan reads 1,000,000 rows",
     PLANNED("Seq Scan on t", "@") END},
    {"repeated-scan", "10", "9", 2, "runs 10 times, and reads 2,000,000 rows in all",
     LOOP("@", PLANNED("Seq Scan on b", "200000"))},
    {"few-rows-kept", "10,000", "10,001", 1, "reads 1,000,000 rows to keep 10,000",
     LISTING(READ_ONLY, "@", "rows_accessed .......... 1,000,000\n  " READ_ONLY)},
    {"row-by-row-write", "1.00E+004", "9.99E+003", 3, "10,000 times", TABLE(
     "3    .    4    root                                                  @\n"
     "1    2    3    nested_join                                           @\n"
     ".    .    2    cursor_update                   PART                  1.00E+000\n"
     ".    .    1    file_scan                       PART                  @\n")},
    {"whole-table-write", "100000", "99999", 0, "deletes all 100,000 rows",
     PLANNED("Delete on t", "0") "  ->  " PLANNED("Seq Scan on t", "@") END},

    {"selective-filter", "9999", "9998", 0,
     "10,000 rows to keep 1; no index is used to search t (a, b)", FILTERED("((a = 1) AND (b > 2))", "@")},
    {"defeated-index", "lower(a)", "a", 0, "the function lower hides t.a",
     FILTERED("(@ = 'x'::text)", "9999")},
    {"leading-wildcard", "%x", "x%", 0, "the pattern for t.a starts", FILTERED("(a ~~ '@'::text)", "9999")},
    {"or-across-columns", "b", "a", 0, "an OR spans t.a and b", FILTERED("((a = 1) OR (@ = 2))", "9999")},
    {"not-in-subquery", "10000", "9999", 0, "hashes a subquery of 10,000 rows",
     PLANNED("Seq Scan on u", "1") "  Filter: (NOT (hashed SubPlan 1))\n"
     "  SubPlan 1\n    ->  " PLANNED("Seq Scan on t", "@") END},
    {"unpruned-partitions", "2500", "2499", 0, "4 partitions, as the condition on t (a)",
     RAN("Append", "4", "0") PARTITION("1") PARTITION("2") PARTITION("3") PARTITION("4") END},

    {"large-offset", "10005", "10004", 0, "skips 10,000 rows to return 5",
     RAN("Limit", "5", "5") "  ->  " RAN("Seq Scan on t", "20000", "@") END},
    {"sort-for-few-rows", "100", "101", 1, "sorts 10,000 rows to return 100; the order is by t.a",
     RAN("Limit", "@", "@") "  ->  " RAN("Sort", "10000", "@") "        Sort Key: a DESC\n"
     "        ->  " RAN("Seq Scan on t", "10000", "10000") END},
    {"window-for-few-rows", "10000", "9999", 1, "reads 10,000 rows, of which 5 are kept",
     RAN("Limit", "5", "5") "  ->  " RAN("WindowAgg", "@", "5")
     "        ->  " RAN("Seq Scan on t", "@", "@") END},
    {"limit-gamble", "10000", "9999", 1, "discarded 10,000 rows to find 1; it filters t (a)",
     RAN("Limit", "1", "1") "  ->  " RAN("Seq Scan on t", "900", "1")
     "        Filter: (a = 1)\n        Rows Removed by Filter: @\n" END},

    {"cross-product", "100000", "99999", 0, "pairs 5,000 rows with 20, and returns 100,000",
     PLANNED("Nested Loop", "@") "  ->  " PLANNED("Seq Scan on a", "5000")
     "  ->  " PLANNED("Seq Scan on b", "20") END},
    {"multiplying-join", "100000", "100001", 0, "1,000,000 rows from inputs of 100,000 and 50",
     HASH_JOIN("1000000", "@", "50")},
    {"many-probes", "1000000", "999999", 0, "probes its inner side 1,000,000 times",
     LOOP("@", PLANNED("Index Scan using i on b", "1") "        Index Cond: (x = a.x)\n")},
    {"index-join", "1.00E+005", "9.99E+004", 1, "to the table 100,000 times", TABLE(
     "3    .    4    root                                                  @\n"
     "1    2    3    nested_join                                           @\n"
     ".    .    2    file_scan_unique                PART                  1.00E+000\n"
     ".    .    1    index_scan                      PART                  @\n")},
    {"large-hash-table", "10000000", "9999999", 0, "a hash table of 10,000,000 rows",
     HASH_JOIN("1", "20000000", "@")},
    {"hashes-larger-side", "500000", "500001", 0, "hashes 1,000,000 rows to probe them with 500,000",
     HASH_JOIN("1", "@", "1000000")},
    {"ordered-hash-join", "1.00E+006", "9.99E+005", 1, "keeps 1,000,000 rows in memory", TABLE(
     "3    .    4    root                                                  5.00E+000\n"
     "2    1    3    ordered_hash_join                                     5.00E+000\n"
     ".    .    2    file_scan                       PART                  5.00E+000\n"
     ".    .    1    file_scan                       STOCK                 @\n")},

    {"large-broadcast", "100", "99", 1, "every receiver gets 100,000 rows, 10,000,000 in all",
     TO_MASTER "  ->  " PLANNED("Broadcast Motion 2:@  (slice1)", "100000")
     "        ->  " PLANNED("Seq Scan on t", "50000") END},
    {"large-exchange", "50000000", "49999999", 1, "repartitions 100,000,000 rows",
     TO_MASTER "  ->  " PLANNED("Redistribute Motion 2:2  (slice1)", "@")
     "        ->  " PLANNED("Seq Scan on t", "@") END},
    {"repeated-repartitioning", "500000", "499999", 3, "repartition 3,000,000 rows in all",
     TO_MASTER "  ->  " PLANNED("Redistribute Motion 2:2  (slice3)", "500000")
     "        ->  " PLANNED("Redistribute Motion 2:2  (slice2)", "@")
     "              ->  " PLANNED("Redistribute Motion 2:2  (slice1)", "500000")
     "                    ->  " PLANNED("Seq Scan on t", "500000") END},
    {"master-funnel", "10000000", "9999999", 1, "10,000,000 rows go to the master, for a result of 7",
     GATHERED("Unique", "7", "@")},
    {"late-grouping", "10000", "10001", 0, "1,000,000 rows are exchanged before they are grouped into 10,000",
     GATHERED("HashAggregate", "@", "1000000")},
    {"large-sort", "10000000", "9999999", 0, "sorts 10,000,000 rows",
     PLANNED("Sort", "@") "  ->  " PLANNED("Seq Scan on t", "@") END},
    {"sort-for-merge-join", "1000000", "999999", 2, "sorts 1,000,000 rows, only for a merge join",
     PLANNED("Merge Join", "5") "  ->  " PLANNED("Index Scan using i on a", "5")
     "  ->  " PLANNED("Sort", "@") "        ->  " PLANNED("Seq Scan on b", "@") END},

    {"misestimate", "200", "201", 1, "the estimate was 200 rows, and 20,000 came",
     RAN("Sort", "@", "20000") "  ->  " RAN("Seq Scan on t", "@", "20000") END},
    {"spill", "1024", "1023", 0, "wrote 1,024 KB to disk",
     RAN("Sort", "9", "9") "  Sort Method: external merge  Disk: @kB\n"
     "  ->  " RAN("Seq Scan on t", "9", "9") END},
    {"rows-removed", "100000", "99999", 0, "removed 100,000 rows, and kept 1", FILTERED("(a = 1)", "@")},
    {"lossy-bitmap", "100", "99", 0, "every row in 100 blocks",
     RAN("Bitmap Heap Scan on t", "9", "9") "  Heap Blocks: exact=5 lossy=@\n"
     "  ->  " RAN("Bitmap Index Scan on i", "9", "9") END},
    {"heap-fetches", "1000", "999", 0, "to the table 1,000 times for 5,000 rows",
     RAN("Index Only Scan using i on t", "5000", "5000") "  Heap Fetches: @\n" END},
    {"workers-not-launched", "3", "4", 0, "1 of its planned workers",
     RAN("Gather", "9", "9") "  Workers Planned: 4\n  Workers Launched: @\n"
     "  ->  " RAN("Parallel Seq Scan on t", "9", "9") END},
};
// clang-format on

static plangate_plan *plan_with(const char *pattern, const char *value)
{
    char *text = strdup(pattern);
    do
        text = replaced(text, "@", value);
    while (strchr(text, '@'));
    plangate_plan *plan = plan_of(text);
    free(text);
    return plan;
}

/* Returns how many findings have this id, and sets `found` to the last. */
static int count_findings(const plangate_plan *plan, const char *id, plangate_finding *found)
{
    int count = 0;
    for (plangate_finding finding = {0}; plangate_plan_next_finding(plan, &finding);)
        if (strcmp(finding.check->id, id) == 0) {
            *found = finding;
            count++;
        }
    return count;
}

static void starts_at_its_threshold(void **state)
{
    const struct finding_case *row = *state;
    plangate_finding finding = {0};
    plangate_plan *plan = plan_with(row->plan, row->trips);
    assert_int_equal(count_findings(plan, row->id, &finding), 1);
    assert_int_equal(finding.position, row->position);
    assert_mentions(finding.message, row->evidence);
    plangate_plan_free(plan);

    plan = plan_with(row->plan, row->misses);
    assert_int_equal(check_at(finding.check, plan, row->position, NULL), PLANGATE_RESULT_FALSE);
    assert_int_equal(count_findings(plan, row->id, &finding), 0);
    plangate_plan_free(plan);
}

/* The filter is `padding` conditions that no index can serve, and then `last`. */
static const struct fix_case {
    const char *name;
    int padding;
    const char *last;
    const char *ending; /* Of the message. */
    const char *fix;
} fixes[] = {
    {"equalities before a range", 0, "(b > 2) AND (a = 1)", "(b, a)", "CREATE INDEX ON t (a, b);"},
    {"a name that could steer a terminal", 0, "(\"a\302\2332J\" = 1)", "(\"a?2J\")", ""},
    {"the last of many conditions", 50, "(a = 1)", "(a, other)", "CREATE INDEX ON t (a);"},
    {"too many to read", 500, "(a = 1)", "to keep 1", ""},
    {"one that is not understood", 0, "(a = 1))\n  Storage Filter: (b = {", "keeps 1 row", ""},
};

static void has_its_fix(void **state)
{
    const struct fix_case *row = *state;
    struct buffer filter = {0};
    for (int i = 0; i < row->padding; i++)
        buffer_add(&filter, "(other <> 1) AND ");
    buffer_add(&filter, row->last);
    char *pattern = replaced(strdup(FILTERED("(@)", "9999")), "10.00", "500.00");
    plangate_plan *plan = plan_with(pattern, buffer_string(&filter));
    plangate_finding finding = {0};
    char fix[PLANGATE_FIX_SIZE];
    assert_int_equal(count_findings(plan, "selective-filter", &finding), 1);
    if (!text_ends_nocase(text_of_string(finding.message), row->ending))
        fail_msg("'%s' does not end in '%s'", finding.message, row->ending);
    plangate_finding_fix(plan, &finding, false, fix);
    assert_string_equal(fix, row->fix);
    plangate_plan_free(plan);
    free(pattern);
    buffer_free(&filter);
}

static const plangate_check *check_named(const char *id)
{
    const plangate_check *check;
    for (size_t i = 0; (check = plangate_check_at(i)) && strcmp(check->id, id) != 0; i++)
        continue;
    assert_non_null(check);
    return check;
}

/* What the text cannot tell must not pass for a clean result. */
static const struct unknown_case {
    const char *id;
    const char *plan;
} unknowns[] = {
    {"spill", PLANNED("Sort", "9") "  ->  " PLANNED("Seq Scan on t", "9") END},
    {"cross-product", "Nested Loop\n  ->  Seq Scan on a\n  ->  Seq Scan on b\n"},
    {"full-scan", PLANNED("Seq Scan on t", "9") "  Filter: (a = 1)\n" END},
    {"defeated-index", FILTERED("(a = {)", "9999")},
    {"not-in-subquery",
     PLANNED("Seq Scan on u", "1") "  Filter: ({ (hashed SubPlan 1))\n"
                                   "  SubPlan 1\n    ->  " PLANNED("Seq Scan on t", "10000") END},
};

static void is_unknown(void **state)
{
    const struct unknown_case *row = *state;
    plangate_plan *plan = plan_of(row->plan);
    assert_int_equal(check_at(check_named(row->id), plan, 0, NULL), PLANGATE_RESULT_UNKNOWN);
    plangate_plan_free(plan);
}

static void every_check_has_a_case(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_ptr_equal(check_named(cases[i].id), plangate_check_at(i));
    assert_null(plangate_check_at(COUNT_OF(cases)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_check_has_a_case)};
    return RUN_TABLE(cases, starts_at_its_threshold) + RUN_TABLE(fixes, has_its_fix) +
           RUN_TABLE(unknowns, is_unknown) + cmocka_run_group_tests(tests, NULL, NULL);
}
