"""Nothing lasts, and no password shows."""

import signal
import subprocess

from capturing import CaptureCase
from harness import PLANGATE
from server import wait_until

SLEEPERS = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


class Safety(CaptureCase):
    def setUp(self):
        super().setUp()
        self.psql(
            """CREATE TABLE t (id serial); INSERT INTO t VALUES (1);
            CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM t RETURNING id';
            CREATE FUNCTION sly() RETURNS int IMMUTABLE LANGUAGE plpgsql
                AS 'BEGIN RETURN nextval(''t_id_seq''); END';"""
        )

    def tearDown(self):
        self.assertEqual(self.psql("TABLE t"), "1")

    def test_without_analyze_nothing_runs(self):
        self.capture("INSERT INTO t DEFAULT VALUES; SELECT wipe(); SELECT sly();")
        self.assertEqual(self.psql("SELECT is_called FROM t_id_seq"), "f")

    def test_no_setting_lifts_a_guard(self):
        self.capture("SET transaction_read_only = off; RESET ALL; SELECT sly();")
        self.assertEqual(self.psql("SELECT is_called FROM t_id_seq"), "f")
        sql = "SET statement_timeout = 0; SELECT pg_sleep(600);"
        self.assert_run(self.capture(sql, "--analyze", "--timeout=1"), 2, "statement timeout")

    def test_a_lost_connection_writes_nothing(self):
        sql = "TABLE t; SELECT pg_terminate_backend(pg_backend_pid()); VALUES (1);"
        self.assert_run(self.capture(sql, "--analyze"), 2, "connection is lost")
        self.assertEqual(self.names(), [])

    def test_no_text_ends_the_transaction(self):
        for options in ([], ["--analyze"]):
            for sql in (
                "DELETE FROM t; COMMIT; DELETE FROM t; END;",
                "ANALYZE DELETE FROM t; (ANALYZE) DELETE FROM t; EXPLAIN ANALYZE DELETE FROM t",
                "-- params: 1); COMMIT; DELETE FROM t; SELECT (1\nDELETE FROM t WHERE id = $1",
                "DELETE FROM t WHERE 'a\\'b' = ''; COMMIT; --'",
                "DO $$ BEGIN DELETE FROM t; COMMIT; END $$; SELECT wipe();",
            ):
                self.capture(sql, *options)
                self.assertEqual(self.psql("TABLE t"), "1", sql)

    def test_each_statement_sees_the_data_as_it_was(self):
        self.assert_run(
            self.capture("-- name: a\nSELECT wipe();\n-- name: b\nTABLE t;", "--analyze"), 0
        )
        self.assertEqual(self.plans()["b"]["operators"][0]["actual_rows"], 1)

    def test_a_statement_that_takes_too_long_fails_alone(self):
        sql = "-- name: a\nSELECT wipe(), pg_sleep(600);\n-- name: b\nTABLE t;"
        self.assert_run(self.capture(sql, "--analyze", "--timeout=1"), 2, "statement timeout")
        self.assertEqual(self.names(), ["b"])

    def test_an_interruption_cancels_the_statement_and_writes_nothing(self):
        self.write("q.sql", "TABLE t; SELECT wipe(), pg_sleep(600);")
        command = [PLANGATE, "capture", "--analyze", "--timeout=600", "-o", "dumps", "q.sql"]
        with subprocess.Popen(
            command,
            env=self.env,
            cwd=self.folder,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            wait_until(lambda: self.psql(SLEEPERS) == "1")
            process.send_signal(signal.SIGINT)
        self.assertEqual(process.returncode, -signal.SIGINT)
        wait_until(lambda: self.psql(SLEEPERS) == "0")
        self.assertEqual(list(self.dumps.iterdir()), [])

    def test_no_password_is_shown(self):
        here = f"host={self.server.folder}"
        for options in (
            ["--db", f"postgresql://nobody:hunter2@/x?{here}"],
            ["--db", f"postgresql://tester:hunter2@/x?{here}&no_such_key=1"],
            ["--db", f"postgresql://tester:a@hunter2@/x?{here}"],
            ["--db", "postgresql+psycopg://tester:hunter2@/x"],
            ["--db", "tester:hunter2@/x"],
            ["--db", f"postgresql://tester:hunter2/x?{here}"],
            ["--db", f"{here} password=a hunter2"],
            ["--db", f"{here} password=hunter2 dbname=hunter2"],
            ["--bd=postgresql://tester:hunter2@/x"],
            ["postgresql://tester:hunter2@/x"],
        ):
            with self.subTest(options):
                result = self.capture("SELECT 1", *options)
                self.assert_run(result, 2, "error")
                self.assertNotIn("hunter2", result.stdout + result.stderr)
        url = f"postgresql://tester:hunter2@/{self.database}?{here}"
        self.assert_run(self.capture("TABLE t", "--db", url, env={"PGDATABASE": "none"}), 0)
        self.assertNotIn("hunter2", self.dump("q"))
