"""Every output in which literals are masked by default."""

import re

from harness import run


def formats_of(command):
    refusal = run(command, "--format", "none", "-", *["-"] * (command == "diff")).stderr
    names = set(re.findall(r"\w+", refusal))
    known = "text json jsonl csv sarif junit github markdown html dot svg".split()
    formats = [name for name in known if name in names]
    assert "json" in formats, refusal
    return formats


def masked_outputs(path):
    for command in (["check"], ["diff", path], ["top"], ["show", "--literals=mask"]):
        for name in formats_of(command[0]):
            result = run(*command, path, "--format", name)
            yield f"{command[0]} as {name}", result.stdout + result.stderr
