"""What the benchmark asks of a database, and PostgreSQL's answers."""

import contextlib
import os
import re
from collections.abc import Iterator
from typing import ContextManager, Protocol
from unittest import mock

from server import Server
from workload import Workload

TIMINGS = 5


class Database(Protocol):
    """Another engine, or another way to get plans, is another class with these methods."""

    def changed(self, ddl: str) -> ContextManager[None]:
        """Works on a copy of the tables, with `ddl` applied."""

    def milliseconds(self, sql: str, runs: int) -> float:
        """The best time that a client sees for all the runs, whose writes are undone."""

    def dumps(self, sql: str) -> dict[str, str]:
        """The statement's dump in each mode."""


class PostgreSQL:
    MODES = {"estimates": "SETTINGS", "analyze": "ANALYZE, BUFFERS, SETTINGS"}

    def __init__(self, server: Server, workload: Workload, scale: float) -> None:
        self.server = server
        self.original = self.name = workload.name
        settings = workload.settings
        self.prelude = "".join(f"SET {name} = {value};\n" for name, value in settings.items())
        server.psql(f"CREATE DATABASE {self.name}")
        self.psql(workload.tables, f"--set=scale={scale}")

    def psql(self, script: str, *options: str) -> str:
        return self.server.psql(self.prelude + script, f"--dbname={self.name}", *options)

    @contextlib.contextmanager
    def changed(self, ddl: str) -> Iterator[None]:
        self.server.psql(f"CREATE DATABASE copy TEMPLATE {self.original} STRATEGY FILE_COPY")
        self.name = "copy"
        try:
            self.psql(ddl)
            yield
        finally:
            self.name = self.original
            self.server.psql("DROP DATABASE copy")

    def milliseconds(self, sql: str, runs: int) -> float:
        once = "BEGIN;\n\\timing on\n" + f"{sql};\n" * runs + "\\timing off\nROLLBACK;\n"
        best = float("inf")
        # A second or more needs no second opinion.
        for rounds in (1, TIMINGS):
            printed = self.psql("\\o /dev/null\n" + once * rounds, "--no-align")
            times = [float(ms) for ms in re.findall(r"^Time: ([\d.]+) ms", printed, re.M)]
            best = min(best, *(sum(times[n * runs : (n + 1) * runs]) for n in range(rounds)))
            if best > 1000:
                break
        return round(best, 3)

    def dumps(self, sql: str) -> dict[str, str]:
        script = "BEGIN;\n\\set ECHO queries\nEXPLAIN ({}) {};\n"
        return {mode: self.psql(script.format(form, sql)) for mode, form in self.MODES.items()}


@contextlib.contextmanager
def postgresql(workload: Workload, scale: float, programs: str = "") -> Iterator[PostgreSQL]:
    """A throwaway server with the workload's tables. `programs` chooses its version."""
    with contextlib.ExitStack() as stack:
        with mock.patch.dict(os.environ, {"PLANGATE_PG_BIN": programs} if programs else {}):
            server = stack.enter_context(Server())
        yield PostgreSQL(server, workload, scale)
