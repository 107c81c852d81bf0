"""The statements of queries.sql."""

import re
from pathlib import Path

SCRIPT = re.sub(r"^-- .*\n", "", Path(__file__).with_suffix(".sql").read_text(), flags=re.M)
STATEMENTS = [statement.strip() for statement in SCRIPT.split(";\n")[:-1]]


def is_query(statement):
    return not statement.startswith(("SET", "RESET", "PREPARE"))
