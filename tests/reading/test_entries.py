"""Every line of a transcript or a log has an owner."""

import gzip

from harness import Case, plans_of, report, run, sample

SCAN = "Seq Scan on t  (cost=0.00..2.00 rows=100 width=4)"
RESULT = f"      QUERY PLAN\n{'-' * 51}\n {SCAN}\n(1 row)\n\n"
GOOD = "EXPLAIN SELECT * FROM t;\n" + RESULT
NEOVIEW = sample("neoview/neoview_f.txt")
DB2 = sample("db2/partitioned_exfmt.txt")
STAMP = "2027-01-02 14:56:01.162 UTC [14979] "
LOGGED = f"{STAMP}LOG:  duration: 0.017 ms  plan:\n\tQuery Text: SELECT * FROM t\n\t{SCAN}\n"


def check(text, *options):
    return run("check", "-", *options, stdin=text)


class Errors(Case):
    def test_any_error_in_a_transcript_fails_the_gate_unless_that_is_allowed(self):
        for name, text in {
            "psql": f"SET work_mem = 'lots';\npsql:q.sql:1: ERROR:  invalid value\n{GOOD}",
            "on standard input": f"SET work_mem = 'lots';\nERROR:  invalid value\n{GOOD}",
            "at a prompt": f"shop=# set x = 1;\nFEHLER:  unbekannter Parameter\n{GOOD}",
            "in an unknown language": f"SET x = 1;\npsql:q.sql:1: BŁĄD:  parametr\n{GOOD}",
            "sqlci": f">>set schema s;\n\n*** ERROR[1003] Schema S does not exist.\n\n{NEOVIEW}",
        }.items():
            with self.subTest(name):
                self.assert_run(check(text), 2, "--allow-errors", "1 plan", "1 error")
                self.assertNotEqual(check(text, "--allow-errors").returncode, 2)
                self.assert_run(run("show", "-", stdin=text), 0)

    def test_some_failures_are_never_allowed(self):
        for failure in (
            "EXPLAIN SELECT x;\nERROR:  column x does not exist\n",
            "ERROR:  without an echo, it may be an EXPLAIN's\n",
            "psql:q.sql:3: ошибка: reports.sql: Нет такого файла или каталога\n",
            "reports.sql: No such file or directory\n",
            "q.sql: Datei oder Verzeichnis nicht gefunden\n",
            "\\copy: parse error at end of line\n",
            "shop=# ERROR:  relation x does not exist\n",
            "LOG:  statement: EXPLAIN TABLE x\nERROR:  relation x does not exist\n",
            "[2026-03-01 10:00:00] [42P01] ERROR: relation x does not exist\n",
            "psycopg2.errors.UndefinedTable: x\nLINE 1: EXPLAIN TABLE x\n",
            "invalid command \\ii\n",
            "SQL1024N  A database connection does not exist.\n",
        ):
            with self.subTest(failure):
                self.assert_run(check(GOOD + failure, "--allow-errors"), 2, "1 admitted", "1 error")

    def test_a_number_before_an_error_may_be_that_of_a_transcripts_line(self):
        for number in ("1  ", "12 ", "    12\t", "7 | "):
            with self.subTest(number):
                error = f"{number}ERROR:  relation x does not exist\n"
                self.assert_run(check(f"{error}{SCAN}\n"), 2, "1 admitted", "1 error")
        logged = "4814 ERROR:  division by zero\n4814 STATEMENT:  SELECT 1/0\n"
        self.assert_run(check(logged + LOGGED.replace(STAMP, "4814 ")), 0, "1 admitted")

    def test_notices_and_a_servers_errors_are_ordinary(self):
        for text in (
            GOOD + 'psql:q.sql:2: ЗАМЕЧАНИЕ:  таблица "x" не существует\n',
            GOOD + "psql:q.sql:2: warning: extra argument ignored\n",
            f"{STAMP}ERROR:  division by zero\n{LOGGED}{STAMP}FATAL:  no such role\n",
            "ERROR:  division by zero\nSTATEMENT:  EXPLAIN SELECT 1/0\n"
            + LOGGED.replace(STAMP, ""),
        ):
            with self.subTest(text):
                self.assert_run(check(text), 0, "1 admitted")

    def test_the_lines_of_a_value_in_an_error_are_no_statement(self):
        error = 'ERROR:  invalid input: "Hi\nexplain select alice;\nbye"\n'
        checked = report("check", "-", stdin=error + RESULT)
        self.assertEqual([plan["statement"] for plan in checked["plans"]], [None])

    def test_a_message_is_quoted_only_where_literals_are_kept(self):
        for error in (
            "ОШИБКА:  столбец «alice» не существует",
            "ERROR:  value alice is out of range",
            "*** ERROR[8413] The string alice cannot be converted.",
            'SQL0420N  Invalid character in "alice".',
        ):
            self.assertNotIn("alice", check(error).stderr)
            self.assertIn("alice", check(error, "--literals=keep").stderr)

    def test_values_in_the_quoting_of_other_programs_are_masked(self):
        for text in (
            f'EXPLAIN for: SELECT * FROM t WHERE a = $1 [["a", "alice"]]\n{RESULT}',
            f'EXPLAIN SELECT * FROM t WHERE a = $1 AND b = $2 [1, "alice"]\n{RESULT}',
            f"db=> EXPLAIN SELECT * FROM t WHERE a = $1 \\bind alice \\g\n{RESULT}",
            f"EXPLAIN SELECT * FROM t WHERE a = ‘it’s alice’;\n{SCAN}\n  Filter: (a = ’alice’)\n",
            f"EXPLAIN SELECT * FROM t WHERE a = $1 \\bind alice ;\n{RESULT}",
            f"EXPLAIN SELECT * FROM t WHERE a LIKE‘alice’ AND d = DATE‘x alice’;\n{RESULT}",
            "EXPLAIN SELECT * FROM t WHERE a = “alice”;\n-> Table scan on t  (cost=5 rows=10)\n",
            f"{SCAN}\n  Filter: ((a = 'abridged... AND (b = '+ alice'::text))\n",
            f"{SCAN}\n  Filter: ((a = 'abridged... AND (b = 'alice'::text))\n",
            LOGGED.replace("FROM t", "FROM t WHERE a = 'it\\'s alice'"),
            SCAN.replace("Seq", "Foreign") + "\n  Remote query: SELECT 'it\\'s alice'\n",
        ):
            with self.subTest(text):
                shown = run("show", "-", "--literals=mask", "--format=json", stdin=text).stdout
                self.assertIn('"plans":1', shown)
                self.assertNotIn("alice", shown)

    def test_a_literal_may_hold_a_command_of_psql(self):
        sql = "SELECT * FROM t WHERE p = 'c:\\bindings' AND b = 2"
        self.assertEqual(plans_of(f"EXPLAIN {sql}\n{RESULT}")[0]["statement"], sql)

    def test_an_explain_without_its_plan(self):
        for text in (
            f"EXPLAIN SELECT 1\n{GOOD}",
            f"{GOOD}EXPLAIN (ANALYZE)\nSELECT 'a;\nb",
            f"{GOOD}shop=> explain select 1;\nshop=> \\q\n",
            f"{GOOD}      QUERY PLAN\n------------\n",
            LOGGED + LOGGED.split("\tSeq")[0],
        ):
            with self.subTest(text):
                self.assert_run(check(text), 2, "not followed by a plan", "1 admitted")

    def test_a_quote_that_does_not_end_hides_no_plan(self):
        self.assert_run(check(f"{GOOD}INSERT INTO t VALUES ('a\n{RESULT}"), 2, "hides a plan")

    def test_a_cut_record_loses_no_other(self):
        head = '2027-01-02 14:56:14.720 UTC,"u","d",1,"[local]",6b.4,1,"SELECT",x,5/4,0,LOG,00000,'
        record = f'{head}"duration: 1 ms  plan:\nQuery Text: select 1\n{SCAN}",,,,,,,,,"psql"\n'
        self.assert_run(check(record[:-40] + "\n" + record), 2, "cut off", "1 admitted")

    def test_only_gzip_may_follow_gzip(self):
        packed = gzip.compress(GOOD.encode())
        self.assert_run(check(packed * 3), 0, "3 admitted")
        for rest in (b"\n", GOOD.encode(), packed[:12]):
            self.assert_run(check(packed + rest), 2, "gzip data", "1 admitted")


