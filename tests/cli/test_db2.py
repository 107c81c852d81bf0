"""db2exfmt and db2expln, and whether a federated statement can be cancelled."""

import random
import re
import unittest

import db2_reports
import random_plans
from db2_reports import Db2Op, exfmt, federated, ship
from harness import CORPUS, TESTDATA, Case, plans_of, report, run, sample, tree, values

FEDERATED = TESTDATA / "db2/federated_exfmt.txt"
PARTITIONED = sample("db2/partitioned_exfmt.txt")
BOTH_DB2 = ("--server", "EAST=DB2/UDB", "--server", "west=db2/390")


def scan(table, rows):
    return Db2Op("TBSCAN", rows, reads=(table, "Table", rows))


class Exfmt(Case):
    def test_a_partitioned_plan(self):
        (plan,) = plans_of(PARTITIONED)
        self.assertEqual(
            tree(plan, "fragment", "requests"),
            [
                [1, "return", [2], 0, 1],
                [2, "tq", [3], 1, 1],
                [3, "tbscan", [4], 1, 1],
                [4, "sort", [5], 1, 1],
                [5, "nljoin", [6, 8], 1, 1],
                [6, "tq", [7], 2, 1],
                [7, "tbscan", [], 2, 1],
                [8, "fetch", [9], 1, 200],
                [9, "ixscan", [], 1, 200],
            ],
        )
        self.assertEqual(
            (plan["operators"][4]["join"]["type"], plan["operators"][8]["table"]),
            ("left", "SHOP.ORDERS"),
        )
        self.assertIn(["SORTKEY", "1: Q2.NAME(A) 2: Q1.DAY(D)"], plan["operators"][3]["tokens"])
        self.assertIn("per database partition", plan["remark"])

    def test_decimal_commas_noise_and_lost_tabs_change_nothing(self):
        (clean,) = plans_of(PARTITIONED)
        for text in [
            re.sub(r"(\t\d+)\.(\d+)$", r"\1,\2", PARTITIONED, flags=re.M),
            PARTITIONED.replace(
                "\t\t\t\tEstimated", "Executing Connect Reset -- \t\t\t\tEstimated", 1
            ),
            PARTITIONED.replace("\t", ""),
        ]:
            self.assertEqual(values(plans_of(text)[0]), values(clean))

    def test_several_statements_and_a_failed_one(self):
        second = PARTITIONED[PARTITIONED.index("---------------- STATEMENT") :]
        shown = report(
            "show",
            "-",
            stdin=PARTITIONED + second + 'SQL0204N  "X" is an undefined name.\n' + PARTITIONED,
        )
        self.assertEqual((len(shown["plans"]), len(shown["errors"])), (3, 1))

    def assert_graph_tells_the_same(self, text):
        [whole] = plans_of(text)
        [graph] = plans_of(text[: text.index("Plan Details")])
        self.assertEqual(tree(graph, "rows", "role", "refs"), tree(whole, "rows", "role", "refs"))
        for drawn, detailed in zip(graph["operators"], whole["operators"]):
            self.assertIn(drawn["table"], (None, detailed["table"]))
            self.assertAlmostEqual(drawn["cost"], detailed["cost"], delta=detailed["cost"] / 1e4)
            self.assertEqual(drawn["actual_rows"], detailed["actual_rows"])
        self.assertEqual(values(graph)["SCAN_SIZE"], values(whole)["SCAN_SIZE"])

    @unittest.skipUnless(CORPUS, "needs a corpus")
    def test_real_graphs_give_the_trees_of_their_details(self):
        for path in sorted((CORPUS / "db2/exfmt").iterdir()):
            with self.subTest(path.name):
                self.assert_graph_tells_the_same(path.read_text())

    def test_a_fix_is_in_db2s_own_sql(self):
        table = scan("DEPOT.CRATE", 5e6)
        table.rows = 3
        table.predicates = [
            ("Sargable Predicate", 0.001, text) for text in ("(Q1.DAY >= 7)", "(5 = Q1.BAY)")
        ]
        [plan] = plans_of(exfmt(Db2Op("RETURN", 3, [table])))
        fixes = {finding["fix"] for finding in plan["findings"]}
        self.assertEqual(fixes, {"CREATE INDEX CRATE_BAY_DAY_IX ON DEPOT.CRATE (BAY, DAY);"})

    def test_an_argument_gives_a_join_its_type(self):
        anti = Db2Op(
            "NLJOIN", 5, [scan("S.A", 9), scan("S.B", 7)], arguments={"OUTERJN": "LEFT (ANTI)"}
        )
        (plan,) = plans_of(exfmt(Db2Op("RETURN", 5, [anti])))
        self.assertEqual(plan["operators"][1]["join"]["type"], "anti_semi")

    def test_random_plans_read_back(self):
        rng = random.Random(4)
        roots = [db2_reports.from_random(random_plans.random_plan(rng)) for _ in range(100)]
        for root, plan in zip(roots, plans_of("".join(map(exfmt, roots))), strict=True):
            expected = [
                [op.id, op.name.lower(), [child.id for child in op.children], op.rows]
                for op, _ in db2_reports.preorder(root)
            ]
            self.assertEqual(tree(plan, "rows"), expected)


