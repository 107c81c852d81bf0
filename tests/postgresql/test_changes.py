"""Something changes on a live server, and diff or the findings say what."""

import re

from harness import Case, plans_of, report, run
from server import start_shop

FORMATS = ("TEXT", "JSON")
LOOKUPS = [
    "SELECT * FROM orders WHERE customer_id = 3",
    "SELECT * FROM customer c JOIN orders o ON o.customer_id = c.id WHERE c.id = 7",
    "SELECT * FROM orders WHERE id = 7",
]


def setUpModule():
    global server
    server = start_shop()
    # diff and the findings pass over what is small.
    server.psql(
        """INSERT INTO orders (id, customer_id, total, note)
           SELECT i, i % 9000 + 2000, i % 500, 'note ' || i FROM generate_series(30001, 210000) i;
           VACUUM ANALYZE orders"""
    )


def dump(change, queries, options):
    """The plans after a change, which is then undone."""
    explains = "".join(f"EXPLAIN ({options}) {query};\n" for query in queries)
    return server.psql(f"BEGIN; {change};\n\\set ECHO queries\n{explains}")


class Diff(Case):
    def dumps(self, change, queries, layout, before=""):
        return [
            self.write(name, dump(step, queries, f"FORMAT {layout}"))
            for name, step in (("old", before), ("new", f"{before}; {change}"))
        ]

    def statuses(self, paths):
        return [pair["status"] for pair in report("diff", *paths)["pairs"]]

    def assert_one_shape(self, paths):
        self.assertNotEqual(*(re.sub(r"\(cost.*", "", path.read_text()) for path in paths))
        self.assertEqual([group["count"] for group in report("top", *paths)["groups"]], [2])
        self.assert_run(run("diff", *paths), 0)

    def test_a_dropped_index_is_a_regression(self):
        for layout in FORMATS:
            paths = self.dumps("DROP INDEX orders_customer", LOOKUPS, layout)
            result = run("diff", *paths)
            self.assert_run(result, 1)
            self.assertRegex(
                result.stdout, r"\borders\b.*orders_customer|orders_customer.*\borders\b"
            )
            self.assertEqual(self.statuses(paths), ["regressed", "regressed", "same"])

    def test_a_fresh_analyze_passes(self):
        more = "INSERT INTO orders SELECT id + 20000, customer_id FROM orders WHERE id <= 1500"
        for layout in FORMATS:
            old, new = self.dumps("ANALYZE orders", LOOKUPS, layout, before=more)
            self.assertNotEqual(old.read_text(), new.read_text())
            self.assert_run(run("diff", old, new), 0)

    def test_text_and_json_compare_as_the_same(self):
        paths = [self.write(name, dump("", LOOKUPS, f"FORMAT {name}")) for name in FORMATS]
        self.assertEqual(self.statuses(paths), ["same"] * 3)

    def test_a_new_partition_keeps_the_shape(self):
        grow = """CREATE TABLE event_0 PARTITION OF event FOR VALUES FROM (-10) TO (0);
                  INSERT INTO event SELECT i, -1, i % 7 FROM generate_series(6001, 8000) i;
                  ANALYZE event_0"""
        for query in (
            "SELECT * FROM event",
            "SELECT * FROM event WHERE id = 5",
            "SELECT * FROM event JOIN event other USING (id) WHERE event.id = 5",
        ):
            for layout in FORMATS:
                with self.subTest(query, layout=layout):
                    self.assert_one_shape(self.dumps(grow, [query], layout))

    def test_pruning_to_another_partition_keeps_the_shape(self):
        self.assert_one_shape(
            [
                self.write(str(day), dump("", [f"SELECT * FROM event WHERE day = {day}"], "COSTS"))
                for day in (5, 25)
            ]
        )


class Findings(Case):
    def test_each_is_found_in_either_format_and_only_with_its_cause(self):
        scarce = "SET work_mem = '64kB'"
        ample = "SET work_mem = '64MB'"
        bitmap = "SET enable_seqscan = off; SET enable_indexscan = off; SET random_page_cost = 0.1"
        parallel = "SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0"
        keys = "SELECT id FROM orders WHERE id < 3000"
        for id, query, cause, no_cause in [
            ("spill", "SELECT * FROM orders ORDER BY customer_id + 1", scarce, ample),
            ("spill", "SELECT count(*) FROM orders a JOIN orders b USING (note)", scarce, ample),
            (
                "lossy-bitmap",
                "SELECT sum(total) FROM orders WHERE id > 9",
                f"{bitmap}; {scarce}",
                f"{bitmap}; {ample}",
            ),
            ("rows-removed", LOOKUPS[0], "DROP INDEX orders_customer", ""),
            ("heap-fetches", keys, "INSERT INTO orders SELECT generate_series(-2000, -1)", ""),
            (
                "workers-not-launched",
                "SELECT count(*) FROM orders",
                f"{parallel}; SET max_parallel_workers = 0",
                parallel,
            ),
            ("disabled-node", "SELECT name FROM region", "SET enable_seqscan = off", ""),
        ]:
            for layout in FORMATS:
                with self.subTest(id, layout=layout):
                    server.psql("VACUUM (INDEX_CLEANUP on) orders")  # What was undone leaves rows.
                    for change, is_found in ((no_cause, False), (cause, True)):
                        (plan,) = plans_of(dump(change, [query], f"ANALYZE, FORMAT {layout}"))
                        found = [finding["id"] for finding in plan["findings"]]
                        self.assertEqual(id in found, is_found, found)
