"""Cuts psql's plans at the end of every line, and asks the gate about each part."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

PRINTED_PLAN = re.compile(r"^( +QUERY PLAN *\n-+\n)(.*?)^\(\d+ rows?\)\n", re.M | re.S)


@dataclass(frozen=True)
class Tally:
    stopped: int  # The cuts of plans that are stopped when they are whole.
    admitted: list[str]  # Those of them that pass.
    healthy: int  # Plans that pass.
    false_alarms: list[str]  # Those of them that do not without psql's row count.


def admitted_among(texts: set[str]) -> set[str]:
    """Those that the bundled policy admits, each as a file of its own."""
    listed = list(texts)
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(listed):
            Path(folder, str(number)).write_text(text)
        command = [os.environ["PLANGATE"], "check", "--format=jsonl", folder]
        lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    passes: dict[int, bool] = {}
    for item in map(json.loads, lines):
        number = int(Path(item.get("error", item)["file"]).name)
        is_admitted = "error" not in item and item["verdict"]["outcome"] == "admit"
        passes[number] = passes.get(number, True) and is_admitted
    assert len(passes) == len(listed)
    return {text for number, text in enumerate(listed) if passes[number]}


def tally(transcript: str, has_heading: bool) -> Tally:
    """Without a heading, the plans are as `psql --tuples-only` prints them."""
    plans = {match[0]: match for match in PRINTED_PLAN.finditer(transcript)}
    healthy = admitted_among(set(plans))
    cuts, wholes = [], []
    for printed, match in plans.items():
        heading = match[1] if has_heading else ""
        lines = match[2].splitlines(keepends=True)
        if printed in healthy:
            wholes.append(heading + match[2])
        else:
            cuts += [heading + "".join(lines[:count]) for count in range(1, len(lines))]
    passed = admitted_among({*cuts, *wholes})
    return Tally(
        len(cuts),
        [cut for cut in cuts if cut in passed],
        len(wholes),
        [whole for whole in wholes if whole not in passed],
    )
