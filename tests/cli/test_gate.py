"""`check --baseline` and `diff` as one gate: real cases, folders, rules and the policy."""

import json
import unittest

from harness import CORPUS, TESTDATA, Case, report, run
from random_plans import finish, listing, scan, session

CASES = TESTDATA / "cases/gate"


def node(name, cost, rows, *details, ran=""):
    head = f"{name}  (cost=0.00..{cost:.2f} rows={rows} width=8){ran}\n"
    return head + "".join(f"  {detail}\n" for detail in details)


def over(parent, *children):
    for child in children:
        first, *rest = child.splitlines(keepends=True)
        parent += f"  ->  {first}" + "".join(f"      {line}" for line in rest)
    return parent


def lookup(test="id = 1", table="orders", cost=8, rows=1):
    return node(f"Index Scan using {table}_key on {table}", cost, rows, f"Index Cond: ({test})")


def full_scan(test="id = 1", table="orders", cost=20000, rows=1):
    return node(f"Seq Scan on {table}", cost, rows, *[f"Filter: ({test})"] * bool(test))


def dump(sql, plan):
    return f"EXPLAIN {sql};\n{plan}\n"


def select(test="id = 1", table="orders", plan=lookup, columns="*", **figures):
    return dump(f"SELECT {columns} FROM {table} WHERE {test}", plan(test, table, **figures))


def measured(ms, pages, rows):
    ran = f" (actual time=0.010..{ms:.3f} rows={rows} loops=1)"
    details = ["Index Cond: (id = 1)", f"Buffers: shared hit={pages}"]
    plan = node("Index Scan using orders_key on orders", 8, 1, *details, ran=ran)
    return dump("SELECT * FROM orders WHERE id = 1", f"{plan}Execution Time: {ms} ms\n")


def logged(table, runs, ms=0.02):
    def entry(n):
        plan = lookup(f"id = {n}", table)
        text = f"Query Text: SELECT * FROM {table} WHERE id = {n}\n{plan}"
        body = "".join(f"\t{line}\n" for line in text.splitlines())
        return f"2027-01-02 10:00:00.000 UTC [7] LOG:  duration: {ms} ms  plan:\n{body}"

    return "".join(map(entry, range(runs)))


class Gate(Case):
    def paths(self, old, new):
        return self.write("old.txt", old), self.write("new.txt", new)

    def assert_gate(self, old, new, status, *mentions):
        """Both commands must say the same."""
        paths = self.paths(old, new)
        self.assert_run(run("check", "--baseline", *paths), status, *mentions)
        self.assert_run(run("diff", "--allow-missing", *paths), status, *mentions)

    def statuses(self, old, new):
        return [pair["status"] for pair in report("diff", *self.paths(old, new))["pairs"]]


class SharedCases(Gate):
    def texts(self, name):
        return [(CASES / name / side).read_text() for side in ("old.txt", "new.txt")]

    def test_an_edit_is_paired_with_its_statement_and_not_with_its_place(self):
        line = "SQL: email → lower(email); lost index customers_email on customers; got a higher EST_COST: 2.64 → 5,629"
        self.assert_gate(*self.texts("mispaired"), 1, line, "; fix: CREATE INDEX ON customers")
        self.assertEqual(self.statuses(*self.texts("mispaired")), ["added", "regressed"])

    def test_a_scan_under_limit_1_is_a_regression(self):
        self.assert_gate(*self.texts("limit-1"), 1, "lost index payments_psp", "10,546")

    def test_measured_time_counts(self):
        self.assert_gate(*self.texts("measured-time"), 1, "n_sess(id)", "0.047 → 269.5 ms")

    def test_nothing_compared_is_undecided(self):
        self.assert_gate(*self.texts("costs-off"), 3, "undecided")
        self.assert_gate(*reversed(self.texts("costs-off")), 3, "no estimate in common")

    def test_another_filter_inherits_no_exemption(self):
        old, new = self.texts("other-filter")
        self.assert_gate(old, new, 1)
        self.assert_gate(old, old.replace("2020", "2021"), 0)
        rules = self.write("r.wms", "ADD RULE COMP BIG (EST_PEAK_ROWS > 1000000, HOLD);")
        self.assert_run(run("check", "-r", rules, "--baseline", *self.paths(old, new)), 1, "BIG")

    def test_lost_pruning_is_named(self):
        self.assert_gate(*self.texts("pruning"), 1, "partitions of events: 1 partition → 12")

    def test_two_ways_through_one_index_are_told_apart(self):
        words = "bitmap heap scan of index orders_tenant_created → index scan of index"
        self.assert_gate(*self.texts("same-index"), 1, words)

    def test_two_prepares_of_one_name_are_two_statements(self):
        groups = report("top", CASES / "prepare-execute.txt")["groups"]
        self.assertEqual(len(groups), 2)
        self.assertIn("lower(email)", groups[0]["statement"])
        self.assertIn("customer_id", groups[1]["statement"])


