"""Measures how many harmful changes the gate stops, and how many harmless ones."""

import argparse
import contextlib
import os
import random
from pathlib import Path

import orm_log
import score
import workload
from database import postgresql
from record import Recording, Times, read_times, record, save_times
from server import Server

SAMPLED_TRIALS = 50
SAMPLED_LOGS = 10


def record_anew(name: str, options: argparse.Namespace, times: Times | None) -> Recording:
    with contextlib.ExitStack() as stack:
        if name == orm_log.NAME:
            recording = orm_log.record(stack.enter_context(Server()), times)
        else:
            listed = workload.load(name)
            database = stack.enter_context(postgresql(listed, options.scale))
            newer = None
            if options.newer:
                newer = stack.enter_context(postgresql(listed, options.scale, options.newer))
            recording = record(listed, database, newer, times)
    return recording


def save_sample(name: str, recording: Recording) -> None:
    """Keeps a seeded part of the dumps, on which the tests run without a server."""
    count = SAMPLED_LOGS if name == orm_log.NAME else SAMPLED_TRIALS
    chosen = random.Random(name).sample(sorted(recording.after), count)
    part = Recording(recording.before, {id: recording.after[id] for id in sorted(chosen)})
    part.save(workload.HERE / "sample" / f"{name}.json.gz")


def measure(name: str, options: argparse.Namespace) -> None:
    path = options.dumps / f"{name}-{options.scale:g}.json.gz"
    times = {} if options.time else read_times(name)
    if options.time or not path.exists():
        record_anew(name, options, times if options.time else None).save(path)
    recording = Recording.read(path)
    if options.time:
        save_times(name, times)
        save_sample(name, recording)
    for mode, outcomes in score.score_all(name, recording, times).items():
        score.report(f"{name}, {mode}", outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*workload.SCHEMAS, orm_log.NAME])
    parser.add_argument(
        "--time", action="store_true", help="time each change, and rewrite times/ and sample/"
    )
    parser.add_argument("--scale", type=float, default=1, help="multiplies the schemas' rows")
    parser.add_argument(
        "--newer",
        default=os.environ.get("PLANGATE_PG_NEWER"),
        help="the programs of a newer server (default: $PLANGATE_PG_NEWER)",
    )
    parser.add_argument(
        "--dumps",
        type=Path,
        default=Path(os.environ.get("PLANGATE_BUILD", "build"), "catch"),
        help="where recorded dumps are kept and, if they are there, taken from",
    )
    options = parser.parse_args()
    if options.time and options.scale != 1:
        parser.error("the labels come from the full size, so --time takes no --scale")
    for name in options.names:
        measure(name, options)


if __name__ == "__main__":
    main()
