"""Oracle's tables, on model-written plans whose figures are worked by hand."""

import re

from harness import Case, plans_of, report, run, sample, tree, values

EXPLAINED = sample("oracle/explained.txt")
BARE = EXPLAINED[EXPLAINED.index("Plan hash") : EXPLAINED.index("24 rows")]


def plan_of(text, *arguments):
    (plan,) = plans_of(text, *arguments)
    assert plan["dialect"] == "oracle"
    return plan


def table(*rows, predicates=""):
    """Each row is its star, its operation with its indentation, its name, rows and cost."""
    rule = "-" * 70 + "\n"
    cells = [row.split(",") for row in rows]
    lines = (
        f"|{star:1}{id:3} | {operation:36}| {name:8} |{count:>6} |{cost:>6} |\n"
        for id, (star, operation, name, count, cost) in enumerate(cells)
    )
    section = f"\nPredicate Information (identified by operation id):\n{rule}\n{predicates}\n"
    heading = "| Id | Operation | Name | Rows | Cost |\n"
    return rule + heading + rule + "".join(lines) + rule + (section if predicates else "")


def with_tabs(line):
    parts = re.findall(".{1,8}", line)
    return "".join(re.sub("  +$", "\t", part) if len(part) == 8 else part for part in parts)


def as_sqlplus_defaults(text, page_size):
    """Lines of 80 columns with tabs, an empty line after each that wraps, and page headings."""
    out, used = [], page_size
    for line in text.splitlines():
        parts = [with_tabs(line[i : i + 80].rstrip()) for i in range(0, len(line) or 1, 80)]
        parts += [""] * (len(parts) > 1)
        if used + len(parts) > page_size:
            out += ["", "PLAN_TABLE_OUTPUT", "-" * 80]
            used = 3
        out += parts
        used += len(parts)
    return "\n".join(out) + "\n"


class Figures(Case):
    def test_two_stacked_loops_are_one_join_and_one_access(self):
        plan = plan_of(EXPLAINED)
        found = values(plan)
        self.assertEqual([op["id"] for op in plan["operators"]], list(range(7)))
        self.assertEqual((found["NUM_JOINS"], found["EST_ACCESSED_ROWS"]), (1, 200 + 200 * 5))
        self.assertEqual(plan["estimates"]["SCAN_SIZE"]["quality"], "at_least")
        self.assertEqual((found["EST_TOTAL_TIME"], found["EST_CPU_TIME"]), (1.5, 1.8))
        self.assertTrue(found["UPDATE_STATS_WARNING"])
        self.assertTrue(plan["statement"].startswith("select c.name"))

    def test_an_adaptive_plan_that_ran(self):
        plan = plan_of(sample("oracle/cursor.txt"))
        self.assertEqual(
            [(op["id"], op["role"], op["requests"]) for op in plan["operators"][3:]],
            [(5, "inner", 1), (7, "outer", 1), (8, "subplan", 1000)],
        )
        found = values(plan)
        self.assertEqual((found["ACTUAL_TIME"], found["ACTUAL_PAGES"]), (1500, 3100))
        self.assertIn("from items i", plan["statement"])

    def test_table_queues_are_fragments(self):
        plan = plan_of(sample("oracle/parallel.txt"))
        self.assertEqual(
            [(fragment["type"], fragment["instances"]) for fragment in plan["fragments"]],
            [("master", 1), ("parallel", 8), ("parallel", 1), ("remote", None)],
        )
        self.assertEqual(values(plan)["EST_EXCHANGED_ROWS"], 70e6 + 500 * 8 + 500)

    def test_a_subquery_runs_once_unless_it_has_an_outer_value(self):
        rows = (",SELECT STATEMENT,,9,9", "*, FILTER,,,", ",  TABLE ACCESS FULL,A,1000,3")
        for value, runs in ((":B1", 1000), ("5", 1)):
            predicates = f'   1 - filter( IS NULL)\n   3 - filter("X"={value})'
            text = table(*rows, "*,  TABLE ACCESS FULL,B,1,900", predicates=predicates)
            self.assertEqual(plan_of(text)["operators"][3]["requests"], runs)
            self.assert_run(run("check", "-", stdin=text), 1 if runs > 1 else 0)

    def test_a_cartesian_join(self):
        text = table(
            ",SELECT STATEMENT,,6000K,9",
            ", MERGE JOIN CARTESIAN,,6000K,9",
            ",  TABLE ACCESS FULL,A,2000,3",
            ",  BUFFER SORT,,3000,3",
            ",   TABLE ACCESS FULL,B,3000,3",
        )
        self.assertEqual(values(plan_of(text))["EST_ACCESSED_ROWS"], 5000)
        self.assert_run(run("check", "-", stdin=text), 1, "LARGE_CROSS_PRODUCT")

    def test_a_write_of_some_partitions_is_not_of_the_whole_table(self):
        rows = (",DELETE STATEMENT,,900K,9", ", DELETE,T,,", ",  PARTITION RANGE ALL,,900K,9")
        text = table(*rows, ",   TABLE ACCESS FULL,T,900K,9")
        self.assert_run(run("check", "-", stdin=text), 1, "WHOLE_TABLE_WRITE")
        self.assert_run(run("check", "-", stdin=text.replace("ALL   ", "SINGLE")), 0)

    def test_without_rows_the_verdict_is_undecided(self):
        text = table(",SELECT STATEMENT,,,", ", TABLE ACCESS FULL,T,,")
        self.assert_run(run("check", "-", stdin=text), 3)

    def test_the_fix_is_in_oracles_sql(self):
        fixes = [finding["fix"] for finding in plan_of(EXPLAINED)["findings"]]
        self.assertIn(
            'CREATE INDEX "CUSTOMERS_CITY_REGION_IX" ON "CUSTOMERS" ("CITY", "REGION");', fixes
        )


