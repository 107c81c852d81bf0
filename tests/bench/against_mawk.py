"""Times `plangate check` beside a one-line mawk script on the same dumps."""

import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from dumps import WRITERS, plans, transcript
from timing import PLANGATE, best_times

sys.path.insert(0, str(Path(__file__).parents[1] / "postgresql"))
from queries import STATEMENTS, is_query  # noqa: E402
from server import Server, wait_until  # noqa: E402

MAWK = [
    "mawk",
    "/[Ss]can|ROWS_OUT/ { rows += $NF } /[Jj]oin|JOIN/ { joins++ } END { print rows, joins }",
]
SIZE = 100_000_000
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


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "dump.txt"
        print(f"{'100 MB of':20}{'mawk':>10}{'--jobs 1':>10}{'--jobs 2':>10}")
        for name, block in blocks():
            dump.write_text(block * (SIZE // len(block) + 1))
            mawk, one, two = best_times(
                [[*MAWK, dump], *([PLANGATE, "check", "-j", jobs, dump] for jobs in (1, 2))], 5
            )
            print(
                f"{name:20}{dump.stat().st_size / mawk / 1e6:5.0f} MB/s{mawk / one:9.2f}x{mawk / two:9.2f}x",
                flush=True,
            )
        dump.write_text(transcript(random.Random(1), 1))
        mawk, one = best_times([[*MAWK, dump], [PLANGATE, "check", dump]], 300)
        print(
            f"One small plan: {one * 1e3:.2f} ms, which is {one / mawk:.2f} times mawk's {mawk * 1e3:.2f} ms"
        )


if __name__ == "__main__":
    main()
