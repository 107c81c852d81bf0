/* db2exfmt and db2expln, on model-written reports whose figures are worked by hand. */
#include "readings.h"

#define PARTITIONED "db2/partitioned_exfmt.txt"
#define OPERATOR(heading) "\t" heading ": (Operator)\n\t\tCumulative Total Cost: 9\n"
#define PREDICATE(text) \
    "\t\tPredicates:\n\t\t2) Sargable Predicate,\n\t\tPredicate Text:\n\t\t" text "\n"
#define STREAM(ends, rows) "\t\t" ends "\n\t\tEstimated number of rows: " #rows "\n"
#define INPUTS "\t\tInput Streams:\n"
#define OUTPUT(ends, rows) "\t\tOutput Streams:\n" STREAM(ends, rows)

// clang-format off
static const char nested_join[] =
    "Plan Details:\n"
    OPERATOR("1) RETURN") INPUTS STREAM("2) From Operator #2", 6000)
    OPERATOR("2) NLJOIN") INPUTS STREAM("3) From Operator #3", 20) STREAM("4) From Operator #4", 300)
        OUTPUT("2) To Operator #1", 6000)
    OPERATOR("3) TBSCAN") INPUTS STREAM("5) From Object S.A", 20) OUTPUT("3) To Operator #2", 20)
    OPERATOR("4) TBSCAN") PREDICATE("(Q1.TERM = 7)") INPUTS STREAM("6) From Object S.B", 500)
        OUTPUT("4) To Operator #2", 300);

/* The inner side of the nested join is a TEMP of a filter above a star join. */
static const char kept_join[] =
    "Plan Details:\n"
    OPERATOR("1) RETURN") INPUTS STREAM("2) From Operator #2", 70)
    OPERATOR("2) NLJOIN") INPUTS STREAM("3) From Operator #3", 10) STREAM("4) From Operator #4", 7)
        OUTPUT("2) To Operator #1", 70)
    OPERATOR("3) TBSCAN") INPUTS STREAM("13) From Object S.D", 10) OUTPUT("3) To Operator #2", 10)
    OPERATOR("4) TBSCAN") INPUTS STREAM("5) From Operator #5", 7) OUTPUT("4) To Operator #2", 7)
    OPERATOR("5) TEMP") INPUTS STREAM("6) From Operator #6", 7) OUTPUT("5) To Operator #4", 7)
    OPERATOR("6) FILTER") PREDICATE("(Q1.X < Q2.X)") INPUTS STREAM("7) From Operator #7", 8)
        "\t\tColumn Names:\n\t\t+Q1.X+Q3.X\n\t\t+Q2.X\n" OUTPUT("6) To Operator #5", 7)
    OPERATOR("7) ZZJOIN") INPUTS STREAM("8) From Operator #8", 1) STREAM("9) From Operator #9", 2)
        STREAM("10) From Operator #10", 4) OUTPUT("7) To Operator #6", 8)
    OPERATOR("8) TBSCAN") INPUTS STREAM("18) From Object S.A", 1) OUTPUT("8) To Operator #7", 1)
    OPERATOR("9) TBSCAN") INPUTS STREAM("19) From Object S.B", 2) OUTPUT("9) To Operator #7", 2)
    OPERATOR("10) TBSCAN") INPUTS STREAM("20) From Object S.C", 4) OUTPUT("10) To Operator #7", 4);

static const char graph[] =
    "Access Plan:\n"
    "-----------\n"
    "\tTotal Cost: \t\t90\n"
    "\tQuery Degree:\t\t1\n"
    "\n"
    "                Rows\n"
    "               RETURN\n"
    "               (   1)\n"
    "                Cost\n"
    "                 |\n"
    "                 70\n"
    "               >HSJOIN\n"
    "               (   2)\n"
    "                 90\n"
    "         /-------+-------\\\n"
    "       70                  12\n"
    "     TBSCAN                BTQ\n"
    "     (   3)              (   4)\n"
    "       80                   9\n"
    "       |                   |\n"
    "      9000                  3\n"
    " TABLE: DEPOT            TBSCAN\n"
    "      CRATE              (   5)\n"
    "       Q1                   8\n"
    "                           |\n"
    "                            3\n"
    "                     TABLE: DEPOT\n"
    "                            T\n"
    "                           Q2\n";

