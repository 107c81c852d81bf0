"""Baselines and waivers."""

import itertools
import unittest

from harness import CORPUS, Case, report, run
from random_plans import Op, finish, listing, scan, session

RULES = """ADD RULE COMP BIG (EST_USED_ROWS > 1000000, WARN-HIGH, REJECT);
ADD RULE COMP SCANS (FULL_SCAN "*", HOLD);
"""


def dump(rows, name="Q1", full=False, more=None):
    top = scan("ORDERS", rows, full=full)
    top = Op("hybrid_hash_join", rows, [top, more]) if more else top
    return listing(finish(top), name, f"select {name} from orders;")


def full_scans(tables, in_union=True):
    figures = "  (cost=0.00..9.00 rows=10 width=4)\n"
    top, indent = (f"Append{figures}", "  ->  ") if in_union else ("", "")
    scans = "".join(f"{indent}Seq Scan on {table}{figures}" for table in tables)
    return f"explain select * from v;\n{top}{scans}\n"


class Baseline(Case):
    def check(self, old, new, *options):
        self.write("old/q.txt", old), self.write("new/q.txt", new)
        rules = self.write("r.wms", RULES)
        return run(
            "check", "-r", rules, "--baseline", self.folder / "old", self.folder / "new", *options
        )

    def test_old_debt_passes_until_it_grows_materially(self):
        self.assert_run(self.check(dump(5e6), dump(9e6)), 0, "1 violation in the baseline")
        self.assert_run(self.check(dump(5e6), dump(16e6)), 1, "in the baseline, 5,000,000 rows")
        self.assert_run(self.check(dump(5e6), dump(9e6), "--ratio", "1.5"), 1)

    def test_a_lower_bound_does_not_excuse_an_exact_figure(self):
        old = session(finish(scan("ORDERS", 5e6)), "Q1", "select Q1 from orders;")
        self.assert_run(self.check(old, old), 3, "1 violation in the baseline")
        self.assert_run(self.check(old, dump(5e9)), 1, "BIG", "in the baseline, at least")

    def test_a_violation_that_the_baseline_lacks_fails(self):
        self.assert_run(self.check(dump(9e5), dump(1.1e6)), 1, "BIG")
        self.assert_run(
            self.check(dump(5e6), dump(5e6) + dump(5e6, "Q2")), 1, "reject, warning high: Q2"
        )

    def test_the_walk_goes_on_past_old_debt(self):
        result = self.check(dump(5e6), dump(5e6, full=True), "-f", "json")
        self.assert_run(
            result, 1, '{"name":"BIG","result":"baselined"},{"name":"SCANS","result":"true"}'
        )

    def test_a_flag_worsens_with_another_operator_or_a_regression(self):
        old = dump(10, full=True)
        self.assert_run(self.check(old, dump(12, full=True)), 0)
        self.assert_run(self.check(old, dump(10, full=True, more=scan("PART", 5))), 1)
        self.assert_run(self.check(old, dump(9e5, full=True)), 1)

    def test_a_flag_that_moves_to_another_table_is_new(self):
        old = dump(10, more=scan("PART", 5))
        self.assert_run(self.check(old, dump(10, full=True, more=scan("PART", 5, full=False))), 1)

    def test_a_flag_that_moves_to_another_partition_is_old_debt(self):
        for old, new, in_union, status in [
            ("event_2026_01", "event_2026_02", False, 0),
            ("event_2026_01 e", "event_2026_02 e", False, 0),
            ("event_eu event", "event_us event", False, 0),
            ("event_p1", "event_p2", True, 0),
            ("event_eu e_1", "event_us e_1", True, 0),
            ("ev1 ev_1", "ev2 ev_1", True, 0),
            ("sales_1_prt_2 s", "sales_1_prt_other s", False, 0),
            ("t1", "t2", False, 1),
            ("t1", "t2", True, 1),
            ("t1 a", "t2 a", False, 1),
            ("t1 t", "t2 t", False, 1),
            ("t_1", "t_2", False, 1),
            ("orders_2019", "orders", False, 1),
            ("s3_files_2026 f", "s3_users_2026 f", False, 1),
            ("order_items2 o", "order_notes2 o", False, 1),
        ]:
            with self.subTest((old, new, in_union)):
                texts = [full_scans([table], in_union) for table in (old, new)]
                self.assert_run(self.check(*texts), status)
                # A diff draws the same line.
                [pair] = report("diff", self.folder / "old", self.folder / "new")["pairs"]
                self.assertEqual(pair["status"], "changed" if status else "same")

    def test_many_tables_do_not_hide_a_new_one(self):
        names = ["".join(letters) for letters in itertools.product("bcdfghjkl", repeat=3)]
        old, others = names[:600], names[600:640]
        result = self.check(full_scans(old) * 40, "".join(full_scans([other]) for other in others))
        self.assert_run(result, 1, "40 plans: 0 admitted, 40 held")

    def test_other_sql_in_the_same_place_inherits_nothing(self):
        plan = "Seq Scan on orders  (cost=0.00..9.00 rows=5000000 width=4)\n"
        old, new = (
            f"explain select * from orders where {test};\n{plan}  Filter: ({test})\n"
            for test in ("a = 1", "b > 2")
        )
        self.assert_run(self.check(old, old), 0)
        self.assert_run(self.check(old, new), 1)

    def test_one_file_is_checked_against_a_folder(self):
        self.write("old/a.txt", dump(5e6))
        check = ["check", "-r", self.write("r.wms", RULES), "--baseline", self.folder / "old", "-"]
        self.assert_run(run(*check, stdin=dump(5e6)), 0)
        other = listing(finish(scan("PART", 5e6, full=False)), "Q2", "select 1 from part;")
        self.assert_run(run(*check, stdin=other), 1)

    def test_a_bare_plan_is_not_excused_by_another_on_the_same_tables(self):
        plan = "Seq Scan on orders  (cost=0.00..9.00 rows=5000000 width=4)\n"
        plan += "  Filter: (a = 1)\n"
        self.write("old/a.txt", plan)
        check = ["check", "-r", self.write("r.wms", RULES), "--baseline", self.folder / "old"]
        self.assert_run(run(*check, self.write("new/b.txt", plan)), 0)
        self.assert_run(run(*check, self.write("new/a.txt", plan.replace("a = 1", "b = 2"))), 1)

    def test_a_baseline_that_cannot_be_read_is_an_error(self):
        self.assert_run(self.check("", dump(5)), 2, "old/q.txt")

    @unittest.skipUnless(CORPUS, "needs a corpus")
    def test_real_plans_are_their_own_baseline(self):
        self.assertGreater(report("check", CORPUS)["summary"]["failed"], 0)
        self.assertEqual(report("check", "--baseline", CORPUS, CORPUS)["summary"]["failed"], 0)


