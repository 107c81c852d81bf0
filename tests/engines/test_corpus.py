"""Real plans of MySQL, Oracle and Impala, against counts from regular expressions."""

import re
from collections import Counter

from harness import CORPUS, Case, need_corpus, report

need_corpus()

# Why a part of the corpus is refused, with how often.
REFUSALS = {
    "mysql": {"has no plan in the tree format": 18},
    "oracle": {"SQL Monitor": 8, "cannot fetch": 2},
    "impala": {},
}
# Manuals, whose plans are abridged or have markup inside them.
PROSE = (".md", ".xml")
HEADINGS = "Hash$|Select #|Batch input rows|Repeat until|Disable dedup|Limit table size|<not exec"


def files(engine):
    return sorted(path for path in (CORPUS / engine).rglob("*") if path.is_file())


def count(pattern, text):
    return len(re.findall(pattern, text, re.M))


def mysql_counts(text):
    """Operators of trees and of version 2, and accesses of the other layouts."""
    tree = re.sub(r"\\n(?= *-> |$)", "\n", text, flags=re.M)
    text = re.sub(r".*\bselect_type[ \t].*", "", text)
    access = "ALL|index|range|ref|eq_ref|const|fulltext|index_merge"
    return count(rf"^(?:\| |EXPLAIN: )? *-> (?!{HEADINGS})", tree) + count(
        r'"operation": "(?![A-Z]+"|<not)', text
    ), count(rf'^.*?(?:\| |\t| type: |"access_type": ")(?:{access})(?: +\||\t|$|")', text)


class Corpus(Case):
    def read(self, engine):
        for path in files(engine):
            if path.suffix not in PROSE:
                shown = report("show", path)
                self.assertLessEqual({plan["dialect"] for plan in shown["plans"]}, {engine})
                operators = [op for plan in shown["plans"] for op in plan["operators"]]
                self.assertNotIn("unknown", {op["kind"] for op in operators}, path)
                yield path, path.read_text(), shown, operators

    def test_every_refusal_has_a_known_reason(self):
        for engine, reasons in REFUSALS.items():
            found = Counter(
                next((reason for reason in reasons if reason in error["message"]), error["message"])
                for _, _, shown, _ in self.read(engine)
                for error in shown["errors"]
            )
            self.assertEqual(found, Counter(reasons))

    def test_mysql(self):
        for path, text, shown, operators in self.read("mysql"):
            printed, accesses = mysql_counts(text)
            if printed:
                self.assertEqual(len(operators), printed, path)
                continue
            typed = sum(key == "type" for op in operators for key, _ in op["tokens"])
            # The result of a union, and the table of an INSERT, have a type but are no access.
            others = count(r"(?:RESULT|INSERT)(?: +\||\t|$)|\"insert\"|\"<(?:uni|exc|int)", text)
            self.assertEqual(typed, accesses - others, path)

    def test_oracle(self):
        for path, text, shown, operators in self.read("oracle"):
            tables = re.sub(r"SQL Plan Monitoring Details.*?\n\s*\n", "", text, flags=re.S)
            self.assertEqual(len(operators), count(r"^\|[* ]*\d+ *\| +[A-Z]{2}", tables), path)

    def test_impala(self):
        for path, text, shown, operators in self.read("impala"):
            numbered = count(r"^[| ]*(?:\|--)?\d\d+:[A-Z][-A-Z]+(?: [A-Z]+)*(?: \[.*\])?$", text)
            sinks = count(
                r"^[| ]*(?:\|--)?(?:PLAN-ROOT SINK|JOIN BUILD|MULTI DATA SINK|empty scan node"
                r"|(?:WRITE TO|(?:IN|UP)SERT INTO|UPDATE|BUFFERED DELETE FROM) [A-Z]+ \[)",
                text,
            )
            self.assertEqual(len(operators), numbered + sinks, path)

    def test_no_engine_claims_anothers_plans_in_one_file(self):
        engines = ["mysql", "oracle", "impala", "postgresql", "trafodion", "db2"]
        paths = []
        expected = Counter()
        for path in (path for engine in engines for path in files(engine)):
            shown = report("show", path)
            if not shown["errors"]:
                paths.append(path)
                expected.update(plan["dialect"] for plan in shown["plans"])
        paths.sort(key=lambda path: path.name[::-1])  # This mixes the engines.
        joined = self.write(
            "all.txt", b"\n\n$ cat next\n".join(path.read_bytes() for path in paths)
        )
        found = Counter(plan["dialect"] for plan in report("show", joined)["plans"])
        self.assertEqual(found, expected)