static const char steps[] =
    "Estimated Cost = 900.000000\n"
    "Estimated Cardinality = 400000000.000000\n"
    "\n"
    "Access Table Name = S.A  ID = 2,4\n"
    "|  Relation Scan\n"
    "Nested Loop Join\n"
    "|  Access Table Name = S.B  ID = 2,5\n"
    "|  |  Index Scan:  Name = S.B_KEY  ID = 1\n"
    "|  |  |  Start Key: Beginning of Index\n"
    "Return Data to Application\n"
    "\n"
    "End of section\n"
    "\n"
    "Optimizer Plan:\n"
    "\n"
    "      4e+08\n"
    "      RETURN\n"
    "       ( 1)\n"
    "       900\n"
    "        |\n"
    "      4e+08\n"
    "      NLJOIN\n"
    "       ( 2)\n"
    "       900\n"
    "     /      \\\n"
    "  50000       *\n"
    "  TBSCAN      |\n"
    "   ( 3)     8000\n"
    "    60     Index:\n"
    "    |      S\n"
    "  50000    B_KEY\n"
    "  Table:\n"
    "  S\n"
    "  A\n";
// clang-format on

static const struct reading details[] = {
    /* A scan of 10,000 rows, and 200 probes that each read 60 and return 12. */
    {"a partitioned plan", .file = PARTITIONED, .fragments = "master x1, parallel x0, parallel x0",
     .estimates = "EST_COST=9900.5 EST_TOTAL_TIME=? EST_CARDINALITY=~2400 NUM_JOINS=1 "
                  "SCAN_SIZE=~10000 EST_ACCESSED_ROWS=~22000 EST_SCAN_OUTPUT_ROWS=~2600 "
                  "EST_TOTAL_MEMORY=~150 EST_EXCHANGED_ROWS=~2600 UPDATE_STATS_WARNING=1 "
                  "CROSS_PRODUCT=~0"},
    {"the ends of an edge must agree", .file = PARTITIONED, .edit = {"\t2400\n", "\t24\n"},
     .error = "disagree"},
    {"an operator is lost", nested_join, .cut_at = "\t4) TBSCAN", .error = "stream 4 is missing"},
    {"a nested join without an outer value is a product", nested_join,
     .tree = "return 6000 (nljoin 6000 (tbscan S.A 20, tbscan S.B 300 x20))",
     .estimates = "EST_CROSS_PRODUCT_ROWS=6000 EST_ACCESSED_ROWS=~10020"},
    {"with one it is none", nested_join, .edit = {"= 7", "= Q2.TERM"},
     .estimates = "CROSS_PRODUCT=~0"},
    {"a literal names no table", nested_join, .edit = {"= 7", "= 'Q2.2024'"},
     .estimates = "CROSS_PRODUCT=~1"},
    {"nor does a comment", nested_join, .edit = {"= 7", "= 7 /* Q2.X */"},
     .estimates = "CROSS_PRODUCT=~1"},
    {"nor a quoted name", nested_join, .edit = {"TERM", "\"Q2.TERM\""},
     .estimates = "CROSS_PRODUCT=~1"},
    {"a TEMP runs its input once, and a star join counts its inputs", kept_join,
     .estimates = "EST_ACCESSED_ROWS=~17 NUM_JOINS=3"},
    {"with an outer value, it runs it for each row", kept_join, .edit = {"< Q2.X", "< Q4.X"},
     .estimates = "EST_ACCESSED_ROWS=~80"},
};

#define GRAPH_ONLY "cases/figures/db2exfmt-graph-only.txt"

