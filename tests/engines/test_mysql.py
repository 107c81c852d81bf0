"""MySQL's and MariaDB's layouts, as people save them. tests/unit/test_mysql.c has their figures."""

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
            "crlf": JOIN.replace("\n", "\r\n"),
        }
        expected = tree(plan_of(JOIN), "rows", "table")
        for name, text in forms.items():
            with self.subTest(name):
                self.assertEqual(tree(plan_of(text), "rows", "table"), expected)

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
