"""Impala's plans, as people save them. tests/unit/test_impala.c has their figures."""

from harness import Case, plans_of, report, run, sample, values

LEVEL_2 = sample("impala/level2.txt")


def plan_of(text):
    (plan,) = plans_of(text)
    assert plan["dialect"] == "impala"
    return plan


class Findings(Case):
    def test_tables_that_lack_statistics(self):
        fixes = [finding["fix"] for finding in plan_of(LEVEL_2)["findings"]]
        self.assertIn("COMPUTE STATS shop.stores; COMPUTE STATS shop.notes;", fixes)

    def test_a_table_under_two_notices_is_named_once(self):
        notice = "WARNING: The following tables have potentially corrupt table statistics.\n"
        text = LEVEL_2.replace("WARNING:", f"{notice}shop.stores\nWARNING:", 1)
        fixes = [finding["fix"] for finding in plan_of(text)["findings"]]
        self.assertIn("COMPUTE STATS shop.stores; COMPUTE STATS shop.notes;", fixes)


class Reading(Case):
    SCAN = """\
00:SCAN S3 [d.flights]
   S3 partitions=1/1 files=1 size=512.00MB
   predicates: year = 2020
   stored statistics:
     table: rows=8.00M size=2.00GB
   row-size=16B cardinality=100
"""

    def test_a_scan_reads_the_share_of_its_files(self):
        self.assertEqual(values(plan_of(self.SCAN))["SCAN_SIZE"], 2_000_000)

    def test_a_union_of_constants_has_their_number_of_rows(self):
        plan = plan_of("PLAN-ROOT SINK\n|\n00:UNION\n   constant-operands=3\n")
        self.assertEqual(values(plan)["EST_CARDINALITY"], 3)

    def test_what_only_looks_like_an_unknown_root_is_other_text(self):
        self.assertEqual(
            len(plans_of(f"KITCHEN SINK\n\nsee:\n01:USA\n02:CAN\nand:\n{self.SCAN}")), 1
        )

    def test_an_unknown_root_is_kept(self):
        for root in ("FROBNICATE SINK", "01:FROBNICATE"):
            self.assert_run(run("check", "-", stdin=f"{root}\n|\n{self.SCAN}"), 3, "not understood")

    def test_as_people_save_it(self):
        lines = LEVEL_2.splitlines()
        border = "+" + "-" * 92 + "+\n"
        rows = "".join(f"| {line:90} |\n" for line in lines)
        summary = "04:EXCHANGE     1   1  686.756us  1.82K  UNPARTITIONED\n"
        forms = {
            "box": f"{border}| {'Explain String':90} |\n{border}{rows}{border}",
            "indented": "".join(f"    {line}\n" for line in lines),
            "profile": f"    Plan: \n{'-' * 16}\n{LEVEL_2}{'-' * 16}\n    ExecSummary: \n{summary}",
        }
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(values(plan_of(text)), values(plan_of(LEVEL_2)))
        self.assertEqual(len(plans_of(LEVEL_2[LEVEL_2.index("F02") :] * 3)), 3)

    def test_no_literal_is_shown(self):
        for name in ("level1_shell", "level2"):
            text = sample(f"impala/{name}.txt")
            shown = run("show", "--literals", "mask", "-f", "json", "-", stdin=text)
            self.assertIn("s.store_id = t.id", shown.stdout)
            self.assertNotIn("secret", shown.stdout)

    def test_every_cut_before_the_last_cardinality_is_an_error(self):
        for name in ("level2", "level3"):
            text = sample(f"impala/{name}.txt")
            for size in range(1, text.rindex("cardinality")):
                self.write(f"{name}/{size}", text[:size])
            self.assertEqual([p["file"] for p in report("show", self.folder / name)["plans"]], [])
