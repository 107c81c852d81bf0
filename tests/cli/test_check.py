"""The gate, and what every command shares: paths, options, output and exit codes."""

import gzip
import json
import random

import random_plans
from harness import ROOT, TESTDATA, Case, report, run, sample

GUIDE = TESTDATA / "rules/guide.wms"
HELD = TESTDATA / "neoview/trafodion_n.txt"
MASKED = TESTDATA / "neoview/masked.txt"
SMALL = TESTDATA / "neoview/sqlmx2_f.txt"


class Verdicts(Case):
    def test_the_guides_rules_hold_33500_rows(self):
        verdict = report("check", "--rules", GUIDE, HELD)["plans"][0]["verdict"]
        self.assertEqual(
            (verdict["outcome"], verdict["warning"], verdict["service"]),
            ("hold", "medium", "SERVICE1"),
        )
        self.assertEqual(
            [rule["result"] for rule in verdict["rules"]], ["false", "true", "skipped"]
        )

    def test_text_gives_place_rule_value_and_blame(self):
        self.assert_run(
            run("check", HELD, "--rules", GUIDE),
            1,
            "trafodion_n.txt:8: hold, warning medium",
            "COMPRULE2 (WARN-MEDIUM, HOLD)",
            "EST_USED_ROWS is 33,500 rows (rule: > 25,000)",
            "line 90: trafodion_scan #2 on TRAFODION.LIBRARY.LOAN L: 30,000 rows",
            "1 plan: 0 admitted, 1 held, 0 rejected, 0 undecided\n",
        )

    def test_a_plan_that_passes_is_only_counted(self):
        self.assertEqual(
            run("check", HELD).stdout, "1 plan: 1 admitted, 0 held, 0 rejected, 0 undecided\n"
        )

    def test_exit_codes(self):
        missing = self.folder / "missing"
        for status, arguments in [
            (0, [HELD, "--rules", GUIDE, "--fail-on", "reject"]),
            (1, [SMALL, "--fail-on", "low"]),
            (3, [MASKED]),
            (0, [MASKED, "--undecided", "warn"]),
            (1, [MASKED, HELD, "--rules", GUIDE]),
            (2, [HELD, missing, "--rules", GUIDE]),
            (3, [SMALL, "--rules", GUIDE]),
            (0, [SMALL, "--rules", GUIDE, "--trust-bounds"]),
            (2, [HELD, "--rules", self.write("empty.wms", "-- nothing\n")]),
            (2, [HELD, "--rules", missing]),
            (2, [self.write("empty/.hidden", "").parent]),
        ]:
            with self.subTest(arguments):
                self.assert_run(run("check", *arguments), status)

    def test_undecided_names_the_estimate_and_the_remedy(self):
        rules = self.write("r.wms", "ADD RULE COMP SLOW (EST_TOTAL_TIME > 5, REJECT);")
        self.assert_run(
            run("check", SMALL, "-r", rules), 3, "EST_TOTAL_TIME is unknown", "EXPLAIN OPTIONS 'n'"
        )

    def test_the_bundled_policy_stops_a_large_product(self):
        plan = (
            sample("neoview/sqlmx2_f.txt")
            .replace("2.40E+5", "2.40E+9")
            .replace("2.00E+4", "2.00E+8")
        )
        self.assert_run(run("check", "-", stdin=plan), 1, "LARGE_CROSS_PRODUCT")

    def test_falling_through_to_no_rules_is_undecided(self):
        site = ROOT / "examples/site.wms"
        self.assert_run(run("check", HELD, "-r", site), 3, "NO MATCHING CONNECTION RULES")
        chosen = report("check", HELD, "-r", site, "--login", "ROLE.ANALYST", "--dsn", "WAREHOUSE")
        self.assertEqual(chosen["plans"][0]["verdict"]["service"], "REPORTS")


