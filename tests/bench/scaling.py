"""Times every command and format at one size and at ten times that, with one thread."""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from dumps import bushy_listing, listing, plans
from timing import PLANGATE, best_times, peak_kilobytes

Arguments = Callable[[int], Sequence[object]]

SITE = """ADD RULE CONN LOADER (APPL loader, AGGREGATE (QUERY_TYPE (INSERT)));
ADD SERVICE LOADS; ALTER WMS CONN (LOADER LOADS);
ADD RULE EXEC SLOW (ELAPSED_TIME > 5, CANCEL); ALTER SERVICE LOADS EXEC (SLOW);
"""
HOLD = "ADD RULE COMP BIG (NUM_OPERATORS > 0, HOLD);\n"


def formats_of(command: str) -> list[str]:
    text = subprocess.run([PLANGATE, command, "--help"], capture_output=True, text=True).stdout
    return re.findall(r"^Formats: (.*)", text, re.M)[0].split(", ")


def report(name: str, arguments: Arguments) -> None:
    small, large = best_times([[PLANGATE, "-j", 1, *arguments(scale)] for scale in (1, 10)], 3)
    print(f"{name:44}{small * 1e3:8.1f} ms{large * 1e3:8.1f} ms{large / small:7.1f}x", flush=True)


def write_trace(path: Path, queries: int) -> None:
    with path.open("w") as trace:
        print(
            json.dumps({"time": 0, "event": "connect", "connection": 1, "appl": "loader"}),
            file=trace,
        )
        for query in range(queries):
            events: list[dict[str, object]] = [
                {"event": "prepare", "connection": 1},
                {"event": "execute", "seconds": 0.5, "used_rows": 10},
                {"event": "close"},
            ]
            for event in events:
                print(json.dumps({"time": query, "query": query, **event}), file=trace)


def write_inputs(folder: Path, scale: int) -> None:
    (folder / "files").mkdir(parents=True)
    old, new = plans(listing, 200 * scale), plans(listing, 200 * scale, seed=8)
    (folder / "old").write_text("".join(old))
    (folder / "new").write_text("".join(new))
    waivers = ""
    for number, plan in enumerate(plans(listing, 300 * scale)):
        (folder / "files" / f"{number}.txt").write_text(plan)
        waivers += f'WAIVE BIG FOR "files/{number}.txt" UNTIL 2999-01-01 COMMENT "known";\n'
    (folder / "hold.wms").write_text(HOLD)
    (folder / "waivers.wms").write_text(HOLD + waivers)
    (folder / "old_big").write_text(bushy_listing(136 * scale, 1))
    (folder / "new_big").write_text(bushy_listing(136 * scale, 2))
    rules = (
        f"ADD RULE COMP R{n} (EST_PEAK_ROWS > {10**12 - n}, HOLD);\n" for n in range(100 * scale)
    )
    (folder / "rules.wms").write_text("".join(rules))
    (folder / "site.wms").write_text(SITE)
    write_trace(folder / "trace", 3000 * scale)


def main(root: Path) -> None:
    for scale in (1, 10):
        write_inputs(root / str(scale), scale)

    def on(*words: str) -> Arguments:
        """A word that starts with @ is an input at the scale being timed."""
        return lambda scale: [
            root / str(scale) / word[1:] if word[0] == "@" else word for word in words
        ]

    for size, suffix in (("200 plans", ""), ("500 operators", "_big")):
        for command in ("check", "show", "diff", "top"):
            paths = [f"@old{suffix}", f"@new{suffix}"][: 1 + (command == "diff")]
            for format in formats_of(command):
                report(f"{command} as {format}, {size}", on(command, "-f", format, *paths))
    report("check, 300 files", on("check", "@files"))
    report("check --baseline, 200 plans", on("check", "--baseline", "@old", "@new"))
    report(
        "check, 100 rules",
        lambda scale: ["check", "-r", root / str(scale) / "rules.wms", root / "1/old"],
    )
    for name, script in (("no waiver", "@hold.wms"), ("a waiver for each", "@waivers.wms")):
        report(f"check, 300 files, {name}", on("check", "-r", script, "@files"))
    report("tune, 200 plans", on("tune", "@old"))
    report("rules, 100 rules", on("rules", "@rules.wms"))
    for format in formats_of("replay"):
        report(
            f"replay as {format}, 9,000 events",
            on("replay", "-f", format, "-r", "@site.wms", "@trace"),
        )
    for arguments in (on("replay", "-r", "@site.wms", "@trace"), on("tune", "@old")):
        small, large = (peak_kilobytes([PLANGATE, *arguments(scale)]) for scale in (1, 10))
        print(f"{arguments(1)[0]}'s peak memory: {small} KB, then {large} KB")
    tune, check = best_times(
        [[PLANGATE, "-j", 1, *on(command, "@old")(10)] for command in ("tune", "check")], 5
    )
    print(f"tune on 2,000 plans: {tune / check:.1f} times check")
    check, diff = best_times(
        [[PLANGATE, *on(command, "@old", "@new")(10)] for command in ("check", "diff")], 5
    )
    print(f"diff of 2,000 pairs that all differ: {diff / check:.1f} times check on both sides")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
