"""Each finding on a plan made to show it, and its silence on the same plan made small."""

import json
import re
import unittest

from harness import CORPUS, ROOT, Case, plans_of, report, run
from random_plans import Op, above, finish, formatted, listing, scan


def access(table, rows, **facts):
    return above("partition_access", scan(table, rows, **facts))


def keyed(table, rows):
    return access(table, rows, full=False)


def exchange(child, senders=4, **facts):
    return above("esp_exchange", child, senders=senders, **facts)


def join(name, rows, outer, inner):
    return Op(name, rows, [outer, inner])


def neoview(top):
    return listing(finish(top))


def with_token(text, operator, token):
    return re.sub(rf"({operator} =.*?DESCRIPTION\n)", rf"\1  {token}\n", text, 1, re.S)


def ran(node, *details, rows=1000, actual=1000):
    return (
        f"{node}  (cost=0.00..10.00 rows={rows:.0f} width=4) (actual time=0.1..9.0 rows={actual:.0f} loops=1)\n"
        + "".join(f"  {line}\n" for line in details)
    )


def below(text):
    return ["->  " + text.splitlines()[0], *("    " + line for line in text.splitlines()[1:])]


def lookups(outer, rows):
    text = neoview(join("nested_join", rows, outer, keyed("ORDERS", 1)))
    return text.replace(
        "subset scan of table NEO.SHOP.ORDERS", "unique access of table NEO.SHOP.ORDERS"
    )


def filtered(condition, n, table="t"):
    return ran(
        f"Seq Scan on {table}",
        f"Filter: {condition}",
        f"Rows Removed by Filter: {n:.0f}",
        rows=1,
        actual=1,
    )


def over(node, text, *details, rows=5):
    return ran(node, *details, *below(text), rows=rows, actual=rows)


def table_of(n):
    return ran("Seq Scan on t", rows=n, actual=n)


