"""`plangate rules`, and OBEY."""

from harness import ROOT, Case, report, run


class Rules(Case):
    def test_the_bundled_policy_is_a_script_without_warnings(self):
        policy = self.write("policy.wms", run("rules").stdout)
        self.assertEqual(report("rules", policy)["warnings"], [])
        self.assert_run(run("rules", "--strict", policy), 2, "a real WMS would refuse")

    def test_lists_what_a_script_defines(self):
        self.assert_run(
            run("rules", ROOT / "examples/site.wms"),
            0,
            "COMP TOO_LONG: WARN-HIGH, REJECT",
            "EXEC RUNAWAY, MISJUDGED, MEMORY_HOG",
            "LOADER → LOADS",
        )

    def test_an_error_shows_the_line_and_a_caret(self):
        script = self.write("r.wms", "-- mine\nADD RULE COMP R (NUM_JOIN > 1);\n")
        self.assertEqual(
            run("rules", script).stderr,
            f"{script}:2:18: error: unexpected 'NUM_JOIN'\n"
            "     2 | ADD RULE COMP R (NUM_JOIN > 1);\n"
            "       |                  ^~~~~~~~\n"
            "       = help: did you mean NUM_JOINS?\n",
        )

    def test_warns_of_a_hidden_rule(self):
        script = self.write(
            "r.wms",
            "ADD RULE COMP A (NUM_JOINS > 1, HOLD);\nADD RULE COMP B (NUM_JOINS > 5, REJECT);",
        )
        self.assert_run(run("rules", script), 0, "r.wms:2:1: warning: rule B is hidden by A")


class Obey(Case):
    def test_files_sections_and_wildcards_are_relative_to_the_script(self):
        self.write("lib/2.wms", "ADD RULE COMP B (CROSS_PRODUCT);\n@../parts.txt (second)\n")
        self.write("lib/1.wms", "ADD RULE COMP A (CROSS_PRODUCT);")
        self.write(
            "parts.txt",
            "?SECTION first\nnonsense\n?section SECOND\nADD RULE COMP C (CROSS_PRODUCT);\n?SECTION second\nnonsense",
        )
        rules = report("rules", self.write("main.wms", "OBEY lib/*.wms;\n"))["rules"]
        self.assertEqual(
            [(rule["name"], rule["line"]) for rule in rules], [("A", 1), ("B", 1), ("C", 4)]
        )

    def test_errors_name_the_obeyed_file(self):
        self.write("bad.wms", "\nADD RUL;")
        self.assert_run(
            run("rules", self.write("main.wms", "OBEY bad.wms")), 2, "bad.wms:2:5: error"
        )
        self.assert_run(
            run("rules", self.write("main.wms", "OBEY gone.wms")),
            2,
            "main.wms:1:6: error: no such file",
        )

    def test_cycles_depth_and_size_are_refused(self):
        self.write("b.wms", "OBEY a.wms")
        self.assert_run(run("rules", self.write("a.wms", "OBEY b.wms")), 2, "cycle")
        for depth in range(40):
            self.write(f"deep{depth}", f"OBEY deep{depth + 1}")
            self.write(f"wide{depth}", f"OBEY wide{depth + 1}\n" * 2 if depth < 30 else "")
        self.assert_run(run("rules", self.folder / "deep0"), 2, "limit of 32")
        self.assert_run(run("rules", self.folder / "wide0"), 2, "limit of 16 MiB")
