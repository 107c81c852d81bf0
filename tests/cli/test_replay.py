"""`plangate replay`, from snapshots of statistics and from traces."""

import csv
import json
import random
import unittest

from harness import CORPUS, ROOT, Case, plans_of, report, run, sample

TEN_MINUTES = sample("statistics/ten_minutes.txt")
SITE = ROOT / "examples/site.wms"


def trace(*events):
    return "".join(
        json.dumps({"time": time, "event": name, **fields}) + "\n" for time, name, fields in events
    )


def ends(replayed):
    return [
        (query["id"], query["state"], query["substate"], query["error"])
        for query in replayed["queries"]
    ]


class Replay(Case):
    def replay(self, script, text, *options):
        return report("replay", "-r", self.write("r.wms", script), "-", *options, stdin=text)

    def run_replay(self, script, text, *options):
        return run("replay", "-r", self.write("r.wms", script), "-", *options, stdin=text)


class Snapshots(Replay):
    def test_counters_grow_evenly_between_snapshots(self):
        # 4,000 rows at 4 minutes and 20,000 at 8 give 8,000 at 5 and 12,000 at 6.
        script = "ADD RULE EXEC X (USED_ROWS >= 10000, WARN-HIGH, CANCEL); ADD RULE EXEC W (USED_ROWS 700% EST_USED_ROWS);"
        (query,) = self.replay(script, TEN_MINUTES)["queries"]
        self.assertEqual(
            (query["state"], query["substate"], query["error"], query["warning"]),
            ("COMPLETED", "WMS_EXEC_RULE", 8007, "high"),
        )
        self.assertEqual(
            [(rule["after_seconds"], rule["counters"]["used_rows"]) for rule in query["rules"]],
            [(360, 12000), (300, 8000)],
        )
        self.assertEqual(query["counters"]["memory_kb"], 1000)
        self.assertNotIn("Ely", query["statement"])
        self.assert_run(self.run_replay(script, TEN_MINUTES), 1, "after 0:06:00", "grow evenly")

    def test_says_when_the_query_ended_before_the_first_check(self):
        script = (
            "ALTER WMS RULE_INTERVAL_QUERY_EXEC_TIME 11; ADD RULE EXEC X (CPU_TIME >= 100, CANCEL);"
        )
        self.assert_run(
            self.run_replay(script, TEN_MINUTES),
            0,
            "would have been true, but the query ended before the first check",
        )

    def test_a_query_that_is_still_running_is_followed_no_further(self):
        running = TEN_MINUTES[: TEN_MINUTES.index(">>display")]
        self.assertEqual(
            ends(self.replay("ALTER WMS EXEC_TIMEOUT 9;", running))[0][1:],
            ("EXECUTING", None, None),
        )
        self.assertEqual(
            ends(self.replay("ALTER WMS EXEC_TIMEOUT 7;", running))[0][1:],
            ("COMPLETED", "WMS_EXEC_TIMEOUT", 8007),
        )

    def test_compilation_rules_use_the_plan_in_the_transcript(self):
        self.assertEqual(
            self.replay("ADD RULE COMP R (NUM_ESPS = 2, REJECT);", TEN_MINUTES)["queries"][0][
                "state"
            ],
            "REJECTED",
        )
        self.assert_run(
            self.run_replay("ADD RULE COMP R (EST_TOTAL_TIME > 2, REJECT);", TEN_MINUTES),
            3,
            "R (WARN-LOW, REJECT) cannot be decided",
        )

    def test_show_puts_actual_rows_beside_the_estimates(self):
        self.assertEqual(
            [op["actual_rows"] for op in plans_of(TEN_MINUTES)[0]["operators"]],
            [30000, 30000, 30004],
        )
        other_literal = TEN_MINUTES.replace("+>where town = 'Ely'", "+>where town = 'Ayr'")
        self.assertIsNone(plans_of(other_literal)[0]["operators"][0]["actual_rows"])

    def test_a_block_that_is_cut_off_is_an_error_and_the_rest_is_replayed(self):
        lines = TEN_MINUTES.splitlines(keepends=True)
        start = lines.index(">>display statistics for qid current;\n") + 1
        for end in range(start + 1, len(lines) - 2):
            replayed = self.replay("ALTER WMS EXEC_TIMEOUT 7;", "".join(lines[:end]))
            self.assertEqual(len(replayed["errors"]), 1, end)
            self.assertIn(replayed["errors"][0]["line"], range(start + 1, end + 1))
            self.assertEqual(replayed["queries"][0]["error"], 8007)

    def test_a_log_that_quotes_the_words_of_a_trace_is_no_trace(self):
        log = sample("postgresql/auto_explain.log").replace("count(*)", '"event", "time"', 1)
        replayed = self.replay("ADD SERVICE S;", log)
        self.assertEqual(replayed["errors"], [])
        self.assertEqual(ends(replayed)[0], ("line 4", "COMPLETED", None, None))

    def test_time_that_runs_backwards(self):
        replayed = self.replay(
            "ALTER WMS EXEC_TIMEOUT 7;", TEN_MINUTES.replace("0:04:00.0", "0:01:00.0")
        )
        self.assertIn("time runs backwards", replayed["errors"][0]["message"])

    @unittest.skipUnless(CORPUS, "no corpus was given")
    def test_every_real_view_gives_the_same_figures(self):
        text = (CORPUS / "trafodion/core/EXPECTEDRTS").read_text()
        replayed = self.replay("ADD RULE EXEC X (USED_ROWS > 3, CANCEL);", text)
        self.assertEqual(replayed["errors"], [])
        self.assertEqual(
            sorted(query["executions"] for query in replayed["queries"]),
            [0, 0, 0, 1, 1, 1, 1, 1, 5],
        )
        self.assertEqual(
            replayed["summary"]["rules"], [{"name": "X", "true": 0, "unknown": 0, "too_early": 6}]
        )
        blocks = ["Qid " + block for block in text.split("\nQid ") if "17:57:00.313805" in block]
        self.assertEqual(len(blocks), 20)
        for block in blocks:
            counters = self.replay("ADD SERVICE S;", block.split("\n>>")[0])["queries"][0][
                "counters"
            ]
            self.assertEqual((counters["used_rows"], counters["accessed_rows"]), (4, 4))
            self.assertAlmostEqual(counters["cpu_seconds"], 0.015922)