class HiddenWork(Gate):
    """A row limit takes most of the cost off these plans, but none of the time."""

    def page(self, columns, *windows):
        plan = node("Index Scan Backward using orders_placed on orders", 38000, 1000000)
        for _ in windows:
            plan = over(node("WindowAgg", 50000, 1000000), plan)
        sql = f"SELECT {', '.join((columns, *windows))} FROM orders ORDER BY placed DESC LIMIT 50"
        return dump(sql, over(node("Limit", 2.5, 50), plan))

    def test_a_window_that_needs_the_last_row_first(self):
        for window in (
            "count(*) OVER ()",
            "sum(total) FILTER (WHERE paid) over ( )",
            "rank() OVER (ORDER BY placed DESC), count(*) OVER ()",
            "ntile(4) OVER (ORDER BY placed DESC)",
            "max(id) OVER (ORDER BY placed DESC ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)",
        ):
            with self.subTest(window):
                self.assert_gate(self.page("id"), self.page("id", window), 1, "defeats the row")

    def test_a_window_that_keeps_up_with_its_rows(self):
        for window in (
            "row_number() OVER ()",
            "lag(coalesce(total, 0)) OVER ()",
            "sum(total) OVER (ORDER BY placed DESC)",
            "count(*) OVER (PARTITION BY placed)",
            "'count(*) OVER ()', rank() OVER (ORDER BY placed DESC)",
        ):
            with self.subTest(window):
                self.assert_gate(self.page("id"), self.page("id", window), 0)

    def test_a_literal_that_makes_another_condition(self):
        def newest(test, scan):
            sql = f"SELECT id FROM orders WHERE {test} ORDER BY placed DESC LIMIT 20"
            return dump(sql, over(node("Limit", 170, 20), scan))

        def walk(test):
            name = "Index Scan Backward using orders_placed on orders"
            return node(name, 43000, 5000, f"Filter: ({test})")

        for was, now, test, status in (
            ("buyer = 7", "buyer = 7.0", "(buyer)::numeric = 7.0", 1),
            ("note LIKE 'a%'", "note LIKE '%a'", "note ~~ '%a'::text", 1),
            ("buyer = 7", "buyer = 8", "buyer = 8", 0),
        ):
            with self.subTest(now):
                old = newest(was, lookup("buyer = 7", cost=170, rows=20))
                self.assert_gate(old, newest(now, walk(test)), status)


