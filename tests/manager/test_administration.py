"""Asking about rules and queries, waivers, and federated work."""

import fnmatch

from db2_reports import exfmt, federated, ship
from harness import ROOT, Case, report, run, sample
from workloads import scan, trace

SITE = ROOT / "examples/site.wms"
BIG = "ADD RULE COMP BIG (EST_COST > 5, REJECT);\n"


def waive(glob, rule="BIG"):
    return f'WAIVE {rule} FOR "{glob}" UNTIL 2999-01-01 COMMENT "known";\n'


class Rules(Case):
    def test_one_rule_with_its_services(self):
        shown = report("rules", SITE, "--rule", "memory_hog")
        self.assertEqual(shown["services"], ["REPORTS", "LOADS"])
        self.assert_run(run("rules", SITE, "--rule", "screens"), 0, "used by DASHBOARDS")
        self.assert_run(run("rules", SITE, "--rule", "runawy"), 2, "did you mean RUNAWAY?")

    def test_info_rule_answers_as_things_stood(self):
        script = (
            BIG + "ADD SERVICE S; ALTER SERVICE S COMP (BIG); INFO RULE big;"
            "ALTER RULE COMP BIG (EST_COST > 9, HOLD); ALTER SERVICE S COMP RESET;"
            "STATUS RULE BIG; INFO RULE other; INFO RULE ALL; STATUS WMS;"
        )
        asked = report("rules", self.write("r.wms", script))["inquiries"]
        self.assertEqual(
            [(each["rule"] and each["rule"]["action"], each["services"]) for each in asked],
            [("REJECT", ["S"]), ("HOLD", []), (None, [])],
        )

    def test_a_dialect_must_exist(self):
        for glob, status in [("postgres", 2), ("db/2", 2), ("Postgres*", 0)]:
            script = self.write("r.wms", f'ADD RULE COMP D (DIALECT "{glob}", HOLD);')
            self.assert_run(run("rules", script), status)

    def test_a_deleted_rule_takes_its_waivers_along(self):
        script = BIG + waive("old") + "DELETE RULE BIG;" + BIG + waive("new")
        waivers = report("rules", self.write("r.wms", script))["waivers"]
        self.assertEqual([waiver["for"] for waiver in waivers], ["new"])

    def test_a_waived_rule_hides_none(self):
        script = BIG + "ADD RULE COMP BIGGER (EST_COST > 50, HOLD);"
        self.assertIn("hidden by", run("rules", self.write("r.wms", script)).stderr)
        self.assertEqual(run("rules", self.write("r.wms", script + waive("x"))).stderr, "")

    def test_waivers_match_as_fnmatch_does(self):
        names = ["a/q1.txt", "a/q12.txt", "b/Q1.txt", "b/year_end_report.txt"]
        for name in names:
            self.write("dumps/" + name, scan(10))
        others = "".join(waive(f"c/q{n}.txt") for n in range(50))
        for glob in ["q1.txt", "a/*", "*end_rep*", "q?.txt", "[qQ]1.txt", "*", "year_end_report.t"]:
            script = self.write("r.wms", BIG + others + waive(glob))
            plans = report("check", "-r", script, "dumps", cwd=self.folder)["plans"]
            self.assertEqual(
                [plan["verdict"]["outcome"] == "admit" for plan in plans],
                [
                    fnmatch.fnmatchcase(name, glob) or fnmatch.fnmatchcase(name[2:], glob)
                    for name in names
                ],
                glob,
            )

    def test_diff_notices_a_type_2_join(self):
        before = sample("neoview/neoview_n.txt")
        after = before.replace("parallel_join_type ..... 1", "parallel_join_type ..... 2", 1)
        compared = run("diff", self.write("a.txt", before), self.write("b.txt", after))
        self.assert_run(compared, 0, "changed a Type 1 parallel join to a Type 2 join", "1 changed")


class Federation(Case):
    def replay(self, events, *options, script="ALTER WMS EXEC_TIMEOUT 1;"):
        return run("replay", "-r", self.write("r.wms", script), "-", *options, stdin=trace(*events))

    def passing_through(self, **server):
        return [
            (0, "connect", {"connection": "c"}),
            (0, "passthru", {"connection": "c", "server": "EAST", **server}),
            (0, "prepare", {"connection": "c", "query": "q"}),
            (0, "execute", {"query": "q", "seconds": 300, "used_rows": 3000}),
        ]

    def test_a_pass_through_statement_is_cancelled_only_at_a_db2_source(self):
        for server, words in [
            ({"server_type": "DB2/UDB"}, "q: cancelled"),
            ({"server_type": "ORACLE"}, "a cancellation failed"),
            ({}, "q: cancellation in doubt"),
        ]:
            self.assert_run(self.replay(self.passing_through(**server)), 1, words, "pass-through")
        self.assert_run(
            self.replay(self.passing_through(), "--server=EAST=DRDA"), 1, "q: cancelled"
        )

    def test_replay_shares_the_doubt_of_show(self):
        plan = self.write("plan.txt", exfmt(federated(ship("EAST"), ship("WEST"))))
        events = [
            (0, "prepare", {"query": "q", "plan": str(plan)}),
            (0, "execute", {"query": "q", "seconds": 300}),
            (1, "remote", {"query": "q", "pending": True}),
        ]
        self.assertEqual(report("show", plan)["plans"][0]["cancel"]["verdict"], "unknown")
        self.assert_run(self.replay(events), 1, "q: cancellation in doubt", "0 cancelled")
        known = self.replay(events, "--server=EAST=DRDA", "--server=WEST=drda")
        self.assert_run(known, 1, "q: cancelled", "1 cancelled")

    def test_at_lists_connections_and_queries(self):
        listed = self.replay(self.passing_through(), "--at", "30")
        self.assert_run(listed, 0, "1 connection, 1 query")
        self.assertRegex(listed.stdout, r"c +HP_DEFAULT_SERVICE +federated request pending +EAST")
        self.assertRegex(listed.stdout, r"q +c .*EXECUTING .* 0:00:30 +300")
        self.assert_run(self.replay(self.passing_through(), "--at", "60"), 0, "0 queries")
        hour = ["replay", "-r", SITE, ROOT / "examples/busy-hour.jsonl"]
        states = {q["id"]: q["state"] for q in report(*hour, "--at=2027-03-01T09:08:00")["queries"]}
        self.assertEqual(states["year-to-date"], "HOLDING")

    def test_aggregation_says_what_it_saved(self):
        script = (
            "ADD SERVICE S; ADD RULE CONN C (APPL a, AGGREGATE (QUERY_TYPE (INSERT),"
            " WMS_INTERVAL 2, REPOS_INTERVAL 5)); ALTER WMS CONN (C S);"
        )
        events = [(0, "prepare", {"query": "q", "type": "insert"})]
        events += [(10 * n, "execute", {"query": "q", "seconds": 1}) for n in range(30)]
        replayed = self.replay(events, "--appl", "a", script=script)
        self.assert_run(replayed, 0, "saved 29 records: 30 executions made 1 record, and 2 updates")
