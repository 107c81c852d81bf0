"""Past a limit the refusal is quick and clear; within the limits, size and depth do no harm."""

import gzip
import json
import random
import re
import resource
import subprocess
import unittest
from pathlib import Path

import db2_reports
import random_plans
from commands import formats, readers
from harness import PLANGATE, ROOT, SANITIZED, TESTDATA, Case, run, sample

MIB = 1 << 20
RULE = "ADD RULE COMP big (EST_USED_ROWS > 5, REJECT);\n"
F_HEADING = "LC RC OP OPERATOR OPT DESCRIPTION CARD\n"
NODE = "Sort  (cost=1.00..2.00 rows=5 width=4)"


def cap_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (200, 200) if SANITIZED else (20, 20))
    if not SANITIZED:  # A sanitizer reserves terabytes, and has larger frames.
        resource.setrlimit(resource.RLIMIT_AS, (512 * MIB, 512 * MIB))
        resource.setrlimit(resource.RLIMIT_STACK, (MIB, MIB))


def run_capped(*arguments, **options):
    return run(*arguments, "--jobs=1", preexec_fn=cap_resources, **options)


def bomb(head, filler):
    """A small gzip file that holds `head` and then 1 GiB of `filler`."""
    return (
        gzip.compress(head.encode()) + gzip.compress(filler.encode() * (MIB // len(filler))) * 1024
    )


class PastTheLimits(Case):
    def assert_refused(self, content, *mentions, command=("check",)):
        self.assert_run(run_capped(*command, self.write("input", content)), 2, *mentions)

    def test_a_long_line(self):
        self.assert_refused("x" * (9 * MIB), "limit of 8 MiB")
        for arguments in readers(self.write("line.gz", bomb("", "x"))):
            self.assert_run(run_capped(*arguments), 2, "limit of 8 MiB")

    def test_a_long_line_in_a_trace(self):
        trace = bomb('{"time": 0, "event": "load", "cpu": 1}\n{"time": "', "x")
        replay = ("replay", "-r", ROOT / "examples/site.wms")
        self.assert_refused(trace, ":2:", "limit of 8 MiB", command=replay)

    def test_too_many_subplans(self):
        for label in ("CTE c", "SubPlan "):
            subplans = "".join(f"  {label}{n}\n    ->  Result{NODE[4:]}\n" for n in range(45000))
            self.assert_refused(f"Result{NODE[4:]}\n{subplans}", "limit of 2000")

    def test_a_plan_without_end(self):
        words = "x" * 200
        for layout, (head, filler) in {
            "f": (F_HEADING, f". . 1 file_scan {words} 1.00E+000\n"),
            "n": ("ROOT ===== SEQ_NO 2 ONLY CHILD 1\nDESCRIPTION\n", f"  key ... {words}\n"),
            "function": ("SEQ_NUM OPERATOR\n------- --------\n", f"      1 FILE_SCAN {words}\n"),
            "exfmt": ("Plan Details:\n", f"\t{words}\n"),
            "expln": ("Estimated Cost = 5\n", f"| {words}\n"),
            "text": (NODE + "\n", f"  Filter: {words}\n"),
            "json": ('[\n{\n"Plan": {\n"Node Type": "Result",\n"Output": [\n', f'"{words}",\n'),
        }.items():
            with self.subTest(layout=layout):
                self.assert_refused(bomb(head, filler), "limit of 64 MiB")

    def test_too_many_operators(self):
        many = range(1, 100_002)
        scan = '{"Node Type": "Result"}'
        for layout, text in {
            "f": F_HEADING + "".join(f"{i + 1} . {i} sort 1.00E+000\n" for i in many),
            "exfmt": "Plan Details:\n"
            + "".join(f"{i}) SORT: (Sort)\nCumulative Total Cost: 1\n" for i in many),
            "text": NODE.replace("Sort", "Append") + f"\n  ->  {NODE}" * len(many),
            "json": '[{"Plan": {"Node Type": "Append", "Plans": [%s]}}]'
            % ",\n".join([scan] * len(many)),
        }.items():
            with self.subTest(layout=layout):
                self.assert_refused(text, "limit of 100000")

    def test_too_many_details(self):
        for layout, (head, detail, tail) in {
            "n": ("SORT ===== SEQ_NO 1 NO CHILDREN\nDESCRIPTION\n", "  a ... b\n", ""),
            "exfmt": ("Plan Details:\n1) RETURN: (Return)\n", "a:1\n", ""),
            "expln": (
                "Estimated Cost = 5\nEstimated Cardinality = 5\nAccess Table Name = A.B\n",
                "|  a\n",
                "End of section",
            ),
            "text": (NODE + "\n", "  a: b\n", ""),
            "json": ('[{"Plan": {"Node Type": "Result", "Output": [\n', "{},\n", "1]}}]"),
        }.items():
            with self.subTest(layout=layout):
                self.assert_refused(head + detail * 5_000_000 + tail, "limit of 2000000")

    def test_tabs_count_as_the_blanks_that_they_stand_for(self):
        self.assert_refused(F_HEADING + (". . 1 sort" + "\t" * MIB + "1\n") * 9, "limit of 64 MiB")

    def test_a_large_script(self):
        self.assert_refused(bomb(RULE, "-- more\n"), "limit of 16 MiB", command=["rules"])

    def test_too_many_rules(self):
        script = "".join(RULE.replace("big", f"r{i}") for i in range(1001))
        self.assert_refused(script, ":1001:", "1000", command=["rules"])

    def test_obey_nests_32_deep(self):
        for depth in range(33):
            self.write(f"{depth}.wms", f"OBEY {depth + 1}.wms\n")
        self.write("33.wms", RULE)
        self.assert_run(run_capped("rules", self.folder / "1.wms"), 0, "BIG")
        self.assert_run(run_capped("rules", self.folder / "0.wms"), 2, "limit of 32")

    def test_obey_that_doubles_at_each_level(self):
        for depth in range(30):
            self.write(f"{depth}.wms", f"OBEY {depth + 1}.wms\n" * 2)
        self.write("30.wms", "")
        self.assert_run(run_capped("rules", self.folder / "0.wms"), 2, "limit of 16 MiB")

    def test_a_large_site_file(self):
        sizes = self.write("sizes.gz", bomb("", "orders,5\n"))
        self.assert_run(run_capped("check", "--table-sizes", sizes, "-"), 2, "limit of 256 MiB")


class WithinTheLimits(Case):
    def test_a_chain_of_9999_operators_in_each_layout(self):
        root = random_plans.chain(9999)
        for layout, text in {
            "f": random_plans.formatted(root),
            "n": random_plans.listing(root),
            "function": random_plans.function_table({"S": root}, random.Random(1)),
            "exfmt": db2_reports.exfmt(db2_reports.from_random(root)),
        }.items():
            with self.subTest(layout=layout):
                plan = json.loads(
                    run_capped("check", "-f", "jsonl", self.write("chain", text)).stdout
                )
                self.assertEqual(plan["estimates"]["NUM_OPERATORS"]["value"], 9999)

    def test_json_as_deep_as_the_limit_on_operators(self):
        figures = '"Total Cost": 1, "Plan Rows": 1'
        level = '{"Node Type": "Sort", %s, "Plans": [\n' % figures
        leaf = '{"Node Type": "Result", %s}' % figures
        text = '[{"Plan": ' + level * 99_999 + leaf + "]}" * 99_999 + "}]"
        plan = json.loads(run_capped("check", "-f", "jsonl", self.write("chain", text)).stdout)
        self.assertEqual(plan["estimates"]["NUM_OPERATORS"]["value"], 100_000)

    def test_postgresql_text_as_deep_as_its_indentation_lets_it_be(self):
        below = "".join(f"{' ' * (6 * depth + 2)}->  {NODE}\n" for depth in range(3999))
        text = NODE + "\n" + "Result".join(below.rsplit("Sort", 1))
        self.assert_run(run_capped("check", self.write("chain", text)), 0, "1 admitted")

    def test_a_chain_of_9999_operators_in_every_command_and_format(self):
        # With statistics for the same statement, so that it can be replayed too.
        listing = random_plans.listing(
            random_plans.chain(9999), "Q1", "select * from loan where town = 'Ely';"
        )
        statistics = sample("statistics/ten_minutes.txt").partition(">>get statistics")
        for arguments in readers(self.write("chain", listing + "".join(statistics[1:]))):
            for name in formats(arguments[0]):
                with self.subTest(command=arguments[0], format=name):
                    result = run_capped(*arguments, "-f", name, "-o", self.folder / "report")
                    self.assertNotEqual(result.returncode, 2, result.stderr)
                    self.assertLess((self.folder / "report").stat().st_size, 50 * MIB)

    @unittest.skipIf(SANITIZED, "a sanitizer holds on to freed memory")
    def test_memory_does_not_grow_with_a_stream(self):
        for path in [
            TESTDATA / name
            for name in (
                "neoview/neoview_f.txt",
                "neoview/neoview_n.txt",
                "db2/partitioned_exfmt.txt",
                "postgresql/subplans.txt",
            )
        ]:
            with self.subTest(file=path.name), subprocess.Popen(
                [PLANGATE, "check", "-j2", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
            ) as process:
                text = path.read_bytes()
                peaks = []
                for size in (8 * MIB, 56 * MIB):
                    process.stdin.write(text * (size // len(text)))
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    peaks.append(int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024)
                self.assertLess(peaks[1], min(peaks[0] + 4 * MIB, 32 * MIB))
