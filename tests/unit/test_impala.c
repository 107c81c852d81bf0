/* Impala's plans, on model-written ones whose figures are worked by hand. */
#include "readings.h"

#define LEVEL_1 "impala/level1_shell.txt"
#define LEVEL_2 "impala/level2.txt"
#define LEVEL_3 "impala/level3.txt"
#define TREE                                                                          \
    "plan-root sink 1500 (exchange 1500 (hash join 1500 (scan hdfs shop.sales 1500, " \
    "exchange 50 (scan hdfs shop.stores 50))))"
#define FRAGMENTS "master x1, parallel x12, parallel x1"
#define CROSS_JOIN                                                            \
    "02:NESTED LOOP JOIN [CROSS JOIN]\n|  row-size=8B cardinality=6.00M\n|\n" \
    "|--01:SCAN HDFS [a.b]\n|     row-size=4B cardinality=2.00K\n|\n"         \
    "00:SCAN HDFS [a.a]\n   row-size=4B cardinality=3.00K\n"

/* 1,500 rows go to the coordinator, and 50 to each of 12 instances. 1.5 GB is 1,572,864 KB. */
static const struct reading figures[] = {
    {"level 1", .file = LEVEL_1, .tree = TREE, .estimates = "MAX_DOP=? SCAN_SIZE=>=1500"},
    {"level 2", .file = LEVEL_2, .tree = TREE, .fragments = FRAGMENTS,
     .estimates = "EST_EXCHANGED_ROWS=~2100 EST_TOTAL_MEMORY=~1572864 SCAN_SIZE=~9e6 "
                  "UPDATE_STATS_WARNING=1"},
    {"level 3", .file = LEVEL_3, .tree = TREE, .fragments = FRAGMENTS,
     .estimates = "EST_EXCHANGED_ROWS=~2100 EST_TOTAL_MEMORY=~1572864 UPDATE_STATS_WARNING=0"},
    {"without a header, statistics may be missing", CROSS_JOIN,
     .estimates = "UPDATE_STATS_WARNING=?"},
    {"branches come in reverse order",
     "00:UNION\n|  pass-through-operands: all\n|\n|--03:SCAN HDFS [a.c]\n|\n"
     "|--02:SCAN HDFS [a.b]\n|\n01:SCAN HDFS [a.a]\n",
     .tree = "union ? (scan hdfs a.a ?, scan hdfs a.b ?, scan hdfs a.c ?)"},
    {"both sides of a join run once", CROSS_JOIN,
     .estimates = "EST_ACCESSED_ROWS=~5000 EST_CROSS_PRODUCT_ROWS=~6e6"},
    {"the branch of a subplan runs for each row", CROSS_JOIN,
     .edit = {"NESTED LOOP JOIN [CROSS JOIN]", "SUBPLAN"},
     .tree = "subplan 6000000 (scan hdfs a.a 3000, scan hdfs a.b 2000 x3000)"},
    {"an unavailable cardinality is unknown", CROSS_JOIN, .edit = {"6.00M", "unavailable"},
     .estimates = "EST_CARDINALITY=? EST_PEAK_ROWS=>=3000"},
    {"an empty set has no rows", "PLAN-ROOT SINK\n|\n00:EMPTYSET\n",
     .estimates = "EST_PEAK_ROWS=0"},
    {"the instances of a write exchange nothing",
     "F00:PLAN FRAGMENT [RANDOM] hosts=3 instances=3\nWRITE TO HDFS [a.b, OVERWRITE=false]\n"
     "|\n00:SCAN HDFS [a.a, RANDOM]\n   tuple-ids=0 row-size=4B cardinality=700\n",
     .estimates = "MAX_DOP=3 EST_EXCHANGED_ROWS=0 EST_ACCESSED_ROWS=~1400"},
};

static const struct reading damage[] = {
    {"a cardinality has lost its suffix", CROSS_JOIN, .edit = {"3.00K", "3.0"},
     .error = "does not end"},
    {"or its bracket", .file = LEVEL_2, .cut_at = "00K)", .error = "does not end"},
    {"a branch has lost its mark", .file = LEVEL_2, .edit = {"|--03", "|  03"}, .error = "column"},
    {"a fragment has no receiver", .file = LEVEL_3, .edit = {"EXCHANGE=03", "EXCHANGE=09"},
     .error = "receives"},
    {"another engine's plan", "PLAN FRAGMENT 0\n  PARTITION: UNPARTITIONED\n",
     .error = "StarRocks"},
    {"a failed EXPLAIN", "Query: explain select 1\nERROR: AnalysisException: x\n" CROSS_JOIN,
     .error = "EXPLAIN failed"},
};

int main(void)
{
    return RUN_TABLE(figures, check_reading) + RUN_TABLE(damage, check_reading);
}
