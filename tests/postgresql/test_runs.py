"""Derived runs against the loops that the server counts, on generated queries.

PLANGATE_QUERIES sets how many. The rates are printed.
"""

import os
import re
import sys
import unittest

import cuts
import random_queries
from harness import Case, report
from server import Server

COUNT = int(os.environ.get("PLANGATE_QUERIES", 300))
FORMS = {
    "text": "EXPLAIN",
    "verbose": "EXPLAIN (VERBOSE)",
    "json": "EXPLAIN (FORMAT JSON)",
    "analyze": "EXPLAIN (ANALYZE, TIMING OFF)",
}


def restore(statement):
    target = re.match(r"(?:UPDATE|\w+ (?:FROM|INTO)) (\w+)", statement)
    return f"VACUUM FULL {target[1]}; VACUUM {target[1]};\n" if target else ""


def setUpModule():
    global QUERIES, PLANS, TEXTS
    server = unittest.enterModuleContext(Server())
    server.psql(random_queries.schema())
    QUERIES = [random_queries.query(seed) for seed in range(COUNT)]
    PLANS, TEXTS = {}, {}
    # ANALYZE comes last, as even a write that is rolled back makes a table grow.
    for form, explain in FORMS.items():
        script = "".join(
            random_queries.explained(explain, settings, statement)
            + (restore(statement) if form == "analyze" else "")
            for settings, statement in QUERIES
        )
        text = TEXTS[form] = server.psql(script)
        shown = report("show", "-", stdin=text)
        assert not shown["errors"] and len(shown["plans"]) == COUNT, shown["errors"]
        PLANS[form] = shown["plans"]
        for plan, judged in zip(PLANS[form], report("check", "-", stdin=text)["plans"]):
            plan["outcome"] = judged["verdict"]["outcome"]


def is_near(a, b, ratio):
    return max(a, b, 1) <= ratio * max(min(a, b), 1)


def is_estimated_well(op):
    loops = op["actual_requests"]
    return loops > 0 and is_near(op["rows"], op["actual_rows"] / loops, 1.25)


def comparable_runs(plan):
    """Each operator whose runs follow from row estimates that were right: its own and derived."""
    by_id = {op["id"]: op for op in plan["operators"]}
    instances = {fragment["id"]: fragment["instances"] for fragment in plan["fragments"]}
    pending = [plan["operators"][0]]
    while pending:
        op = pending.pop()
        processes = instances[op["fragment"]] + 1 if op["fragment"] else 1
        yield op, processes
        children = [by_id[child] for child in op["children"]]
        inputs = [child for child in children if child["role"] in ("input", "outer")]
        for child in children:
            drivers = {"inner": inputs, "subplan": inputs + [op]}.get(child["role"], [])
            # A row limit stops its input short of the estimate, through no error.
            if all(
                is_estimated_well(driver)
                or driver["kind"] in ("insert", "update", "delete")
                or is_near(driver["total_rows"], driver["actual_rows"], 1.25)
                for driver in drivers
            ):
                pending.append(child)


class Runs(Case):
    def test_derived_runs_are_the_loops(self):
        wrong = []
        total = repeated = 0
        for query, plan in zip(QUERIES, PLANS["analyze"]):
            for op, processes in comparable_runs(plan):
                # Requests are per process, and any number of the processes may take part.
                low, high, loops = op["requests"], op["requests"] * processes, op["actual_requests"]
                if loops == 0:
                    continue
                total += 1
                repeated += max(low, loops / processes) > 1
                if not (low <= loops <= high or is_near(low, loops, 2) or is_near(high, loops, 2)):
                    wrong.append((op["id"], op["name"], low, loops, query))
        print(f"{total - len(wrong)} of {total} runs agree; {repeated} repeat", file=sys.stderr)
        self.assertGreater(repeated, COUNT)
        self.assertLessEqual(len(wrong), total / 100, "\n".join(map(str, wrong)))

    def test_a_figure_of_repeated_runs_is_never_exact(self):
        for query, plan in zip(QUERIES, PLANS["text"]):
            for op in plan["operators"]:
                if op["requests"] != 1:
                    self.assertNotEqual(op.get("accessed_quality"), "exact", query)

    def test_text_verbose_and_json_agree(self):
        def facts(plan):
            estimates = {name: (e["value"], e["quality"]) for name, e in plan["estimates"].items()}
            return {**estimates, "outcome": plan["outcome"]}

        differing = []
        for query, text, verbose, json in zip(QUERIES, *(PLANS[form] for form in list(FORMS)[:3])):
            self.assertEqual(facts(json), facts(text), query)
            self.assertEqual(verbose["outcome"], text["outcome"], query)
            if facts(verbose) != facts(text):
                differing.append(query)
                # Without VERBOSE, an outer value is assumed where one may be hidden.
                for plain, shown in zip(text["operators"], verbose["operators"], strict=True):
                    self.assertGreaterEqual(plain["requests"], shown["requests"], query)
        print(f"VERBOSE changes the estimates of {len(differing)} of {COUNT}", file=sys.stderr)
        self.assertLess(len(differing), COUNT / 20)

    def test_a_whole_plan_needs_no_row_count(self):
        for form in ("text", "verbose"):
            for has_heading in (True, False):
                tally = cuts.tally(TEXTS[form], has_heading)
                self.assertGreater(tally.healthy, COUNT / 2)
                self.assertEqual(tally.false_alarms, [])