class Expln(Case):
    def test_a_numbered_fetch_box_and_the_graphs_own_numbers(self):
        text = sample("cases/figures/db2expln-numbered-fetch.txt")
        self.assertEqual(
            tree(plans_of(text)[0], "rows", "cost"),
            [[1, "return", [3], 1, 13.6], [3, "ixscan", [], 1, 13.6]],
        )
        self.assert_run(run("check", "-", stdin=text), 0)

    def test_steps_servers_a_failure_and_a_graph(self):
        shown = report("show", TESTDATA / "db2/federated_expln.txt")
        remote, local = shown["plans"]
        self.assertEqual(
            tree(remote),
            [
                [1, "return", [2]],
                [2, "grpby", [3]],
                [3, "tbscan", [4]],
                [4, "sort", [5]],
                [5, "hsjoin", [6, 7]],
                [6, "ship", []],
                [7, "tbscan", []],
            ],
        )
        fragment = remote["fragments"][1]
        self.assertEqual(
            (fragment["type"], fragment["server"], fragment["server_type"]),
            ("remote", "LEDGER", "SYBASE"),
        )
        self.assertEqual(
            (values(remote)["EST_COST"], values(remote)["EST_CARDINALITY"]), (412.75, 180)
        )
        self.assertEqual(remote["cancel"]["verdict"], "not_cancellable")
        self.assertEqual(shown["errors"][0]["message"], "the statement did not compile: SQL0204N")
        self.assertEqual(values(local)["SCAN_SIZE"], 600000)
        self.assertNotIn("cancel", local)


