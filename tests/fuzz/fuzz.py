"""Runs the fuzz targets, or reruns their seeds and the cases kept in cases/."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# A target is a program and its seeds. One program reads all plans; the seeds aim it at a layout.
TARGETS = {
    "neoview_f": ("plans", ["testdata/neoview/*_f.txt", "testdata/neoview/masked.txt"]),
    "neoview_n": ("plans", ["testdata/neoview/*_[ne].txt"]),
    "neoview_function": ("plans", ["testdata/neoview/*_function.txt", "testdata/neoview/*_m.txt"]),
    "db2_exfmt": ("plans", ["testdata/db2/*_exfmt.txt"]),
    "db2_expln": ("plans", ["testdata/db2/*_expln.txt"]),
    "postgresql_text": ("plans", ["testdata/postgresql/**/*.txt", "testdata/postgresql/**/*.log"]),
    "postgresql_json": ("plans", ["testdata/postgresql/**/*.json"]),
    "mysql_tree": ("plans", ["testdata/mysql/tree.txt", "testdata/mysql/analyze.txt"]),
    "mysql_table": ("plans", ["testdata/mysql/classic.txt", "testdata/mysql/mariadb_[bv]*.txt"]),
    "mysql_json": ("plans", ["testdata/mysql/version*.txt", "testdata/mysql/mariadb_json.txt"]),
    "oracle_table": ("plans", ["testdata/oracle/*"]),
    "impala_text": ("plans", ["testdata/impala/*"]),
    "expressions": ("expressions", ["tests/fuzz/cases/expressions/*"]),
    "json": ("json", ["tests/fuzz/cases/json/*", "testdata/postgresql/**/*.json"]),
    "unwrapping": ("plans", ["testdata/cases/reading/*.log", "testdata/cases/reading/[deoq]*"]),
    "entries": ("plans", ["testdata/cases/reading/*.txt", "testdata/dumps/*/*"]),
    "sql": ("sql", ["examples/shop/queries/*", "testdata/dumps/*/*"]),
    "statistics": ("statistics", ["testdata/statistics/*", "testdata/postgresql/**/*.log"]),
    "rules": ("rules", ["testdata/rules/*", "examples/*.wms", "src/rules/*.wms"]),
    "catalog": ("catalog", ["testdata/catalog/*"]),
    "replay": ("replay", ["examples/*.jsonl", "testdata/statistics/*"]),
    "reports": ("reports", ["testdata/neoview/*", "testdata/db2/*", "testdata/postgresql/**/*.*"]),
}


def seeds(name: str) -> list[Path]:
    program, globs = TARGETS[name]
    kept = sorted((HERE / "cases" / program).glob("*"))
    samples = [path for glob in globs for path in sorted(ROOT.glob(glob))]
    if not samples:
        sys.exit(f"{name} has no seeds")
    return samples + kept


def rerun(build: Path, name: str) -> bool:
    return subprocess.run([build / TARGETS[name][0], *seeds(name)]).returncode == 0


def fuzz(build: Path, name: str, seconds: int) -> bool:
    """Goes on from the corpus that earlier runs left in the build folder."""
    corpus = build / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in seeds(name):
        shutil.copy(seed, corpus)
    log = build / f"{name}.log"
    options = {
        "max_total_time": seconds,
        "max_len": 16384,
        "timeout": 120,
        "entropic": 0,  # In libFuzzer 14 its bookkeeping takes most of the time.
        "close_fd_mask": 2,
        "print_final_stats": 1,
        "artifact_prefix": f"{build}/{name}-",
    }
    with log.open("w") as output:
        process = subprocess.Popen(
            [build / TARGETS[name][0], corpus, *(f"-{k}={v}" for k, v in options.items())],
            stderr=output,
            env={**os.environ, "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"},
        )
        _, status, usage = os.wait4(process.pid, 0)
    runs = re.findall(r"executed_units: (\d+)", log.read_text(errors="replace")) or ["?"]
    result = f"FAILED, see {log}" if status else "ok"
    cpu_seconds = usage.ru_utime + usage.ru_stime
    print(f"{name:18}{runs[-1]:>10} runs{cpu_seconds:6.0f} s of CPU  {result}", flush=True)
    return not status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds the programs")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--rerun", action="store_true")
    options = parser.parse_intermixed_args()
    names = options.targets or list(TARGETS)
    if unknown := set(names) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    if options.rerun:
        return not all([rerun(options.build, name) for name in names])
    # A core each, so that the seconds are all the target's own.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return not all(
            list(pool.map(lambda name: fuzz(options.build, name, options.seconds), names))
        )


if __name__ == "__main__":
    sys.exit(main())
