"""Measures the gate on dumps that `plangate capture` takes from a tiny or an empty database."""

import argparse
import os
import re
import subprocess
import tempfile
from pathlib import Path

import score
import workload
from database import PostgreSQL
from record import read_times, record
from server import Server

SCALES = {"a thousandth": 0.001, "empty": 0}


class Captured(PostgreSQL):
    def __init__(
        self, server: Server, listed: workload.Workload, scale: float, sizes: Path
    ) -> None:
        super().__init__(server, listed, scale)
        self.sizes = sizes
        self.options = " ".join(f"-c {name}={value}" for name, value in listed.settings.items())

    def capture(self, *arguments: str | Path) -> None:
        env = self.server.env | {"PGDATABASE": self.name, "PGOPTIONS": self.options}
        command = [os.environ["PLANGATE"], "capture", *arguments]
        subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)

    def dumps(self, sql: str) -> dict[str, str]:
        """Without its name, so that it has to be paired by its SQL, as in the other rates."""
        with tempfile.TemporaryDirectory() as name:
            Path(name, "q.sql").write_text(sql)
            self.capture("--table-sizes", self.sizes, "-o", name, Path(name, "q.sql"))
            dump = Path(name, "q.plan").read_text()
        return {"captured": re.sub(r"^(name|source): .*\n", "", dump, flags=re.M)}


def measure(name: str, folder: Path) -> None:
    listed = workload.load(name)
    sizes = folder / f"{name}-sizes.csv"
    if not sizes.exists():
        with Server() as server:
            Captured(server, listed, 1, sizes).capture("--list-sizes", "-o", sizes)
    for title, scale in SCALES.items():
        with Server() as server:
            recording = record(listed, Captured(server, listed, scale, sizes), None, None)
        recording.save(folder / f"{name}-captured-{scale:g}.json.gz")
        score.report(
            f"{name}, {title}", score.score(listed, recording, read_times(name), "captured")
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=workload.SCHEMAS)
    folder = Path(os.environ.get("PLANGATE_BUILD", "build"), "catch")
    folder.mkdir(exist_ok=True)
    for name in parser.parse_args().names:
        measure(name, folder)


if __name__ == "__main__":
    main()
