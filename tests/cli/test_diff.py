"""`diff`: pairing, the words for each change, and when a change fails."""

import random
import re
import unittest

from harness import CORPUS, Case, report, run
from random_plans import Op, above, finish, formatted, listing, random_plan, scan, session


def access(table, rows=5000, **facts):
    return above("partition_access", scan(table, rows, **{"full": False, **facts}))


def join(outer, inner, name="hybrid_hash_join"):
    return Op(name, 4000, [outer, inner])


def gather(child, senders=8, **facts):
    return above("esp_exchange", child, senders=senders, **facts)


def base(orders=None, method="hybrid_hash_join", part=None, senders=8):
    inner = join(orders or access("ORDERS"), access("CUSTOMER", 700), method)
    return gather(join(inner, part or access("PART", 300)), senders)


def dump(top, name="Q", sql="select * from orders where a = 1;"):
    return listing(finish(top), name, sql)


class Diff(Case):
    def diff(self, old, new, *options):
        return run("diff", self.write("old.txt", old), self.write("new.txt", new), *options)

    def pairs(self, old, new, *options):
        shown = report("diff", self.write("old.txt", old), self.write("new.txt", new), *options)
        self.assertEqual(shown["errors"], [])
        return shown["pairs"]

    def test_each_seeded_change_is_named_and_nothing_else(self):
        swapped = gather(join(join(access("ORDERS"), access("PART", 300)), access("CUSTOMER", 700)))
        flipped = gather(join(join(access("CUSTOMER", 700), access("ORDERS")), access("PART", 300)))
        cases = [
            (
                base(method="merge_join"),
                {"join_method"},
                "changed a hash join to a merge join of ORDERS, CUSTOMER",
            ),
            (swapped, {"join_order"}, "ORDERS, CUSTOMER, PART → ORDERS, PART, CUSTOMER"),
            (flipped, {"join_order"}, "ORDERS, CUSTOMER → CUSTOMER, ORDERS"),
            (
                base(access("ORDERS", full=True)),
                {"full_scan"},
                "gained a full scan of ORDERS: range scan → full scan",
            ),
            (base(above("sort", access("ORDERS"))), {"sort"}, "gained a sort of ORDERS"),
            (
                base(part=gather(access("PART", 300), 1, broadcast=True)),
                {"broadcast", "fragments"},
                "gained a broadcast of PART",
            ),
            (base(senders=2), {"parallelism"}, "lost parallelism: 8 → 2 parallel instances"),
            (
                base().children[0],
                {"parallelism", "fragments", "operators"},
                "changed the number of fragments: 5 → 4",
            ),
            (base(part=access("STOCK", 300)), {"table"}, "gained a scan of STOCK"),
        ]
        for top, kinds, words in cases:
            with self.subTest(words):
                [pair] = self.pairs(dump(base()), dump(top))
                self.assertEqual(pair["status"], "changed")
                self.assertEqual({change["kind"] for change in pair["changes"]}, kinds)
                self.assertIn(words, "\n".join(change["message"] for change in pair["changes"]))

    def test_lost_parallelism_gives_the_widest_fragment_and_not_the_sum(self):
        narrow = base(part=gather(access("PART", 300), 6), senders=6)
        self.assert_run(self.diff(dump(base()), dump(narrow)), 0, "lost parallelism: 8 → 6 ")

    def test_a_better_access_path_is_named(self):
        result = self.diff(dump(base(access("ORDERS", full=True))), dump(base()))
        self.assert_run(result, 0, "changed the access path to ORDERS: full scan → range scan")

    def test_lost_indexes_are_grouped_by_cause(self):
        for n in range(41):
            indexed = above("partition_access", Op("index_scan", 50, table="OX2"))
            sql = f"select c{n} from orders;"
            self.write(f"old/q{n}.txt", session(finish(indexed), "Q", sql))
            self.write(f"new/q{n}.txt", session(finish(access("ORDERS", 9e6, full=True)), "Q", sql))
        result = run("diff", self.folder / "old", self.folder / "new")
        self.assert_run(
            result, 1, "41 plans lost index OX2 (41 regressed)", "lost index OX2 on ORDERS"
        )

    def test_it_takes_both_the_ratio_and_the_floor_to_fail(self):
        cases = [
            (1e6, 2.9e6, [], "same"),
            (1e6, 3.1e6, [], "regressed"),
            (10, 5e4, [], "same"),
            (3.1e6, 1e6, [], "improved"),
            (1e6, 1.9e6, ["--ratio", "1.5"], "regressed"),
            (10, 5e4, ["--floor", "est_peak_rows=1000"], "regressed"),
        ]
        for old, new, options, status in cases:
            with self.subTest((old, new, options)):
                texts = [
                    dump(access("ORDERS", rows), sql=f"select * from orders where a = {rows};")
                    for rows in (old, new)
                ]
                self.assertEqual(self.pairs(*texts, *options)[0]["status"], status)
                self.assert_run(self.diff(*texts, *options), int(status == "regressed"))

    def test_growth_of_the_data_has_a_wider_ratio_unless_one_is_given(self):
        old, grown, exploded = (dump(access("ORDERS", rows)) for rows in (1e6, 11e6, 13e6))
        self.assert_run(self.diff(old, grown), 0, "1 same")
        self.assert_run(self.diff(old, exploded), 1, "1 regressed")
        self.assert_run(self.diff(old, grown, "--ratio", "10"), 1, "1 regressed")

    def test_adding_and_reordering_statements_shifts_no_pair(self):
        rng = random.Random(3)
        plans = [
            session(random_plan(rng), "XX", f"select c{n} from t where a = {n};") for n in range(30)
        ]
        new = [re.sub(r"a = \d+", "a = 'x'", plan) for plan in rng.sample(plans, len(plans))]
        new.insert(4, session(random_plan(rng), "XX", "select extra from t;"))
        statuses = [pair["status"] for pair in self.pairs("".join(plans), "".join(new))]
        self.assertEqual(statuses, ["same"] * 4 + ["added"] + ["same"] * 26)

    def test_an_edited_statement_pairs_by_name(self):
        [pair] = self.pairs(dump(base()), dump(base(), sql="select b from orders;"))
        self.assertEqual(pair["status"], "same")

    def test_a_missing_plan_fails_even_if_another_takes_its_place(self):
        other = dump(access("STOCK"), sql="select * from stock;")
        self.assert_run(
            self.diff(dump(base()), other), 1, "old.txt:1: missing", "1 added, 1 missing"
        )
        self.assert_run(self.diff(dump(base()), other, "--allow-missing"), 0, "1 missing")
        self.write("a/q.txt", dump(base()))
        for side in "ab":
            self.write(f"{side}/r.txt", other)
        self.assert_run(run("diff", self.folder / "a", self.folder / "b"), 1, "q.txt:1: missing")

    def test_tables_that_differ_in_a_digit_do_not_tie_two_statements_together(self):
        old = dump(access("T1"), sql="select * from T1;")
        new = dump(access("T2"), sql="select * from T2 order by b;")
        self.assert_run(self.diff(old, new), 1, "1 added, 1 missing")

    def test_layouts_mix_and_one_prepare_counts_once(self):
        for seed in range(40):
            root = random_plan(random.Random(seed))
            brief = session(root, "Q", "select 1;")
            both = brief + ">>explain Q;\n" + listing(root, "Q", "select 1;")
            [pair] = self.pairs(brief, both)
            self.assertEqual((pair["status"], pair["new"]["layout"]), ("same", "n"), seed)

    def test_a_plan_without_estimates_is_undecided(self):
        def masked(top):
            return re.sub(r"\d\.\d\dE\+\d+", "1.00E+002", formatted(finish(top)))

        old, new = masked(base().children[0]), masked(base(method="merge_join").children[0])
        self.assert_run(self.diff(old, new), 3, "no estimate in common")
        self.assert_run(self.diff(old, new, "--undecided", "warn"), 0)
        self.assert_run(self.diff(old, old), 3)

    def test_a_lost_join_predicate_is_named(self):
        old = dump(join(access("ORDERS"), access("PART")))
        self.assert_run(
            self.diff(old, old.replace("hash_join_predicates", "some_other_predicate")),
            0,
            "gained a cross product",
        )

    def test_an_edit_holds_no_part_of_a_literal_with_an_escaped_quote(self):
        edited = dump(access("ORDERS", 5e9), sql="select * from orders where a = 'O\\' secret x';")
        result = self.diff(dump(access("ORDERS")), edited)
        self.assert_run(result, 1, "regressed")
        self.assertNotIn("secret", result.stdout)

    def test_an_unreadable_side_is_an_error(self):
        self.assert_run(self.diff(dump(base()), "nothing here\n"), 2, "new.txt", "missing")


