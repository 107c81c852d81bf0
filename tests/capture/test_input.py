"""SQL files: names, parameters, failures, and the folder of dumps."""

from capturing import CaptureCase
from harness import run


class Input(CaptureCase):
    def setUp(self):
        super().setUp()
        self.psql("CREATE TABLE t (id int PRIMARY KEY, note text, tags jsonb, list int[])")

    def test_statements_are_named_by_comment_or_else_by_file(self):
        self.write("queries/one.sql", "\ufeffSELECT 1;\r\n")
        self.write("queries/sub/two.sql", "-- name: A :one\nSELECT ';'\n-- name: b-c\nTABLE t\n")
        self.write("queries/many.sql", "SELECT 1; SELECT id FROM t;")
        self.write("queries/other.sql", "-- name: A\nSELECT 2")
        self.write("queries/notes.txt", "no SQL")
        self.assert_run(self.run_here("capture", "-o", "dumps", "queries"), 0, "6 statements")
        before = self.names()
        self.assertRegex(" ".join(before), r"^b-c many-\w{8} many-\w{8} one other.A sub.two.A$")
        self.assertEqual(
            [(self.plans()[name]["file"], self.plans()[name]["line"]) for name in ("b-c", "one")],
            [("queries/sub/two.sql", 4), ("queries/one.sql", 1)],
        )
        self.write("queries/many.sql", "VALUES (1); SELECT 1; SELECT id FROM t;")
        self.run_here("capture", "-o", "dumps", "queries")
        self.assertLess(set(before), set(self.names()))

    def test_each_style_of_parameter(self):
        for values, condition in [
            ("7, 'it''s, ok'", "id = $1 AND note = $2"),
            ("$2 = 'it''s, ok', $1 = 7", "id = $1 AND note = $2"),
            ("7, 'it''s, ok'", "id = ? AND note = ? AND tags ? 'a'"),
            ("note = 'it''s, ok', id = 7", "id=:id AND note = :note::text AND list[1:id] IS NULL"),
            ("3 + 4, 'it''s, ok'", "id = @id AND note = sqlc.arg(note) AND list @> '{1}'"),
            ("id = 7, note = 'it''s, ok'", "id = %(id)s AND note = %(note)s AND ':x ? $3' <> note"),
        ]:
            with self.subTest(condition):
                self.assert_run(
                    self.capture(f"-- params: {values}\nSELECT FROM t WHERE {condition}"), 0
                )
                self.assertIn("Index Cond: (id = 7)", self.dump("q"))
                self.assertIn("note = 'it''s, ok'::text", self.dump("q"))

    def test_without_values_the_plan_is_generic(self):
        for sql in (
            "id = $1 AND note = $2",
            "id = :a AND note = :b LIMIT :c",
            "id = ? AND note = ?",
        ):
            self.assert_run(self.capture(f"SELECT FROM t WHERE {sql}"), 0)
            self.assertIn("Index Cond: (id = $1)", self.dump("q"))
        self.assert_run(
            self.capture("-- params: b = 'x'\nSELECT FROM t WHERE note = :b AND id = :a"), 0
        )
        self.assertRegex(self.dump("q"), r"\(id = \$1\)\n.*\(note = 'x'")
        self.assert_run(self.capture("SELECT $1::int", "--analyze"), 2, "without values")
        self.assert_run(self.capture("-- params: idd = 1\nSELECT :id::int"), 2, "no parameter")

    def test_a_failure_is_reported_at_its_line_and_the_rest_are_captured(self):
        sql = "-- name: a\nSELECT 1;\n-- name: b\n\nSELECT {} FROM t;\nTRUNCATE t;\n-- name: c\nSELECT 3;"
        self.assert_run(self.capture(sql.format("id")), 0, "q.sql:6:1: warning: TRUNCATE")
        self.assert_run(
            self.capture(sql.format("lost")), 2, 'q.sql:5:1: error: b failed: column "lost"'
        )
        self.assertEqual(self.names(), ["a", "c"])
        self.assert_run(self.capture("SELCT 1"), 2, "syntax error")
        self.assert_run(
            self.capture("SELECT 1;\nSELECT 'a;\nSELECT 2;"), 2, "q.sql:2:1", "does not end"
        )

    def test_only_dumps_of_statements_that_are_gone_are_removed(self):
        self.write("other.sql", "SELECT 2")
        self.write("gone.sql", "SELECT 3")
        self.capture("-- name: a\nSELECT 1;\n-- name: b\nSELECT 1;", "other.sql", "gone.sql")
        (self.folder / "gone.sql").unlink()
        self.write("dumps/copy.plan", self.dump("b"))
        self.write("dumps/mine.plan", "my own notes")
        self.assert_run(self.capture("-- name: a\nSELECT 1;", "missing.sql"), 2)
        self.assertEqual(self.names(), ["a", "b", "copy", "gone", "mine", "other"])
        self.assert_run(self.capture("-- name: a\nSELECT 1;"), 0, "2 old dumps removed")
        self.assertEqual(self.names(), ["a", "copy", "mine", "other"])
        self.assert_run(self.capture("-- name: mine\nSELECT 1;"), 2, "is no dump")
        self.assertEqual(self.dump("mine"), "my own notes")

    def test_a_run_from_another_folder_removes_nothing(self):
        self.capture("TABLE t")
        self.write("other/more.sql", "SELECT 1")
        inside = ("capture", "-o", self.dumps, self.folder / "other/more.sql")
        self.assert_run(run(*inside, env=self.env, cwd=self.folder.parent), 0)
        self.assertEqual(self.names(), ["more", "q"])

    def test_a_backslash_command_costs_no_statement(self):
        self.assert_run(self.capture("\\set x 1\nTABLE t;"), 2, "q.sql:1", "backslash")
        self.assertEqual(self.names(), ["q"])

    def test_a_script_for_psql(self):
        sql = r"""\set ON_ERROR_STOP on
            -- name: a
            \echo it's on its way
            SELECT id FROM t WHERE note = $q$ \g; $1 $q$ \gset
            COPY t (note) FROM stdin;
it's
\.
            CREATE FUNCTION f(x int) RETURNS int LANGUAGE sql
                BEGIN ATOMIC SELECT CASE WHEN x > 1 THEN 1 END; SELECT x; END;
            -- name: b
            TABLE t"""
        self.assert_run(self.capture(sql), 0, "2 statements")
        self.assertEqual([self.plans()[name]["line"] for name in "ab"], [4, 11])

    def test_a_query_inside_another_statement(self):
        for sql in (
            "CREATE TEMP TABLE x (a, b) ON COMMIT DELETE ROWS AS {} WITH DATA",
            "CREATE MATERIALIZED VIEW x AS {}",
            "EXPLAIN (ANALYZE, FORMAT JSON) {}",
            "DECLARE c CURSOR WITH HOLD FOR {}",
            "PREPARE p (int) AS {}",
            "COPY ({}) TO STDOUT",
        ):
            with self.subTest(sql):
                self.assert_run(self.capture(sql.format("SELECT id AS a FROM t WHERE id = 7")), 0)
                self.assertIn("(id = 7)", self.dump("q"))
        self.assert_run(self.capture("CREATE VIEW x AS TABLE t"), 2, "no statement that has a plan")

    def test_settings_hold_for_the_statements_after_them(self):
        self.psql("CREATE SCHEMA other; CREATE TABLE other.t (id int)")
        self.psql("INSERT INTO t SELECT generate_series(1, 900); ANALYZE t")
        steps = {
            "a": ("BEGIN; SET LOCAL enable_indexscan = off;", "Bitmap Heap Scan"),
            "b": ("COMMIT;", "Index Only Scan"),
            "c": ("SET search_path TO other;", "Seq Scan"),
            "d": ("RESET search_path; -- name: own\nSET SCHEMA 'other';", "Index Only Scan"),
            "e": ("BEGIN; SET search_path TO other; ROLLBACK;", "Index Only Scan"),
            "f": ("SELECT set_config('search_path', 'other', false);", "Seq Scan"),
        }
        query = "SELECT id FROM t WHERE id = $1;\n"
        sql = "".join(
            f"{setting}\n-- name: {name}\n{query}" for name, (setting, _) in steps.items()
        )
        self.assert_run(self.capture(sql), 0)
        for name, (_, operator) in steps.items():
            self.assertIn(f"plan:\n    {operator}", self.dump(name))
        self.assertNotEqual(self.plans()["c"]["estimates"]["SCAN_SIZE"]["value"], 900)

    def test_a_dump_that_is_up_to_date_is_not_written_again(self):
        self.capture("TABLE t")
        before = (self.dumps / "q.plan").stat().st_ino
        self.capture("TABLE t")
        self.assertEqual((self.dumps / "q.plan").stat().st_ino, before)

    def test_failures_may_be_allowed(self):
        result = self.capture("-- name: a\nTABLE t;\n-- name: b\nTABLE gone;", "--allow-errors")
        self.assert_run(result, 0, "warning: b failed", "1 failed")
        self.assertEqual(self.names(), ["a"])

    def test_a_name_stays_in_the_folder(self):
        self.assert_run(self.capture("-- name: ../../up\nSELECT 1;"), 0)
        self.assertEqual(len(list(self.dumps.iterdir())), 1)
        self.assertEqual(len(self.plans()), 1)

    def test_any_text_in_a_statement_comes_back(self):
        sql = "SELECT id FROM t WHERE note = '\nplan:\nend of dump\nQUERY PLAN\n  ->  Sort  (cost=1.00..2.00 rows=1 width=1)\nplangate dump 1\n'"
        self.assert_run(self.capture(sql), 0)
        self.assertEqual(
            [(p["statement"], len(p["operators"])) for p in self.plans().values()], [(sql, 1)]
        )

    def test_a_thousand_statements(self):
        sql = "".join(
            f"-- name: q{i}\nSELECT id AS c{i} FROM t WHERE id = $1;\n" for i in range(1000)
        )
        self.assert_run(self.capture(sql), 0, "1000 statements captured")
        self.assert_run(self.run_here("check", "dumps"), 0, "1000 admitted")
