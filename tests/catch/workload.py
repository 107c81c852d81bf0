"""The benchmark's schemas, their statements, and the changes that are tried on them.

schemas/NAME.sql makes the tables, and schemas/NAME.toml lists `statements` and `changes`. A change
has a `kind`, and any of:

    on     the statements that it is tried on, each of which makes a case; none for a new statement
    ddl    what is done to the database
    edit   old and new text in the statement; {list} stands for 400 scattered ids
    sql    the whole new statement
    runs   how often the statement now runs; 0 deletes it
    moved  its dump is now in another file
    newer  it runs on a newer server
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
SCHEMAS = ("shop", "desk", "charging")
LONG_LIST = ", ".join(str(1 + n * 7919 % 100000) for n in range(400))


@dataclass(frozen=True)
class Trial:
    """One change to one statement."""

    id: str
    kind: str
    statement: str  # Its name; empty for a new one.
    sql: str  # After the change.
    ddl: str
    runs: int
    moved: bool
    newer: bool


@dataclass(frozen=True)
class Workload:
    name: str
    tables: str  # A psql script, with the variable :scale.
    settings: dict[str, str]
    statements: dict[str, str]
    trials: list[Trial]


def load(name: str) -> Workload:
    listed = tomllib.loads((HERE / "schemas" / f"{name}.toml").read_text())
    statements = listed["statements"]
    trials = []
    for number, change in enumerate(listed["changes"], 1):
        for statement in change.get("on", [""]):
            sql = change.get("sql") or statements[statement]
            if "edit" in change:
                old, new = change["edit"]
                assert old in sql, f"change {number} of {name} does not fit {statement}"
                sql = sql.replace(old, new.replace("{list}", LONG_LIST))
            trials.append(
                Trial(
                    id=f"{number}:{statement or 'new'}",
                    kind=change["kind"],
                    statement=statement,
                    sql=sql,
                    ddl=change.get("ddl", ""),
                    runs=change.get("runs", 1),
                    moved=change.get("moved", False),
                    newer=change.get("newer", False),
                )
            )
    tables = (HERE / "schemas" / f"{name}.sql").read_text()
    return Workload(name, tables, listed["settings"], statements, trials)
