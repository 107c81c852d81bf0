"""The server is the reference: however it prints a plan, the tree and the figures are the same."""

import json
import re
from collections import defaultdict
from pathlib import Path

from harness import ROOT, Case, plans_of, report, run, tree, values
from queries import STATEMENTS, is_query
from server import start_shop, wait_until

STYLES = {
    "aligned": [],
    "border 0": ["border=0"],
    "border 2": ["border=2"],
    "unicode": ["linestyle=unicode"],
    "unicode border 2": ["linestyle=unicode", "border=2", "unicode_border_linestyle=double"],
    "old ascii": ["linestyle=old-ascii"],
    "unaligned": ["format=unaligned"],
    "tuples only": ["tuples_only"],
    "bare": ["format=unaligned", "tuples_only"],
    "wrapped": ["format=wrapped", "columns=72"],
    "wrapped border 0": ["format=wrapped", "columns=80", "border=0"],
    "wrapped border 2": ["format=wrapped", "columns=61", "border=2"],
    "wrapped unicode": ["format=wrapped", "columns=50", "linestyle=unicode"],
    "wrapped old ascii": ["format=wrapped", "columns=72", "linestyle=old-ascii"],
    "wrapped tuples only": ["format=wrapped", "columns=66", "tuples_only"],
    "expanded border 0": ["expanded", "border=0"],
    "expanded csv": ["expanded", "format=csv"],
    "expanded": ["expanded"],
    "expanded border 2": ["expanded", "border=2"],
    "expanded unaligned": ["expanded", "format=unaligned"],
    "expanded wrapped": ["expanded", "format=wrapped", "columns=80"],
    "csv": ["format=csv"],
}
# JSON has more fields than text has lines, and words its lists otherwise.
CONDITIONS = ("Filter", "Index Cond", "Hash Cond", "Join Filter", "Recheck Cond", "Remote SQL")


def setUpModule():
    global server
    server = start_shop()


def only_reads(statement):
    return not re.search("INSERT|UPDATE|DELETE|CREATE", statement)


def figures(plan):
    """Blanks are evened out, as psql expands a literal's tabs and splits it at its newlines."""
    operators = [
        {key: value for key, value in op.items() if key not in ("line", "tokens")}
        | {key: " ".join(value.split()) for key, value in op["tokens"] if key in CONDITIONS}
        for op in plan["operators"]
    ]
    # Times and pages differ from one run to the next.
    estimates = {**plan["estimates"], "ACTUAL_TIME": None, "ACTUAL_PAGES": None}
    return [*operators, plan["fragments"], estimates, plan.get("remark")]


def nodes_in(node):
    return [node] + [below for child in node.get("Plans", []) for below in nodes_in(child)]


class Live(Case):
    def dump(self, options, style="aligned", wanted=is_query):
        """Explains each query into a file of its own, which is named by its position."""
        folder = self.folder / options / style
        folder.mkdir(parents=True)
        # Without workers, two runs of a parallel plan share out their rows alike.
        setup = "SET LOCAL max_parallel_workers = 0;" if "TIMING OFF" in options else ""
        script = "".join(
            (
                f"BEGIN;{setup}\nEXPLAIN ({options}) {statement} \\g '{folder}/{position}'\nROLLBACK;\n"
                if is_query(statement)
                else f"{statement};\n"
            )
            for position, statement in enumerate(STATEMENTS)
            if wanted(statement) or not is_query(statement)
        )
        server.psql(script, *(f"--pset={setting}" for setting in STYLES[style]))
        return folder

    def read(self, folder):
        shown = report("show", folder)
        self.assertEqual(shown["errors"], [])
        plans = defaultdict(list)
        for plan in shown["plans"]:
            plans[int(Path(plan["file"]).name)].append(plan)
        return plans

    def assert_alike(self, options, styles, wanted=is_query):
        expected = self.read(self.dump(f"{options}, FORMAT JSON", "bare", wanted))
        self.assertGreater(len(expected), 100)
        for style in styles:
            with self.subTest(style):
                found = self.read(self.dump(options, style, wanted))
                for position, plans in expected.items():
                    self.assertEqual(
                        [figures(plan) for plan in found[position]],
                        [figures(plan) for plan in plans],
                        STATEMENTS[position],
                    )


