"""Db2's thresholds and work classes as rules."""

from harness import ROOT, Case, report, run
from workloads import scan, trace, update

CLASSES = """CREATE WORK CLASS SET s (
    WORK CLASS big WORK TYPE READ FOR TIMERONCOST FROM 1000 TO 5E3,
    WORK CLASS rest WORK TYPE DML FOR TIMERONCOST FROM 100);
"""


def prevent(name):
    return (
        "CREATE WORK ACTION SET a FOR DATABASE USING WORK CLASS SET s"
        f" (WORK ACTION no ON WORK CLASS {name} PREVENT EXECUTION);"
    )


def threshold(predicate, action="STOP EXECUTION", domain="DATABASE", name="t"):
    return f"CREATE THRESHOLD {name} FOR {domain} ACTIVITIES WHEN {predicate} {action};\n"


class Thresholds(Case):
    def outcomes(self, script, plans, *options):
        checked = report("check", "-r", self.write("r.wms", script), "-", *options, stdin=plans)
        return " ".join(plan["verdict"]["outcome"] for plan in checked["plans"])

    def replayed(self, script, estimates=None, **execution):
        events = trace(
            (0, "prepare", {"query": 1, "estimates": estimates}),
            (0, "execute", {"query": 1, **execution}),
        )
        (query,) = report("replay", "-r", self.write("r.wms", script), "-", stdin=events)["queries"]
        return query["error"], query["seconds"]["executed"], query["undecided"]

    def test_a_cost_must_be_exceeded(self):
        script = threshold("ESTIMATEDSQLCOST > 1000")
        plans = scan(1000) + scan(1000.01)
        self.assertEqual(self.outcomes(script, plans), "admit reject")
        altered = script + "ALTER THRESHOLD t WHEN ESTIMATEDSQLCOST > 10 PERFORM ACTION;"
        self.assertEqual(self.outcomes(altered, plans), "reject reject")
        script += threshold("ESTIMATEDSQLCOST > 1", "CONTINUE", name="w")
        for change in "ALTER THRESHOLD t DISABLE;", "DROP THRESHOLD t;":
            self.assertEqual(self.outcomes(script + change, plans), "admit admit")

    def test_a_response_is_altered_alone_or_with_other_clauses(self):
        script = threshold("ESTIMATEDSQLCOST > 5", "CONTINUE")
        script += threshold("ESTIMATEDSQLCOST > 500", name="other")
        for change, expected in [
            ("WHEN EXCEEDED STOP EXECUTION", "reject"),
            ("WHEN EXCEEDED COLLECT ACTIVITY DATA WITH DETAILS SECTION", "admit"),
            ("WHEN EXCEEDED STOP EXECUTION DISABLE", "admit"),
            ("ENABLE WHEN ESTIMATEDSQLCOST > 50 STOP EXECUTION", "admit"),
            ("WHEN ESTIMATEDSQLCOST > 1 COLLECT ACTIVITY DATA NONE", "admit"),
        ]:
            self.assertEqual(
                self.outcomes(f"{script}ALTER THRESHOLD t {change};", scan(9)), expected
            )

    def test_a_disabled_threshold_is_pointed_out(self):
        script = threshold("ESTIMATEDSQLCOST > 1") + "ALTER THRESHOLD t DISABLE;"
        self.assert_run(run("rules", self.write("r.wms", script)), 0, "T is disabled")

    def test_a_statement_belongs_to_the_first_class_that_it_fits(self):
        plans = scan(99) + scan(999) + scan(1000) + scan(5000) + scan(5001) + update(2000)
        self.assertEqual(
            self.outcomes(CLASSES + prevent("big"), plans), "admit admit reject reject admit admit"
        )
        self.assertEqual(
            self.outcomes(CLASSES + prevent("rest"), plans),
            "admit reject admit admit reject reject",
        )
        for position in "AT 1", "BEFORE big":
            first = f"ALTER WORK CLASS SET s ADD every WORK TYPE ALL POSITION {position};"
            self.assertNotIn("reject", self.outcomes(CLASSES + first + prevent("big"), plans))

    def test_a_domain_is_a_service(self):
        script = (
            threshold("ESTIMATEDSQLCOST > 900")
            + threshold("ESTIMATEDSQLCOST > 90", domain="SERVICE CLASS bi", name="u")
            + threshold("ESTIMATEDSQLCOST > 9", "CONTINUE", "SERVICE CLASS x UNDER bi", "v")
        )
        plans = scan(100) + scan(1000)
        for service, expected in [
            ("HP_DEFAULT_SERVICE", "admit reject"),
            ("bi", "reject reject"),
            ("bi.x", "reject reject"),
        ]:
            self.assertEqual(self.outcomes(script, plans, "--service", service), expected)

    def test_running_queries_are_stopped_on_db2s_clock(self):
        figures = {"seconds": 100, "accessed_rows": 1000, "cpu_seconds": 100, "rows_returned": 50}
        for predicate, expected in [
            ("ACTIVITYTOTALTIME > 30 SECONDS", (8007, 30)),
            ("ACTIVITYTOTALTIME > 2 MINUTES", (None, 100)),
            ("SQLROWSREAD > 120 CHECKING EVERY 5 SECONDS", (8007, 15)),
            ("CPUTIME > 20 SECONDS", (8007, 60)),
            ("SQLROWSRETURNED > 49", (8007, 100)),
            ("SQLROWSRETURNED > 50", (None, 100)),
        ]:
            self.assertEqual(self.replayed(threshold(predicate), **figures), (*expected, False))
        self.assertEqual(
            self.replayed(threshold("SQLROWSRETURNED > 5"), seconds=1), (None, 1, True)
        )

    def test_a_work_action_may_have_a_threshold(self):
        script = CLASSES + prevent("big").replace(
            "PREVENT EXECUTION", "WHEN ACTIVITYTOTALTIME > 1 MINUTE STOP EXECUTION"
        )
        self.assertEqual(self.replayed(script, {"EST_COST": 2000}, seconds=90), (8007, 60, False))
        self.assertEqual(self.replayed(script, {"EST_COST": 20}, seconds=90), (None, 90, False))

    def test_what_has_no_counterpart_is_named(self):
        kept = threshold("ESTIMATEDSQLCOST > 5", name="kept")
        for statement, words in [
            (threshold("SQLTEMPSPACE > 10 G"), "SQLTEMPSPACE"),
            (
                threshold("CONCURRENTDBCOORDACTIVITIES > 5 AND QUEUEDACTIVITIES UNBOUNDED"),
                "CONCURRENTDBCOORDACTIVITIES",
            ),
            (threshold("CPUTIME > 1 HOUR", domain="STATEMENT TEXT 'a; ''b'' c'"), "one statement"),
            (threshold("SORTSHRHEAPUTIL > 5 PERCENT AND BLOCKING ADMISSION FOR 9"), "SORTSHRHEAP"),
            (
                threshold("CPUTIME > 1 HOUR", "REMAP ACTIVITY TO x LOG EVENT MONITOR RECORD"),
                "REMAP",
            ),
            (threshold("CPUTIME > 1 HOUR", "FORCE APPLICATION"), "FORCE APPLICATION"),
            (
                threshold(
                    "CPUTIME > 1 HOUR",
                    "COLLECT ACTIVITY DATA ON ALL MEMBERS WITH DETAILS, SECTION AND VALUES CONTINUE",
                ),
                "COLLECT ACTIVITY DATA",
            ),
            ("CREATE WORKLOAD w APPLNAME('x') SERVICE CLASS c;", "CREATE WORKLOAD"),
            (CLASSES + prevent("big").replace("PREVENT EXECUTION", "MAP ACTIVITY TO x"), "MAP"),
            ("CREATE WORK CLASS SET s (l WORK TYPE LOAD);" + prevent("l"), "LOAD"),
        ]:
            checked = run("check", "-r", self.write("r.wms", kept + statement), "-", stdin=scan(1))
            self.assert_run(checked, 0, words, "no counterpart")

    def test_mistakes_are_errors(self):
        for script, words in [
            (threshold("ESTIMATEDSQLCOSTS > 5"), "unexpected 'ESTIMATEDSQLCOSTS'"),
            (threshold("CPUTIME > 5"), "needs its unit"),
            (CLASSES + prevent("bog"), "no such work class"),
            ("CONNECT TO x\n" + threshold("ESTIMATEDSQLCOST > 5"), "does not end"),
        ]:
            self.assert_run(run("rules", self.write("r.wms", script)), 2, words)

    def test_the_sample_has_no_omission_and_is_no_wms(self):
        sample = ROOT / "examples/db2-limits.wms"
        listed = report("rules", sample)
        self.assertEqual((len(listed["rules"]), listed["omissions"]), (5, []))
        self.assert_run(run("rules", "--strict", sample), 2, "a real WMS would refuse")
