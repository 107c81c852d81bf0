"""MySQL's and MariaDB's layouts, as people save them. tests/unit/test_mysql.c has their figures."""

import json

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


class Tree(Case):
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
            "workbench": "# EXPLAIN\n'"
            + JOIN.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
            + "'\n",
            "indented batch": "    " + JOIN.replace("\\", "\\\\").replace("\n", "\\n") + "\n",
            "crlf": JOIN.replace("\n", "\r\n"),
        }
        expected = tree(plan_of(JOIN), "rows", "table")
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(tree(plan_of(text), "rows", "table"), expected)

    def test_an_unknown_root_without_figures_is_kept(self):
        text = "-> Frobnicate x\n    -> Table scan on t  (cost=5 rows=10)\n"
        box = f"+---+\n| EXPLAIN |\n+---+\n| {text} |\n+---+\n"
        for form in (text, "EXPLAIN: " + text, "EXPLAIN\n" + text, box):
            with self.subTest(form):
                self.assertEqual(
                    [op["kind"] for op in plan_of(form)["operators"]], ["unknown", "scan"]
                )
                self.assert_run(run("check", "-", stdin=form), 3)

    def test_lost_indentation_is_one_error_that_names_it(self):
        flat = "".join(line.lstrip() for line in JOIN.splitlines(True))
        self.assert_run(run("check", "-", stdin=flat), 2, "not indented", "0 plans", "1 error")

    def test_a_materialization_that_prints_no_rows_has_those_of_its_input(self):
        text = """\
-> Inner hash join CONDITION  (cost=30 rows=0)
    -> Table scan on x  (cost=2.5..2.5 rows=0)
        -> Materialize  (cost=0..0 rows=0)
            -> Table scan on <temporary>
                -> Aggregate using temporary table
                    -> Table scan on b  (cost=400 rows=4000)
    -> Hash
        -> Table scan on a  (cost=30 rows=300)
"""
        for condition, rows in (("(no condition)", 4000 * 300), ("(x.a = a.a)", 4000)):
            estimates = values(plan_of(text.replace("CONDITION", condition)))
            self.assertEqual((estimates["EST_CARDINALITY"], estimates["EST_COST"]), (rows, 430))

    def test_a_column_that_is_named_after_its_literal_is_masked(self):
        text = (
            "EXPLAIN FORMAT=TREE select 'secret' AS `secret`, `a b` from x;\n"
            "-> Sort: x.`concat(name,'secret')`, x.`id+987654`  (cost=9 rows=10)\n"
            "    -> Table scan on x  (cost=5 rows=10)\n"
        )
        shown = run("show", "--literals", "mask", "-f", "json", "-", stdin=text)
        self.assert_run(shown, 0, "? AS `?`, `a b`", "x.`concat(name,?)`, x.`id+?`")
        self.assertNotRegex(shown.stdout, "secret|987654")

    def test_a_statement_over_two_prompts(self):
        prompt = "mysql> explain select a, b c from shop.customer as c,\n    -> `orders` o\\G\n"
        plan = plan_of(prompt + JOIN)
        self.assertEqual(plan["statement"], "select a, b c from shop.customer as c,\n`orders` o")

    def test_a_bare_statement_is_read_with_backslashes(self):
        for statement in ("select 'it\\'s secret';", "select `it's`\nfrom t where a = 'secret';"):
            text = f"EXPLAIN {statement}\n{JOIN}"
            self.assertEqual(plan_of(text)["statement"], statement)
            self.assertNotIn("secret", run("check", "-f", "json", "-", stdin=text).stdout)

    def test_table_sizes_say_what_counting_rows_reads(self):
        text = "-> Count rows in orders\n"
        sizes = self.write("sizes.csv", "orders,70000\n")
        (plan,) = plans_of(text, "--table-sizes", sizes)
        self.assertEqual(values(plan)["SCAN_SIZE"], 70000)

    def test_a_failed_statement_is_an_error(self):
        text = "ERROR 1146 (42S02) at line 1: Table 'a.b' doesn't exist\n" + JOIN
        self.assert_run(run("check", "-", stdin=text), 2, "failed")

    def test_every_cut_is_an_error(self):
        for size in range(1, len(JOIN) - 1):
            self.write(f"cuts/{size}", JOIN[:size])
        checked = report("check", self.folder / "cuts")
        self.assertEqual([p["file"] for p in checked["plans"] if p["dialect"] == "mysql"], [])


