"""Times `plangate check` beside mawk on the samples of MySQL, Oracle and Impala."""

import tempfile
from pathlib import Path

from against_mawk import MAWK, SIZE
from timing import PLANGATE, best_times

TESTDATA = Path(__file__).parents[2] / "testdata"
LAYOUTS = {
    "MySQL tree": "mysql/tree.txt",
    "MySQL ANALYZE": "mysql/analyze.txt",
    "MySQL table": "mysql/classic.txt",
    "MySQL JSON 1": "mysql/version1.txt",
    "MySQL JSON 2": "mysql/version2.txt",
    "Oracle": "oracle/*",
    "Impala": "impala/*",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        dump = Path(folder) / "dump.txt"
        print(f"{'100 MB of':20}{'mawk':>10}{'--jobs 1':>10}{'--jobs 2':>10}")
        for name, glob in LAYOUTS.items():
            block = "".join(path.read_text() + "\n" for path in sorted(TESTDATA.glob(glob)))
            dump.write_text(block * (SIZE // len(block) + 1))
            mawk, one, two = best_times(
                [[*MAWK, dump], *([PLANGATE, "check", "-j", jobs, dump] for jobs in (1, 2))], 5
            )
            speed = dump.stat().st_size / mawk / 1e6
            print(f"{name:20}{speed:5.0f} MB/s{mawk / one:9.2f}x{mawk / two:9.2f}x", flush=True)


if __name__ == "__main__":
    main()
