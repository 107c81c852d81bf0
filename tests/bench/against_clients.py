"""Times `plangate capture` beside the server's own client, which runs the same EXPLAINs."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from timing import PLANGATE, best_times, peak_kilobytes

sys.path += [str(Path(__file__).parents[1] / name) for name in ("postgresql", "engines")]
import mysql_server  # noqa: E402
import server  # noqa: E402

STATEMENTS = 500
TABLES = 50
REPEATS = 20  # Of each statement, in a log.
SCALES = (1, 10)


def schema(scale: int) -> str:
    return "".join(
        f"CREATE TABLE t{n} (id int PRIMARY KEY, owner int, note varchar(40));"
        f"CREATE INDEX t{n}_owner ON t{n} (owner); INSERT INTO t{n} VALUES (1, 1, 'a'), (2, 2, 'b');"
        for n in range(TABLES * scale)
    )


def statements(scale: int) -> list[str]:
    """No two have the same key."""
    forms = (
        "SELECT note AS c{n} FROM t{a} WHERE owner = {n} ORDER BY id LIMIT 20",
        "SELECT a.id AS c{n} FROM t{a} a JOIN t{b} b ON b.owner = a.id WHERE a.note = 'x{n}'",
        "SELECT owner, count(*) AS c{n} FROM t{a} GROUP BY owner",
        "UPDATE t{a} AS c{n} SET note = 'y' WHERE owner = {n}",
    )
    tables = TABLES * scale
    return [
        forms[n % len(forms)].format(n=n, a=n % tables, b=n * 7 % tables)
        for n in range(STATEMENTS * scale)
    ]


def write_inputs(folder: Path, scale: int, explain: str) -> None:
    sql = statements(scale)
    (folder / "q.sql").write_text("".join(f"-- name: q{n}\n{s};\n" for n, s in enumerate(sql)))
    (folder / "explain.sql").write_text("".join(f"{explain} {s};\n" for s in sql))
    entries = "".join(f"2027-01-02 10:00:00.000 UTC [1] LOG:  statement: {s}\n" for s in sql)
    (folder / "log").write_text(entries * REPEATS)
    sizes = "".join(f"public.t{n},1000000\n" for n in range(TABLES * scale))
    (folder / "sizes.csv").write_text(sizes)


def report(
    name: str, dumps: Path, arguments: Sequence[object], client: Sequence[object], scale: int
) -> None:
    """The first run fills an empty folder, and later ones find its dumps up to date."""
    capture = [PLANGATE, "capture", "-o", dumps, *arguments]
    (first,) = best_times([capture], 1)
    again, baseline = best_times([capture, client], 3)
    print(
        f"{name:28}{STATEMENTS * scale:6} statements{baseline * 1e3:7.0f} ms"
        f"{first / baseline:6.1f}x first{again / baseline:6.1f}x again"
        f"{peak_kilobytes(capture):7} KB",
        flush=True,
    )
    shutil.rmtree(dumps)


def time_postgresql(folder: Path, scale: int) -> None:
    write_inputs(folder, scale, "EXPLAIN (SETTINGS)")
    with server.Server() as postgresql:
        postgresql.psql(schema(scale) + "ANALYZE;")
        address = f"host={postgresql.folder} user=tester dbname=postgres"
        psql = [postgresql.programs / "psql", "-XqAt", "-f", folder / "explain.sql", address]
        inputs: dict[str, list[object]] = {
            "SQL file": [folder / "q.sql"],
            "--table-sizes": [folder / "q.sql", "--table-sizes", folder / "sizes.csv"],
            "log": [folder / "log"],
        }
        for name, arguments in inputs.items():
            report(
                f"PostgreSQL, {name}", folder / "dumps", ["--db", address, *arguments], psql, scale
            )


def time_mysql(folder: Path, scale: int) -> None:
    write_inputs(folder, scale, "EXPLAIN FORMAT=JSON")
    with mysql_server.Server() as mysql:
        mysql.client("CREATE DATABASE app; USE app;" + schema(scale))
        client = mysql.command("--raw", "-e", f"source {folder / 'explain.sql'}", "app")
        address = f"mysql://root@localhost/app?socket={mysql.socket}"
        name = "MariaDB" if mysql_server.IS_MARIADB else "MySQL"
        arguments = ["--db", address, folder / "q.sql"]
        report(f"{name}, SQL file", folder / "dumps", arguments, client, scale)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for time_engine in (time_postgresql, time_mysql):
            for size in SCALES:
                time_engine(Path(temporary), size)
