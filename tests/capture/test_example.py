"""Takes examples/shop through a pull request, with the commands of its workflow."""

import re
import shlex
import shutil

from capturing import CaptureCase
from harness import ROOT

WORKFLOW = ".github/workflows/plans.yml"


class Example(CaptureCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples/shop", self.folder, dirs_exist_ok=True)
        for path in sorted(self.folder.glob("migrations/*.sql")):
            self.psql(path.read_text())

    def gate(self):
        capture, check = re.findall(r"run: plangate (.*)", (self.folder / WORKFLOW).read_text())
        self.assert_run(self.run_here(*shlex.split(capture)), 0)
        return self.run_here(*shlex.split(check))

    def edit(self, old, new):
        path = self.folder / "queries/orders.sql"
        self.assertIn(old, path.read_text())
        path.write_text(path.read_text().replace(old, new))

    def test_a_harmless_change_a_dropped_index_and_accepting_it(self):
        self.assert_run(self.gate(), 0)
        self.assertEqual(self.names(), sorted(path.stem for path in self.folder.glob("accepted/*")))
        self.edit("SELECT id, status, total", "SELECT id, status, total, placed_at")
        self.edit("-- name: OrdersOfCustomer", "-- The account page.\n-- name: OrdersOfCustomer")
        self.assert_run(self.gate(), 0)
        self.psql("DROP INDEX orders_customer")
        failed = self.gate()
        self.assert_run(
            failed, 1, "::error file=queries/orders.sql,line=4", "orders_customer", "CREATE INDEX"
        )
        self.assertEqual(failed.stdout.count("::error"), 1)
        shutil.copy(self.dumps / "OrdersOfCustomer.plan", self.folder / "accepted")
        self.assert_run(self.gate(), 0)

    def test_an_update_that_loses_its_where(self):
        self.edit(" WHERE id = $1;", ";")
        self.assert_run(self.gate(), 1, "MarkSent")
