"""The commands and formats that --help lists, so that a new one is tested without being named."""

import re

from harness import ROOT, run

# What a command needs besides its paths.
NEEDS = {"replay": ["--rules", ROOT / "examples/site.wms"]}


def operands():
    listed = run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    return dict(re.findall(r"^  (\w+) (\S+(?: \S+)*)", listed, re.M))


def formats(command):
    return (
        re.search(r"^Formats: (.*(?:\n.+)*)", run(command, "--help").stdout, re.M)[1]
        .replace(",", " ")
        .split()
    )


def readers(path):
    """The arguments that give `path` to each command that reads plans."""
    return [
        [command, *NEEDS.get(command, []), *[path] * len(paths.split())]
        for command, paths in operands().items()
        if command not in ("rules", "capture")
    ]
