"""Tries each change on a live database, and keeps its times and its dumps."""

import contextlib
import gzip
import itertools
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from database import Database
from workload import HERE, Trial, Workload

Times = dict[str, tuple[float, float]]  # By a trial's id: milliseconds before and after.


@dataclass
class Recording:
    """Dumps by mode: of each statement as it was, and of each trial after its change."""

    before: dict[str, dict[str, str]]
    after: dict[str, dict[str, str]]

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(json.dumps(asdict(self), indent=1).encode(), mtime=0))

    @staticmethod
    def read(path: Path) -> "Recording":
        return Recording(**json.loads(gzip.decompress(path.read_bytes())))


def read_times(name: str) -> Times:
    rows = (line.split("\t") for line in (HERE / "times" / f"{name}.tsv").read_text().splitlines())
    return {id: (float(before), float(after)) for id, before, after in rows}


def save_times(name: str, times: Times) -> None:
    rows = (f"{id}\t{before}\t{after}\n" for id, (before, after) in times.items())
    (HERE / "times" / f"{name}.tsv").write_text("".join(rows))


def writes(trial: Trial) -> bool:
    return not trial.sql.startswith("SELECT")


def record(
    workload: Workload, database: Database, newer: Database | None, times: Times | None
) -> Recording:
    """Fills `times` too, unless that is None. Without `newer`, its trials are left out."""
    recording = Recording({}, {})
    usual = {"": 0.0}
    with database.changed(""):
        for name, sql in workload.statements.items():
            usual[name] = 0 if times is None else database.milliseconds(sql, 1)
            recording.before[name] = database.dumps(sql)
    # Even a write that is undone leaves dead rows, so each gets a copy of its own.
    for (ddl, is_newer, write), trials in itertools.groupby(
        workload.trials, lambda trial: (trial.ddl, trial.newer, writes(trial) and trial.id)
    ):
        target = newer if is_newer else database
        if not target:
            continue
        with target.changed(ddl) if ddl or write else contextlib.nullcontext():
            for trial in trials:
                recording.after[trial.id] = target.dumps(trial.sql)
                if times is not None:
                    now = target.milliseconds(trial.sql, trial.runs) if trial.runs else 0
                    times[trial.id] = (usual[trial.statement], now)
    return recording
