"""`top`."""

from harness import Case, report, run
from random_plans import above, finish, listing, scan, session


def dump(table, rows, literal, sort=False, full=True):
    top = scan(table, rows, full=full)
    return listing(
        finish(above("sort", top) if sort else top),
        "XX",
        f"select * from {table} where a = '{literal}';",
    )


WORKLOAD = (
    dump("ORDERS", 1e5, "secret")
    + dump("PART", 4e5, "b", full=False)
    + dump("ORDERS", 2e5, "c")
    + dump("ORDERS", 3e5, "d")
    + dump("ORDERS", 1e3, "e", sort=True)
)


class Top(Case):
    def test_groups_by_statement_and_shape_heaviest_first(self):
        shown = report("top", "-", "--by", "est_used_rows", stdin=WORKLOAD)
        figures = [
            (
                g["count"],
                g["total"]["EST_USED_ROWS"]["value"],
                g["worst"]["EST_USED_ROWS"]["value"],
                g["flips"],
            )
            for g in shown["groups"]
        ]
        self.assertEqual(figures, [(3, 6e5, 3e5, True), (1, 4e5, 4e5, False), (1, 1e3, 1e3, True)])
        worst_line = report("show", "-", stdin=WORKLOAD)["plans"][3]["line"]
        self.assertEqual(shown["groups"][0]["line"], worst_line)
        tables = [
            (t["table"], t["scans"], t["full_scans"], t["rows"]["value"])
            for t in shown["summary"]["tables"]
        ]
        self.assertEqual(tables, [("ORDERS", 4, 4, 601000), ("PART", 1, 0, 4e5)])

    def test_peaks_and_counts_are_not_summed(self):
        orders = report("top", "-", "--by", "est_used_rows", stdin=WORKLOAD)["groups"][0]
        totals = [orders["total"][name]["value"] for name in ("EST_PEAK_ROWS", "NUM_OPERATORS")]
        self.assertEqual(totals, [3e5, 2])
        by_peak = ["top", "-", "--by", "est_peak_rows"]
        self.assertEqual(
            [g["count"] for g in report(*by_peak, stdin=WORKLOAD)["groups"]], [1, 3, 1]
        )
        self.assertNotIn("total", run(*by_peak, stdin=WORKLOAD).stdout)

    def test_the_worst_plan_is_one_that_has_the_estimate(self):
        self.write("a.txt", "explain (costs off) select 1;\nSeq Scan on t\n")
        costed = self.write(
            "b.txt", "explain select 1;\nSeq Scan on t  (cost=0.00..9.00 rows=5 width=4)\n"
        )
        self.write("c.txt", costed.read_text().replace("9.00", "3.00"))
        [group] = report("top", self.folder, "--by", "est_cost")["groups"]
        self.assertEqual((group["count"], group["file"]), (3, str(costed)))

    def test_text_names_flips_and_masks_literals(self):
        result = run("top", "-", "--limit", "1", stdin=WORKLOAD)
        self.assert_run(
            result,
            0,
            "by EST_COST",
            "1 of 3 groups",
            "flip between shapes",
            "5 plans of 2 statements",
        )
        self.assertNotIn("secret", result.stdout)
        self.assertNotIn("PART", result.stdout)

    def test_one_prepare_counts_once_by_its_richest_rendering(self):
        root = finish(scan("ORDERS", 5))
        text = (
            session(root, "Q", "select 1;")
            + session(root, "R", "select b;")
            + ">>explain Q;\n"
            + listing(root, "Q", "select 1;")
        )
        shown = report("top", "-", stdin=text)
        self.assertEqual(
            sorted((g["name"], g["layout"], g["count"]) for g in shown["groups"]),
            [("Q", "n", 1), ("R", "f", 1)],
        )
        self.assertEqual(shown["summary"]["by"], "EST_PEAK_ROWS")

    def test_costs_in_different_units_are_ranked_apart(self):
        self.write("a.txt", WORKLOAD)
        self.write("b.txt", "Seq Scan on t  (cost=0.00..9.00 rows=5 width=4)\n")
        command = ["top", self.folder, "--by", "est_cost", "--limit", "1"]
        self.assert_run(run(*command), 0, "in cost units\n", "in seconds (1 of 3")
        units = [group["total"]["EST_COST"]["unit"] for group in report(*command)["groups"]]
        self.assertEqual(units, ["cost units", "seconds"])

    def test_an_unknown_count_of_full_scans_is_not_zero(self):
        text = session(finish(scan("ORDERS", 5, full=False)), "Q", "select 1;")
        [table] = report("top", "-", stdin=text)["summary"]["tables"]
        self.assertEqual((table["full_scans"], table["unknown_scans"]), (None, 1))
        self.assertRegex(run("top", "-", stdin=text).stdout, r" 1 +\? +ORDERS")

    def test_plans_without_sql_do_not_flip(self):
        scans = ["Seq Scan on t", "Index Scan using i on t", "Seq Scan on t"]
        text = "".join(f"{name}  (cost=0.00..9.00 rows=5 width=4)\n(1 row)\n\n" for name in scans)
        groups = report("top", "-", stdin=text)["groups"]
        self.assertEqual([(g["count"], g["flips"]) for g in groups], [(2, False), (1, False)])

    def test_plans_that_do_not_stay_in_memory_come_back_whole_from_a_pipe(self):
        text = "".join(dump(f"T{i}", 1000 + i, "x" * 2000) for i in range(3000))
        groups = report("top", "-", "--by", "est_used_rows", "--limit", "2", stdin=text)["groups"]
        self.assertEqual(
            [group["statement"] for group in groups],
            [f"select * from T{i} where a = ?;" for i in (2999, 2998)],
        )
        pairs = report("diff", self.write("old.txt", text), "-", stdin=text)["summary"]
        self.assertEqual(pairs["same"], 3000)

    def test_a_misspelt_estimate_is_refused(self):
        self.assert_run(run("top", "-", "--by", "est_cots"), 2, "did you mean EST_COST?")
