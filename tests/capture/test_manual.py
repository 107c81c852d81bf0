"""The tutorial and the page on capture, as a reader would follow them."""

import os
import re
import subprocess
from pathlib import Path

from capturing import CaptureCase
from harness import PLANGATE, ROOT, plans_of


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.S | re.M)


def first_block(page, language):
    return next(text for kind, text in blocks(page) if kind == language)


def without_costs(output):
    """They differ between versions of the server."""
    return re.sub(r"EST_COST: \S+ → \S+", "EST_COST", output)


class Manual(CaptureCase):
    def shell(self, script):
        folders = (Path(PLANGATE).resolve().parent, self.server.programs, self.env["PATH"])
        return subprocess.run(
            ["sh", "-ec", script],
            env=self.env | {"PATH": os.pathsep.join(map(str, folders))},
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
        )

    def test_the_tutorial_prints_what_it_says(self):
        page = blocks("tutorial.md")
        statuses = []
        for (kind, script), (next_kind, output) in zip(page, page[1:] + [("", "")]):
            if kind == "sh":
                result = self.shell(script)
                self.assertEqual(
                    without_costs(result.stdout + result.stderr),
                    without_costs(output) if next_kind == "text" else "",
                )
                statuses.append(result.returncode)
        self.assertEqual(statuses, [0, 0, 0, 1, 0])

    def test_the_sql_file_is_captured_with_its_values_and_sizes(self):
        self.psql((ROOT / "examples/shop/migrations/001_tables.sql").read_text())
        sizes = self.write("sizes.csv", first_block("capture.md", "csv"))
        self.assert_run(self.capture(first_block("capture.md", "sql"), "--table-sizes", sizes), 0)
        self.assertEqual(self.names(), ["OrdersOfCustomer", "SetStatus"])
        self.assertIn("table: public.orders 3000000", self.dump("OrdersOfCustomer"))
        self.assertIn("(id = 7)", self.dump("SetStatus"))

    def test_the_dump_is_read(self):
        (plan,) = plans_of(first_block("capture.md", "text"))
        self.assertEqual(
            (plan["name"], plan["file"], plan["line"]),
            ("CustomerByEmail", "queries/customers.sql", 3),
        )
