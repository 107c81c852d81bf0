"""Measures the peak memory of the commands that keep a record for each statement."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from dumps import plans, postgresql
from timing import PLANGATE, peak_kilobytes

SIZE = 50_000_000
RANKED_PLANS = 37_000
DRAWN_PLANS = 2_000


def entries(bodies: Sequence[str], column: str) -> list[str]:
    """No two statements have the same key."""
    return [
        f"EXPLAIN SELECT c{number}, {column} FROM orders JOIN part USING (part_no);\n{body}"
        for number, body in enumerate(bodies)
    ]


def main(folder: Path) -> None:
    average = len("".join(entries(plans(postgresql, 1000), "note"))) // 1000
    bodies = plans(postgresql, SIZE // average)
    inputs = {
        "old": entries(bodies, "note"),
        "same": entries(bodies, "note"),
        "edited": entries(bodies, "total"),
        "ranked": entries(bodies[:RANKED_PLANS], "note"),
        "drawn": entries(bodies[:DRAWN_PLANS], "note"),
    }
    for name, texts in inputs.items():
        (folder / name).write_text("".join(texts))
    old, same, edited, ranked, drawn = (folder / name for name in inputs)
    print(f"Each side has {len(bodies):,} statements in {old.stat().st_size / 1e6:.0f} MB.")
    runs: dict[str, list[object]] = {
        "check": ["check", old],
        "diff, no statement edited": ["diff", old, same],
        "diff, every statement edited": ["diff", old, edited],
        "check --baseline, no statement edited": ["check", "--baseline", old, same],
        f"top, {len(inputs['ranked']):,} plans": ["top", ranked],
    }
    for name, arguments in runs.items():
        print(f"{name:40}{peak_kilobytes([PLANGATE, *arguments]) / 1e3:6.0f} MB", flush=True)
    page = subprocess.run([PLANGATE, "check", "-f", "html", drawn], capture_output=True).stdout
    print(f"The HTML report of {DRAWN_PLANS:,} plans has {len(page) / 1e6:.1f} MB.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