class Wording(Gate):
    def test_an_edit_is_quoted_with_its_operands_and_brackets(self):
        for was, now, words in (
            ("o.state = 'a'", "o.state <> 'a'", "SQL: o.state = ? → o.state <> ?;"),
            ("id = 1", "id IN (1, 2)", "SQL: id = ? → id IN (?, ?);"),
            ("abs(id) = 1", "abs(id + 1) = 1", "SQL: id → id + ?;"),
            ("id IN (1)", "id IN (SELECT id FROM b)", "SQL: ? → SELECT id FROM b;"),
        ):
            with self.subTest(now):
                old = dump(f"-- name: a\nSELECT * FROM orders o WHERE {was}", lookup())
                new = dump(f"-- name: a\nSELECT * FROM orders o WHERE {now}", full_scan())
                self.assert_gate(old, new, 1, words)

    def test_time_after_a_write_is_put_down_to_triggers(self):
        def delete(ms):
            ran = " (actual time=0.010..0.020 rows=1 loops=1)"
            scan = node("Index Scan using a_key on a", 8, 1, "Index Cond: (id = 1)", ran=ran)
            plan = over(node("Delete on a", 8, 0, ran=ran), scan)
            return dump("DELETE FROM a WHERE id = 1", f"{plan}Execution Time: {ms} ms\n")

        self.assert_gate(delete(0.03), delete(80), 1, "in triggers or foreign-key checks")

    def test_a_failure_without_a_fix_has_advice_and_markdown_keeps_it(self):
        test = "(placed)::date = '2026-01-01'::date"
        old, new = (f"-- name: a\n{one}" for one in (select(), select(test, plan=full_scan)))
        self.assert_gate(old, new, 1, "; help: compare the bare column")
        shown = run("diff", "--format", "markdown", *self.paths(old, new))
        self.assert_run(shown, 1, "[defeated-index]")

    def test_side_effects_are_no_causes(self):
        parallel = over(node("Gather", 20000, 1, "Workers Planned: 2"), full_scan())
        paths = self.paths(select(), dump("SELECT * FROM orders WHERE id = 1", parallel))
        changes, causes = run("diff", *paths).stdout.split("By cause")
        self.assertIn("gained parallelism", changes)
        self.assertNotIn("gained parallelism", causes)
        self.assertIn("lost index orders_key", causes)

    def test_joins_that_are_only_nested_otherwise(self):
        def join(*inputs):
            return over(node("Nested Loop", 30, 1), *inputs)

        a, b, c = (lookup(table=name) for name in "abc")
        old, new = (dump("SELECT 1", plan) for plan in (join(join(a, b), c), join(a, join(b, c))))
        self.assert_run(run("diff", *self.paths(old, new)), 0, "a, b, c are paired otherwise")

    def test_partitions_are_told_as_one_table(self):
        test = "lower(note) = 'a'::text"
        scans = [full_scan(test, f"events_2026_0{n} events_{n}") for n in (1, 2, 3)]
        plan = dump("SELECT * FROM events", over(node("Append", 60000, 3), *scans))
        shown = run("show", "-", stdin=plan).stdout
        self.assertEqual(shown.count("[defeated-index]"), 1)
        self.assertIn("likewise: #3 #4", shown)
        (table,) = report("top", "-", stdin=plan)["summary"]["tables"]
        self.assertEqual((table["table"], table["scans"]), ("events", 3))

    def test_no_index_is_proposed_for_a_join_above_the_groups_of_a_view(self):
        groups = node("HashAggregate", 27000, 25000, "Group Key: orders.buyer")
        groups = over(groups, full_scan("", rows=1000000))
        join = node("Hash Join", 28000, 3, "Hash Cond: (orders.buyer = buyers.id)")
        plan = over(join, groups, over(node("Hash", 8, 1), lookup(table="buyers")))
        for sql, has_fix in (
            ("SELECT * FROM totals JOIN buyers ON buyer = id", False),
            ("SELECT * FROM buyers WHERE id IN (SELECT buyer FROM orders)", True),
        ):
            shown = run("show", "-", stdin=dump(sql, plan)).stdout
            self.assertEqual("CREATE INDEX ON orders (buyer)" in shown, has_fix, shown)


