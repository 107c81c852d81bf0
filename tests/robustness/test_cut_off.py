"""A plan that is cut off at any line is never admitted where the whole plan is not.

Rules stop plans whose estimates are high. So it is enough that a cut plan is an error, or that
each estimate that it lowers is only a lower bound; and the same for flags.
docs/limits.md lists the cuts that leave no sign.
"""

import json
import shutil
from collections import defaultdict
from pathlib import Path

from harness import Case, report, run
from samples import own_plans, real_plans

MOST_LINES = 400
FLAGS = """
ADD RULE COMP scans (FULL_SCAN "*", WARN-LOW);
ADD RULE COMP tables (TABLE "*", WARN-LOW);
ADD RULE COMP remote (NOT_CANCELLABLE, WARN-LOW);
"""
OPTIONAL_INPUT = ("result", "partition selector")


def lowered(cut, whole):
    return [
        name
        for name, estimate in cut["estimates"].items()
        if estimate["quality"] in ("exact", "approximate")
        and whole["estimates"][name]["value"] is not None
        and estimate["value"] < whole["estimates"][name]["value"]
    ] + [
        rule["name"]
        for rule, whole_rule in zip(cut["verdict"]["rules"], whole["verdict"]["rules"])
        if rule["result"] == "false" and whole_rule["result"] != "false"
    ]


def counts_its_inputs(whole, op):
    """A join has two. An Append has the rows of its branches, except in Greenplum."""
    has_motions = any("motion" in each["name"] for each in whole["operators"])
    is_pruned = "Subplans Removed" in dict(op["tokens"])
    has_sum = op["name"] in ("append", "merge append") and op["rows"] is not None
    return op["kind"] == "join" or (has_sum and not has_motions and not is_pruned)


def leaves_no_sign(whole, last_line):
    """Some layouts are a whole plan in themselves without some of their operators and lines."""
    lost = [op for op in whole["operators"] if op["line"] > last_line]
    if whole["dialect"] == "mysql":
        readers = [op for op in whole["operators"] if lost and lost[0]["id"] in op["children"]]
        reads_cheap_table = any(
            op["kind"] == "materialize" and (op["cost"] or 0) <= 10 for op in readers
        )
        return whole["layout"] == "table" or reads_cheap_table
    if (whole["dialect"], whole["layout"]) != ("postgresql", "text"):
        return False
    if not lost:
        return True
    tops = [
        (parent, op)
        for parent in whole["operators"]
        for op in lost
        if op["id"] in parent["children"] and parent not in lost
    ]
    return all(
        op["role"] in ("subplan", "initplan", "cte")
        or (parent["children"][0] != op["id"] and not counts_its_inputs(whole, parent))
        or (parent["name"] in OPTIONAL_INPUT and (parent["cost"] or 0) <= 100)
        or parent["cost"] == 0
        for parent, op in tops
    )


class CutOff(Case):
    def setUp(self):
        super().setUp()
        self.check = ["check", "--rules", self.write("flags.wms", FLAGS)]

    def read_cuts(self, lines):
        """The plans of each cut that gives no new error, by the number of its last line."""
        for count in range(1, len(lines) + 1):
            self.write(f"cuts/{count}", b"".join(lines[:count]))
        plans, errors = defaultdict(list), defaultdict(list)
        for line in run(*self.check, "-f", "jsonl", self.folder / "cuts").stdout.split("\n")[:-1]:
            item = json.loads(line)
            (errors if "error" in item else plans)[
                int(Path(item.get("error", item)["file"]).name)
            ].append(item)
        shutil.rmtree(self.folder / "cuts")
        self.assertEqual(len(plans.keys() | errors.keys()), len(lines))
        return {count: found for count, found in plans.items() if count not in errors}

    def assert_cuts_are_seen(self, *engines):
        paths = own_plans(*engines) + real_plans(*engines)
        self.assertTrue(paths)
        for path in paths:
            shown, checked = (report(*command, path)["plans"] for command in (["show"], self.check))
            wholes = {plan["line"]: verdict | plan for plan, verdict in zip(shown, checked)}
            lines = path.read_bytes().splitlines(keepends=True)[:MOST_LINES]
            with self.subTest(file=path.name):
                unseen = [
                    (count, names)
                    for count, plans in self.read_cuts(lines).items()
                    if (whole := wholes.get(plans[-1]["line"]))
                    and (names := lowered(plans[-1], whole))
                    and not leaves_no_sign(whole, count)
                ]
                self.assertEqual(unseen, [])

    def test_neoview(self):
        self.assert_cuts_are_seen("neoview", "trafodion")

    def test_db2(self):
        self.assert_cuts_are_seen("db2")

    def test_postgresql(self):
        self.assert_cuts_are_seen("postgresql", "greenplum")

    def test_mysql(self):
        self.assert_cuts_are_seen("mysql")

    def test_oracle(self):
        self.assert_cuts_are_seen("oracle")

    def test_impala(self):
        self.assert_cuts_are_seen("impala")

    def test_a_costly_result_without_its_input_is_not_admitted(self):
        cut = "Result  (cost=0.00..90000.00 rows=13 width=34)\n"
        self.assert_run(run("check", "-", stdin=cut), 3)
        self.assert_run(run("check", "-", stdin=cut.replace("90000.00", "0.01")), 0)