static const struct reading graphs[] = {
    {"a graph gives the tree and the tables", graph,
     .tree = "return 70 (hsjoin 70 (tbscan DEPOT.CRATE 70, tq 12 (tbscan DEPOT.T 3)))",
     .estimates = "SCAN_SIZE=~9000 UPDATE_STATS_WARNING=?"},
    {"the sample", .file = GRAPH_ONLY,
     .estimates = "NUM_OPERATORS=3 EST_CARDINALITY=9000 EST_COST=820.5"},
    {"its table is lost", .file = GRAPH_ONLY, .cut_at = " CO-TABLE", .error = "the graph ends"},
    {"its scan is lost", .file = GRAPH_ONLY, .cut_at = "     TBSCAN", .error = "the graph ends"},
    {"more follows it", graph, .edit = {"Q2\n", "Q2\n\n   70   TBSCAN\n"}, .error = "no part"},
    {"a line has lost its blanks", graph, .edit = {"               (   2)", "(   2)"},
     .error = "damaged plan"},
};

#define FEDERATED "db2/federated_expln.txt"
#define SECOND_STATEMENT                                                                          \
    "==================== STATEMENT ==========================================\n\nStatement:\n  " \
    "\n  select * from shop.missing"
#define WITH_ROWS(rows) \
    "return 400000000 (nljoin 400000000 (tbscan S.A 50000, ixscan S.B " rows " x50000))"

static const struct reading step_lists[] = {
    {"a starred index scan returns its share of the join's rows", steps, .tree = WITH_ROWS("8000"),
     .estimates = "EST_CROSS_PRODUCT_ROWS=4e8"},
    {"but not of an outer join's", steps, .edit = {"Nested", "Left Outer Nested"},
     .tree = WITH_ROWS("?"), .estimates = "CROSS_PRODUCT=~0"},
    {"a key may be the condition", steps, .edit = {"Beginning of Index", "Inclusive Value"},
     .tree = WITH_ROWS("8000"), .estimates = "CROSS_PRODUCT=~0"},
    {"so may a predicate", steps,
     .edit = {"Return", "|  |  Sargable Predicate(s)\n|  |  |  #Predicates = 1\nReturn"},
     .tree = WITH_ROWS("8000"), .estimates = "CROSS_PRODUCT=~0"},
    {"a residual predicate inside the join", steps,
     .edit = {"Return", "|  Residual Predicate(s)\n|  |  #Predicates = 1\nReturn"},
     .tree = WITH_ROWS("?"), .estimates = "CROSS_PRODUCT=~0"},
    {"or after it", steps, .edit = {"Return", "Residual Predicate(s)\n|  #Predicates = 1\nReturn"},
     .tree = WITH_ROWS("?"), .estimates = "CROSS_PRODUCT=~0"},
    /* The sort holds 640 rows of 32 bytes, and the join 8,192 bytes. */
    {"memory adds up", .file = FEDERATED, .cut_at = SECOND_STATEMENT,
     .estimates = "EST_TOTAL_MEMORY=~28"},
    {"a hash join without its size makes it a bound", .file = FEDERATED, .cut_at = SECOND_STATEMENT,
     .edit = {"Estimated Build Size", "Other"}, .estimates = "EST_TOTAL_MEMORY=>=20"},
    {"a fetch and its index scan are one step", .file = "cases/figures/db2expln-numbered-fetch.txt",
     .tree = "return 1 (ixscan DEPOT.CRATE 1)", .estimates = "EST_COST=13.6 EST_PEAK_ROWS=1"},
    {"the end is lost", steps, .cut_at = "End of section", .error = "incomplete plan"},
};

static void marks_give_a_box_its_traits(void **state)
{
    (void)state;
    plangate_plan *plan = plan_of(graph);
    assert_int_equal(operator_with_id(plan, 2)->join_type, PLANGATE_JOIN_LEFT);
    assert_true(operator_with_id(plan, 4)->traits & PLANGATE_BROADCAST);
    plangate_plan_free(plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(marks_give_a_box_its_traits)};
    return cmocka_run_group_tests(tests, NULL, NULL) + RUN_TABLE(details, check_reading) +
           RUN_TABLE(graphs, check_reading) + RUN_TABLE(step_lists, check_reading);
}
