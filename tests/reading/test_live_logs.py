"""A real server logs statements full of awkward text, in three formats and several languages."""

import random
import re
import subprocess
import unittest

from harness import Case, plans_of, run
from masking import masked_outputs
from server import Server, wait_until

MARKER = "zqx"
AWKWARD = [
    "\n", "\n", "\n\n", "\n\t", "\r\n", "'", "''", '"', '""', "\\", "\\n", ",", ";", "$$", "--", "/*", "*/", "(", "ü倉",
    "\nERROR:  bad\n",
    "\nexplain select 1;\n",
    "\nSeq Scan on fake  (cost=0.00..1.00 rows=1 width=4)\n",
    "\n  ->  Sort  (cost=0.00..1.00 rows=1 width=4)\n",
    "\n2027-01-02 10:00:00.000 UTC [1] LOG:  duration: 1.000 ms  plan:\n",
    '\n2027-01-02 10:00:00.000 UTC,"u","d",1,"[local]",6b.4,1,"",x,5/4,0,LOG,00000,"x\n',
    "duration: 1.000 ms  plan:\n",
    "\nQuery Text: select\n",
    "\nQuery Parameters: $1 = \n",
    "\nQUERY PLAN\n-----\n",
    "\n(1 row)\n",
    '\n{"Plan": {\n',
    "\n> ",
    "\n>>",
    "\nshop=# ",
]  # fmt: skip
# Each language has a prefix of its own.
DIALECTS = {
    "en_US": "%m [%p] ",
    "ru_RU": "%t [%p]: [%l-1] user=%u,db=%d ",
    "de_DE": "",
    "fr_FR": "%t:%r:%u@%d:[%p]:",
    "ko_KR": "%p %q%u",
    "ja_JP": "%n %e ",
}
STATEMENTS = 40


class TranslatedServer(Server):
    def start(self):
        """gettext goes by the name of a locale, so any locale will do under these names."""
        for language in DIALECTS:
            (self.folder / f"{language}.UTF-8").symlink_to("/usr/lib/locale/C.utf8")
        self.env["LOCPATH"] = str(self.folder)
        super().start()


def setUpModule():
    global server
    server = unittest.enterModuleContext(TranslatedServer())
    server.psql("CREATE TABLE note (id int, body text);")


def awkward_text(rng):
    parts = [rng.choice(AWKWARD) for _ in range(rng.randint(1, 5))]
    return MARKER + "".join(part + MARKER * rng.randrange(2) for part in parts) + MARKER


def literal(rng):
    text = awkward_text(rng)
    return rng.choice(
        [
            "'" + text.replace("'", "''") + "'",
            "E'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'",
            f"$tag${text}$tag$",
        ]
    )


def comment(rng):
    text = re.sub(r"[*/]", "", awkward_text(rng))
    return rng.choice(["", f"/* {text} /* {text} */ {text} */", f"-- it's {MARKER}\n"])


def query(rng, number, value):
    return (
        f"SELECT id AS n{number} {comment(rng)} FROM note WHERE body = {value} LIMIT {number + 1}"
    )


def statement(rng, number):
    """One execution that is logged with its plan, and perhaps some other entries."""
    noise = rng.choice(
        [
            "",
            f"SELECT {literal(rng)}::int;",
            f"DO $do$ BEGIN RAISE WARNING '%', {literal(rng)}; END $do$;",
        ]
    )
    if number % 3:
        return f"{query(rng, number, literal(rng))};\n{noise}\n"
    return f"PREPARE q AS {query(rng, number, '$1')};\nEXECUTE q({literal(rng)});\nDEALLOCATE q;\n{noise}\n"


class Logs(Case):
    def log(self, script, language, layout):
        prefix = DIALECTS[language]
        server.psql(f"ALTER SYSTEM SET log_line_prefix = '{prefix}'; SELECT pg_reload_conf();")
        wait_until(lambda: server.value("SHOW log_line_prefix") == prefix.strip())
        paths = [server.log(suffix) for suffix in ("log", "csv", "json")]
        starts = [path.stat().st_size for path in paths]
        last = f"end of {language} {layout}"
        server.psql(
            f"""LOAD 'auto_explain';
            SET auto_explain.log_min_duration = 0;
            SET auto_explain.log_format = {layout};
            SET lc_messages = '{language}.UTF-8';
            SET log_statement = 'all';
            {script}
            SET log_statement = 'none';
            DO $$ BEGIN RAISE LOG '{last}'; END $$;""",
            may_fail=True,
        )
        wait_until(lambda: all(last.encode() in path.read_bytes() for path in paths))
        return [
            self.write(path.name, path.read_bytes()[start:]) for path, start in zip(paths, starts)
        ]

    def assert_each_plan_once(self, path):
        plans = plans_of(path.read_bytes())
        self.assertEqual(
            [
                (plan["statement"].split()[3], [op["name"] for op in plan["operators"]])
                for plan in plans
            ],
            [(f"n{number}", ["limit", "seq scan"]) for number in range(STATEMENTS)],
        )
        self.assert_run(run("check", path), 0)
        self.assertIn(MARKER, run("show", path).stdout)
        for output, text in masked_outputs(path):
            self.assertNotIn(MARKER, text, output)

    def test_every_plan_is_found_once_and_no_literal_leaks(self):
        settings = subprocess.check_output(
            [server.programs / "pg_config", "--configure"], text=True
        )
        for seed, language in enumerate(DIALECTS):
            rng = random.Random(seed)
            script = "".join(statement(rng, number) for number in range(STATEMENTS))
            for layout in ("text", "json"):
                paths = self.log(script, language, layout)
                if language == "ru_RU" and "--enable-nls" in settings:
                    self.assertIn("ОШИБКА", paths[0].read_text())
                for path in paths:
                    with self.subTest(language=language, layout=layout, log=path.suffix):
                        self.assert_each_plan_once(path)

    def test_so_it_is_in_a_transcript(self):
        rng = random.Random(7)
        script = "".join(
            f"INSERT INTO note SELECT 1, {literal(rng)} WHERE false;\n"
            f"EXPLAIN {query(rng, number, literal(rng))};\n"
            for number in range(STATEMENTS)
        )
        for echo in ("--echo-queries", "--echo-all"):
            for border in (1, 2):
                with self.subTest(echo=echo, border=border):
                    transcript = server.psql(script, echo, f"--pset=border={border}")
                    self.assert_each_plan_once(self.write("transcript", transcript))
