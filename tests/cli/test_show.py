"""`show`, and text that leads to a cause in a narrow terminal."""

import csv
import io

from harness import ROOT, TESTDATA, Case, run
from random_plans import finish, listing, scan

NARROW = {"COLUMNS": "80"}


def index_scan(column):
    return (
        "Limit  (cost=0.00..9.00 rows=1 width=8)\n"
        f"  ->  Index Scan using users_{column} on users  (cost=0.00..9.00 rows=1 width=8)\n"
        f"        Index Cond: ({column} = 7)\n"
    )


def full_scan(column, cost=90000):
    return (
        f"Limit  (cost=0.00..{cost}.00 rows=1 width=8)\n"
        f"  ->  Seq Scan on users  (cost=0.00..{cost}.00 rows=1 width=8)\n"
        f"        Filter: ({column} = 7)\n"
    )


def dump(column, plan, line=3):
    body = "".join(f"    {text}\n" for text in plan.splitlines())
    return (
        f"plangate dump 1\nname: {column}\nsource: queries/users.sql:{line}\n"
        f"table: public.users 3000000\nstatement:\n    SELECT * FROM users WHERE {column} = $1\n"
        f"plan:\n{body}end of dump\n"
    )


def huge(sql, name="Q"):
    return listing(finish(scan("ORDERS", 5e9)), name, sql)


class Verdicts(Case):
    def test_the_place_that_check_prints_explains_the_verdict(self):
        self.write("all.txt", listing(finish(scan("PART", 5)), "SMALL") + huge("select 1;"))
        checked = run("check", "all.txt", cwd=self.folder).stdout.splitlines()
        place = checked[0].split()[0]
        blamed = next(line for line in checked if "line " in line).split()[1]
        for operand in (place, place[:-1], f"./all.txt:{blamed}"):
            shown = run("show", operand, cwd=self.folder)
            self.assert_run(shown, 0, "Verdict: hold", *checked[1:-1])
            self.assertNotIn("PART", shown.stdout)
            self.assertRegex(shown.stdout, r"► \d .*ORDERS")
        self.assert_run(run("show", "all.txt:9999", cwd=self.folder), 2, "no plan is at")

    def test_a_file_with_a_colon_in_its_name_is_a_file(self):
        shown = run("show", self.write("at-12:30", huge("select 1;")))
        self.assert_run(shown, 0, "ORDERS")
        self.assertNotIn("Verdict", shown.stdout)

    def test_rules_apply_in_every_format(self):
        rules = self.write("r.wms", "ADD RULE COMP ANY (EST_USED_ROWS > 1, REJECT);")
        command = ["show", self.write("a.txt", huge("select 1;")), "-r", rules]
        self.assert_run(run(*command), 0, "Verdict: reject")
        [row] = csv.DictReader(io.StringIO(run(*command, "-f", "csv").stdout))
        self.assertEqual((row["outcome"], row["EST_PEAK_ROWS"]), ("reject", "5000000000"))

    def test_a_captured_dump_is_found_by_its_place_in_the_sql(self):
        for name, line in (("a", 3), ("b", 9)):
            self.write(f"old/{name}.plan", dump(name, index_scan(name), line))
            self.write(f"new/{name}.plan", dump(name, full_scan(name), line))
        shown = run("show", "--baseline", "old", "new", "queries/users.sql:9", cwd=self.folder)
        self.assert_run(shown, 0, "REGRESSION", "fix: CREATE INDEX ON users (b);", "► 2")
        self.assertNotRegex(shown.stdout, r"users \(a\)|line 9")
        self.write("queries/users.sql", "SELECT 1;\n")
        self.write("notes.txt", "no plan\n")
        place = "queries/users.sql:9"
        sought = run("show", "--baseline", self.folder / "old", place, cwd=self.folder)
        self.assertEqual((sought.returncode, sought.stdout), (0, shown.stdout))
        self.assert_run(run("show", place, cwd=self.folder), 0, "in new/b.plan", "in old/b.plan")
        elsewhere = run("show", "users.sql:9", cwd=self.folder / "queries")
        self.assert_run(elsewhere, 2, "also name the dumps")

    def test_only_the_chosen_plan_has_errors(self):
        failed = ">>explain select 1;\n*** ERROR[4082] Object T does not exist.\n\n"
        path = self.write("a.txt", failed + huge("select 2;", "GOOD"))
        self.assert_run(run("show", path), 2, "4082")
        chosen = run("show", path, "--plan", "GOOD")
        self.assertEqual((chosen.returncode, chosen.stderr), (0, ""))
        self.assert_run(run("show", f"{path}:1"), 2, "4082")
        self.assert_run(run("show", path, "absent.txt", "--plan", "GOOD"), 2, "absent.txt")


