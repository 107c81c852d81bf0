"""The log of a test suite is explained again."""

import re
import shutil
import subprocess
from pathlib import Path

from capturing import CaptureCase
from harness import values
from server import wait_until

DEBIAN_PYTHON = "/usr/bin/python3"  # The one for which Debian installs Django.
AUTO_EXPLAIN = "-c session_preload_libraries=auto_explain -c auto_explain.log_min_duration=0"
LOGGING = {
    "auto_explain": AUTO_EXPLAIN,
    "auto_explain in JSON": AUTO_EXPLAIN + " -c auto_explain.log_format=json",
    "log_statement": "-c log_statement=all",
    "everything": AUTO_EXPLAIN + " -c log_statement=all -c log_min_duration_statement=0",
}


class Logs(CaptureCase):
    def logged(self, command, options, **keywords):
        """Runs the command, and returns what each of the three logs has gained."""
        paths = [self.server.log(suffix) for suffix in ("log", "csv", "json")]
        starts = [path.stat().st_size for path in paths]
        subprocess.run(
            command,
            env=self.env | {"PGOPTIONS": options},
            check=True,
            capture_output=True,
            **keywords,
        )
        mark = f"end at {starts[0]}"
        self.psql(f"DO $$ BEGIN RAISE LOG '{mark}'; END $$")
        wait_until(lambda: all(mark.encode() in path.read_bytes() for path in paths))
        return [
            self.write(path.name, path.read_bytes()[start:]) for path, start in zip(paths, starts)
        ]

    def suite(self, change, year, options=AUTO_EXPLAIN):
        script = Path(__file__).with_name("orm_suite.py")
        return self.logged([DEBIAN_PYTHON, script, change, str(year)], options)

    def capture_log(self, log, *options):
        sizes = self.write("sizes.csv", "press_author,200000\npress_book,2000000\n")
        return self.run_here("capture", "--table-sizes", sizes, "-o", "dumps", log, *options)

    def test_an_orms_suite_is_gated(self):
        self.suite("migrate", 0)
        for name, options in LOGGING.items():
            with self.subTest(name):
                self.assert_run(
                    self.capture_log(self.suite("none", 1999, options)[0]), 0, "5 statements"
                )
                shutil.copytree(self.dumps, self.folder / name)
                self.capture_log(self.suite("none", 2005, options)[1])
                self.assert_run(
                    self.run_here("check", "--baseline", name, "dumps"), 0, "5 admitted"
                )
                self.capture_log(self.suite("n+1", 2005, options)[2])
                self.assert_run(
                    self.run_here("check", "--baseline", name, "dumps"), 1, "60", "press_author"
                )
                self.assertEqual(
                    sorted(values(p)["EXECUTIONS"] for p in self.plans().values()), [1] * 5 + [60]
                )
                self.assertNotRegex("".join(map(self.dump, self.names())), "secret|2005")

    def test_logged_parameters_are_used_and_masked(self):
        self.psql("CREATE TABLE press_book (id int PRIMARY KEY, title text)")
        self.write(
            "q.sql",
            "\\set id 4711\nSELECT FROM press_book WHERE id = :id AND title LIKE '%secret\nx';",
        )
        pgbench = [
            self.server.programs / "pgbench",
            "-n",
            "-M",
            "extended",
            "-t",
            "3",
            "-f",
            "q.sql",
        ]
        for log in self.logged(pgbench, LOGGING["everything"], cwd=self.folder):
            with self.subTest(log.name):
                self.assert_run(self.capture_log(log, "--literals=keep"), 0, "1 statement")
                (name,) = self.names()
                self.assertRegex(self.dump(name), r"executions: 3\n(?s:.*)\(id = 4711\)")
                self.capture_log(log)
                self.assertNotRegex(self.dump(name), "4711|secret")
                self.assertEqual(self.plans()[name]["operators"][0]["index"], "press_book_pkey")

    def test_a_failure_shows_no_value(self):
        self.psql("CREATE TABLE press_book (id int)")
        log = self.write(
            "x.log", "2027-01-02 10:00:00 UTC [1] LOG:  statement: SELECT 'secret'::int\n"
        )
        result = self.capture_log(log)
        self.assert_run(result, 2, "x.log:1:1", "22P02")
        self.assertNotIn("secret", result.stderr)


