"""The files of testdata/cases/reading, each of which stands for a kind of fault."""

from harness import TESTDATA, Case, report, run, values
from masking import masked_outputs

CASES = TESTDATA / "cases/reading"

# The nodes of each plan, and the line of each error.
READINGS = {
    "missing-include.txt": ([1], [10]),
    "no-connection.txt": ([1], [12]),
    "mistyped-explain.txt": ([1, 1], [9]),
    "error-in-russian.txt": ([1, 1], [7]),
    "cut-in-statement.txt": ([1], [8]),
    "text-after-gzip.gz": ([1], [None]),
    "quoted-beside-good.txt": ([1, 4], []),
    "sqlserver-beside-good.txt": ([1], [9]),
    "context-after-plan.log": ([1], []),
    "two-entries-russian.log": ([1, 2], []),
    "warning-after-plan.log": ([2, 2, 1, 1, 1], []),
    "error-in-parameter.csv": ([2] * 51, []),
    "values-in-errors.txt": ([1], [2, 6]),
    "explain-in-literal.txt": ([1, 1], []),
    "korean-row-count.txt": ([2, 1], []),
    "nothing-to-plan.txt": ([2, 5, 2, 5, 2, 2], []),
    "syslog.log": ([4], []),
    "json-envelope.log": ([4], []),
    "driver-rows.txt": ([4], []),
    "one-line-string.txt": ([3], []),
    "costs-on-next-line.txt": ([1], []),
    "indentation-lost.txt": ([], [6]),
    "json-without-brackets.txt": ([2], []),
    "greenplum-extra-text.txt": ([5], []),
    "custom-scan-costs-off.txt": ([3], []),
    "cut-before-subplan.txt": ([1], []),
}


def operators(name):
    (plan,) = report("show", CASES / name)["plans"]
    return plan["operators"]


class Cases(Case):
    def test_each_has_its_plans_and_errors(self):
        self.assertEqual(READINGS.keys(), {path.name for path in CASES.iterdir()})
        for name, (nodes, error_lines) in READINGS.items():
            with self.subTest(name):
                checked = report("check", CASES / name)
                counts = [values(plan)["NUM_OPERATORS"] for plan in checked["plans"]]
                self.assertEqual(counts, nodes)
                self.assertEqual([error["line"] for error in checked["errors"]], error_lines)
                for command in (["check"], ["diff", CASES / name]):
                    self.assertEqual(run(*command, CASES / name).returncode == 2, bool(error_lines))

    def test_errors_name_their_cause(self):
        for name, cause in [
            ("missing-include.txt", "No such file"),
            ("cut-in-statement.txt", "EXPLAIN is not followed by a plan"),
            ("text-after-gzip.gz", "follow the gzip data"),
            ("sqlserver-beside-good.txt", "SQL Server"),
            ("indentation-lost.txt", "lost its indentation"),
        ]:
            self.assert_run(run("check", CASES / name), 2, cause)

    def test_a_cost_that_nothing_accounts_for_is_not_admitted(self):
        self.assert_run(run("check", CASES / "cut-before-subplan.txt"), 3, "dump it again")

    def test_a_quoted_plan_is_judged(self):
        plans = report("check", CASES / "quoted-beside-good.txt")["plans"]
        self.assertEqual([plan["verdict"]["outcome"] for plan in plans], ["admit", "reject"])

    def test_no_masked_output_holds_a_value(self):
        for name, secret in [
            ("context-after-plan.log", "example.com|MRK0"),
            ("values-in-errors.txt", "4111|alice"),
            ("explain-in-literal.txt", "example.com|Hello"),
        ]:
            self.assertRegex(run("show", CASES / name).stdout, secret)
            for output, text in masked_outputs(CASES / name):
                self.assertNotRegex(text, secret, f"{name}: {output}")

    def test_each_entry_of_a_translated_log_keeps_its_duration(self):
        rules = self.write("rules.wms", "add rule exec slow (elapsed_time > 7, cancel);")
        queries = report("replay", "--rules", rules, CASES / "two-entries-russian.log")["queries"]
        self.assertEqual([query["substate"] for query in queries], [None, "WMS_EXEC_RULE"])

    def test_wrapped_plans_keep_their_figures(self):
        for name in ("syslog.log", "json-envelope.log", "driver-rows.txt"):
            self.assertEqual([op["rows"] for op in operators(name)], [5906, 5909, 1999, 1999])
        root = operators("one-line-string.txt")[0]
        self.assertEqual((root["rows"], root["cost"]), (2000, 26216056))
        (scan,) = operators("costs-on-next-line.txt")
        self.assertEqual((scan["access"], scan["rows"], scan["actual_rows"]), ("range", 120, 90000))

    def test_a_provider_is_no_figure(self):
        self.assertEqual([op["rows"] for op in operators("custom-scan-costs-off.txt")], [None] * 3)

    def test_a_join_that_wrote_workfiles_has_spilled(self):
        (plan,) = report("show", CASES / "greenplum-extra-text.txt")["plans"]
        spills = [found["operator"] for found in plan["findings"] if "spill" in found["id"]]
        self.assertIn(2, spills)
