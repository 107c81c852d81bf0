"""examples/governed_psql.c governs a real connection."""

import os
import subprocess

from harness import PLANGATE, Case
from server import start_shop, wait_until

TIMEOUT = "add service reports exec_timeout 10; add rule conn ours (login tester);"
TIMEOUT += "alter wms conn (ours reports);"
TIMED_OUT = "COMPLETED WMS_EXEC_TIMEOUT: error 8007, SQLSTATE 57014"
SLEEPERS = "SELECT datname FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


def setUpModule():
    global server
    server = start_shop()


class Embedding(Case):
    def start(self, rules, *statements):
        client = subprocess.Popen(
            [os.environ["GOVERNED_PSQL"], self.write("rules.wms", rules), *statements],
            env=server.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.enterContext(client)
        self.addCleanup(client.kill)
        return client

    def assert_says(self, client, status, *lines):
        output, _ = client.communicate(timeout=60)
        self.assertEqual((client.returncode, output.splitlines()), (status, list(lines)))

    def test_only_what_is_admitted_runs(self):
        rules = """add rule comp huge (est_cardinality > 10000, reject);
                   add rule comp large (est_cardinality > 100, hold);"""
        inserts = [
            f"INSERT INTO audit SELECT id FROM {t}" for t in ("orders", "customer", "region")
        ]
        self.assert_says(
            self.start(rules, *inserts),
            1,
            "REJECTED WMS_COMP_RULE by HUGE: not run",
            "HOLDING WMS_COMP_RULE by LARGE: not run",
            "COMPLETED: INSERT 0 5",
        )
        self.assertEqual(server.value("SELECT count(*) FROM audit"), "5")

    def test_what_is_undecided_does_not_run(self):
        rules = "add rule comp wide (scan_size > 10000, reject);"
        output, _ = self.start(rules, "DELETE FROM orders WHERE total = 1").communicate()
        self.assertRegex(output, "^HOLDING .*: not run\n$")
        self.assertEqual(server.value("SELECT count(*) FROM orders"), "20000")

    def test_a_second_statement_cannot_hide_behind_the_first(self):
        client = self.start(TIMEOUT, "SELECT 1; DELETE FROM ledger")
        self.assertIn("multiple commands", client.communicate()[0])
        self.assertEqual(client.returncode, 2)
        self.assertEqual(server.value("SELECT count(*) FROM ledger"), "100")

    def test_a_time_out_cancels_and_the_session_lives_on(self):
        mine = "CREATE TEMPORARY TABLE mine AS TABLE region"
        client = self.start(TIMEOUT, mine, "SELECT pg_sleep(600)", "TABLE mine")
        self.assert_says(client, 1, "COMPLETED: SELECT 5", TIMED_OUT, "COMPLETED: SELECT 5")
        self.assertEqual(server.value(SLEEPERS), "")

    def test_an_execution_rule_cancels(self):
        rules = "add rule exec slow (elapsed_time > 7, cancel);"
        self.assert_says(
            self.start(rules, "SELECT pg_sleep(600)", "SELECT 1"),
            1,
            "COMPLETED WMS_EXEC_RULE by SLOW: error 8007, SQLSTATE 57014",
            "COMPLETED: SELECT 1",
        )

    def test_the_remote_statement_ends_too(self):
        client = self.start(TIMEOUT.replace("10", "30"), "TABLE slow_stock", "TABLE stock")
        wait_until(lambda: server.value(SLEEPERS) == "warehouse")
        self.assert_says(client, 1, TIMED_OUT, "COMPLETED: SELECT 500")
        # A backend that sleeps does not notice that its client has gone, so this was the cancel.
        self.assertEqual(server.value(SLEEPERS), "")

    def test_the_product_does_not_link_libpq(self):
        self.assertNotIn("libpq", subprocess.check_output(["ldd", PLANGATE], text=True))
