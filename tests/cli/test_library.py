"""The library as it is installed."""

import os
import re
import subprocess
import unittest

from harness import ROOT, SANITIZED, TESTDATA, Case


ALLOWED_IMPORTS = re.compile(
    "|".join(
        r"""malloc calloc realloc reallocarray free qsort bsearch
        mem(chr|rchr|cmp|cpy|pcpy|mem|move|set) bcmp stpcpy str(n?cmp|r?chr|c?spn|n?len|n?dup|cpy|str)
        v?snprintf basename fnmatch gmtime_r timegm __errno_location __stack_chk_fail
        fma fmod fmax fmin floorl? ceil l?l?round pow exp log(2|10)? sqrt nextafterl ldexp
        utf8proc_\w+""".split()
        + "newlocale freelocale strtod_l".split()  # For long numbers, in the "C" locale only.
        + "glob globfree stat fopen fread fclose".split()  # OBEY
        + "stdin stdout getc ferror clearerr".split()  # Named by flex's code, and never reached.
    )
)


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
            self.assertEqual(said, "admit: 9000000 rows (exact) out of one operator\n")

    def test_exactly_the_declared_symbols_are_exported(self):
        headers = "".join(path.read_text() for path in (ROOT / "include/plangate").iterdir())
        declared = set(re.findall(r"^PLANGATE_API[^(]*?(\w+)\(", headers, re.M))
        for option, name in [("-D", "libplangate.so"), ("-g", "libplangate.a")]:
            symbols = output("nm", option, "--defined-only", self.libraries / name)
            self.assertEqual(set(re.findall(r"^\w+ [^A] ([^@\s]+)", symbols, re.M)), declared)

    def test_it_has_a_soname_and_versioned_symbols(self):
        library = self.libraries / "libplangate.so"
        self.assertIn("[libplangate.so.1]", output("readelf", "-d", library))
        for symbol in re.findall(r" T (\S+)", output("nm", "-D", "--defined-only", library)):
            self.assertRegex(symbol, r"@@PLANGATE_\d")

    def test_it_imports_nothing_that_prints_exits_aborts_or_reads_the_locale(self):
        used = re.findall(r"U (\w+)", output("nm", "-D", self.libraries / "libplangate.so"))
        # Hardening and large-file builds rename a function without changing what it does.
        names = {re.sub(r"^__(\w+)_chk$|^(\w+)64$", r"\1\2", name) for name in used}
        self.assertEqual({name for name in names if not ALLOWED_IMPORTS.fullmatch(name)}, set())

    def build(self, source, *flags):
        program = self.folder / "program"
        output("cc", "-Wall", "-Wextra", "-Werror", source, "-o", program, *self.flags(), *flags)
        return program

    def test_the_short_host_runs(self):
        self.assertEqual(
            output(self.build(ROOT / "examples/host.c"), env=self.env).splitlines(),
            [
                "minute 0: report is EXECUTING",
                "minute 0: export is REJECTED",
                "minute 6: stopping report",
                "minute 6: report is COMPLETED",
            ],
        )

    def test_the_programs_of_the_last_release_still_compile(self):
        def released(path):
            shown = subprocess.run(
                ["git", "-C", ROOT, "show", f"6aa4509:{path}"], capture_output=True, text=True
            )
            if shown.returncode:
                self.skipTest("the history of release 0.2.0 is not here")
            return shown.stdout

        manual = re.findall(r"```c\n(.*?)```", released("docs/library.md"), re.S)
        self.assertTrue(manual)
        for text in [*manual, released("examples/gate.c")]:
            program = self.build(self.write("old.c", text))
            plan = (TESTDATA / "neoview/neoview_n.txt").read_text()
            self.assertRegex(output(program, input=plan, env=self.env), "^admit")
        libpq = output("pkg-config", "--cflags", "--libs", "libpq").split()
        self.build(self.write("old.c", released("examples/governed_psql.c")), *libpq)

    def test_the_manual_shows_the_examples_as_they_are(self):
        for name in "gate.c", "host.c":
            body = (ROOT / "examples" / name).read_text().split("*/\n", 1)[1]
            self.assertIn(body, (ROOT / "docs/library.md").read_text())
