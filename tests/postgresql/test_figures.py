"""The plans in testdata/cases/figures, and more of each kind. The figures are worked by hand."""

import json

from harness import TESTDATA, Case, plans_of, report, run, sample, values
from test_samples import column, detail, estimate, fragments, node


def case(name, *arguments):
    return plans_of(sample("cases/figures/" + name), *arguments)


def finding(plan, name):
    [found] = [each for each in plan["findings"] if each["id"] == name]
    return found


def loop_over(*inner):
    return node(0, "Nested Loop", 5000) + node(1, "Seq Scan on a", 100) + "".join(inner)


class Correlation(Case):
    def test_an_outer_value_in_a_sort_key_or_an_argument(self):
        plans = case("outer-value-in-sort-key.txt")
        expected = [200000 + 200000 * 20000] + 3 * [50000 + 50000 * 1000000]
        for plan, rows in zip(plans, expected, strict=True):
            self.assertEqual(estimate(plan, "EST_ACCESSED_ROWS"), (rows, "approximate"))
        checked = report("check", TESTDATA / "cases/figures/outer-value-in-sort-key.txt")
        self.assertNotIn("admit", [plan["verdict"]["outcome"] for plan in checked["plans"]])

    def test_an_index_that_orders_by_the_outer_row_makes_no_product(self):
        [plan] = case("nearest-by-index.txt")
        self.assertFalse(values(plan)["CROSS_PRODUCT"])

    def test_a_scans_own_qualified_columns_hide_no_product(self):
        for plan in case("verbose-bitmap.txt"):
            self.assertEqual(values(plan)["EST_CROSS_PRODUCT_ROWS"], 995000000)

    def test_only_a_column_of_an_outer_table_is_an_outer_value(self):
        for condition, is_product in [
            ("(x = a.y)", False),
            ("(x = f(1, CASE WHEN (z > 0) THEN a.y ELSE 0 END))", False),
            ("(x = 'a.y'::text)", True),
            ("(x = a.f(1.5))", True),
            ("((x)::a.y = b.z)", True),
            ('(x = "a"."y z")', False),
            ("(x = ROW(a.*))", False),
            ('(x < (y COLLATE a."C"))', True),
            ("(x = E'it\\'s a.y')", True),
            ("(x = a.y} AND", False),
        ]:
            with self.subTest(condition):
                text = loop_over(node(1, "Seq Scan on b", 50), detail(1, "Filter: " + condition))
                self.assertEqual(values(plans_of(text)[0])["CROSS_PRODUCT"], is_product)

    def test_kept_rows_go_stale_only_with_the_loop_whose_value_they_use(self):
        text = loop_over(
            node(1, "Nested Loop", 50),
            detail(1, "Join Filter: (b.x < c.x)"),
            node(2, "Seq Scan on b", 10),
            node(2, "Materialize", 7),
            node(3, "Seq Scan on c", 7),
            detail(3, "Filter: (y = a.y)"),
        )
        self.assertEqual(column(plans_of(text)[0], "requests"), [1, 1, 100, 100, 1000, 100])

    def test_loops_that_nest_too_deep_to_follow_are_not_admitted(self):
        for depth, status in ((63, 0), (64, 3)):
            text = "".join(
                node(i, "Nested Loop", 1) + node(i + 1, f"Seq Scan on t{i}", 1 if i else 2)
                for i in range(depth)
            )
            text += node(depth, "Seq Scan on u", 1) + "Planning Time: 1 ms\n"
            self.assert_run(run("check", "-", stdin=text), status)

    def test_a_recursive_term(self):
        [plan] = case("recursive.txt")
        [scan] = [op for op in plan["operators"] if op["table"] == "mid"]
        [term] = [op for op in plan["operators"] if op["name"] == "hash join"]
        self.assertEqual((term["requests"], term["actual_requests"]), (10, 100))
        self.assertEqual((scan["accessed_rows"], scan["accessed_quality"]), (500000, "approximate"))
        self.assertIn("ran 99 times", finding(plan, "repeated-scan")["message"])


class SubPlans(Case):
    def test_each_owner_runs_its_subplan_for_each_row(self):
        for plan in case("subplan-owner.txt"):
            runs = [op["requests"] for op in plan["operators"] if op["role"] == "subplan"]
            self.assertEqual(runs, [50000])

    def test_partitions_share_one(self):
        [plan] = case("shared-subplan.txt")
        self.assertNotIn("remark", plan)
        self.assertEqual(column(plan, "refs"), [[], [], [], [3]])

    def test_subplan_1_is_not_subplan_10(self):
        text = node(0, "Seq Scan on a", 100, cost=1100)
        text += detail(0, "Filter: (NOT (hashed SubPlan 10))")
        for label in ("SubPlan 1", "SubPlan 10"):
            text += detail(0, label) + "  " + node(1, "Seq Scan on b", 1, cost=10)
        self.assertEqual(column(plans_of(text)[0], "requests"), [1, 100, 1])


