"""MySQL's and MariaDB's layouts, on small plans whose figures are worked by hand."""

from harness import Case, plans_of, report, run, sample, tree, values

JOIN = """\
-> Nested loop inner join  (cost=2283 rows=500)
    -> Filter: (c.city = 'it\\'s secret')  (cost=504 rows=500)
        -> Table scan on c  (cost=504 rows=5000)
    -> Index lookup on o using by_customer (customer_id = c.id)  (cost=2.54 rows=10)
"""
HEADING = "id|select_type|table|type|possible_keys|key|key_len|ref|rows|filtered|Extra"


def classic(*rows, statement=""):
    return statement + "\n".join((HEADING, *rows, "")).replace("|", "\t")


def plan_of(text):
    (plan,) = plans_of(text)
    assert plan["dialect"] == "mysql"
    return plan


def by_name(plan, name):
    return next(op for op in plan["operators"] if op["name"] == name)


class Tree(Case):
    def test_rows_come_before_the_filter(self):
        found = values(plan_of(JOIN))
        self.assertEqual(found["EST_ACCESSED_ROWS"], 5000 + 500 * 10)
        self.assertEqual((found["SCAN_SIZE"], found["EST_COST"]), (5000, 2283))
        self.assertFalse(found["CROSS_PRODUCT"])

    def test_pastes_agree(self):
        first, rest = JOIN.split("\n", 1)
        border = "+" + "-" * 60 + "+\n"
        forms = {
            "box": f"{border}| EXPLAIN |\n{border}| {JOIN} |\n{border}1 row in set (0.00 sec)\n",
            "vertical": f"{'*' * 27} 1. row {'*' * 27}\nEXPLAIN: {JOIN}\n",
            "batch": "EXPLAIN\n" + JOIN.replace("\\", "\\\\").replace("\n", "\\n") + "\n",
            "tab first": f"\t{JOIN}",
            "tabs": JOIN.replace("    ", "\t"),
            "indented": "".join("    " + line for line in JOIN.splitlines(True)),
            "mail": "".join("> " + line for line in JOIN.splitlines(True)),
            "quoted field": f'EXPLAIN\n"{JOIN}"\n',
            "figures on the next line": first.replace("  (", "\n(") + "\n" + rest,
            "crlf": JOIN.replace("\n", "\r\n"),
        }
        expected = tree(plan_of(JOIN), "rows", "table")
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(tree(plan_of(text), "rows", "table"), expected)

    def test_the_statement_names_the_tables_behind_aliases(self):
        prompt = "mysql> explain select a, b c from shop.customer as c,\n    -> `orders` o\\G\n"
        plan = plan_of(prompt + JOIN)
        self.assertEqual([op["table"] for op in plan["operators"][2:]], ["customer", "orders"])
        self.assertEqual(plan["statement"], "select a, b c from shop.customer as c,\n`orders` o")

    def test_a_bare_statement_is_read_with_backslashes(self):
        for statement in ("select 'it\\'s secret';", "select `it's`\nfrom t where a = 'secret';"):
            text = f"EXPLAIN {statement}\n{JOIN}"
            self.assertEqual(plan_of(text)["statement"], statement)
            self.assertNotIn("secret", run("check", "-f", "json", "-", stdin=text).stdout)

    def test_subqueries(self):
        plan = plan_of(
            "-> Filter: (c.score > (select #2))  (cost=11 rows=50)\n"
            "    -> Table scan on c  (cost=11 rows=100)\n"
            "    -> Select #2 (subquery in condition; dependent)\n"
            "        -> Table scan on a  (cost=2 rows=7)\n"
            "-> Select #3 (subquery in projection; dependent)\n"
            "    -> Table scan on b  (cost=2 rows=3)\n"
            "-> Select #4 (subquery in projection; run only once)\n"
            "    -> Table scan on d  (cost=2 rows=9)\n"
        )
        # The first runs for each row that is tested, and the second for each that passes.
        self.assertEqual([op["requests"] for op in plan["operators"]][:3], [1, 1, 100])
        self.assertEqual(plan["operators"][4]["requests"], 1)

    def test_an_antijoin_returns_no_more_than_its_outer_side(self):
        plan = plan_of(
            "-> Sort: c.name  (cost=9e+6 rows=2.5e+9)\n"
            "    -> Nested loop antijoin  (cost=9e+6 rows=2.5e+9)\n"
            "        -> Table scan on c  (cost=504 rows=50000)\n"
            "        -> Single-row index lookup on <subquery2> using k (a = c.id)  (cost=1 rows=1)\n"
            "            -> Materialize with deduplication  (cost=5..5 rows=50000)\n"
            "                -> Table scan on o  (cost=5071 rows=50000)\n"
        )
        found = values(plan)
        self.assertEqual((found["EST_PEAK_ROWS"], found["EST_ACCESSED_ROWS"]), (50000, 100000))

    def test_counting_rows_hides_a_scan(self):
        text = "-> Count rows in orders\n"
        self.assertIsNone(values(plan_of(text))["SCAN_SIZE"])
        sizes = self.write("sizes.csv", "orders,70000\n")
        (plan,) = plans_of(text, "--table-sizes", sizes)
        self.assertEqual(values(plan)["SCAN_SIZE"], 70000)

    def test_products(self):
        scans = (
            "    -> Table scan on a  (cost=1 rows=2000)\n{}Table scan on b  (cost=1 rows=3000)\n"
        )
        hashed = "-> Inner hash join (no condition)  (cost=9 rows=6e+6)\n"
        hashed += scans.format("    -> Hash\n        -> ")
        nested = "-> Nested loop inner join  (cost=9 rows=6e+6)\n"
        filtered = "    -> Filter: (b.x > {})  (cost=1 rows=3000)\n        -> "
        for text, is_product in (
            (hashed, True),
            (hashed.replace("(no condition)", "(a.x = b.x)"), False),
            (nested + scans.format(filtered.format("'a.x'")), True),
            (nested + scans.format(filtered.format("a.x")), False),
        ):
            self.assertEqual(values(plan_of(text))["CROSS_PRODUCT"], is_product, text)

    def test_actual_figures_are_averages_for_each_loop(self):
        plan = plans_of(sample("mysql/analyze.txt"))[0]
        lookup = by_name(plan, "index lookup")
        self.assertEqual(lookup["actual_rows"], 100 * 10)
        self.assertEqual(values(plan)["ACTUAL_ROWS_READ"], 5000 + 1000)

    def test_every_cut_is_an_error(self):
        for size in range(1, len(JOIN) - 1):
            self.write(f"cuts/{size}", JOIN[:size])
        checked = report("check", self.folder / "cuts")
        self.assertEqual([p["file"] for p in checked["plans"] if p["dialect"] == "mysql"], [])

    def test_damage(self):
        lines = JOIN.splitlines(True)
        deep = "-> Limit: 1 row(s)\n    -> Sort: a\n        -> Filter: (a)\n" + " " * 16
        for text, message in (
            (deep + "-> Table scan on t  (cost=1 rows=1)\n", "a level is missing"),
            (JOIN.replace("rows=5000", "rows=many"), "damaged"),
            ("".join(line.lstrip() for line in lines), "lacks an input"),
            (JOIN + lines[3], "3 inputs"),
            (JOIN.replace("on o ", "on <subquery2> "), "temporary table"),
            (f"+-----+\n| {JOIN}", "no bottom"),
            (f"+-----+\n| EXPLAIN |\n+-----+\n| {JOIN}", "no bottom"),
            ("-> Filter: (select #2)  (cost=1 rows=1)\n" + lines[3], "subquery"),
            ("EXPLAIN\n<not executable by iterator executor>\\n\n", "FORMAT=TRADITIONAL"),
            ("ERROR 1146 (42S02) at line 1: Table 'a.b' doesn't exist\n" + JOIN, "failed"),
        ):
            self.assert_run(run("check", "-", stdin=text), 2, message)