class Workloads(Gate):
    HEAVY = select("note = 'x'", plan=full_scan, columns="id, total")

    def test_a_new_statement_in_a_loop_fails(self):
        others = logged("a", 1)
        self.assert_gate(others, others + logged("other", 60), 1, "new and wasteful", "60 times")

    def test_a_statement_that_a_log_lacks_does_not_fail_a_diff(self):
        paths = self.paths(logged("a", 1) + logged("b", 9), logged("a", 1))
        self.assert_run(run("diff", *paths), 0, "1 missing")

    def test_a_moved_or_copied_statement_is_not_new(self):
        self.write("old/a.txt", self.HEAVY)
        self.write("new/b.txt", self.HEAVY)
        self.write("new/more/c.txt", self.HEAVY)
        self.assert_run(run("diff", self.folder / "old", self.folder / "new"), 0, "2 same")

    def test_a_name_outranks_the_sql(self):
        old = f"-- name: first\n{select()}-- name: second\n{select(table='items')}"
        new = f"-- name: second\n{select()}-- name: first\n{select('b > 2', 'other', full_scan)}"
        pairs = report("diff", *self.paths(old, new))["pairs"]
        self.assertEqual(
            [(pair["old"]["name"], pair["new"]["name"], pair["fails"]) for pair in pairs],
            [("second", "second", False), ("first", "first", True)],
        )

    def test_check_counts_a_missing_plan_and_diff_fails_on_it(self):
        paths = self.paths(select() + self.HEAVY, select())
        self.assert_run(
            run("check", "--baseline", *paths), 0, "1 statement of the baseline missing"
        )
        self.assert_run(run("diff", *paths), 1, "1 missing")


class Rules(Gate):
    def check(self, script, *arguments, **options):
        return run("check", "-r", self.write("r.wms", script), *arguments, **options)

    def test_a_script_opts_in_and_a_waiver_applies(self):
        paths = self.paths(select(), select(plan=full_scan) + select(table="items", columns="a"))
        self.assert_run(
            self.check("ADD RULE COMP R (NUM_JOINS > 9, HOLD);", "--baseline", *paths), 0
        )
        for flag in ("REGRESSED", "NEW_STATEMENT"):
            script = f"ADD RULE COMP R ({flag}, REJECT);"
            self.assert_run(self.check(script, "--baseline", *paths), 1, "1 rejected")
            self.assert_run(self.check(script, paths[1]), 0)
            waived = f'{script} WAIVE R FOR "*new.txt" UNTIL 2999-01-01 COMMENT "known";'
            self.assert_run(self.check(waived, "--baseline", *paths), 0, "1 violation waived")

    def test_a_failure_holds_no_literal(self):
        paths = self.paths(select(), select("id = 1 OR note = 'secret'", plan=full_scan))
        for command in (["check", "--baseline"], ["diff"]):
            for format in ("text", "json", "sarif", "junit", "markdown", "github", "html"):
                result = run(*command, *paths, "-f", format)
                self.assert_run(result, 1, "SQL gained OR note = ?")
                self.assertNotIn("secret", result.stdout)

    def test_measured_operands_take_fractions(self):
        for condition, status in [
            ("ACTUAL_TIME > 0.4", 1),
            ("ACTUAL_TIME > 0.5", 0),
            ("ACTUAL_TIME = 0.5", 1),
            ("ACTUAL_PAGES = 7", 1),
            ("ACTUAL_ROWS_READ = 3", 1),
            ("EST_COST < 8.01", 1),
        ]:
            script = f"ADD RULE COMP R ({condition}, HOLD);"
            self.assert_run(self.check(script, "-", stdin=measured(0.5, 7, 3)), status)
        script = "ADD RULE COMP R (ACTUAL_TIME > 1, HOLD);"
        self.assert_run(self.check(script, "-", stdin=select()), 3, "EXPLAIN (ANALYZE")

    def test_wms_takes_no_fraction_and_a_narrow_range_is_possible(self):
        script = self.write("r.wms", "ADD RULE COMP R (EST_USED_ROWS > 1.5);")
        self.assert_run(run("rules", script), 2, "only digits")
        script = self.write("r.wms", "ADD RULE EXEC R (ELAPSED_TIME > 0.5);")
        self.assert_run(run("rules", "--strict", script), 2, "a real WMS would refuse")
        script = self.write("r.wms", "ADD RULE COMP R (AND, EST_COST > 0.1, EST_COST < 0.2);")
        self.assertEqual(report("rules", script)["warnings"], [])

    def test_executions_are_counted_without_a_baseline(self):
        script = "ADD RULE COMP R (EXECUTIONS > 99, HOLD);"
        result = self.check(script, "-", stdin=logged("a", 99) + logged("b", 100))
        self.assert_run(result, 1, "2 plans: 1 admitted, 1 held", "EXECUTIONS is 100")

    def test_top_ranks_a_log_by_its_total_time(self):
        log = logged("slow", 1, ms=50) + logged("often", 40, ms=2) + logged("most", 50)
        for options, counts in [([], [40, 1, 50]), (["--by", "executions"], [50, 40, 1])]:
            groups = report("top", "-", *options, stdin=log)["groups"]
            self.assertEqual([group["count"] for group in groups], counts)

    def test_replay_checks_as_often_as_it_is_asked(self):
        script = self.write("r.wms", "ADD RULE EXEC R (ELAPSED_TIME > 0.05, CANCEL);")
        replay = ["replay", "-r", script, "-"]
        self.assert_run(run(*replay, stdin=logged("a", 1, ms=9000)), 0)
        [query] = report(*replay, "--check-every", "0.5", stdin=logged("a", 1, ms=9000))["queries"]
        self.assertEqual((query["error"], query["seconds"]["executed"]), (8007, 3.5))


