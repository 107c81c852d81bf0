"""Every output in which literals are masked by default."""

import base64
import re
import zlib

from harness import run


def formats_of(command):
    refusal = run(command, "--format", "none", "-", *["-"] * (command == "diff")).stderr
    names = set(re.findall(r"\w+", refusal))
    known = "text json jsonl csv sarif junit github markdown html dot svg".split()
    formats = [name for name in known if name in names]
    assert "json" in formats, refusal
    return formats


def unpacked(output):
    """A large HTML report is compressed, which would hide a leak and may spell a marker by chance."""
    return re.sub(
        r'<script type="application/zlib"[^>]*>([^<]*)',
        lambda block: zlib.decompress(base64.b64decode(block[1])).decode(),
        output,
    )


def masked_outputs(path):
    for command in (["check"], ["diff", path], ["top"], ["show", "--literals=mask"]):
        for name in formats_of(command[0]):
            result = run(*command, path, "--format", name)
            yield f"{command[0]} as {name}", unpacked(result.stdout) + result.stderr
