"""Times commands against each other."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence

PLANGATE = os.environ["PLANGATE"]


def all_times(commands: Sequence[Sequence[object]], rounds: int) -> list[list[float]]:
    """The commands take turns, so that a busy moment does not favour one."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for i, command in enumerate(commands):
            start = time.perf_counter()
            result = subprocess.run(
                list(map(str, command)),
                stdout=subprocess.DEVNULL,
                env={"LC_ALL": "C", "PATH": os.environ["PATH"]},
            )
            times[i].append(time.perf_counter() - start)
            if result.returncode not in (0, 1, 3):
                sys.exit(f"{command} failed")
    return times


def best_times(commands: Sequence[Sequence[object]], rounds: int) -> list[float]:
    return [min(times) for times in all_times(commands, rounds)]


def peak_kilobytes(command: Sequence[object]) -> int:
    timed = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    result = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    return int(result.stderr.split()[-1])