class Cancelling(Case):
    def verdict(self, text, *options):
        cancel = plans_of(text, *options)[0]["cancel"]
        return cancel["verdict"], " | ".join(cancel["reasons"])

    def test_each_row_of_the_table(self):
        plain = federated(ship("EAST"), ship("WEST"))
        queued = federated(
            ship("EAST"), Db2Op("TQ", 400, [ship("WEST")], arguments={"TQORIGIN": "ASYNCHRONY"})
        )
        pushed_down = Db2Op(
            "RETURN",
            9,
            reads=("FED.T", "Nickname", 9),
            arguments={"RMTQTXT": "DELETE FROM T", "DSTSEVER": "EAST"},
        )
        for text, options, verdict, reason in [
            (exfmt(plain), BOTH_DB2, "cancellable", "provided asynchrony is off"),
            (exfmt(plain, version="09.07.0"), BOTH_DB2, "cancellable", ""),
            (exfmt(pushed_down, kind="Delete"), BOTH_DB2, "cancellable", ""),
            (exfmt(plain, version="09.05.9"), BOTH_DB2, "not_cancellable", "older than 9.7"),
            (exfmt(queued), BOTH_DB2, "not_cancellable", "ATQ"),
            (exfmt(plain), (*BOTH_DB2, "--asynchrony"), "not_cancellable", "declared"),
            (
                exfmt(federated(ship("EAST"), ship("WEST", name="RPD"))),
                BOTH_DB2,
                "not_cancellable",
                "non-relational",
            ),
            (
                exfmt(plain),
                ("--server", "EAST=ORACLE"),
                "not_cancellable",
                "EAST (operator 3) is of type ORACLE",
            ),
            (
                exfmt(queued, version="08.02.8"),
                ("--server", "EAST=SYBASE"),
                "not_cancellable",
                "older than 9.7 | server EAST",
            ),
            (exfmt(plain), BOTH_DB2[:2], "unknown", "--server WEST=TYPE"),
            (exfmt(plain), (*BOTH_DB2, "--server", "EAST=ODBC"), "unknown", "may or may not"),
            (exfmt(plain, kind="Merge"), BOTH_DB2, "unknown", "this statement is Merge"),
        ]:
            with self.subTest(options=options, reason=reason):
                said, reasons = self.verdict(text, *options)
                self.assertEqual(said, verdict)
                self.assertIn(reason, reasons)

    def test_server_files_and_their_secrets(self):
        ddl = "create server \"EAST\" type db2/udb version '11.5' authorization \"it's me\" password \"hunter2\";\n-- create server west type db2/udb\nCREATE SERVER west\n TYPE 'SYBASE' PASSWORD 'hunter2"
        listing = "SERVERNAME   WRAPNAME  SERVERTYPE\n------------ --------- ----------\nEAST         DRDA      DB2/UDB\nWEST         CTLIB     SYBASE\n\n  2 record(s) selected.\n"
        for content in (
            ddl,
            listing,
            'SERVERNAME,SERVERTYPE\r\n"EAST","DB2/UDB"\r\nWEST,SYBASE\r\n',
        ):
            shown = run("show", FEDERATED, "--servers", self.write("servers", content))
            self.assert_run(
                shown,
                0,
                "EAST, of type",
                "WEST (operator 4) is of type SYBASE",
                "it cannot be cancelled",
            )
            self.assertNotIn("hunter2", shown.stdout)
        refused = run(
            "show", FEDERATED, "--servers", self.write("servers", "CREATE SERVR x PASSWORD hunter2")
        )
        self.assert_run(refused, 2, "no server found")
        self.assertNotIn("hunter2", refused.stderr)

    def test_the_rule_flag_and_the_warning(self):
        flag = self.write("flag.wms", "ADD RULE COMP STUCK (NOT_CANCELLABLE, HOLD);")
        self.assert_run(run("check", FEDERATED, "-r", flag, *BOTH_DB2), 0)
        self.assert_run(run("check", FEDERATED, "-r", flag), 3, "type of server EAST is not known")
        self.assert_run(
            run("check", FEDERATED, "-r", flag, "--server", "EAST=ORACLE"), 1, "no Db2 source"
        )
        self.assert_run(run("check", "-", "-r", flag, stdin=PARTITIONED), 0)
        timeout = self.write(
            "timeout.wms", "ADD RULE COMP R (NUM_JOINS > 9); ALTER WMS EXEC_TIMEOUT 5;"
        )
        self.assert_run(
            run("check", FEDERATED, "-r", timeout, "--server", "EAST=ORACLE"),
            0,
            "could not stop this plan",
        )
        self.assertNotIn("stop this plan", run("check", FEDERATED, "-r", timeout, *BOTH_DB2).stdout)

    def replay(self, last_event, *options):
        events = [
            '{"time": 0, "event": "connect", "connection": "c"}',
            f'{{"time": 0, "event": "prepare", "connection": "c", "query": "q", "plan": "{FEDERATED}"}}',
            '{"time": 0, "event": "execute", "query": "q", "seconds": 100}',
            '{"time": 5, "event": "remote", "query": "q", "pending": true}',
            f'{{"time": 9, {last_event}}}',
            '{"time": 200, "event": "execute", "query": "q", "seconds": 1}',
        ]
        replayed = report(
            "replay",
            "-r",
            self.write("r.wms", "ADD SERVICE S;"),
            "-",
            *options,
            stdin="\n".join(events),
        )
        fields = ("substate", "error", "segments_cancelled", "connections_closed", "cancel_failed")
        return [tuple(query[field] for field in fields) for query in replayed["queries"]], len(
            replayed["errors"]
        )

    def test_interrupt_force_and_a_failed_cancellation(self):
        interrupt, force = (
            '"event": "interrupt", "query": "q"',
            '"event": "force", "connection": "c"',
        )
        normal = (None, None, 0, False, False)
        self.assertEqual(
            self.replay(interrupt, *BOTH_DB2),
            ([("CLIENT_QUERY_CANCELLED", 8007, 2, False, False), normal], 0),
        )
        self.assertEqual(
            self.replay(force, *BOTH_DB2), ([("WMS_QUERY_CANCELLED", 8007, 2, True, False)], 1)
        )
        for event in (interrupt, force):
            self.assertEqual(
                self.replay(event, "--server", "EAST=ORACLE"),
                ([(None, None, 0, False, True), normal], 0),
            )


