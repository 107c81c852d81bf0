"""The layers of docs/architecture.md, as the sources show them."""

import re

from harness import ROOT, Case

ENGINES = ("neoview", "db2", "postgresql")
SOURCES = sorted((ROOT / "src").glob("*/*.[ch]"))


class Layers(Case):
    def test_only_readers_and_the_finder_know_an_engine(self):
        names = "|".join(ENGINES)
        others = [path for path in SOURCES if path.parent.name not in (*ENGINES, "find")]
        self.assertTrue(others)
        for path in others:
            self.assertNotRegex(path.read_text(), rf'"({names})[/"]|\b({names})_', path)

    def test_the_base_knows_nothing_above_it(self):
        folders = {
            folder
            for path in SOURCES
            if path.parent.name == "base"
            for folder in re.findall(r'#include "(\w+)/', path.read_text())
        }
        self.assertEqual(folders, {"base"})
