"""Times `plangate check` beside a one-line mawk script on the same dumps."""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from dumps import WRITERS, plans, transcript
from timing import PLANGATE, all_times, best_times

sys.path.insert(0, str(Path(__file__).parents[1] / "postgresql"))
from queries import STATEMENTS, is_query  # noqa: E402
from server import Server, wait_until  # noqa: E402

MAWK = [
    "mawk",
    "/[Ss]can|ROWS_OUT/ { rows += $NF } /[Jj]oin|JOIN/ { joins++ } END { print rows, joins }",
]
SIZE = 100_000_000
ROUNDS = 11
LIVE_OPTIONS = {
    "live EXPLAIN": "COSTS",
    "live ANALYZE": "ANALYZE, BUFFERS",
    "live JSON": "FORMAT JSON",
}
SAMPLES = {
    "MySQL tree": "mysql/tree.txt",
    "MySQL table": "mysql/classic.txt",
    "MySQL JSON": "mysql/version1.txt",
    "Oracle": "oracle/explained.txt",
    "Impala": "impala/level2.txt",
}


def explain_all(options: str) -> str:
    return "".join(
        f"BEGIN; EXPLAIN ({options}) {sql}; ROLLBACK;\n" if is_query(sql) else f"{sql};\n"
        for sql in STATEMENTS
    )


def logged(server: Server) -> str:
    """What auto_explain logs of the same queries."""
    start = server.log("log").stat().st_size
    script = "".join(
        f"BEGIN; {sql}; ROLLBACK;\n" if is_query(sql) else f"{sql};\n" for sql in STATEMENTS
    )
    server.psql(
        "LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0;"
        f"{script} DO $$ BEGIN RAISE LOG 'the end'; END $$;"
    )
    wait_until(lambda: "LOG:  the end" in server.log("log").read_text())
    return str(server.log("log").read_bytes()[start:].decode())


def blocks() -> Iterator[tuple[str, str]]:
    """Random plans, what a real server says of the tests' queries, and samples of the rest."""
    for name, writer in WRITERS.items():
        yield name, "".join(plans(writer, 2000))
    with Server() as server:
        server.load_shop()
        live = {name: server.psql(explain_all(options)) for name, options in LIVE_OPTIONS.items()}
        live["live auto_explain"] = logged(server)
    yield from live.items()
    for name, path in SAMPLES.items():
        yield name, (Path(__file__).parents[2] / "testdata" / path).read_text()


def speed(baseline: list[float], times: list[float]) -> str:
    """The ratio of the best times, then the least and the greatest ratio within a round."""
    ratios = [theirs / ours for theirs, ours in zip(baseline, times)]
    return f"{min(baseline) / min(times):7.2f}x ({min(ratios):.2f}-{max(ratios):.2f})"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "dump.txt"
        print(f"{'100 MB of':20}{'mawk, MB/s':>10}{'--jobs 1':>20}{'--jobs 2':>20}")
        for name, block in blocks():
            dump.write_text(block * (SIZE // len(block) + 1))
            mawk, one, two = all_times(
                [[*MAWK, dump], *([PLANGATE, "check", "-j", jobs, dump] for jobs in (1, 2))], ROUNDS
            )
            megabytes = dump.stat().st_size / 1e6
            rates = f"{megabytes / max(mawk):.0f}-{megabytes / min(mawk):.0f}"
            print(f"{name:20}{rates:>10}{speed(mawk, one)}{speed(mawk, two)}", flush=True)
        dump.write_text(transcript(random.Random(1), 1))
        theirs, ours = best_times([[*MAWK, dump], [PLANGATE, "check", dump]], 300)
        print(
            f"One small plan: {ours * 1e3:.2f} ms, which is {ours / theirs:.2f} times mawk's {theirs * 1e3:.2f} ms"
        )


if __name__ == "__main__":
    main()
