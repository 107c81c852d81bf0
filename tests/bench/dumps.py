"""Random dumps in each layout, with one to six tables to a plan."""

import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
import db2_reports  # noqa: E402
import random_plans  # noqa: E402

Writer = Callable[[random.Random, int], str]

POSTGRESQL_NODES = {
    "esp_exchange": ("Materialize", ""),
    "sort": ("Sort", "Sort Key: orders.order_date, orders.order_no"),
    "hash_groupby": ("HashAggregate", "Group Key: customer.region"),
    "nested_join": ("Nested Loop", ""),
    "merge_join": ("Merge Join", "Merge Cond: (orders.order_no = lineitem.order_no)"),
    "merge_semi_join": ("Merge Semi Join", "Merge Cond: (orders.order_no = lineitem.order_no)"),
    "hybrid_hash_join": ("Hash Join", "Hash Cond: (orders.customer_no = customer.customer_no)"),
    "hybrid_hash_anti_semi_join": ("Hash Anti Join", "Hash Cond: (part.part_no = stock.part_no)"),
}


def transcript(rng: random.Random, number: int) -> str:
    """A statement is prepared, explained in either layout, and run."""
    sql = f"select o.order_no, sum(l.price)\n+>from orders o, lineitem l\n+>where o.order_no = l.order_no and l.note <> 'n{number}' group by 1;"
    layout = random_plans.listing if number % 4 == 0 else random_plans.formatted
    rows = "".join(
        f"{rng.randrange(10**6):>11}  {rng.uniform(0, 1e5):>18.2f}\n"
        for _ in range(rng.randrange(60))
    )
    result = f">>execute Q{number};\n\nORDER_NO     (EXPR)\n-----------  ------------------\n\n{rows}\n--- 9 row(s) selected.\n"
    return (
        str(random_plans.session(random_plans.random_plan(rng), f"Q{number}", sql, layout)) + result
    )


def postgresql_lines(op: random_plans.Op, depth: int) -> Iterator[str]:
    while op.name in ("root", "partition_access"):
        op = op.children[0]
    table = op.table.lower()
    if not table:
        name, detail = POSTGRESQL_NODES[op.name]
    elif op.full:
        name, detail = f"Seq Scan on {table}", "Filter: ((note)::text <> 'returned'::text)"
    else:
        name, detail = (
            f"Index Scan using {table}_pkey on {table}",
            "Index Cond: (item_no = orders.order_no)",
        )
    arrow = " " * (6 * depth - 4) + "->  " if depth else ""
    yield f" {arrow}{name}  (cost=0.29..{op.cost * 1000 + 8.3:.2f} rows={op.rows:.0f} width=48)"
    if detail:
        yield " " * (6 * depth + 3) + detail
    for child in op.children:
        yield from postgresql_lines(child, depth + 1)


def postgresql(rng: random.Random, _number: int) -> str:
    """As psql prints a plan by default."""
    lines = list(postgresql_lines(random_plans.random_plan(rng), 0))
    width = max(map(len, lines)) + 1
    return "\n".join(
        ["QUERY PLAN".center(width), "-" * width, *lines, f"({len(lines)} rows)", "", ""]
    )


def listing(rng: random.Random, number: int) -> str:
    sql = f"select c{number} from orders;"
    return str(random_plans.listing(random_plans.random_plan(rng), f"Q{number}", sql))


def bushy_listing(tables: int, seed: int) -> str:
    """One plan, of about 3.7 operators to a table."""
    rng = random.Random(seed)
    parts = [random_plans.random_subtree(rng, 2) for _ in range(tables // 2)]
    while len(parts) > 1:
        parts = [*parts[2:], random_plans.Op("merge_join", 5e6, parts[:2])]
    return str(random_plans.listing(random_plans.finish(parts[0])))


def plans(writer: Writer, count: int, seed: int = 7) -> list[str]:
    rng = random.Random(seed)
    return [writer(rng, number) for number in range(count)]


WRITERS: dict[str, Writer] = {
    "'f' tables": lambda rng, _: random_plans.formatted(random_plans.random_plan(rng)),
    "'n' listings": listing,
    "whole transcripts": transcript,
    "db2exfmt": lambda rng, _: db2_reports.exfmt(
        db2_reports.from_random(random_plans.random_plan(rng))
    ),
    "PostgreSQL text": postgresql,
}