class Processes(Case):
    def test_each_branch_of_a_parallel_append_has_its_own_divisor(self):
        for plan in case("parallel-append.txt"):
            self.assertAlmostEqual(values(plan)["EST_ACCESSED_ROWS"], 1600000, delta=100)

    def test_branches_of_different_sizes(self):
        # 2,400,000 rows on 10,620 pages get three workers, and 17,000 rows get one.
        text = node(0, "Gather", 2417000, cost=30000) + detail(0, "Workers Planned: 3")
        text += node(1, "Parallel Append", 779678, cost=22400)
        text += node(2, "Parallel Seq Scan on t_1", 774194, cost=18361.94)
        text += node(2, "Parallel Seq Scan on t_2", 10000, cost=176)
        read = [round(rows, -2) for rows in column(plans_of(text)[0], "total_rows")[2:]]
        self.assertEqual(read, [2400000, 17000])

    def test_idle_workers_do_not_share_the_leaders_time(self):
        [plan] = case("idle-workers.txt")
        gather, scan = column(plan, "own_ms")
        self.assertAlmostEqual(scan, 40.752 * 5 - 0.082, delta=0.01)
        self.assertLess(gather, 1)

    def test_a_foreign_insert_is_remote_but_its_source_is_not(self):
        [plan] = case("foreign-insert.txt")
        self.assertEqual([f["type"] for f in plan["fragments"]], ["master", "remote"])
        self.assertEqual(column(plan, "fragment"), [1, 0])
        self.assertEqual(plan["cancel"]["verdict"], "unknown")

    def test_a_broadcast_prints_its_rows_for_a_receiver_or_for_a_sender(self):
        for printed in (400, 100):
            text = node(0, "Gather Motion 4:1  (slice2; segments: 4)", 1)
            text += node(1, "Broadcast Motion 4:4  (slice1; segments: 4)", printed)
            text += node(2, "Seq Scan on t", 100)
            self.assertEqual(column(plans_of(text)[0], "total_rows")[1], 1600)


class Extensions(Case):
    def assert_eight_tasks(self, plan):
        self.assertEqual(fragments(plan), [(0, "master", None, 1), (1, "parallel", 0, 8)])
        self.assertEqual(column(plan, "rows")[-1], 75000)
        self.assertEqual(estimate(plan, "EST_ACCESSED_ROWS"), (600000, "approximate"))

    def test_citus(self):
        self.assert_eight_tasks(*case("citus.txt"))

    def test_the_cost_of_citus_is_that_of_all_its_tasks(self):
        [plan] = case("citus.txt")
        self.assertAlmostEqual(values(plan)["EST_COST"], 250.02 + 8 * 1500.01)

    def test_a_distributed_subplan_runs_once(self):
        scan = "Custom Scan (Citus Adaptive)  (cost=0.00..0.00 rows=100000 width=8)"
        [plan] = plans_of(
            f"""{scan}
  ->  Distributed Subplan 4_1
        ->  {scan}
              Task Count: 4
              ->  Task
                    ->  Seq Scan on a_102008 a  (cost=0.00..30.00 rows=2000 width=8)
  Task Count: 2
  ->  Task
        ->  Function Scan on read_intermediate_result r  (cost=0.00..10.00 rows=1000 width=8)
"""
        )
        figures = [values(plan)[name] for name in ("EST_COST", "EST_CARDINALITY", "EST_PEAK_ROWS")]
        self.assertEqual(figures, [4 * 30 + 2 * 10, 2 * 1000, 4 * 2000])

    def test_fixes_of_trimmed_plans_and_of_extensions(self):
        figures = "(cost=0.00..90000.00 rows=3 width=8) (actual time=1..800 rows=3 loops=1)"
        for scan, condition, fixes in (
            ("Seq Scan on public.t", "(t.a = 7)", ["CREATE INDEX ON public.t (a);"]),
            ("Seq Scan on t", "((v <=> '[1,2]'::vector) < '0.2'::double precision)", []),
            ("Custom Scan (ColumnarScan) on t", "(a = 7)", []),
        ):
            with self.subTest(scan):
                details = f"  Filter: {condition}\n  Rows Removed by Filter: 4999997\n"
                [plan] = plans_of(f"{scan}  {figures}\n{details}Execution Time: 801 ms\n")
                self.assertTrue(plan["findings"])
                self.assertEqual({f["fix"] for f in plan["findings"] if f.get("fix")}, set(fixes))

    def test_citus_in_json(self):
        figures = {"Startup Cost": 0, "Total Cost": 9, "Plan Rows": 75000}
        scan = {"Node Type": "Seq Scan", "Relation Name": "crate_100001", **figures}
        job = {"Task Count": 8, "Tasks": [{"Node": "host=a", "Remote Plan": [[{"Plan": scan}]]}]}
        root = {"Node Type": "Custom Scan", "Custom Plan Provider": "Citus Adaptive", **figures}
        text = json.dumps([{"Plan": {**root, "Distributed Query": {"Job": job}}}], indent=2)
        self.assert_eight_tasks(*plans_of(text))

    def test_timescale(self):
        [plan] = case("timescale.txt")
        self.assertEqual(values(plan)["EST_ACCESSED_ROWS"], 2000)
        text = node(0, "Custom Scan (DecompressChunk) on _hyper_1_1_chunk", 5000)
        text += node(1, "Seq Scan on compress_hyper_2_3_chunk", 5)
        self.assertEqual(values(plans_of(text)[0])["EST_ACCESSED_ROWS"], 5000)

    def test_an_unknown_provider_may_hide_work(self):
        text = node(0, "Custom Scan (Novel) on t", 70) + node(1, "Seq Scan on t", 30)
        self.assertEqual(estimate(plans_of(text)[0], "EST_ACCESSED_ROWS"), (30, "at_least"))

    def test_yugabyte(self):
        self.assertEqual(estimate(*case("yugabyte.txt"), "SCAN_SIZE"), (1, "at_least"))
        ran = sample("cases/figures/yugabyte.txt").replace("64)", "64) (actual rows=1 loops=1)")
        self.assertEqual(estimate(*plans_of(ran), "SCAN_SIZE"), (1, "at_least"))
        ran = ran.replace("(2 rows)", "   Storage Table Rows Scanned: 9000\n(3 rows)")
        self.assertEqual(estimate(*plans_of(ran), "SCAN_SIZE"), (9000, "approximate"))


