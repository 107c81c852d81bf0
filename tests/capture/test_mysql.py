"""`plangate capture` against a throwaway MariaDB or MySQL."""

import unittest

from harness import Case, report, run, values
from mysql_server import IS_MARIADB, Server

SCHEMA = """
create database app; use app;
create table orders (id int primary key, customer int, note varchar(40), key by_customer (customer))
  stats_sample_pages = 5000;
create table digit (d int);
insert into digit values (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
insert into orders select n, n % 40000, 'x' from
  (select a.d + 10 * b.d + 100 * c.d + 1000 * e.d + 10000 * f.d + 100000 * g.d as n
   from digit a, digit b, digit c, digit e, digit f, digit g where g.d < 2) numbers;
analyze table orders;
create table audit (id int) engine = MyISAM;
insert into audit values (1), (2);
create user ci@localhost identified by 'p@ss/word';
grant all on app.* to ci@localhost;
"""
WRITER = """delimiter //
create function writer() returns int deterministic begin insert into audit values (9); return 1; end//
create function reader() returns int deterministic return (select min(id) from audit)//
create view written as select * from orders where id = writer()//
"""
QUERIES = """# A comment; with a semicolon.
-- name: of_customer
-- params: 42
select * from orders where customer = ? and note <> 'it\\'s; secret';
-- name: forget
delete from orders where customer = 7;
-- name: add
insert into orders values (200001, 1, "a;b");
"""


def setUpModule():
    global server
    server = unittest.enterModuleContext(Server())
    server.client(SCHEMA + WRITER)


class Capture(Case):
    def capture(self, *arguments, account="ci:p%40ss%2Fword", options=""):
        url = f"mysql://{account}@localhost/app?socket={server.socket}{options}"
        return run("capture", "--db", url, *arguments, env=server.env, cwd=self.folder)

    def dump(self, sql, *options, to="dumps", **keywords):
        self.write("q.sql", sql)
        return self.capture("-o", to, "q.sql", *options, **keywords)

    def plans(self):
        shown = report("show", self.folder / "dumps")
        self.assertEqual(shown["errors"], [])
        return {plan["name"]: plan for plan in shown["plans"]}

    def test_the_subquery_of_a_write_is_in_its_dump(self):
        total = "(select sum(d) from digit where d = o.customer)"
        self.assert_run(self.dump(f"insert into audit select {total} from orders o"), 0)
        self.assertIn("digit", [op["table"] for op in self.plans()["q"]["operators"]])

    def test_a_dropped_index_fails_the_gate(self):
        for options in ([], ["--literals", "mask"]):
            with self.subTest(options):
                check = ("check", "--baseline", "accepted", "dumps")
                self.assert_run(self.dump(QUERIES, *options, to="accepted"), 0, "3 statements")
                self.dump(QUERIES, *options)
                self.assert_run(run(*check, cwd=self.folder), 0, "3 admitted")
                server.client("alter table orders drop key by_customer", "app")
                self.dump(QUERIES, *options)
                server.client("alter table orders add key by_customer (customer)", "app")
                self.assert_run(run(*check, cwd=self.folder), 1, "q.sql:4", "q.sql:6")

    def test_masked_dumps_hold_no_literal(self):
        for options in ([], ["--analyze"]):
            self.assert_run(self.dump(QUERIES, "--literals", "mask", *options), 0)
            self.assertEqual(len(self.plans()), 3)
            self.assertNotIn("secret", (self.folder / "dumps/of_customer.plan").read_text())

    def test_analyze_runs_queries_and_no_write(self):
        result = self.dump(QUERIES + "-- name: wipe\ndelete from audit;", "--analyze")
        self.assert_run(result, 0, "wipe: it is explained without running")
        self.assertEqual(values(self.plans()["of_customer"])["ACTUAL_ROWS_READ"], 5)
        self.assertEqual(server.value("select count(*) from audit", "app"), "2")

    def test_a_query_cannot_write_through_a_function(self):
        self.assert_run(self.dump("select * from orders where id = writer()", "--analyze"), 2)
        self.assertEqual(server.value("select count(*) from audit", "app"), "2")

    def test_planning_a_write_calls_nothing_that_writes(self):
        refused = [
            "update orders set note = 'y' where id = writer()",
            "select * from orders where id = /*!50000 `WRITER`() */ for update",
            "delete from written",
            "insert into orders values (-writer(), 1, 'x')",
        ]
        allowed = ["update orders writer set writer.customer = 1 where id = reader()"]
        if IS_MARIADB:
            server.client("create sequence numbers", "app")
            self.addCleanup(server.client, "drop sequence numbers", "app")
            allowed.append("insert into orders values (nextval(numbers), 1, 'x')")
            refused.append("delete from orders where id = nextval(numbers)")
        for sql in refused:
            self.assert_run(self.dump(sql), 2, "which writes")
        for sql in allowed:
            self.assert_run(self.dump(sql), 0)
        self.assertEqual(server.value("select count(*) from audit", "app"), "2")

    def test_analyze_writes_no_file(self):
        path = server.folder / "exported"
        self.dump(f"select * from digit into outfile '{path}'", "--analyze", account="root")
        self.assertFalse(path.exists())

    def test_no_plan_is_for_other_settings_than_the_file_has(self):
        self.assert_run(self.dump("use `app`; set names utf8; select * from digit"), 0)
        self.assert_run(self.dump("use mysql; select * from digit"), 2, "another database")
        sql = "set @@session.optimizer_switch = 'index_merge=off'; select * from digit"
        self.assert_run(self.dump(sql), 2, "optimizer_switch")

    def test_no_text_adds_a_statement(self):
        self.write("my.cnf", "[client]\nmulti-statements\n")
        sql = "select 1 /*! ; delete from audit */"
        self.dump(f"{sql} from dual", options="&defaults-file=my.cnf")
        self.assertEqual(server.value("select count(*) from audit", "app"), "2")

    def test_a_failure_is_an_error_at_its_line(self):
        result = self.dump("select 1;\nselect * from lost;\nselect * from orders where id = ?;")
        self.assert_run(result, 2, "q.sql:2", "doesn't exist", "q.sql:3", "-- params:")
        self.assertEqual(len(self.plans()), 1)

    def test_a_key_that_no_row_has(self):
        self.assert_run(self.dump("select * from orders where id = -1"), 0, "no row has its key")

    @unittest.skipUnless(IS_MARIADB, "MySQL gives the plan of what ran until then")
    def test_a_time_out(self):
        result = self.dump("select sleep(30)", "--analyze", "--timeout", "1")
        self.assert_run(result, 2, "max_statement_time")

    def test_sizes_are_listed_and_cannot_be_imposed(self):
        listed = self.capture("--list-sizes").stdout
        self.assertRegex(listed, r"^name,rows\naudit,2\ndigit,\d+\norders,\d{5,6}\n$")
        self.write("sizes.csv", listed)
        self.assert_run(self.dump(QUERIES, "--table-sizes", "sizes.csv"), 2, "lasting change")

    def test_passwords(self):
        self.write("my.cnf", "[client]\npassword=p@ss/word\n")
        self.assert_run(self.dump(QUERIES, account="ci", options="&defaults-file=my.cnf"), 0)
        for keywords, message in [
            ({"account": "ci:hunter2"}, "Access denied"),
            ({"account": "ci:hunter2@x"}, "no valid URL"),
            ({"options": "&password=hunter2"}, "only the options"),
        ]:
            result = self.dump(QUERIES, **keywords)
            self.assert_run(result, 2, message)
            self.assertNotIn("hunter2", result.stdout + result.stderr)
