"""The log of a test suite is explained again."""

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