class Classic(Case):
    ROWS = (
        "1|SIMPLE|c|ALL|NULL|NULL|NULL|NULL|5000|10.00|Using where",
        "1|SIMPLE|o|ref|k|k|5|shop.c.id|10|50.00|Using where",
    )

    def test_rows_are_for_each_loop_and_before_the_filter(self):
        found = values(plan_of(classic(*self.ROWS)))
        self.assertEqual(found["EST_ACCESSED_ROWS"], 5000 + 500 * 10)
        self.assertEqual((found["EST_CARDINALITY"], found["NUM_JOINS"]), (2500, 1))
        self.assertIsNone(found["EST_COST"])

    def test_tools_agree(self):
        lines = (HEADING, *self.ROWS)
        bars = ["| " + line.replace("|", " | ") + " |\n" for line in lines]
        forms = {
            "markdown": bars[0] + "|" + " --- |" * 11 + "\n" + "".join(bars[1:]),
            "no padding": f"{HEADING}|\n--+--+\n" + "".join(f" {row}|\n" for row in self.ROWS),
            "csv": "\n".join(lines).replace("|", ","),
        }
        expected = tree(plan_of(classic(*self.ROWS)), "rows", "table")
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(tree(plan_of(text), "rows", "table"), expected)

    def test_blocks(self):
        plan = plan_of(
            classic(
                "1|PRIMARY|c|ALL|NULL|NULL|NULL|NULL|100|100|NULL",
                "1|PRIMARY|<derived3>|ref|k|k|5|c.id|2|100|NULL",
                "3|DERIVED|o|ALL|NULL|NULL|NULL|NULL|700|100|Using temporary",
                "2|DEPENDENT SUBQUERY|i|ref|k|k|5|func|3|100|NULL",
            )
        )
        self.assertEqual(values(plan)["EST_ACCESSED_ROWS"], 100 + 700 + 200 * 3)

    def test_only_the_statement_shows_a_write_and_its_limit(self):
        row = "1|SIMPLE|orders|index|NULL|PRIMARY|4|NULL|500000|100|NULL"
        whole = classic(row, statement="explain update orders set a = 1;\n")
        self.assert_run(run("check", "-", stdin=whole), 1, "WHOLE_TABLE_WRITE")
        self.assert_run(run("check", "-", stdin=whole.replace("= 1", "= 1 limit 10")), 0)

    def test_a_limit_does_not_excuse_a_scan_with_a_filter(self):
        row = "1|SIMPLE|users|ALL|NULL|NULL|NULL|NULL|9000|100|Using where"
        text = classic(row, statement="explain select * from users where a = 1 limit 1;\n")
        self.assertEqual(values(plan_of(text))["EST_ACCESSED_ROWS"], 9000)

    def test_damage(self):
        boxed = sample("mysql/classic.txt")
        for text, message in (
            (boxed[: boxed.index("|  1 | SIMPLE      | o ")], "no bottom"),
            (classic(self.ROWS[0][:30]), "cells"),
            (classic(self.ROWS[0].replace("5000", "lots")), "not a number"),
            (classic(self.ROWS[0].replace("|c|", "|<derived2>|")), "id 2"),
            (classic(self.ROWS[0].replace("ALL", "magic")), "not understood"),
            (classic(*self.ROWS).split("\n", 1)[1], "option -N"),
            ('"' + HEADING.replace("|", '","') + '"\n', "list of strings"),
        ):
            self.assert_run(run("check", "-", stdin=text), 2, message)


