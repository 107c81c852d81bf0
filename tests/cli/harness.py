"""Runs the built command, as a user would."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PLANGATE = os.environ["PLANGATE"]
ROOT = Path(__file__).resolve().parents[2]
TESTDATA = ROOT / "testdata"
CORPUS = Path(os.environ["PLANGATE_CORPUS"]) if os.environ.get("PLANGATE_CORPUS") else None
SANITIZED = bool(os.environ.get("PLANGATE_SANITIZED"))


def need_corpus():
    """For a whole suite. meson would show one whose tests are all skipped as passed."""
    if not CORPUS:
        sys.exit(77)


def sample(name):
    return (TESTDATA / name).read_text()


def run(*arguments, stdin="", env=None, **options):
    clean = {
        name: value for name, value in os.environ.items() if name not in ("COLUMNS", "NO_COLOR")
    }
    result = subprocess.run(
        [PLANGATE, *map(str, arguments)],
        input=stdin if isinstance(stdin, bytes) else stdin.encode(),
        capture_output=True,
        env={**clean, **(env or {})},
        timeout=300,
        **options,
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert result.returncode in (0, 1, 2, 3), result.stderr
    return result


def report(*arguments, **options):
    return json.loads(run(*arguments, "--format", "json", **options).stdout)


def plans_of(text, *arguments):
    """The plans in a text that has no errors."""
    shown = report("show", "-", *arguments, stdin=text)
    assert not shown["errors"], shown["errors"]
    return shown["plans"]


def tree(plan, *fields):
    return [
        [op[field] for field in ("id", "name", "children", *fields)] for op in plan["operators"]
    ]


def values(plan):
    return {name: estimate["value"] for name, estimate in plan["estimates"].items()}


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def assert_run(self, result, status, *mentions):
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        for mention in mentions:
            self.assertIn(mention, result.stdout + result.stderr)
