"""Oracle's tables, as people save them. tests/unit/test_oracle.c has their figures."""

import re

from harness import Case, plans_of, report, run, sample, tree, values

EXPLAINED = sample("oracle/explained.txt")
BARE = EXPLAINED[EXPLAINED.index("Plan hash") : EXPLAINED.index("24 rows")]


def plan_of(text, *arguments):
    (plan,) = plans_of(text, *arguments)
    assert plan["dialect"] == "oracle"
    return plan


def table(*rows):
    """Each row is its star, its operation with its indentation, its name, rows and cost."""
    rule = "-" * 70 + "\n"
    cells = [row.split(",") for row in rows]
    lines = (
        f"|{star:1}{id:3} | {operation:36}| {name:8} |{count:>6} |{cost:>6} |\n"
        for id, (star, operation, name, count, cost) in enumerate(cells)
    )
    heading = "| Id | Operation | Name | Rows | Cost |\n"
    return rule + heading + rule + "".join(lines) + rule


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


class Findings(Case):
    def test_a_write_of_some_partitions_is_not_of_the_whole_table(self):
        rows = (",DELETE STATEMENT,,900K,9", ", DELETE,T,,", ",  PARTITION RANGE ALL,,900K,9")
        text = table(*rows, ",   TABLE ACCESS FULL,T,900K,9")
        self.assert_run(run("check", "-", stdin=text), 1, "WHOLE_TABLE_WRITE")
        self.assert_run(run("check", "-", stdin=text.replace("ALL   ", "SINGLE")), 0)

    def test_the_fix_is_in_oracles_sql(self):
        fixes = [finding["fix"] for finding in plan_of(EXPLAINED)["findings"]]
        self.assertIn(
            'CREATE INDEX "CUSTOMERS_CITY_REGION_IX" ON "CUSTOMERS" ("CITY", "REGION");', fixes
        )


class Reading(Case):
    SCAN = table(",SELECT STATEMENT,,10,900", "*, TABLE ACCESS FULL,T,10,900")
    TITLE = "\nPredicate Information (identified by operation id):\n" + "-" * 51 + "\n\n"

    def test_a_predicate_may_wrap_below_a_narrow_table(self):
        predicate = f'("{"A" * 55}">1 AND "CUSTOMER_ID"=7)'
        line = f"   1 - filter{predicate}"
        scan = plan_of(f"{self.SCAN}{self.TITLE}{line[:80]}\n{line[80:]}\n")["operators"][1]
        self.assertEqual(scan["tokens"], [["filter", predicate]])

    def test_the_statistics_of_autotrace_are_no_predicate(self):
        text = f'{self.SCAN}{self.TITLE}   1 - filter("A"=1)\nStatistics\n{"-" * 58}\n   2  db block gets\n'
        self.assertEqual(plan_of(text)["operators"][1]["tokens"], [["filter", '("A"=1)']])

    def test_tkprof_is_refused_by_name(self):
        row = "  900  TABLE ACCESS FULL A (cr=450 pr=0 pw=0 time=8 us cost=100 card=900)\n"
        self.assert_run(run("check", "-", stdin=f"{self.SCAN}\n{row}"), 2, "tkprof")

    def test_a_stop_key_ends_a_scan_by_index_but_not_a_sort(self):
        top = (",SELECT STATEMENT,,20,22", "*, COUNT STOPKEY,,,", ",  VIEW,,20,22")
        by_index = (",   TABLE ACCESS BY INDEX ROWID,T,3000M,22", ",    INDEX FULL SCAN,IX,20,2")
        by_sort = (",   SORT ORDER BY STOPKEY,,3000M,22", ",    TABLE ACCESS FULL,T,3000M,2")
        for rows, peak in ((by_index, 20), (by_sort, 3e9)):
            self.assertEqual(values(plan_of(table(*top, *rows)))["EST_PEAK_ROWS"], peak)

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

    def test_lost_blanks_and_a_comment_mark_are_errors(self):
        for text, message in (
            (re.sub(" +", " ", BARE), "indentation"),
            ("".join("-- " + line for line in BARE.splitlines(True)), "part of a plan"),
        ):
            self.assert_run(run("check", "-", stdin=text), 2, message)

    def test_statements_and_ids(self):
        self.assertTrue(plan_of(EXPLAINED)["statement"].startswith("select c.name"))
        cursor = plan_of(sample("oracle/cursor.txt"))
        self.assertIn("from items i", cursor["statement"])
        self.assertEqual(
            [(op["id"], op["role"]) for op in cursor["operators"][3:]],
            [(5, "inner"), (7, "outer"), (8, "subplan")],
        )


class Parallel(Case):
    WITHOUT_DEGREE = re.sub(r".*Degree of.*\n", "", sample("oracle/parallel.txt"))

    def test_without_a_degree_a_broadcast_is_a_lower_bound_that_the_policy_accepts(self):
        exchanged = plan_of(self.WITHOUT_DEGREE)["estimates"]["EST_EXCHANGED_ROWS"]
        self.assertEqual(exchanged["quality"], "at_least")
        self.assert_run(run("check", "-", stdin=self.WITHOUT_DEGREE), 0)

    def test_certain_takes_a_bound_for_what_it_proves(self):
        for condition, status, said in (
            ("EST_EXCHANGED_ROWS > 80000000", 3, "cannot be decided"),
            ("CERTAIN EST_EXCHANGED_ROWS > 80000000", 0, "1 admitted"),
            ("CERTAIN EST_EXCHANGED_ROWS > 60000000", 1, "(rule: > 60,000,000)"),
        ):
            rules = self.write("r.wms", f"ADD RULE COMP R ({condition}, HOLD);")
            with self.subTest(condition):
                result = run("check", "--rules", rules, "-", stdin=self.WITHOUT_DEGREE)
                self.assert_run(result, status, said)
