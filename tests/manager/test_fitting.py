"""`tune`, `check --summary` and `check --against`."""

import re

from harness import TESTDATA, Case, report, run
from workloads import scan

# Costs of 1,000 to 100,000.
HUNDRED = "".join(scan(1000 * n) for n in range(1, 101))
NO_COSTS = "Seq Scan on t\n  Filter: (a = 1)\n(2 rows)\n\n"


def rules_in(script):
    return re.findall(r"^ADD RULE (.*)", script, re.M)


class Tune(Case):
    def test_the_script_holds_and_rejects_the_shares(self):
        tuned = run("tune", "--hold", "10", "--reject", "5%", "-", stdin=HUNDRED)
        self.assertEqual(
            rules_in(tuned.stdout),
            [
                "COMP TOO_HEAVY (EST_COST > 95000, WARN-HIGH, REJECT)",
                "COMP HEAVY (EST_COST > 85000, WARN-MEDIUM, HOLD)",
            ],
        )
        self.assertRegex(tuned.stdout, r"-- EST_COST +100 +0 +50,000 +90,000 +99,000 +100,000")
        script = self.write("t.wms", tuned.stdout)
        summary = report("check", "-r", script, "-", stdin=HUNDRED)["summary"]
        self.assertEqual((summary["hold"], summary["reject"]), (10, 5))

    def test_it_picks_an_estimate_that_every_layout_has(self):
        paths = [TESTDATA / "neoview" / name for name in ("neoview_f.txt", "neoview_n.txt")]
        script = self.write("t.wms", run("tune", *paths).stdout)
        self.assertEqual(report("check", "-r", script, *paths)["summary"]["undecided"], 0)

    def test_each_engine_gets_its_own_rules(self):
        script = run("tune", "-", TESTDATA / "db2/partitioned_exfmt.txt", stdin=HUNDRED).stdout
        self.assertIn('HEAVY_POSTGRESQL (AND, DIALECT "postgresql", EST_COST > 94000,', script)
        self.assertIn('HEAVY_DB2 (AND, DIALECT "db2", EST_COST', script)
        path = self.write("t.wms", script)
        self.assertEqual(run("rules", path).stderr, "")
        self.assert_run(run("check", "-r", path, "-", stdin=scan(1)), 0)
        other = TESTDATA / "neoview/neoview_n.txt"
        self.assert_run(run("check", "-r", path, other), 1, "OTHER_DIALECT")

    def test_plans_that_ran_give_execution_rules(self):
        # 0.01 to 1 minute.
        plans = "".join(scan(5, milliseconds=600 * n) for n in range(1, 101))
        script = run("tune", "--reject", "2", "-", stdin=plans).stdout
        self.assertIn("EXEC RUNAWAY (ELAPSED_TIME > 0.98, WARN-HIGH, CANCEL)", rules_in(script))

    def test_snapshots_of_one_execution_count_once(self):
        tuned = run("tune", TESTDATA / "statistics/ten_minutes.txt")
        self.assert_run(tuned, 0, "1 execution.", "SLOW (ELAPSED_TIME > 10,")

    def test_no_script_is_made_from_nothing(self):
        old = self.write("t.wms", "old")
        self.assert_run(run("tune", "-", "-o", old, stdin=NO_COSTS), 2, "no estimates of work")
        self.assertEqual(old.read_text(), "old")
        self.assert_run(run("tune", self.write("x.txt", "hello\n")), 2, "x.txt")
        self.assert_run(run("tune", "--hold", "100", "-", stdin=HUNDRED), 2, "add up")


class Reports(Case):
    def script(self, name, hold, reject):
        return self.write(
            name,
            f"ADD RULE COMP R (EST_COST > {reject}, REJECT);"
            f"ADD RULE COMP H (EST_COST > {hold}, HOLD);",
        )

    def test_a_summary_counts_by_service_and_rule(self):
        arguments = ["check", "--summary", "-r", self.script("a.wms", 90000, 97000), "-"]
        text = HUNDRED + NO_COSTS * 4
        counted = report(*arguments, stdin=text)
        (service,) = counted["summary"]["services"]
        self.assertEqual(counted["plans"], [])
        self.assertEqual(
            [service[key] for key in ("admit", "hold", "reject", "undecided")], [90, 7, 3, 4]
        )
        self.assertEqual([(r["true"], r["unknown"]) for r in service["rules"]], [(3, 4), (7, 4)])
        printed = run(*arguments, stdin=text)
        self.assert_run(printed, 1, "4 plans undecided: EST_COST")
        self.assertEqual(printed.stdout.count("help:"), 1)
        self.assert_run(run(*arguments, "-f", "csv"), 2, "text or json")

    def test_undecided_plans_give_their_remedy_once_for_any_jobs(self):
        script = self.script("a.wms", 1000, 2000)
        dump = self.write("dump.txt", (NO_COSTS + scan(1500)) * 6000)
        one, two = (run("check", "-r", script, dump, "-j", jobs).stdout for jobs in (1, 2))
        self.assertEqual(one, two)
        self.assertEqual((one.count("help:"), one.count(": hold")), (1, 6000))
        self.assertRegex(one, r"5,?999 more plans undecided like")

    def test_against_groups_the_moves(self):
        old, new = self.script("a.wms", 90000, 97000), self.script("b.wms", 88000, 98000)
        arguments = ["check", "-r", new, "--against", old, "-"]
        moved = report(*arguments, stdin=HUNDRED)
        self.assertEqual(
            [(p["against"]["outcome"], p["verdict"]["outcome"]) for p in moved["plans"]],
            [("admit", "hold"), ("admit", "hold"), ("reject", "hold")],
        )
        self.assert_run(
            run(*arguments, stdin=HUNDRED),
            1,
            "admit → hold: 2 plans",
            "reject → hold: 1 plan",
            "was R: EST_COST is 98,000",
            "3 verdicts moved: 2 stricter, 1 milder",
        )