class Json(Case):
    def test_all_layouts_have_the_same_scans(self):
        for name in ("tree", "classic", "version1", "version2", "mariadb_json", "mariadb_vertical"):
            plan = plans_of(sample(f"mysql/{name}.txt"))[0]
            scans = [(op["table"], op["name"]) for op in plan["operators"] if op["kind"] == "scan"]
            self.assertEqual(scans, [("customer", "table scan"), ("orders", "index lookup")], name)

    def test_columns_in_backticks_get_an_index(self):
        (finding,) = plans_of(sample("mysql/version1.txt").replace("5000", "50000"))[0]["findings"]
        self.assertEqual(finding["fix"], "ALTER TABLE `customer` ADD INDEX (`city`);")

    def test_an_old_mariadb_repeats_keys(self):
        table = '"table": {"table_name": "%s", "access_type": "ALL", "rows": 30}'
        plan = plan_of('{"query_block": {"select_id": 1, %s, %s}}' % (table % "a", table % "b"))
        self.assertEqual(values(plan)["EST_CROSS_PRODUCT_ROWS"], 900)

    def test_operators_know_their_lines(self):
        for name, key in (("version1", "table_name"), ("version2", "operation")):
            text = sample(f"mysql/{name}.txt")
            for op in plans_of(text)[0]["operators"]:
                if op["kind"] == "scan":
                    self.assertIn(f'"{key}"', text.split("\n")[op["line"] - 1])

    def test_other_json_is_no_plan(self):
        self.assertEqual(len(plans_of('{\n"query": "{ users { id } }"\n}\n' + JOIN)), 1)

    def test_a_cut_is_an_error(self):
        text = sample("mysql/version2.txt")
        self.assert_run(run("check", "-", stdin=text[: text.index("estimated_rows")]), 2, "end")