@unittest.skipUnless(CORPUS, "needs a corpus")
class RealPlans(Case):
    def test_none_regresses_against_itself_or_a_shaken_copy(self):
        def shake(match):
            """Within 10%, in as many columns, and alike wherever the engine repeats a figure."""
            old = match["n"]
            value = float(old.replace(",", "")) * random.Random(old).uniform(0.91, 1.09)
            new = f"{value:{',' * (',' in old)}.{len(old.partition('.')[2])}f}"
            keeps_form = len(new) == len(old) and old not in ("1.00", "1.0000000")
            return match[0].replace(old, new) if keeps_form else match[0]

        estimates = [
            r"(?P<n>\d\.\d+)[Ee]\+\d",
            r"(?:rows=|\.\.|\"Plan Rows\": |\"Total Cost\": )(?P<n>[1-9]\d+(\.\d+)?)\b",
            r"(?:ROWS_OUT|ROWS/REQUEST|EST_TOTAL_COST|rows_accessed) [. ]* (?P<n>\d[\d,]*(\.\d+)?)$",
            r"(?:Total Cost:|Estimated number of rows:)\s+(?P<n>\d[\d.]*)$",
        ]
        shaken = 0
        for path in CORPUS.rglob("*"):
            if path.is_file():
                text = original = path.read_bytes().decode("latin-1")
                for pattern in estimates:
                    text = re.sub(pattern, shake, text, flags=re.M)
                text = re.sub(r"= '[A-Za-z]+'", lambda m: m[0].swapcase(), text)
                shaken += text != original
                self.write(path.relative_to(CORPUS), text.encode("latin-1"))
        self.assertGreater(shaken, 100)
        for copy in (CORPUS, self.folder):
            pairs = report("diff", CORPUS, copy)["pairs"]
            self.assertGreater(len(pairs), 500)
            others = [
                (p["status"], (p["new"] or p["old"])["file"], p["changes"])
                for p in pairs
                if p["status"] not in ("same", "undecided") or p["changes"]
            ]
            self.assertEqual(others, [])

    def test_a_real_change_of_release(self):
        """The later release aggregates where it scans, and no longer repartitions a billion rows."""
        folder = CORPUS / "trafodion/seabase"
        old, new = folder / "EXPECTED016.2014", folder / "EXPECTED016"
        self.assert_run(
            run("diff", old, new),
            0,
            "7 improved",
            "got a lower EST_EXCHANGED_ROWS",
            "lost operators: esp_exchange",
        )
        self.assert_run(run("diff", new, old), 1, "7 regressed")