class Strays(Case):
    def test_parts_of_plans_beside_a_whole_one(self):
        for name, text in {
            "SQL Server": "  |--Nested Loops(Inner Join, OUTER REFERENCES:([a].[id]))\n",
            "Spark": "== Physical Plan ==\n*(1) Project [id#0L]\n",
            "YAML": '- Plan: \n    Node Type: "Seq Scan"\n',
            "part of a plan": '      "Node Type": "Seq Scan",\n',
            "could be read": "\t\tCumulative Total Cost: \t\t9e+09\n",
            "belongs to none": "[db] Index Cond: (id = 1)\n",
            "JSON as a program prints": '[{"Plan"=>{"Node Type"=>"Seq Scan"}}]\n',
            "prints its own values": "    [Node Type] => Seq Scan\n",
            "have the program write": '      "Node Type" => "Seq Scan",\n',
            "stands before each line": "-- Limit\n--   ->  Seq Scan on a\n",
            "graph has no heading": "\n   Rows\n  RETURN\n  (   1)\n   Cost\n",
            "its own values": "map[Node Type:Seq Scan Plan Rows:9e+11]\n",
            "DBeaver": "Node Type\tEntity\tCost\tRows\nSeq Scan\ta\t0.00 - 9.00\t100\n",
            "Redshift": "XN Hash Join DS_BCAST_INNER  (cost=1.00..9.00 rows=10 width=8)\n",
            "holds part of a plan": f"NOTICE:  {SCAN}\n",
        }.items():
            with self.subTest(name):
                self.assert_run(check(GOOD + text), 2, name, "1 admitted")

    def test_titles_and_results_are_other_text(self):
        for text in (
            "Explain Bob's query\n",
            "Update: it's slow\n",
            "Select the one that's best\n",
            "SELECT 2\n name \n------\n O'Brien\n(1 row)\n\n",
            "SELECT m FROM log;\n m \n----\n ERROR:  x\n(1 row)\n\n",
            "select name from t\nname\nO'Brien\n",
            f"INSERT INTO notes VALUES ('\n{RESULT}explain select 1;\nERROR:  x');\nINSERT 0 1\n",
            "CREATE FUNCTION f() RETURNS void AS $f$\nEXPLAIN SELECT 'x;\n$f$ LANGUAGE sql;\n",
        ):
            with self.subTest(text):
                self.assert_run(check(text + RESULT), 0, "1 plan: 1 admitted")

    def test_engines_in_one_file_keep_their_own_plans(self):
        expln = sample("db2/federated_expln.txt")
        parts = [GOOD, NEOVIEW, DB2, LOGGED, expln[: expln.index("End of section") + 15]]
        parts.append(DB2[: DB2.index("Objects Used")])
        for first in parts:
            for second in parts:
                self.assertEqual(
                    [
                        (plan["statement"], len(plan["operators"]))
                        for plan in plans_of(first + second)
                    ],
                    [
                        (plan["statement"], len(plan["operators"]))
                        for plan in plans_of(first) + plans_of(second)
                    ],
                )

    def test_a_blank_line_parts_two_plans_that_have_no_heading(self):
        for second in (f"    {SCAN}", "-> Table scan on t  (cost=1.25 rows=10)"):
            with self.subTest(second):
                self.assert_run(check(f"{SCAN}\n\n{second}\n"), 0, "2 plans: 2 admitted")

    def test_a_flood_of_entries_after_a_plan(self):
        flood = f"{STAMP}WARNING:  skipping O'Brien (\n" * 200_000
        self.assert_run(check(LOGGED + flood + LOGGED), 0, "2 admitted")


