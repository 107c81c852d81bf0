"""Any engine's plan reads the same in any wrapping."""

import csv
import io
import json

from harness import Case, report, run, sample

PLANS = {
    name: sample(name)
    for name in (
        "postgresql/parallel.txt",
        "postgresql/parallel.json",
        "postgresql/auto_explain.log",
        "neoview/neoview_f.txt",
        "neoview/neoview_n.txt",
        "neoview/neoview_m.txt",
        "db2/partitioned_exfmt.txt",
        "db2/federated_expln.txt",
    )
}
ROWS = [
    "Hash Join  (cost=1.00..90.00 rows=7 width=8)",
    "  Hash Cond: (a.id = b.id)",
    '  ->  Seq Scan on "A, b" a  (cost=0.00..40.00 rows=9 width=4)',
    "        Filter: ((note <> 'it''s \\ <b>'::text) AND (n > 1))",
    "  ->  Hash  (cost=1.00..1.00 rows=3 width=4)",
    "        ->  Seq Scan on b  (cost=0.00..1.00 rows=3 width=4)",
]
BARE = "\n".join(ROWS) + "\n"
TIME = "2026-03-02T10:00:00.1234567Z"


def prefixed(prefix):
    return lambda text: "".join(f"{prefix}{line}\n" for line in text.splitlines())


def boxed(left, right, line, corner):
    def box(text):
        rows = text.expandtabs().splitlines()
        width = max(map(len, rows))
        border = f"{corner}{line * (width + 2)}{corner}\n"
        return border + "".join(f"{left} {row:{width}} {right}\n" for row in rows) + border

    return box


def collected(key, end=""):
    return lambda text: "".join(
        json.dumps({"time": TIME, key: line + end, "stream": "stderr"}) + "\n"
        for line in text.splitlines()
    )


def syslog(text):
    return "".join(
        f"Mar  2 10:00:00 db postgres[77]: [5-1] {line}\n".replace("\t", "#011")
        for line in text.splitlines()
    )


WRAPPINGS = {
    "a mail": prefixed("> "),
    "a reply to a mail": prefixed("> > "),
    "a mail program's reply": prefixed(">> "),
    "gh run view": prefixed(f"test\tRun the queries\t{TIME} "),
    "gh run view of a matrix": prefixed(f"test ({'ubuntu-24.04, ' * 6}17)\tRun\t{TIME} "),
    "BuildKit": prefixed("#8 0.013 "),
    "Jenkins' time stamper": prefixed("10:00:00  "),
    "RFC 5424": prefixed(f"<134>1 {TIME} db postgres 77 - - "),
    "a cloud's export": lambda text: json.dumps(
        [{"id": 7, "textPayload": line, "labels": {"a": "b"}} for line in text.splitlines()],
        indent=2,
    ),
    "GitHub Actions": prefixed(f"{TIME} "),
    "GitLab": prefixed(f"{TIME} 01O "),
    "Jenkins": prefixed("[2026-03-02T10:00:00.123Z] "),
    "Kubernetes": prefixed(f"{TIME} stderr F "),
    "docker compose": prefixed("db-1    | "),
    "docker compose in CI": prefixed(f"{TIME} db-1  | "),
    "journald": prefixed("Mar 02 10:00:00 db-1.example psql[4711]: "),
    "syslog": syslog,
    "a box": boxed("|", "|", "-", "+"),
    "a Unicode box": boxed("│", "│", "─", "┼"),
    "a box in a mail": lambda text: prefixed("> ")(boxed("|", "|", "-", "+")(text)),
    "docker's log file": collected("log", "\n"),
    "a collector's records": collected("message"),
    "one string": lambda text: json.dumps(text) + "\n",
}


