/* PostgreSQL's text and JSON, on model-written plans whose figures are worked by hand. */
#include "readings.h"

#define ROWS(count) "  (cost=0.00..100.00 rows=" #count " width=4)\n"
#define RAN(rows, figures) "  (cost=0.00..100.00 rows=" #rows " width=4) (actual " figures ")\n"

#define LOOP                                            \
    "Nested Loop" ROWS(600) "  ->  Seq Scan on a" ROWS( \
        200) "  ->  Index Scan using b_x on b" ROWS(3) "        Index Cond: (x = a.x)\n"
#define HASH_JOIN                                                               \
    "Hash Join" ROWS(600) "  Hash Cond: (a.x = b.x)\n  ->  Seq Scan on a" ROWS( \
        200) "  ->  Hash" ROWS(30) "        ->  Seq Scan on b" ROWS(30)
#define GATHER \
    "Gather" ROWS(600000) "  Workers Planned: 2\n  ->  Parallel Seq Scan on a" ROWS(250000)
#define JSON_SCAN                                                                            \
    "[{\"Plan\": {\"Node Type\": \"Seq Scan\", \"Relation Name\": \"a\", \"Alias\": \"a\", " \
    "\"Startup Cost\": 0, \"Total Cost\": 100, \"Plan Rows\": 200, \"Plan Width\": 4}}]\n"

static const struct reading figures[] = {
    {"rows are for each loop", LOOP,
     .tree = "nested loop 600 (seq scan a 200, index scan b 3 x200)",
     .estimates = "EST_ACCESSED_ROWS=~800 SCAN_SIZE=200 NUM_JOINS=1 CROSS_PRODUCT=~0"},
    {"a loop without an outer value is a product", LOOP, .edit = {"x = a.x", "x = 7"},
     .estimates = "EST_CROSS_PRODUCT_ROWS=600"},
    {"both sides of a hash join run once", HASH_JOIN,
     .tree = "hash join 600 (seq scan a 200, hash 30 (seq scan b 30))",
     .estimates = "EST_ACCESSED_ROWS=230 EST_COST=100 EST_TOTAL_TIME=?"},
    {"a filter hides what a scan reads", "Seq Scan on a" ROWS(200) "  Filter: (x > 1)\n",
     .estimates = "SCAN_SIZE=>=200 EST_SCAN_OUTPUT_ROWS=200"},
    /* Two workers, and 0.4 of the leader. */
    {"a parallel scan prints one process's share", GATHER, .fragments = "master x1, parallel x2",
     .estimates = "SCAN_SIZE=~600000"},
    {"rows beyond 2^53", "Seq Scan on a" ROWS(90000000000000000000),
     .estimates = "EST_CARDINALITY=9e19"},
    {"a quoted name may hold an arrow", "Seq Scan on \"a ->  (b)\"" ROWS(7),
     .estimates = "NUM_OPERATORS=1 SCAN_SIZE=7"},
    {"a backward scan", "Index Scan Backward using a_pkey on a" ROWS(7),
     .estimates = "EST_CARDINALITY=7 NUM_OPERATORS=1"},
    {"a write changes the rows of its input", "Delete on a" ROWS(0) "  ->  Seq Scan on a" ROWS(70),
     .estimates = "EST_USED_ROWS=70 EST_PEAK_ROWS=70"},
    {"JSON", JSON_SCAN, .tree = "seq scan a 200", .estimates = "SCAN_SIZE=200 EST_COST=100"},
};

static const struct reading runs[] = {
    /* 4, and (2.5 + 6) x 4. */
    {"rows read are averages for each loop, and include those removed",
     "Nested Loop" RAN(8, "time=0.1..9.0 rows=10 loops=1") "  ->  Seq Scan on a" RAN(
         4, "time=0.1..0.2 rows=4 loops=1") "  ->  Seq Scan on b" RAN(2,
                                                                      "time=0.1..2.0 rows=2.50 "
                                                                      "loops=4") "        Filter: "
                                                                                 "(x = a.x)\n      "
                                                                                 "  Rows Removed "
                                                                                 "by Filter: "
                                                                                 "6\nExecution "
                                                                                 "Time: 9.500 ms\n",
     .estimates = "ACTUAL_ROWS_READ=38 ACTUAL_TIME=9.5"},
    {"without timing", "Seq Scan on a" RAN(4, "rows=9 loops=1") "  Buffers: shared hit=2 read=3\n",
     .estimates = "ACTUAL_ROWS_READ=9 ACTUAL_PAGES=5 ACTUAL_TIME=?"},
    {"a node that never ran",
     "Nested Loop" RAN(8, "time=0.1..0.2 rows=0 loops=1") "  ->  Seq Scan on a" RAN(
         4, "time=0.1..0.2 rows=0 loops=1") "  ->  Seq Scan on b  (cost=0.00..100.00 rows=2 "
                                            "width=4) (never executed)\n",
     .estimates = "ACTUAL_ROWS_READ=0"},
};

static const struct reading damage[] = {
    {"a join has lost a side", HASH_JOIN, .cut_at = "  ->  Hash", .error = "incomplete plan"},
    {"a hash has lost its input", HASH_JOIN, .cut_at = "        ->  Seq",
     .error = "incomplete plan"},
    {"a figure is cut", LOOP, .cut_at = "ws=3 ", .error = "incomplete"},
    {"JSON is cut", JSON_SCAN, .cut_at = "\"Plan Width", .error = "incomplete"},
};

int main(void)
{
    return RUN_TABLE(figures, check_reading) + RUN_TABLE(runs, check_reading) +
           RUN_TABLE(damage, check_reading);
}
