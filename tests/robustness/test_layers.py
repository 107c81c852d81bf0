"""The layers of docs/architecture.md, as the sources show them."""

import re

from harness import ROOT, Case

SRC = ROOT / "src"
ENGINES = sorted(path.name for path in (SRC / "engines").iterdir() if path.is_dir())
SOURCES = sorted(SRC.glob("**/*.[ch]"))


class Layers(Case):
    def test_no_engine_is_named_outside_its_folder_and_the_list_of_engines(self):
        self.assertIn("db2", ENGINES)
        for path in SOURCES:
            if path == SRC / "engines/engines.c" or path.parent.name == "capture":
                continue
            names = "|".join(name for name in ENGINES if name != path.parent.name)
            self.assertNotRegex(path.read_text(), rf'["/]({names})[/"]|\b({names})_', path)

    def test_the_base_knows_nothing_above_it(self):
        folders = {
            folder
            for path in SOURCES
            if path.parent.name == "base"
            for folder in re.findall(r'#include "(\w+)/', path.read_text())
        }
        self.assertEqual(folders, {"base"})