class Classic(Case):
    ROWS = (
        "1|SIMPLE|c|ALL|NULL|NULL|NULL|NULL|5000|10.00|Using where",
        "1|SIMPLE|o|ref|k|k|5|shop.c.id|10|50.00|Using where",
    )
    WITH_SUBQUERY = (
        "1|PRIMARY|p|ALL|NULL|NULL|NULL|NULL|500|100.00|NULL",
        "2|DEPENDENT SUBQUERY|v|ALL|NULL|NULL|NULL|NULL|200|10.00|Using where; Using index",
    )

    def test_copies_from_other_tools_agree(self):
        cells = [row.split("|") for row in self.WITH_SUBQUERY]
        quoted = "".join(
            ", ".join(c if c == "NULL" else f"'{c}'" for c in row) + "\n" for row in cells
        )
        barred = [f"| {row.replace('|', ' | ')} |\n" for row in (HEADING, *self.WITH_SUBQUERY)]
        forms = {
            "workbench": f"# {HEADING.replace('|', ', ')}\n{quoted}",
            "terminal": classic(*self.WITH_SUBQUERY).expandtabs(),
            "single blanks": classic(*self.WITH_SUBQUERY).replace("\t", " ") + "2 rows in set\n",
            "one dash": barred[0] + "| - " * 11 + "|\n" + "".join(barred[1:]),
            "wide id": "".join(barred).replace("| id |", "| id              |"),
        }
        expected = tree(plan_of(classic(*self.WITH_SUBQUERY)), "rows", "table", "requests")
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(tree(plan_of(text), "rows", "table", "requests"), expected)

    def test_what_cannot_be_read_beside_a_plan_is_an_error(self):
        fields = zip(HEADING.split("|"), self.WITH_SUBQUERY[0].split("|"))
        record = "".join(f"{name:>13}: {value}\n" for name, value in fields)
        for text, complaint in (
            ("1;SIMPLE;a;;ALL;;;;;900;100;\n", "no heading"),
            ("1 SIMPLE a NULL ALL NULL NULL NULL NULL 900 100.00 NULL\n", "no heading"),
            ('"1","SIMPLE","a",NULL,"ALL",NULL,NULL,NULL,NULL,"9","100",NULL\n', "no heading"),
            ("id;select_type;table;type;rows;Extra\n1;SIMPLE;a;ALL;900;\n", "semicolons"),
            ("1,SIMPLE,a,,ALL,,,,,900,100,\n", "no heading"),
            (
                "'1', 'SIMPLE', 'a', NULL, 'ALL', NULL, NULL, NULL, NULL, '9', '100', NULL\n",
                "no heading",
            ),
            (f"{'*' * 27} 2. row {'*' * 27}\n{record}", "does not follow the rows before it"),
            (classic("1|SIMPLE|a|ALL|||||9|100|").expandtabs(), "only blanks part the cells"),
            (classic(*self.WITH_SUBQUERY).replace("rows", "x"), "lacks the column rows"),
        ):
            with self.subTest(complaint):
                self.assert_run(run("check", "-", stdin=f"{JOIN}\nand\n\n{text}"), 2, complaint)

    def test_a_limit_ends_the_runs_of_a_subquery(self):
        sql = "explain select (select count(*) from v where v.a = p.a group by b) FROM p {} limit 10;\n"
        for clause, runs in (("", 10), ("group by p.a", 500)):
            plan = plan_of(classic(*self.WITH_SUBQUERY, statement=sql.format(clause)))
            (scan,) = (op for op in plan["operators"] if op["table"] == "v")
            self.assertEqual(scan["requests"], runs)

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

    def test_only_the_statement_shows_a_write_and_its_limit(self):
        row = "1|SIMPLE|orders|index|NULL|PRIMARY|4|NULL|500000|100|NULL"
        whole = classic(row, statement="explain update orders set a = 1;\n")
        self.assert_run(run("check", "-", stdin=whole), 1, "WHOLE_TABLE_WRITE")
        self.assert_run(run("check", "-", stdin=whole.replace("= 1", "= 1 limit 10")), 0)

    def test_without_the_statement_any_name_may_be_an_alias(self):
        rules = self.write("r.wms", 'ADD RULE COMP R (TABLE "orders", REJECT);')
        row = "1|SIMPLE|recent|ALL|NULL|NULL|NULL|NULL|50|100|NULL"
        for statement, status in (
            ("", 3),
            ("explain select * from orders recent;\n", 1),
            ("explain select * from visits recent;\n", 0),
        ):
            with self.subTest(statement):
                dump = classic(row, statement=statement)
                self.assert_run(run("check", "--rules", rules, "-", stdin=dump), status)


class Json(Case):
    def test_the_target_of_an_insert_is_no_unread_part(self):
        source = {"table": {"table_name": "t", "access_type": "ALL", "rows": 5}}
        block = {
            "table": {"insert": True, "table_name": "u", "access_type": "ALL"},
            "insert_from": source,
        }
        text = json.dumps({"query_block": block}, indent=2)
        self.assert_run(run("check", "-", stdin=text), 0)

    def test_a_part_under_an_unknown_key_is_not_admitted(self):
        table = {"table": {"table_name": "t", "access_type": "ALL", "rows": 5}}
        scan = {"operation": "Table scan on t", "estimated_rows": 5, "estimated_total_cost": 1}
        for more, status in (({}, 0), ({"new_parts": [table, scan]}, 3)):
            for plan in ({"query_block": {**table, **more}}, {"query_plan": {**scan, **more}}):
                with self.subTest(plan):
                    self.assert_run(run("check", "-", stdin=json.dumps(plan, indent=2)), status)

    def test_all_layouts_have_the_same_scans(self):
        for name in ("tree", "classic", "version1", "version2", "mariadb_json", "mariadb_vertical"):
            plan = plans_of(sample(f"mysql/{name}.txt"))[0]
            scans = [(op["table"], op["name"]) for op in plan["operators"] if op["kind"] == "scan"]
            self.assertEqual(scans, [("customer", "table scan"), ("orders", "index lookup")], name)

    def test_columns_in_backticks_get_an_index(self):
        (finding,) = plans_of(sample("mysql/version1.txt").replace("5000", "50000"))[0]["findings"]
        self.assertEqual(finding["fix"], "ALTER TABLE `customer` ADD INDEX (`city`);")

    def test_operators_know_their_lines(self):
        for name, key in (("version1", "table_name"), ("version2", "operation")):
            text = sample(f"mysql/{name}.txt")
            for op in plans_of(text)[0]["operators"]:
                if op["kind"] == "scan":
                    self.assertIn(f'"{key}"', text.split("\n")[op["line"] - 1])