class Tables(Case):
    def size_with(self, sizes):
        [plan] = case("never-analysed.txt", "--table-sizes", self.write("sizes", sizes))
        return estimate(plan, "SCAN_SIZE")

    def test_a_table_that_was_never_analysed_has_no_size(self):
        for sizes in (
            sample("cases/figures/never-analysed.csv"),
            "fresh,0",
            "a.fresh,0\nb.fresh,9e6",
        ):
            self.assertEqual(self.size_with(sizes), (5642, "at_least"))

    def test_columns_are_found_by_their_headings_in_any_of_psqls_styles(self):
        for sizes in [
            "rows,name\n900000,fresh\n",
            "schemaname,relname,relpages,reltuples\npublic,fresh,12,900000\n",
            " relname | relpages | reltuples \n---------+----------+---\n fresh   | 12 | 9e+05\n(1 row)\n",
            "+-------+--------+\n| name  |  rows  |\n+-------+--------+\n| fresh | 900000 |\n+---+---+\n",
            " name  │  rows\n───────┼────────\n fresh │ 900000\n(1 row)\n",
            "reltuples|relname\n900000|fresh\n(1 row)\n",
            "fresh,900000\nfresh,900000\n",
        ]:
            with self.subTest(sizes):
                self.assertEqual(self.size_with(sizes), (900000, "approximate"))

    def test_an_ambiguous_list_is_refused(self):
        for sizes, words in [
            ("fresh,5\nother,6\nfresh,7\n", "sizes:3"),
            ("relname,relpages\nfresh,12\n", "heading"),
            ("a,b,c\nfresh,1,2\n", "heading"),
        ]:
            result = run("show", "-", "--table-sizes", self.write("sizes", sizes))
            self.assert_run(result, 2, words)

    def is_true(self, condition, text):
        rules = self.write("r.wms", f"ADD RULE COMP R ({condition}, HOLD);")
        return {0: False, 1: True}[run("check", "-r", rules, "-", stdin=text).returncode]

    def test_flags_match_a_tables_partitions(self):
        text = sample("cases/figures/partitioned.txt")
        qualified = text.replace(" on ", " on shop.")
        for flag in ("TABLE", "FULL_SCAN"):
            self.assertTrue(self.is_true(f'{flag} "orders"', text))
            self.assertTrue(self.is_true(f'{flag} "shop.orders"', qualified))
            self.assertFalse(self.is_true(f'{flag} "order"', text))
            self.assertTrue(
                self.is_true(f'{flag} "conditions"', sample("cases/figures/timescale.txt"))
            )

    def test_partitions_of_any_name_go_by_the_planners_alias(self):
        text = node(0, "Append", 2)
        text += node(1, "Seq Scan on jan orders_1", 1) + node(1, "Seq Scan on feb orders_2", 1)
        self.assertTrue(self.is_true('TABLE "orders"', text))

    def test_versions_of_a_table_are_no_partitions(self):
        text = node(0, "Append", 2)
        text += node(1, "Seq Scan on users_v2 u", 1) + node(1, "Seq Scan on users_v3 u_1", 1)
        self.assertFalse(self.is_true('TABLE "users"', text))


class WhatHappened(Case):
    def test_a_scan_under_a_limit_ran_as_often_as_it_did(self):
        [plan] = case("loops.log")
        found = finding(plan, "repeated-scan")
        self.assertIn("ran 50 times", found["message"])
        self.assertEqual(found["fix"], "CREATE INDEX ON sessions (customer_id);")

    def test_a_spill_under_not_in(self):
        [plan] = case("spill.log")
        self.assertIn("400,000 rows", finding(plan, "spill")["message"])
        self.assertIn("NOT EXISTS", finding(plan, "spill")["help"])
