"""Measures how many cuts of PostgreSQL's text are admitted where the whole plan is stopped."""

import os
from pathlib import Path

import cuts
import random_queries
import workload
from database import postgresql
from record import Recording, record
from server import Server

QUERIES = 1000
SCALE = 50  # Large enough for the bundled policy to stop many of the queries.


def workload_plans(name: str) -> str:
    """From the dumps that catch_rates keeps, if there are any."""
    path = Path(os.environ.get("PLANGATE_BUILD", "build"), "catch", f"{name}-1.json.gz")
    if path.exists():
        recording = Recording.read(path)
    else:
        listed = workload.load(name)
        with postgresql(listed, 1) as database:
            recording = record(listed, database, None, None)
    statements = [*recording.before.values(), *recording.after.values()]
    return "".join(dump for modes in statements for dump in modes.values())


def main() -> None:
    transcripts = {"shop and desk": "".join(map(workload_plans, workload.SCHEMAS))}
    with Server() as server:
        server.psql(random_queries.schema(SCALE))
        for explain in ("EXPLAIN", "EXPLAIN (VERBOSE)"):
            queries = map(random_queries.query, range(QUERIES))
            script = "".join(random_queries.explained(explain, *query) for query in queries)
            transcripts[f"random, {explain}"] = server.psql(script)
    for title, transcript in transcripts.items():
        for has_heading in (True, False):
            tally = cuts.tally(transcript, has_heading)
            print(
                f"{title}, {'with' if has_heading else 'without'} a heading:",
                f"{len(tally.admitted)} of {tally.stopped} cuts admitted,",
                f"{len(tally.false_alarms)} of {tally.healthy} whole plans stopped",
            )


if __name__ == "__main__":
    main()