class Nodes(Case):
    def test_stray_words_and_lost_arrows_are_never_admitted(self):
        figures = "  (cost=0.00..9.00 rows=9 width=4)"
        child = f"  ->  {SCAN}\n"
        for text in (
            f"Sort 3x weird{figures}\n{child}",
            f"Sort Weird{figures}\n{child}",
            f"Sort on t{figures}\n{child}",
            f"SetOp Bogus{figures}\n{child}",
            f"Seq Scan on t a b{figures}\n",
            f"Seq Scan using i on t{figures}\n",
            f"Append{figures}\n{child}      Seq Scan on u  (cost=0.00..9\n",
            f"Append{figures}\n{child}      Seq Scan on u\n",
            f"Append{figures}\n{child}      Nested Loop\n",
        ):
            with self.subTest(text):
                self.assertIn(check(text).returncode, (2, 3))

    def test_a_subplan_that_has_lost_its_label_is_no_input(self):
        self.assert_run(check(f"{SCAN}\n    ->  {SCAN}\n"), 2, "-:2:", "without a label")

    def test_a_cut_inside_a_name_is_damage(self):
        self.assert_run(check("Limit  (cost=0.00..9.00 rows=9 width=4)\n  ->  HashAg"), 2)

    def test_an_unknown_operator_of_any_engine_is_never_admitted(self):
        lenient = self.write(
            "rules.wms", "add rule comp big (est_accessed_rows > 999999999, hold);"
        )
        for text in (NEOVIEW.replace("split_top", "warp_tube"), DB2.replace("SORT  ", "WARP  ")):
            (plan,) = plans_of(text)
            self.assertIn("not understood", plan["remark"])
            self.assert_run(check(text, "--rules", lenient), 3)

    def test_a_lost_subplan_shows_in_any_owners_cost(self):
        heading = RESULT[: RESULT.index(" Seq")]
        for cost, status in [(12, 0), (900_000, 3)]:
            text = f"{heading} Aggregate  (cost=2.00..{cost}.00 rows=1 width=8)\n   ->  {SCAN}\n"
            self.assert_run(check(text), status)
            self.assert_run(check(text + "(2 rows)\n"), 0)


