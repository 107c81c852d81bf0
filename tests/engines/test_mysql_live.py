"""Asks a throwaway MariaDB or MySQL for plans, in every layout and every mode of its client."""

import unittest

from harness import Case, report, run, tree, values
from mysql_random import random_statements
from mysql_server import HERE, IS_MARIADB, Server

QUERIES = [
    query
    for query in (HERE / "mysql_queries.sql").read_text().splitlines()[1:]
    if not (IS_MARIADB and " lateral " in query)
]
MODES = (["--table", "-vvv"], ["--vertical", "-v"], ["-v"], ["--raw", "-v"])
CLASSIC = "explain extended" if IS_MARIADB else "explain format=traditional"
JSON = "explain format=json"
TREE = "explain format=tree"


def setUpModule():
    global server
    server = unittest.enterModuleContext(Server())
    server.load_shop()


def dump(verb, queries, *options, setup=""):
    script = setup + "".join(f"{verb} {query};\n" for query in queries)
    return server.client(script, "shop", *(options or ["--table", "-v"]))


def plans(verb, queries, *options, setup=""):
    """By statement. A statement that has no tree is left out."""
    shown = report("show", "-", stdin=dump(verb, queries, *options, setup=setup))
    errors = [error for error in shown["errors"] if "in the tree format" not in error["message"]]
    assert not errors, errors
    assert len(shown["plans"]) + len(shown["errors"]) == len(queries)
    return {plan["statement"]: plan for plan in shown["plans"]}


def json_version(number):
    return f"set explain_json_format_version = {number};" if server.version[0] == 9 else ""


def scans(plan):
    return sorted(
        (op["table"] or "", op["name"]) for op in plan["operators"] if op["kind"] == "scan"
    )


def dependent_count(plan):
    return sum(op["role"] == "subplan" for op in plan["operators"])


class Agreement(Case):
    def assert_close(self, first, second, names, tolerance):
        for name in names:
            a, b = values(first)[name], values(second)[name]
            if a is None or b is None:
                self.assertEqual(a, b, name)
            else:
                self.assertLessEqual(abs(a - b), tolerance * max(a, b), name)

    def test_the_modes_of_the_client(self):
        for verb in (CLASSIC, JSON, *([] if IS_MARIADB else [TREE])):
            first, *others = (plans(verb, QUERIES, *mode) for mode in MODES)
            self.assertLessEqual(first.keys(), set(QUERIES))
            for other, mode in zip(others, MODES[1:]):
                for query, plan in first.items():
                    with self.subTest(verb=verb, mode=mode, query=query):
                        self.assertEqual(tree(plan, "rows"), tree(other[query], "rows"))

    def test_a_whole_plan_may_end_its_file(self):
        for verb in (CLASSIC, *([] if IS_MARIADB else [TREE])):
            start = "--------------\n" + verb
            for number, text in enumerate(dump(verb, QUERIES, "-v").split(start)[1:]):
                if "not executable" not in text:
                    self.write(f"alone/{verb} {number}", start + text)
        self.assertEqual(report("show", self.folder / "alone")["errors"], [])

    def test_the_classic_table_and_json(self):
        as_json = plans(JSON, QUERIES, setup=json_version(1))
        for query, plan in plans(CLASSIC, QUERIES).items():
            if IS_MARIADB and query == "delete from item":  # Its JSON has no figure at all.
                continue
            with self.subTest(query=query):
                self.assertEqual(scans(plan), scans(as_json[query]))
                self.assert_close(plan, as_json[query], ["NUM_JOINS", "EST_ACCESSED_ROWS"], 0.01)

    @unittest.skipUnless(IS_MARIADB, "MySQL runs some subqueries in order to explain them")
    def test_the_classic_table_and_json_of_random_statements(self):
        statements = list(dict.fromkeys(random_statements(400)))
        as_json = plans(JSON, statements)
        for statement, plan in plans(CLASSIC, statements).items():
            other = as_json[statement]
            with self.subTest(statement=statement):
                self.assertNotIn("remark", other)
                # Only the table lists what a block without rows would have read.
                if "values" not in (op["kind"] for op in other["operators"]):
                    self.assertEqual(scans(plan), scans(other))
                    self.assertLessEqual(dependent_count(plan), dependent_count(other))

    @unittest.skipIf(IS_MARIADB, "MariaDB has no tree")
    def test_the_tree_and_json(self):
        if server.version[0] < 9:
            self.skipTest("version 2 of JSON is newer than this server")
        as_json = plans(JSON, QUERIES, setup=json_version(2))
        for query, plan in plans(TREE, QUERIES).items():
            with self.subTest(query=query):
                self.assertEqual(tree(plan, "role"), tree(as_json[query], "role"))
                self.assert_close(plan, as_json[query], ["EST_COST", "EST_PEAK_ROWS"], 0.01)

    @unittest.skipIf(IS_MARIADB, "MariaDB has no tree")
    def test_estimates_are_lower_bounds_just_where_a_subquery_is_left_out(self):
        sub = "(select sum(qty) from item where item.product = c.score)"
        queries = [
            f"insert into part select id, {sub} from customer c",
            f"insert into part (select id, 1 + {sub} from customer c where score > 5)",
            f"insert into part select id, score from customer c where score > {sub}",
            f"insert into part select * from (select id, {sub} s from customer c) d",
            "insert into part select id, score from customer"
            " on duplicate key update v = (select sum(qty) from item)",
            f"update customer c join region r on r.id = c.region_id set c.score = {sub}",
            f"update customer c join region r on r.id = c.region_id set c.score = 1 where {sub}",
            f"select city, sum({sub}) from customer c group by city",
            f"select distinct {sub} s from customer c having s > 1 order by s",
            f"select id in (select qty from item), exists {sub} from customer c",
            f"select {sub} from customer c union select id from region",
        ]
        for verb in (TREE, JSON):
            for query, plan in plans(verb, queries).items():
                with self.subTest(verb=verb, query=query):
                    self.assertEqual(
                        plan["estimates"]["NUM_JOINS"]["quality"] == "at_least",
                        "item" not in [op["table"] for op in plan["operators"]],
                    )
            for query, plan in plans(verb, QUERIES).items():
                self.assertNotEqual(plan["estimates"]["NUM_JOINS"]["quality"], "at_least", query)


