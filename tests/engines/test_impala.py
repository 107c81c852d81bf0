"""Impala's plans, on model-written ones whose figures are worked by hand."""

from harness import Case, plans_of, report, run, sample, tree, values

LEVEL_2 = sample("impala/level2.txt")


def plan_of(text):
    (plan,) = plans_of(text)
    assert plan["dialect"] == "impala"
    return plan


def fragments(plan):
    return [(fragment["type"], fragment["instances"]) for fragment in plan["fragments"]]


class Figures(Case):
    def test_every_level_has_the_same_tree(self):
        expected = [
            [5, "plan-root sink", [4], 1500],
            [4, "exchange", [2], 1500],
            [2, "hash join", [0, 3], 1500],
            [0, "scan hdfs", [], 1500],
            [3, "exchange", [1], 50],
            [1, "scan hdfs", [], 50],
        ]
        for name in ("level1_shell", "level2", "level3"):
            self.assertEqual(tree(plan_of(sample(f"impala/{name}.txt")), "rows"), expected, name)

    def test_fragments_and_instances(self):
        for name in ("level2", "level3"):
            plan = plan_of(sample(f"impala/{name}.txt"))
            self.assertEqual(fragments(plan), [("master", 1), ("parallel", 12), ("parallel", 1)])
            self.assertEqual(values(plan)["EST_EXCHANGED_ROWS"], 1500 + 50 * 12)
            self.assertEqual(values(plan)["EST_TOTAL_MEMORY"], 1.5 * 1024 * 1024)
        self.assertIsNone(values(plan_of(sample("impala/level1_shell.txt")))["MAX_DOP"])

    def test_stored_statistics_say_what_a_scan_reads(self):
        self.assertEqual(values(plan_of(LEVEL_2))["SCAN_SIZE"], 9e6)
        level_1 = plan_of(sample("impala/level1_shell.txt"))["estimates"]["SCAN_SIZE"]
        self.assertEqual((level_1["value"], level_1["quality"]), (1500, "at_least"))

    def test_tables_that_lack_statistics(self):
        fixes = [finding["fix"] for finding in plan_of(LEVEL_2)["findings"]]
        self.assertIn("COMPUTE STATS shop.stores; COMPUTE STATS shop.notes;", fixes)
        healthy = sample("impala/level3.txt")
        self.assertIs(values(plan_of(healthy))["UPDATE_STATS_WARNING"], False)
        self.assertIsNone(values(plan_of(healthy.split("\n\n", 1)[1]))["UPDATE_STATS_WARNING"])

    def test_branches_come_in_reverse_order(self):
        plan = plan_of(
            "00:UNION\n|  pass-through-operands: all\n|\n|--03:SCAN HDFS [a.c]\n|\n"
            "|--02:SCAN HDFS [a.b]\n|\n01:SCAN HDFS [a.a]\n"
        )
        self.assertEqual(plan["operators"][0]["children"], [1, 2, 3])

    def test_only_a_subplan_runs_its_branch_for_each_row(self):
        text = (
            "02:NESTED LOOP JOIN [CROSS JOIN]\n|  row-size=8B cardinality=6.00M\n|\n"
            "|--01:SCAN HDFS [a.b]\n|     row-size=4B cardinality=2.00K\n|\n"
            "00:SCAN HDFS [a.a]\n   row-size=4B cardinality=3.00K\n"
        )
        self.assertEqual(values(plan_of(text))["EST_ACCESSED_ROWS"], 5000)
        self.assert_run(run("check", "-", stdin=text), 1, "LARGE_CROSS_PRODUCT")
        nested = plan_of(text.replace("NESTED LOOP JOIN [CROSS JOIN]", "SUBPLAN"))
        self.assertEqual(nested["operators"][2]["requests"], 3000)

    def test_an_empty_set_has_no_rows(self):
        self.assert_run(run("check", "-", stdin="PLAN-ROOT SINK\n|\n00:EMPTYSET\n"), 0)

    def test_the_instances_of_a_write_exchange_nothing(self):
        plan = plan_of(
            "F00:PLAN FRAGMENT [RANDOM] hosts=3 instances=3\nWRITE TO HDFS [a.b, OVERWRITE=false]\n"
            "|\n00:SCAN HDFS [a.a, RANDOM]\n   tuple-ids=0 row-size=4B cardinality=700\n"
        )
        found = values(plan)
        self.assertEqual((found["MAX_DOP"], found["EST_EXCHANGED_ROWS"]), (3, 0))
        self.assertEqual(found["EST_ACCESSED_ROWS"], 700 + 700)


class Reading(Case):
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

    def test_damage(self):
        for text, message in (
            (LEVEL_2.replace("|--03", "|  03"), "column"),
            (sample("impala/level3.txt").replace("EXCHANGE=03", "EXCHANGE=09"), "receives"),
            ("PLAN FRAGMENT 0\n  PARTITION: UNPARTITIONED\n" + LEVEL_2, "StarRocks"),
            ("Query: explain select 1\nERROR: AnalysisException: x\n" + LEVEL_2, "EXPLAIN failed"),
        ):
            self.assert_run(run("check", "-", stdin=text), 2, message)