@unittest.skipUnless(CORPUS, "no corpus was given")
class RealReports(Case):
    def test_every_file_is_read_with_all_its_operators(self):
        for path in sorted((CORPUS / "db2").glob("*/*")):
            text = path.read_text()
            (plan,) = plans_of(text)
            if plan["layout"] == "exfmt":
                self.assertEqual(len(plan["operators"]), text.count("Cumulative Total Cost"), path)
            else:
                self.assertEqual(
                    sum(op["table"] is not None for op in plan["operators"]),
                    text.count("Access Table Name"),
                    path,
                )
                self.assertEqual(
                    sum(op["kind"] == "join" for op in plan["operators"]),
                    len(re.findall(r"\b(HS|NL|MS|ZZ)JOIN", text)),
                    path,
                )

    def test_only_the_zigzag_join_is_undecided(self):
        plans = report("check", ".", cwd=CORPUS / "db2")["plans"]
        others = {
            p["file"]: p["verdict"]["outcome"] for p in plans if p["verdict"]["outcome"] != "admit"
        }
        self.assertEqual(others, {"./expln/one.plan": "undecided"})

    def test_the_worked_rows(self):
        names = [
            "EST_COST",
            "EST_CARDINALITY",
            "EST_ACCESSED_ROWS",
            "EST_SCAN_OUTPUT_ROWS",
            "NUM_JOINS",
            "SCAN_SIZE",
        ]
        for file, row in {
            "2025-02-24-19.54.16.324073_explain.out": [
                145630,
                62.2077,
                316792100,
                1330811.2,
                1,
                2.87997e08,
            ],
            "query_plan.out": [9014.73, 0.279146, 13090493, 10673146, 4, 9.04786e06],
            "v7_final_keyword_leg.exfmt.txt": [1140.54, 75.021, 184954.2, 184954.2, 3, 184278],
        }.items():
            (plan,) = report("show", CORPUS / "db2/exfmt" / file)["plans"]
            for name, expected in zip(names, row):
                self.assertAlmostEqual(values(plan)[name] / expected, 1, 6, (file, name))
        self.assertEqual(
            [(op["id"], op["refs"]) for op in plan["operators"] if op["refs"]], [(20, [18])]
        )
        self.assertFalse(values(plan)["CROSS_PRODUCT"])
