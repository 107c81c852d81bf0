"""Records the auto_explain log of a Django suite, before and after each change to its code."""

import json
import subprocess

from record import Recording, Times
from server import Server, wait_until
from workload import HERE

NAME = "library"
PYTHON = "/usr/bin/python3"  # The one for which Debian installs Django.
TIMINGS = 5
MODES = {
    "durations": "",
    "analyze": "-c auto_explain.log_analyze=on -c auto_explain.log_buffers=on",
}
LOGGING = "-c session_preload_libraries=auto_explain -c auto_explain.log_min_duration=0"

# Each change that library/suite.py knows, with what it does to the database.
CHANGES = {
    "N+1 from a lost select_related": "",
    "N+1 from a count in a loop": "",
    "inserts in a loop": "",
    "iexact": "",
    "cast to a date": "",
    "lost slice": "",
    "slow new query": "",
    "dropped index": """SELECT 'DROP INDEX ' || indexname FROM pg_indexes
                        WHERE indexname LIKE 'library_loan_reader%' \\gexec""",
    "nothing": "",
    "added column": "",
    "cheap join": "",
    "cheap new query": "",
    "deleted test": "",
    "longer IN list": "",
    "mended N+1": "",
    "more tests": "",
    "prefetch in place of a join": "",
    "more data": """INSERT INTO library_loan (book_id, reader, returned)
                    SELECT book_id, reader, returned FROM library_loan WHERE id % 2 = 0;
                    VACUUM ANALYZE library_loan""",
}


def run_suite(server: Server, change: str, seed: int, options: str = "") -> str:
    command = [PYTHON, "-B", "-m", "library.suite", change, str(seed)]
    env = server.env | {"PGOPTIONS": options}
    return subprocess.check_output(command, cwd=HERE, env=env, text=True)


def whole_log(server: Server) -> bytes:
    """The collector writes a little later, so this waits for a line of its own."""
    mark = f"end of run at {server.log('log').stat().st_size}"
    server.psql(f"DO $$BEGIN RAISE LOG '{mark}'; END$$")
    wait_until(lambda: mark.encode() in server.log("log").read_bytes())
    return bytes(server.log("log").read_bytes())


def logs(server: Server, change: str, seed: int) -> dict[str, str]:
    """Each run takes other literals, another order of tests and a few more or fewer repeats."""
    found = {}
    for mode, options in MODES.items():
        start = server.log("log").stat().st_size
        run_suite(server, change, seed, f"{LOGGING} {options}")
        found[mode] = whole_log(server)[start:].decode()
    return found


def best_times(server: Server, change: str) -> dict[str, float]:
    runs = [json.loads(run_suite(server, change, 0)) for _ in range(TIMINGS)]
    return {test: round(min(run[test] for run in runs), 3) for test in runs[0]}


def record(server: Server, times: Times | None) -> Recording:
    """A change's times are those of the test that it slows most."""
    server.psql(f"CREATE DATABASE {NAME}")
    run_suite(server, "migrate", 0)
    server.psql(f"CREATE DATABASE original TEMPLATE {NAME}")
    usual = {} if times is None else best_times(server, "nothing")
    recording = Recording({"suite": logs(server, "nothing", 0)}, {})
    for seed, (change, ddl) in enumerate(CHANGES.items(), 1):
        server.psql(ddl, f"--dbname={NAME}")
        recording.after[change] = logs(server, change, seed)
        if times is not None:
            now = best_times(server, change)
            worst = max(usual, key=lambda test: now[test] / (usual[test] + 5))
            times[change] = (usual[worst], now[worst])
        if ddl:
            server.psql(f"DROP DATABASE {NAME}; CREATE DATABASE {NAME} TEMPLATE original")
    return recording
