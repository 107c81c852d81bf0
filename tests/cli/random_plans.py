"""Random plans, and printers for the Neoview family's layouts, written from the engines' manuals."""

import textwrap
from dataclasses import dataclass, field

JOINS = [
    "hybrid_hash_join",
    "merge_join",
    "nested_join",
    "merge_semi_join",
    "hybrid_hash_anti_semi_join",
]
TABLES = ["ORDERS", "LINEITEM", "CUSTOMER", "PART", "SUPPLIER", "NATION", "RETURNS", "STOCK_BY_DAY"]


@dataclass
class Op:
    name: str
    rows: float
    children: list = field(default_factory=list)
    table: str = ""
    senders: int = 0
    broadcast: bool = False
    accessed: float = 0
    full: bool = True
    id: int = 0
    cost: float = 0
    requests: float = 1
    fragment: tuple = (0, None, "master", 1)  # id, parent, type, instances
    receivers: int = 1

    def walk(self):
        stack = [self]
        while stack:
            op = stack.pop()
            yield op
            stack.extend(reversed(op.children))


def three_digits(value):
    return max(1, float(f"{value:.2e}"))


def scan(table, rows, **facts):
    return Op("file_scan", rows, table=table, **{"accessed": rows, **facts})


def above(name, child, **facts):
    return Op(name, child.rows, [child], **facts)


def random_subtree(rng, leaves):
    if leaves == 1:
        rows = three_digits(10 ** rng.uniform(0.5, 7))
        op = above(
            "partition_access",
            scan(
                rng.choice(TABLES),
                rows,
                accessed=rows * rng.choice([1, 2, 10]),
                full=rng.random() < 0.5,
            ),
        )
    else:
        left = rng.randint(1, leaves - 1)
        children = [random_subtree(rng, left), random_subtree(rng, leaves - left)]
        name = rng.choice(JOINS)
        if name == "nested_join":
            children[1] = above("partition_access", scan(rng.choice(TABLES), 1, full=False))
        op = Op(name, three_digits(children[0].rows * rng.uniform(0.3, 1.2)), children)
    roll = rng.random()
    if roll < 0.3:
        return above("esp_exchange", op, senders=rng.choice([2, 4, 16]), broadcast=op.rows < 1000)
    return above(rng.choice(["sort", "hash_groupby"]), op) if roll < 0.5 else op


def finish(top):
    """Puts a root on top, and numbers operators and fragments as the engine does."""
    root = above("root", top)
    order, stack = [], [(root, False)]
    fragments = 2
    while stack:
        op, is_done = stack.pop()
        if is_done:
            order.append(op)
            op.id = len(order)
            op.cost = round(
                sum(child.cost for child in op.children)
                + (op.accessed or op.rows / 10) * op.requests / 1e5,
                2,
            )
            continue
        if op.name in ("esp_exchange", "partition_access"):
            parent, _, _, op.receivers = op.fragment
            op.fragment = (
                fragments,
                parent,
                "esp" if op.senders else "dp2",
                op.senders or op.receivers,
            )
            fragments += 1
        for position, child in enumerate(op.children):
            child.fragment = op.fragment
            is_probed = op.name == "nested_join" and position
            child.requests = op.requests * (op.children[0].rows if is_probed else 1)
        stack.append((op, True))
        stack.extend(
            (child, False)
            for child in (op.children if "hash" in op.name else reversed(op.children))
        )
    return root


def random_plan(rng, most_tables=6):
    return finish(random_subtree(rng, rng.randint(1, most_tables)))


def chain(length):
    op = scan("ORDERS", 5)
    for i in range(length - 2):
        op = above("esp_exchange", op, senders=1) if i % 100 == 0 else above("sort", op)
    return finish(op)


def scientific(value, decimals):
    mantissa, exponent = f"{value:.{decimals}E}".split("E")
    return f"{mantissa}E{exponent[0]}{int(exponent[1:]):03}"


def by_number(root):
    return sorted(root.walk(), key=lambda op: -op.id)


def child_ids(op, none):
    return ([child.id for child in op.children] + [none, none])[:2]


def formatted(root):
    lines = [
        "LC   RC   OP   OPERATOR              OPT       DESCRIPTION           CARD",
        "---- ---- ---- --------------------  --------  --------------------  ---------",
        "",
    ]
    for op in by_number(root):
        left, right = child_ids(op, ".")
        exchange = (
            f"{op.receivers}({'rep-b' if op.broadcast else 'hash2'}):{op.senders}(hash2)"
            if op.senders
            else ""
        )
        lines.append(
            f"{left:<5}{right:<5}{op.id:<5}{op.name[:20]:<22}{'fs fr' if op.table else '':<10}"
            f"{(op.table or exchange)[:20]:<22}{scientific(op.rows, 2)}"
        )
    return "\n".join([*lines, "", "--- SQL operation complete.", ""])


