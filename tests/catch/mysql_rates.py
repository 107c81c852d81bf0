"""The catch rates on MariaDB, or on the MySQL that PLANGATE_MYSQL_BIN names.

It tries those of the shop's changes that these servers have, and times each anew.
"""

import contextlib
import dataclasses
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "engines"))
import score  # noqa: E402
import workload  # noqa: E402
from mysql_server import IS_MARIADB, Server  # noqa: E402
from record import Recording, Times, record  # noqa: E402

TABLES = (HERE / "schemas/shop_mysql.sql").read_text()
INDEXES = {
    match[1]: (match[0], match[2])
    for match in re.finditer(r"CREATE (?:UNIQUE )?INDEX (\w+) ON (\w+) .*\)", TABLES)
}
ANALYZE = "ANALYZE TABLE customers, orders, items, payments, events"
WORDS = {
    r"(\w+)::text": r"cast(\1 AS char)",
    r"(\w+)::date": r"date(\1)",
    r"date_trunc\('day', ": "date(",
    r"to_char\(at, 'IYYY-IW'\)": "date_format(at, '%x-%v')",
    r"email ILIKE": "email RLIKE",
    r"ILIKE": "LIKE",
    r"SELECT FROM": "SELECT 1 FROM",
}

# By how a change starts: the same for these servers, and what undoes it.
CHANGES = {
    "CREATE FUNCTION recount": (
        "CREATE TRIGGER recount AFTER INSERT ON payments FOR EACH ROW"
        " SET @sum = (SELECT sum(amount) FROM payments)",
        "DROP TRIGGER recount",
    ),
    "CREATE FUNCTION paid": (
        "CREATE FUNCTION paid(n bigint) RETURNS bigint READS SQL DATA"
        " RETURN (SELECT sum(amount) FROM payments WHERE amount = n)",
        "DROP FUNCTION paid",
    ),
    "SET default_statistics_target": (ANALYZE, ""),
    "INSERT INTO orders": (
        "INSERT INTO orders SELECT id + 10000000, tenant_id, customer_id, status, total, created_at"
        " FROM orders WHERE id % 2 = 0; " + ANALYZE,
        "DELETE FROM orders WHERE id > 10000000; OPTIMIZE TABLE orders",
    ),
    "ALTER TABLE orders RENAME TO": (
        "RENAME TABLE orders TO purchases",
        "RENAME TABLE purchases TO orders",
    ),
    "ALTER TABLE orders RENAME total": (
        "ALTER TABLE orders RENAME COLUMN total TO amount",
        "ALTER TABLE orders RENAME COLUMN amount TO total",
    ),
    "ALTER INDEX orders_customer": (
        "ALTER TABLE orders RENAME INDEX orders_customer TO orders_by_customer",
        "ALTER TABLE orders RENAME INDEX orders_by_customer TO orders_customer",
    ),
    "CREATE TABLE events_2027": (
        "ALTER TABLE events ADD PARTITION (PARTITION m13 VALUES LESS THAN ('2027-02-01'))",
        "ALTER TABLE events DROP PARTITION m13",
    ),
    "CREATE INDEX ON orders": (
        "CREATE INDEX added ON orders (total)",
        "DROP INDEX added ON orders",
    ),
}


def translated(sql: str) -> str:
    for old, new in WORDS.items():
        sql = re.sub(old, new, sql)
    return sql


def change_for(ddl: str) -> tuple[str, str] | None:
    if match := re.match(r"DROP INDEX (\w+)(;.*)?", ddl):
        create, table = INDEXES[match[1]]
        drop = f"DROP INDEX {match[1]} ON {table}"
        return drop + (match[2] or ""), f"{drop}; {create}" if match[2] else create
    found = (change for start, change in CHANGES.items() if ddl.startswith(start))
    return next(found, None) if ddl else ("", "")


def shop() -> workload.Workload:
    listed = workload.load("shop")
    trials = [
        dataclasses.replace(trial, sql=translated(trial.sql))
        for trial in listed.trials
        if change_for(trial.ddl) and not trial.newer
    ]
    statements = {name: translated(sql) for name, sql in listed.statements.items()}
    return workload.Workload("shop", TABLES, {}, statements, trials)


class MySQL:
    MODES = (
        {"classic table": "EXPLAIN EXTENDED", "JSON": "EXPLAIN FORMAT=JSON"}
        if IS_MARIADB
        else {"classic table": "EXPLAIN FORMAT=TRADITIONAL", "tree": "EXPLAIN FORMAT=TREE"}
    )

    def __init__(self, server: Server) -> None:
        self.server = server
        server.client(TABLES)

    @contextlib.contextmanager
    def changed(self, ddl: str) -> Iterator[None]:
        change, undo = change_for(ddl) or ("", "")
        self.server.client(change, "shop")
        yield
        self.server.client(undo, "shop")

    def milliseconds(self, sql: str, runs: int) -> float:
        once = "BEGIN; SET @start = now(6);\n" + f"{sql};\n" * runs
        once += "SELECT 'took', timestampdiff(microsecond, @start, now(6)); ROLLBACK;\n"
        best = float("inf")
        # A slow statement needs no second opinion.
        for rounds in (1, 3):
            printed = self.server.client(once * rounds, "shop", "--skip-column-names", "--quick")
            best = min(best, *(int(us) / 1000 for us in re.findall(r"took\t(\d+)", printed)))
            if best > 300:
                break
        return best

    def dumps(self, sql: str) -> dict[str, str]:
        # A write of one table has no tree.
        has_tree = not sql.startswith(("UPDATE", "DELETE"))
        verbs = {
            mode: verb if has_tree else verb.replace("TREE", "TRADITIONAL")
            for mode, verb in self.MODES.items()
        }
        return {
            mode: self.server.client(f"{verb} {sql};", "shop", "--table", "-v")
            for mode, verb in verbs.items()
        }


def main() -> None:
    name = "mariadb" if IS_MARIADB else "mysql"
    listed = shop()
    folder = Path(os.environ.get("PLANGATE_BUILD", "build"), "catch")
    dumps, measured = folder / f"{name}.json.gz", folder / f"{name}-times.json"
    if not measured.exists():
        times: Times = {}
        with Server() as server:
            record(listed, MySQL(server), None, times).save(dumps)
        measured.write_text(json.dumps(times))
    for mode in MySQL.MODES:
        outcomes = score.score(
            listed, Recording.read(dumps), json.loads(measured.read_text()), mode
        )
        score.report(f"{name}, {mode}", outcomes)


if __name__ == "__main__":
    main()
