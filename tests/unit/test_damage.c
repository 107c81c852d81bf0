/* Damaged input gets its line and its cause. */
#include "support.h"

#define F "neoview/neoview_f.txt"
#define N "neoview/trafodion_n.txt"
#define FUNCTION "neoview/sqlmx2_function.txt"
#define SCAN_FRAGMENT                                                                      \
    "30,000\n  fragment_id ............ 2\n  parent_frag ............ 0\n  fragment_type " \
    ".......... esp"

/* Without a file, `new` is the whole input. */
static const struct damage {
    const char *name;
    const char *file;
    const char *old;
    const char *new;
    uint64_t line;
    const char *message;
} damages[] = {
    {"empty input", NULL, NULL, "", 1, "the input is empty"},
    {"prose", NULL, NULL, "Dear DBA,\nit is slow.\n", 1, "no plan found"},
    {"a failed EXPLAIN", NULL, NULL,
     ">>explain q;\n\n*** ERROR[8804] No such statement.\n*** ERROR[8822] More.\n", 3,
     "EXPLAIN of Q failed: ERROR[8804]"},
    {"an error without an echo", NULL, NULL, "*** ERROR[4082] Object T does not exist.\n", 1,
     "ERROR[4082]"},
    {"an EXPLAIN without output", NULL, NULL, ">>explain q;\n>>exit;\n", 1,
     "not followed by a plan"},
    {"a heading alone", NULL, NULL, "LC RC OP OPERATOR OPT DESCRIPTION CARD\n", 1,
     "without operators"},
    {"a failed PREPARE", F, "--- SQL command prepared.", "*** ERROR[4082] No table.", 8,
     "PREPARE of Q1 failed"},
    {"a missing child", F, "12   .    13   split_top", "12   .    31   split_top", 20,
     "child 13 of operator 14"},
    {"a missing root", F,
     "18   .    19   root                                                  1.68E+006\n", "", 15,
     "no ROOT"},
    {"a cycle", F, ".    .    1    file_scan ", "3    .    1    file_scan ", 33, "cycle"},
    {"two parents", F, ".    .    1    file_scan ", "4    .    1    file_scan ", 33,
     "child of both"},
    {"a number used twice", F, "2    .    3    esp", "2    .    4    esp", 31, "used twice"},
    {"a join with one child", F, "16   3    17", "16   .    17", 17, "lacks a child"},
    {"a cut exponent", F, "DEPOT                 6.40E+002", "DEPOT                 6.40E+0", 33,
     "cut short"},
    {"a cut row", F, "DEPOT                 6.40E+002", "DEP", 33, "does not end in a cardinality"},
    {"too many operators for the layout", F, "18   .    19 ", "**** .    ****", 15, "9,999"},
    {"a conflict in a table", F, "14   .    15", "<<<<<<< HEAD\n14   .    15", 19,
     "conflict marker"},
    {"Latin-1", F, "CLAIM   ", "CL\xC1IM   ", 23, "not UTF-8"},
    {"a conflict in a listing", N, "  probes", "=======\n  probes", 103, "conflict marker"},
    {"a figure that is none", N, "ROWS_OUT ............ 30,000", "ROWS_OUT ............ 3O,000", 93,
     "not a number"},
    {"a lost row count", N, "ROWS_OUT ............ 30,000\n", "", 90, "ROWS_OUT"},
    {"a broken heading", N, "CHILDREN 2, 1", "CHILDREN 2,", 71, "broken operator heading"},
    {"lost indentation", N, "  est_memory_per_node .... 10240", "est_memory_per_node .... 10240",
     27, "lost its indentation"},
    {"the reserved fragment", N, SCAN_FRAGMENT,
     "30,000\n  fragment_id 1\n  parent_frag 2\n  fragment_type esp", 90, "reserved"},
    {"two parent fragments", N, SCAN_FRAGMENT,
     "30,000\n  fragment_id 2\n  parent_frag 7\n  fragment_type esp", 90, "two parents"},
    {"a fragment cycle", N, SCAN_FRAGMENT,
     "30,000\n  fragment_id 2\n  parent_frag 2\n  fragment_type esp", 90, "cycle"},
    {"the master below an ESP", N, SCAN_FRAGMENT,
     "30,000\n  fragment_id 0\n  parent_frag 2\n  fragment_type master", 90, "cycle"},
    {"two fragment types", N, SCAN_FRAGMENT,
     "30,000\n  fragment_id 2\n  parent_frag 0\n  fragment_type dp2", 90, "both esp and dam"},
    {"no tree", FUNCTION, "LEFT_CHILD_SEQ_NUM ", "SOMETHING_ELSE     ", 5, "no LEFT_CHILD_SEQ_NUM"},
    {"a shifted row", FUNCTION, "          3  SPLIT_TOP", "3 SPLIT_TOP", 10, "line up"},
};

static void names_line_and_cause(void **state)
{
    const struct damage *c = *state;
    char *text = c->file ? replaced(read_testdata(c->file), c->old, c->new) : strdup(c->new);
    plangate_plan *plan;
    plangate_error error;
    assert_int_equal(plangate_plan_read(text, strlen(text), &plan, &error), PLANGATE_BAD_INPUT);
    assert_null(plan);
    assert_mentions(error.message, c->message);
    assert_int_equal(error.line, c->line);
    assert_int_equal(plangate_plan_read(text, strlen(text), &plan, NULL), PLANGATE_BAD_INPUT);
    free(text);
}

int main(void)
{
    return RUN_TABLE(damages, names_line_and_cause);
}