# A plan of n rows, the operator to blame, and the evidence when n is 20 million.
CASES = {
    "full-scan": (lambda n: neoview(access("ORDERS", n)), "file_scan", "reads 20,000,000 rows"),
    "few-rows-kept": (
        lambda n: neoview(access("ORDERS", 5, accessed=n, full=False)),
        "file_scan",
        "20,000,000 rows to keep 5",
    ),
    "repeated-scan": (
        lambda n: neoview(join("nested_join", 1, keyed("PART", n / 100), access("NATION", 100))),
        "file_scan",
        "200,000 times",
    ),
    "row-by-row-write": (
        lambda n: neoview(join("nested_join", n, keyed("PART", n), Op("cursor_update", 1))),
        "cursor_update",
        "20,000,000 times",
    ),
    "selective-filter": (
        lambda n: filtered("((a = 1) AND (b > 2))", 13000 if n > 1e6 else n),
        "seq scan",
        "13,001 rows to keep 1; no index is used to search t (a, b)",
    ),
    "defeated-index": (
        lambda n: filtered("(lower(a) = 'x'::text)", n),
        "seq scan",
        "the function lower hides t.a",
    ),
    "leading-wildcard": (
        lambda n: filtered("(a ~~ '%x'::text)", n),
        "seq scan",
        "the pattern for t.a starts",
    ),
    "or-across-columns": (
        lambda n: filtered("((a = 1) OR (b = 1))", n),
        "seq scan",
        "an OR spans t.a and b",
    ),
    "not-in-subquery": (
        lambda n: ran(
            "Seq Scan on u",
            "Filter: (NOT (hashed SubPlan 1))",
            "SubPlan 1",
            *("  " + line for line in below(table_of(n))),
        ),
        "seq scan",
        "hashes a subquery of 20,000,000 rows",
    ),
    "unpruned-partitions": (
        lambda n: ran(
            "Append",
            *(
                line
                for i in range(1, 6)
                for line in below(filtered("(a = 1)", n / 5, f"t_p{i} t_{i}"))
            ),
        ),
        "append",
        "5 partitions, as the condition on t (a)",
    ),
    "large-offset": (
        lambda n: over("Limit", table_of(n + 5)),
        "limit",
        "skips 20,000,000 rows to return 5",
    ),
    "sort-for-few-rows": (
        lambda n: over("Limit", over("Sort", table_of(n), "Sort Key: a DESC")),
        "sort",
        "20,000,000 rows to return 5; the order is by t.a",
    ),
    "window-for-few-rows": (
        lambda n: over("Limit", over("WindowAgg", table_of(n))),
        "windowagg",
        "20,000,000 rows, of which 5 are kept",
    ),
    "limit-gamble": (
        lambda n: over("Limit", filtered("(a = 1)", n).replace("rows=1 w", "rows=900 w"), rows=1),
        "seq scan",
        "discarded 20,000,000 rows to find 1",
    ),
    "whole-table-write": (
        lambda n: ran("Delete on t", *below(ran("Seq Scan on t", rows=n, actual=n)), rows=0),
        "delete",
        "deletes all 20,000,000 rows",
    ),
    "cross-product": (
        lambda n: formatted(
            finish(join("hybrid_hash_join", n, keyed("PART", n / 20), keyed("NATION", 20)))
        ),
        "hybrid_hash_join",
        "1,000,000 rows with 20",
    ),
    "multiplying-join": (
        lambda n: neoview(
            join("hybrid_hash_join", n, keyed("PART", n / 50), keyed("STOCK", n / 80))
        ),
        "hybrid_hash_join",
        "inputs of 400,000 and 250,000",
    ),
    "many-probes": (lambda n: lookups(keyed("PART", n), n), "nested_join", "20,000,000 times"),
    "index-join": (
        lambda n: lookups(
            above("partition_access", Op("index_scan", n, table="ORDERS", accessed=n, full=False)),
            n,
        ),
        "nested_join",
        "to the table 20,000,000 times",
    ),
    "large-hash-table": (
        lambda n: neoview(join("hybrid_hash_join", n, keyed("PART", n), keyed("STOCK", n))),
        "hybrid_hash_join",
        "table of 20,000,000 rows",
    ),
    "hashes-larger-side": (
        lambda n: neoview(join("hybrid_hash_join", 9, keyed("PART", 9), keyed("STOCK", n))),
        "hybrid_hash_join",
        "probe them with 9",
    ),
    "ordered-hash-join": (
        lambda n: neoview(join("ordered_hash_join", n, keyed("PART", n), keyed("STOCK", n))),
        "ordered_hash_join",
        "20,000,000 rows in memory",
    ),
    "large-broadcast": (
        lambda n: neoview(exchange(above("sort", exchange(keyed("PART", n / 4), broadcast=True)))),
        "esp_exchange",
        "5,000,000 rows, 20,000,000 in all",
    ),
    "large-exchange": (
        lambda n: neoview(exchange(Op("hash_groupby", n, [exchange(keyed("PART", 10 * n))]))),
        "esp_exchange",
        "200,000,000 rows",
    ),
    "repeated-repartitioning": (
        lambda n: neoview(exchange(exchange(exchange(exchange(keyed("PART", n)))))),
        "esp_exchange",
        "60,000,000 rows in all",
    ),
    "master-funnel": (
        lambda n: neoview(Op("hash_groupby", 7, [exchange(keyed("PART", n))])),
        "esp_exchange",
        "for a result of 7",
    ),
    "late-grouping": (
        lambda n: neoview(Op("hash_groupby", 7, [exchange(keyed("PART", n))])),
        "hash_groupby",
        "grouped into 7",
    ),
    "large-sort": (
        lambda n: neoview(above("sort", keyed("PART", n))),
        "sort",
        "sorts 20,000,000 rows",
    ),
    "sort-for-merge-join": (
        lambda n: neoview(
            join("merge_join", 5, above("sort", keyed("PART", n)), keyed("STOCK", 5))
        ),
        "sort",
        "only for a merge join",
    ),
    "serial-plan": (
        lambda n: neoview(above("sort", keyed("PART", n))),
        "root",
        "handles 20,000,000 rows",
    ),
    "too-many-esps": (
        lambda n: neoview(exchange(keyed("PART", 5), senders=int(max(2, n // 25000)))),
        "root",
        "800 parallel instances",
    ),
    "forced-shape": (
        lambda n: with_token(
            neoview(keyed("PART", n)), "ROOT", "must_match ............. forced scan"
        ),
        "root",
        "20,000,000 rows",
    ),
    "uncertain-estimate": (
        lambda n: neoview(keyed("PART", 7)).replace(
            "max_card_est ........... 7", f"max_card_est ........... {10 * n:.0f}"
        ),
        "file_scan",
        "may be 200,000,000",
    ),
    "misestimate": (
        lambda n: ran("Sort", *below(ran("Seq Scan on t", rows=3, actual=n)), rows=3, actual=n),
        "seq scan",
        "the estimate was 3 rows, and 20,000,000 came",
    ),
    "spill": (
        lambda n: ran(
            "Sort",
            f"Sort Method: external merge  Disk: {n / 100:.0f}kB",
            *below(ran("Seq Scan on t")),
        ),
        "sort",
        "200,000 KB",
    ),
    "rows-removed": (
        lambda n: ran("Seq Scan on t", "Filter: (a = 1)", f"Rows Removed by Filter: {n:.0f}"),
        "seq scan",
        "removed 20,000,000 rows, and kept 1,000",
    ),
    "lossy-bitmap": (
        lambda n: ran(
            "Bitmap Heap Scan on t",
            f"Heap Blocks: exact=5 lossy={n / 100:.0f}",
            *below(ran("Bitmap Index Scan on i")),
        ),
        "bitmap heap scan",
        "200,000 blocks",
    ),
    "heap-fetches": (
        lambda n: ran("Index Only Scan using i on t", f"Heap Fetches: {n / 100:.0f}"),
        "index only scan",
        "200,000 times",
    ),
    "workers-not-launched": (
        lambda n: ran(
            "Gather",
            "Workers Planned: 4",
            f"Workers Launched: {1 if n > 1e6 else 4}",
            *below(ran("Parallel Seq Scan on t")),
        ),
        "gather",
        "3 of its planned",
    ),
    "disabled-node": (
        lambda n: ran("Seq Scan on t", f"Disabled: {str(n > 1e6).lower()}"),
        "seq scan",
        "setting",
    ),
    "missing-statistics": (
        lambda n: ">>prepare s from select 1;\n\n"
        + "*** WARNING[6008] Statistics for column (A) from table T were not available.\n\n"
        * (n > 1e6)
        + "--- SQL command prepared.\n>>explain s;\n"
        + neoview(keyed("PART", 7)),
        "root",
        "1 warning",
    ),
}


class Findings(Case):
    def test_each_is_found_where_it_starts_with_its_figures(self):
        for name, (make, operator, evidence) in CASES.items():
            with self.subTest(name):
                [plan] = plans_of(make(2e7))
                [finding] = [f for f in plan["findings"] if f["id"] == name]
                [blamed] = [op for op in plan["operators"] if op["id"] == finding["operator"]]
                self.assertEqual((blamed["name"], blamed["line"]), (operator, finding["line"]))
                self.assertIn(evidence, finding["message"])

    def test_small_plans_have_none(self):
        for name, (make, _, _) in CASES.items():
            with self.subTest(name):
                self.assertEqual(plans_of(make(2000))[0]["findings"], [])

    def test_every_check_has_a_case_and_an_entry_in_the_manual(self):
        sarif = json.loads(run("show", "-", "-f", "sarif", stdin=neoview(keyed("T", 1))).stdout)
        checks = {
            rule["id"] for rule in sarif["runs"][0]["tool"]["driver"]["rules"] if "help" in rule
        }
        self.assertEqual(checks, set(CASES))
        manual = (ROOT / "docs/findings.md").read_text()
        self.assertEqual(set(re.findall(r"^\| `([a-z-]+)`", manual, re.M)), checks)

    def test_show_prints_the_fix_and_no_name_can_steer_a_terminal(self):
        self.assert_run(
            run("show", "-", stdin=filtered("(a = 1)", 13000)), 0, "fix: CREATE INDEX ON t (a);"
        )
        [plan] = plans_of(filtered('("a\x9b2J\u202e" = 1)', 13000))
        [finding] = plan["findings"]
        self.assertIn('t ("a?2J?")', finding["message"])
        self.assertIsNone(finding["fix"])

    def test_rules_test_them_in_three_values(self):
        rules = self.write("r.wms", 'ADD RULE COMP R (FINDING "spill", HOLD);')
        spill = CASES["spill"][0]
        self.assert_run(
            run("check", "-r", rules, "-", stdin=spill(2e7)), 1, "sort #1: it wrote 200,000 KB"
        )
        self.assert_run(run("check", "-r", rules, "-", stdin=spill(2000)), 0)
        self.assert_run(run("check", "-r", rules, "-", stdin=neoview(keyed("T", 1))), 3)

    def test_a_cross_product_is_unknown_without_row_estimates(self):
        rules = self.write("r.wms", 'ADD RULE COMP R (FINDING "cross-product", HOLD);')
        for rows, status in [(100, 3), (200, 0)]:  # 100 on every line marks a masked table.
            plan = finish(join("hybrid_hash_join", rows, keyed("PART", rows), keyed("STOCK", rows)))
            self.assert_run(run("check", "-r", rules, "-", stdin=formatted(plan)), status)

    def test_a_misspelt_id_is_refused(self):
        rules = self.write("r.wms", 'ADD RULE COMP R (FINDING "fullscan", HOLD);')
        self.assert_run(run("rules", rules), 2, 'did you mean "full-scan"?')

    @unittest.skipUnless(CORPUS, "needs a corpus")
    def test_real_small_plans_are_quiet(self):
        sizeless = {"missing-statistics", "disabled-node", "workers-not-launched"}
        for plan in report("show", CORPUS)["plans"]:
            figures = [
                op.get(field) or 0
                for op in plan["operators"]
                for field in ("total_rows", "accessed_rows", "actual_rows")
            ]
            # Oracle does not print the rows that a scan reads, so its cost tells its size.
            if plan["dialect"] == "oracle":
                figures.append(10 * (plan["estimates"]["EST_COST"]["value"] or 0))
            if max(figures) < 1000:
                self.assertLessEqual({f["id"] for f in plan["findings"]}, sizeless, plan["file"])
