/* The Neoview family's layouts. The answers are those worked by hand in testdata/README.md. */
#include "support.h"

#define PLAN_A                                                                                  \
    "0 master x1 {19}, 2 esp<0 x8 {18 17 16 10 6 9 15}, 5 dam<2 x32 {5 4}, 6 dam<2 x32 {8 7}, " \
    "7 esp<2 x4 {14 13}, 8 dam<7 x16 {12 11}, 3 esp<2 x1 {3}, 4 dam<3 x1 {2 1}"
#define PLAN_B \
    "0 master x1 {13 12 8 7 3 6 11}, 2 dam<0 x16 {2 1}, 3 dam<0 x16 {5 4}, 4 dam<0 x16 {10 9}"
#define PLAN_C \
    "0 master x1 {9}, 2 esp<0 x2 {8 7 3}, 3 dam<2 x6 {2 1}, 4 esp<2 x1 {6}, 5 dam<4 x1 {5 4}"

/* The first ten operands, in their order. */
static const struct sample {
    const char *file;
    const char *fragments;
    const char *estimates[PLANGATE_EST_COST];
} samples[] = {
    {"neoview/neoview_f.txt",
     PLAN_A,
     {"~1680000", "?", "?", "?", ">=11550640", ">=11550640", "3", "?", "1", "~0"}},
    {"neoview/neoview_n.txt",
     PLAN_A,
     {"1687500", "15", "?", "?", ">=11550640", ">=11550640", "3", ">=2400000", "1", "~0"}},
    {"neoview/neoview_e.txt",
     PLAN_B,
     {"5000", "2", "30", "136", "1255001", "1255001", "2", "1250000", "0", "~0"}},
    {"neoview/neoview_m.txt",
     PLAN_B,
     {"5000", "2", "30", "136", "1255001", "1255001", "2", "1250000", "?", "~0"}},
    {"neoview/sqlmx2_f.txt",
     PLAN_C,
     {"~240000", "?", "?", "?", ">=20012", ">=20012", "1", "?", "?", "~1"}},
    {"neoview/sqlmx2_function.txt",
     PLAN_C,
     {"240000", "0.2", "3", "?", ">=20012", ">=20012", "1", ">=20000", "?", "~1"}},
    {"neoview/trafodion_n.txt",
     "0 master x1 {6 5}, 2 esp<0 x4 {4 3 2 1}",
     {"40", "0.10833333", "?", "~542", "33500", "33500", "1", "30000", "0", "~0"}},
};

static void describe_fragments(struct buffer *out, const plangate_plan *plan)
{
    const plangate_fragment *fragment;
    for (uint32_t i = 0; (fragment = plangate_plan_fragment(plan, i)); i++) {
        buffer_printf(out, "%s%u %s", i ? ", " : "", fragment->id,
                      plangate_fragment_type_name(fragment->type));
        if (i)
            buffer_printf(out, "<%u", plangate_plan_fragment(plan, fragment->parent)->id);
        buffer_printf(out, " x%u ", fragment->instances);
        const plangate_operator *op;
        for (uint32_t j = 0; (op = plangate_plan_operator(plan, j)); j++)
            if (op->fragment == i)
                buffer_printf(out, "%c%u", j == fragment->top ? '{' : ' ', op->id);
        buffer_add(out, "}");
    }
}

static void gives_the_worked_answers(void **state)
{
    const struct sample *sample = *state;
    plangate_plan *plan = plan_in(sample->file);
    struct buffer fragments = {0};
    describe_fragments(&fragments, plan);
    assert_text(buffer_text(&fragments), sample->fragments);
    for (plangate_operand operand = 0; operand < PLANGATE_EST_COST; operand++)
        assert_estimate(plan, operand, sample->estimates[operand]);
    buffer_free(&fragments);
    plangate_plan_free(plan);
}

#define HEAD "LC   RC   OP   OPERATOR              OPT       DESCRIPTION           CARD\n"
#define NESTED HEAD "3 . 4 root 8.00E+000\n1 2 3 nested_join 8.00E+000\n"
#define ZIPPER                                                                                 \
    HEAD "3 . 4 root 1.00E+000\n1 2 3 zipper 1.00E+000\n. . 2 values 7.00E+000\n. . 1 values " \
         "5.00E+000\n"
#define LIMITED HEAD "3 . 4 root 1.00E+001\n2 . 3 firstn 1.00E+001\n"

