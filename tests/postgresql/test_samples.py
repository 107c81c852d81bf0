"""Model-written plans, whose figures are worked out here by the planner's arithmetic."""

import json
import re

from harness import TESTDATA, Case, plans_of, report, run, sample, tree, values

PARALLEL = sample("postgresql/parallel.txt")
PARALLEL_JSON = sample("postgresql/parallel.json")
ANALYZE = sample("postgresql/analyze.txt")
LOG = TESTDATA / "postgresql/auto_explain.log"


def node(depth, name, rows, cost=100, startup=0):
    arrow = " " * (6 * depth - 4) + "->  " if depth else ""
    return f"{arrow}{name}  (cost={startup:.2f}..{cost:.2f} rows={rows} width=4)\n"


def detail(depth, line):
    return " " * (6 * depth + 2) + line + "\n"


def column(plan, field):
    return [op.get(field) for op in plan["operators"]]


def fragments(plan):
    return [(f["id"], f["type"], f["parent"], f["instances"]) for f in plan["fragments"]]


def estimate(plan, name):
    return plan["estimates"][name]["value"], plan["estimates"][name]["quality"]


class Arithmetic(Case):
    def test_a_parallel_plan_in_either_format(self):
        for text in (PARALLEL, PARALLEL_JSON):
            (plan,) = plans_of(text)
            self.assertEqual(
                tree(plan, "table"),
                [
                    [1, "gather", [2], None],
                    [2, "hash join", [3, 4], None],
                    [3, "parallel seq scan", [], "orders"],
                    [4, "hash", [5], None],
                    [5, "seq scan", [], "customer"],
                ],
            )
            # Two workers and 0.4 of the leader share the orders; all three read every customer.
            self.assertEqual(column(plan, "total_rows"), [120000, 120000, 600000, 12000, 12000])
            self.assertEqual(estimate(plan, "EST_ACCESSED_ROWS"), (612000, "at_least"))
            self.assertEqual(estimate(plan, "EST_COST"), (15200, "exact"))
            self.assertEqual(estimate(plan, "EST_TOTAL_TIME"), (None, "unknown"))
            self.assertEqual(values(plan)["EST_EXCHANGED_ROWS"], 120000)
            self.assertEqual(fragments(plan), [(0, "master", None, 1), (1, "parallel", 0, 2)])

    def test_the_leaders_share_shrinks_with_each_worker(self):
        idle = "Settings: parallel_leader_participation = 'off'\n"
        for workers, settings, divisor in [(1, "", 1.7), (3, "", 3.1), (4, "", 4), (2, idle, 2)]:
            text = node(0, "Gather", 1) + detail(0, f"Workers Planned: {workers}")
            (plan,) = plans_of(text + node(1, "Parallel Seq Scan on t", 1000) + settings)
            self.assertAlmostEqual(values(plan)["SCAN_SIZE"], 1000 * divisor)

    def test_materialize_runs_its_input_once(self):
        (plan,) = plans_of(
            node(0, "Nested Loop", 600)
            + node(1, "Seq Scan on a", 20)
            + node(1, "Materialize", 30)
            + node(2, "Seq Scan on b", 30)
        )
        self.assertEqual(column(plan, "requests"), [1, 1, 20, 1])
        self.assertEqual(estimate(plan, "EST_ACCESSED_ROWS"), (50, "approximate"))
        self.assertEqual(values(plan)["EST_CROSS_PRODUCT_ROWS"], 600)

    def test_how_often_a_subplan_runs(self):
        for owner, label, runs in [
            ("Output: (SubPlan 1)", "SubPlan 1", 20),
            ("Filter: (NOT (hashed SubPlan 1))", "SubPlan 1", 1),
            ("Filter: (x > $0)", "InitPlan 1 (returns $0)", 1),
        ]:
            text = node(0, "Seq Scan on a", 20, 3000) + detail(0, owner) + detail(0, label)
            (plan,) = plans_of(text + "  " + node(1, "Seq Scan on b", 30))
            self.assertEqual(column(plan, "requests"), [1, runs], owner)

    def test_a_limit_stops_a_scan_but_not_a_sort(self):
        limit = node(0, "Limit", 5, 1)
        (plan,) = plans_of(limit + node(1, "Seq Scan on t", 600000))
        self.assertEqual(estimate(plan, "SCAN_SIZE"), (5, "approximate"))
        (plan,) = plans_of(limit + node(1, "Sort", 600000) + node(2, "Seq Scan on t", 600000))
        self.assertEqual(estimate(plan, "SCAN_SIZE"), (600000, "exact"))

    def test_actuals_and_own_times(self):
        (plan,) = plans_of(ANALYZE)
        self.assertEqual(column(plan, "role"), [None, "outer", "inner", "cte"])
        self.assertEqual(column(plan, "refs"), [[], [4], [], []])
        self.assertEqual(column(plan, "requests"), [1, 1, 100, 1])
        self.assertEqual(column(plan, "actual_rows"), [800, 200, 4 * 200, 200])
        self.assertEqual(column(plan, "own_ms"), [100 - 43 - 50, 43 - 40, 0.25 * 200, 40])
        self.assertEqual(values(plan)["SCAN_SIZE"], 200 + 19800)

    def test_without_costs_nothing_is_admitted(self):
        text = "Hash Join\n  ->  Seq Scan on a\n  ->  Hash\n        ->  Seq Scan on b\n"
        (plan,) = plans_of(text)
        self.assertEqual(column(plan, "table"), [None, "a", None, "b"])
        self.assertEqual(estimate(plan, "EST_PEAK_ROWS"), (None, "unknown"))
        self.assert_run(run("check", "-", stdin=text), 3)

    def test_table_sizes_settle_a_filtered_scan(self):
        text = node(0, "Seq Scan on orders", 7) + detail(0, "Filter: (total > 9)")
        rules = self.write("rules.wms", "add rule comp wide (scan_size > 100000, reject);")
        self.assert_run(run("check", "--rules", rules, "-", stdin=text), 3, "--table-sizes")
        for rows, status in [(600000, 1), (50, 0)]:
            sizes = self.write("sizes.csv", f"name,rows\npublic.a|b,1\npublic.orders,{rows}\n")
            result = run("check", "--rules", rules, "--table-sizes", sizes, "-", stdin=text)
            self.assert_run(result, status)


