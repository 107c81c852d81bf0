"""Times `plangate check` beside a one-line mawk script on the same generated dumps."""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
import random_plans  # noqa: E402

PLANGATE = os.environ["PLANGATE"]
MAWK = [
    "mawk",
    "/[Ss]can|ROWS_OUT/ { rows += $NF } /[Jj]oin|JOIN/ { joins++ } END { print rows, joins }",
]
SIZE = 100_000_000

Writer = Callable[[random.Random, int], str]


def transcript(rng: random.Random, number: int) -> str:
    """A statement is prepared, explained in either layout, and run."""
    sql = f"select o.order_no, sum(l.price)\n+>from orders o, lineitem l\n+>where o.order_no = l.order_no and l.note <> 'n{number}' group by 1;"
    layout = random_plans.listing if number % 4 == 0 else random_plans.formatted
    rows = "".join(
        f"{rng.randrange(10**6):>11}  {rng.uniform(0, 1e5):>18.2f}\n"
        for _ in range(rng.randrange(60))
    )
    result = f">>execute Q{number};\n\nORDER_NO     (EXPR)\n-----------  ------------------\n\n{rows}\n--- 9 row(s) selected.\n"
    return (
        str(random_plans.session(random_plans.random_plan(rng), f"Q{number}", sql, layout)) + result
    )


WRITERS: dict[str, Writer] = {
    "'f' tables": lambda rng, _: random_plans.formatted(random_plans.random_plan(rng)),
    "'n' listings": lambda rng, number: random_plans.listing(
        random_plans.random_plan(rng), f"Q{number}"
    ),
    "whole transcripts": transcript,
}


def best_times(commands: Sequence[Sequence[object]], rounds: int) -> list[float]:
    """The commands take turns, so that a busy moment does not favour one."""
    best = [float("inf")] * len(commands)
    for _ in range(rounds):
        for i, command in enumerate(commands):
            start = time.perf_counter()
            result = subprocess.run(
                list(map(str, command)),
                stdout=subprocess.DEVNULL,
                env={"LC_ALL": "C", "PATH": os.environ["PATH"]},
            )
            best[i] = min(best[i], time.perf_counter() - start)
            if result.returncode not in (0, 1, 3):
                sys.exit(f"{command} failed")
    return best


def write_dump(path: Path, writer: Writer) -> None:
    rng = random.Random(7)
    block = "".join(writer(rng, number) for number in range(2000))
    path.write_text(block * (SIZE // len(block) + 1))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "dump.txt"
        print(f"{'100 MB of':20}{'mawk':>10}{'--jobs 1':>10}{'--jobs 2':>10}")
        for name, writer in WRITERS.items():
            write_dump(dump, writer)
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