class Words(Case):
    def test_joins_and_scans_show_their_predicates(self):
        shown = run("show", TESTDATA / "neoview/neoview_n.txt").stdout
        for key in ("parallel_join_type", "join_predicate", "begin_key", "executor_predicates"):
            self.assertRegex(shown, rf"\n    \S*{key}\S*: \S")
        self.assertIn("Index Cond: (a = 7)", run("show", "-", stdin=index_scan("a")).stdout)
        masked = run("show", "-", "--literals", "mask", stdin=full_scan("a")).stdout
        self.assertIn("Filter: (a = ?)", masked)

    def test_everything_fits_80_columns(self):
        replay = ["replay", "-r", "examples/site.wms", "examples/busy-hour.jsonl"]
        commands = [[name, "testdata"] for name in ("show", "check", "top")]
        commands += [["diff", "testdata/db2", "testdata/neoview"], replay]
        for command in commands:
            result = run(*command, env=NARROW, cwd=ROOT)
            lines = (result.stdout + result.stderr).splitlines()
            self.assertEqual([line for line in lines if len(line) > 80 and line.split()[1:]], [])

    def test_a_cut_statement_keeps_what_tells_it_apart(self):
        columns = ", ".join(f'"orders"."column_{i}"' for i in range(40))
        joins = "".join(f" join t{i} on t{i}.id = orders.t{i}_id" for i in range(9))
        for sql, ending in [
            (
                f'select {columns} from orders where "orders"."a" = 5;',
                '… from orders where "a" = ?;',
            ),
            (
                f"select {columns}, (select 1 from u) from orders where b = 'x from y';",
                "… from orders where b = ?;",
            ),
            (f"select count(*) from orders{joins} where c = 5;", "… where c = ?;"),
            (
                f"update orders set {columns.replace(',', ' = 1,')} = 1 where d = 5;",
                "… where d = ?;",
            ),
        ]:
            for command in ("check", "top"):
                shown = run(command, "-", stdin=huge(sql), env=NARROW).stdout
                self.assertIn(ending if command == "check" else "where", shown)

    def test_a_reason_says_what_the_plan_prints(self):
        rules = self.write("r.wms", "ADD RULE COMP ROWS_OUT (EST_PEAK_ROWS > 100, HOLD);")
        gather = "Gather Motion 4:1  (slice1; segments: 4)  (cost=0.00..9.00 rows=1 width=4)\n"
        loop = (
            "Nested Loop  (cost=0.00..90.00 rows=1 width=4)\n"
            "  ->  Seq Scan on u  (cost=0.00..1.00 rows=4 width=4)\n"
        )
        for top, unit in ((gather, "segment"), (loop, "request")):
            plan = top + "  ->  Seq Scan on t  (cost=0.00..9.00 rows=500 width=4)\n"
            result = run("check", "-", "-r", rules, stdin=plan)
            self.assert_run(result, 1, f"2,000 rows (the plan prints 500 per {unit})")

    def test_missing_statistics_name_their_table(self):
        warning = (
            "*** WARNING[6008] Statistics for column (A) from table C.S.LOANS were not available."
        )
        text = f">>prepare q from select 1;\n{warning}\n\n--- SQL command prepared.\n>>explain q;\n"
        result = run("check", "-", stdin=text + listing(finish(scan("T", 5)), "Q", "select 1;"))
        self.assert_run(result, 0, "from table C.S.LOANS")

    def test_rows_are_whole(self):
        shown = run("show", "-", stdin=listing(finish(scan("T", 0.6)))).stdout
        self.assertRegex(shown, r"EST_CARDINALITY +(about )?1 row ")
        self.assertNotRegex(shown, r"\.\d+ rows|\b1 rows|about 0")