static const struct estimate_case {
    const char *name;
    const char *text;
    plangate_operand operand;
    const char *expected;
} estimate_cases[] = {
    {"the inner side runs once for each outer row",
     NESTED ". . 2 file_scan B 2.00E+000\n. . 1 file_scan A 4.00E+000\n", PLANGATE_EST_USED_ROWS,
     ">=12"},
    {"unique lookups access what they return",
     NESTED ". . 2 file_scan_unique B 1.00E+000\n. . 1 tuplelist 8.00E+000\n",
     PLANGATE_EST_USED_ROWS, "~8"},
    {"no scan can be full", NESTED ". . 2 file_scan B (m) 1.00E+000\n. . 1 tuplelist 8.00E+000\n",
     PLANGATE_SCAN_SIZE, "0"},
    {"a delete is accessed", NESTED ". . 2 cursor_delete B 1.00E+000\n. . 1 tuplelist 8.00E+000\n",
     PLANGATE_EST_ACCESSED_ROWS, "~1"},
    {"a delete is not used", NESTED ". . 2 cursor_delete B 1.00E+000\n. . 1 tuplelist 8.00E+000\n",
     PLANGATE_EST_USED_ROWS, "0"},
    {"an unknown leaf may read rows",
     NESTED ". . 2 new_thing 1.00E+000\n. . 1 file_scan_unique A 8.00E+000\n",
     PLANGATE_EST_USED_ROWS, ">=8"},
    {"an unknown operator may be a join", ZIPPER, PLANGATE_NUM_JOINS, ">=0"},
    {"or a cross product", ZIPPER, PLANGATE_EST_CROSS_PRODUCT_ROWS, ">=0"},
    {"or probe its second input", ZIPPER, PLANGATE_EST_PEAK_ROWS, ">=7"},
    {"a limit cuts what a scan passes up",
     LIMITED "1 . 2 expr 5.00E+009\n. . 1 file_scan A 5.00E+009\n", PLANGATE_EST_PEAK_ROWS, "~10"},
    {"but not what WMS counts", LIMITED "1 . 2 expr 5.00E+009\n. . 1 file_scan A 5.00E+009\n",
     PLANGATE_EST_USED_ROWS, ">=5e9"},
    {"nor below a sort", LIMITED "1 . 2 sort 5.00E+009\n. . 1 file_scan A 5.00E+009\n",
     PLANGATE_EST_PEAK_ROWS, "~5e9"},
    {"nor with [last 0]",
     ">>explain options 'f' select [last 0] * from a;\n" LIMITED
     "1 . 2 expr 5.00E+009\n. . 1 file_scan A 5.00E+009\n",
     PLANGATE_EST_PEAK_ROWS, "~5e9"},
    {"a broadcast counts each copy",
     HEAD "2 . 3 root 5.00E+001\n1 . 2 esp_exchange 8(rep-b):2(hash2) 5.00E+001\n. . 1 values "
          "5.00E+001\n",
     PLANGATE_EST_EXCHANGED_ROWS, "~400"},
    {"a masked plan has no cardinality", HEAD "1 . 2 root 1.00E+002\n. . 1 hive_scan A 1.00E+002\n",
     PLANGATE_EST_CARDINALITY, "?"},
    {"a utility hides its work", HEAD "1 . 2 root 1.00E+000\n. . 1 create_table_as 1.00E+000\n",
     PLANGATE_EST_USED_ROWS, "?"},
    {"multi-column warnings do not count",
     ">>prepare s from values (1);\n*** WARNING[6010] Multi-column\n--- SQL command "
     "prepared.\n>>explain options 'f' S;\n" HEAD "1 . 2 root 1.00E+000\n. . 1 values 1.00E+000\n",
     PLANGATE_UPDATE_STATS_WARNING, "0"},
    {"warnings stay with their own statement",
     ">>prepare a from values (1);\n--- SQL command prepared.\n>>prepare b from values (2);\n*** "
     "WARNING[6011] x\n"
     "--- SQL command prepared.\n>>explain options 'f' a;\n" HEAD
     "1 . 2 root 1.00E+000\n. . 1 values 1.00E+000\n",
     PLANGATE_UPDATE_STATS_WARNING, "0"},
};

static void derives_estimate(void **state)
{
    const struct estimate_case *c = *state;
    plangate_plan *plan = plan_of(c->text);
    assert_estimate(plan, c->operand, c->expected);
    plangate_plan_free(plan);
}

