"""Outer values that a plan does not print, or prints in very large expressions."""

import subprocess
import unittest

import cuts
from harness import PLANGATE, Case, plans_of, report, run, values
from server import Server

SCHEMA = """
CREATE TABLE b AS SELECT id, id % 10 AS k FROM generate_series(1, 20000) id;
CREATE TABLE s AS SELECT id, id % 10 AS k FROM generate_series(1, 2000) id;
VACUUM ANALYZE;
"""
# Each reads b for every row of s, or once if {} is a constant.
SUBQUERIES = [
    "SELECT (SELECT max(b.id + {}) FROM b) FROM s t WHERE t.id = s.id LIMIT 1",
    "SELECT (SELECT count(*) + {} FROM b) FROM s t WHERE t.id = s.id",
    "WITH c AS MATERIALIZED (SELECT b.id + {} AS x FROM b)"
    " SELECT count(*) FROM s t WHERE t.id = s.id AND t.k < (SELECT max(x) FROM c)",
    "SELECT count(*) FROM s t WHERE t.id = s.id AND t.k NOT IN (SELECT b.id + {} FROM b)",
    "SELECT count(*) FROM s t JOIN (SELECT k, sum(id + {}) AS x FROM b GROUP BY k) g ON x = t.id"
    " WHERE t.id <> s.id",
]


def setUpModule():
    global SERVER
    SERVER = unittest.enterModuleContext(Server())
    SERVER.psql(SCHEMA)


def for_each_row(subquery, where=""):
    return f"SELECT ({subquery}) FROM s {where}"


def outcome(text):
    [plan] = report("check", "-", stdin=text)["plans"]
    return plan["verdict"]["outcome"]


def scan_of_b(text):
    [scan] = [op for op in plans_of(text)[0]["operators"] if (op["table"] or "")[-1:] == "b"]
    return scan


class HiddenValues(Case):
    def test_the_derived_runs_are_the_servers_loops(self):
        for subquery in SUBQUERIES:
            for value, loops in (("s.id", 5), ("1", 1)):
                query = for_each_row(subquery.format(value), "LIMIT 5")
                for options in ("ANALYZE", "VERBOSE"):
                    with self.subTest(query, options=options):
                        scan = scan_of_b(SERVER.psql(f"EXPLAIN ({options}) {query}"))
                        self.assertEqual(round(scan["requests"]), loops)
                        self.assertEqual(scan.get("actual_requests") or loops, loops)

    def test_none_is_admitted_and_no_healthy_one_is_held(self):
        for subquery in SUBQUERIES:
            for options in ("COSTS", "FORMAT JSON"):
                with self.subTest(subquery, options=options):
                    slow, fast = (
                        SERVER.psql(f"EXPLAIN ({options}) {for_each_row(subquery.format(value))}")
                        for value in ("s.id", "1")
                    )
                    self.assert_run(run("check", "-", stdin=slow), 3, "VERBOSE")
                    self.assertIn(outcome(fast), ("admit", "undecided"))

    def test_where_little_is_at_stake_the_worse_case_is_counted(self):
        text = SERVER.psql("EXPLAIN " + for_each_row(SUBQUERIES[0].format("s.id"), "LIMIT 5"))
        self.assertEqual((round(scan_of_b(text)["requests"]), outcome(text)), (5, "admit"))

    def test_the_numbers_of_parameters_can_rule_one_out(self):
        text = SERVER.psql("EXPLAIN " + for_each_row(SUBQUERIES[0].format("1")))
        if "returns $0" not in text:
            self.skipTest("from version 17 on, parameters have no numbers")
        self.assertEqual((scan_of_b(text)["requests"], outcome(text)), (1, "admit"))

    def test_not_even_verbose_prints_an_offset(self):
        subquery = "SELECT (SELECT id FROM b OFFSET s.id LIMIT 1) FROM s t WHERE t.id = s.id"
        text = SERVER.psql("EXPLAIN (VERBOSE) " + for_each_row(subquery))
        self.assertEqual(scan_of_b(text)["requests"], 2000)

    def test_capture_asks_for_verbose_only_where_that_settles_it(self):
        queries = {"slow": for_each_row(SUBQUERIES[0].format("s.id")), "plain": "TABLE b"}
        queries["fast"] = for_each_row(SUBQUERIES[3].format("1"))
        for name, query in queries.items():
            self.write(f"sql/{name}.sql", query)
        command = [PLANGATE, "capture", "-o", "dumps", "sql"]
        subprocess.run(command, cwd=self.folder, env=SERVER.env, check=True, capture_output=True)
        dumps = {path.stem: path.read_text() for path in self.folder.glob("dumps/**/*.plan")}
        self.assertEqual(
            {name: (outcome(dump), "Output:" in dump) for name, dump in dumps.items()},
            {"slow": ("hold", True), "fast": ("admit", True), "plain": ("admit", False)},
        )


class LargeExpressions(Case):
    def test_no_filter_is_too_large_to_tell_a_product_from_a_join(self):
        terms = " AND ".join(f"t.id + {number} <> t.k" for number in range(300))
        for query, is_product in [
            (f"SELECT * FROM b, s t WHERE {terms}", True),
            (f"SELECT * FROM b, LATERAL (SELECT * FROM s t WHERE {terms} OFFSET 0) l", True),
            (
                f"SELECT * FROM b, LATERAL (SELECT * FROM s t WHERE {terms} AND t.k = b.k OFFSET 0) l",
                False,
            ),
        ]:
            for material in ("on", "off"):
                text = SERVER.psql(f"SET enable_material = {material}; EXPLAIN (VERBOSE) {query}")
                self.assertEqual(values(plans_of(text)[0])["CROSS_PRODUCT"], is_product)


class Cuts(Case):
    def test_a_lost_subquery_or_branch_shows_in_the_figures(self):
        count = "(SELECT count(*) FROM b WHERE b.id = s.id)"
        queries = [
            f"SELECT {count} FROM s",
            f"SELECT sum({count}) FROM s WHERE id > 1000",
            f"SELECT {count} FROM s JOIN s t USING (id) ORDER BY 1",
            f"SELECT id FROM s WHERE id < {count}",
            f"WITH c AS MATERIALIZED (SELECT {count} FROM s) TABLE c",
            "SELECT 1 FROM s UNION ALL SELECT 1 FROM b, s",
        ]
        for explain in ("EXPLAIN", "EXPLAIN (VERBOSE)"):
            transcript = SERVER.psql("".join(f"{explain} {query};" for query in queries))
            for has_heading in (True, False):
                tally = cuts.tally(transcript, has_heading)
                self.assertEqual((tally.healthy, tally.admitted), (0, []))

    def test_psql_shows_a_cut_that_no_cost_does(self):
        whole = SERVER.psql("EXPLAIN DELETE FROM s RETURNING (SELECT sum(b.k + s.k) FROM b)")
        self.assertEqual(cuts.tally(whole, True).admitted, [])
        small = SERVER.psql("EXPLAIN TABLE s")
        without_count = small[: small.rindex("(1 row)")]
        self.assert_run(run("check", "-", stdin=without_count), 0)
        self.assert_run(run("check", "-", stdin=small + without_count), 3, "cut off")
