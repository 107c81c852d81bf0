"""The reader and the writer against Python's json module, on generated and mutated documents."""

import json
import math
import os
import random
import subprocess
import unittest
from pathlib import Path

ECHO = Path(os.environ["PLANGATE_BUILD"]) / "tests/json/echo"
COUNT = int(os.environ.get("PLANGATE_JSON_DOCUMENTS", 3000))
CHARACTERS = 'abc "\\/\b\f\n\r\t\x01\x7f\x85é\u2028€\uffff😀{}[],:'
SCRAPS = [
    *(bytes([byte]) for byte in b'{}[],:"\\-+.0159eEu \n\t\r\0\x0c\x80\xc3\xed\xf4\xff'),
    *rb"true null NaN \ud83d \ude00 \u0000 \u00e9 e308 e-330 e999 00".split(),
    b"\xed\xa0\x80",
    b"\xc0\xaf",
]


def string(rng):
    return "".join(rng.choices(CHARACTERS, k=rng.choice([0, 1, 1, 3, 15, 16, 17, 40])))


def value(rng, depth):
    size = rng.choice([0, 1, 2, 3, 3, 40 if depth == 1 else 2])
    match rng.randrange(5 if depth <= 0 else 9):
        case 0:
            return rng.choice([None, True, False])
        case 1:
            return rng.randrange(-10, 10 ** rng.randrange(1, 60))
        case 2:
            return round(rng.uniform(-1e6, 1e6), rng.randrange(5))
        case 3:
            return rng.random() * 10.0 ** rng.randrange(-320, 308)
        case 4:
            return string(rng)
        case 5 | 6:
            return [value(rng, depth - 1) for _ in range(size)]
    return {string(rng): value(rng, depth - 1) for _ in range(size)}


def document(rng):
    indent = rng.choice([None, 0, 2, "\t"])
    separators = rng.choice([(",", ":"), (", ", ": "), (" \r\n, ", "\n :  ")])
    return json.dumps(
        value(rng, 3), ensure_ascii=rng.random() < 0.5, indent=indent, separators=separators
    ).encode()


def mutated(rng, text):
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(text) + 1)
        insert = rng.choice([b"", rng.choice(SCRAPS), text[rng.randrange(at + 1) : at]])
        text = text[:at] + insert + text[at + rng.choice([0, 0, 1, 1, 3, len(text)]) :]
    return text


def check(item, unique):
    """Python allows a little more than RFC 8259, and than the reader's stated limits."""
    if isinstance(item, str) and b"\0" in item.encode():
        raise ValueError("a NUL")
    if isinstance(item, float) and not math.isfinite(item):
        raise ValueError("no finite number")
    if isinstance(item, tuple) and unique and len({key for key, _ in item}) < len(item):
        raise ValueError("a repeated key")
    for part in item if isinstance(item, (list, tuple)) else []:
        check(part, unique)
    return item


def load(text, unique):
    def members(pairs):
        return tuple(list(pair) for pair in pairs)

    return check(json.loads(text.decode(), parse_int=float, object_pairs_hook=members), unique)


class AgainstPython(unittest.TestCase):
    def compare(self, texts, unique=False):
        """Returns how many are refused."""
        answers = subprocess.check_output(
            [ECHO, *["--unique"] * unique], input=b"".join(b"%d\n%s" % (len(t), t) for t in texts)
        ).split(b"\n")[:-1]
        for text, answer in zip(texts, answers, strict=True):
            try:
                expected = load(text, unique)
            except ValueError as error:
                self.assertEqual(answer[:1], b"!", text)
                if isinstance(error, json.JSONDecodeError) and b"expected" in answer:
                    self.assertGreaterEqual(int(answer[1:].split()[0]), error.lineno, text)
            else:
                self.assertNotEqual(answer[:1], b"!", (text, answer))
                self.assertEqual(repr(load(answer, unique)), repr(expected), text)
        return sum(answer.startswith(b"!") for answer in answers)

    def test_generated_documents(self):
        rng = random.Random(1)
        self.assertEqual(self.compare([document(rng) for _ in range(COUNT)], unique=True), 0)

    def test_mutated_documents(self):
        rng = random.Random(2)
        texts = [mutated(rng, document(rng)) for _ in range(COUNT)]
        refused = self.compare(texts)
        self.assertTrue(COUNT / 2 < refused < COUNT)
        self.assertGreater(self.compare(texts, unique=True), refused)
