"""Times `plangate check` beside a one-line mawk script on the same generated dumps."""

import random
import tempfile
from pathlib import Path

from dumps import WRITERS, Writer, plans, transcript
from timing import PLANGATE, best_times

MAWK = [
    "mawk",
    "/[Ss]can|ROWS_OUT/ { rows += $NF } /[Jj]oin|JOIN/ { joins++ } END { print rows, joins }",
]
SIZE = 100_000_000


def write_dump(path: Path, writer: Writer) -> None:
    block = "".join(plans(writer, 2000))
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
