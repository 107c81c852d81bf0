"""Dumps that have been kept in git stay readable, and any cut shows."""

from harness import TESTDATA, Case, plans_of, report, run, values

KEPT = TESTDATA / "dumps/version_1"
DUMP = (KEPT / "LateOrders.plan").read_text()


class Dumps(Case):
    def test_version_1(self):
        logged, named = sorted(report("show", KEPT)["plans"], key=lambda plan: plan["file"])
        self.assertEqual(
            (named["file"], named["line"], named["name"]), ("queries/orders.sql", 12, "LateOrders")
        )
        self.assertEqual(named["statement"], "SELECT id\nFROM orders\n  WHERE status = $1")
        self.assertEqual(values(named)["SCAN_SIZE"], 3000000)
        self.assertEqual(
            (logged["name"], values(logged)["EXECUTIONS"]), ("select-customers-1a2b3c4d", 300)
        )

    def test_as_git_or_a_paste_leaves_it(self):
        for text in (
            DUMP.replace("\n", "\r\n"),
            "".join(f"  {line}\n" for line in DUMP.splitlines()),
        ):
            self.assertEqual(plans_of(text), plans_of(DUMP))

    def test_every_cut_and_every_lost_line_of_its_frame_is_an_error(self):
        lines = DUMP.splitlines(keepends=True)
        damaged = ["".join(lines[:count]) for count in range(1, len(lines))]
        damaged += [DUMP.replace(line, "") for line in ("plan:\n", "statement:\n")]
        damaged += [DUMP.replace("    Seq", "=======\n    Seq"), DUMP.replace("3000000", "many")]
        for text in damaged:
            with self.subTest(text):
                self.assert_run(run("check", "-", stdin=text), 2)
                self.assertIn(
                    "LateOrders",
                    [p["name"] for p in report("show", "-", stdin=text + DUMP)["plans"]],
                )

    def test_a_later_version_is_refused(self):
        self.assert_run(
            run("check", "-", stdin=DUMP.replace("dump 1", "dump 2")), 2, "later version", "0 plans"
        )