class Inputs(Case):
    def test_a_syntax_error_that_repeats_its_explain_is_one_error(self):
        text = (
            ">>explain;\n*** ERROR[15001] A syntax error occurred at or before:\nexplain;\n   ^\n"
        )
        errors = report("check", "-", stdin=text)["errors"]
        self.assertEqual([error["line"] for error in errors], [2])

    def test_a_banner_of_stars_is_no_row_of_the_table_above(self):
        table = "1 . 2 root 1.00E+000\n. . 1 values 1.00E+000\n"
        self.assert_run(run("check", "-", stdin=table + "******** END OF REPORT ********\n"), 0)

    def test_a_bad_plan_costs_only_itself(self):
        good = sample("neoview/sqlmx2_f.txt")
        text = (
            good
            + good.replace("5   .   6 ", "50  .   6 ")
            + ">>explain q9;\n*** ERROR[8804] No.\n"
            + good
        )
        checked = report("check", "-", stdin=text)
        self.assertEqual([plan["line"] for plan in checked["plans"]], [3, 37])
        self.assertEqual([error["line"] for error in checked["errors"]], [25, 34])
        lines = [
            json.loads(line)
            for line in run("check", "-", "-f", "jsonl", stdin=text).stdout.splitlines()
        ]
        self.assertEqual(["error" in line for line in lines], [False, True, True, False])
        self.assert_run(
            run("check", "-", stdin=text), 2, "-:25:1: error: incomplete plan: child 50"
        )

    def test_folders_are_walked_in_order(self):
        for name in ["b.txt", "a/z.txt", ".hidden/c.txt", "q.sql", "skip/d.txt", "notes.md"]:
            self.write(name, SMALL.read_text())
        self.write("c.gz", gzip.compress(SMALL.read_bytes()))

        def files(*options):
            return [
                plan["file"][len(str(self.folder)) + 1 :]
                for plan in report("show", self.folder, *options)["plans"]
            ]

        self.assertEqual(files("--exclude", "skip"), ["a/z.txt", "b.txt", "c.gz"])
        self.assertEqual(files("--include", "*.sql", "--include", "z.*"), ["a/z.txt", "q.sql"])

    def test_binary_and_cut_gzip_files_are_named(self):
        self.assert_run(
            run("check", self.write("b", bytes(range(256)))), 2, "b:1:1: error: NUL bytes"
        )
        self.assert_run(
            run("check", self.write("c.gz", gzip.compress(HELD.read_bytes())[:-9])),
            2,
            "gzip data is cut off",
        )

    def test_a_script_and_the_plans_each_have_their_encoding(self):
        script = self.write("wide.wms", GUIDE.read_text().encode("utf-16"))
        plan = self.write("wide.txt", HELD.read_text().encode("utf-16"))
        for arguments in [
            (HELD, "-r", script, "--rules-encoding", "UTF-16"),
            (plan, "-r", GUIDE, "--encoding", "UTF-16"),
        ]:
            self.assert_run(run("check", *arguments), 1, "COMPRULE2")
        self.assert_run(run("check", HELD, "--rules-encoding", "x"), 2, "unknown encoding")

    def test_threads_do_not_change_the_output(self):
        rng = random.Random(1)
        sessions = [
            random_plans.session(random_plans.random_plan(rng), f"Q{i}", f"select {i};")
            for i in range(1500)
        ]
        sessions[700] = sessions[700].replace("root", "sort")
        self.write("large.txt", "".join(sessions))
        for i, text in enumerate(sessions[:100]):
            self.write(f"small/{i}.txt", text)
        one, many = (run("check", self.folder, "-f", "json", "-j", jobs) for jobs in (1, 5))
        self.assertEqual((one.stdout, one.stderr), (many.stdout, many.stderr))
        self.assertEqual(json.loads(one.stdout)["summary"]["plans"], 1599)


class Output(Case):
    def test_only_show_keeps_literals(self):
        self.assertIn("Ely", run("show", HELD).stdout)
        self.assertIn("Ely", run("check", HELD, "-f", "json", "--literals", "keep").stdout)
        damaged = self.write(
            "d.txt", HELD.read_text().replace("  probes ......", "  rows_accessed 'Ely' ", 1)
        )
        for arguments in [
            ("check", HELD, "-r", GUIDE),
            ("check", damaged),
            ("show", HELD, "--literals", "mask"),
        ]:
            for layout in ("text", "json"):
                result = run(*arguments, "-f", layout)
                self.assertNotRegex(result.stdout + result.stderr, "Ely|East|Anglia|7001")

    def test_show_fits_the_width(self):
        shown = run("show", TESTDATA / "neoview/neoview_n.txt", env={"COLUMNS": "60"}).stdout
        self.assertLessEqual(max(map(len, shown.splitlines())), 60)
        self.assertIn("merge_anti_semi_join", shown)

    def test_colour_is_on_request_and_input_cannot_add_any(self):
        plan = SMALL.read_text().replace("REGION_TAX (s)", "A\x1b[2J\u202eB")
        self.assertNotRegex(run("show", "-", stdin=plan).stdout, "[\x1b\u202e]")
        self.assertIn("\x1b[1m", run("show", SMALL, "--color", "always").stdout)

    def test_output_file_replaces_the_old_one_but_never_an_input(self):
        target = self.write("out.json", "old")
        self.assert_run(run("check", SMALL, "-f", "json", "-o", target), 0)
        self.assertEqual(json.loads(target.read_text())["version"], 1)
        self.assert_run(run("check", target, "-o", target), 2, "is an input")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["out.json"])

    def test_bad_usage_suggests(self):
        self.assert_run(run("chek", SMALL), 2, "did you mean check?")
        self.assert_run(run("check", "--fial-on", "low", SMALL), 2, "did you mean --fail-on?")
        self.assert_run(run("check", "--fail-on", "x", SMALL), 2, "hold|low|medium|high|reject")
        self.assert_run(run("top", "--rules", GUIDE, SMALL), 2, "does not take --rules")
        self.assert_run(run("check"), 2, "usage:")
        self.assert_run(run("check", "--help"), 0, "--trust-bounds")