class Estimates(Live):
    def test_the_model_has_what_the_servers_json_says(self):
        folder = self.dump("FORMAT JSON", "bare")
        plans = self.read(folder)
        self.assertEqual(len(plans), sum(map(is_query, STATEMENTS)))
        for path in folder.iterdir():
            with self.subTest(STATEMENTS[int(path.name)]):
                printed = json.loads(path.read_text())
                for plan, top in zip(plans[int(path.name)], printed, strict=True):
                    self.assertCountEqual(
                        [
                            (op["rows"], op["cost"], len(op["children"]), op["table"])
                            for op in plan["operators"]
                        ],
                        [
                            (n["Plan Rows"], n["Total Cost"], len(n.get("Plans", [])))
                            + (n.get("Relation Name"),)
                            for n in nodes_in(top["Plan"])
                        ],
                    )
                    self.assertIsNone(plan.get("remark"))
                    for op in plan["operators"]:
                        self.assertNotEqual(op["kind"], "unknown")
                        self.assertEqual(
                            len(op["refs"]), op["name"] in ("cte scan", "worktable scan")
                        )

    def test_text_in_every_style(self):
        self.assert_alike("COSTS", STYLES)

    def test_json_in_every_style(self):
        self.assert_alike("FORMAT JSON", STYLES.keys() - {"wrapped old ascii"})

    def test_verbose_with_settings(self):
        self.assert_alike("VERBOSE, SETTINGS", STYLES)

    def test_without_costs(self):
        self.assert_alike("COSTS OFF", ("aligned", "wrapped border 2", "expanded", "csv"))

    def test_a_wrap_may_fall_anywhere(self):
        query = "SELECT count(*) FROM customer c JOIN orders o ON customer_id = c.id WHERE c.id < 3"
        explain = f"EXPLAIN (ANALYZE, TIMING OFF, VERBOSE) {query};\n"
        (expected,) = plans_of(server.psql(explain))
        widths = range(30, 130)
        script = "".join(f"\\pset columns {width}\n{explain}" for width in widths)
        for style in ("border=0", "border=1", "border=2", "linestyle=unicode"):
            plans = plans_of(server.psql(script, "--pset=format=wrapped", f"--pset={style}"))
            for width, plan in zip(widths, plans, strict=True):
                self.assertEqual(figures(plan), figures(expected), (style, width))

    def test_a_session_ties_each_plan_to_its_statement(self):
        expected = self.read(self.dump("FORMAT JSON", "bare", only_reads))
        script = "".join(
            f"{'EXPLAIN ' * is_query(statement)}{statement};\nSELECT * FROM region;\n"
            for statement in filter(only_reads, STATEMENTS)
        )
        plans = plans_of(server.psql(script, "--echo-queries"))
        for position, plan in zip(sorted(expected), plans, strict=True):
            statement = STATEMENTS[position]
            if statement.startswith("EXECUTE"):
                prepare = "PREPARE " + re.match(r"EXECUTE (\w+)", statement)[1]
                statement = next(s for s in STATEMENTS if s.startswith(prepare)).split(" AS ", 1)[1]
            self.assertEqual(plan["statement"].rstrip(";").split(), statement.split())
            self.assertEqual(figures(plan), figures(expected[position][0]), plan["statement"])

    def test_a_failed_explain_fails_the_gate(self):
        script = "EXPLAIN SELECT * FROM missing;\nEXPLAIN SELECT 1;"
        for options in ([], ["--echo-queries"], ["--file=-"]):
            result = run("check", "-", stdin=server.psql(script, *options, may_fail=True))
            self.assert_run(result, 2, "EXPLAIN failed", "does not exist", "1 admitted")

    def test_xml_and_yaml_are_refused_by_name(self):
        for name in ("XML", "YAML"):
            for style in ("aligned", "unaligned", "csv"):
                dump = server.psql(
                    f"EXPLAIN (FORMAT {name}) TABLE region", f"--pset=format={style}"
                )
                self.assert_run(run("check", "-", stdin=dump), 2, f"is in {name}")

    def test_the_manuals_query_gives_table_sizes(self):
        manual = (ROOT / "docs/postgresql.md").read_text()
        (query,) = re.findall(r"```sql\n(.*?reltuples.*?)```", manual, re.S)
        sizes = self.write("sizes.csv", server.psql(query, "--csv"))
        for options in ("", "VERBOSE"):
            for table, rows in [
                ("orders", 20000),
                ("event_a", 2000),
                ('"Odd Schema"."a -> b"', 2000),
            ]:
                dump = server.psql(f"EXPLAIN {options} SELECT FROM {table} WHERE random() < 0.1")
                (plan,) = plans_of(dump, "--table-sizes", sizes)
                self.assertEqual(values(plan)["SCAN_SIZE"], rows)


