/* Oracle's tables, on model-written plans whose figures are worked by hand. */
#include "readings.h"

#define RULE "------------------------------\n"
#define TABLE(rows) RULE "| Id | Operation | Name | Rows | Cost |\n" RULE rows RULE
#define PREDICATES "\nPredicate Information (identified by operation id):\n" RULE "\n"

#define EXPLAINED "oracle/explained.txt"
#define SUBQUERY                                          \
    TABLE("|  0 | SELECT STATEMENT | | 9 | 9 |\n"         \
          "|* 1 |  FILTER | | | |\n"                      \
          "|  2 |   TABLE ACCESS FULL | A | 1000 | 3 |\n" \
          "|* 3 |   TABLE ACCESS FULL | B | 1 | 900 |\n") \
    PREDICATES "   1 - filter( IS NULL)\n   3 - filter(\"X\"=:B1)\n"
#define CARTESIAN                                         \
    TABLE("| 0 | SELECT STATEMENT | | | 9 |\n"            \
          "| 1 |  MERGE JOIN CARTESIAN | | 6000K | 9 |\n" \
          "| 2 |   TABLE ACCESS FULL | A | 2000 | 3 |\n"  \
          "| 3 |   BUFFER SORT | | 3000 | 3 |\n"          \
          "| 4 |    TABLE ACCESS FULL | B | 3000 | 3 |\n")
#define LOOP                                            \
    TABLE("|  0 | SELECT STATEMENT | | 6000 | 9 |\n"    \
          "|  1 |  NESTED LOOPS | | 6000 | 9 |\n"       \
          "|* 2 |   TABLE ACCESS FULL | A | 20 | 3 |\n" \
          "|  3 |   TABLE ACCESS FULL | B | 300 | 3 |\n")

static const struct reading figures[] = {
    {"two stacked loops are one join and one access", .file = EXPLAINED,
     .estimates = "NUM_JOINS=1 EST_ACCESSED_ROWS=>=1200 SCAN_SIZE=>=200 EST_TOTAL_TIME=~1.5 "
                  "EST_CPU_TIME=~1.8 UPDATE_STATS_WARNING=~1"},
    {"an adaptive plan that ran", .file = "oracle/cursor.txt",
     .tree = "select statement 1000 (filter 1000 (hash join 1000 (table access full CUSTOMERS 50, "
             "table access full ORDERS 100000), index range scan 3 x1000))",
     .estimates = "ACTUAL_TIME=~1500 ACTUAL_PAGES=3100"},
    /* 70 million, 500 for each of 8 servers, and 500 through the link. */
    {"table queues are fragments", .file = "oracle/parallel.txt",
     .fragments = "master x1, parallel x8, parallel x1, remote x0",
     .estimates = "EST_EXCHANGED_ROWS=~70004500"},
    {"a subquery with an outer value runs for each row", SUBQUERY,
     .estimates = "EST_ACCESSED_ROWS=>=2000 EST_RESCANNED_ROWS=~9e7"},
    {"any other runs once", SUBQUERY, .edit = {":B1", "5"},
     .estimates = "EST_ACCESSED_ROWS=>=1001"},
    {"a literal is no outer value", SUBQUERY, .edit = {":B1", "'A:B1'"},
     .estimates = "EST_ACCESSED_ROWS=>=1001"},
    {"nor is a named variable", SUBQUERY, .edit = {":B1", ":BRAND"},
     .estimates = "EST_ACCESSED_ROWS=>=1001"},
    {"a buffer runs its input once", CARTESIAN,
     .estimates = "EST_ACCESSED_ROWS=~5000 EST_CROSS_PRODUCT_ROWS=~6e6"},
    {"the stars alone show a product", LOOP, .estimates = "EST_CROSS_PRODUCT_ROWS=6000"},
    {"or a condition", LOOP, .edit = {"|  3", "|* 3"}, .estimates = "CROSS_PRODUCT=~0"},
};

#define HIERARCHY                                         \
    TABLE("| 0 | SELECT STATEMENT | | | 2 |\n"            \
          "| 1 |  CONNECT BY WITHOUT FILTERING | | | |\n" \
          "| 2 |   TABLE ACCESS FULL | T | 70 | 2 |\n")

static const struct reading blanks[] = {
    {"no rows at all",
     TABLE("| 0 | SELECT STATEMENT | | | |\n| 1 |  TABLE ACCESS FULL | T | | |\n"),
     .estimates = "EST_PEAK_ROWS=?"},
    {"a product has the product of its inputs", CARTESIAN, .edit = {"6000K", ""},
     .estimates = "EST_CARDINALITY=~6e6"},
    {"the matches of another join are unknown", CARTESIAN, .edit = {"CARTESIAN | | 6000K", "| |"},
     .estimates = "EST_CARDINALITY=? EST_PEAK_ROWS=>=3000"},
    {"so are the rows of a hierarchy", HIERARCHY, .estimates = "EST_PEAK_ROWS=>=70"},
    {"unless an estimate above is made from them", HIERARCHY, .edit = {"| | | 2", "| | 90 | 2"},
     .estimates = "EST_PEAK_ROWS=~90"},
    {"which that of a count is not",
     TABLE("| 0 | SELECT STATEMENT | | 1 | 2 |\n"
           "| 1 |  SORT AGGREGATE | | 1 | |\n"
           "| 2 |   COLLECTION ITERATOR PICKLER FETCH | F | | |\n"),
     .estimates = "EST_PEAK_ROWS=>=1"},
};

static const struct reading damage[] = {
    {"a transcript ends before its notes", .file = EXPLAINED, .cut_at = "Note",
     .estimates = "UPDATE_STATS_WARNING=?"},
    {"a table has lost its sections", LOOP, .estimates = "UPDATE_STATS_WARNING=?"},
    {"a whole plan has no notes", SUBQUERY, .estimates = "UPDATE_STATS_WARNING=~0"},
    {"a row is lost", LOOP, .edit = {"|* 2", "|* 3"}, .error = "id 2 is missing"},
    {"a level is lost", LOOP, .edit = {"|   TABLE", "|     TABLE"}, .error = "indentation"},
    {"a figure has a letter", .file = EXPLAINED, .edit = {" 4109 ", " 41o9 "},
     .error = "not understood"},
    {"a predicate is lost", .file = EXPLAINED, .cut_at = "   5 - access",
     .error = "predicate of this row is missing"},
    {"a predicate is cut", .file = EXPLAINED, .cut_at = "\"REGION\"", .error = "does not end"},
    {"the plan is lost", .file = EXPLAINED, .cut_at = "Plan hash",
     .error = "not followed by a plan"},
    {"the plan is an older statement's", .file = EXPLAINED,
     .edit = {"Explained.", "ERROR at line 2:\nORA-00942: x"}, .error = "ORA-00942"},
    {"it cannot be fetched", "Error: cannot fetch last explain plan from PLAN_TABLE\n" LOOP,
     .error = "failed"},
    {"SQL Monitor", "SQL Plan Monitoring Details (Plan Hash Value=1)\n" LOOP,
     .error = "SQL Monitor"},
};

int main(void)
{
    return RUN_TABLE(figures, check_reading) + RUN_TABLE(blanks, check_reading) +
           RUN_TABLE(damage, check_reading);
}