class Policy(Case):
    def assert_held_by(self, rule, text):
        [plan] = report("check", "-", stdin=text)["plans"]
        held = [r["name"] for r in plan["verdict"]["rules"] if r["result"] == "true"]
        self.assertEqual(plan["verdict"]["outcome"], "hold" if rule else "admit", json.dumps(held))
        self.assertEqual(held[-1] if rule else None, rule)

    def test_a_whole_large_table_rewritten(self):
        for test, rows, rule in [
            ("", 400000, "WHOLE_TABLE_WRITE"),
            ("", 900, None),
            ("a > 1", 400000, None),
        ]:
            plan = over(node("Update on orders", 9000, 0), full_scan(test, cost=9000, rows=rows))
            self.assert_held_by(rule, plan)

    def test_a_large_table_scanned_over_and_over(self):
        for cost, rule in [(9000, "REPEATED_SCAN"), (20, None)]:
            inputs = lookup(table="items", rows=50), full_scan("id = items.id", cost=cost)
            self.assert_held_by(rule, over(node("Nested Loop", 50 * cost, 50), *inputs))

    def test_a_cross_product_of_millions(self):
        for rows, rule in [(2000, "LARGE_CROSS_PRODUCT"), (900, None)]:
            inputs = [full_scan("", table, 40, rows) for table in "ab"]
            self.assert_held_by(rule, over(node("Nested Loop", 9e4, rows * rows), *inputs))

    def test_a_cost_of_days(self):
        inputs = full_scan("", "items", rows=10**6), lookup("id = items.id", cost=9e4)
        self.assert_held_by("DAYS_OF_COST", over(node("Nested Loop", 9e10, 10**6), *inputs))

    def test_one_prepare_gets_one_verdict_from_its_richer_rendering(self):
        root = finish(scan("ORDERS", 5e6))
        brief = session(root, "Q", "select 1;") + session(finish(scan("PART", 5)), "R", "select b;")
        text = brief + ">>explain Q;\n" + listing(root, "Q", "select 1;")
        plans = report("check", "-", stdin=text)["plans"]
        self.assertEqual([(p["name"], p["layout"]) for p in plans], [("R", "f"), ("Q", "n")])
        self.assertEqual(len(report("show", "-", stdin=text)["plans"]), 3)

    @unittest.skipUnless(CORPUS, "needs a corpus")
    def test_a_real_estimate_of_269_days(self):
        result = run("check", CORPUS / "trafodion/hive/EXPECTED030")
        self.assertRegex(result.stdout, r"EXPECTED030:1405: hold.*\n  DAYS_OF_WORK")