def as_csv(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


RESULTS = {
    "Python's tuples": repr([(row,) for row in ROWS]),
    "a tuple to a line": "".join(f"{(row,)!r}\n" for row in ROWS),
    "Python's dictionaries": repr([{"QUERY PLAN": row} for row in ROWS]),
    "JSON objects": json.dumps([{"QUERY PLAN": row} for row in ROWS], indent=2),
    "JSON objects on a line": json.dumps([{"QUERY PLAN": row} for row in ROWS]),
    "JSON strings": json.dumps(ROWS, indent=2),
    "Go's JSON": json.dumps(ROWS).replace(">", "\\u003e").replace("<", "\\u003c"),
    "Ruby's hashes": "".join(f'{{"QUERY PLAN"=>{json.dumps(row)}}}\n' for row in ROWS),
    "Python's string": repr(BARE),
    "escapes without quotes": BARE.replace("\\", "\\\\").replace("\n", "\\n"),
    "a spreadsheet": as_csv([[row] for row in ["QUERY PLAN", *ROWS]], quoting=csv.QUOTE_ALL),
    "one cell": as_csv([["QUERY PLAN"], [BARE.rstrip()]]),
    "numbered rows": "".join(f"{i + 1}\t{row}\n" for i, row in enumerate(ROWS)),
    "Markdown": "| QUERY PLAN |\n| --- |\n" + "".join(f"| {row} |\n" for row in ROWS),
}


def without_places(value):
    """Nor do runs of blanks count, as a box pads every line."""
    if isinstance(value, dict):
        return {
            key: without_places(item)
            for key, item in value.items()
            if key not in ("line", "column")
        }
    if isinstance(value, list):
        return list(map(without_places, value))
    return " ".join(value.split()) if isinstance(value, str) else value


def gist(text):
    shown = without_places(report("show", "-", stdin=text))
    return shown["plans"], shown["errors"]


class Wrappings(Case):
    def test_every_engine_in_every_wrapping(self):
        for file, text in PLANS.items():
            clean = gist(text)
            self.assertTrue(clean[0])
            for name, wrap in WRAPPINGS.items():
                with self.subTest(file=file, wrapping=name):
                    self.assertEqual(gist(wrap(text)), clean)

    def test_results_as_programs_print_them(self):
        clean = gist(BARE)
        self.assertEqual(len(clean[0][0]["operators"]), 4)
        for name, text in RESULTS.items():
            with self.subTest(name):
                self.assertEqual(gist(text), clean)

    def test_a_drivers_row_that_holds_json(self):
        text = PLANS["postgresql/parallel.json"]
        for indent in (None, 2):
            rows = json.dumps([{"QUERY PLAN": json.loads(text)}], indent=indent)
            self.assertEqual(gist(rows), gist(text))

    def test_two_processes_that_write_at_once(self):
        first, second = (
            [
                f"Mar  2 10:00:00 db postgres[{pid}]: [5-{i + 1}] {line}\n"
                for i, line in enumerate(
                    [f"LOG:  duration: 1.0 ms  plan:", f"#011Query Text: select {pid}"]
                    + [f"#011{row}" for row in rows]
                )
            ]
            for pid, rows in [(77, ROWS), (78, [row.replace(" b ", " c ") for row in ROWS])]
        )
        mixed = "".join(one + other for one, other in zip(first, second))
        self.assertEqual(gist(mixed), gist("".join(first + second)))
        self.assertEqual([len(plan["operators"]) for plan in gist(mixed)[0]], [4, 4])

    def test_another_service_between_the_lines(self):
        mixed = "".join(f"db-1   | {row}\nweb-1  | GET /it's\n" for row in ROWS)
        self.assertEqual(gist(mixed), gist(BARE))

    def test_a_line_that_syslog_has_split(self):
        start, rest = ROWS[3].split(" AND")
        lines = [*(f"#011{row}" for row in [*ROWS[:3], start]), " AND" + rest]
        lines += [f"#011{row}" for row in ROWS[4:]]
        text = "".join(
            f"Mar  2 10:00:00 db pg[7]: [5-{i + 2}] {line}\n" for i, line in enumerate(lines)
        )
        self.assertEqual(gist(text), gist(BARE))

    def test_what_cannot_be_unwrapped_is_one_error_and_no_plan(self):
        for name, text in {
            "a logger's prefix": prefixed("12:00:01.5 [main] DEBUG app - ")(BARE),
            "a word": prefixed("INFO ")(BARE),
            "a pod's name": prefixed("pg-0 postgres ")(ROWS[0]),
            "an 'f' table": prefixed("[INFO] ")(PLANS["neoview/neoview_f.txt"]),
            "comments": prefixed("// ")(BARE),
            "the first line only": "2026-03-02 app said: " + BARE,
            "one line": BARE.replace("\n", " "),
            "PHP": "".join(f"[QUERY PLAN] => {row}\n" for row in ROWS),
            "HTML": "".join(f"<tr><td>{row}</td></tr>\n" for row in ROWS),
            "Python's JSON": repr(json.loads(PLANS["postgresql/parallel.json"])),
            "another field": json.dumps({"message": "slow", "plan": BARE}),
        }.items():
            with self.subTest(name):
                plans, errors = gist(text)
                self.assertEqual((len(plans), len(errors)), (0, 1), errors)
                self.assertNotIn("no plan found", errors[0]["message"])
                self.assert_run(run("check", "-", stdin=f"{BARE}\n{text}"), 2, "1 admitted")