static void types_merge_join_tokens(void **state)
{
    (void)state;
    char *text = replaced(read_testdata("neoview/neoview_n.txt"), "inner semi", "natural semi");
    plangate_plan *plan = plan_of(text);
    const plangate_operator *semi = operator_with_id(plan, 10);
    assert_int_equal(semi->join_method, PLANGATE_JOIN_MERGE);
    assert_int_equal(semi->join_type, PLANGATE_JOIN_SEMI);
    assert_true(semi->traits & PLANGATE_NATURAL);
    assert_int_equal(semi->parallel_join_type, 1);
    assert_text(semi->condition, "(NEO.FREIGHT.SHIPMENT.SHIP_ID = NEO.FREIGHT.GATE_EVENT.SHIP_ID)");
    assert_int_equal(plangate_operator_token(semi, "fragment_id")->type, PLANGATE_TOKEN_NUMBER);
    assert_int_equal(plangate_operator_token(semi, "merge_join_predicate")->type,
                     PLANGATE_TOKEN_EXPRESSION);
    assert_int_equal(operator_with_id(plan, 16)->join_type, PLANGATE_JOIN_ANTI);
    plangate_plan_free(plan);
    free(text);
}

static void joins_wrapped_values_and_completes_keys(void **state)
{
    (void)state;
    plangate_plan *plan = plan_in("neoview/neoview_n.txt");
    const plangate_operator *scan = operator_with_id(plan, 7);
    assert_text(plangate_operator_token(scan, "scan_type")->value,
                "subset scan of index NEO.FREIGHT.GATE_EVENT_IX1(NEO.FREIGHT.GATE_EVENT)");
    assert_text(scan->index, "NEO.FREIGHT.GATE_EVENT_IX1");
    assert_int_equal(scan->token_count, 13);
    assert_text(
        plangate_operator_token(operator_with_id(plan, 3), "parent_partitioning_function")->value,
        "broadcast 8 times");
    assert_int_equal(operator_with_id(plan, 1)->line, 337);
    plangate_plan_free(plan);
}

static void completes_cut_names(void **state)
{
    (void)state;
    plangate_plan *plan = plan_of(HEAD "5 . 6 root 1.00E+000\n4 . 5 hash_partial_groupby "
                                       "1.00E+000\n3 . 4 hash_partial_groupby 1.00E+000\n"
                                       "2 1 3 hybrid_hash_anti_sem 1.00E+000\n. . 2 values "
                                       "1.00E+000\n. . 1 trafodion_vsbb_upser 1.00E+000\n");
    assert_text(operator_with_id(plan, 5)->name, "hash_partial_groupby_root");
    assert_text(operator_with_id(plan, 4)->name, "hash_partial_groupby_leaf");
    assert_text(operator_with_id(plan, 3)->name, "hybrid_hash_anti_semi_join");
    assert_text(operator_with_id(plan, 1)->name, "trafodion_vsbb_upsert");
    plangate_plan_free(plan);
}

static void finds_a_nested_join_without_a_condition(void **state)
{
    (void)state;
    char *text = read_testdata("neoview/trafodion_n.txt");
    text = replaced(replaced(text, "HYBRID_HASH_JOIN", "NESTED_JOIN"), "hash_join_predicates",
                    "some_other_token");
    plangate_plan *plan = plan_of(text);
    assert_estimate(plan, PLANGATE_CROSS_PRODUCT, "~1");
    plangate_plan_free(plan);
    plan = plan_of(text = replaced(text, "(TOWN =\n  'Ely ................... East')",
                                   "(TOWN > TRAFODION.LIBRARY.LOAN.TOWN)"));
    assert_estimate(plan, PLANGATE_CROSS_PRODUCT, "~0");
    plangate_plan_free(plan);
    free(text);
}

static void keeps_a_statistics_warning_after_many_others(void **state)
{
    (void)state;
    struct buffer log = {0};
    buffer_add(&log, ">>prepare s from values (1);\n");
    for (int i = 0; i < 3000; i++)
        buffer_add(&log, "*** WARNING[6010] Multi-column\n");
    buffer_add(&log,
               "*** WARNING[6011] One column\n--- SQL command prepared.\n"
               ">>explain options 'f' s;\n" HEAD "1 . 2 root 1.00E+000\n. . 1 values 1.00E+000\n");
    buffer_add_char(&log, '\0');
    plangate_plan *plan = plan_of(log.data);
    assert_estimate(plan, PLANGATE_UPDATE_STATS_WARNING, "1");
    plangate_plan_free(plan);
    buffer_free(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(types_merge_join_tokens),
        cmocka_unit_test(joins_wrapped_values_and_completes_keys),
        cmocka_unit_test(completes_cut_names),
        cmocka_unit_test(finds_a_nested_join_without_a_condition),
        cmocka_unit_test(keeps_a_statistics_warning_after_many_others),
    };
    return RUN_TABLE(samples, gives_the_worked_answers) +
           RUN_TABLE(estimate_cases, derives_estimate) + cmocka_run_group_tests(tests, NULL, NULL);
}
