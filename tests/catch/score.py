"""Puts each trial's dumps before the gate, and sets its answers against the measured times."""

import json
import os
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import orm_log
from record import Recording, Times
from workload import Trial, Workload, load

HARMFUL, HARMLESS, BETWEEN = "harmful", "harmless", "between"


def label(before: float, after: float) -> str:
    """Timing is too noisy to put every change on one side of a single line."""
    if after >= 5 * before and after >= before + 20:
        return HARMFUL
    return HARMLESS if after < 3 * before or after < before + 10 else BETWEEN


@dataclass(frozen=True)
class Outcome:
    id: str
    kind: str
    label: str
    is_stopped: bool
    is_paired: bool  # Nothing was taken for new or missing that is not.


def gate(accepted: Path, dumps: Path) -> tuple[bool, dict[str, int]]:
    """Whether the gate stops the dumps under default settings, and its summary."""
    command = [os.environ["PLANGATE"], "check", "-f", "json", "--baseline", str(accepted)]
    result = subprocess.run([*command, str(dumps)], capture_output=True, text=True)
    assert result.returncode in (0, 1, 3), result.stderr
    return result.returncode != 0, json.loads(result.stdout)["summary"]


def write_dumps(folder: Path, trial: Trial, recording: Recording, mode: str) -> None:
    """The changed statement stands among all the others, without a name and in a new order."""
    before = {name: dumps[mode] for name, dumps in recording.before.items()}
    changed = recording.after[trial.id][mode] * trial.runs
    after = [dump for name, dump in before.items() if name != trial.statement]
    after += [] if trial.moved else [changed]
    random.Random(trial.id).shuffle(after)
    files = {"accepted/app.txt": "".join(before.values()), "dumps/app.txt": "".join(after)}
    if trial.moved:
        files["dumps/other.txt"] = changed
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def score(workload: Workload, recording: Recording, times: Times, mode: str) -> list[Outcome]:
    outcomes = []
    for trial in workload.trials:
        if trial.id not in recording.after:
            continue
        with tempfile.TemporaryDirectory() as name:
            write_dumps(Path(name), trial, recording, mode)
            is_stopped, summary = gate(Path(name, "accepted"), Path(name, "dumps"))
        is_paired = (summary["added"], summary["missing"]) == (not trial.statement, not trial.runs)
        outcomes.append(
            Outcome(trial.id, trial.kind, label(*times[trial.id]), is_stopped, is_paired)
        )
    return outcomes


def score_logs(recording: Recording, times: Times, mode: str) -> list[Outcome]:
    outcomes = []
    for change, logs in recording.after.items():
        with tempfile.TemporaryDirectory() as name:
            accepted, log = Path(name, "accepted.log"), Path(name, "new.log")
            accepted.write_text(recording.before["suite"][mode])
            log.write_text(logs[mode])
            is_stopped, _ = gate(accepted, log)
        outcomes.append(Outcome(change, "log", label(*times[change]), is_stopped, True))
    return outcomes


def score_all(name: str, recording: Recording, times: Times) -> dict[str, list[Outcome]]:
    """By mode."""
    modes = next(iter(recording.before.values()))
    if name == orm_log.NAME:
        return {mode: score_logs(recording, times, mode) for mode in modes}
    return {mode: score(load(name), recording, times, mode) for mode in modes}


def rate(outcomes: list[Outcome], wanted: str) -> tuple[int, int]:
    """How many of the changes with this label were stopped, and how many there are."""
    stops = [outcome.is_stopped for outcome in outcomes if outcome.label == wanted]
    return sum(stops), len(stops)


def report(title: str, outcomes: list[Outcome]) -> None:
    rates = (
        "{} {} of {}".format(name, *rate(outcomes, name)) for name in (HARMFUL, HARMLESS, BETWEEN)
    )
    print(f"{title}: stopped {', '.join(rates)}")
    for outcome in outcomes:
        if outcome.label != BETWEEN and outcome.is_stopped != (outcome.label == HARMFUL):
            fault = "false alarm" if outcome.is_stopped else "missed"
            print(f"  {fault}: {outcome.id}, {outcome.kind}")
        if not outcome.is_paired:
            print(f"  not paired: {outcome.id}, {outcome.kind}")
