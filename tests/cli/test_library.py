"""The library as it is installed."""

import os
import re
import subprocess
import unittest

from harness import ROOT, SANITIZED, TESTDATA, Case


def output(*command, **options):
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True, **options
    ).stdout


@unittest.skipIf(SANITIZED, "a sanitized library needs a sanitized host")
class Installed(Case):
    def setUp(self):
        super().setUp()
        output(
            "meson",
            "install",
            "-C",
            os.environ["PLANGATE_BUILD"],
            "--no-rebuild",
            "--destdir",
            self.folder,
        )
        self.libraries = next(self.folder.rglob("libplangate.a")).parent
        self.env = {
            **os.environ,
            "PKG_CONFIG_PATH": str(self.libraries / "pkgconfig"),
            "LD_LIBRARY_PATH": str(self.libraries),
        }

    def flags(self, *options):
        prefix = next(self.folder.rglob("plangate.h")).parents[1]
        return output(
            "pkg-config",
            f"--define-variable=prefix={prefix}",
            "--cflags",
            "--libs",
            *options,
            "plangate",
            env=self.env,
        ).split()

    def test_the_example_builds_as_c_and_as_cpp_and_statically(self):
        static = [flag.replace("-lplangate", "-l:libplangate.a") for flag in self.flags("--static")]
        for compiler, flags in [
            (["cc", "-std=c99"], self.flags()),
            (["c++", "-std=c++20", "-xc++"], self.flags()),
            (["cc"], static),
        ]:
            program = self.folder / "gate"
            output(
                *compiler,
                "-Wall",
                "-Wpedantic",
                "-Werror",
                ROOT / "examples/gate.c",
                "-o",
                program,
                *flags,
            )
            said = output(
                program, input=(TESTDATA / "neoview/neoview_n.txt").read_text(), env=self.env
            )
            self.assertEqual(said, "admit: at most 9000000 rows out of one operator\n")

    def test_exactly_the_declared_symbols_are_exported(self):
        headers = "".join(path.read_text() for path in (ROOT / "include/plangate").iterdir())
        declared = set(re.findall(r"^PLANGATE_API[^(]*?(\w+)\(", headers, re.M))
        for option, name in [("-D", "libplangate.so"), ("-g", "libplangate.a")]:
            symbols = output("nm", option, "--defined-only", self.libraries / name)
            self.assertEqual(set(re.findall(r"^\w+ \w (\S+)$", symbols, re.M)), declared)

    def test_it_never_prints_exits_or_aborts(self):
        used = set(re.findall(r"U (\w+)", output("nm", "-D", self.libraries / "libplangate.so")))
        self.assertFalse(
            used
            & {"exit", "abort", "printf", "fprintf", "puts", "stderr", "strtod", "pthread_create"}
        )

    def test_the_manual_shows_the_example_as_it_is(self):
        body = (ROOT / "examples/gate.c").read_text().split("*/\n", 1)[1]
        self.assertIn(body, (ROOT / "docs/library.md").read_text())