class Executions(Live):
    def test_actual_rows_are_the_same(self):
        self.assert_alike(
            "ANALYZE, BUFFERS, WAL, TIMING OFF", ("aligned", "wrapped"), wanted=only_reads
        )

    def test_own_times_add_up_and_are_never_negative(self):
        for options in ("ANALYZE, VERBOSE, BUFFERS", "ANALYZE, FORMAT JSON"):
            for position, plans in self.read(self.dump(options)).items():
                with self.subTest(STATEMENTS[position], options=options):
                    operators = plans[0]["operators"]
                    own = [op["own_ms"] for op in operators]
                    self.assertGreaterEqual(min(own), 0)
                    # A CTE that nothing reads runs after the root has ended.
                    late = operators[1]["actual_ms"] if "unread" in STATEMENTS[position] else 0
                    self.assertAlmostEqual(sum(own), operators[0]["actual_ms"] + late, delta=0.01)


class Logs(Live):
    """auto_explain writes each entry to the stderr log, the csvlog and the jsonlog."""

    def log(self, script, layout):
        """Runs the script, and returns what each log has gained."""
        paths = [server.log(suffix) for suffix in ("log", "csv", "json")]
        starts = [path.stat().st_size for path in paths]
        server.psql(
            f"""LOAD 'auto_explain';
            ALTER ROLE tester SET auto_explain.log_min_duration = 0;
            ALTER ROLE tester SET auto_explain.log_analyze = on;
            ALTER ROLE tester SET auto_explain.log_format = {layout};
            \\connect
            LOAD 'auto_explain';
            {script}
            ALTER ROLE tester RESET ALL;
            DO $$ BEGIN RAISE LOG 'end of {self.folder} {layout}'; END $$;"""
        )
        last = f"end of {self.folder} {layout}".encode()
        wait_until(lambda: all(last in path.read_bytes() for path in paths))
        return [
            self.write(layout + path.name, path.read_bytes()[start:])
            for path, start in zip(paths, starts)
        ]

    def test_every_log_has_every_plan(self):
        def shape(plan):
            return tree(plan, "table", "rows", "cost")

        expected = self.read(self.dump("FORMAT JSON", "bare", only_reads))
        script = "".join(f"{statement};\n" for statement in filter(only_reads, STATEMENTS))
        for path in self.log(script, "text") + self.log(script, "json"):
            with self.subTest(path.name):
                plans = plans_of(path.read_bytes())
                for position, plan in zip(sorted(expected), plans, strict=True):
                    statement = STATEMENTS[position]
                    self.assertEqual(shape(plan), shape(expected[position][0]), statement)
                    if not statement.startswith("EXECUTE"):  # The log has its PREPARE.
                        self.assertEqual(plan["statement"].rstrip(";").split(), statement.split())

    def test_top_groups_by_statement_and_puts_the_heaviest_first(self):
        script = "".join(f"SELECT * FROM region WHERE id = {id};" for id in (1, 2, 3))
        script += "SELECT count(*) FROM orders WHERE total > 1;"
        for path in self.log(script, "text") + self.log(script, "json"):
            self.assertEqual(
                [(group["statement"], group["count"]) for group in report("top", path)["groups"]],
                [
                    ("SELECT count(*) FROM orders WHERE total > ?;", 1),
                    ("SELECT * FROM region WHERE id = ?;", 3),
                ],
            )

    def test_replay_sees_what_each_execution_read(self):
        rules = self.write("rules.wms", "add rule exec heavy (accessed_rows > 10000, cancel);")
        script = "SELECT * FROM region; SELECT * FROM orders WHERE total < 0;"
        for path in self.log(script, "text") + self.log(script, "json"):
            queries = report("replay", "--rules", rules, path)["queries"]
            self.assertEqual([query["counters"]["accessed_rows"] for query in queries], [5, 20000])
            self.assertEqual([query["counters"]["rows_returned"] for query in queries], [5, 0])
