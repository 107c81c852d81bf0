"""The plans that the robustness suites start from."""

from harness import CORPUS, TESTDATA

# How many of the corpus's files, and of what size, keep the suites quick.
LARGEST_REAL_FILE = 40_000


def own_plans(*engines):
    return sorted(path for engine in engines for path in (TESTDATA / engine).rglob("*.*"))


def real_plans(*engines):
    paths = (path for engine in engines for path in (CORPUS / engine).rglob("*")) if CORPUS else ()
    return sorted(p for p in paths if p.is_file() and p.stat().st_size <= LARGEST_REAL_FILE)
