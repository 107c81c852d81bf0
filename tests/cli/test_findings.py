"""Findings as the command shows and tests them. tests/unit/test_findings.c has a case for each."""

import json
import re
import unittest

from harness import CORPUS, ROOT, Case, report, run

FIGURES = "(cost=0.00..10.00 rows=1 width=4)"


def filtered(removed):
    return (
        f"Seq Scan on t  {FIGURES} (actual rows=1 loops=1)\n"
        f"  Filter: (a = 1)\n  Rows Removed by Filter: {removed}\n"
    )


class Findings(Case):
    def test_every_check_has_an_entry_in_the_manual(self):
        sarif = json.loads(run("show", "-", "-f", "sarif", stdin=filtered(1)).stdout)
        checks = {
            rule["id"] for rule in sarif["runs"][0]["tool"]["driver"]["rules"] if "help" in rule
        }
        manual = (ROOT / "docs/findings.md").read_text()
        self.assertEqual(set(re.findall(r"^\| `([a-z-]+)`", manual, re.M)), checks)

    def test_show_gives_the_place_and_the_fix(self):
        text = f"Limit  {FIGURES}\n  ->  " + filtered(13000).replace("\n  ", "\n        ")
        self.assert_run(run("show", "-", stdin=text), 0, "fix: CREATE INDEX ON t (a);")
        [plan] = report("show", "-", stdin=text)["plans"]
        [finding] = plan["findings"]
        self.assertEqual(
            (finding["id"], finding["operator"], finding["line"]), ("selective-filter", 2, 2)
        )

    def test_rules_test_them_in_three_values(self):
        rules = self.write("r.wms", 'ADD RULE COMP R (FINDING "rows-removed", HOLD);')
        for text, status, *mentions in [
            (filtered(200000), 1, "its filter removed 200,000 rows"),
            (filtered(2000), 0),
            (f"Seq Scan on t  {FIGURES}\n", 3),
        ]:
            self.assert_run(run("check", "-r", rules, "-", stdin=text), status, *mentions)

    def test_a_misspelt_id_is_refused(self):
        rules = self.write("r.wms", 'ADD RULE COMP R (FINDING "fullscan", HOLD);')
        self.assert_run(run("rules", rules), 2, 'did you mean "full-scan"?')

    @unittest.skipUnless(CORPUS, "needs a corpus")
    def test_real_small_plans_are_quiet(self):
        sizeless = {"missing-statistics", "disabled-node", "workers-not-launched"}
        for plan in report("show", CORPUS)["plans"]:
            figures = [
                op.get(field) or 0
                for op in plan["operators"]
                for field in ("total_rows", "accessed_rows", "actual_rows")
            ]
            # Oracle does not print the rows that a scan reads, so its cost tells its size.
            if plan["dialect"] == "oracle":
                figures.append(10 * (plan["estimates"]["EST_COST"]["value"] or 0))
            if max(figures) < 1000:
                self.assertLessEqual({f["id"] for f in plan["findings"]}, sizeless, plan["file"])