class Fragments(Case):
    def test_each_motion_starts_its_slice(self):
        (plan,) = plans_of(sample("postgresql/greenplum.txt"))
        self.assertEqual(
            fragments(plan),
            [
                (0, "master", None, 1),
                (1, "parallel", 3, 4),
                (2, "parallel", 3, 4),
                (3, "parallel", 0, 4),
            ],
        )
        self.assertEqual(values(plan)["NUM_ESPS"], 12)
        self.assertEqual(values(plan)["EST_ACCESSED_ROWS"], 4 * 2000 + 4 * 25)
        self.assertEqual(values(plan)["EST_EXCHANGED_ROWS"], 8000 + 4 * 2000 + 4 * 100)

    def test_a_foreign_scan_is_remote(self):
        scan = node(0, "Foreign Scan on stock", 40)
        (plan,) = plans_of(scan + detail(0, "Remote SQL: SELECT id FROM stock"))
        self.assertEqual(plan["fragments"][1]["type"], "remote")
        self.assertEqual(plan["fragments"][1]["statement"], "SELECT id FROM stock")
        self.assertEqual(plan["cancel"]["verdict"], "unknown")
        (plan,) = plans_of(scan + detail(0, "Foreign File: /data/Ann's.csv"))
        self.assertEqual(plan["cancel"]["verdict"], "cancellable")


class Logs(Case):
    def test_other_entries_are_no_errors(self):
        first, second = plans_of(LOG.read_text())
        self.assertEqual(first["statement"], "SELECT count(*)\nFROM orders WHERE note = 'late';")
        self.assertEqual(first["key"], second["key"])
        self.assertEqual(values(first)["SCAN_SIZE"], 600000)

    def test_replay_cancels_the_execution_that_took_ten_minutes(self):
        rules = self.write("rules.wms", "add rule exec slow (elapsed_time > 7, cancel);")
        queries = report("replay", "--rules", rules, LOG)["queries"]
        self.assertEqual([query["substate"] for query in queries], [None, "WMS_EXEC_RULE"])