class Waivers(Case):
    def check(self, waiver, today="2027-06-30", *options, **plan):
        rules = self.write("r.wms", RULES + waiver)
        return run(
            "check",
            "-r",
            rules,
            "--today",
            today,
            self.write("nightly/q.txt", dump(5e6, **plan)),
            *options,
        )

    def waive(self, glob, rule="big"):
        return f'waive {rule} for "{glob}" until 2027-06-30 comment "being rewritten";'

    def test_a_glob_matches_the_file_the_name_or_the_key(self):
        key = report("show", "-", stdin=dump(1))["plans"][0]["key"]
        for glob in ("nightly/*", "q1", key):
            self.assert_run(self.check(self.waive(glob)), 0, "1 violation waived")

    def test_it_holds_through_its_last_day_and_then_says_that_it_expired(self):
        result = self.check(self.waive("Q1"), "2027-07-01")
        self.assert_run(
            result,
            1,
            "whose waiver expired after 2027-06-30",
            "r.wms:3:1: warning",
            "1 waiver expired",
        )

    def test_an_unused_one_is_reported(self):
        self.assert_run(self.check(self.waive("Q2")), 1, 'waiver of BIG for "Q2" is unused')

    def test_the_walk_goes_on(self):
        result = self.check(self.waive("Q1"), full=True)
        self.assert_run(
            result, 1, ": hold, warning low: Q1", "is waived until 2027-06-30: being rewritten"
        )

    def test_mistakes_are_refused(self):
        good = self.waive("Q1")
        for waiver, words in [
            (self.waive("Q1", "bog"), "BOG"),
            (good.replace("06-30", "02-30"), "no such day"),
            (good.replace("being rewritten", " "), "must say why"),
            (good.replace(" until 2027-06-30", ""), "UNTIL"),
        ]:
            self.assert_run(self.check(waiver), 2, words)
        strict = self.write("s.wms", RULES.splitlines()[0] + good)
        self.assert_run(run("rules", "--strict", strict), 2, "a real WMS would refuse")
        self.assert_run(run("rules", strict), 0, 'BIG FOR "Q1" UNTIL 2027-06-30')
