"""Runs the commands and the rule scripts on every page of the manual, in the example project."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path

from capturing import CaptureCase
from harness import PLANGATE, ROOT, run, sample

# tests/capture/test_manual.py follows the tutorial, and compares all that it prints.
PAGES = sorted({ROOT / "README.md", *ROOT.glob("docs/*.md")} - {ROOT / "docs/tutorial.md"})

SHIPPED = ("testdata", "examples")

RUN_PROGRAMS = {"plangate", "psql", "head", "dot", "docker", "./run-tests"}

# A command that starts so is not run here. Any other that is not run fails the test.
NOT_RUN = {
    "installs or builds": ("sudo ", "meson ", "./dev "),
    "compiles or runs an example, as their own tests do": ("cc ", "./gate ", "./governed_psql "),
    "needs another engine's client": ("db2", "impala-shell ", "mysql ", "mariadb "),
    "needs PostgreSQL 18": ("pg_dump --statistics-only ",),
    "is the benchmark's": ("mawk ",),
}

# plangate only checks the options of a command that has a placeholder, or needs another server.
NEEDS_MORE = re.compile(r"\b(PATH|FILE|FOLDER|OLD|COMMAND)\b|://|--statistics ")

QUERY = "SELECT * FROM orders WHERE id = 1;\n"
PLANS = f"-- name: Q21\nEXPLAIN {QUERY}Seq Scan on orders  (cost=0.00..9.00 rows=5 width=4)\n\n"
LOG = (
    f"2027-01-02 10:00:00.000 UTC [7] LOG:  duration: 1.0 ms  plan:\n\tQuery Text: {QUERY}"
    "\tSeq Scan on orders  (cost=0.00..9.00 rows=5 width=4)\n"
)

# What stands in for the reader's own files. The first pattern that matches counts.
STAND_INS = {
    "*.wms": (ROOT / "examples/site.wms").read_text(),
    "*.log": LOG,
    "*.log.gz": gzip.compress(LOG.encode()),
    "*/all.txt": "\n" * 117 + PLANS,  # The manual has a plan start at its line 120.
    "*.txt": sample("neoview/neoview_n.txt"),
    "sizes.sql": "SELECT 'public.orders' AS name, 3000000 AS rows;\n",
    "*.sql": f"EXPLAIN {QUERY}",
    "bin/docker": "#!/bin/sh\nsed 's/^/db-1  | /' db.log\n",
    "run-tests": "#!/bin/sh\n",
}


def blocks(text):
    """The language and the text of each fenced block."""
    return re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.S | re.M)


def commands_in_recipe(recipe):
    unfolded = re.sub(r"\n +--", " --", recipe)
    return re.findall(r"\bplangate \w+ .*?(?= \|\|| &&| >>|'|$)", unfolded, re.M)


def commands(text):
    """Those of shell blocks, CI recipes and other blocks, then those in the prose."""
    for language, block in blocks(text):
        if language == "sh":
            yield from filter(None, block.replace("\\\n", "").splitlines())
        elif language == "yaml":
            yield from commands_in_recipe(block)
        else:
            yield from re.findall(r"^plangate (?!dump \d).*", block, re.M)
    prose = re.sub(r"```.*?```", "", text, flags=re.S)
    for command in re.findall(r"`(plangate (?!dump \d)[^`]*)`", prose):
        yield " ".join(command.split())


def without_variables(command):
    return re.sub(r"^(\w+=('[^']*'|\S*) +)+", "", command.strip())


class Pages(CaptureCase):
    def setUp(self):
        super().setUp()
        for migration in sorted(ROOT.glob("examples/shop/migrations/*.sql")):
            self.psql(migration.read_text())
        self.psql(
            "UPDATE pg_class SET reltuples = 50000, relpages = 500 "
            "WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace"
        )

    def start_project(self, name):
        self.project = self.folder / name
        shutil.copytree(ROOT / "examples/shop", self.project)
        shutil.copytree(self.project / "accepted", self.project / "dumps")
        for folder in SHIPPED:
            (self.project / folder).symlink_to(ROOT / folder)
        for path in ("db.log", "bin/docker", "run-tests"):
            self.add_stand_in(path)

    def add_stand_in(self, word):
        path = word.split(":")[0]
        content = next((text for glob, text in STAND_INS.items() if fnmatch(path, glob)), None)
        if content and path.split("/")[0] not in SHIPPED and not (self.project / path).exists():
            self.write(self.project / path, content).chmod(0o755)

    def shell(self, command):
        folders = (self.project / "bin", Path(PLANGATE).resolve().parent, self.server.programs)
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=self.env
            | {"PRODUCTION": self.database, "TEST_DATABASE": self.database, "COLUMNS": "0"}
            | {"PATH": os.pathsep.join([*map(str, folders), self.env["PATH"]])},
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )

    def check_options(self, words):
        """The help of the command lists each option that it takes."""
        shown = run(*[word for word in words[1:2] if word != "COMMAND"], "--help")
        self.assert_run(shown, 0)
        for option in re.findall(r"(?<![\w-])--?[a-z][\w-]*", " ".join(words[2:])):
            self.assertRegex(shown.stdout, rf"(?m)^ +(-\w, )?{option}[, \n]")

    def try_command(self, command):
        command = command.replace("./dev run ", "plangate ")
        bare = without_variables(command)
        if any(bare.startswith(starts) for starts in NOT_RUN.values()) or bare.startswith("#"):
            return
        words = shlex.split(bare, comments=True)
        programs = {words[0]} | {word for sign, word in zip(words, words[1:]) if sign in "|&&;"}
        self.assertLessEqual(programs, RUN_PROGRAMS, "add it to RUN_PROGRAMS or to NOT_RUN")
        is_mention = all(word.startswith("-") for word in words[2:])
        if words[0] == "plangate" and (is_mention or NEEDS_MORE.search(" ".join(words))):
            self.check_options(words)
            return
        for word in words:
            self.add_stand_in(word)
        result = self.shell(command)
        stated = re.search(r"#.*exit status (\d)", command)
        verdicts = (0, 1, 3) if "plangate" in programs else (0,)
        self.assertIn(result.returncode, [int(stated[1])] if stated else verdicts, result.stderr)
        if not stated:
            self.assertNotRegex(result.stderr, "(?i)error")

    def test_every_command_runs(self):
        for page in PAGES:
            self.start_project(page.stem)
            for command in commands(page.read_text()):
                with self.subTest(page=page.name, command=command):
                    self.try_command(command)

    def test_output_that_follows_a_command_on_the_samples_is_what_it_prints(self):
        self.start_project("project")
        compared = 0
        for page in PAGES:
            found = blocks(page.read_text())
            for (language, script), (next_language, output) in zip(found, found[1:]):
                command = script.splitlines()[0].replace("./dev run ", "plangate ")
                if (language, next_language) == ("sh", "text") and re.fullmatch(
                    r"plangate (check|diff|show|top) [\w ./-]*\btestdata/[\w ./-]*", command
                ):
                    with self.subTest(page=page.name, command=command):
                        self.assertIn(output, self.shell(command).stdout)
                    compared += 1
        self.assertGreater(compared, 0)

    def test_every_rule_script_is_accepted(self):
        scripts = [
            (page.name, block)
            for page in PAGES
            for language, block in blocks(page.read_text())
            if language == "sql" and re.search(r"^(ADD RULE|WAIVE|CREATE THRESHOLD) ", block, re.M)
        ]
        self.assertGreater(len(scripts), 4)
        for page, script in scripts:
            with self.subTest(page=page, script=script):
                self.assert_run(run("rules", self.write("page.wms", script)), 0)