class Damage(Case):
    def assert_error(self, text, line, message):
        shown = report("check", "-", stdin=text)
        self.assertEqual([error["line"] for error in shown["errors"]], [line], shown["errors"])
        self.assertIn(message, shown["errors"][0]["message"])

    def test_a_node_line_that_is_not_understood_is_an_error(self):
        for old, new, message in [
            ("rows=250000", "rows=many", "figures"),
            ("rows=250000", "rows=250.000", "figures"),
            ("rows=250000 width=12)", "rows=250000 width=12) or so", "figures"),
            ("  (cost=0.00..6900.00 rows=250000 width=12)", "", "costs"),
            ("->  Parallel Seq", "    Parallel Seq", 'does not start with "->"'),
            ("Parallel Seq Scan on orders o", "", "no name"),
        ]:
            with self.subTest(new):
                self.assert_error(PARALLEL.replace(old, new), 9, message)

    def test_a_node_that_has_lost_its_arrow_and_gained_a_blank_is_an_error(self):
        lost = detail(0, "Seq Scan on u  (cost=0.00..9.00 rows=9 width=4 )")
        self.assert_error(node(0, "Result", 1) + lost, 2, 'does not start with "->"')

    def test_a_node_that_has_lost_its_arrow_is_an_error_whatever_its_name(self):
        lost = detail(0, 'Seq Scan on "it\'s"  (cost=0.00..9.00 rows=9 width=4)')
        self.assert_error(node(0, "Result", 1) + lost, 2, 'does not start with "->"')

    def test_an_unknown_word_after_anti_is_not_admitted(self):
        text = PARALLEL.replace("Hash Join", "Hash Anti Odd Join")
        self.assert_run(run("check", "-", stdin=text), 3, "not understood")

    def test_json_reads_alike_with_its_keys_in_any_order(self):
        def reverse(pairs):
            return dict(reversed(pairs))

        text = sample("postgresql/parallel_analyze.json")
        (plan,) = plans_of(text)
        for reordered in (
            json.dumps(json.loads(text), sort_keys=True, indent=2),
            json.dumps(json.loads(text, object_pairs_hook=reverse)),
        ):
            (same,) = plans_of(reordered)
            self.assertEqual(same["estimates"], plan["estimates"])
            self.assertEqual(column(same, "actual_rows"), column(plan, "actual_rows"))

    def test_a_new_kind_of_node_is_shown_and_never_admitted(self):
        leaf = node(0, "Limit", 9) + node(1, "Vector Scan on t", 9)
        above = node(0, "Vectorize", 9) + node(1, "Seq Scan on t", 9)
        as_json = PARALLEL_JSON.replace('"Hash Join"', '"Vector Join"')
        odd_join = PARALLEL.replace("Hash Join", "Hash Odd Join")
        for text, name in (
            (leaf, "vector scan"),
            (above, "vectorize"),
            (as_json, "vector join"),
            (odd_join, "hash odd join"),
        ):
            with self.subTest(name):
                (plan,) = plans_of(text)
                (unknown,) = [op for op in plan["operators"] if op["kind"] == "unknown"]
                self.assertEqual(unknown["name"], name)
                self.assertIn(f"line {unknown['line']} ", plan["remark"])
                self.assert_run(run("check", "-", stdin=text), 3, "not understood")
                self.assert_run(run("check", "-", "--trust-bounds", stdin=text), 0)

    def test_a_plan_cut_at_any_line_never_passes_as_a_smaller_one(self):
        rules = self.write("rules.wms", "add rule comp wide (est_accessed_rows > 612000, reject);")
        for text in (PARALLEL, PARALLEL_JSON):
            lines = text.splitlines(keepends=True)
            for count in range(len(lines)):
                self.write(f"cuts/{text[0]}{count}", "".join(lines[:count]))
        shown = report("check", "--rules", rules, self.folder / "cuts")
        self.assertEqual({plan["verdict"]["outcome"] for plan in shown["plans"]}, {"undecided"})
        files = {entry["file"] for entry in shown["plans"] + shown["errors"]}
        self.assertEqual(len(files), len((PARALLEL + PARALLEL_JSON).splitlines()))

    def test_a_lost_subplan_or_branch_leaves_lower_bounds(self):
        for text in (
            node(0, "Seq Scan on a", 20) + detail(0, "Filter: (x < (SubPlan 1))"),
            node(0, "Append", 20, 200) + node(1, "Seq Scan on a", 10),
            node(0, "Merge Append", 20, 101) + node(1, "Seq Scan on a", 10),
            node(0, "Result", 20, 5),
            node(0, "CTE Scan on c", 20),
            node(0, "Seq Scan on a", 20, 9020, 9000),
            node(0, "Seq Scan on a", 500, 80000),
            node(0, "Seq Scan on a", 20, 9020, 9000) + detail(0, "Filter: (x < 1)"),
            node(0, "Nested Loop", 20)
            + detail(0, "Join Filter: (a.x < (SubPlan 1))")
            + node(1, "Seq Scan on a", 1)
            + node(1, "Seq Scan on b", 1),
            node(0, "Seq Scan on a", 20) + detail(0, "Filter: (x < $0)"),
            node(0, "Seq Scan on a", 20) + detail(0, "Filter: (x < (InitPlan 1).col1)"),
            node(0, "Seq Scan on a", 20, 9020, 9000) + detail(0, "Filter: (x = ANY ($1))"),
            node(0, "Seq Scan on a", 20)
            + detail(0, "Filter: ((x < (InitPlan 1).col1) AND (y < (InitPlan 10).col1))")
            + detail(0, "InitPlan 10")
            + node(1, "Seq Scan on b", 1).replace("->", "  ->"),
        ):
            self.assert_run(run("check", "-", stdin=text), 3)

    def test_a_whole_plan_needs_no_trailer(self):
        for text in (
            node(0, "Seq Scan on a", 20) + detail(0, "Filter: (x = 'Free (costs $0)'::text)"),
            node(0, "Seq Scan on a", 20) + detail(0, "Filter: (x = $1)"),
            node(0, "Limit", 20)
            + detail(0, "InitPlan 1 (returns $0)")
            + node(1, "Seq Scan on b", 1).replace("->", "  ->")
            + node(1, "Seq Scan on a", 20)
            + detail(1, "Filter: (x = $0)"),
        ):
            self.assert_run(run("check", "-", stdin=text), 0)

    def test_sql_that_looks_like_figures_is_no_node(self):
        for sql in ("SELECT sum(actual_cost) FROM t", "SELECT 1 WHERE (cost=5)", "SELECT (never)"):
            for above in (
                f"db=# EXPLAIN {sql};",
                f"LOG:  duration: 1 ms  plan:\nQuery Text: {sql}",
            ):
                with self.subTest(above):
                    (plan,) = plans_of(f"{above}\n{node(0, 'Seq Scan on t', 9)}")
                    self.assertEqual(column(plan, "name"), ["seq scan"])
                    self.assertIn(sql, plan["statement"])

    def test_an_excerpt_is_shown_and_never_admitted(self):
        for text in (node(1, "Seq Scan on t", 9), node(0, "Hash", 9)):
            (plan,) = plans_of(text)
            self.assertEqual(estimate(plan, "EST_PEAK_ROWS"), (9, "at_least"))
            self.assertEqual(estimate(plan, "EST_CARDINALITY"), (None, "unknown"))
            self.assertEqual(estimate(plan, "EST_COST"), (None, "unknown"))
            self.assert_run(run("check", "-", stdin=text), 3, "dump it again")

    def test_an_excerpt_of_two_branches_is_an_error(self):
        self.assert_error(node(1, "Seq Scan on t", 9) * 2, 1, "starts below its root")

    def test_a_gap_in_the_middle_leaves_lower_bounds(self):
        (plan,) = plans_of(re.sub(".*Parallel Seq Scan.*\n", "", PARALLEL))
        self.assertEqual(estimate(plan, "EST_PEAK_ROWS")[1], "at_least")

    def test_a_cut_literal_cannot_swallow_nodes(self):
        def branch(table, value):
            return node(1, f"Seq Scan on {table}", 9) + detail(1, f"Filter: (x = {value}")

        for second in ("'cd", "'cd'::text)", "'", "1)"):
            with self.subTest(second):
                text = node(0, "Append", 18, 200) + branch("a", "'ab") + branch("b", second)
                self.assert_error(text, 3, "literal")
                self.assertEqual(len(report("show", "-", stdin=text + ANALYZE)["plans"]), 1)