class Truth(Case):
    QUERIES = [
        "select * from orders where status = 'paid'",
        "select * from customer c join orders o on o.customer_id = c.id",
        "select c.id, (select sum(total) from orders o where o.customer_id = c.id) from customer c",
        "select * from customer where score > (select avg(total) from orders)",
    ]
    ROWS_READ = [50000, 55000, 55000, 55000]

    def test_the_rows_that_a_run_reads(self):
        for verb in ["analyze", "analyze format=json"] if IS_MARIADB else ["explain analyze"]:
            found = plans(verb, self.QUERIES)
            for query, rows in zip(self.QUERIES, self.ROWS_READ):
                with self.subTest(verb=verb, query=query):
                    figures = values(found[query])
                    self.assertEqual(figures["ACTUAL_ROWS_READ"], rows)
                    self.assertLess(rows / 3, figures["EST_ACCESSED_ROWS"])
                    self.assertLess(figures["EST_ACCESSED_ROWS"], rows * 3)

    def test_no_literal_is_shown(self):
        queries = [query for query in QUERIES if "secret" in query]
        for verb in (CLASSIC, JSON, *([] if IS_MARIADB else [TREE])):
            for mode in MODES:
                text = dump(verb, queries, *mode)
                shown = run("show", "--literals", "mask", "-f", "json", "-", stdin=text)
                self.assertEqual(shown.returncode, 0)
                self.assertNotRegex(shown.stdout, "secret|quoted|back")

    def test_a_lost_index_is_a_regression(self):
        query = "select * from item ignore index (product) where product = 5"
        for verb in (CLASSIC, JSON):
            before = dump(verb, [query.replace("ignore index (product) ", "")])
            after = dump(verb, [query]).replace("ignore index (product) ", "")
            files = self.write("old.txt", before), self.write("new.txt", after)
            self.assertEqual([p["status"] for p in report("diff", *files)["pairs"]], ["regressed"])

    def test_a_proposed_index_is_valid_and_used(self):
        query = "select * from orders o where o.note = 'x' and o.total > 5 and day(placed) > 0"
        for verb in (JSON, *([] if IS_MARIADB else [TREE])):
            (fix,) = {finding["fix"] for finding in plans(verb, [query])[query]["findings"]} - {
                None
            }
            self.assertIn("ALTER TABLE `orders` ADD INDEX (`note`, `total`", fix)
            server.client(fix.replace("INDEX", "INDEX proposed"), "shop")
            try:
                self.assertEqual(values(plans(verb, [query])[query])["SCAN_SIZE"], 0)
            finally:
                server.client("drop index proposed on orders", "shop")

    def test_a_failed_explain_is_an_error(self):
        text = server.client("explain select * from lost;", "shop", "-v", may_fail=True)
        self.assert_run(run("check", "-", stdin=text), 2, "doesn't exist")
