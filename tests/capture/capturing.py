"""Each test has a database of its own, on a server that its module shares."""

import itertools
import unittest

from harness import Case, report, run
from server import Server

DATABASES = (f"test_{number}" for number in itertools.count())


class CaptureCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.server = cls.enterClassContext(Server())

    def setUp(self):
        super().setUp()
        self.database = next(DATABASES)
        self.server.psql(f"CREATE DATABASE {self.database}")
        self.env = self.server.env | {"PGDATABASE": self.database}
        self.dumps = self.folder / "dumps"

    def psql(self, script, *options):
        return self.server.psql(script, "--dbname", self.database, "-At", *options).strip()

    def run_here(self, *arguments, env=None, **options):
        return run(*arguments, env=self.env | (env or {}), cwd=self.folder, **options)

    def capture(self, sql, *options, **keywords):
        self.write("q.sql", sql)
        return self.run_here("capture", "-o", "dumps", "q.sql", *options, **keywords)

    def names(self):
        return sorted(path.stem for path in self.dumps.glob("*.plan"))

    def plans(self):
        shown = report("show", self.dumps)
        self.assertEqual(shown["errors"], [])
        return {plan["name"]: plan for plan in shown["plans"]}

    def dump(self, name):
        return (self.dumps / f"{name}.plan").read_text()

    def need_version(self, version):
        if int(self.psql("SHOW server_version_num")) < version * 10000:
            raise unittest.SkipTest(f"it needs PostgreSQL {version}")
