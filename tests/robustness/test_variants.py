"""Files as people save them give the result of the clean file, or a message that names the cause."""

import codecs
import json
import re

from harness import ROOT, TESTDATA, Case, plans_of, report, run, sample
from samples import own_plans, real_plans

SITE = ROOT / "examples/site.wms"
PLACES = ("file", "line", "column")


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def with_tabs(line):
    """As unexpand -a does."""
    return "".join(
        re.sub("  +$", "\t", stop) if len(stop) == 8 else stop
        for stop in re.findall(".{1,8}", line.expandtabs())
    )


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "trailing blanks": each_line(lambda line: line + " \t "),
    "no trailing blanks": each_line(str.rstrip),
    "indented": each_line(lambda line: "    " + line),
    "indented by a tab": each_line(lambda line: "\t" + line),
    "tabs for blanks": each_line(with_tabs),
    "blanks for tabs": each_line(str.expandtabs),
    "no final line end": str.rstrip,
    "double spacing": each_line(lambda line: line + "\n"),
    "no blank lines": lambda text: re.sub(r"\n\s*\n", "\n", text),
}
COPIED = {
    "cr": lambda text: text.replace("\n", "\r"),
    "upper case": str.upper,
    "lower case": str.lower,
    "no-break spaces": lambda text: text.replace(" ", "\N{NO-BREAK SPACE}"),
    "colours": each_line(lambda line: f"\033[1;31m{line}\033[m\033[K"),
}
QUOTED = {
    "a title": lambda text: "The nightly load\n================\n\n" + text,
    "in a mail": lambda text: f"```\n{text.rstrip()}\n```\nThanks, and regards\n",
    "no trailer": lambda text: re.sub(r"\n--- (SQL operation|\d+ row).*\s*(>>\s*)?\Z", "\n", text),
}


def gist(value):
    """A report without what a variant may change: places, letter case and runs of blanks."""
    if isinstance(value, dict):
        return {key: gist(item) for key, item in value.items() if key not in PLACES}
    if isinstance(value, list):
        return list(map(gist, value))
    return " ".join(value.lower().split()) if isinstance(value, str) else value


class Variants(Case):
    def assert_no_change(self, command, paths, variants):
        self.assertTrue(paths)
        for path in paths:
            text = path.read_text(errors="replace")
            clean = gist(report(*command, "-", stdin=text))
            for name, change in variants.items():
                with self.subTest(file=path.name, variant=name):
                    varied = gist(report(*command, "-", stdin=change(text)))
                    self.assertEqual(json.dumps(varied, indent=0), json.dumps(clean, indent=0))

    def test_plans(self):
        paths = own_plans("neoview", "db2") + real_plans("db2")
        self.assert_no_change(["show"], paths, SAVED | COPIED | QUOTED)

    def test_oracle_and_impala(self):
        paths = own_plans("oracle", "impala")
        self.assert_no_change(["show"], paths, SAVED | COPIED | QUOTED)

    def test_mysql(self):
        """JSON's keys have their case, and the tabs of batch mode part its cells."""
        for path in own_plans("mysql"):
            text = path.read_text()
            left_out = ["upper case"] * ('":' in text) + ["tabs for blanks"] * ("\t" in text)
            variants = {k: v for k, v in (SAVED | COPIED | QUOTED).items() if k not in left_out}
            self.assert_no_change(["show"], [path], variants)

    def test_boxed_postgresql(self):
        plan = ["Seq Scan on t  (cost=0.00..25.00 rows=5 width=4)", "  Filter: (a = 1)"]
        border = "+" + "-" * 50 + "+\n"
        rows = "".join(f"| {line:48} |\n" for line in plan)
        box = f"{border}| {'QUERY PLAN':^48} |\n{border}{rows}{border}(2 rows)\n"
        self.assert_no_change(["show"], [self.write("box.txt", box)], SAVED)

    def test_statistics(self):
        self.assert_no_change(
            ["replay", "-r", SITE], own_plans("statistics"), SAVED | COPIED | QUOTED
        )

    def test_traces(self):
        self.assert_no_change(["replay", "-r", SITE], [ROOT / "examples/busy-hour.jsonl"], SAVED)

    def test_scripts(self):
        self.assert_no_change(["rules"], [SITE, TESTDATA / "rules/guide.wms"], SAVED | COPIED)

    def test_a_title_in_a_trace_is_an_error_at_its_line(self):
        trace = "Monday\n" + (ROOT / "examples/busy-hour.jsonl").read_text()
        self.assert_run(run("replay", "-r", SITE, "-", stdin=trace), 2, ":1:", "no JSON object")

    def test_a_title_may_precede_a_prompt_but_could_otherwise_be_a_misspelt_command(self):
        self.assert_no_change(["rules"], [SITE], {"a title": QUOTED["a title"]})
        script = "AD RULE COMP big EST_COST > 5 REJECT;\nADD RULE COMP wide NUM_ESPS > 9 HOLD;"
        self.assert_run(run("rules", "-", stdin=script), 2, ":1:")

    def test_a_script_in_utf16(self):
        wide = SITE.read_text().encode("utf-16")
        self.assert_run(run("rules", "-", stdin=wide), 2, "save it as UTF-8")
        self.assertEqual(
            gist(report("rules", "--encoding=UTF-16", "-", stdin=wide)), gist(report("rules", SITE))
        )

    def test_joined_files_that_each_have_a_byte_order_mark(self):
        text = "\ufeff" + sample("neoview/neoview_f.txt")
        first, *others = map(gist, plans_of(text * 100))  # More than one read's worth.
        self.assertEqual(others, [first] * 99)

    def test_names_beyond_ascii(self):
        for file, old, new in [
            ("neoview/neoview_f.txt", "DEPOT", "DÉPÔT"),
            ("neoview/neoview_f.txt", "DEPOT ", "倉庫"),
            ("neoview/neoview_n.txt", "DEPOT", "СКЛАД"),
            ("neoview/neoview_m.txt", "INVOICE", "DÉPÔT"),
            ("db2/partitioned_exfmt.txt", "ORDERS", "AUFTRÄGE"),
            ("db2/federated_expln.txt", "CUSTOMER", "顧客"),
        ]:
            with self.subTest(file=file, name=new):
                clean, varied = (
                    [op["table"] for op in report("show", "-", stdin=text)["plans"][0]["operators"]]
                    for text in (sample(file), sample(file).replace(old, new))
                )
                self.assertNotEqual(varied, clean)
                self.assertEqual(varied, [t and t.replace(old.strip(), new) for t in clean])

    def test_utf16_needs_its_option_and_says_so(self):
        for command, path in [
            *((["show"], path) for path in own_plans("neoview", "db2")),
            (["replay", "-r", SITE], TESTDATA / "statistics/ten_minutes.txt"),
            (["replay", "-r", SITE], ROOT / "examples/busy-hour.jsonl"),
        ]:
            text = path.read_text()
            clean = report(*command, "-", stdin=text)
            for mark, order in [(codecs.BOM_UTF16_LE, "le"), (codecs.BOM_UTF16_BE, "be")]:
                with self.subTest(file=path.name, order=order):
                    wide = mark + text.replace("\n", "\r\n").encode("utf-16-" + order)
                    self.assertEqual(report(*command, "--encoding=UTF-16", "-", stdin=wide), clean)
                    self.assert_run(run(*command, "-", stdin=wide), 2, "--encoding")