def tokens(op):
    yield "max_card_est", op.rows * op.requests
    yield "fragment_id", op.fragment[0]
    yield "parent_frag", "(none)" if op.fragment[1] is None else op.fragment[1]
    yield "fragment_type", op.fragment[2]
    if op.name == "root":
        yield from [("xn_access_mode", "read_only"), ("plan_version", 2600), ("SCHEMA", "NEO.SHOP")]
        yield "select_list", ", ".join(f"NEO.SHOP.ORDERS.COLUMN_{n}" for n in range(5))
    if op.senders:
        yield from [
            ("buffer_size", 31000),
            ("parent_processes", op.receivers),
            ("child_processes", op.senders),
        ]
        yield "parent_partitioning_function", f"broadcast {op.receivers} times" if op.broadcast else "hash2 partitioned 4 ways on (NEO.SHOP.ORDERS.ORDER_NO)"
    if op.name.endswith("join"):
        yield "join_type", "inner anti-semi" if "anti" in op.name else "inner semi" if "semi" in op.name else "inner"
        if op.name != "nested_join":
            yield "hash_join_predicates" if "hash" in op.name else "merge_join_predicate", "(NEO.SHOP.ORDERS.ORDER_NO = NEO.SHOP.LINEITEM.ORDER_NO)"
    if op.table:
        yield "scan_type", f"{'full' if op.full else 'subset'} scan of table NEO.SHOP.{op.table}"
        yield from [
            ("lock_mode", "not specified, defaulted to lock cursor"),
            ("rows_accessed", op.accessed * op.requests),
        ]
        yield "executor_predicates", f"(NOTE <> 'secret {op.id}')"
        yield "begin_key", "(ITEM_NO = <min>)" if op.full else "(ITEM_NO = ORDER_NO)"
        yield "end_key", "(ITEM_NO = <max>)" if op.full else "(ITEM_NO = ORDER_NO)"


def key_line(indent, key, value):
    if isinstance(value, str):
        first, *rest = textwrap.wrap(value, 50, break_on_hyphens=False)
        head, extra = first + "".join("\n" + " " * 29 + line for line in rest), 0
    else:
        head = f"{value:,.2f}".rstrip("0").rstrip(".") if value < 2e9 else scientific(value, 6)
        extra = len(head.split(".")[0]) - 1
    key = " " * indent + key[: max(16, 23 - extra)]
    filler = 25 - extra - len(key)
    return f"{key} {('.' if filler >= 3 else ' ') * filler} {head}"


def listing(root, name="S", sql="select * from orders;"):
    lines = ["-" * 66 + " PLAN SUMMARY"]
    summary = [
        ("STATEMENT_NAME", name),
        ("ROWS_OUT", root.rows),
        ("EST_TOTAL_COST", root.cost),
        ("STATEMENT", sql),
    ]
    lines += [key_line(0, *pair) for pair in summary] + ["", "", "-" * 66 + " NODE LISTING"]
    for op in by_number(root):
        children = ["NO CHILDREN", "ONLY CHILD {}", "CHILDREN {}, {}"][len(op.children)].format(
            *child_ids(op, 0)
        )
        lines.append(f"{op.name.upper() + ' ':=<43}  SEQ_NO {op.id:<9}{children}")
        fields = [("TABLE_NAME", "NEO.SHOP." + op.table)] if op.table else []
        fields += [
            ("REQUESTS_IN", op.requests),
            ("ROWS_OUT" if op.requests == 1 else "ROWS/REQUEST", op.rows),
        ]
        fields += [
            ("EST_OPER_COST", max(0, op.cost - sum(child.cost for child in op.children))),
            ("EST_TOTAL_COST", op.cost),
        ]
        lines += [key_line(0, *pair) for pair in fields] + ["DESCRIPTION"]
        lines += [key_line(2, *pair) for pair in tokens(op)] + ["", ""]
    return "\n".join([*lines[:-1], "--- SQL operation complete.", ""])


def function_table(statements, rng):
    """The rows of several named plans, with rows and columns shuffled."""
    rows = [
        {
            "STATEMENT_NAME": name,
            "SEQ_NUM": op.id,
            "OPERATOR": op.name.upper(),
            "LEFT_CHILD_SEQ_NUM": child_ids(op, "?")[0],
            "RIGHT_CHILD_SEQ_NUM": child_ids(op, "?")[1],
            "TNAME": op.table and "NEO.SHOP." + op.table,
            "CARDINALITY": scientific(op.rows, 7),
            "TOTAL_COST": scientific(op.cost, 7),
            "DETAIL_COST": f"CPU_TIME: 0 IO_TIME: 0 PROBES: {op.requests}",
            "DESCRIPTION": " ".join(f"{key}: {value}" for key, value in tokens(op)),
        }
        for name, root in statements.items()
        for op in root.walk()
    ]
    rng.shuffle(rows)
    columns = rng.sample(list(rows[0]), len(rows[0]))
    widths = {
        column: 2 + max(len(column), *(len(str(row[column])) for row in rows)) for column in columns
    }
    head = [
        {column: column for column in columns},
        {column: "-" * widths[column] for column in columns},
    ]
    lines = [
        "  ".join(f"{row[column]:{widths[column]}}" for column in columns) for row in head + rows
    ]
    return "\n".join([*lines[:2], "", *lines[2:], "", f"--- {len(rows)} row(s) selected.", ""])


def session(root, name, sql, layout=formatted):
    """A PREPARE and its EXPLAIN, as sqlci logs them."""
    options = "options 'f' " if layout is formatted else ""
    plan = formatted(root) if layout is formatted else listing(root, name, sql)
    return f">>prepare {name} from\n+>{sql}\n\n--- SQL command prepared.\n>>explain {options}{name};\n\n{plan}"
