"""The reports for CI: each is valid, hides literals, and keeps users' text as text."""

import csv
import io
import json
import os
import re
import subprocess
import unittest
from xml.etree import ElementTree

from harness import CORPUS, Case, run
from random_plans import finish, listing, scan

FORMATS = ["text", "json", "jsonl", "csv", "sarif", "junit", "github", "markdown", "html"]
NASTY = '"<b>&`@all`|%0A::x]]>"'


def dump(
    rows, name="Q", table="ORDERS", sql="select * from orders where ssn = 'secret' and n = 424242;"
):
    return listing(finish(scan(table, rows)), name, sql)


class Formats(Case):
    def setUp(self):
        super().setUp()
        self.write(
            "old/=a,b.txt",
            dump(10, "=1+1", NASTY, f"select {NASTY} from t where a = 'secret';")
            + dump(10, "SMALL", sql="select 1;"),
        )
        self.write(
            "new/=a,b.txt",
            dump(5e9, "=1+1", NASTY, f"select {NASTY} from t where a = 'secret';")
            + dump(10, "SMALL", sql="select 1;"),
        )
        self.write("new/junk.txt", "no plan\n")

    def reports(self, format):
        for command in (["check", "./new"], ["diff", "old", "./new"]):
            result = run(*command, "-f", format, cwd=self.folder)
            self.assertEqual(result.returncode, 2)
            yield result.stdout

    def test_literals_are_masked_unless_kept(self):
        old, new = self.write("a.txt", dump(10)), self.write("b.txt", dump(5e9))
        for format in FORMATS:
            for command in (["check", new], ["diff", old, new]):
                self.assertNotRegex(run(*command, "-f", format).stdout, "secret|424242", format)
                self.assertIn("secret", run(*command, "-f", format, "--literals", "keep").stdout)

    def test_values_without_quotes_in_messages_are_masked(self):
        message = "[8402] A string overflow occurred. Source Value:John Smith\n\n"
        for text in (
            f">>explain select 1;\n*** ERROR{message}",
            f">>prepare q from select 1;\n*** WARNING{message}--- SQL command prepared.\n>>explain q;\n{dump(5)}",
        ):
            shown = run("check", "-", "-f", "json", stdin=text).stdout
            self.assertIn("string overflow", shown)
            self.assertNotIn("John", shown)

    def test_no_report_replaces_a_dump_in_a_folder(self):
        for command in (["check", "old"], ["check", "new", "--baseline", "old"]):
            self.assert_run(
                run(*command, "--report", "junit=old/=a,b.txt", cwd=self.folder), 2, "is an input"
            )

    def test_a_file_name_is_no_command_to_a_ci_runner(self):
        self.write("::error::a", dump(5e9))
        self.write("::error::b", "no plan\n")
        result = run("check", "::error::a", "::error::b", cwd=self.folder)
        self.assert_run(result, 2, "./::error::a:", "./::error::b:")
        self.assertNotRegex(result.stdout + result.stderr, r"(?m)^\s*::")

    def test_a_tables_name_is_no_command_to_a_ci_runner(self):
        for start in ("##[error]", "##vso[task.complete]"):
            plan = f'Seq Scan on "{start}x"  (cost=0.00..9.00 rows=900000000000 width=4)\n'
            for command in ("check", "show"):
                text = run(command, "-", stdin=plan).stdout
                self.assertNotIn(start, text)
                self.assertIn(start, text.replace("\u200b", ""))

    def test_temporary_files_go_to_tmpdir_and_leave_nothing(self):
        scratch = self.folder / "scratch"
        command = ["check", self.folder / "old", "-f", "junit"]
        self.assert_run(run(*command, env={"TMPDIR": str(scratch)}), 2, "set TMPDIR")
        scratch.mkdir()
        self.assert_run(run(*command, env={"TMPDIR": str(scratch)}), 0, "<testcase")
        self.assertEqual(list(scratch.iterdir()), [])

    def test_junit(self):
        for text in self.reports("junit"):
            suite = ElementTree.fromstring(text)[0]
            self.assertEqual(
                [suite.get(key) for key in ("tests", "failures", "errors")], ["3", "1", "1"]
            )
            self.assertCountEqual(
                [[part.tag for part in case] for case in suite], [["failure"], ["error"], []]
            )
            self.assertIn(NASTY, suite.find("testcase[failure]").get("name"))

    def test_github(self):
        for text in self.reports("github"):
            lines = text.splitlines()
            self.assertEqual(
                [line.startswith("::error file=new/") for line in lines], [True, True, False]
            )
            [failure] = [line for line in lines if "file=new/=a%2Cb.txt,line=1,title=" in line]
            self.assertIn("%250A", failure)

    def test_markdown_keeps_users_text_in_code(self):
        for text in self.reports("markdown"):
            prose = re.sub(r"^      .*|(`+).*?(?<!`)\1(?!`)", "", text, flags=re.M)
            self.assertIn("@all", text)
            self.assertNotRegex(prose, "@|<|`|a,b")

    def test_markdown_fits_a_comment_with_failures_first(self):
        text = run(
            "check", "-", "-f", "markdown", stdin=dump(2e8) * 500 + dump(5e9, "WORST")
        ).stdout
        self.assertLess(len(text), 65536)
        items = re.findall(r"^- (\S+)", text, re.M)
        self.assertEqual(items[:2], ["**Fails**:", "Passes:"])
        self.assertIn(f"…and {501 - len(items)} more", text)

    def test_csv_has_no_formula(self):
        for text in self.reports("csv"):
            rows = list(csv.DictReader(io.StringIO(text)))
            self.assertEqual([row["name"] for row in rows], ["'=1+1", "SMALL"])
            self.assertFalse(
                [cell for row in rows for cell in row.values() if cell[:1] in tuple("=+-@")]
            )
            self.assertEqual(
                rows[0].get("EST_PEAK_ROWS") or rows[0]["new_EST_PEAK_ROWS"], "5000000000"
            )

    def test_csv_says_that_an_undecided_plan_fails_if_the_run_does(self):
        rules = self.write("r.wms", "ADD RULE COMP SLOW (EST_TOTAL_TIME > 5, REJECT);")
        plan = "Seq Scan on t  (cost=0.00..9.00 rows=5 width=4)\n"
        for choice, expected in (("fail", (3, "true")), ("warn", (0, "false"))):
            result = run("check", "-", "-r", rules, "-f", "csv", "--undecided", choice, stdin=plan)
            [row] = csv.DictReader(io.StringIO(result.stdout))
            self.assertEqual((result.returncode, row["fails"]), expected)

    def test_sarif_names_its_rules_and_places(self):
        for text in self.reports("sarif"):
            [sarif] = json.loads(text)["runs"]
            errors = [r for r in sarif["results"] if r["level"] == "error"]
            uris = {
                r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for r in errors
            }
            self.assertEqual(uris, {"new/%3Da%2Cb.txt", "new/junk.txt"})
            self.assertLessEqual(
                {r["ruleId"] for r in sarif["results"]},
                {r["id"] for r in sarif["tool"]["driver"]["rules"]},
            )
            self.assertTrue(sarif["invocations"][0]["executionSuccessful"])

    def test_sarif_fingerprints_survive_new_lines_figures_and_literals(self):
        def fingerprints(text):
            results = json.loads(run("check", "-", "-f", "sarif", stdin=text).stdout)["runs"][0][
                "results"
            ]
            return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

        first = fingerprints(dump(5e9))
        self.assertEqual(first, fingerprints("\n\n" + dump(6e9).replace("secret", "other")))
        self.assertFalse(set(first) & set(fingerprints(dump(5e9, sql="select b from orders;"))))

        repeated = fingerprints(dump(5e9) * 3)
        self.assertEqual(len(set(repeated)), 3 * len(first))

    def sarif(self, *arguments, **options):
        return json.loads(run("check", *arguments, "-f", "sarif", **options).stdout)["runs"][0]

    def test_sarif_leaves_out_what_has_been_accepted(self):
        path = self.write("a.txt", dump(5e9))
        rule = "ADD RULE COMP BIG (EST_USED_ROWS > 5, HOLD);"
        waiver = 'WAIVE BIG FOR "*a.txt" UNTIL 2999-01-01 COMMENT "known";'
        self.assertTrue(self.sarif(path, "-r", self.write("r.wms", rule))["results"])
        self.assertEqual(self.sarif(path, "--baseline", path)["results"], [])
        self.assertEqual(self.sarif(path, "-r", self.write("r.wms", rule + waiver))["results"], [])

    def test_sarif_keeps_the_gravest_25000_results(self):
        plan = "Seq Scan on t  (cost=0.00..9.00 rows={} width=4)\n(1 row)\n\n"
        sarif = self.sarif("-", stdin=plan.format(200000000) * 13000 + plan.format(5000000000))
        self.assertEqual(len(sarif["results"]), 25000)
        self.assertEqual(sarif["results"][0]["level"], "error")
        [notification] = sarif["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("left out", notification["message"]["text"])

    @unittest.skipUnless(CORPUS, "needs a corpus")
    def test_sarif_is_valid_against_the_schema(self):
        output = self.folder / "out.sarif"
        for command in (
            ["check", CORPUS / "greenplum", self.folder / "new"],
            ["diff", self.folder / "old", self.folder / "new"],
        ):
            run(*command, "-f", "sarif", "-o", output)
            validate = ["-m", "jsonschema", "-i", output, CORPUS / "sarif-schema-2.1.0.json"]
            # Debian's package installs for Debian's Python, which need not be the first on PATH.
            subprocess.run(
                ["python3", *validate],
                check=True,
                env={"PATH": os.defpath, "PYTHONWARNINGS": "ignore"},
            )

    def test_one_run_writes_several(self):
        requests = [word for format in FORMATS for word in ("--report", f"{format}=out.{format}")]
        self.assertEqual(run("check", "new", *requests, cwd=self.folder).returncode, 2)
        for format in FORMATS:
            alone = run("check", "new", "-f", format, cwd=self.folder).stdout
            self.assertEqual((self.folder / f"out.{format}").read_bytes().decode(), alone, format)
        self.assert_run(
            run("check", "-", "--report", "csv=x", "--report", "json=x"), 2, "two reports"
        )
        self.assert_run(run("check", "-", "--report", "sarif"), 2, "FORMAT=FILE")