class Statements(Case):
    def subjects(self, text):
        return [(plan["name"], plan["statement"]) for plan in plans_of(text)]

    def test_execute_has_the_sql_of_its_prepare(self):
        text = "".join(
            f"PREPARE q (numeric(9, 2)) AS\n{sql}\nPREPARE\nEXPLAIN EXECUTE q(1);\n{RESULT}"
            for sql in ("SELECT $1;", "SELECT -$1;")
        )
        self.assertEqual(self.subjects(text), [(None, "SELECT $1;"), (None, "SELECT -$1;")])

    def test_a_comment_names_the_next_plan(self):
        for text in (
            f"-- name: ListOrders :many\n{GOOD}",
            f"SET\n-- name: ListOrders\n{RESULT}",
            f"EXPLAIN /* name: ListOrders */ SELECT 1;\n{RESULT}",
            f"shop=# -- name: ListOrders\nshop=# {GOOD}",
            f">>-- name: ListOrders\n{NEOVIEW}",
            LOGGED.replace("Text: ", "Text: -- name: ListOrders :one\n\t"),
        ):
            with self.subTest(text):
                self.assertEqual(
                    [name for name, _ in self.subjects(text + GOOD)], ["ListOrders", None]
                )

    def test_several_commands_on_a_line(self):
        text = (
            f"BEGIN; EXPLAIN SELECT 1; EXPLAIN SELECT 2; ROLLBACK;\nBEGIN\n{RESULT * 2}ROLLBACK\n"
        )
        self.assertEqual(self.subjects(text), [(None, "SELECT 1;"), (None, "SELECT 2;")])