class Settings(CaptureCase):
    """Schema a's table has an index, and those of b and public have none."""

    QUERY = "SELECT * FROM t WHERE id = 1"
    logged = Logs.logged

    def setUp(self):
        super().setUp()
        self.psql(
            "CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.t (id int PRIMARY KEY);"
            "CREATE TABLE b.t (id int); CREATE TABLE t (id int)"
        )

    def capture_entries(self, *entries, prefix="2027-01-02 10:00:00 UTC [{}] "):
        lines = (f"{prefix.format(pid)}LOG:  statement: {sql}\n" for pid, sql in entries)
        return self.run_here("capture", "-o", "dumps", self.write("x.log", "".join(lines)))

    def counts(self):
        """The executions of the query, with the index and without."""
        counts = {"index only scan": 0, "seq scan": 0}
        for plan in self.plans().values():
            if plan["operators"][0]["table"]:
                counts[plan["operators"][0]["name"]] += values(plan)["EXECUTIONS"]
        return list(counts.values())

    def test_each_session_has_its_own(self):
        entries = [(1, "SET search_path TO a"), (2, self.QUERY), (1, self.QUERY), (1, self.QUERY)]
        for prefix in (
            "2027-01-02 10:00:00 UTC [{}] ",
            "2027-01-02 10:00:00 UTC [{}]: [7-1] user=ci,db=shop ",
            "2027-01-02 10:00:00 UTC:10.0.0.1(5432):ci@shop:[{}]:",
            "2027-01-02 10:00:00 UTC-6b38cf20.{}a-",
            "2027-01-02 10:00:00 UTC [{}-7] ci@shop ",
            "2027-01-02 10:00:00 UTC pid={} ",
            "Jan  2 10:00:00 db postgres[{}]: [5-1] ",
        ):
            with self.subTest(prefix):
                self.assert_run(self.capture_entries(*entries, prefix=prefix), 0, "2 statements")
                self.assertEqual(self.counts(), [2, 1])

    def test_the_server_agrees_on_what_is_in_force(self):
        steps = [
            "SET search_path TO a",
            "BEGIN",
            "SET search_path TO b",
            "SAVEPOINT one",
            "SET LOCAL search_path TO a",
            'SAVEPOINT "two"',
            "RESET search_path",
            "ROLLBACK TO SAVEPOINT two",
            "ROLLBACK TO one",
            "RELEASE one",
            "ROLLBACK AND CHAIN",
            "SET LOCAL search_path TO b",
            "COMMIT",
            "SET LOCAL search_path TO b",
            "SELECT set_config('search_path', 'b', true)",
            "SELECT set_config('app.user', 'secret', false), set_config('search_path', 'b', false)",
            "START TRANSACTION",
            "SET SCHEMA 'a'",
            "END",
            "SET search_path TO DEFAULT",
            "SET search_path = a, b",
            "DISCARD ALL",
        ]
        script = "".join(
            f"{step}; SELECT 1 AS step_{number} FROM t WHERE id = 1;"
            f"SELECT 'schema ' || current_schema;\n"
            for number, step in enumerate(steps)
        )
        self.write("script.sql", script)
        psql = [self.server.programs / "psql", "-XAtq", "-o", "out.txt", "-f", "script.sql"]
        for log in self.logged(psql, LOGGING["everything"], cwd=self.folder):
            self.assert_run(self.run_here("capture", "-o", "dumps", log), 0)
            schemas = re.findall(r"schema (\w+)", (self.folder / "out.txt").read_text())
            scans = {
                int(number): plan["operators"][0]["name"]
                for plan in self.plans().values()
                for number in re.findall(r"step_(\d+)", plan["statement"])
            }
            self.assertEqual(
                [scans[number] for number in range(len(steps))],
                ["index only scan" if schema == "a" else "seq scan" for schema in schemas],
            )
            self.assertNotIn("secret", "".join(map(self.dump, self.names())))

    def test_a_role_outlasts_reset_all(self):
        self.psql("CREATE ROLE b; GRANT USAGE ON SCHEMA b TO b")
        result = self.capture_entries((1, "SET ROLE b"), (1, "RESET ALL"), (1, self.QUERY))
        self.assert_run(result, 2, "permission denied")
        self.assert_run(self.capture_entries((1, f"SET ROLE b; RESET ROLE; {self.QUERY}")), 0)

    def test_logged_parameters_give_a_setting(self):
        call = "SELECT set_config($1, $2, false)\n2027-01-02 10:00:00 UTC [1] DETAIL:  parameters: "
        entries = (1, call + "$1 = 'search_path', $2 = 'a'"), (1, self.QUERY)
        self.assert_run(self.capture_entries(*entries), 0)
        self.assertEqual(self.counts(), [1, 0])

    def test_a_value_for_each_request_makes_no_more_dumps(self):
        entries = [(1, f"SET app.tenant = {number}; {self.QUERY}") for number in range(5)]
        self.assert_run(self.capture_entries(*entries), 0, "1 statement")

    def test_harmless_ones_need_no_session(self):
        harmless = (
            "SET TIME ZONE 'UTC'; SET client_encoding TO 'UTF8'; SET application_name = 'shop';"
            "SET SESSION statement_timeout = 1; SELECT set_config('TimeZone', 'UTC', false);"
            "SET extra_float_digits = 3; SET SESSION CHARACTERISTICS AS TRANSACTION READ ONLY"
        )
        result = self.capture_entries((1, harmless), (1, self.QUERY), prefix="2027-01-02 10:00:00 ")
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_what_cannot_be_followed_is_an_error(self):
        for setting, prefix, words in (
            ("SET search_path TO a", "2027-01-02 10:00:00 UTC ", "log_line_prefix"),
            ("SELECT set_config('search_path', lower('A'), false)", "[{}] ", "are not known"),
            ("SET ROLE secret", "[{}] ", "SET of ROLE before it is refused"),
        ):
            with self.subTest(setting):
                result = self.capture_entries((1, setting), (1, self.QUERY), prefix=prefix)
                self.assert_run(result, 2, words)
                self.assertNotIn("secret", result.stderr)
                self.assertNotIn("FROM t", "".join(map(self.dump, self.names())))