class Reading(Case):
    def test_as_people_save_it(self):
        lines = BARE.splitlines()
        forms = {f"pages of {size}": as_sqlplus_defaults(BARE, size) for size in (9, 14, 50)} | {
            "tabs": "".join(with_tabs(line) + "\n" for line in lines),
            "padded": "".join(f"{line:120}\n" for line in lines),
            "indented": "".join(f"    {line}\n" for line in lines),
            "csv": "".join('"' + line.replace('"', '""') + '"\n' for line in lines),
            "a grid": "".join(f"{line:100}|\n" for line in lines),
            "no hash": BARE.split("\n", 1)[1],
            "no empty lines": BARE.replace("\n\n", "\n"),
        }
        expected = plan_of(BARE)
        for name, text in forms.items():
            with self.subTest(name):
                plan = plan_of(text)
                self.assertEqual(tree(plan, "rows", "tokens"), tree(expected, "rows", "tokens"))
                self.assertEqual(values(plan), values(expected))

    def test_autotrace_shows_the_plan_of_what_ran(self):
        text = "SQL> select 1\n  2  from t\n  3  /\n\nExecution Plan\n" + "-" * 40 + "\n" + BARE
        text += "\nStatistics\n" + "-" * 40 + "\n          1  recursive calls\n"
        self.assertEqual(plan_of(text)["statement"], "select 1\nfrom t")

    def test_no_literal_is_shown(self):
        for name in ("explained", "parallel"):
            text = sample(f"oracle/{name}.txt")
            shown = run("show", "--literals", "mask", "-f", "json", "-", stdin=text)
            self.assertNotIn("secret", shown.stdout)

    def test_every_cut_before_the_predicates_end_is_an_error_or_keeps_the_rows(self):
        for size in range(len("Plan hash value: 1"), BARE.index("Note")):
            self.write(f"cuts/{size}", BARE[:size])
        for plan in report("show", self.folder / "cuts")["plans"]:
            self.assertEqual(len(plan["operators"]), 7, plan["file"])

    def test_damage(self):
        for text, message in (
            (re.sub(r"\|   3 .*\n", "", BARE), "id 3 is missing"),
            (re.sub(" +", " ", BARE), "indentation"),
            (BARE.replace(" 4109 ", " 41o9 "), "not understood"),
            (BARE[: BARE.index("   5 - access")], "predicate of this row is missing"),
            (BARE[: BARE.index('"REGION"')], "does not end"),
            ("".join("-- " + line for line in BARE.splitlines(True)), "part of a plan"),
            (EXPLAINED[: EXPLAINED.index("Plan hash")], "not followed by a plan"),
            ("Error: cannot fetch last explain plan from PLAN_TABLE\n" + BARE, "failed"),
            ("SQL Plan Monitoring Details (Plan Hash Value=1)\n" + BARE, "SQL Monitor"),
            (EXPLAINED.replace("Explained.", "ERROR at line 2:\nORA-00942: x"), "ORA-00942"),
        ):
            self.assert_run(run("check", "-", stdin=text), 2, message)
