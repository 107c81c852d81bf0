"""The command's JSON: a host gets the same text, and plans in JSON keep their lines."""

import json
import os
import subprocess
from pathlib import Path

from harness import TESTDATA, Case, plans_of, run

HOST = Path(os.environ["PLANGATE_BUILD"]) / "tests/json/host"
MASK_LITERALS, NO_OPERATORS = 1, 2
SCRIPT = "ADD RULE COMP few (NUM_OPERATORS > 1, WARN-HIGH, HOLD); ALTER SERVICE HP_DEFAULT_SERVICE COMP (few);\n"
FIGURES = '"Total Cost": 1, "Plan Rows": 1'


class Host(Case):
    def test_it_gets_the_text_that_the_command_prints(self):
        script = self.write("rules.wms", SCRIPT)
        for name in "neoview/neoview_n.txt", "neoview/neoview_f.txt":
            for literals, options in ("keep", 0), ("mask", MASK_LITERALS):
                with self.subTest(name=name, literals=literals):

                    def host(options):
                        return subprocess.check_output(
                            [HOST, name, SCRIPT, str(options)], text=True
                        ).splitlines()

                    common = "-f", "jsonl", "--literals", literals, name
                    self.assertEqual(
                        run("show", *common, cwd=TESTDATA).stdout, host(options)[0] + "\n"
                    )
                    plan, verdict = host(options | NO_OPERATORS)
                    self.assertEqual(json.loads(verdict)["outcome"], "hold")
                    self.assertEqual(
                        run("check", "-r", script, *common, cwd=TESTDATA).stdout,
                        f'{plan[:-1]},"verdict":{verdict}}}\n',
                    )


class Plans(Case):
    def test_lines_follow_the_text_whatever_the_order_of_keys(self):
        text = f"""[{{"Plan": {{"Plans": [
            {{"Node Type": "Result", {FIGURES}}},
            {{"Node Type": "Result", {FIGURES}}}],
            "Node Type": "Append", {FIGURES}}}}}]"""
        self.assertEqual([op["line"] for op in plans_of(text)[0]["operators"]], [4, 2, 3])

    def test_a_detail_counts_with_all_its_digits(self):
        ran = '"Actual Rows": 1, "Actual Loops": 1'
        text = f'[{{"Plan": {{"Node Type": "Result", {FIGURES}, {ran}}}, "Execution Time": 12345.678}}]'
        self.assertEqual(plans_of(text)[0]["estimates"]["ACTUAL_TIME"]["value"], 12345.678)

    def test_a_fault_has_its_line_and_quotes_no_literal(self):
        text = f'[{{"Plan": {{\n"Node Type": "Result",\n{FIGURES}\n"Filter": "secret"}}}}]'
        result = run("check", "-", stdin=text)
        self.assert_run(result, 2, ":4:", "'}' expected")
        self.assertNotIn("secret", result.stdout + result.stderr)

    def test_nodes_that_have_run_together_are_refused(self):
        text = f"""[{{"Plan": {{"Node Type": "Append", {FIGURES}, "Plans": [
            {{"Node Type": "Seq Scan", "Relation Name": "big", {FIGURES},
              "Node Type": "Result", {FIGURES}}}]}}}}]"""
        self.assert_run(run("check", "-", stdin=text), 2, "run together")

    def test_the_changes_of_an_added_plan_have_no_old_operator(self):
        kept = "x=# explain select 1;\nResult  (cost=0.00..0.01 rows=1 width=4)\n"
        wasteful = (
            "x=# explain select * from big where id = 1;\n"
            "Seq Scan on big  (cost=0.00..2000000.00 rows=1 width=4)\n  Filter: (id = 1)\n"
        )
        old, new = self.write("old.txt", kept), self.write("new.txt", kept + wasteful)
        pairs = json.loads(run("diff", "-f", "json", old, new).stdout)["pairs"]
        (added,) = (pair for pair in pairs if pair["status"] == "added")
        self.assertEqual({change["old_operator"] for change in added["changes"]}, {None})