class Traces(Replay):
    def test_the_busy_hour(self):
        replayed = report("replay", "-r", SITE, ROOT / "examples/busy-hour.jsonl")
        self.assertEqual(
            [end for end in ends(replayed) if end[0] != "stock-insert"],
            [
                ("daily-sales", "COMPLETED", None, None),
                ("all-history", "REJECTED", "WMS_COMP_RULE", None),
                ("quick-but-fat", "COMPLETED", "WMS_EXEC_RULE", 8007),
                ("basket-pairs", "COMPLETED", "WMS_EXEC_RULE", 8007),
                ("year-to-date", "COMPLETED", None, None),
                ("churn", "REJECTED", "WMS_WAIT_TIMEOUT", None),
                ("returns", "COMPLETED", None, None),
                ("tile-7", "COMPLETED", "WMS_EXEC_TIMEOUT", 8007),
                ("export", "COMPLETED", None, None),
            ],
        )
        self.assertEqual(
            [query["executions"] for query in replayed["queries"] if query["aggregated"]], [5, 5, 2]
        )

    def test_an_execution_that_has_to_wait_takes_as_long_as_it_did(self):
        query = {"query": "q"}
        events = trace(
            (0, "load", {"memory": 99}),
            (0, "prepare", query),
            (10, "execute", query),
            (70, "complete", query),
            (80, "execute", {**query, "seconds": 5}),
            (90, "close", query),
            (600, "load", {"memory": 1}),
        )
        queries = self.replay("ADD SERVICE S;", events)["queries"]
        self.assertEqual([query["ended"][11:] for query in queries], ["00:11:00", "00:11:05"])

    def test_bad_events_are_errors_and_the_rest_is_replayed(self):
        query = {"query": "q"}
        events = (
            trace(
                (5, "prepare", query),
                (4, "close", query),
                (5, "execute", {"query": "other"}),
                (5, "excute", query),
                (5, "execute", {**query, "secs": 1}),
                (5, "complete", query),
                ("noon", "close", query),
                (6, "execute", {**query, "seconds": 1}),
            )
            + '{"time": 7, "ev'
        )
        replayed = self.replay("ADD SERVICE S;", events)
        causes = [
            "runs backwards",
            "unknown query",
            "unknown event",
            "no field",
            "not executing",
            "no time",
            "no JSON",
        ]
        self.assertEqual([error["line"] for error in replayed["errors"]], [2, 3, 4, 5, 6, 7, 9])
        for error, cause in zip(replayed["errors"], causes):
            self.assertIn(cause, error["message"])
        self.assertEqual(ends(replayed), [("q", "COMPLETED", None, None)])

    def test_a_number_out_of_range_names_the_range(self):
        events = trace((0, "load", {"cpu": 101}))
        self.assert_run(self.run_replay("ADD SERVICE S;", events), 2, "from 0 to 100\n")

    def test_a_plan_is_found_from_the_trace_or_by_its_whole_path(self):
        plan = self.write("day/plans/q.txt", sample("neoview/neoview_n.txt"))
        events = []
        for query, path in enumerate(["plans/q.txt", str(plan)]):
            events.append((0, "prepare", {"query": query, "plan": path}))
            events.append((0, "execute", {"query": query, "seconds": 1}))
        rules = self.write("r.wms", 'ADD RULE COMP R (TABLE "claim", REJECT);')
        replayed = report("replay", "-r", rules, self.write("day/t.jsonl", trace(*events)))
        self.assertEqual([query["state"] for query in replayed["queries"]], ["REJECTED"] * 2)

    def test_csv_cells_are_not_formulas(self):
        events = trace(
            (0, "prepare", {"query": '=cmd|"x",y'}),
            (0, "execute", {"query": '=cmd|"x",y', "seconds": 1.5}),
        )
        (row,) = csv.DictReader(
            self.run_replay("ADD SERVICE S;", events, "-f", "csv").stdout.splitlines()
        )
        self.assertEqual(
            (row["id"], row["executed_seconds"], row["statement"]), ('\'=cmd|"x",y', "1.5", "")
        )

    def test_a_script_without_effect_is_refused(self):
        self.assert_run(self.run_replay("-- nothing", TEN_MINUTES), 2, "would let anything run")

    def test_no_random_trace_loses_an_execution(self):
        rng = random.Random(3)
        clients = [
            {"login": "ROLE.ANALYST", "dsn": "warehouse"},
            {"appl": "Loader.exe"},
            {"appl": "Sales Board"},
        ]
        events = [
            (25200, "connect", {"connection": n, **client}) for n, client in enumerate(clients)
        ]
        for n in range(12):
            estimates = {"EST_TOTAL_TIME": 10 * n, "EST_USED_ROWS": 10**n}
            events.append(
                (
                    25200,
                    "prepare",
                    {"query": n, "connection": n % 3, "type": "insert", "estimates": estimates},
                )
            )
        for time in range(25200, 45200, 10):
            query = {"query": rng.randrange(12)}
            execute = (
                "execute",
                {
                    **query,
                    "seconds": rng.choice([0, 1, 90, 900]),
                    "memory_kb": 10 ** rng.randrange(9),
                },
            )
            others = [
                ("load", {"cpu": rng.randrange(100)}),
                *((name, query) for name in ("hold", "release", "cancel")),
            ]
            events.append((time, *rng.choice([execute] * 3 + others)))
        replayed = report("replay", "-r", SITE, "-", stdin=trace(*events))
        self.assertEqual(replayed["errors"], [])
        reported = sum(
            max(1, query["executions"]) + query.get("stuck_behind", 0)
            for query in replayed["queries"]
        )
        self.assertEqual(reported, sum(event[1] == "execute" for event in events))
